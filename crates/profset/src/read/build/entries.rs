//! From baskets as they were written to baskets in order and without repeats.

use profset_core::{Baskets, Item, Lists};
use rayon::prelude::*;

use super::order::{Part, Scratch};
use crate::{Control, Money, Result};

/// Baskets whose items may come in any order, and more than once.
pub(crate) struct Entries {
    pub starts: Vec<usize>,
    pub items: Vec<u32>,
    /// One unit for each entry if absent.
    pub utilities: Option<Vec<Money>>,
    /// The item that each value of `items` stands for, unless it stands for itself.
    pub item_of_entry: Option<Vec<u32>>,
}

impl Default for Entries {
    fn default() -> Self {
        Self { starts: vec![0], items: Vec::new(), utilities: None, item_of_entry: None }
    }
}

impl Entries {
    pub fn utility(&self, entry: usize) -> Money {
        self.utilities.as_ref().map_or(Money::ONE, |utilities| utilities[entry])
    }

    /// Keeps the entries that pass a test of their item and utility.
    pub fn retain(&mut self, mut keep: impl FnMut(u32, Money) -> bool) {
        let (mut kept, mut start) = (0, 0);
        for basket in 1..self.starts.len() {
            for entry in std::mem::replace(&mut start, self.starts[basket])..start {
                if keep(self.items[entry], self.utility(entry)) {
                    self.items[kept] = self.items[entry];
                    self.utilities.iter_mut().for_each(|all| all[kept] = all[entry]);
                    kept += 1;
                }
            }
            self.starts[basket] = kept;
        }
        self.items.truncate(kept);
        self.utilities.iter_mut().for_each(|all| all.truncate(kept));
    }

    /// Gives each item its number in `numbers`, then sorts each basket and merges its repeats.
    pub fn into_baskets(
        mut self,
        numbers: &[Item],
        count: usize,
        control: &Control,
    ) -> Result<Baskets> {
        let number = |&item: &u32| numbers.get(item as usize).copied().unwrap_or(Item::MAX);
        let chained = self.item_of_entry.take().map(|it| it.iter().map(number).collect::<Vec<_>>());
        let numbers = chained.as_deref().unwrap_or(numbers);
        let is_same = numbers.iter().copied().eq(0..numbers.len() as Item);
        if self.sort(Some(numbers).filter(|_| !is_same), control)? {
            control.require_memory(8 * self.items.len() as u64, "forming the baskets")?;
            self.utilities = Some(vec![Money::ONE; self.items.len()]);
            self.sort(None, control)?;
        }
        let baskets = Baskets::new(Lists::from_parts(self.starts, self.items), count)?;
        self.utilities.into_iter().try_fold(baskets, Baskets::with_utilities)
    }

    /// Says whether repeats are left, for want of utilities to add up.
    fn sort(&mut self, numbers: Option<&[Item]>, control: &Control) -> Result<bool> {
        /// Few enough to stay in cache.
        const ENTRIES_A_PART: usize = 8192;
        let (mut ends, mut first) = (&mut self.starts[1..], 0);
        let (mut items, mut utilities) = (&mut self.items[..], self.utilities.as_deref_mut());
        let (mut parts, mut spans) = (Vec::new(), Vec::new());
        while !ends.is_empty() {
            let baskets = ends.partition_point(|&end| end <= first + ENTRIES_A_PART).max(1);
            let len = ends[baskets - 1] - first;
            parts.push(Part {
                first,
                ends: ends.split_off_mut(..baskets).unwrap_or_default(),
                items: items.split_off_mut(..len).unwrap_or_default(),
                utilities: utilities.as_mut().and_then(|rest| rest.split_off_mut(..len)),
            });
            spans.push((first, baskets));
            first += len;
        }
        let sort = |scratch: &mut Scratch, part: Part<'_>| {
            if let Some(numbers) = numbers {
                part.items.iter_mut().for_each(|item| *item = numbers[*item as usize]);
            }
            control.check().map(|()| part.sort(scratch))
        };
        let repeats = parts.into_par_iter().map_init(Scratch::default, sort);
        let repeats = repeats.try_reduce(|| false, |a, b| Ok(a | b))?;
        self.close_gaps(spans);
        Ok(repeats)
    }

    /// Joins up parts that have shrunk, given each one's first entry and count of baskets.
    fn close_gaps(&mut self, parts: Vec<(usize, usize)>) {
        let (mut rest, mut kept) = (&mut self.starts[1..], 0);
        for (first, baskets) in parts {
            let ends = rest.split_off_mut(..baskets).unwrap_or_default();
            let own = first..ends[baskets - 1];
            if kept < first {
                self.items.copy_within(own.clone(), kept);
                self.utilities.iter_mut().for_each(|all| all.copy_within(own.clone(), kept));
                ends.iter_mut().for_each(|end| *end -= first - kept);
            }
            kept += own.len();
        }
        self.items.truncate(kept);
        self.utilities.iter_mut().for_each(|all| all.truncate(kept));
        // Few baskets lose much, but those of customers or categories may.
        if kept < self.items.capacity() / 2 {
            self.items.shrink_to_fit();
            self.utilities.iter_mut().for_each(Vec::shrink_to_fit);
        }
    }
}
