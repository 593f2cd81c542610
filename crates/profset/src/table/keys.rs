//! Filling a column of itemsets as fast as a search finds them.

use arrow_buffer::{ArrowNativeType, OffsetBuffer};
use profset_core::Item;

use super::columns::{self, Column, Key};
use crate::{Catalog, Result};

/// Itemsets of up to this many items are copied at a fixed width, without a call or a loop.
const WIDTH: usize = 24;

/// The most optional items in [`KeyLists::push_subsets`].
pub(crate) const MAX_OPTIONAL: usize = 4;

/// The itemsets of the batch being built.
pub(crate) struct KeyLists<K: Key> {
    /// Longer than `len`, so that a fixed-width copy always has room.
    keys: Vec<K::Native>,
    len: usize,
    offsets: Vec<i32>,
}

/// An itemset ready for fixed-width copies.
pub(crate) struct Keys<'a, K: Key> {
    items: &'a [Item],
    first: [K::Native; WIDTH],
}

impl<'a, K: Key> Keys<'a, K> {
    #[inline(always)]
    pub(crate) fn new(items: &'a [Item]) -> Self {
        let mut first = [K::Native::default(); WIDTH];
        first.iter_mut().zip(items).for_each(|(to, &item)| *to = key::<K>(item));
        Self { items, first }
    }

    /// Copies all items to the start of `to`, and anything after them.
    #[inline(always)]
    fn copy_to(&self, to: &mut [K::Native]) {
        to[..WIDTH].copy_from_slice(&self.first);
        if self.items.len() > WIDTH {
            to[WIDTH..]
                .iter_mut()
                .zip(&self.items[WIDTH..])
                .for_each(|(to, &item)| *to = key::<K>(item));
        }
    }
}

#[inline(always)]
fn key<K: Key>(item: Item) -> K::Native {
    K::Native::usize_as(item as usize)
}

impl<K: Key> Default for KeyLists<K> {
    fn default() -> Self {
        Self { keys: Vec::new(), len: 0, offsets: vec![0] }
    }
}

impl<K: Key> KeyLists<K> {
    #[inline(always)]
    fn make_room(&mut self, keys: usize) {
        let needed = self.len + keys + WIDTH;
        if self.keys.len() < needed {
            self.keys.resize(2 * needed, K::Native::default());
        }
    }

    #[inline(always)]
    fn end_list(&mut self, len: usize) {
        self.len += len;
        self.offsets.push(self.len as i32);
    }

    /// Adds `base` with each choice of up to [`MAX_OPTIONAL`] `optional` items.
    #[inline(always)]
    pub(crate) fn push_subsets(&mut self, base: &[Item], optional: &[Item]) {
        match *optional {
            [] => self.push_choices::<0, 1>(base, []),
            [a] => self.push_choices::<1, 2>(base, [a]),
            [a, b] => self.push_choices::<2, 4>(base, [a, b]),
            [a, b, c] => self.push_choices::<3, 8>(base, [a, b, c]),
            [a, b, c, d] => self.push_choices::<4, 16>(base, [a, b, c, d]),
            _ => unreachable!("a block has at most {MAX_OPTIONAL} optional items"),
        }
    }

    /// The sizes are constants so that both loops unroll.
    #[inline(always)]
    fn push_choices<const N: usize, const CHOICES: usize>(
        &mut self,
        base: &[Item],
        optional: [Item; N],
    ) {
        self.make_room((base.len() + N) * CHOICES);
        let (base, optional) = (Keys::<K>::new(base), optional.map(key::<K>));
        let (keys, mut len, mut ends) = (&mut self.keys[..], self.len, [0; CHOICES]);
        for (choice, end) in ends.iter_mut().enumerate() {
            base.copy_to(&mut keys[len..]);
            len += base.items.len();
            let tail = &mut keys[len..len + N];
            let mut chosen = 0;
            for (place, &item) in optional.iter().enumerate() {
                tail[chosen] = item;
                chosen += choice >> place & 1;
            }
            len += chosen;
            *end = len as i32;
        }
        self.offsets.extend_from_slice(&ends);
        self.len = len;
    }

    /// Adds one item as a list.
    #[inline(always)]
    pub(crate) fn push_one(&mut self, item: Item) {
        self.make_room(1);
        self.keys[self.len] = key::<K>(item);
        self.end_list(1);
    }

    /// Adds an itemset without the item at `place`.
    #[inline(always)]
    pub(crate) fn push_without(&mut self, itemset: &Keys<'_, K>, place: usize) {
        let last = itemset.items.len() - 1;
        self.make_room(last + 1);
        let to = &mut self.keys[self.len..];
        itemset.copy_to(to);
        to[place] = key::<K>(itemset.items[last]);
        self.end_list(last);
    }

    /// Adds the items whose bit is set in `mask`.
    #[inline(always)]
    pub(crate) fn push_masked(&mut self, items: &[Item], mask: u64) {
        self.make_room(items.len());
        let (to, mut len) = (&mut self.keys[self.len..], 0);
        for (place, &item) in items.iter().enumerate() {
            to[len] = key::<K>(item);
            len += (mask >> place & 1) as usize;
        }
        self.end_list(len);
    }

    /// Empties the lists into a column and its twin with names.
    pub(crate) fn take(&mut self, name: &str, catalog: &Catalog) -> Result<Vec<Column>> {
        let (keys, offsets) = (self.keys[..self.len].to_vec(), self.offsets.clone());
        self.len = 0;
        self.offsets.truncate(1);
        columns::keyed_itemsets::<K>(name, catalog, OffsetBuffer::new(offsets.into()), keys.into())
    }
}
