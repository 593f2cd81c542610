//! Sharing out each basket's utility among the sets that it holds.

mod draw;
mod exact;
mod family;
mod mask;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use draw::Draw;
use exact::Exact;
use family::Contents;
pub use family::Family;

use crate::{Baskets, Control, Item, Money, Result};

/// How a basket's utility reaches the sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The expectation of the paper's draw.
    Expected,
    /// One draw for each basket.
    Sampled {
        /// Another seed gives other draws.
        seed: u64,
    },
    /// A basket counts only where it equals a set.
    WholeBasket,
}

/// Certainty. Chances are whole numbers, so that credits add up the same in any order.
const CERTAIN: i128 = 1 << 48;

/// What some baskets credit to each item and each set of a [`Family`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allocation {
    /// Each item's whole utility.
    pub plain: Vec<Money>,
    /// What each item keeps, in 2⁻⁴⁸ths of [`Money`]'s unit.
    pub own: Vec<i128>,
    /// What each set gets, in the same unit.
    pub sets: Vec<i128>,
    /// Baskets with too many states for the exact expectation.
    pub estimated: u64,
}

impl Allocation {
    /// Allocates `baskets`, on all threads.
    pub fn new(
        family: &Family,
        baskets: &Baskets,
        method: Method,
        control: &Control,
    ) -> Result<Self> {
        control.begin("allocating", baskets.len() as u64);
        let add = |sums: &mut Self, allocator: &mut Allocator<'_>, basket| {
            let (items, utilities) = (baskets.items(basket), baskets.utilities(basket));
            for (&item, &utility) in items.iter().zip(utilities) {
                sums.plain[item as usize] += utility;
            }
            let exact = allocator.allocate(basket, |to, credit| match to {
                Account::Own(item) => sums.own[item as usize] += credit,
                Account::Set(set) => sums.sets[set as usize] += credit,
            });
            sums.estimated += u64::from(!exact);
        };
        let empty = || Self::empty(family);
        let parts = Allocator::each_basket(family, baskets, method, control, empty, add)?;
        Ok(parts.into_iter().reduce(Self::merged).unwrap_or_else(empty))
    }

    fn empty(family: &Family) -> Self {
        Self {
            plain: vec![Money::ZERO; family.item_count()],
            own: vec![0; family.item_count()],
            sets: vec![0; family.sets().len()],
            estimated: 0,
        }
    }

    /// The allocation of the baskets of both, whichever way they were divided.
    pub fn merged(mut self, other: Self) -> Self {
        fn add<T: std::ops::AddAssign>(sums: &mut [T], more: Vec<T>) {
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        }
        add(&mut self.plain, other.plain);
        add(&mut self.own, other.own);
        add(&mut self.sets, other.sets);
        self.estimated += other.estimated;
        self
    }
}

/// A credit as an amount.
pub(super) fn amount(credit: i128) -> f64 {
    credit as f64 / CERTAIN as f64 / Money::ONE.0 as f64
}

/// Whom a credit goes to.
pub(super) enum Account {
    Own(Item),
    Set(u32),
}

/// One thread's room to allocate baskets in.
pub(super) struct Allocator<'a> {
    family: &'a Family,
    baskets: &'a Baskets,
    method: Method,
    contents: Contents,
    chances: Vec<f64>,
    draw: Draw,
    exact: (Exact<1>, Exact<4>, Exact<32>),
}

impl<'a> Allocator<'a> {
    /// Visits every basket, and returns each thread's sums.
    pub fn each_basket<S: Send>(
        family: &'a Family,
        baskets: &'a Baskets,
        method: Method,
        control: &Control,
        start: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, &mut Self, usize) + Sync,
    ) -> Result<Vec<S>> {
        const BATCH: usize = 128;
        let next = AtomicUsize::new(0);
        let work = |_| {
            let (contents, chances, draw, exact) = Default::default();
            let mut allocator = Self { family, baskets, method, contents, chances, draw, exact };
            let mut sums = start();
            loop {
                let first = next.fetch_add(BATCH, Relaxed);
                let batch = first..baskets.len().min(first + BATCH);
                if batch.is_empty() {
                    return Ok(sums);
                }
                for basket in batch.clone() {
                    control.check()?;
                    visit(&mut sums, &mut allocator, basket);
                }
                control.advance(batch.len() as u64)?;
            }
        };
        let threads = rayon::current_num_threads().min(baskets.len().div_ceil(BATCH));
        (0..threads).into_par_iter().map(work).collect()
    }

    /// Gives out one basket's utility, and says whether that was exact.
    pub fn allocate(&mut self, basket: usize, mut credit: impl FnMut(Account, i128)) -> bool {
        let (items, utilities) = (self.baskets.items(basket), self.baskets.utilities(basket));
        let whole = |line: usize| i128::from(utilities[line].0) * CERTAIN;
        self.contents.find(self.family, items);
        self.chances.clear();
        self.chances.resize(self.contents.sets.len(), 0.0);
        // Seeded by what the basket holds, so that no division of the baskets changes a draw.
        let seed = |seed| {
            let lines = items.iter().zip(utilities);
            lines.fold(seed, |hash, (&item, utility)| mix(mix(hash, item.into()), utility.0 as u64))
        };
        let mut exact = true;
        match self.method {
            Method::WholeBasket => {
                let lines = (0..items.len()).filter(|&line| self.family.takes_part(items[line]));
                let (len, sum) = (lines.clone().count(), lines.clone().map(whole).sum());
                let first = lines.map(|line| items[line]).next();
                if let Some(item) = first.filter(|&item| len == 1 && self.family.has_alone(item)) {
                    credit(Account::Own(item), sum);
                } else if self.contents.members.iter().next().is_some_and(|set| set.len() == len) {
                    credit(Account::Set(self.contents.sets[0]), sum);
                }
                return true;
            }
            _ if self.chances.len() <= 1 => self.chances.fill(1.0),
            Method::Sampled { seed: given } => {
                // Equal baskets must not all draw alike.
                let seed = seed(mix(mix(0, given), basket as u64));
                self.draw.run(&self.contents, 1, seed, &mut self.chances);
            }
            Method::Expected => {
                exact = self.expect();
                if !exact {
                    self.chances.fill(0.0);
                    let draws = (ESTIMATE_WORK / self.chances.len()).clamp(4, 64);
                    self.draw.run(&self.contents, draws, seed(0), &mut self.chances);
                }
            }
        }
        items.iter().enumerate().for_each(|(line, &item)| credit(Account::Own(item), whole(line)));
        let Contents { sets, members, lines, .. } = &self.contents;
        for (place, &chance) in self.chances.iter().enumerate().filter(|(_, chance)| **chance > 0.0)
        {
            let chance = i128::from((chance * CERTAIN as f64).round() as i64);
            let mut sum = 0;
            for line in members[place].iter().map(|&member| lines[member as usize] as usize) {
                let part = chance * i128::from(utilities[line].0);
                credit(Account::Own(items[line]), -part);
                sum += part;
            }
            credit(Account::Set(sets[place]), sum);
        }
        exact
    }

    fn expect(&mut self) -> bool {
        match self.contents.lines.len() {
            0..=64 => self.exact.0.run(&self.contents, &mut self.chances),
            65..=256 => self.exact.1.run(&self.contents, &mut self.chances),
            257..=2048 => self.exact.2.run(&self.contents, &mut self.chances),
            _ => false,
        }
    }
}

/// An estimate takes as many draws as visit this many sets.
const ESTIMATE_WORK: usize = 1 << 13;

/// A hash that is the same on every machine and in every run.
#[inline]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
