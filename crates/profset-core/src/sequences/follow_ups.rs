//! The pairs "first this, later that" which chance does not explain.
//!
//! Two tests stand between a pair and the list. More of the first item's buyers must come back for
//! the second than their later shopping and its popularity at the time predict. And more of them
//! must buy the two in this order than in the other, or the pair only shows a taste for both.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use statrs::distribution::{Binomial, DiscreteCDF};

use super::popularity::{Exposure, Popularity, Shopping};
use super::timing::End;
use super::{Histories, Pattern, Query, jobs};
use crate::chance::{ERROR_RATE, Level};
use crate::itemsets::threshold_within;
use crate::{Control, Item, NOBODY, Result};

/// Fewer customers than this cannot pass the test of order.
const LEAST_COUNT: u32 = 5;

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
    let firsts = counts.filter(|&(item, &count)| count >= query.min_count && histories.owns(item));
    let firsts: Vec<Item> = firsts.map(|(item, _)| item).collect();
    let level = Level::new(ERROR_RATE, (*products as f64).powi(2));
    let judge = Judge { histories, query, products: *products, popularity, level };
    control.begin("testing follow-ups", firsts.len() as u64);
    let scratch = || vec![Seen::NEVER; histories.item_counts().len()];
    let found = firsts.par_iter().map_init(scratch, |seen, &first| {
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

/// How the buyers of a first item bought another: after it, and before it.
#[derive(Clone, Copy)]
struct Seen {
    after: u32,
    before: u32,
    /// The last customer counted in `after`, and in `before`.
    last: [u32; 2],
}

impl Seen {
    const NEVER: Self = Self { after: 0, before: 0, last: [NOBODY; 2] };
}

struct Judge<'a> {
    histories: &'a Histories,
    query: &'a Query,
    products: usize,
    popularity: &'a Popularity,
    level: Level,
}

impl Judge<'_> {
    /// The items that follow `first` significantly more often than their popularity predicts.
    fn above_popularity(&self, first: Item, seen: &mut [Seen]) -> Vec<FollowUp> {
        let (timing, popularity) = (self.query.timing, self.popularity);
        let (mut ends, mut touched) = (Vec::new(), Vec::new());
        let (mut later, mut earlier) = (Shopping::default(), Shopping::default());
        for &customer in self.histories.buyers(first) {
            let history = self.histories.of(customer);
            let last = history.len() - 1;
            if last == 0 {
                continue;
            }
            ends.clear();
            ends.extend((0..=last).filter(|&visit| history.holds(visit, &[first])));
            let period = |visit: u32| popularity.period(history.times[visit as usize]);
            timing.after(history.times, ends.iter().map(|&visit| End::at(visit)), |next, _| {
                later.add(history.items(next.visit).len(), period(next.visit));
                for &item in history.items(next.visit) {
                    let seen = &mut seen[item as usize];
                    seen.after += u32::from(seen.last[0] != customer);
                    seen.last[0] = customer;
                }
            });
            let backwards = ends.iter().rev().map(|&visit| End::at(last - visit));
            timing.before(history.times, backwards, |next, _| {
                earlier.add(history.items(last - next.visit).len(), period(last - next.visit));
                for &item in history.items(last - next.visit) {
                    let seen = &mut seen[item as usize];
                    seen.before += u32::from(seen.last[1] != customer);
                    seen.last[1] = customer;
                }
            });
            later.end_customer();
            earlier.end_customer();
            if touched.len() < seen.len() {
                touched.extend_from_slice(history.lines());
            }
        }
        if touched.len() >= seen.len() {
            touched = (0..seen.len() as Item).collect();
        }

        let [later, earlier] = [later, earlier].map(Exposure::new);
        let judged = touched.into_iter().filter_map(|then| {
            let Seen { after, before, .. } =
                std::mem::replace(&mut seen[then as usize], Seen::NEVER);
            if after < self.query.min_count || then == first || then as usize >= self.products {
                return None;
            }
            let share = later.share(popularity, then);
            let expected = Some(later.least_expected(share))
                .filter(|&least| self.level.is_above(after, least))
                .map(|_| later.expected(share))
                .filter(|&expected| self.level.is_above(after, expected))?;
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
