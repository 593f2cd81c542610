//! Sums by set of items, in the order that they were first added.

use hashbrown::HashTable;

use super::mask::Mask;

#[derive(Default)]
pub(super) struct Tally<const WORDS: usize> {
    pub entries: Vec<(Mask<WORDS>, f64)>,
    index: HashTable<u32>,
}

impl<const WORDS: usize> Tally<WORDS> {
    /// Adds `amount` to the sum for `items`, and says whether that is a new one.
    #[inline(always)]
    pub fn add(&mut self, items: Mask<WORDS>, amount: f64) -> bool {
        let (Self { entries, index }, hash) = (self, items.hash());
        if let Some(&known) = index.find(hash, |&known| entries[known as usize].0 == items) {
            entries[known as usize].1 += amount;
            return false;
        }
        index.insert_unique(hash, entries.len() as u32, |&known| entries[known as usize].0.hash());
        entries.push((items, amount));
        true
    }

    pub fn clear(&mut self) {
        // Clearing a table that one large basket has grown would slow every later one.
        if self.index.capacity() > 8 * self.entries.len().max(64) {
            self.index = HashTable::new();
        }
        self.entries.clear();
        self.index.clear();
    }
}
