//! What is known of all the baskets, wherever they are.

use serde::{Deserialize, Serialize};

use super::{Job, Merge};
use crate::chance::Census;
use crate::{Baskets, Control, Error, Money, Result};

/// Sums over all baskets, by item. Every part and group has them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Totals {
    baskets: u64,
    counts: Vec<u32>,
    utilities: Vec<Money>,
    gains: Vec<(u32, Money)>,
    pub(crate) census: Census,
}

impl Totals {
    pub(super) fn item_counts(&self) -> &[u32] {
        &self.counts
    }

    /// Refuses data whose counts or sums could overflow.
    pub(super) fn checked(self) -> Result<Self> {
        if self.baskets >= u32::MAX.into() {
            return Err(Error::TooLarge("the input has over 4 billion baskets; split it".into()));
        }
        let size = |(gain, sum): (&(u32, Money), &Money)| {
            (2 * i128::from(gain.1.0) - i128::from(sum.0)).unsigned_abs()
        };
        Money::require_summable(self.gains.iter().zip(&self.utilities).map(size).sum())?;
        Ok(self)
    }
}

impl Merge for Totals {
    fn merge(&mut self, other: Self) {
        self.baskets.merge(other.baskets);
        self.counts.merge(other.counts);
        self.utilities.merge(other.utilities);
        self.gains.merge(other.gains);
        self.census.merge(other.census);
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct AddUp;

impl Job for AddUp {
    type Answer = Totals;

    fn run(&self, baskets: &Baskets, _: &Control) -> Result<Totals> {
        Ok(Totals {
            baskets: baskets.len() as u64,
            counts: baskets.item_counts().to_vec(),
            utilities: baskets.item_utilities(),
            gains: gains(baskets),
            census: Census::of(baskets, &Census::classes(baskets)),
        })
    }
}

fn gains(baskets: &Baskets) -> Vec<(u32, Money)> {
    let mut gains = vec![(0, Money::ZERO); baskets.item_count()];
    for (&item, &utility) in baskets.lists().values().iter().zip(baskets.line_utilities()) {
        let (lines, sum) = &mut gains[item as usize];
        *lines += u32::from(utility > Money::ZERO);
        *sum += utility.max(Money::ZERO);
    }
    gains
}

/// All of the data that some [`Baskets`] belong to.
#[derive(Clone, Copy)]
pub struct Overall<'a>(&'a Baskets, Option<&'a Totals>);

impl Baskets {
    /// All of the data, of which these may be a part, a group or none.
    #[inline]
    pub fn overall(&self) -> Overall<'_> {
        Overall(self, self.scope.totals.as_deref())
    }
}

impl<'a> Overall<'a> {
    /// The number of baskets.
    #[inline]
    pub fn basket_count(self) -> usize {
        self.1.map_or(self.0.len(), |totals| totals.baskets as usize)
    }

    /// The number of items of all baskets together.
    pub fn line_count(self) -> usize {
        let sum = |totals: &Totals| totals.counts.iter().map(|&count| count as usize).sum();
        self.1.map_or(self.0.line_count(), sum)
    }

    /// For each item, the number of baskets that hold it.
    pub fn item_counts(self) -> &'a [u32] {
        self.1.map_or_else(|| self.0.item_counts(), |totals| &totals.counts)
    }

    /// The number of baskets that hold the commonest item.
    pub fn highest_count(self) -> u32 {
        self.item_counts().iter().copied().max().unwrap_or(0)
    }

    /// For each item, the sum of its own utility.
    pub fn item_utilities(self) -> Vec<Money> {
        self.1.map_or_else(|| self.0.item_utilities(), |totals| totals.utilities.clone())
    }

    /// For each item, the number and the sum of its lines that gain.
    pub(crate) fn item_gains(self) -> Vec<(u32, Money)> {
        self.1.map_or_else(|| gains(self.0), |totals| totals.gains.clone())
    }
}
