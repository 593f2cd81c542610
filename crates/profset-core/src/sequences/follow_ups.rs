//! The pairs "first this, later that" which chance does not explain.
//!
//! Two tests stand between a pair and the list. More of the first item's buyers must come back for
//! the second than their later shopping and its popularity at the time predict. And more of them
//! must buy the two in this order than in the other, or the pair only shows a taste for both.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use statrs::distribution::{Binomial, DiscreteCDF};

use super::histories::History;
use super::popularity::{Exposure, Popularity, Shopping};
use super::{Histories, Pattern, Query, jobs};
use crate::chance::{ERROR_RATE, Level};
use crate::itemsets::threshold_within;
use crate::{Control, Customer, Item, NOBODY, Result};

/// Fewer customers than this cannot pass the test of order.
const LEAST_COUNT: u32 = 5;

/// Popularity predicts up to a tenth too few, which enough customers would make significant. So a
/// pair must also reach this multiple of it.
const LEAST_LIFT: f64 = 1.2;

/// The lines that the search may read: this many, or so many times all lines if that is more.
const BUDGET: u64 = 400_000_000;
const BUDGET_PER_LINE: u64 = 60;

/// An item that is bought after another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FollowUp {
    /// The earlier item and the later one.
    pub items: [Item; 2],
    /// The customers who bought them in this order.
    pub count: u32,
    /// The count that chance explains: by popularity or by the other order, whichever is more.
    pub expected: f64,
    /// The chance of so many more customers in this order than in the other.
    order_p: f64,
}

impl FollowUp {
    /// The customers above expectation.
    pub fn excess(&self) -> f64 {
        f64::from(self.count) - self.expected
    }

    /// The two steps.
    pub fn pattern(&self) -> Pattern {
        Pattern::of_steps(self.items.chunks(1))
    }
}

/// Sound follow-ups, and how far the search for them went.
#[derive(Clone, Debug)]
pub struct FollowUps {
    /// By customers above expectation.
    pub pairs: Vec<FollowUp>,
    /// Pairs of at least this many customers were judged.
    pub min_count: u32,
}

/// The sound follow-ups among the items below `products`, with the timing and items of `query`.
/// Its minimum count is a floor.
pub fn follow_ups(
    histories: &Histories,
    products: usize,
    query: &Query,
    control: &Control,
) -> Result<FollowUps> {
    let min_count = affordable_count(histories, query.min_count.max(LEAST_COUNT), control)?;
    let popularity = Popularity::new(histories, control)?;
    let job = jobs::AbovePopularity { query: query.at(min_count), products, popularity };
    let mut pairs = histories.ask(job, control)?.0;
    // The level comes from all pairs, so that naming an item only narrows the list.
    let level = ERROR_RATE / pairs.len() as f64;
    pairs.retain(|pair| {
        pair.order_p <= level && query.containing.iter().all(|item| pair.items.contains(item))
    });
    pairs.sort_by(|a, b| b.excess().total_cmp(&a.excess()).then(a.items.cmp(&b.items)));
    Ok(FollowUps { pairs, min_count })
}

