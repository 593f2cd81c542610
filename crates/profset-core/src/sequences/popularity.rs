//! How many customers would buy an item by chance, given how much they shop and when.

use serde::{Deserialize, Serialize};

use super::{Histories, jobs};
use crate::{Control, Item, Result, Time};

/// Popularity is taken in this many periods, so that a season is not mistaken for a follow-up.
pub(super) const PERIODS: usize = 16;

/// Each item's share of the lines in each period.
#[derive(Serialize, Deserialize)]
pub(super) struct Popularity {
    /// Where each period but the first begins. They have about as many visits each.
    bounds: Vec<Time>,
    shares: Vec<[f32; PERIODS]>,
}

impl Popularity {
    pub(super) fn new(histories: &Histories, control: &Control) -> Result<Self> {
        let moments = histories.moments(control)?;
        let (visits, periods) = (moments.count(), PERIODS as u64);
        let bounds = (1..periods).filter_map(|period| moments.nth(period * visits / periods));
        let bounds: Vec<_> = bounds.collect();
        let periods = Self { bounds: bounds.clone(), shares: Vec::new() };
        let lines = histories.ask(jobs::PeriodLines(periods), control)?;
        let totals: [u64; PERIODS] =
            std::array::from_fn(|period| lines.iter().map(|own| u64::from(own[period])).sum());
        let shares = |own: [u32; PERIODS]| {
            std::array::from_fn(|period| own[period] as f32 / totals[period].max(1) as f32)
        };
        Ok(Self { bounds, shares: lines.into_iter().map(shares).collect() })
    }

    /// Each item's lines in each period.
    pub(super) fn lines(&self, histories: &Histories) -> Vec<[u32; PERIODS]> {
        let mut lines = vec![[0; PERIODS]; histories.item_counts().len()];
        for (_, history) in histories.iter() {
            for (visit, &time) in (0..).zip(history.times) {
                let period = self.period(time);
                history.items(visit).iter().for_each(|&item| lines[item as usize][period] += 1);
            }
        }
        lines
    }

    #[inline]
    pub(super) fn period(&self, time: Time) -> usize {
        self.bounds.partition_point(|&bound| bound <= time)
    }
}

/// The lines of some visits, by customer and by period.
#[derive(Default)]
pub(super) struct Shopping {
    customers: Vec<u32>,
    current: u32,
    periods: [u64; PERIODS],
}

impl Shopping {
    #[inline]
    pub(super) fn add(&mut self, lines: usize, period: usize) {
        self.current += lines as u32;
        self.periods[period] += lines as u64;
    }

    pub(super) fn end_customer(&mut self) {
        self.customers.push(std::mem::take(&mut self.current));
    }
}

/// [`Shopping`], summed up for many questions.
pub(super) struct Exposure {
    /// Each number of lines, with the customers who have it.
    customers: Vec<(f64, f64)>,
    /// The sum of all customers' lines, and of their squares.
    moments: [f64; 2],
    periods: [f64; PERIODS],
}

impl Exposure {
    pub(super) fn new(Shopping { customers: mut lines, periods, .. }: Shopping) -> Self {
        lines.sort_unstable();
        let runs = lines.chunk_by(|a, b| a == b).map(|run| (f64::from(run[0]), run.len() as f64));
        let customers: Vec<_> = runs.collect();
        let moments: [f64; 2] =
            [1, 2].map(|power| customers.iter().map(|c| c.0.powi(power) * c.1).sum());
        let periods = periods.map(|lines| lines as f64 / moments[0].max(1.0));
        Self { customers, moments, periods }
    }

    /// An item's share of all lines, at the times when these customers shopped.
    pub(super) fn share(&self, popularity: &Popularity, item: Item) -> f64 {
        let shares = self.periods.iter().zip(&popularity.shares[item as usize]);
        shares.map(|(weight, &share)| weight * f64::from(share)).sum()
    }

    /// The customers who would buy an item of this share by chance.
    pub(super) fn expected(&self, share: f64) -> f64 {
        let missed = (-share.min(1.0)).ln_1p().max(f64::MIN);
        self.customers.iter().map(|(lines, customers)| -(missed * lines).exp_m1() * customers).sum()
    }

    /// No more than [`expected`](Self::expected), and much quicker.
    pub(super) fn least_expected(&self, share: f64) -> f64 {
        share * self.moments[0] / (1.0 + share * self.moments[1] / self.moments[0])
    }
}
