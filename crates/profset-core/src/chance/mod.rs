//! What chance alone would put in a basket.
//!
//! Large baskets hold everything, so items seem related even in shuffled data. Expectations here
//! are taken among baskets of like size, and tests are corrected for every rule that could have
//! been tested. docs/methods.md gives the formulas.

mod classes;
mod holders;
mod judge;
mod known;
mod tails;

use std::sync::OnceLock;

pub(crate) use classes::{Census, SizeClasses};
pub use holders::{Holders, Occurrences};
pub use judge::Judge;
pub use known::Known;
pub(crate) use known::Learn;
pub use tails::{Level, fisher_above, poisson_above, poisson_below};

use crate::Baskets;
use crate::itemsets::binomial;

/// The chance that a whole analysis reports any rule that is an accident.
pub const ERROR_RATE: f64 = 0.05;

/// Baskets, with the indexes that judging their patterns needs. Each is built on first use,
/// without the thread pool, so this is cheap to make and safe to use within a search.
pub struct Chance<'a> {
    baskets: &'a Baskets,
    classes: OnceLock<SizeClasses>,
    occurrences: OnceLock<Occurrences>,
    most_visits: OnceLock<u32>,
    known: Option<&'a Known>,
    /// The levels of the usual lengths, which are asked for with every rule.
    levels: [Level; 8],
}

impl<'a> Chance<'a> {
    /// Chance in these baskets.
    pub fn new(baskets: &'a Baskets) -> Self {
        let levels = std::array::from_fn(|len| level(baskets, len));
        Self {
            baskets,
            classes: OnceLock::new(),
            occurrences: OnceLock::new(),
            most_visits: OnceLock::new(),
            known: None,
            levels,
        }
    }

    /// Chance in the baskets of a group, given the facts that they cannot tell.
    pub fn knowing(baskets: &'a Baskets, known: &'a Known) -> Self {
        Self { known: Some(known), ..Self::new(baskets) }
    }

    pub(crate) fn known(&self) -> Option<&'a Known> {
        self.known
    }

    /// The baskets.
    pub fn baskets(&self) -> &'a Baskets {
        self.baskets
    }

    /// One thread's way to ask about itemsets and rules.
    pub fn judge(&self) -> Judge<'_> {
        Judge::new(self, self.known)
    }

    /// A judge of the itemsets that `known` has [learnt](Known::learn).
    pub fn judge_of<'b>(&'b self, known: &'b Known) -> Judge<'b> {
        Judge::new(self, Some(known))
    }

    /// The baskets of each item.
    pub fn occurrences(&self) -> &Occurrences {
        self.occurrences.get_or_init(|| Occurrences::new(self.baskets))
    }

    /// The most baskets that any one customer has here.
    fn most_visits(&self) -> u32 {
        *self.most_visits.get_or_init(|| {
            let mut visits = vec![0; self.baskets.customer_count()];
            for &customer in self.baskets.customers().unwrap_or_default() {
                visits.get_mut(customer as usize).into_iter().for_each(|visits| *visits += 1);
            }
            visits.into_iter().fold(1, u32::max)
        })
    }

    pub(crate) fn classes(&self) -> &SizeClasses {
        self.classes.get_or_init(|| SizeClasses::new(self.baskets))
    }

    /// The level that a rule of `len` items must reach. Pairs have half of [`ERROR_RATE`], triples
    /// a quarter and so on, each shared among all the ways to pick and split that many items.
    pub fn level(&self, len: usize) -> Level {
        self.levels.get(len).copied().unwrap_or_else(|| level(self.baskets, len))
    }
}

fn level(baskets: &Baskets, len: usize) -> Level {
    let splits = 2f64.powi(len as i32 - 1);
    let rules = binomial(baskets.item_count(), len) as f64 * (splits - 1.0);
    Level::new(ERROR_RATE / splits, rules)
}
