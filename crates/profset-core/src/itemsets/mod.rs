//! Frequent itemsets: all, closed or maximal.
//!
//! One depth-first [`Search`] serves every kind. At each node it takes the layout that suits the
//! baskets still in play: lists of occurrences while they are sparse, bitsets once they are few,
//! and merged bit masks once the items are few.

mod bitsets;
mod budget;
mod family;
pub(crate) mod jobs;
mod masks;
#[cfg(feature = "oracles")]
pub mod oracle;
mod projection;
mod root;
mod search;
mod sparse;
mod threshold;
mod walk;

pub(crate) use budget::Commonest;
pub use budget::count_within;
pub(crate) use family::binomial;
pub use family::{Families, Family, Sink};
pub use search::{Scratch, Search};
pub use threshold::{Enough, threshold_for, threshold_from_above, threshold_within};

use serde::{Deserialize, Serialize};

use crate::{Baskets, Control, Item, Lists, Result};

/// Which frequent itemsets to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// Every one.
    #[default]
    All,
    /// Those with no superset in the same baskets.
    Closed,
    /// Those with no frequent superset.
    Maximal,
}

/// Which itemsets are wanted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    /// Closed and maximal are judged against all frequent supersets, whatever `max_len` is.
    pub kind: Kind,
    /// The fewest baskets that must hold an itemset.
    pub min_count: u32,
    /// The fewest items.
    pub min_len: usize,
    /// The most items.
    pub max_len: usize,
    /// The fewest distinct customers. A basket without a customer counts as one of its own.
    pub min_customers: u32,
    /// Distinct items that every itemset holds.
    pub containing: Vec<Item>,
    /// Items that take no part.
    pub without: Vec<Item>,
}

impl Query {
    /// Every itemset in at least `min_count` baskets.
    pub fn frequent(min_count: u32) -> Self {
        Self {
            kind: Kind::All,
            min_count,
            min_len: 1,
            max_len: usize::MAX,
            min_customers: 0,
            containing: Vec::new(),
            without: Vec::new(),
        }
    }

    /// The same query at another threshold.
    pub fn at(&self, min_count: u32) -> Self {
        Self { min_count, ..self.clone() }
    }
}

/// Itemsets with their counts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Itemsets {
    /// The items of each, ascending.
    pub items: Lists<Item>,
    /// The number of baskets that hold each.
    pub counts: Vec<u32>,
}

impl Itemsets {
    /// Adds an itemset whose items come in any order.
    pub fn push(&mut self, items: &[Item], count: u32) {
        self.items.push(items.iter().copied()).sort_unstable();
        self.counts.push(count);
    }
}

/// All itemsets that meet `query`, or `None` if there are more than `limit`.
pub fn collect(
    baskets: &Baskets,
    query: &Query,
    limit: u64,
    control: &Control,
) -> Result<Option<Itemsets>> {
    if baskets.is_elsewhere() {
        return baskets.ask(&jobs::Collect { query: query.clone(), limit }, control);
    }
    let Some(parts) = Search::new(baskets, query, control)?.families(limit, control)? else {
        return Ok(None);
    };
    let mut found = Itemsets::default();
    for part in parts {
        control.require_memory(part.itemset_count() * 128, "holding the itemsets")?;
        for family in part.iter() {
            family.for_each(&mut Vec::new(), &mut |items| {
                found.push(items, family.count);
                control.check()
            })?;
        }
    }
    Ok(Some(found))
}

/// The number of itemsets that meet `query`, or `None` if there are more than `limit`.
pub fn count(
    baskets: &Baskets,
    query: &Query,
    limit: u64,
    control: &Control,
) -> Result<Option<u64>> {
    Ok(count_exactly(baskets, query, limit.into(), control)?.map(|count| count as u64))
}

/// As [`count`], for numbers past 64 bits.
pub fn count_exactly(
    baskets: &Baskets,
    query: &Query,
    limit: u128,
    control: &Control,
) -> Result<Option<u128>> {
    baskets.ask(&jobs::Count { query: query.clone(), limit }, control)
}

/// The first `len` itemsets that a search finds, among those in at most `max_count` baskets.
pub fn first_found(
    baskets: &Baskets,
    query: &Query,
    (len, max_count): (usize, u32),
    control: &Control,
) -> Result<Vec<(Vec<Item>, u32)>> {
    Ok(baskets.ask(&jobs::FirstFound { query: query.clone(), len, max_count }, control)?.0)
}
