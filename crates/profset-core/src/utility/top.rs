//! The itemsets that earn most, with no threshold to guess.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::search::Budget;
use super::{ANY_UTILITY, Found, Query, Search, Sink, jobs};
use crate::{Baskets, Control, Error, Item, Money, Result};

/// An itemset and what it earns. The best sorts first: higher utility, then fewer and lower items.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Earner {
    /// Ascending.
    pub items: Vec<Item>,
    /// The baskets that hold it.
    pub count: u32,
    /// What its items earn in those baskets.
    pub utility: Money,
}

impl From<Found<'_>> for Earner {
    fn from(found: Found<'_>) -> Self {
        let mut items = found.items.to_vec();
        items.sort_unstable();
        Self { items, count: found.count, utility: found.utility }
    }
}

impl Ord for Earner {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.utility.cmp(&self.utility))
            .then_with(|| (self.items.len(), &self.items).cmp(&(other.items.len(), &other.items)))
    }
}

impl PartialOrd for Earner {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Cuts a list to its best `len`, best first.
pub(super) fn keep_best(list: &mut Vec<Earner>, len: usize) {
    list.sort_unstable();
    list.truncate(len);
}

/// The best itemsets so far.
pub(super) struct Best {
    len: usize,
    heap: BinaryHeap<Earner>,
}

impl Best {
    pub(super) fn new(len: usize) -> Self {
        Self { len, heap: BinaryHeap::new() }
    }

    /// The itemset to beat, once the list is full.
    fn last(&self) -> Option<&Earner> {
        self.heap.peek().filter(|_| self.heap.len() >= self.len)
    }

    #[inline]
    pub(super) fn offer(&mut self, found: Found<'_>) {
        if self.last().is_none_or(|last| found.utility >= last.utility) {
            self.heap.push(found.into());
            if self.heap.len() > self.len {
                self.heap.pop();
            }
        }
    }

    /// Best first.
    pub(super) fn into_vec(self) -> Vec<Earner> {
        self.heap.into_sorted_vec()
    }
}

/// The best `len` itemsets that meet `query`, best first, or `None` if finding them takes more
/// than `steps`.
pub fn top(
    baskets: &Baskets,
    query: &Query,
    len: usize,
    steps: u64,
    control: &Control,
) -> Result<Option<Vec<Earner>>> {
    if baskets.is_elsewhere() {
        let best = baskets.ask(&jobs::Top { query: query.clone(), len, steps }, control)?;
        return Ok(best.map(|best| best.0));
    }
    let (best, steps) = (Mutex::new(Best::new(len)), Budget::new(steps));
    let sink = || Rival { best: &best, steps: &steps, to_beat: (ANY_UTILITY, usize::MAX), control };
    let outcome = Search::new(baskets, query, control)?.run_all(sink, control).map(drop);
    if steps.is_passed() {
        return Ok(None);
    }
    outcome?;
    Ok(Some(best.into_inner().map_err(Error::internal)?.into_vec()))
}

/// One thread's view of the list. It may lag, which costs only time.
struct Rival<'a> {
    best: &'a Mutex<Best>,
    steps: &'a Budget,
    /// The utility and length of the last itemset.
    to_beat: (Money, usize),
    control: &'a Control,
}

impl Rival<'_> {
    fn update(&mut self, found: Option<Found<'_>>) -> Result<()> {
        let mut best = self.best.lock().map_err(Error::internal)?;
        found.into_iter().for_each(|found| best.offer(found));
        match best.last() {
            Some(last) => self.to_beat = (last.utility, last.items.len()),
            None if found.is_some() && best.heap.len().is_multiple_of(1 << 16) => {
                self.control
                    .require_memory(best.heap.len() as u64 * 128, "holding the best itemsets")?;
            }
            None => {}
        }
        Ok(())
    }
}

impl Sink for Rival<'_> {
    fn itemset(&mut self, found: Found<'_>) -> Result<()> {
        self.update(Some(found))
    }

    #[inline]
    fn bar(&self, len: usize, _: u32) -> Money {
        self.to_beat.0 + Money(i64::from(len > self.to_beat.1))
    }

    fn spend(&mut self, steps: u64) -> Result<()> {
        self.update(None)?;
        self.steps.spend(steps)
    }
}
