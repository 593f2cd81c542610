//! Numbers and lists within sentences.

use crate::UtilityKind;
use crate::text::{counted, thousands};

/// How the report speaks of what is earned.
#[derive(Clone)]
pub(super) struct Wording {
    pub utility: UtilityKind,
    /// What stands before an amount. Empty for units.
    pub currency: String,
}

impl Wording {
    /// `profit`, `revenue` or `units`.
    pub(super) fn utility(&self) -> &'static str {
        self.utility.name()
    }

    /// The same as a heading.
    pub(super) fn heading(&self) -> String {
        capital(self.utility())
    }

    pub(super) fn has_money(&self) -> bool {
        self.utility != UtilityKind::Units
    }

    /// `$1,235` or `−4.50`.
    pub(super) fn amount(&self, amount: f64) -> String {
        let decimals = if amount.abs() < 10.0 && amount.fract() != 0.0 { 2 } else { 0 };
        let sign = if amount < 0.0 { "−" } else { "" };
        format!("{sign}{}{}", self.currency, thousands(format!("{:.decimals$}", amount.abs())))
    }

    /// `$1,235 in profit` or `1,235 units`.
    pub(super) fn earned(&self, amount: f64) -> String {
        let joint = if self.has_money() { " in " } else { " " };
        format!("{}{joint}{}", self.amount(amount), self.utility())
    }
}

/// A whole number with thousands marks.
pub(super) fn whole(number: f64) -> String {
    thousands(number.round() as i64)
}

/// `1 basket` or `1,200 baskets`.
pub(super) fn many(count: f64, noun: &str) -> String {
    counted(count.round() as i64, noun)
}

/// A count at the start of a heading, where a digit would run into the heading's number.
pub(super) fn spelled(count: usize) -> String {
    let words =
        ["None", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"];
    words.get(count).map_or_else(|| thousands(count), |&word| word.into())
}

/// `37%` or `2.5%`.
pub(super) fn percent(share: f64) -> String {
    match share.abs() {
        0.0 => "0%".into(),
        ..0.0005 => "under 0.1%".into(),
        ..0.0995 => format!("{:.1}%", share * 100.0),
        _ => format!("{}%", whole(share * 100.0)),
    }
}

/// `products` or `categories`.
pub(super) fn plural(noun: &str) -> String {
    counted("", noun).trim_start().into()
}

/// `a, b and c`.
pub(super) fn listed(parts: impl IntoIterator<Item = String>) -> String {
    let mut parts: Vec<_> = parts.into_iter().collect();
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}

/// `text` with a capital first letter.
pub(super) fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `word` as a POSIX shell takes it.
pub(super) fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_.,/=:%+@".contains(c);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
