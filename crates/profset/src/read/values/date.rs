//! Dates and times as people and their programs write them.

use chrono::NaiveDate;
use profset_core::{NO_TIME, Time};

use super::Cell;
use crate::read::DateOrder;

pub(crate) const DAY: Time = 86_400;

/// A moment, or one that waits for its whole column to show whether day or month comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stamp(
    /// Twice the time; or one more than that, with the date's three numbers packed as its day.
    pub i64,
);

impl Stamp {
    /// Later than any other.
    pub const MISSING: Self = Self(i64::MAX - 1);

    #[inline(always)]
    pub fn known(time: Time) -> Option<Self> {
        (time.unsigned_abs() < 1 << 60).then(|| Self(time * 2))
    }

    pub fn is_open(self) -> bool {
        self.0 & 1 == 1
    }

    /// Whether this is on another day than `earlier`, and not just past its midnight.
    pub fn is_another_visit(self, earlier: Self) -> bool {
        let clock = |stamp: Self| (stamp.0 >> 1).rem_euclid(DAY);
        self.day() != earlier.day() && clock(earlier) - clock(self) < DAY - 4 * 3600
    }

    /// A number that the stamps of one day share.
    fn day(self) -> i64 {
        (self.0 >> 1).div_euclid(DAY)
    }

    /// The same day at a time of day.
    pub fn at(self, clock: Time) -> Self {
        if self == Self::MISSING {
            self
        } else {
            Self((self.day() * DAY + clock) * 2 + (self.0 & 1))
        }
    }

    /// [`at`](Self::at) for a stamp of midnight.
    #[inline(always)]
    pub fn later(self, clock: Time) -> Self {
        if self == Self::MISSING { self } else { Self(self.0 + clock * 2) }
    }

    /// The numbers of an open date as they are written, but the last as a year of four digits.
    pub fn numbers(self) -> [i64; 3] {
        [self.day() >> 5 & 31, self.day() & 31, self.day() >> 10]
    }

    /// The time, if the date exists when read in this order.
    #[inline]
    pub fn resolve(self, order: DateOrder) -> Option<Time> {
        if !self.is_open() {
            return Some(if self == Self::MISSING { NO_TIME } else { self.0 >> 1 });
        }
        let [first, second, last] = self.numbers();
        let (year, month, day) = match order {
            DateOrder::DayFirst => (last, second, first),
            DateOrder::MonthFirst => (last, first, second),
            DateOrder::YearFirst => (2000 + first, second, last % 100),
        };
        Some(midnight(year, month, day)? + (self.0 >> 1).rem_euclid(DAY))
    }
}

/// What the plain numbers of a time column are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Numbers {
    /// Spreadsheet days, 20240131, or seconds or their fractions since 1970, told by their size.
    #[default]
    Dates,
    /// Steps that give only an order, such as a day's or an order's number.
    Steps,
}

/// The moment in a cell, on the clock that it was written by: an offset from UTC is not applied.
pub(crate) fn stamp(cell: Cell<'_>, numbers: Numbers) -> Option<Stamp> {
    let number = match cell {
        Cell::Time(time) => return Stamp::known(time),
        Cell::Int(number) => number as f64,
        Cell::Float(number) => number,
        Cell::Text(text) if !cell.is_missing() => {
            let text = str::from_utf8(text).ok()?;
            match text.parse().ok().or_else(|| text.split_once(',').and_then(with_decimal_comma)) {
                Some(number) => number,
                None => return written(text),
            }
        }
        _ => return Some(Stamp::MISSING),
    };
    let whole = number as i64;
    let compact = |date: i64| midnight(date / 10_000, date / 100 % 100, date % 100);
    Stamp::known(match whole {
        _ if numbers == Numbers::Steps => (whole as f64 == number).then_some(whole)?,
        20_000..80_000 => ((number - 25_569.0) * DAY as f64).round() as Time,
        19_000_101..22_000_101 => compact(whole)?,
        100_000_000..10_000_000_000 => whole,
        100_000_000_000..10_000_000_000_000 => whole / 1_000,
        19_000_101_000_000..22_000_101_000_000 => {
            compact(whole / 1_000_000)?
                + seconds(whole / 10_000 % 100, whole / 100 % 100, whole % 100)?
        }
        100_000_000_000_000..10_000_000_000_000_000 => whole / 1_000_000,
        100_000_000_000_000_000.. => whole / 1_000_000_000,
        _ => return None,
    })
}

fn with_decimal_comma((whole, decimals): (&str, &str)) -> Option<f64> {
    format!("{whole}.{decimals}").parse().ok()
}

