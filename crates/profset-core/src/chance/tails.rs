//! Tail probabilities.

use statrs::function::factorial::ln_binomial;
use statrs::function::gamma::{checked_gamma_lr, checked_gamma_ur};

/// The chance of `count` or more where `expected` are expected.
pub fn poisson_above(count: u32, expected: f64) -> f64 {
    checked_gamma_lr(count.into(), expected).unwrap_or(if count == 0 { 1.0 } else { 0.0 })
}

/// The chance of `count` or fewer where `expected` are expected.
pub fn poisson_below(count: u32, expected: f64) -> f64 {
    checked_gamma_ur(f64::from(count) + 1.0, expected).unwrap_or(1.0)
}

/// Fisher's one-sided test: the chance that sets of `a` and `c` out of `all` baskets, drawn at
/// random, have `both` or more in common.
pub fn fisher_above(both: u32, a: u32, c: u32, all: u32) -> f64 {
    let [both, a, c, all] = [both, a, c, all].map(u64::from);
    if both + all <= a + c || both == 0 {
        return 1.0;
    }
    // The terms must shrink, so a count below the mean is taken from the other end.
    if both * all < a * c {
        return 1.0 - hypergeometric_from(a - both + 1, a, all - c, all);
    }
    hypergeometric_from(both, a, c, all)
}

fn hypergeometric_from(both: u64, a: u64, c: u64, all: u64) -> f64 {
    let first = ln_binomial(a, both) + ln_binomial(all - a, c - both) - ln_binomial(all, c);
    let (mut term, mut sum) = (1.0, 1.0);
    for k in both..a.min(c) {
        term *= ((a - k) * (c - k)) as f64 / ((k + 1) * (all + k + 1 - a - c)) as f64;
        sum += term;
        if term < sum * 1e-17 {
            break;
        }
    }
    (first.exp() * sum).min(1.0)
}

/// A significance level after Bonferroni's correction.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    /// Minus the logarithm of the level.
    surprise: f64,
}

impl Level {
    /// The level that holds `tests` tests to `error_rate` in all.
    pub fn new(error_rate: f64, tests: f64) -> Self {
        Self { surprise: tests.max(1.0).ln() - error_rate.ln() }
    }

    /// Whether `count` is significantly above `expected`.
    #[inline]
    pub fn is_above(self, count: u32, expected: f64) -> bool {
        expected < self.ceiling(count) && self.is_reached(count, expected, poisson_above)
    }

    /// An expectation from which on `count` is surely not significantly above. It takes no logarithm.
    #[inline]
    pub(super) fn ceiling(self, count: u32) -> f64 {
        // From the bounds of `is_reached`, where the deviance is at most (k − e)² / 2e.
        let slack = 0.35 * f64::from(35 - count.leading_zeros());
        let (k, needed) = (f64::from(count), (self.surprise - slack).max(0.0));
        k + needed - (needed * (needed + 2.0 * k)).sqrt()
    }

    /// Whether `count` is significantly below `expected`.
    #[inline]
    pub fn is_below(self, count: u32, expected: f64) -> bool {
        f64::from(count) < expected && self.is_reached(count, expected, poisson_below)
    }

    /// The least expectation that even a count of 0 can fall significantly below.
    pub fn least_expected(self) -> f64 {
        self.surprise
    }

    /// A tail lies between its first term and Chernoff's bound, which settles nearly every case.
    fn is_reached(self, count: u32, expected: f64, tail: fn(u32, f64) -> f64) -> bool {
        let k = f64::from(count);
        let deviance = if count == 0 { expected } else { k * (k / expected).ln() - k + expected };
        deviance >= self.surprise
            || (deviance + 0.5 * (7.5 * k).ln() >= self.surprise
                && -tail(count, expected).ln() >= self.surprise)
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{DiscreteCDF, Hypergeometric};

    use super::*;

    #[test]
    fn fisher_is_the_hypergeometric_tail() {
        for (a, c, all) in [(4, 4, 8), (30, 12, 40), (200, 50, 1000), (7, 7, 7)] {
            let exact = Hypergeometric::new(all.into(), a.into(), c.into()).unwrap();
            for both in u32::saturating_sub(a + c, all).max(1)..=u32::min(a, c) {
                let (ours, exact) = (fisher_above(both, a, c, all), exact.sf(u64::from(both) - 1));
                assert!((ours / exact - 1.0).abs() < 1e-9, "{both} {a} {c} {all}: {ours} {exact}");
            }
        }
    }

    #[test]
    fn the_shortcuts_agree_with_the_tails() {
        let level = Level::new(0.05, 1e6);
        for expected in [0.001, 0.4, 3.0, 18.0, 150.0] {
            for count in 0..400 {
                assert_eq!(level.is_above(count, expected), poisson_above(count, expected) <= 5e-8);
                assert_eq!(level.is_below(count, expected), poisson_below(count, expected) <= 5e-8);
            }
        }
    }
}
