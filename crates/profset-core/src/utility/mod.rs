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
pub(crate) mod jobs;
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

use serde::{Deserialize, Serialize};

use crate::spread::Needs;
use crate::{Baskets, Control, Item, Money, Result, itemsets};

/// A minimum utility that every itemset meets.
pub const ANY_UTILITY: Money = Money(i64::MIN);

/// A minimum utility that no itemset meets.
const UNREACHABLE: Money = Money(i64::MAX);

/// Which itemsets are wanted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Query {
    /// The least utility, or [`ANY_UTILITY`].
    pub min_utility: Money,
    /// Their count, length and items. Any kind but `All` is taken as `Closed`.
    pub itemsets: itemsets::Query,
}

impl Query {
    /// The `itemsets` that earn at least `min_utility`.
    pub fn new(min_utility: Money, itemsets: itemsets::Query) -> Self {
        Self { min_utility, itemsets }
    }

    /// The same query at another threshold.
    pub fn at(&self, min_utility: Money) -> Self {
        Self { min_utility, ..self.clone() }
    }

    /// What a group needs to find these itemsets.
    pub fn needs(&self) -> Needs {
        Needs::of(&self.itemsets).with(true, false)
    }
}

/// The number of itemsets that meet `query`, or `None` if there are more than `limit` or finding
/// them takes more than `steps`.
pub fn count(
    baskets: &Baskets,
    query: &Query,
    (limit, steps): (u64, u64),
    control: &Control,
) -> Result<Option<u64>> {
    let count = baskets.ask(&jobs::Count { query: query.clone(), limit, steps }, control)?;
    Ok(count.filter(|&count| count <= limit))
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
    baskets.overall().item_gains().into_iter().map(|(_, sum)| sum).sum()
}

/// The positive part.
#[inline(always)]
fn gain(utility: Money) -> Money {
    Money(utility.0.max(0))
}
