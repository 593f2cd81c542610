//! Each customer's baskets in time order.

use std::hint::black_box;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::jobs;
use crate::spread::Group;
use crate::{Baskets, Control, Customer, Item, Lists, Moments, NO_TIME, NOBODY, Result, Time};

/// The visits of every customer. A visit is all their baskets with one time stamp.
pub struct Histories {
    visits: Lists<Item>,
    times: Vec<Time>,
    /// Where each customer's visits start, and where the last one's end.
    firsts: Vec<u32>,
    /// For each item, the customers who ever bought it.
    counts: Vec<u32>,
    buyers: OnceLock<Lists<Customer>>,
    /// The customers with a visit, those with more than one, and the baskets in no history.
    census: [usize; 3],
    group: Option<Arc<Group>>,
    /// Where the baskets are elsewhere: what stands for them, and the items left out.
    pub(super) elsewhere: Option<(Baskets, Vec<Item>)>,
}

impl Histories {
    /// The histories in `baskets`, `without` some items. Customers keep their numbers.
    pub fn new(baskets: &Baskets, without: &[Item], control: &Control) -> Result<Self> {
        let (owners, times) = (baskets.customers().unwrap_or(&[]), baskets.times().unwrap_or(&[]));
        let linked = (0..).zip(owners.iter().zip(times));
        let linked = linked.filter(|&(_, (&owner, &time))| owner != NOBODY && time != NO_TIME);
        let by_customer: Lists<u32> = Lists::grouped(
            baskets.customer_count(),
            linked.map(|(basket, (&owner, _))| (owner as usize, basket)),
        );
        control.require_memory(baskets.line_count() as u64 * 12, "following customers")?;
        control.begin("following customers", 0);
        let mut kept = vec![true; baskets.item_count()];
        without.iter().for_each(|&item| kept[item as usize] = false);

        let mut histories = Self {
            visits: Lists::with_capacity(by_customer.values().len(), baskets.line_count()),
            times: Vec::with_capacity(by_customer.values().len()),
            firsts: vec![0],
            counts: vec![0; baskets.item_count()],
            buyers: OnceLock::new(),
            census: [0, 0, baskets.len() - by_customer.values().len()],
            group: baskets.scope.group.clone(),
            elsewhere: baskets.is_elsewhere().then(|| (baskets.clone(), without.to_vec())),
        };
        let (mut own, mut merged) = (Vec::new(), Vec::new());
        for unordered in by_customer.iter() {
            control.check()?;
            own.clear();
            let unordered = baskets.lists().fetched(unordered).flatten();
            own.extend(unordered.map(|&basket| (times[basket as usize], basket as usize)));
            own.sort_unstable();
            for visit in own.chunk_by(|a, b| a.0 == b.0) {
                let mut items = baskets.items(visit[0].1);
                if visit.len() > 1 || !without.is_empty() {
                    merged.clear();
                    merged.extend(visit.iter().flat_map(|&(_, basket)| baskets.items(basket)));
                    merged.retain(|&item| kept[item as usize]);
                    merged.sort_unstable();
                    merged.dedup();
                    items = &merged;
                }
                histories.visits.push(items.iter().copied());
                histories.times.push(visit[0].0);
            }
            histories.firsts.push(histories.times.len() as u32);
        }
        let mut counts = std::mem::take(&mut histories.counts);
        let mut last_buyers = vec![NOBODY; counts.len()];
        for (customer, history) in histories.iter() {
            for &item in history.lines() {
                let last = std::mem::replace(&mut last_buyers[item as usize], customer);
                counts[item as usize] += u32::from(last != customer);
            }
        }
        let with_visits = |least| histories.iter().filter(|it| it.1.len() >= least).count();
        let mut census = [with_visits(1), with_visits(2), histories.census[2]];
        if baskets.is_elsewhere() {
            (census, counts) = histories.ask(jobs::Census, control)?;
        }
        Ok(Self { counts, census, ..histories })
    }

    /// The customers with at least one visit.
    pub fn customer_count(&self) -> usize {
        self.census[0]
    }

    /// The customers with more than one visit.
    pub fn returning_count(&self) -> usize {
        self.census[1]
    }

    /// The baskets that are in no history, for want of a customer or a time.
    pub fn unlinked_count(&self) -> usize {
        self.census[2]
    }

    /// Whether the patterns that start with an item are to be found here.
    pub(super) fn owns(&self, item: Item) -> bool {
        self.group.as_ref().is_none_or(|group| group.owns(item))
    }

    /// For each item, the number of customers who bought it.
    pub fn item_counts(&self) -> &[u32] {
        &self.counts
    }

