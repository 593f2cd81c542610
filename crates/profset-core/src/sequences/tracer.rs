//! Questions about single patterns.

use serde::{Deserialize, Serialize};

use super::timing::End;
use super::{Histories, Pattern, Timing};
use crate::{Customer, Item, Time};

/// A follow-up is no longer awaited once this share of its buyers would have come.
const PATIENCE: f64 = 0.9;

/// A pattern's last step, given those before it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastStep {
    /// The customers who hold the steps before it.
    pub before: u32,
    /// The customers who hold the whole pattern.
    pub count: u32,
    /// The customers who bought it at any time.
    pub buyers: u32,
    /// The median time since the step before, the first time that each customer took it.
    pub median_wait: f64,
}

/// A customer who has taken all steps of a pattern but the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Due {
    /// Who.
    pub customer: Customer,
    /// When they last took the step before.
    pub since: Time,
    /// When the last step usually comes.
    pub due: Time,
}

/// Where a pattern's first steps end.
#[derive(Default)]
struct Trail {
    step: Vec<Item>,
    ends: Vec<(Customer, End)>,
    /// For each customer, the time from the step before to their first end.
    waits: Vec<Time>,
    /// The customers who hold the steps, though not all may be followed.
    count: u32,
}

/// The customers that a step is looked for among.
#[derive(Clone, Copy)]
enum Among<'a> {
    All,
    Buyers(&'a [Customer]),
    /// Those who took the steps before it.
    Trail(&'a Trail),
}

/// Follows patterns through the histories, for one thread. Neighbours in a search share the work
/// on their first steps.
pub struct Tracer<'a> {
    histories: &'a Histories,
    timing: Timing,
    trails: Vec<Trail>,
}

impl<'a> Tracer<'a> {
    /// A tracer within these limits.
    pub fn new(histories: &'a Histories, timing: Timing) -> Self {
        Self { histories, timing, trails: Vec::new() }
    }

    /// A tracer for some `patterns` with one first step. Where that is one item, it follows only the
    /// buyers who may take a second step too.
    pub(super) fn for_alike(
        histories: &'a Histories,
        timing: Timing,
        patterns: impl Iterator<Item = &'a Pattern> + Clone,
    ) -> Self {
        let mut tracer = Self::new(histories, timing);
        let Some(step @ &[first]) = patterns.clone().next().map(|it| it.step(0)) else {
            return tracer;
        };
        let all = histories.buyers(first);
        let mut seconds = Vec::from_iter(patterns.filter_map(|pattern| pattern.items().get(1)));
        seconds.dedup();
        let mut is_wanted = vec![0_u64; all.last().map_or(0, |&last| last as usize / 64 + 1)];
        for &buyer in seconds.into_iter().flat_map(|&second| histories.buyers(second)) {
            is_wanted
                .get_mut(buyer as usize / 64)
                .into_iter()
                .for_each(|bits| *bits |= 1 << (buyer % 64));
        }
        let wanted =
            all.iter().copied().filter(|it| is_wanted[*it as usize / 64] >> (it % 64) & 1 == 1);
        let trail = tracer.trail(Among::Buyers(&Vec::from_iter(wanted)), step);
        tracer.trails.push(Trail { count: all.len() as u32, ..trail });
        tracer
    }

    /// `None` for a pattern of one step, or one that nobody holds.
    pub fn last_step(&mut self, pattern: &Pattern) -> Option<LastStep> {
        let last = pattern.starts().len().checked_sub(1).filter(|&last| last > 0)?;
        let same = |(step, trail): &(&[Item], &Trail)| *step == trail.step;
        let shared = pattern.steps().zip(&self.trails).take_while(same).count();
        self.trails.truncate(shared);
        for step in pattern.steps().skip(shared) {
            self.trails.push(self.trail(self.trails.last().map_or(Among::All, Among::Trail), step));
        }
        let buyers = self.buyers(pattern.step(last));
        let waits = &mut self.trails[last].waits;
        waits.sort_unstable();
        let count = waits.len();
        let median_wait = (*waits.get(count / 2)? as f64).midpoint(waits[(count - 1) / 2] as f64);
        let before = self.trails[last - 1].count;
        Some(LastStep { before, count: count as u32, buyers, median_wait })
    }

    /// The customers here who bought the items of a step on one visit.
    pub(super) fn buyers(&self, step: &[Item]) -> u32 {
        match step {
            &[item] => self.histories.item_counts()[item as usize],
            step => self.trail(Among::All, step).count,
        }
    }

    /// The customers who at the time `now` have yet to take the last step, and still may.
    pub fn due(&mut self, pattern: &Pattern, now: Time) -> Vec<Due> {
        let Some(LastStep { median_wait, .. }) = self.last_step(pattern) else { return Vec::new() };
        let [.., before, last] = &self.trails[..] else { return Vec::new() };
        let patience = last.waits[(last.waits.len() as f64 * PATIENCE) as usize];
        let waiting = before.ends.chunk_by(|a, b| a.0 == b.0).filter_map(|own| {
            let (customer, end) = own[own.len() - 1];
            let history = self.histories.of(customer);
            let since = history.times[end.visit as usize];
            let deadline = self.timing.deadline(end, |visit| history.times[visit as usize]);
            let has_it = (end.visit..history.len()).any(|visit| history.holds(visit, &last.step));
            let due = (since + median_wait as Time).min(deadline);
            (!has_it && now <= deadline.min(since + patience)).then_some(Due {
                customer,
                since,
                due,
            })
        });
        waiting.collect()
    }

    fn trail(&self, among: Among<'_>, step: &[Item]) -> Trail {
        let mut trail = Trail { step: step.to_vec(), ..Trail::default() };
        let mut add = |customer: Customer, end: End, previous: u32| {
            let history = self.histories.of(customer);
            if history.holds(end.visit, step) {
                if trail.ends.last().is_none_or(|last| last.0 != customer) {
                    let [from, to] = [previous, end.visit].map(|at| history.times[at as usize]);
                    trail.waits.push(to - from);
                }
                trail.ends.push((customer, end));
            }
        };
        let rarest = step.iter().min_by_key(|&&item| self.histories.buyers(item).len());
        let Some(&rarest) = rarest else { return trail };
        let mut buyers =
            if let Among::Buyers(some) = among { some } else { self.histories.buyers(rarest) };
        if let Among::Trail(before) = among {
            // Ruling a customer out by the list of buyers spares fetching their history.
            let is_buyer = |own: &&[(Customer, End)]| {
                let passed = match before.ends.len() * 16 < buyers.len() {
                    true => buyers.partition_point(|&buyer| buyer < own[0].0),
                    false => buyers.iter().take_while(|&&buyer| buyer < own[0].0).count(),
                };
                buyers = &buyers[passed..];
                buyers.first() == Some(&own[0].0)
            };
            let left = before.ends.chunk_by(|a, b| a.0 == b.0).filter(is_buyer);
            let (customers, ends): (Vec<_>, Vec<_>) = left.map(|own| (own[0].0, own)).unzip();
            for (&customer, own) in self.histories.fetched(&customers).zip(ends) {
                let (times, ends) = (self.histories.of(customer).times, own.iter().map(|it| it.1));
                self.timing.after(times, ends, |end, previous| add(customer, end, previous));
            }
        } else {
            let mut visits = Vec::new();
            for &customer in self.histories.fetched(buyers) {
                self.histories.of(customer).find(rarest, &mut visits);
                visits.drain(..).for_each(|visit| add(customer, End::at(visit), visit));
            }
        }
        Trail { count: trail.waits.len() as u32, ..trail }
    }
}
