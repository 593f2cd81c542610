use serde::{Deserialize, Serialize};

use crate::Item;

/// A list of itemsets, bought on separate visits in this order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pattern {
    items: Vec<Item>,
    /// Where each step starts in `items`.
    starts: Vec<u32>,
}

impl Pattern {
    /// The pattern with these steps, each ascending and not empty.
    pub fn of_steps(steps: impl IntoIterator<Item = impl AsRef<[Item]>>) -> Self {
        let mut pattern = Self::default();
        for step in steps {
            pattern.starts.push(pattern.items.len() as u32);
            pattern.items.extend_from_slice(step.as_ref());
        }
        pattern
    }

    /// The items of all steps, end to end.
    #[inline]
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// Where each step starts in [`items`](Self::items).
    #[inline]
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    /// The items of each step, ascending.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &[Item]> + ExactSizeIterator + Clone {
        (0..self.starts.len()).map(|step| self.step(step))
    }

    pub(super) fn step(&self, step: usize) -> &[Item] {
        let end = self.starts.get(step + 1).map_or(self.items.len(), |&end| end as usize);
        &self.items[self.starts[step] as usize..end]
    }

    /// Adds an item that `joins` the last step, or else starts a new one.
    #[inline]
    pub(super) fn push(&mut self, item: Item, joins: bool) {
        if !joins {
            self.starts.push(self.items.len() as u32);
        }
        self.items.push(item);
    }

    #[inline]
    pub(super) fn pop(&mut self) {
        self.items.pop();
        self.starts.pop_if(|start| *start as usize == self.items.len());
    }
}
