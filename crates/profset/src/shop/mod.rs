//! A shop's baskets, with the labels that make them readable.

mod catalog;
mod ledger;
mod level;
mod reading;

use std::path::Path;

use arrow_array::ArrayRef;
use profset_core::{Baskets, Customer, Item};

use crate::spread::Site;
use crate::write::Files;
use crate::{Error, Result};
pub(crate) use catalog::{Catalog, Categories, followed_by};
pub(crate) use ledger::{Ledger, Reason};
pub(crate) use reading::{Choice, Reading};

/// What a line's utility is. Everything a person reads says which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum UtilityKind {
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
    /// Each customer's id, in the type of the source. Empty where they are elsewhere.
    pub(crate) customers: Option<ArrayRef>,
    pub(crate) utility: UtilityKind,
    /// Whether the baskets' times are dates, rather than absent or the steps of a sequence.
    pub(crate) dated: bool,
    pub(crate) reading: Reading,
    pub(crate) learnt: crate::analysis::Learnt,
}

impl Shop {
    /// The number of lines that are analysed, where those of one item in one basket count once.
    pub fn line_count(&self) -> usize {
        self.baskets.overall().line_count()
    }

    /// The files that it was read from, and `more`.
    pub(crate) fn files(&self, more: &[&Path]) -> Files {
        self.reading.origin.files.and(more)
    }

    /// The fees that a short list leaves out: all but those that the user has `named`.
    pub(crate) fn fees_apart_from(&self, named: &[Item]) -> Vec<Item> {
        self.catalog.fees.iter().copied().filter(|fee| !named.contains(fee)).collect()
    }

    /// What is no product to sell: fees and virtual items, but for those that the user has `named`.
    pub(crate) fn no_products(&self, named: &[Item]) -> Vec<Item> {
        let virtual_items = self.baskets.product_count() as Item..self.baskets.item_count() as Item;
        let mut items = self.fees_apart_from(named);
        items.extend(virtual_items.filter(|item| !named.contains(item)));
        items
    }

    /// The machines that hold the baskets, unless they are here.
    pub(crate) fn site(&self) -> Option<&Site> {
        self.reading.origin.site.as_deref()
    }

    /// Ascending ids among which are those of `customers`, who become places in them.
    pub(crate) fn customer_ids<'a>(
        &self,
        customers: impl Iterator<Item = &'a mut Customer>,
    ) -> Result<ArrayRef> {
        let ids = self.customers.clone().ok_or_else(|| Error::internal("no customers"))?;
        match self.site() {
            Some(site) => Ok(site.customer_ids(customers.collect())?.unwrap_or(ids)),
            None => Ok(ids),
        }
    }
}
