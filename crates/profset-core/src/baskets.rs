use std::sync::{Arc, OnceLock};

use crate::spread::Scope;
use crate::{Control, Error, Lists, Money, Result};

/// An item's number. Numbers follow the order of the labels, so they break ties the same way
/// however the rows of a file are ordered.
pub type Item = u32;

/// A customer's number, in the order of the labels.
pub type Customer = u32;

/// The customer of a basket that has none. Such baskets are never linked to each other.
pub const NOBODY: Customer = Customer::MAX;

/// Seconds since 1970 on the shop's own clock, or the step of an undated sequence.
pub type Time = i64;

/// The time of a basket that has none.
pub const NO_TIME: Time = Time::MIN;

/// What every analysis works on: for each basket its distinct items in ascending order and their
/// utilities, and where known its customer and time. A basket may be empty.
///
/// The methods tell of the baskets that are here. Where the data is [spread](crate::spread), those
/// are some or none of them, and [`overall`](Self::overall) tells of all.
#[derive(Clone, Debug)]
pub struct Baskets {
    items: Lists<Item>,
    item_count: usize,
    product_count: usize,
    /// Filled with ones on first use where there is no money, so that counting never pays for it.
    utilities: OnceLock<Vec<Money>>,
    counts: OnceLock<Vec<u32>>,
    /// Shared with the baskets that are [renumbered](Self::renumbered) from these, as are the times.
    customers: Option<(Arc<Vec<Customer>>, usize)>,
    times: Option<Arc<Vec<Time>>>,
    are_records: bool,
    pub(crate) scope: Scope,
}

impl Baskets {
    /// Baskets of items below `item_count`, each list ascending without repeats, with a utility of
    /// one for each line.
    pub fn new(items: Lists<Item>, item_count: usize) -> Result<Self> {
        if items.values().len().max(items.len()) >= u32::MAX as usize {
            return Err(Error::TooLarge("the input has over 4 billion lines; split it".into()));
        }
        debug_assert!(items.iter().all(|basket| basket.is_sorted_by(|a, b| a < b)));
        Ok(Self {
            items,
            item_count,
            product_count: item_count,
            utilities: OnceLock::new(),
            counts: OnceLock::new(),
            customers: None,
            times: None,
            are_records: false,
            scope: Scope::default(),
        })
    }

    /// Sets the utility of each line, in the order of [`lists`](Self::lists).
    pub fn with_utilities(mut self, utilities: Vec<Money>) -> Result<Self> {
        assert_eq!(utilities.len(), self.line_count());
        let size: u128 = utilities.iter().map(|amount| u128::from(amount.0.unsigned_abs())).sum();
        Money::require_summable(size)?;
        self.utilities = OnceLock::from(utilities);
        Ok(self)
    }

    /// Frees the utilities. Each line has a utility of one from now on.
    pub fn forget_utilities(&mut self) {
        self.utilities.take();
    }

    /// Sets each basket's customer: a number below `customer_count`, or [`NOBODY`].
    pub fn with_customers(mut self, customers: Vec<Customer>, customer_count: usize) -> Self {
        assert_eq!(customers.len(), self.len());
        self.customers = Some((customers.into(), customer_count));
        self
    }

    /// Sets each basket's time, or [`NO_TIME`].
    pub fn with_times(mut self, times: Vec<Time>) -> Self {
        assert_eq!(times.len(), self.len());
        self.times = Some(times.into());
        self
    }

    /// Marks the items from `product_count` on as virtual: facts about a basket, such as its store,
    /// which are not for sale and take no place in it.
    pub fn with_product_count(mut self, product_count: usize) -> Self {
        self.product_count = product_count;
        self
    }

    /// Marks the baskets as records of attributes, whose size says nothing about their contents.
    pub fn into_records(mut self) -> Self {
        self.are_records = true;
        self
    }

    /// The number of baskets.
    #[inline]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there is no basket.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The number of items of all baskets together.
    pub fn line_count(&self) -> usize {
        self.items.values().len()
    }

    /// One more than the highest item number.
    pub fn item_count(&self) -> usize {
        self.item_count
    }

    /// The number of items that are not virtual. They come first.
    pub fn product_count(&self) -> usize {
        self.product_count
    }

    /// Whether these are [records of attributes](Self::into_records).
    pub fn are_records(&self) -> bool {
        self.are_records
    }

    /// The items of every basket.
    #[inline]
    pub fn lists(&self) -> &Lists<Item> {
        &self.items
    }

