//! The baskets that hold any given itemset.

use std::sync::OnceLock;

use crate::{Baskets, Item, Lists, parallel};

/// An item in at least one basket of this many also gets a bitset.
const COMMON: usize = 64;

/// The baskets of each item.
pub struct Occurrences {
    lists: Lists<u32>,
    bitsets: Vec<OnceLock<Box<[u64]>>>,
    basket_count: usize,
}

impl Occurrences {
    pub(super) fn new(baskets: &Baskets) -> Self {
        let lines =
            |basket| baskets.items(basket).iter().map(move |&i| (i as usize, basket as u32));
        let shares =
            parallel::shares(baskets.len(), baskets.line_count(), 16 * baskets.item_count());
        let shares = shares.map(|share| share.flat_map(lines)).collect();
        Self {
            lists: Lists::grouped_by_shares(baskets.item_count(), shares),
            bitsets: (0..baskets.item_count()).map(|_| OnceLock::new()).collect(),
            basket_count: baskets.len(),
        }
    }

    /// The baskets that hold an item, ascending.
    pub fn of(&self, item: Item) -> &[u32] {
        &self.lists[item as usize]
    }

    /// Sets `kept` to those of the ascending `baskets` that hold `item`.
    fn narrow(&self, baskets: &[u32], item: Item, kept: &mut Vec<u32>) {
        let mut others = self.of(item);
        kept.resize(baskets.len(), 0);
        let mut len = 0;
        if others.len() * COMMON >= self.basket_count {
            let bits = self.bitsets[item as usize].get_or_init(|| {
                let mut bits = vec![0; self.basket_count.div_ceil(64)];
                others.iter().for_each(|&basket| bits[basket as usize / 64] |= 1 << (basket % 64));
                bits.into()
            });
            for &basket in baskets {
                kept[len] = basket;
                len += (bits[basket as usize / 64] >> (basket % 64) & 1) as usize;
            }
        } else if baskets.len() * 8 < others.len() {
            for &basket in baskets {
                others = &others[others.partition_point(|&other| other < basket)..];
                kept[len] = basket;
                len += usize::from(others.first() == Some(&basket));
            }
        } else {
            let (mut mine, mut theirs) = (0, 0);
            while let (Some(&basket), Some(&other)) = (baskets.get(mine), others.get(theirs)) {
                kept[len] = basket;
                len += usize::from(basket == other);
                mine += usize::from(basket <= other);
                theirs += usize::from(basket >= other);
            }
        }
        kept.truncate(len);
    }
}

/// Finds the baskets of one itemset after another, reusing what neighbours in a search share.
#[derive(Default)]
pub struct Holders {
    /// The last itemset, rarest item first.
    items: Vec<Item>,
    /// The baskets of each of its prefixes.
    prefixes: Vec<Vec<u32>>,
    wanted: Vec<Item>,
}

impl Holders {
    /// The baskets that hold all of `items`, ascending. `items` must not be empty.
    pub fn of<'a>(&'a mut self, occurrences: &'a Occurrences, items: &[Item]) -> &'a [u32] {
        if let [item] = items {
            return occurrences.of(*item);
        }
        self.wanted.clear();
        self.wanted.extend_from_slice(items);
        self.wanted.sort_unstable_by_key(|&item| (occurrences.of(item).len(), item));
        let shared = self.items.iter().zip(&self.wanted).take_while(|(a, b)| a == b).count();
        std::mem::swap(&mut self.items, &mut self.wanted);
        if self.prefixes.len() < items.len() {
            self.prefixes.resize_with(items.len(), Vec::new);
        }
        for place in shared.max(1)..items.len() {
            let (before, own) = self.prefixes.split_at_mut(place);
            let baskets =
                if place == 1 { occurrences.of(self.items[0]) } else { &before[place - 1] };
            occurrences.narrow(baskets, self.items[place], &mut own[0]);
        }
        &self.prefixes[items.len() - 1]
    }
}
