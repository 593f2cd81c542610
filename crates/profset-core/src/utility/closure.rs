//! Whether a path is closed, judged from its baskets.
//!
//! The search's own tables cannot tell: they drop an item that only loses money, though it may be
//! in every basket of the path.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::Query;
use super::root::UNRANKED;
use crate::chance::Judge;
use crate::{Baskets, Item, bits};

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
    /// Each of those items, with its baskets as bits.
    bitsets: Vec<(Item, Vec<u64>)>,
    /// The bitsets settle an itemset in more baskets than this, and faster than its holders do.
    rare_count: u32,
    /// The items as bits, of each basket with at least one line for each of their words.
    large: HashMap<u32, Vec<u64>>,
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
        (0..64).zip(&commonest).for_each(|(bit, &item)| bits[item] = 1 << bit);
        let mask = |items: &[Item]| items.iter().fold(0, |mask, &item| mask | bits[item as usize]);
        let masks: Vec<u64> = baskets.lists().iter().map(mask).collect();
        let words = baskets.len().div_ceil(64);
        let mut bitsets =
            Vec::from_iter(commonest.iter().take(64).map(|&item| (item as Item, vec![0; words])));
        for (basket, &mask) in masks.iter().enumerate() {
            bits::set_in(mask)
                .for_each(|bit| bitsets[bit as usize].1[basket / 64] |= 1 << (basket % 64));
        }
        let next_count = commonest.get(64).map_or(0, |&item| baskets.item_counts()[item]);
        let rare_count = next_count.max(words as u32 / 4);
        let (required, max_len) = (query.itemsets.containing.len(), query.itemsets.max_len);
        let item_words = baskets.item_count().div_ceil(64).max(16);
        let as_bits = |(basket, items): (u32, &[Item])| {
            let mut bits = vec![0; item_words];
            items.iter().for_each(|&item| bits[item as usize / 64] |= 1 << (item % 64));
            (basket, bits)
        };
        let large = (0..).zip(baskets.lists().iter()).filter(|it| it.1.len() >= item_words);
        let large = large.map(as_bits).collect();
        Self { ranks, bits, masks, bitsets, rare_count, large, required, max_len }
    }

    /// Judges a path that is in `count` baskets.
    pub(super) fn judge(
        &self,
        baskets: &Baskets,
        path: &[Item],
        count: u32,
        judge: &mut Judge<'_>,
    ) -> Verdict {
        if count > self.rare_count {
            let bitset = |item: Item| &self.bitsets[self.bits[item as usize].ilog2() as usize].1;
            let mut holders = bitset(path[0]).clone();
            for &item in &path[1..] {
                holders.iter_mut().zip(bitset(item)).for_each(|(word, with)| *word &= with);
            }
            let in_path = path.iter().fold(0, |mask, &item| mask | self.bits[item as usize]);
            let others = self.bitsets.iter().filter(|(item, with)| {
                in_path & self.bits[*item as usize] == 0
                    && baskets.item_counts()[*item as usize] >= count
                    && holders.iter().zip(with).all(|(word, with)| word & !with == 0)
            });
            return self.verdict(path, others.map(|other| other.0).chain(path.iter().copied()));
        }
        let holders = judge.holders(path);
        let mut large = holders.iter().map(|basket| self.large.get(basket));
        let Some(small) = large.position(|bits| bits.is_none()) else {
            let mut shared = self.large[&holders[0]].clone();
            for basket in &holders[1..] {
                shared.iter_mut().zip(&self.large[basket]).for_each(|(word, with)| *word &= with);
            }
            let items =
                |(word, bits): (u32, u64)| bits::set_in(bits).map(move |bit| 64 * word + bit);
            return self.verdict(path, (0..).zip(shared).flat_map(items));
        };
        let mask = holders.iter().fold(u64::MAX, |mask, &b| mask & self.masks[b as usize]);
        let is_shared = |item: &Item| match self.bits[*item as usize] {
            0 => {
                holders.iter().rev().all(|&b| baskets.items(b as usize).binary_search(item).is_ok())
            }
            bit => mask & bit != 0,
        };
        self.verdict(path, baskets.items(holders[small] as usize).iter().copied().filter(is_shared))
    }

    /// A path takes items in falling rank, so a `shared` item that it has passed is lost for good.
    fn verdict(&self, path: &[Item], shared: impl Iterator<Item = Item>) -> Verdict {
        let last = path[self.required..].last().and_then(|&item| self.ranks[item as usize]);
        let (mut passed, mut ahead) = (0, 0);
        for rank in shared.filter_map(|item| self.ranks[item as usize]) {
            *if rank >= last.unwrap_or(UNRANKED) { &mut passed } else { &mut ahead } += 1;
        }
        match ahead {
            _ if passed > path.len() || passed + ahead > self.max_len => Verdict::Barren,
            0 => Verdict::Fit,
            _ => Verdict::Short,
        }
    }
}
