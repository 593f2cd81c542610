//! Finding a minimum count from the number of results that it gives.

use std::ops::RangeInclusive;

use crate::Result;

/// A minimum count that gives enough results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Enough {
    /// The minimum count. It is the lowest allowed where even that gives too few.
    pub min_count: u32,
    /// Whether it gives more than the cap, though the next one up gives too few.
    pub overflows: bool,
}

/// A minimum count within `range` that gives at least `wanted` results and if possible no
/// more than a cap. `count` gives the results at a minimum count, or `None` past the cap.
pub fn threshold_for(
    wanted: u64,
    range: RangeInclusive<u32>,
    count: impl FnMut(u32) -> Result<Option<u64>>,
) -> Result<Enough> {
    narrow(wanted, range, count, |_| 0)
}

/// As [`threshold_for`], where a count takes as long as listing the results. It comes down by as
/// much as the counts so far suggest, so that few tries run up to the cap.
pub fn threshold_from_above(
    wanted: u64,
    range: RangeInclusive<u32>,
    count: impl FnMut(u32) -> Result<Option<u64>>,
) -> Result<Enough> {
    let highest = f64::from(*range.end());
    narrow(wanted, range, count, |too_few| {
        let (before, last) = match *too_few {
            [] => return (0.85 * highest) as u32,
            [last] => ((highest, 1.0), last),
            [.., before, last] => (before, last),
        };
        // Results grow about as a power of the minimum count, and later faster.
        let power = (last.1 / before.1).ln() / (before.0 / last.0).ln();
        let growth = (1.3 * wanted as f64 / last.1).min(10.0);
        if power > 0.0 { (last.0 / growth.powf(1.0 / power)) as u32 } else { 0 }
    })
}

/// Bisects, unless `guess` is higher. That is given each minimum count that gave too few results,
/// with their number.
fn narrow(
    wanted: u64,
    range: RangeInclusive<u32>,
    mut count: impl FnMut(u32) -> Result<Option<u64>>,
    guess: impl Fn(&[(f64, f64)]) -> u32,
) -> Result<Enough> {
    let mut tries = Vec::new();
    let lowest = *range.start().max(&1);
    let (mut too_many, mut too_few) = (lowest - 1, lowest.max(*range.end()).saturating_add(1));
    while too_few > too_many + 1 {
        let min_count = guess(&tries).clamp(too_many.midpoint(too_few), too_few - 1);
        match count(min_count)? {
            None => too_many = min_count,
            Some(found) if found < wanted => {
                too_few = min_count;
                tries.push((f64::from(min_count), found.max(1) as f64));
            }
            Some(_) => return Ok(Enough { min_count, overflows: false }),
        }
    }
    Ok(Enough { min_count: too_many.max(lowest), overflows: too_many >= lowest })
}

/// A low minimum count, above `too_low` and to within 3%, at which `fits` holds. `None` if
/// even `highest` does not fit.
pub fn threshold_within(
    mut too_low: u32,
    highest: u32,
    mut fits: impl FnMut(u32) -> Result<bool>,
) -> Result<Option<u32>> {
    if highest <= too_low || !fits(highest)? {
        return Ok(None);
    }
    let mut fitting = highest;
    while fitting - too_low > (too_low / 32).max(1) {
        let middle = (f64::from(too_low) * f64::from(fitting)).sqrt() as u32;
        let middle = middle.clamp(too_low + 1, fitting - 1);
        *if fits(middle)? { &mut fitting } else { &mut too_low } = middle;
    }
    Ok(Some(fitting))
}
