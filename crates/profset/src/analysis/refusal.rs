//! Refusing a request that explodes, with a threshold that does not.

use profset_core::itemsets::threshold_within;

use super::options::RowOptions;
use crate::text::thousands;
use crate::{Error, Result};

/// The size of result that a suggestion aims below. Finding a count that just meets the row limit
/// would take far longer, and few want that many rows.
pub(crate) const SUGGESTED_ROWS: u64 = 1_000_000;

/// `refusal`, with a minimum count above `min_count` to try instead. `fits` says whether a minimum
/// count keeps the result within a number of rows. Any other error comes back as it is.
pub(crate) fn with_better_count(
    refusal: Error,
    (min_count, baskets): (u32, usize),
    options: &RowOptions,
    mut fits: impl FnMut(u32, u64) -> Result<bool>,
) -> Error {
    if !matches!(refusal, Error::TooLarge(_)) {
        return refusal;
    }
    let rows = options.row_limit().min(SUGGESTED_ROWS);
    let advice = match threshold_within(min_count, baskets as u32, |count| fits(count, rows)) {
        Ok(Some(count)) => {
            format!("try --min-count {count}, which gives at most {} rows", thousands(rows))
        }
        Ok(None) => "no minimum count brings it down".into(),
        Err(error) => return error,
    };
    Error::TooLarge(format!("{refusal}; {advice}; --max-len also keeps a result small"))
}
