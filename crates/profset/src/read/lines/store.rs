//! Parsed lines, kept narrow: they are most of the memory that reading takes.

use std::ops::Range;

use super::amounts::Amounts;
use crate::Money;
use crate::read::values::bits::places_where;

/// The item of a line that `--ignore` leaves out.
pub(crate) const IGNORED: u32 = u32::MAX - 1;

/// The purchases of all blocks.
pub(crate) struct Store {
    pub blocks: Vec<Lines>,
    /// For each thread, the item of each of its listings.
    pub items: Vec<Vec<u32>>,
    /// The units of each item that the lines hold.
    pub quantities: Vec<Money>,
}

/// The purchases of one block, in runs that each belong to one basket.
#[derive(Default)]
pub(crate) struct Lines {
    /// Each run's basket, and its count of lines.
    pub baskets: Vec<u32>,
    pub lens: Vec<u8>,
    /// Each line's listing, as the thread that parsed it numbers them.
    pub listings: Vec<u32>,
    pub thread: usize,
    pub quantities: Amounts,
    pub utilities: Amounts,
    /// Only where it differs from the utility and returns need it.
    pub revenues: Option<Amounts>,
    /// The block's returns and discounts.
    pub credits: Vec<Credit>,
}

/// A return or a discount.
#[derive(Clone, Copy)]
pub(crate) struct Credit {
    pub basket: u32,
    pub listing: u32,
    pub quantity: Money,
    pub utility: Money,
    pub revenue: Money,
}

impl Lines {
    /// Each run's basket and lines.
    #[inline(always)]
    pub fn runs(&self) -> impl Iterator<Item = (u32, Range<usize>)> {
        let mut end = 0;
        self.baskets.iter().zip(&self.lens).map(move |(&basket, &len)| {
            end += usize::from(len);
            (basket, end - usize::from(len)..end)
        })
    }

    /// The [`runs`](Self::runs) whose basket passes a test, which is made without a branch.
    #[inline(always)]
    pub fn runs_where(
        &self,
        test: impl Fn(u32) -> bool,
    ) -> impl Iterator<Item = (u32, Range<usize>)> {
        let runs = places_where(self.baskets.iter().map(|&basket| test(basket)));
        let (mut ends, mut end) = (vec![0; self.lens.len()], 0);
        for (slot, &len) in ends.iter_mut().zip(&self.lens) {
            end += u32::from(len);
            *slot = end;
        }
        runs.into_iter().map(move |run| {
            let (run, end) = (run as usize, ends[run as usize] as usize);
            (self.baskets[run], end - usize::from(self.lens[run])..end)
        })
    }

    /// Takes out some lines, given in order. Their runs stay, if only as empty ones.
    pub fn remove(&mut self, lines: &[u32]) {
        let (mut next, mut end) = (0, 0);
        for &line in lines {
            while end <= line {
                end += u32::from(self.lens[next]);
                next += 1;
            }
            self.lens[next - 1] -= 1;
        }
        remove(&mut self.listings, lines);
        let amounts = [&mut self.quantities, &mut self.utilities].into_iter();
        amounts.chain(&mut self.revenues).for_each(|amounts| amounts.remove(lines));
    }
}

/// Takes out the values at some places, given in order.
pub(super) fn remove<T: Copy>(values: &mut Vec<T>, places: &[u32]) {
    for (gone, &place) in places.iter().enumerate() {
        let end = places.get(gone + 1).map_or(values.len(), |&next| next as usize);
        values.copy_within(place as usize + 1..end, place as usize - gone);
    }
    values.truncate(values.len() - places.len());
}