    /// The items of one basket, ascending.
    #[inline]
    pub fn items(&self, basket: usize) -> &[Item] {
        &self.items[basket]
    }

    /// The utilities that go with [`items`](Self::items).
    #[inline]
    pub fn utilities(&self, basket: usize) -> &[Money] {
        &self.line_utilities()[self.items.span(basket)]
    }

    /// The utilities that go with the values of [`lists`](Self::lists).
    #[inline]
    pub fn line_utilities(&self) -> &[Money] {
        self.utilities.get_or_init(|| vec![Money::ONE; self.line_count()])
    }

    /// Each basket's customer, if the data has customers.
    pub fn customers(&self) -> Option<&[Customer]> {
        self.customers.as_ref().map(|(customers, _)| &customers[..])
    }

    /// One more than the highest customer number.
    pub fn customer_count(&self) -> usize {
        self.customers.as_ref().map_or(0, |&(_, count)| count)
    }

    /// Each basket's time, if the data has times.
    pub fn times(&self) -> Option<&[Time]> {
        self.times.as_ref().map(|times| &times[..])
    }

    /// For each item, the number of baskets that hold it.
    pub fn item_counts(&self) -> &[u32] {
        self.counts.get_or_init(|| {
            let mut counts = vec![0; self.item_count];
            self.items.values().iter().for_each(|&item| counts[item as usize] += 1);
            counts
        })
    }

    /// For each item, the sum of its own utility.
    pub fn item_utilities(&self) -> Vec<Money> {
        let mut sums = vec![Money::ZERO; self.item_count];
        for (&item, &utility) in self.items.values().iter().zip(self.line_utilities()) {
            sums[item as usize] += utility;
        }
        sums
    }

    /// The sum of all utilities.
    pub fn total_utility(&self) -> Money {
        self.line_utilities().iter().copied().sum()
    }

    /// The same baskets with other `numbers` for their items, of which the first `product_count`
    /// out of `item_count` are not virtual. Items that get the same number merge.
    pub fn renumbered(
        &self,
        numbers: &[Item],
        (product_count, item_count): (usize, usize),
        control: &Control,
    ) -> Result<Self> {
        // Room that merging leaves unused is never touched, and so takes no memory.
        let mut items = Lists::with_capacity(self.len(), self.line_count());
        let (mut utilities, mut lines) = (Vec::with_capacity(self.line_count()), Vec::new());
        for basket in 0..self.len() {
            control.check()?;
            let numbered = self.items(basket).iter().map(|&item| numbers[item as usize]);
            lines.clear();
            lines.extend(numbered.zip(self.utilities(basket).iter().copied()));
            lines.sort_unstable_by_key(|line| line.0);
            items.push(lines.chunk_by(|a, b| a.0 == b.0).map(|same| {
                utilities.push(same.iter().map(|line| line.1).sum());
                same[0].0
            }));
        }
        let (customers, times) = (self.customers.clone(), self.times.clone());
        let utilities = utilities.into();
        Ok(Self { product_count, utilities, customers, times, ..Self::new(items, item_count)? })
    }

    /// A copy with some of the baskets. Items and customers keep their numbers.
    pub fn filter(&self, keep: impl Fn(usize) -> bool) -> Self {
        let kept = || (0..self.len()).filter(|&basket| keep(basket));
        let (len, lines) = kept().fold((0, 0), |all, at| (all.0 + 1, all.1 + self.items(at).len()));
        fn pick<T: Copy>(kept: impl Iterator<Item = usize>, len: usize, all: &[T]) -> Arc<Vec<T>> {
            let mut picked = Vec::with_capacity(len);
            picked.extend(kept.map(|basket| all[basket]));
            picked.into()
        }
        let mut items = Lists::with_capacity(len, lines);
        kept().for_each(|basket| items.push_joined(self.items(basket), &[]));
        let utilities = self.utilities.get().map(|_| {
            let mut utilities = Vec::with_capacity(lines);
            kept().for_each(|basket| utilities.extend_from_slice(self.utilities(basket)));
            utilities
        });
        Self {
            items,
            utilities: utilities.map(OnceLock::from).unwrap_or_default(),
            counts: OnceLock::new(),
            customers: self.customers.as_ref().map(|(all, count)| (pick(kept(), len, all), *count)),
            times: self.times.as_ref().map(|all| pick(kept(), len, all)),
            scope: Scope::default(),
            ..*self
        }
    }
}
