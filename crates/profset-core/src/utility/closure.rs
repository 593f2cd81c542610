//! Whether a path is closed, judged from its baskets.
//!
//! The search's own tables cannot tell: they drop an item that only loses money, though it may be
//! in every basket of the path.

use std::cmp::Reverse;

use super::Query;
use super::root::UNRANKED;
use crate::chance::Judge;
use crate::{Baskets, Item};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Fit,
    /// Only a longer path can be fit.
    Short,
    /// Neither the path nor a longer one is fit.
    Barren,
}

pub(super) struct Closure {
    /// Each item's rank, or `None` if it takes no part.
    ranks: Vec<Option<u32>>,
    /// The bit of each of the commonest items, which would take longest to rule out one by one.
    bits: Vec<u64>,
    /// Those bits for each basket.
    masks: Vec<u64>,
    required: usize,
    max_len: usize,
}

impl Closure {
    pub(super) fn new(baskets: &Baskets, query: &Query, ranks: &[u32]) -> Self {
        let mut ranks: Vec<_> = ranks.iter().copied().map(Some).collect();
        query.itemsets.without.iter().for_each(|&item| ranks[item as usize] = None);
        let mut commonest = Vec::from_iter(0..baskets.item_count());
        commonest.sort_by_key(|&item| Reverse(baskets.item_counts()[item]));
        let mut bits = vec![0; baskets.item_count()];
        (0..64).zip(commonest).for_each(|(bit, item)| bits[item] = 1 << bit);
        let mask = |items: &[Item]| items.iter().fold(0, |mask, &item| mask | bits[item as usize]);
        let masks = baskets.lists().iter().map(mask).collect();
        let (required, max_len) = (query.itemsets.containing.len(), query.itemsets.max_len);
        Self { ranks, bits, masks, required, max_len }
    }

    /// A path takes items in falling rank, so a shared item that it has passed is lost for good.
    pub(super) fn judge(&self, baskets: &Baskets, path: &[Item], judge: &mut Judge<'_>) -> Verdict {
        let last = path[self.required..].last().and_then(|&item| self.ranks[item as usize]);
        let holders = judge.holders(path);
        let mask = holders.iter().fold(u64::MAX, |mask, &b| mask & self.masks[b as usize]);
        let is_shared = |item: &&Item| match self.bits[**item as usize] {
            0 => {
                holders[1..].iter().all(|&b| baskets.items(b as usize).binary_search(item).is_ok())
            }
            bit => mask & bit != 0,
        };
        let shared = baskets.items(holders[0] as usize).iter().filter(is_shared);
        let (mut passed, mut ahead) = (0, 0);
        for rank in shared.filter_map(|&item| self.ranks[item as usize]) {
            *if rank >= last.unwrap_or(UNRANKED) { &mut passed } else { &mut ahead } += 1;
        }
        match ahead {
            _ if passed > path.len() || passed + ahead > self.max_len => Verdict::Barren,
            0 => Verdict::Fit,
            _ => Verdict::Short,
        }
    }
}
