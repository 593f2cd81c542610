//! Figures of single items that take a pass over the baskets.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::spread::{Job, Merge};
use crate::{Baskets, Control, Lists, Money, NOBODY, Result};

/// For each item, its own utility and that of the whole baskets that hold it.
pub fn utilities(baskets: &Baskets, control: &Control) -> Result<Vec<[Money; 2]>> {
    baskets.ask(&Utilities, control)
}

/// For each item, the most that it earns in one basket, or zero.
pub fn peaks(baskets: &Baskets, control: &Control) -> Result<Vec<Money>> {
    Ok(baskets.ask(&Peaks, control)?.into_iter().map(|peak| peak.0).collect())
}

/// For each item, the number of different customers who bought it.
pub fn buyers(baskets: &Baskets, control: &Control) -> Result<Vec<u32>> {
    baskets.ask(&Buyers, control)
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Utilities;

impl Job for Utilities {
    type Answer = Vec<[Money; 2]>;

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        let parts = rayon::current_num_threads().min(baskets.line_count() / (1 << 18) + 1);
        let part = |part: usize| {
            let mut sums = vec![[Money::ZERO; 2]; baskets.item_count()];
            for basket in baskets.len() * part / parts..baskets.len() * (part + 1) / parts {
                control.check()?;
                let utilities = baskets.utilities(basket);
                let whole: Money = utilities.iter().copied().sum();
                for (&item, &utility) in baskets.items(basket).iter().zip(utilities) {
                    sums[item as usize].merge([utility, whole]);
                }
            }
            Ok(sums)
        };
        let add = |mut all: Self::Answer, more| {
            all.merge(more);
            Ok(all)
        };
        (0..parts).into_par_iter().map(part).try_reduce_with(add).unwrap_or(Ok(Vec::new()))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Peaks;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Peak(Money);

impl Merge for Peak {
    fn merge(&mut self, other: Self) {
        self.0 = self.0.max(other.0);
    }
}

impl Job for Peaks {
    type Answer = Vec<Peak>;

    fn run(&self, baskets: &Baskets, _: &Control) -> Result<Vec<Peak>> {
        let mut peaks = vec![Peak(Money::ZERO); baskets.item_count()];
        let lines = baskets.lists().values().iter().zip(baskets.line_utilities());
        lines.for_each(|(&item, &utility)| peaks[item as usize].merge(Peak(utility)));
        Ok(peaks)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Buyers;

impl Job for Buyers {
    type Answer = Vec<u32>;

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Vec<u32>> {
        let known = baskets.customers().unwrap_or_default().iter().zip(0u32..);
        let known = known.filter(|(customer, _)| **customer != NOBODY);
        let visits = known.map(|(&customer, basket)| (customer as usize, basket));
        let visits = Lists::grouped(baskets.customer_count(), visits);
        let mut buyers = vec![0; baskets.item_count()];
        let mut last_buyer = vec![usize::MAX; baskets.item_count()];
        for (customer, visits) in visits.iter().enumerate() {
            control.check()?;
            for &item in visits.iter().flat_map(|&basket| baskets.items(basket as usize)) {
                let last = std::mem::replace(&mut last_buyer[item as usize], customer);
                buyers[item as usize] += u32::from(last != customer);
            }
        }
        Ok(buyers)
    }
}
