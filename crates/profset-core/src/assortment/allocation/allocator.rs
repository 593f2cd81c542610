//! Allocating one basket at a time.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::contents::Contents;
use super::draw::Draw;
use super::exact::Exact;
use super::{CERTAIN, Family, Method};
use crate::{Baskets, Control, Item, Result, mix};

/// Whom a credit goes to.
pub(crate) enum Account {
    Own(Item),
    Set(u32),
}

/// One thread's room to allocate baskets in.
pub(crate) struct Allocator<'a> {
    family: &'a Family,
    baskets: &'a Baskets,
    method: Method,
    basket: usize,
    contents: Contents,
    /// The chance that each set of `contents` is drawn.
    chances: Vec<f64>,
    draw: Draw,
    exact: (Exact<1>, Exact<4>, Exact<32>),
}

impl<'a> Allocator<'a> {
    /// Visits turns `0..turns` on all threads, and returns each thread's sums.
    pub fn each<S: Send>(
        family: &'a Family,
        baskets: &'a Baskets,
        method: Method,
        turns: usize,
        control: &Control,
        start: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, &mut Self, usize) + Sync,
    ) -> Result<Vec<S>> {
        let (next, batch) = (AtomicUsize::new(0), (turns / 512).clamp(1, 128));
        let work = |_| {
            let (basket, contents, chances, draw, exact) = Default::default();
            let mut allocator =
                Self { family, baskets, method, basket, contents, chances, draw, exact };
            let mut sums = start();
            loop {
                let first = next.fetch_add(batch, Relaxed);
                let batch = first..turns.min(first + batch);
                if batch.is_empty() {
                    return Ok(sums);
                }
                for turn in batch.clone() {
                    control.check()?;
                    visit(&mut sums, &mut allocator, turn);
                }
                control.advance(batch.len() as u64)?;
            }
        };
        (0..rayon::current_num_threads().min(turns)).into_par_iter().map(work).collect()
    }

    /// Works out the chance of each set in a basket. If the expectation has more than `max_states`
    /// states, and so needs an [`estimate`](Self::estimate), this returns the steps lost on it.
    pub fn weigh(&mut self, basket: usize, max_states: usize) -> Result<(), usize> {
        self.basket = basket;
        let Self { contents, chances, .. } = self;
        contents.find(self.family, self.baskets.items(basket));
        chances.clear();
        chances.resize(contents.sets.len(), 0.0);
        match self.method {
            Method::WholeBasket => {}
            _ if chances.len() <= 1 => chances.fill(1.0),
            // Equal baskets must not all draw alike.
            Method::Sampled { seed } => {
                self.draw.run(contents, 1, mix(mix(0, seed), basket as u64), chances)
            }
            Method::Expected { .. } if max_states == 0 => return Err(0),
            Method::Expected { .. } => {
                return match contents.lines.len() {
                    0..=64 => self.exact.0.run(contents, max_states, chances),
                    65..=256 => self.exact.1.run(contents, max_states, chances),
                    257..=2048 => self.exact.2.run(contents, max_states, chances),
                    _ => Err(0),
                };
            }
        }
        Ok(())
    }

    /// Averages draws for about as long as `states` states would take.
    pub fn estimate(&mut self, states: usize) {
        // Seeded by what the basket holds, so that no division of the baskets changes it.
        let lines = self.baskets.items(self.basket).iter().zip(self.baskets.utilities(self.basket));
        let seed =
            lines.fold(0, |hash, (&item, utility)| mix(mix(hash, item.into()), utility.0 as u64));
        let draws = (states.saturating_mul(2) / self.chances.len()).clamp(2, 1024);
        self.chances.fill(0.0);
        self.draw.run(&self.contents, draws, seed, &mut self.chances);
    }

    /// Gives out the utility of the basket just weighed.
    pub fn credit(&self, mut credit: impl FnMut(Account, i128)) {
        let (items, utilities) =
            (self.baskets.items(self.basket), self.baskets.utilities(self.basket));
        let whole = |line: usize| i128::from(utilities[line].0) * CERTAIN;
        let Contents { sets, members, lines, .. } = &self.contents;
        if self.method == Method::WholeBasket {
            let lines = (0..items.len()).filter(|&line| self.family.takes_part(items[line]));
            let (len, sum) = (lines.clone().count(), lines.clone().map(whole).sum());
            let first = lines.map(|line| items[line]).next();
            if let Some(item) = first.filter(|&item| len == 1 && self.family.has_alone(item)) {
                credit(Account::Own(item), sum);
            } else if members.iter().next().is_some_and(|set| set.len() == len) {
                credit(Account::Set(sets[0]), sum);
            }
            return;
        }
        items.iter().enumerate().for_each(|(line, &item)| credit(Account::Own(item), whole(line)));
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
    }
}