/// The seconds since midnight of a time of day such as `14:05`, `2:05:30.5 pm` or `14:05 +0100`.
pub(crate) fn clock(text: &str) -> Option<Time> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != ':').unwrap_or(text.len());
    let mut parts = text[..end].split(':').map(|part| part.parse::<u8>().ok().map(i64::from));
    let (hour, minute, second) = (parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0))?);
    let rest = text[end..].trim_start_matches(|c: char| !c.is_alphabetic()).as_bytes();
    let hour = match rest {
        [b'a' | b'A', b'm' | b'M' | b'.', ..] if hour <= 12 => hour % 12,
        [b'p' | b'P', b'm' | b'M' | b'.', ..] if hour <= 12 => hour % 12 + 12,
        _ => hour,
    };
    seconds(hour, minute, second)
}

/// What comes before a closing `14:05:30` or `14:05`, and its seconds; or else all the text.
#[inline(always)]
pub(crate) fn split_clock(text: &[u8]) -> (&[u8], Option<Time>) {
    let (date, digits) = match *text {
        [ref date @ .., a, b, b':', c, d, b':', e, f] => (date, [a, b, c, d, e, f]),
        [ref date @ .., a, b, b':', c, d] => (date, [a, b, c, d, b'0', b'0']),
        _ => return (text, None),
    };
    let is_clock = digits.iter().all(u8::is_ascii_digit) && matches!(date, [] | [.., b' ' | b'T']);
    let part = |at: usize| i64::from(digits[at] & 15) * 10 + i64::from(digits[at + 1] & 15);
    match seconds(part(0), part(2), part(4)).filter(|_| is_clock) {
        None => (text, None),
        clock => (date, clock),
    }
}

#[inline(always)]
fn seconds(hour: i64, minute: i64, second: i64) -> Option<Time> {
    (hour < 24 && minute < 60 && second <= 60).then(|| hour * 3600 + minute * 60 + second.min(59))
}

fn midnight(year: i64, month: i64, day: i64) -> Option<Time> {
    let date = NaiveDate::from_ymd_opt(year as i32, month as u32, day as u32)?;
    Some(date.and_time(chrono::NaiveTime::MIN).and_utc().timestamp())
}

fn written(text: &str) -> Option<Stamp> {
    let (date, time) = match text.find(':') {
        Some(colon) => {
            let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
            (date, clock(&text[date.len()..])?)
        }
        None => (text, 0),
    };
    // Each number with its count of digits, and the month if it has a name.
    let (mut numbers, mut count, mut named) = ([(0, 0); 3], 0, None);
    for word in date.split(|c: char| !c.is_alphanumeric() || !c.is_ascii() && c > '\u{2e80}') {
        let digits = word.bytes().take_while(u8::is_ascii_digit).count();
        if digits > 0 {
            *numbers.get_mut(count)? = (i64::from(word[..digits].parse::<u16>().ok()?), digits);
            count += 1;
        }
        if word.len() >= digits + 3
            && let Some(month) = month_named(&word[digits..])
        {
            named = Some(month);
            let year = word[digits..].trim_start_matches(char::is_alphabetic);
            if let Ok(number) = year.parse::<u16>() {
                *numbers.get_mut(count)? = (number.into(), year.len());
                count += 1;
            }
        }
    }
    let full = |(year, digits): (i64, usize)| match digits {
        2 => Some(if year < 70 { 2000 + year } else { 1900 + year }),
        _ => (digits == 4).then_some(year),
    };
    let day = match (&numbers[..count], named) {
        (&[(year, 4), (day, _)], Some(month)) => midnight(year, month, day)?,
        (&[(day, _), year], Some(month)) => midnight(full(year)?, month, day)?,
        (&[(year, 4), (month, _), (day, _)], None) => midnight(year, month, day)?,
        (&[(first @ 1..32, _), (second @ 1..32, _), year], None) => {
            let open = Stamp(((full(year)? << 10 | first << 5 | second) * DAY + time) * 2 + 1);
            let exists = open.resolve(DateOrder::DayFirst).or(open.resolve(DateOrder::MonthFirst));
            return exists.map(|_| open);
        }
        _ => return None,
    };
    Stamp::known(day + time)
}

fn month_named(word: &str) -> Option<i64> {
    const MONTHS: [&str; 12] = [
        "jan ene gen",
        "feb fév fev",
        "mar mär mrz",
        "apr avr abr",
        "may mai mag mei",
        "jun juin giu",
        "jul juil lug",
        "aug aoû ago",
        "sep set",
        "oct okt ott out",
        "nov",
        "dec dez déc dic",
    ];
    let word = word.to_lowercase();
    let month = MONTHS.iter().position(|names| names.split(' ').any(|name| word.starts_with(name)));
    month.map(|month| month as i64 + 1)
}
