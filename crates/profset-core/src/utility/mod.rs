//! Itemsets by what they earn: high-utility itemsets, bundles, stock classes and their customers.
//!
//! One depth-first [`Search`] serves them all. Its bounds take only the positive part of what a
//! basket can still add, so it is exact where an item gains in one basket and loses in the next.
//! It keeps lists of occurrences while the baskets in play are sparse, and merges equal baskets
//! once they are dense.

pub mod bundles;
mod choice;
pub mod classes;
mod closure;
mod dense;
#[cfg(feature = "oracles")]
pub mod oracle;
mod root;
mod search;
mod sparse;
mod top;
mod walk;

pub use search::{Miner, Search};
pub use sparse::Holder;
pub use top::{Earner, top};

use crate::{Baskets, Item, Money, Result, itemsets};

/// A minimum utility that every itemset meets.
pub const ANY_UTILITY: Money = Money(i64::MIN);

/// A minimum utility that no itemset meets.
const UNREACHABLE: Money = Money(i64::MAX);

/// Which itemsets are wanted.
#[derive(Clone, Debug)]
pub struct Query {
    /// The least utility, or [`ANY_UTILITY`].
    pub min_utility: Money,
    /// Their count, length and items. Any kind but `All` is taken as `Closed`.
    pub itemsets: itemsets::Query,
    /// The share of the result that this search is to find, if others find the rest.
    pub group: Option<Group>,
}

impl Query {
    /// The `itemsets` that earn at least `min_utility`.
    pub fn new(min_utility: Money, itemsets: itemsets::Query) -> Self {
        Self { min_utility, itemsets, group: None }
    }

    /// The same query at another threshold.
    pub fn at(&self, min_utility: Money) -> Self {
        Self { min_utility, ..self.clone() }
    }
}

/// The itemsets whose first item is one of some items. Finding them takes only the baskets that
/// hold one of those, and unless they must be closed, only the lines from that item on.
///
/// Required items do not count as first, except in the itemset that has no others.
#[derive(Clone, Debug)]
pub struct Group {
    /// Each item's place in an order that all groups share. Rare items first is fastest.
    pub places: Vec<u32>,
    /// For each item, whether it belongs to this group.
    pub is_member: Vec<bool>,
}

/// An itemset as a search finds it.
#[derive(Clone, Copy, Debug)]
pub struct Found<'a> {
    /// In no particular order.
    pub items: &'a [Item],
    /// The baskets that hold it.
    pub count: u32,
    /// What its items earn in those baskets.
    pub utility: Money,
    /// Those baskets, if the sink asks for them [`BY_BASKET`](Sink::BY_BASKET).
    pub holders: &'a [Holder],
}

/// Takes what a search finds.
pub trait Sink {
    /// Whether [`Found::holders`] is needed. That rules out merging baskets.
    const BY_BASKET: bool = false;

    /// Takes an itemset that meets the query and the [`bar`](Self::bar).
    fn itemset(&mut self, found: Found<'_>) -> Result<()>;

    /// The least utility that this sink wants of an itemset with `len` items in `count` baskets.
    /// It must not fall with time, with more items or with fewer baskets.
    #[inline]
    fn bar(&self, _len: usize, _count: u32) -> Money {
        ANY_UTILITY
    }

    /// Hears that the result has at least this many itemsets, long before they are all found.
    fn foresee(&mut self, _itemsets: u64) -> Result<()> {
        Ok(())
    }

    /// Hears of work done, in lines read, whether or not it found anything.
    fn spend(&mut self, _steps: u64) -> Result<()> {
        Ok(())
    }
}

/// The sum of the utilities above zero, of which a threshold may be a share.
pub fn positive_utility(baskets: &Baskets) -> Money {
    baskets.line_utilities().iter().map(|&utility| gain(utility)).sum()
}

/// The positive part.
#[inline(always)]
fn gain(utility: Money) -> Money {
    Money(utility.0.max(0))
}
