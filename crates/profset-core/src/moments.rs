//! The times of many events, in order.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::spread::{Job, Merge};
use crate::{Baskets, Control, NO_TIME, Result, Time};

/// Each distinct time, ascending, with the number of events at it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Moments(Vec<(Time, u64)>);

impl Moments {
    /// The times of all baskets that have one.
    pub fn of_baskets(baskets: &Baskets, control: &Control) -> Result<Self> {
        baskets.ask(&BasketTimes, control)
    }

    pub(crate) fn of(times: &[Time]) -> Self {
        let mut times: Vec<_> = times.iter().copied().filter(|&time| time != NO_TIME).collect();
        times.par_sort_unstable();
        Self(times.chunk_by(Time::eq).map(|same| (same[0], same.len() as u64)).collect())
    }

    /// The number of events from `start` on.
    pub fn count_from(&self, start: Time) -> u64 {
        self.0.iter().filter(|moment| moment.0 >= start).map(|moment| moment.1).sum()
    }

    /// The number of events.
    pub fn count(&self) -> u64 {
        self.count_from(Time::MIN)
    }

    /// The distinct times, ascending.
    pub fn times(&self) -> impl DoubleEndedIterator<Item = Time> {
        self.0.iter().map(|moment| moment.0)
    }

    /// The time of the event that has `rank` others before it.
    pub(crate) fn nth(&self, rank: u64) -> Option<Time> {
        let mut passed = 0;
        let reaches = |&(time, events): &(Time, u64)| {
            passed += events;
            (passed > rank).then_some(time)
        };
        self.0.iter().find_map(reaches)
    }
}

impl Merge for Moments {
    fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
        self.0.sort_by_key(|moment| moment.0);
        self.0.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BasketTimes;

impl Job for BasketTimes {
    type Answer = Moments;

    fn run(&self, baskets: &Baskets, _: &Control) -> Result<Moments> {
        Ok(Moments::of(baskets.times().unwrap_or_default()))
    }
}
