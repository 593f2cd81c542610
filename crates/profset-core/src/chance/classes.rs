//! Baskets in classes of like size, and what to expect within them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::spread::Merge;
use crate::{Baskets, Item};

/// Each class spans sizes up to this many times its smallest.
const WIDTH: f64 = 1.25;

/// For every class that there could be, its baskets and those of each item. An empty class has no
/// list of items.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Census(Vec<(u32, Vec<u32>)>);

impl Census {
    /// The class of each basket.
    pub(crate) fn classes(baskets: &Baskets) -> Cow<'_, [u8]> {
        if baskets.group().is_some() {
            return Cow::Borrowed(&baskets.scope.classes);
        }
        let placed = placed(baskets);
        let of_size = |size: usize| 1 + (size as f64).log(WIDTH) as u8;
        let usual: [u8; 64] = std::array::from_fn(of_size);
        let class = |items: &[Item]| match items.partition_point(|&item| (item as usize) < placed) {
            0 => 0,
            size => usual.get(size).copied().unwrap_or_else(|| of_size(size)),
        };
        baskets.lists().iter().map(class).collect()
    }

    pub(crate) fn of(baskets: &Baskets, classes: &[u8]) -> Self {
        let highest = classes.iter().copied().max().unwrap_or(0);
        let mut census = vec![(0, Vec::new()); usize::from(highest) + 1];
        for (items, &class) in baskets.lists().iter().zip(classes) {
            let (size, counts) = &mut census[class as usize];
            *size += 1;
            counts.resize(baskets.item_count(), 0);
            items.iter().for_each(|&item| counts[item as usize] += 1);
        }
        Self(census)
    }
}

impl Merge for Census {
    fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
    }
}

/// The items below this take a place in a basket.
fn placed(baskets: &Baskets) -> usize {
    if baskets.are_records() { 0 } else { baskets.product_count() }
}

pub(crate) struct SizeClasses {
    of_basket: Vec<u8>,
    /// The baskets in each class.
    sizes: Vec<u32>,
    /// Hájek's `d` for each class: the sum of p(1 − p) over the items that take a place.
    spreads: Vec<f64>,
    /// For each item, its baskets in each class.
    profiles: Vec<u32>,
    placed: usize,
}

/// An itemset with its baskets in each class.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub items: &'a [Item],
    pub profile: &'a [u32],
}

impl SizeClasses {
    pub(super) fn new(baskets: &Baskets) -> Self {
        let (classes, placed) = (Census::classes(baskets), placed(baskets));
        let census = match &baskets.scope.totals {
            Some(totals) => Cow::Borrowed(&totals.census),
            None => Cow::Owned(Census::of(baskets, &classes)),
        };
        let used = || census.0.iter().filter(|class| class.0 > 0);
        let used_below = |class| census.0[..class].iter().filter(|it| it.0 > 0).count() as u8;
        let packed: Vec<u8> = (0..census.0.len()).map(used_below).collect();
        let of_basket = classes.iter().map(|&class| packed[class as usize]).collect();
        let sizes: Vec<u32> = used().map(|class| class.0).collect();
        let mut profiles = vec![0; baskets.item_count() * sizes.len()];
        for (class, (_, counts)) in used().enumerate() {
            let slots = profiles.iter_mut().skip(class).step_by(sizes.len());
            slots.zip(counts).for_each(|(slot, &count)| *slot = count);
        }
        let mut spreads = vec![0.0; sizes.len()];
        for profile in profiles.chunks(sizes.len().max(1)).take(placed) {
            for ((spread, &held), &size) in spreads.iter_mut().zip(profile).zip(&sizes) {
                let share = f64::from(held) / f64::from(size);
                *spread += share * (1.0 - share);
            }
        }
        Self { of_basket, sizes, spreads, profiles, placed }
    }

    /// The empty itemset, which every basket holds.
    pub(crate) fn everything(&self) -> Side<'_> {
        Side { items: &[], profile: &self.sizes }
    }

    pub(crate) fn item_profile(&self, item: Item) -> &[u32] {
        &self.profiles[item as usize * self.sizes.len()..][..self.sizes.len()]
    }

    pub(super) fn profile(&self, holders: &[u32]) -> Box<[u32]> {
        let mut profile = vec![0; self.sizes.len()];
        holders.iter().for_each(|&basket| profile[self.of_basket[basket as usize] as usize] += 1);
        profile.into()
    }

    /// The product of two items' reaches is no less than the baskets expected to hold both.
    pub(crate) fn reach(&self, item: Item) -> f64 {
        let classes = self.item_profile(item).iter().zip(&self.sizes);
        classes.map(|(&held, &size)| f64::from(held).powi(2) / f64::from(size)).sum::<f64>().sqrt()
    }

    /// The baskets expected to hold both items.
    pub(crate) fn expected_pair(&self, a: Item, c: Item) -> f64 {
        let (a, c) = ([a], [c]);
        let side = |items| Side { items, profile: self.item_profile(items[0]) };
        self.expected(self.everything(), side(&a), side(&c))
    }

    /// Whether at least `count` baskets are expected to hold both items. The classes of the largest
    /// baskets mostly settle it.
    pub(crate) fn expects_pair_in(&self, a: Item, c: Item, count: f64) -> bool {
        let (a, c, mut sum) = ([a], [c], 0.0);
        let side = |items| Side { items, profile: self.item_profile(items[0]) };
        (0..self.sizes.len()).rev().any(|class| {
            sum += self.expected_in(class, self.everything(), side(&a), side(&c));
            sum >= count
        })
    }

    /// The baskets expected to hold both sides if they were unrelated among those that hold `given`.
    /// The sides' profiles are of the baskets that hold `given` as well.
    pub(crate) fn expected(&self, given: Side<'_>, a: Side<'_>, c: Side<'_>) -> f64 {
        (0..self.sizes.len()).fold(0.0, |sum, class| sum + self.expected_in(class, given, a, c))
    }

    #[inline(always)]
    fn expected_in(&self, class: usize, given: Side<'_>, a: Side<'_>, c: Side<'_>) -> f64 {
        let product = f64::from(a.profile[class]) * f64::from(c.profile[class]);
        if product == 0.0 {
            return 0.0;
        }
        let per_basket = 1.0 / f64::from(self.sizes[class]);
        // How much of a place an item takes: none if every basket of the class has it anyway.
        let place = |&item: &Item| match (item as usize) < self.placed {
            true => (1.0 - f64::from(self.item_profile(item)[class]) * per_basket).max(0.0),
            false => 0.0,
        };
        let taken: f64 = a.items.iter().map(place).sum();
        let mut room = self.spreads[class] - given.items.iter().map(place).sum::<f64>();
        let mut factor = 1.0;
        for needed in c.items.iter().map(place) {
            factor *= (1.0 - needed * taken / room.max(1e-9)).max(0.0);
            room -= needed;
        }
        product / f64::from(given.profile[class]) * factor
    }
}
