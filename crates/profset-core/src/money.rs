use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// An amount with four decimals, so that sums are exact in any order. Quantities use it too.
///
/// The operators do not look for overflow: [`Baskets`](crate::Baskets) refuses utilities whose
/// sizes could add up to one.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct Money(
    /// Ten-thousandths.
    pub i64,
);

impl Money {
    /// Nothing.
    pub const ZERO: Self = Self(0);
    /// One unit.
    pub const ONE: Self = Self(10_000);

    /// A whole number of units.
    pub const fn whole(units: i32) -> Self {
        Self(units as i64 * Self::ONE.0)
    }

    /// The nearest amount, if `value` is a number within range.
    #[inline]
    pub fn from_f64(value: f64) -> Option<Self> {
        let ticks = (value * Self::ONE.0 as f64).round();
        (ticks.abs() < i64::MAX as f64).then_some(Self(ticks as i64))
    }

    /// Refuses amounts whose sizes add up to `size`, if a sum of them could overflow.
    pub fn require_summable(size: u128) -> crate::Result<()> {
        // Half the range is left over, so that two bounds can be added.
        if size <= (i64::MAX / 2) as u128 {
            return Ok(());
        }
        Err(crate::Error::Input(
            "the amounts add up to more than 460 trillion; check the columns of money and quantity, \
             or state them in thousands"
                .into(),
        ))
    }

    /// The nearest float, which prints as the same decimal for amounts under 10¹¹.
    #[inline]
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::ONE.0 as f64
    }
}

impl FromStr for Money {
    type Err = String;

    /// Reads an amount as typed in an option.
    fn from_str(text: &str) -> Result<Self, String> {
        let amount = text.trim().parse().ok().and_then(Self::from_f64);
        amount.ok_or_else(|| "expected an amount such as 500 or 12.75".to_owned())
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let (ticks, one) = (self.0.unsigned_abs(), Self::ONE.0.unsigned_abs());
        let text = format!("{sign}{}.{:04}", ticks / one, ticks % one);
        f.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Add for Money {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Money {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Money {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl AddAssign for Money {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl SubAssign for Money {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}

impl Sum for Money {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_what_it_read() {
        for text in ["0", "100", "-0.0001", "12.75", "9747747.934"] {
            assert_eq!(text.parse::<Money>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn refuses_what_it_cannot_hold() {
        for text in ["", "ten", "NaN", "inf", "1e15"] {
            assert!(text.parse::<Money>().is_err(), "{text}");
        }
    }
}