/// The pairs that pass the first test, among those that start here.
pub(super) fn above_popularity(
    histories: &Histories,
    jobs::AbovePopularity { query, products, popularity }: &jobs::AbovePopularity,
    control: &Control,
) -> Result<Vec<FollowUp>> {
    let counts = (0..).zip(&histories.item_counts()[..*products]);
    let common: Vec<Item> = counts.filter(|it| *it.1 >= query.min_count).map(|it| it.0).collect();
    let firsts: Vec<Item> = common.iter().copied().filter(|&item| histories.owns(item)).collect();
    let level = Level::new(ERROR_RATE, (*products as f64).powi(2));
    let periods = histories.times().par_iter().with_min_len(1 << 14);
    let periods = periods.map(|&time| popularity.period(time) as u8).collect();
    let judge = Judge { histories, query, common, popularity, periods, level };
    control.begin("testing follow-ups", firsts.len() as u64);
    let scratch = || [(); 2].map(|()| vec![Seen::NEVER; histories.item_counts().len()]);
    let found =
        firsts.par_iter().with_max_len(firsts.len() / 256 + 1).map_init(scratch, |seen, &first| {
            control.advance(1).map(|()| judge.above_popularity(first, seen))
        });
    Ok(found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The lines that judging each first item reads, and those of all customers who came back.
pub(super) fn workload(histories: &Histories, control: &Control) -> Result<(Vec<u64>, u64)> {
    let (mut work, mut lines) = (vec![(0, NOBODY); histories.item_counts().len()], 0);
    for (customer, history) in histories.iter().filter(|(_, history)| history.len() > 1) {
        control.check()?;
        lines += history.lines().len() as u64;
        for &item in history.lines() {
            let (read, last) = &mut work[item as usize];
            *read += u64::from(*last != customer) * history.lines().len() as u64;
            *last = customer;
        }
    }
    Ok((work.into_iter().map(|(read, _)| read).collect(), lines))
}

/// The lowest count from `floor` at which the search keeps within its budget.
fn affordable_count(histories: &Histories, floor: u32, control: &Control) -> Result<u32> {
    let (counts, (work, lines)) =
        (histories.item_counts(), histories.ask(jobs::Workload, control)?);
    let fits = |least: u32| {
        let read = work.iter().zip(counts).filter(|(_, count)| **count >= least);
        Ok(read.map(|(work, _)| work).sum::<u64>() <= BUDGET.max(BUDGET_PER_LINE * lines))
    };
    if fits(floor)? {
        return Ok(floor);
    }
    let highest = counts.iter().max().map_or(0, |&count| count + 1);
    Ok(threshold_within(floor, highest, fits)?.unwrap_or(floor))
}

/// The buyers of a first item who bought another on one side of it in time.
#[derive(Clone, Copy)]
struct Seen {
    customers: u32,
    /// The last one counted.
    last: Customer,
}

impl Seen {
    const NEVER: Self = Self { customers: 0, last: NOBODY };
}

/// What the buyers of a first item bought after it, or before it.
struct Side<'a> {
    seen: &'a mut [Seen],
    shopping: Shopping,
    /// The present customer's visits on this side, as runs of neighbours.
    runs: Vec<Range<u32>>,
}

impl Side<'_> {
    /// Takes in the `runs`. One loop over the lines of many visits is far faster than one for each.
    fn count(&mut self, customer: Customer, history: History<'_>, periods: &[u8]) {
        let seen = &mut *self.seen;
        for run in self.runs.drain(..) {
            for visit in run.clone() {
                self.shopping.add(history.items(visit).len(), periods[visit as usize].into());
            }
            for &item in history.lines_of(run) {
                let seen = &mut seen[item as usize];
                *seen = Seen {
                    customers: seen.customers.wrapping_add(u32::from(seen.last != customer)),
                    last: customer,
                };
            }
        }
        self.shopping.end_customer();
    }
}

struct Judge<'a> {
    histories: &'a Histories,
    query: &'a Query,
    /// The products with enough buyers to be in a follow-up, ascending.
    common: Vec<Item>,
    popularity: &'a Popularity,
    /// The period of every visit.
    periods: Vec<u8>,
    level: Level,
}

impl Judge<'_> {
    /// The items that follow `first` significantly more often than their popularity predicts.
    fn above_popularity(&self, first: Item, seen: &mut [Vec<Seen>; 2]) -> Vec<FollowUp> {
        let (timing, popularity) = (self.query.timing, self.popularity);
        let (mut ends, mut touched) = (Vec::new(), Vec::new());
        let [mut later, mut earlier] = seen.each_mut().map(|seen| Side {
            seen,
            shopping: Shopping::default(),
            runs: Vec::new(),
        });
        for &customer in self.histories.fetched(self.histories.buyers(first)) {
            let history = self.histories.of(customer);
            if history.len() == 1 {
                continue;
            }
            ends.clear();
            history.find(first, &mut ends);
            timing.runs_after(history.times, &ends, &mut later.runs);
            timing.runs_before(history.times, &ends, &mut earlier.runs);
            let periods = &self.periods[self.histories.span(customer)];
            later.count(customer, history, periods);
            earlier.count(customer, history, periods);
            if touched.len() < self.common.len() / 16 {
                touched.extend_from_slice(history.lines());
            }
        }
        // What is seen of the other items is never read, and so never cleared.
        let thens = if touched.len() < self.common.len() / 16 {
            touched.retain(|item| self.common.binary_search(item).is_ok());
            &touched
        } else {
            &self.common
        };

        let [later, earlier] = [later.shopping, earlier.shopping].map(Exposure::new);
        let judged = thens.iter().filter_map(|&then| {
            let take = |seen: &mut Seen| std::mem::replace(seen, Seen::NEVER).customers;
            let (after, before) =
                (take(&mut seen[0][then as usize]), take(&mut seen[1][then as usize]));
            if after < self.query.min_count || then == first {
                return None;
            }
            let share = later.share(popularity, then);
            let passes = |expected: f64| {
                f64::from(after) >= LEAST_LIFT * expected && self.level.is_above(after, expected)
            };
            let expected = Some(later.least_expected(share))
                .filter(|&least| passes(least))
                .map(|_| later.expected(share))
                .filter(|&expected| passes(expected))?;
            // A new or seasonal item comes later for everyone, which tilts the odds of the order.
            let backwards = earlier.expected(earlier.share(popularity, then));
            let other_way = (backwards / (expected + backwards)).min(0.5);
            let orders = Binomial::new(other_way, (after + before).into()).ok()?;
            let order_p = if after > before { orders.cdf(before.into()) } else { 1.0 };
            let expected = expected.max(before.into());
            Some(FollowUp { items: [first, then], count: after, expected, order_p })
        });
        judged.collect()
    }
}
