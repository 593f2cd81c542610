//! Several values in one piece of text.

/// The trimmed parts of a text, without the quotes that may stand around each.
pub(crate) struct Parts<'a> {
    rest: Option<&'a str>,
    separator: char,
}

/// Splits at `separator`, except within a part that is in single or double quotes.
pub(crate) fn split_quoted(text: &str, separator: char) -> Parts<'_> {
    Parts { rest: Some(text), separator }
}

/// The items of `a, b`, `['a', 'b']` or `{a,b}`.
pub(crate) fn items(text: &str, separator: char) -> Parts<'_> {
    let within = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let inner = [('[', ']'), ('{', '}')].into_iter().find_map(within);
    split_quoted(inner.unwrap_or(text), separator)
}

impl<'a> Parts<'a> {
    pub fn rest(&self) -> &'a str {
        self.rest.unwrap_or_default()
    }

    /// A part in quotes and what follows its separator.
    fn quoted(&self, text: &'a str) -> Option<(&'a str, Option<&'a str>)> {
        let quote = text.chars().next().filter(|first| matches!(first, '\'' | '"'))?;
        let (end, _) =
            text[1..].match_indices(quote).find(|&(at, _)| !text[..=at].ends_with('\\'))?;
        let after =
            text[end + 2..].trim_start_matches(|c: char| c.is_whitespace() && c != self.separator);
        // NumPy prints its arrays without commas.
        let is_next = after.starts_with(['\'', '"']) && after.len() < text[end + 2..].len();
        let rest = after.strip_prefix(self.separator).or(is_next.then_some(after));
        (after.is_empty() || rest.is_some()).then_some((&text[1..=end], rest))
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = self.rest?.trim_start();
        let plain = || text.split_once(self.separator).map_or((text, None), |(a, b)| (a, Some(b)));
        let (part, rest) = self.quoted(text).unwrap_or_else(plain);
        self.rest = rest;
        Some(part.trim())
    }
}
