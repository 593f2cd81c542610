//! One value of a table, whatever its format.

use std::borrow::Cow;

use profset_core::Time;

/// A value. Text is UTF-8, and neither empty nor padded with ASCII spaces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Cell<'a> {
    #[default]
    Blank,
    Text(&'a [u8]),
    Int(i64),
    Float(f64),
    Time(Time),
}

impl<'a> Cell<'a> {
    #[inline(always)]
    pub fn of_text(text: &'a [u8]) -> Self {
        match text {
            [first, .., last] if *first > b' ' && *last > b' ' && (first | last) < 0x80 => {
                Self::Text(text)
            }
            [only] if *only > b' ' => Self::Text(text),
            [] => Self::Blank,
            _ => Self::trimmed(text),
        }
    }

    fn trimmed(text: &'a [u8]) -> Self {
        if let text @ [b'!'..0x80, .., b'!'..0x80] = text.trim_ascii() {
            return Self::Text(text);
        }
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}');
        match str::from_utf8(text).map_or(text, |text| text.trim_matches(is_padding).as_bytes()) {
            [] => Self::Blank,
            text => Self::Text(text),
        }
    }

    #[inline(always)]
    pub fn is_blank(self) -> bool {
        matches!(self, Self::Blank)
    }

    /// Whether this is blank, or what programs write for a missing value.
    #[inline(always)]
    pub fn is_missing(self) -> bool {
        fn is_word(text: &[u8]) -> bool {
            const WORDS: [&[u8]; 11] = [
                b"na", b"n/a", b"#n/a", b"nan", b"nat", b"null", b"none", b"<na>", b"\\n", b"-",
                b"?",
            ];
            WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
        }
        match self {
            Self::Text(text) => {
                (text.len() <= 4)
                    & matches!(text[0], b'n' | b'N' | b'#' | b'<' | b'\\' | b'-' | b'?')
                    && is_word(text)
            }
            _ => self.is_blank(),
        }
    }

    /// As [`is_missing`](Self::is_missing) for an item, since "None" and "-" may be products.
    #[inline(always)]
    pub fn is_no_item(self) -> bool {
        matches!(
            self,
            Self::Blank
                | Self::Text(b"nan" | b"NaN" | b"NA" | b"NULL" | b"<NA>" | b"\\N" | b"#N/A")
        )
    }

    pub fn text(self) -> Cow<'a, str> {
        match self {
            Self::Blank => "".into(),
            Self::Text(text) => {
                str::from_utf8(text).map_or_else(|_| String::from_utf8_lossy(text), Cow::from)
            }
            Self::Int(number) => number.to_string().into(),
            Self::Float(number) => number.to_string().into(),
            Self::Time(time) => {
                let moment = chrono::DateTime::from_timestamp(time, 0).unwrap_or_default();
                moment.naive_utc().to_string().trim_end_matches(" 00:00:00").to_owned().into()
            }
        }
    }

    /// The value in quotes for a message, cut short if it is long.
    pub fn quoted(self) -> String {
        let text = self.text();
        match text.char_indices().nth(60) {
            Some((end, _)) => format!("{:?}...", &text[..end]),
            None => format!("{text:?}"),
        }
    }
}