    /// The number of customers who bought the commonest item.
    pub fn highest_count(&self) -> u32 {
        self.counts.iter().copied().max().unwrap_or(0)
    }

    /// The times of all visits.
    pub fn moments(&self, control: &Control) -> Result<Moments> {
        self.ask(jobs::VisitTimes, control)
    }

    /// The time of every visit here, customer by customer.
    pub fn times(&self) -> &[Time] {
        &self.times
    }

    /// Where a customer's visits lie among the [`times`](Self::times).
    #[inline]
    pub(super) fn span(&self, customer: Customer) -> Range<usize> {
        self.firsts[customer as usize] as usize..self.firsts[customer as usize + 1] as usize
    }

    #[inline]
    pub(crate) fn of(&self, customer: Customer) -> History<'_> {
        let Range { start: first, end } = self.span(customer);
        History {
            starts: &self.visits.starts()[first..=end],
            items: self.visits.values(),
            times: &self.times[first..end],
        }
    }

    /// Some scattered customers in turn, with their histories [fetched](Lists::fetched).
    pub(super) fn fetched<'a>(
        &'a self,
        customers: &'a [Customer],
    ) -> impl Iterator<Item = &'a Customer> {
        /// Reads a value from each cache line.
        fn touch<T: Copy>(values: &[T]) {
            values.iter().step_by(64 / size_of::<T>()).for_each(|&value| _ = black_box(value));
        }
        customers.chunks(16).flat_map(|few| {
            let histories = || few.iter().map(|&customer| self.of(customer));
            // Each loop brings in what the next needs to find its values.
            histories().for_each(|history| {
                _ = black_box((history.starts[0], history.starts.last().copied()))
            });
            for history in histories() {
                touch(history.starts);
                touch(history.times);
                touch(history.lines());
            }
            few
        })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Customer, History<'_>)> + Clone {
        (0..self.firsts.len() as Customer - 1).map(|customer| (customer, self.of(customer)))
    }

    /// The customers who bought an item, ascending.
    pub(super) fn buyers(&self, item: Item) -> &[Customer] {
        let index = || {
            let mut starts = vec![0];
            self.counts.iter().for_each(|&n| starts.push(starts[starts.len() - 1] + n as usize));
            let mut buyers = vec![0; starts[self.counts.len()]];
            let mut next: Vec<_> = starts.iter().map(|&start| (start, NOBODY)).collect();
            for (customer, history) in self.iter() {
                for &item in history.lines() {
                    let (place, last) = &mut next[item as usize];
                    if std::mem::replace(last, customer) != customer {
                        buyers[*place] = customer;
                        *place += 1;
                    }
                }
            }
            Lists::from_parts(starts, buyers)
        };
        &self.buyers.get_or_init(index)[item as usize]
    }
}

/// One customer's visits, numbered from 0.
#[derive(Clone, Copy)]
pub(crate) struct History<'a> {
    starts: &'a [usize],
    items: &'a [Item],
    pub times: &'a [Time],
}

impl<'a> History<'a> {
    #[inline]
    pub(crate) fn len(self) -> u32 {
        self.times.len() as u32
    }

    #[inline]
    pub(crate) fn items(self, visit: u32) -> &'a [Item] {
        &self.items[self.starts[visit as usize]..self.starts[visit as usize + 1]]
    }

    /// The items of all visits, end to end.
    #[inline]
    pub(crate) fn lines(self) -> &'a [Item] {
        self.lines_of(0..self.len())
    }

    /// The items of some visits, end to end.
    #[inline]
    pub(super) fn lines_of(self, visits: Range<u32>) -> &'a [Item] {
        &self.items[self.starts[visits.start as usize]..self.starts[visits.end as usize]]
    }

    /// Adds the visits that hold an item, ascending.
    #[inline]
    pub(super) fn find(self, item: Item, visits: &mut Vec<u32>) {
        const BLOCK: usize = 16;
        for (block, start) in self.lines().chunks(BLOCK).zip((self.starts[0]..).step_by(BLOCK)) {
            // Without an early exit, this compares a whole block at once.
            if block.iter().fold(false, |found, &other| found | (other == item)) {
                let lines = (start..).zip(block).filter(|line| *line.1 == item);
                let visit = |line| self.starts.partition_point(|&start| start <= line) as u32 - 1;
                visits.extend(lines.map(|line| visit(line.0)));
            }
        }
    }

    #[inline]
    pub(super) fn holds(self, visit: u32, wanted: &[Item]) -> bool {
        let items = self.items(visit);
        match (items, wanted) {
            ([item], [wanted]) => item == wanted,
            _ => wanted.iter().all(|item| items.binary_search(item).is_ok()),
        }
    }
}
