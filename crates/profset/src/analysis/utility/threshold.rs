//! The utility threshold, which `utility`, `bundles`, `classes` and `customers` share.

use std::str::FromStr;

use profset_core::itemsets::threshold_within;
use profset_core::utility::{self, ANY_UTILITY, Query};

use crate::analysis::options::RowOptions;
use crate::analysis::refusal::SUGGESTED_ROWS;
use crate::analysis::refusal::with_better_count;
use crate::text::thousands;
use crate::{Error, Money, Result, Share, Shop};

/// A least utility, written `500` or `0.5%`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MinUtility {
    /// So much.
    Amount(Money),
    /// This share of the sum of positive utilities.
    Share(Share),
}

impl FromStr for MinUtility {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = match text.trim().ends_with('%') {
            true => text.parse().map(Self::Share),
            false => text.parse().map(|nearest: Money| {
                // Utilities have four decimals, so a finer threshold means the next one up.
                let is_short = text.trim().parse().is_ok_and(|typed: f64| nearest.to_f64() < typed);
                Self::Amount(nearest + Money(is_short.into()))
            }),
        };
        read.map_err(|_| "expected an amount such as 500, or a percentage such as 0.5%".into())
    }
}

impl MinUtility {
    /// The threshold as an amount.
    pub(crate) fn amount(self, shop: &Shop) -> Money {
        match self {
            Self::Amount(amount) => amount,
            Self::Share(share) => {
                Money(share.least_part_of(utility::positive_utility(&shop.baskets).0 as u64) as i64)
            }
        }
    }
}

/// `refusal`, with a threshold to try instead of the query's. `fits` says whether a query keeps
/// the result within a number of rows. Any other error comes back as it is.
pub(crate) fn with_better_threshold(
    refusal: Error,
    shop: &Shop,
    query: &Query,
    options: &RowOptions,
    fits: impl Fn(&Query, u64) -> Result<bool>,
) -> Error {
    const STEPS: u32 = 1 << 24;
    if query.min_utility == ANY_UTILITY {
        let at = |count| Query::new(ANY_UTILITY, query.itemsets.at(count));
        let counts = (query.itemsets.min_count, shop.baskets.overall().basket_count());
        return with_better_count(refusal, counts, options, |count, rows| fits(&at(count), rows));
    }
    if !matches!(refusal, Error::TooLarge(_)) {
        return refusal;
    }
    let rows = options.row_limit().min(SUGGESTED_ROWS);
    let step = utility::positive_utility(&shop.baskets).0 / i64::from(STEPS) + 1;
    let amount = |steps: u32| rounded_up(Money(i64::from(steps) * step));
    let too_low = (query.min_utility.0 / step).clamp(1, (STEPS - 1).into()) as u32;
    let advice = match threshold_within(too_low, STEPS, |n| fits(&query.at(amount(n)), rows)) {
        Ok(found) => found.map_or("no minimum utility brings it down".into(), |steps| {
            format!(
                "try --min-utility {}, which gives at most {} rows",
                amount(steps),
                thousands(rows)
            )
        }),
        Err(error) => return error,
    };
    Error::TooLarge(format!(
        "{refusal}; {advice}; --max-len and --min-count also keep a result small"
    ))
}

/// To three digits.
fn rounded_up(amount: Money) -> Money {
    let unit = 10i64.pow(amount.0.max(1).ilog10().saturating_sub(2));
    Money((amount.0 + unit - 1) / unit * unit)
}
