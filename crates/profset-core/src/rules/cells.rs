//! A rule's 2 × 2 table, and the measures that follow from it. An undefined measure is not finite.
//! docs/methods.md gives the formulas and their sources.

use serde::{Deserialize, Serialize};

use crate::chance::{fisher_above, poisson_below};

/// The counts behind a rule A → C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cells {
    /// Baskets with A and C.
    pub both: u32,
    /// Baskets with A.
    pub antecedent: u32,
    /// Baskets with C.
    pub consequent: u32,
    /// All baskets.
    pub baskets: u32,
}

impl Cells {
    /// Baskets with A but not C.
    #[inline]
    pub fn antecedent_only(self) -> u32 {
        self.antecedent - self.both
    }

    /// Baskets with C but not A.
    #[inline]
    pub fn consequent_only(self) -> u32 {
        self.consequent - self.both
    }

    /// Baskets with neither A nor C.
    #[inline]
    pub fn neither(self) -> u32 {
        self.baskets - self.antecedent - self.consequent_only()
    }

    #[inline]
    fn floats(self) -> [f64; 4] {
        [self.both, self.antecedent, self.consequent, self.baskets].map(f64::from)
    }

    /// P(A and C).
    #[inline]
    pub fn support(self) -> f64 {
        f64::from(self.both) / f64::from(self.baskets)
    }

    /// P(C | A).
    #[inline]
    pub fn confidence(self) -> f64 {
        f64::from(self.both) / f64::from(self.antecedent)
    }

    /// P(C | A) / P(C). One division, so that it compares exactly with a threshold.
    #[inline]
    pub fn lift(self) -> f64 {
        let [both, a, c, all] = self.floats();
        both * all / (a * c)
    }

    /// P(C | not A).
    pub fn confidence_without(self) -> f64 {
        f64::from(self.consequent_only()) / f64::from(self.baskets - self.antecedent)
    }

    /// P(A and C) − P(A) P(C).
    pub fn leverage(self) -> f64 {
        let [both, a, c, all] = self.floats();
        (both * all - a * c) / (all * all)
    }

    /// P(not C) / P(not C | A).
    pub fn conviction(self) -> f64 {
        let [both, a, c, all] = self.floats();
        (all - c) * a / (all * (a - both))
    }

    /// P(A and C) / P(A or C).
    pub fn jaccard(self) -> f64 {
        let [both, a, c, _] = self.floats();
        both / (a + c - both)
    }

    /// The geometric mean of the confidence in both directions.
    pub fn cosine(self) -> f64 {
        let [both, a, c, _] = self.floats();
        both / (a * c).sqrt()
    }

    /// The mean of the confidence in both directions.
    pub fn kulczynski(self) -> f64 {
        let [both, a, c, _] = self.floats();
        (both / a + both / c) / 2.0
    }

    /// Leverage scaled to run from −1 to 1.
    pub fn zhang(self) -> f64 {
        let [both, a, c, all] = self.floats();
        (both * all - a * c) / (both * (all - a)).max(a * (c - both))
    }

    /// (P(C | A) − P(C)) / P(not C).
    pub fn certainty(self) -> f64 {
        let [both, a, c, all] = self.floats();
        (both * all - a * c) / (a * (all - c))
    }

    /// The odds of C with A over its odds without.
    pub fn odds_ratio(self) -> f64 {
        let [both, a, c, _] = self.floats();
        both * f64::from(self.neither()) / ((a - both) * (c - both))
    }

    /// The information that A gives about C, in bits, weighted by P(A).
    pub fn j_measure(self) -> f64 {
        let [both, a, c, all] = self.floats();
        let term = |seen: f64, usual: f64| {
            if seen == 0.0 { 0.0 } else { seen / all * (seen * all / (a * usual)).log2() }
        };
        term(both, c) + term(a - both, all - c)
    }

    /// The chance that unrelated sides would have more counter-examples than this rule has.
    pub fn implication_intensity(self) -> f64 {
        let [_, a, c, all] = self.floats();
        1.0 - poisson_below(self.antecedent_only(), a * (all - c) / all)
    }

    /// Pearson's statistic, without a continuity correction.
    pub fn chi_squared(self) -> f64 {
        let [both, a, c, all] = self.floats();
        all * (both * all - a * c).powi(2) / (a * c * (all - a) * (all - c))
    }

    /// Fisher's one-sided p-value, which knows nothing of basket sizes.
    pub fn p_value(self) -> f64 {
        fisher_above(self.both, self.antecedent, self.consequent, self.baskets)
    }
}
