//! Refusing a request that explodes, with a threshold that does not.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use profset_core::itemsets::threshold_within;

use super::options::RowOptions;
use crate::text::thousands;
use crate::{Control, Error, Result};

/// Counts a streaming result once it has grown large, before more of it is written. Counting is
/// many times faster than writing, so a request that explodes is refused before it fills a disk.
pub(crate) struct SizeGuard<'a> {
    options: &'a RowOptions,
    control: &'a Control,
    /// Whether the whole result has at most so many rows.
    fits_within: &'a (dyn Fn(u64) -> Result<bool> + Sync),
    counted_from: u64,
    written: AtomicU64,
    fits: OnceLock<bool>,
}

impl<'a> SizeGuard<'a> {
    /// `counted_from` is in the unit that [`admit`](Self::admit) is given, such as rows or items.
    pub(crate) fn new(
        counted_from: u64,
        options: &'a RowOptions,
        control: &'a Control,
        fits_within: &'a (dyn Fn(u64) -> Result<bool> + Sync),
    ) -> Self {
        Self {
            options,
            control,
            fits_within,
            counted_from,
            written: 0.into(),
            fits: OnceLock::new(),
        }
    }

    /// Lets `more` be written, unless the result is known to be too large.
    pub(crate) fn admit(&self, more: u64) -> Result<()> {
        if self.written.fetch_add(more, Relaxed) + more >= self.counted_from {
            // Counting fails only when it is cancelled, which the check below reports.
            self.fits.get_or_init(|| (self.fits_within)(self.options.row_limit()).unwrap_or(false));
        }
        match self.fits.get() {
            Some(false) => self.control.check().and(Err(self.options.too_many_rows())),
            _ => Ok(()),
        }
    }

    /// Takes note that the result has at least `rows` rows. Other threads learn of a refusal when
    /// they next ask.
    pub(crate) fn foresee(&self, rows: u64) -> Result<()> {
        if rows > self.options.row_limit() {
            let _ = self.fits.set(false);
        }
        self.admit(0)
    }
}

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
    with_count_from(refusal, options, |rows| {
        threshold_within(min_count, baskets as u32, |count| fits(count, rows))
    })
}

/// As [`with_better_count`], with a count that `find` gives for a number of rows.
pub(crate) fn with_count_from(
    refusal: Error,
    options: &RowOptions,
    find: impl FnOnce(u64) -> Result<Option<u32>>,
) -> Error {
    if !matches!(refusal, Error::TooLarge(_)) {
        return refusal;
    }
    let rows = options.row_limit().min(SUGGESTED_ROWS);
    let advice = match find(rows) {
        Ok(Some(count)) => {
            format!("try --min-count {count}, which gives at most {} rows", thousands(rows))
        }
        Ok(None) => "no minimum count brings it down".into(),
        Err(error) => return error,
    };
    Error::TooLarge(format!("{refusal}; {advice}; --max-len also keeps a result small"))
}
