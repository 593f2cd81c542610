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
    mut count: impl FnMut(u32) -> Result<Option<u64>>,
) -> Result<Enough> {
    let lowest = *range.start().max(&1);
    let (mut too_many, mut too_few) = (lowest - 1, lowest.max(*range.end()).saturating_add(1));
    while too_few > too_many + 1 {
        let min_count = too_many.midpoint(too_few);
        match count(min_count)? {
            None => too_many = min_count,
            Some(found) if found < wanted => too_few = min_count,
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
