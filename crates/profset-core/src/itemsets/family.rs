//! What a search reports, and to whom.

use crate::{Control, Item, Result};

/// Itemsets that the same baskets hold: `base` with any choice of `fewest` to `most` of the
/// `optional` items. Reporting them as one spares the search, and lets a count skip listing them.
#[derive(Clone, Copy, Debug)]
pub struct Family<'a> {
    /// Items in every itemset.
    pub base: &'a [Item],
    /// Items that every basket with `base` holds as well.
    pub optional: &'a [Item],
    /// The fewest optional items, no more than `most`.
    pub fewest: usize,
    /// The most optional items, no more than there are.
    pub most: usize,
    /// The number of baskets.
    pub count: u32,
}

impl Family<'_> {
    /// The number of itemsets, saturating.
    #[inline]
    pub fn size(&self) -> u128 {
        if self.is_unlimited() && self.most < 128 {
            return 1 << self.most;
        }
        self.sizes_by_len().fold(0, |sum, (_, size)| sum.saturating_add(size))
    }

    /// Each length that occurs, with its number of itemsets, saturating.
    pub fn sizes_by_len(self) -> impl Iterator<Item = (usize, u128)> {
        (self.fewest..=self.most)
            .map(move |taken| (self.base.len() + taken, binomial(self.optional.len(), taken)))
    }

    /// Whether any choice of the optional items is allowed.
    #[inline]
    pub fn is_unlimited(&self) -> bool {
        self.fewest == 0 && self.most == self.optional.len()
    }

    /// Splits the family into blocks `(base, optional)` of at most `width` optional items, where
    /// any choice is allowed. `room` is scratch space.
    #[inline]
    pub fn for_each_block(
        &self,
        width: usize,
        room: &mut Vec<Item>,
        visit: &mut impl FnMut(&[Item], &[Item]) -> Result<()>,
    ) -> Result<()> {
        if self.is_unlimited() && self.most <= width {
            return visit(self.base, self.optional);
        }
        room.clear();
        room.extend_from_slice(self.base);
        split(room, self.optional, (self.fewest, self.most), width, visit)
    }

    /// Visits each itemset. `room` is scratch space.
    #[inline]
    pub fn for_each(
        &self,
        room: &mut Vec<Item>,
        visit: &mut impl FnMut(&[Item]) -> Result<()>,
    ) -> Result<()> {
        self.for_each_block(0, room, &mut |items, _| visit(items))
    }
}

fn split(
    base: &mut Vec<Item>,
    mut optional: &[Item],
    (fewest, most): (usize, usize),
    width: usize,
    visit: &mut impl FnMut(&[Item], &[Item]) -> Result<()>,
) -> Result<()> {
    while optional.len() >= fewest {
        if most == 0 {
            return visit(base, &[]);
        }
        if fewest == 0 && optional.len() <= most.min(width) {
            return visit(base, optional);
        }
        base.push(optional[0]);
        optional = &optional[1..];
        split(base, optional, (fewest.saturating_sub(1), most - 1), width, visit)?;
        base.pop();
    }
    Ok(())
}

/// `n` choose `k`, saturating.
#[inline]
pub(crate) fn binomial(n: usize, k: usize) -> u128 {
    static PASCAL: [[u32; 32]; 32] = {
        let (mut rows, mut cell) = ([[0; 32]; 32], 0);
        while cell < 32 * 32 {
            let (n, k) = (cell / 32, cell % 32);
            rows[n][k] = if k == 0 {
                1
            } else if n == 0 {
                0
            } else {
                rows[n - 1][k - 1] + rows[n - 1][k]
            };
            cell += 1;
        }
        rows
    };
    let Some(rest) = n.checked_sub(k) else { return 0 };
    if let Some(row) = PASCAL.get(n) {
        return row[k].into();
    }
    let step = |ways: u128, i: usize| Some(ways.checked_mul((n - i) as u128)? / (i as u128 + 1));
    (0..k.min(rest)).try_fold(1, step).unwrap_or(u128::MAX)
}

/// Takes what a search finds. An error stops the search.
pub trait Sink {
    /// Whether only the number of itemsets matters, so that the search may call
    /// [`tally`](Self::tally) instead of naming them.
    fn only_counts(&self) -> bool {
        false
    }

    /// For a sink whose minimum count rises as it fills, the present one. The search may then leave
    /// out anything rarer.
    fn least_count(&self) -> Option<u32> {
        None
    }

    /// Takes itemsets.
    fn family(&mut self, family: Family<'_>) -> Result<()>;

    /// Takes a number of itemsets.
    fn tally(&mut self, _itemsets: u128) -> Result<()> {
        Ok(())
    }
}

impl<F: FnMut(Family<'_>) -> Result<()>> Sink for F {
    #[inline]
    fn family(&mut self, family: Family<'_>) -> Result<()> {
        self(family)
    }
}

/// Families kept for later.
#[derive(Clone, Debug, Default)]
pub struct Families {
    /// For each: its count, twice the length of its base, and its base. Where one is added
    /// to that length, `fewest`, `most`, the number of optional items and those items follow.
    words: Vec<u32>,
    itemset_count: u64,
}

impl Families {
    /// Keeps one more.
    #[inline]
    pub fn push(&mut self, family: Family<'_>) {
        let Family { base, optional, fewest, most, count } = family;
        self.words.extend_from_slice(&[count, 2 * base.len() as u32 + u32::from(most > 0)]);
        self.words.extend_from_slice(base);
        if most > 0 {
            self.words.extend_from_slice(&[fewest as u32, most as u32, optional.len() as u32]);
            self.words.extend_from_slice(optional);
        }
        let size = u64::try_from(family.size()).unwrap_or(u64::MAX);
        self.itemset_count = self.itemset_count.saturating_add(size);
    }

    /// The number of itemsets in all the families, saturating.
    pub fn itemset_count(&self) -> u64 {
        self.itemset_count
    }

    /// Moves them out, with no room to spare, and keeps the memory.
    pub(super) fn take(&mut self) -> Self {
        let taken = self.clone();
        self.words.clear();
        self.itemset_count = 0;
        taken
    }

    /// Those in at least `min_count` baskets.
    pub(super) fn at(&self, min_count: u32) -> Self {
        let mut kept = Self { words: Vec::with_capacity(self.words.len()), itemset_count: 0 };
        self.iter().filter(|family| family.count >= min_count).for_each(|it| kept.push(it));
        kept.take()
    }

    /// Each family in turn.
    pub fn iter(&self) -> impl Iterator<Item = Family<'_>> {
        let mut words = &self.words[..];
        std::iter::from_fn(move || {
            let &[count, shape] = words.split_off(..2)?.as_array()?;
            let base = words.split_off(..shape as usize / 2)?;
            let [fewest, most, optional] = match shape % 2 {
                0 => [0; 3],
                _ => words.split_off(..3)?.as_array()?.map(|word| word as usize),
            };
            Some(Family { base, optional: words.split_off(..optional)?, fewest, most, count })
        })
    }
}

/// Asks for memory as families pile up.
#[derive(Default)]
pub(super) struct Holding {
    bytes: usize,
}

impl Holding {
    pub(super) fn add(&mut self, piece: &Families, control: &Control) -> Result<()> {
        const STRIDE: usize = 32 << 20;
        let before = self.bytes / STRIDE;
        self.bytes += size_of_val(&piece.words[..]);
        let next = if self.bytes / STRIDE > before { 2 * STRIDE } else { 0 };
        control.require_memory(next as u64, "holding the itemsets")
    }
}
