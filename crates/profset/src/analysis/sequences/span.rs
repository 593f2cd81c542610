//! Lengths of time as people type them.

use std::fmt;
use std::str::FromStr;

use profset_core::Time;

use crate::read::DAY;
use crate::{Error, Result};

/// Each unit's seconds and names. A bare `m` could be minutes or months.
const UNITS: [(Time, &[&str]); 5] = [
    (1, &["s", "sec", "second", "seconds"]),
    (60, &["min", "minute", "minutes"]),
    (3600, &["h", "hour", "hours"]),
    (DAY, &["d", "day", "days"]),
    (7 * DAY, &["w", "week", "weeks"]),
];

/// A length of time such as `30d`, or a bare number of steps for sequences without dates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    number: f64,
    unit: Option<(Time, &'static str)>,
}

impl Span {
    /// In the units of the baskets' times. `option` names it in an error.
    pub(super) fn length(self, option: &str, dated: bool) -> Result<Time> {
        let number = self.number;
        match (self.unit, dated) {
            (Some((seconds, _)), true) => Ok((number * seconds as f64).round() as Time),
            (None, _) if number == 0.0 || (!dated && number.fract() == 0.0) => Ok(number as Time),
            (None, true) => Err(Error::Input(format!(
                "{option} {self} needs a unit, such as {number}d for days or {number}h for hours"
            ))),
            (_, false) => Err(Error::Input(format!(
                "the data has steps and no dates, so {option} takes a whole number, not {self}"
            ))),
        }
    }
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let (number, name) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let unit = UNITS.iter().find(|unit| unit.1.contains(&name)).map(|u| (u.0, u.1[0]));
        match number.trim().parse() {
            Ok(number) if number >= 0.0 && (unit.is_some() || name.is_empty()) => {
                Ok(Self { number, unit })
            }
            _ => Err("expected a length of time such as 30d, in s, min, h, d or w".into()),
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.number, self.unit.map_or("", |unit| unit.1))
    }
}
