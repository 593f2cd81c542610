//! Text as people read it.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// `text` with control characters spelled out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return text.into();
    }
    let spell = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}

/// What two spellings of one label share: no outer spaces, letter case or Unicode form.
pub(crate) fn folded(label: &str) -> String {
    let label = label.trim();
    if label.is_ascii() {
        return label.to_ascii_lowercase();
    }
    caseless::default_case_fold_str(&label.nfd().collect::<String>()).nfc().collect()
}

/// `; did you mean "a" or "b"?` for the known names nearest to `wanted`, or nothing.
pub(crate) fn did_you_mean(wanted: &str, known: impl Iterator<Item = impl AsRef<str>>) -> String {
    let wanted = folded(wanted);
    let mut near: Vec<(f64, String)> = known
        .filter_map(|name| {
            let key = folded(name.as_ref());
            let bonus = if key.contains(&wanted) { 0.5 } else { 0.0 };
            let score = strsim::jaro_winkler(&wanted, &key) + bonus;
            (score > 0.7).then(|| (score, format!("{:?}", name.as_ref())))
        })
        .collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    near.dedup_by(|a, b| a.1 == b.1);
    let names: Vec<_> = near.into_iter().take(3).map(|(_, name)| name).collect();
    if names.is_empty() { String::new() } else { format!("; did you mean {}?", names.join(" or ")) }
}

/// A number with thousands marks: `1,234,567` or `-1,234.50`.
pub(crate) fn thousands(number: impl ToString) -> String {
    let mut text = number.to_string();
    let start = usize::from(text.starts_with('-'));
    let mut place = text.find('.').unwrap_or(text.len());
    while place > start + 3 {
        place -= 3;
        text.insert(place, ',');
    }
    text
}

/// `1 basket` or `1,200 baskets`.
pub(crate) fn counted(count: impl ToString, noun: &str) -> String {
    let count = thousands(count);
    match noun.strip_suffix('y') {
        _ if count == "1" => format!("1 {noun}"),
        Some(stem) if !stem.ends_with('a') => format!("{count} {stem}ies"),
        _ => format!("{count} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(thousands("-1234567.5"), "-1,234,567.5");
        assert_eq!(thousands(-123), "-123");
        assert_eq!(counted(1200, "category"), "1,200 categories");
        assert_eq!(counted(1, "day"), "1 day");
    }

    #[test]
    fn spellings_fold_together() {
        assert_eq!(folded(" CAFE\u{301} "), folded("café"));
    }

    #[test]
    fn escapes_cannot_reach_a_terminal() {
        assert_eq!(printable("a\u{1b}[2Jb\n"), "a\\u{1b}[2Jb\\n");
    }
}
