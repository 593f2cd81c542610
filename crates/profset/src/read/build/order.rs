//! Sorting the items of each basket, and merging their repeats.

use profset_core::Item;

use crate::Money;

/// Some baskets, which one thread puts in order.
pub(super) struct Part<'a> {
    /// The number of its first entry.
    pub first: usize,
    /// The entry after each basket.
    pub ends: &'a mut [usize],
    pub items: &'a mut [Item],
    pub utilities: Option<&'a mut [Money]>,
}

/// What a thread keeps from one part to the next.
#[derive(Default)]
pub(super) struct Scratch {
    /// Each entry's item, above its place in the part.
    keys: Vec<u64>,
    sorted: Vec<u64>,
    utilities: Vec<Money>,
}

/// Baskets of up to this many items are sorted by a network, which takes no branch.
const SMALL: usize = 8;

impl Part<'_> {
    /// Sorts the baskets. Repeats are merged if there are utilities to add up, which moves `ends`
    /// and leaves unused entries after the last. Says whether a repeat is left.
    pub fn sort(mut self, scratch: &mut Scratch) -> bool {
        if self.is_sorted() {
            return false;
        }
        let Scratch { keys, sorted, utilities } = scratch;
        keys.clear();
        keys.extend(
            self.items.iter().enumerate().map(|(at, &item)| u64::from(item) << 32 | at as u64),
        );
        keys.extend([0; SMALL]);
        sorted.resize(keys.len(), 0);
        let mut start = 0;
        for end in self.ends.iter().map(|end| end - self.first) {
            match (keys[start..].first_chunk(), sorted[start..].first_chunk_mut()) {
                (Some(keys), Some(sorted)) if end - start <= SMALL => {
                    *sorted = few_sorted(keys, end - start)
                }
                _ => {
                    sorted[start..end].copy_from_slice(&keys[start..end]);
                    sorted[start..end].sort_unstable();
                }
            }
            start = end;
        }
        self.items.iter_mut().zip(&*sorted).for_each(|(item, key)| *item = (key >> 32) as Item);
        if let Some(own) = &mut self.utilities {
            own[..].clone_into(utilities);
            own.iter_mut()
                .zip(&*sorted)
                .for_each(|(it, &key)| *it = utilities[key as u32 as usize]);
        }
        !self.is_sorted() && self.merge_repeats().is_none()
    }

    fn merge_repeats(self) -> Option<()> {
        let Self { first, ends, items, utilities } = self;
        let (utilities, mut kept, mut entry) = (utilities?, 0, 0);
        for end in ends {
            let start = kept;
            while entry < *end - first {
                if kept > start && items[kept - 1] == items[entry] {
                    let repeat = utilities[entry];
                    utilities[kept - 1] += repeat;
                } else {
                    (items[kept], utilities[kept]) = (items[entry], utilities[entry]);
                    kept += 1;
                }
                entry += 1;
            }
            *end = first + kept;
        }
        Some(())
    }

    /// Whether items fail to ascend only where a basket starts.
    fn is_sorted(&self) -> bool {
        let pairs = self.items.iter().zip(self.items.iter().skip(1));
        let mut falls: u32 = pairs.map(|(a, b)| u32::from(a >= b)).sum();
        if falls as usize >= self.ends.len() {
            return false;
        }
        let mut start = 0;
        for end in self.ends.iter().map(|end| end - self.first) {
            if start < end && end < self.items.len() {
                falls -= u32::from(self.items[end - 1] >= self.items[end]);
            }
            start = end;
        }
        falls == 0
    }
}

/// The first `len` keys in order, and then nothing of use.
#[inline(always)]
fn few_sorted(keys: &[u64; SMALL], len: usize) -> [u64; SMALL] {
    let mut keys = std::array::from_fn(|at| keys[at] | u64::from(at < len).wrapping_sub(1));
    macro_rules! exchange {
        ($($a:literal $b:literal),*) => {
            $((keys[$a], keys[$b]) = (u64::min(keys[$a], keys[$b]), u64::max(keys[$a], keys[$b]));)*
        };
    }
    // Batcher's odd-even merge: two sorted fours, and then their merger.
    exchange!(0 1, 2 3, 0 2, 1 3, 1 2, 4 5, 6 7, 4 6, 5 7, 5 6);
    exchange!(0 4, 1 5, 2 6, 3 7, 2 4, 3 5, 1 2, 3 4, 5 6);
    keys
}

#[test]
fn the_network_sorts_all_zeros_and_ones_and_so_anything() {
    for bits in 0..1u64 << SMALL {
        assert!(few_sorted(&std::array::from_fn(|at| bits >> at & 1), SMALL).is_sorted());
    }
}
