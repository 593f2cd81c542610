//! What to add to a base: the combined itemsets of Shao, Yin, Liu and Cao (2015).

mod lattice;
mod short_list;
mod sound;

pub(super) use lattice::Lattice;
pub use lattice::{MAX_SPLITS, best_additions, fits};
pub use short_list::{SoundBundle, short_list};
pub use sound::Sound;

use crate::{Item, Money};

/// How contribution and weight make one score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mean {
    /// High if either is high.
    #[default]
    Quadratic,
    /// High only if both are.
    Harmonic,
}

impl Mean {
    /// The mean of two numbers above 0.
    #[inline]
    pub fn of(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Quadratic => ((a * a + b * b) / 2.0).sqrt(),
            Self::Harmonic => 2.0 * a * b / (a + b),
        }
    }
}

/// A base with an addition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle {
    /// Ascending.
    pub base: Vec<Item>,
    /// Ascending.
    pub addition: Vec<Item>,
    /// What they earn and how often they sell.
    pub figures: Figures,
}

/// What a bundle's measures are made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figures {
    /// The utility of base and addition together.
    pub utility: Money,
    /// The utility of the base in all its baskets.
    pub base_utility: Money,
    /// The baskets with both.
    pub count: u32,
    /// The baskets with the base.
    pub base_count: u32,
    /// The baskets with the addition.
    pub addition_count: u32,
}

impl Figures {
    /// Whether the whole earns more than the base, and more than nothing.
    #[inline]
    pub fn gains(self) -> bool {
        self.utility > self.base_utility.max(Money::ZERO)
    }

    /// The logistic of how many times the base's utility the whole earns.
    #[inline]
    pub fn contribution(self) -> f64 {
        if self.base_utility <= Money::ZERO {
            return 1.0;
        }
        let ratio = self.utility.0 as f64 / self.base_utility.0 as f64;
        2.0 / (1.0 + (-ratio).exp()) - 1.0
    }

    /// The share of the baskets with either side that hold both.
    #[inline]
    pub fn weight(self) -> f64 {
        f64::from(self.count) / f64::from(self.base_count - self.count + self.addition_count)
    }

    /// The mean of contribution and weight.
    #[inline]
    pub fn score(self, mean: Mean) -> f64 {
        mean.of(self.contribution(), self.weight())
    }
}
