//! From baskets as they were written to baskets in order and without repeats.

use profset_core::{Baskets, Item, Lists};
use rayon::prelude::*;

use crate::{Control, Error, Money, Result};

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

/// Refuses amounts whose sizes add up to `size`, if a sum of them could overflow.
pub(crate) fn require_summable(size: u128) -> Result<()> {
    if size <= (i64::MAX / 2) as u128 {
        return Ok(());
    }
    let advice = "check the columns of money and quantity, or state them in thousands";
    Err(Error::Input(format!("the amounts add up to more than 460 trillion; {advice}")))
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
        const BASKETS_A_PART: usize = 4096;
        let number = |&item: &u32| numbers.get(item as usize).copied().unwrap_or(Item::MAX);
        let chained = self.item_of_entry.take().map(|it| it.iter().map(number).collect::<Vec<_>>());
        let numbers = chained.as_deref().unwrap_or(numbers);
        let (mut items, mut utilities) = (&mut self.items[..], self.utilities.as_deref_mut());
        let mut parts = Vec::new();
        for first in (0..self.starts.len() - 1).step_by(BASKETS_A_PART) {
            let starts = &self.starts[first..self.starts.len().min(first + BASKETS_A_PART + 1)];
            let len = starts[starts.len() - 1] - starts[0];
            let utilities = utilities.as_mut().and_then(|rest| rest.split_off_mut(..len));
            parts.push((starts, items.split_off_mut(..len).unwrap_or_default(), utilities));
        }
        let sort = |(starts, items, utilities): (_, &mut [u32], _)| {
            items.iter_mut().for_each(|item| *item = numbers[*item as usize]);
            control.check().map(|()| sort_baskets(starts, items, utilities))
        };
        if parts.into_par_iter().map(sort).try_reduce(|| false, |a, b| Ok(a | b))? {
            self.merge_repeats();
        }
        let baskets = Baskets::new(Lists::from_parts(self.starts, self.items), count)?;
        self.utilities.into_iter().try_fold(baskets, Baskets::with_utilities)
    }

    fn merge_repeats(&mut self) {
        let Self { starts, items, utilities, .. } = self;
        let utilities = utilities.get_or_insert_with(|| vec![Money::ONE; items.len()]);
        let (mut kept, mut entry) = (0, 0);
        for end in &mut starts[1..] {
            let first = kept;
            while entry < *end {
                if kept > first && items[kept - 1] == items[entry] {
                    utilities[kept - 1] = utilities[kept - 1] + utilities[entry];
                } else {
                    (items[kept], utilities[kept]) = (items[entry], utilities[entry]);
                    kept += 1;
                }
                entry += 1;
            }
            *end = kept;
        }
        items.truncate(kept);
        utilities.truncate(kept);
    }
}

/// Returns whether a basket holds an item twice.
fn sort_baskets(starts: &[usize], items: &mut [Item], mut utilities: Option<&mut [Money]>) -> bool {
    let (mut keys, mut unsorted, mut repeats) = (Vec::new(), Vec::new(), false);
    for span in starts.windows(2) {
        let span = span[0] - starts[0]..span[1] - starts[0];
        let items = &mut items[span.clone()];
        if items.is_sorted_by(|a, b| a < b) {
            continue;
        }
        if let Some(utilities) = &mut utilities {
            let utilities = &mut utilities[span];
            keys.clear();
            keys.extend(
                items.iter().zip(0..).map(|(&item, at): (_, u64)| u64::from(item) << 32 | at),
            );
            keys.sort_unstable();
            utilities[..].clone_into(&mut unsorted);
            for ((item, utility), key) in items.iter_mut().zip(utilities).zip(&keys) {
                (*item, *utility) = ((key >> 32) as Item, unsorted[*key as u32 as usize]);
            }
        } else {
            items.sort_unstable();
        }
        repeats = repeats || items.windows(2).any(|pair| pair[0] == pair[1]);
    }
    repeats
}
