//! Counting the ways in which a pattern can grow.

use std::ops::Range;

use crate::Item;

/// One more item for a pattern.
#[derive(Clone, Debug)]
pub(super) struct Extension {
    pub item: Item,
    /// The item's number within the projection.
    pub local: u32,
    /// Whether it joins the last step, rather than starting a new one.
    pub joins: bool,
    /// The customers who hold the longer pattern.
    pub count: u32,
    /// Where the projection keeps them.
    pub span: Range<usize>,
}

/// Where an item is counted: twice its number, and one more if it joins the last step.
#[inline(always)]
pub(super) fn key(local: u32, joins: bool) -> usize {
    2 * local as usize + usize::from(joins)
}

/// Scratch arrays by [`key`], all zero between uses.
#[derive(Default)]
pub(super) struct Tally {
    pub counts: Vec<u32>,
    /// The last customer counted, by a number above zero.
    pub stamps: Vec<u32>,
    pub places: Vec<usize>,
}

impl Tally {
    pub(super) fn make_room(&mut self, items: usize) {
        if self.counts.len() < 2 * items {
            self.counts.resize(2 * items, 0);
            self.stamps.resize(2 * items, 0);
            self.places.resize(2 * items, 0);
        }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self, key: usize) {
        (self.counts[key], self.stamps[key], self.places[key]) = (0, 0, 0);
    }
}
