use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A threshold from 0 to 1, written `0.28` or `28%`.
///
/// A fraction is tested by dividing, never by multiplying the threshold. Division and parsing both
/// round to the nearest float, so 7 of 25 meets `0.28` exactly, and 5 of n meets a computed 5 / n.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Share(f64);

impl Share {
    /// `value` as a share, if it lies from 0 to 1.
    pub fn new(value: f64) -> Option<Self> {
        (0.0..=1.0).contains(&value).then_some(Self(value))
    }

    /// The share as a number from 0 to 1.
    #[inline]
    pub fn value(self) -> f64 {
        self.0
    }

    /// Whether `part` of `whole` is at least this share.
    #[inline]
    pub fn is_met_by(self, part: u64, whole: u64) -> bool {
        part as f64 / whole as f64 >= self.0
    }

    /// The greatest whole of which `part` still meets this share.
    pub fn greatest_whole_for(self, part: u32) -> u32 {
        let above = ((f64::from(part) / self.0) as u32).saturating_add(1);
        (part..=above)
            .rfind(|&whole| self.0 == 0.0 || self.is_met_by(part.into(), whole.into()))
            .unwrap_or(part)
    }

    /// The least part of `whole` that meets this share.
    pub fn least_part_of(self, whole: u64) -> u64 {
        let below = ((self.0 * whole as f64) as u64).saturating_sub(1);
        (below..whole).find(|&part| self.is_met_by(part, whole)).unwrap_or(whole)
    }
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let value = match text.trim().strip_suffix('%') {
            // Dividing by 100 would round twice.
            Some(percent) => format!("{}e-2", percent.trim_end()).parse(),
            None => text.trim().parse(),
        };
        let share = value.ok().and_then(Self::new);
        share.ok_or_else(|| "expected a share from 0 to 1, such as 0.01 or 1%".to_owned())
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thresholds_are_inclusive_and_exact() {
        for (text, whole, least) in
            [("0.28", 25, 7), ("0.07", 100, 7), ("7%", 100, 7), ("1", 9, 9), ("0.281", 25, 8)]
        {
            assert_eq!(text.parse::<Share>().unwrap().least_part_of(whole), least, "{text}");
        }
    }

    #[test]
    fn a_computed_fraction_gives_back_its_count() {
        for count in 0..2000 {
            assert_eq!(Share::new(count as f64 / 88162.0).unwrap().least_part_of(88162), count);
        }
    }

    #[test]
    fn refuses_what_is_no_share() {
        for text in ["", "%", "30", "-0.1", "101%", "NaN", "0,5"] {
            assert!(text.parse::<Share>().is_err(), "{text}");
        }
    }
}
