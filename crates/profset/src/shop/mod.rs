//! A shop's baskets, with the labels that make them readable.

mod catalog;
mod ledger;
mod level;
mod reading;

use arrow_array::ArrayRef;
use profset_core::Baskets;

pub use catalog::{Catalog, Categories};
pub(crate) use ledger::{Ledger, Reason};
pub(crate) use reading::{Choice, Reading};

/// What a line's utility is. Everything a person reads says which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UtilityKind {
    /// Revenue less cost.
    Profit,
    /// Money taken, where costs are not known.
    Revenue,
    /// Quantity, where there is no money.
    Units,
}

impl UtilityKind {
    /// `profit`, `revenue` or `units`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Profit => "profit",
            Self::Revenue => "revenue",
            Self::Units => "units",
        }
    }
}

/// Receipts that have been read, ready for any [`Analysis`](crate::Analysis).
#[derive(Debug)]
pub struct Shop {
    pub(crate) baskets: Baskets,
    pub(crate) catalog: Catalog,
    /// Each customer's id, in the type of the source.
    pub(crate) customers: Option<ArrayRef>,
    pub(crate) utility: UtilityKind,
    /// Whether the baskets' times are dates, rather than absent or the steps of a sequence.
    pub(crate) dated: bool,
    pub(crate) reading: Reading,
    pub(crate) recommender: crate::analysis::recommend::Cache,
}
