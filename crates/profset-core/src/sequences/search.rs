//! The depth-first search, in parts that threads can share.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::closure::{Closure, Verdict};
use super::grid::Grid;
use super::occurrences::Occurrences;
use super::suffixes::Suffixes;
use super::tally::{Extension, Tally};
use super::{Histories, Pattern, Query, Timing};
use crate::itemsets::binomial;
use crate::{Control, Customer, Error, Item, Result, parallel};

/// The most items in a pattern. It bounds the stack, and the memory of the projections on it.
const MAX_DEPTH: usize = 2000;

/// Takes each pattern with its count. An error stops the search.
pub trait Sink: FnMut(&Pattern, u32) -> Result<()> {}
impl<F: FnMut(&Pattern, u32) -> Result<()>> Sink for F {}

/// What stays the same throughout a search.
pub(super) struct Setting<'a> {
    pub histories: &'a Histories,
    pub min_count: u32,
    pub timing: Timing,
}

/// The customers who hold a pattern, kept so that its frequent extensions are quick to find.
pub(super) trait Projection: Default {
    /// The projection of the empty pattern.
    fn root(setting: &Setting<'_>, customers: &[Customer]) -> Self;

    /// Becomes the projection of a parent's extension. With `counts_only`, the new extensions will
    /// not be projected nor asked for their customers.
    fn project(
        &mut self,
        parent: (&Self, &Extension),
        setting: &Setting<'_>,
        counts_only: bool,
        tally: &mut Tally,
    );

    fn extensions(&self) -> &[Extension];

    fn customers(&self, of: &Extension) -> impl Iterator<Item = Customer> + Clone;

    /// False only if no frequent pattern that grows from here adds `item`.
    fn may_reach(&self, item: Item) -> bool;
}

enum Root {
    Untimed(Suffixes),
    Dense(Grid),
    Timed(Occurrences),
}

impl Root {
    fn extensions(&self) -> &[Extension] {
        match self {
            Self::Untimed(root) => root.extensions(),
            Self::Dense(root) => root.extensions(),
            Self::Timed(root) => root.extensions(),
        }
    }
}

/// A prepared search. Each part holds the patterns with one first item.
pub struct Search<'a> {
    setting: Setting<'a>,
    query: Query,
    root: Root,
}

/// One thread's working memory.
#[derive(Default)]
pub struct Scratch {
    tally: Tally,
    closure: Closure,
    suffixes: Vec<Suffixes>,
    grids: Vec<Grid>,
    occurrences: Vec<Occurrences>,
}

impl<'a> Search<'a> {
    /// Prepares to find the patterns that meet `query`.
    pub fn new(histories: &'a Histories, query: &Query, control: &Control) -> Result<Self> {
        let setting =
            Setting { histories, min_count: query.min_count.max(1), timing: query.timing };
        let (mut customers, mut lines) = (Vec::new(), 0);
        for (customer, history) in histories.iter() {
            if query.containing.iter().all(|item| history.lines().contains(item)) {
                customers.push(customer);
                lines += history.lines().len() as u64;
            }
        }
        control.require_memory(lines * 20, "searching for sequences")?;
        let root = match query.timing {
            Timing::ANY if Grid::suits(&setting, &customers) => {
                Root::Dense(Grid::root(&setting, &customers))
            }
            Timing::ANY => Root::Untimed(Suffixes::root(&setting, &customers)),
            _ => Root::Timed(Occurrences::root(&setting, &customers)),
        };
        control.check().map(|()| Self { setting, query: query.clone(), root })
    }

    /// How many parts there are, whatever the number of threads.
    pub fn parts(&self) -> usize {
        self.root.extensions().len()
    }

    /// Gives the patterns of one part to `sink`, in a fixed order.
    pub fn run(
        &self,
        part: usize,
        scratch: &mut Scratch,
        sink: &mut impl Sink,
        control: &Control,
    ) -> Result<()> {
        let first = &self.root.extensions()[part];
        if !self.setting.histories.owns(first.item) {
            return Ok(());
        }
        let Scratch { tally, closure, suffixes, grids, occurrences } = scratch;
        tally.make_room(self.setting.histories.item_counts().len());
        let pattern = Pattern::default();
        let mut walk = Walk { search: self, pattern, tally, closure, sink, control };
        match &self.root {
            Root::Untimed(root) => walk.visit(root, first, suffixes),
            Root::Dense(root) => walk.visit(root, first, grids),
            Root::Timed(root) => walk.visit(root, first, occurrences),
        }
    }

    /// The number of patterns, or `None` if there are more than `limit`. It may be called from
    /// within a sink.
    pub fn count(&self, limit: u64, control: &Control) -> Result<Option<u64>> {
        const TOLD_EVERY: u64 = 256;
        let (next, total) = (AtomicUsize::new(0), AtomicU64::new(0));
        let add = |more: u64| match total.fetch_add(more, Relaxed).saturating_add(more) > limit {
            true => Err(Error::Cancelled),
            false => Ok(()),
        };
        let outcome = parallel::on_own_threads(self.parts(), || {
            let (mut scratch, mut found) = (Scratch::default(), 0);
            let mut sink = |pattern: &Pattern, _| {
                found += 1;
                match found % TOLD_EVERY {
                    0 if self.implied_by(pattern) > limit.into() => add(limit + 1),
                    0 => add(TOLD_EVERY),
                    _ => Ok(()),
                }
            };
            let parts = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for part in parts.take_while(|&part| part < self.parts()) {
                self.run(part, &mut scratch, &mut sink, control)?;
            }
            add(found % TOLD_EVERY)
        });
        control.check()?;
        match (outcome, total.into_inner()) {
            (Err(Error::TooLarge(_)), _) => Ok(None),
            (_, total) if total > limit => Ok(None),
            (outcome, total) => outcome.map(|()| Some(total)),
        }
    }

    /// No more than the number of wanted patterns that are parts of this one.
    fn implied_by(&self, pattern: &Pattern) -> u128 {
        let Query { closed, min_len, max_len, containing, timing, .. } = &self.query;
        if *closed {
            return 0;
        }
        let is_free = timing.max_gap == i64::MAX && containing.is_empty() && *min_len <= 1;
        if is_free && pattern.items().len() <= *max_len {
            return distinct_subsequences(pattern.items());
        }
        let mut distinct = pattern.items().to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        // Leaving out a whole step could widen a gap, so each step then keeps an item.
        let (fixed, free) = match timing.max_gap {
            i64::MAX => (0, distinct.len()),
            _ => (pattern.starts().len(), pattern.items().len() - pattern.starts().len()),
        };
        let free = free.saturating_sub(containing.len());
        let fewest = min_len.saturating_sub(fixed);
        let most = max_len.saturating_sub(fixed + containing.len()).min(free);
        (fewest..=most).map(|chosen| binomial(free, chosen)).fold(0, u128::saturating_add)
    }
}

/// How many different lists, other than the empty one, leaving out some `items` gives.
/// Only the first 127 count.
fn distinct_subsequences(items: &[Item]) -> u128 {
    // For each item, the lists so far that end with it.
    let (mut ending, mut all) = (hashbrown::HashMap::new(), 0_u128);
    for &item in items.iter().take(127) {
        all += all + 1 - ending.insert(item, all + 1).unwrap_or(0);
    }
    all
}

struct Walk<'a, S> {
    search: &'a Search<'a>,
    pattern: Pattern,
    tally: &'a mut Tally,
    closure: &'a mut Closure,
    sink: &'a mut S,
    control: &'a Control,
}

impl<S: Sink> Walk<'_, S> {
    /// Gives the pattern extended `by` one item, and all that grow from it.
    fn visit<P: Projection>(
        &mut self,
        parent: &P,
        by: &Extension,
        spare: &mut Vec<P>,
    ) -> Result<()> {
        let Search { setting, query, .. } = self.search;
        self.control.check()?;
        self.pattern.push(by.item, by.joins);
        let len = self.pattern.items().len();
        if len > MAX_DEPTH {
            return Err(Error::TooLarge(format!("a sequence has more than {MAX_DEPTH} items")));
        }
        let verdict = match query.closed {
            true => self.closure.judge(setting, &self.pattern, parent.customers(by)),
            false => Verdict::Closed,
        };
        let missing = query.containing.iter().filter(|item| !self.pattern.items().contains(item));
        let missing: Vec<Item> = missing.copied().collect();
        if verdict == Verdict::Closed && len >= query.min_len && missing.is_empty() {
            (self.sink)(&self.pattern, by.count)?;
        }
        if verdict != Verdict::Barren && len + missing.len().max(1) <= query.max_len {
            let mut own = spare.pop().unwrap_or_default();
            own.project(
                (parent, by),
                setting,
                len + 1 == query.max_len && !query.closed,
                self.tally,
            );
            if missing.iter().all(|&item| own.may_reach(item)) {
                own.extensions().iter().try_for_each(|next| self.visit(&own, next, spare))?;
            }
            spare.push(own);
        }
        self.pattern.pop();
        Ok(())
    }
}

#[test]
fn subsequences_are_counted_once() {
    // a, b, aa, ab, ba and aba.
    assert_eq!(distinct_subsequences(&[0, 1, 0]), 6);
    assert_eq!(distinct_subsequences(&Vec::from_iter(0..200)), (1 << 127) - 1);
}

/// The oracle can follow only histories that are too short for a grid to be chosen.
#[test]
fn a_grid_finds_what_suffixes_find() {
    use rand::{RngExt, SeedableRng};

    let (control, mut rng) = (Control::default(), rand_pcg::Pcg64::seed_from_u64(1));
    for case in 0..200 {
        let (customers, items, visits) =
            [(4, 4, 12), (3, 100, 15), (300, 70, 900), (5, 200, 40), (5, 400, 60), (2, 5, 200)]
                [case % 6];
        let owners: Vec<u32> = (0..visits).map(|_| rng.random_range(0..customers)).collect();
        let basket = |_| Vec::from_iter((0..items).filter(|_| rng.random_ratio(3, items + 3)));
        let baskets =
            crate::Baskets::new((0..visits).map(basket).collect(), items as usize).unwrap();
        let baskets =
            baskets.with_customers(owners, customers as usize).with_times((0..visits).collect());
        let histories = Histories::new(&baskets, &[], &control).unwrap();
        let query = Query {
            closed: case % 3 == 0,
            max_len: if visits > 20 { 3 } else { 9 },
            containing: Vec::from_iter((case % 5 == 0).then_some(2)),
            ..Query::frequent(2)
        };
        let mut search = Search::new(&histories, &query, &control).unwrap();
        let all = Vec::from_iter(0..customers);
        let roots = [
            Root::Untimed(Suffixes::root(&search.setting, &all)),
            Root::Dense(Grid::root(&search.setting, &all)),
        ];
        let [by_suffixes, by_grid] = roots.map(|root| {
            let (mut found, mut scratch) = (Vec::new(), Scratch::default());
            let mut keep = |pattern: &Pattern, count| {
                found.push((pattern.clone(), count));
                Ok(())
            };
            search.root = root;
            (0..search.parts())
                .for_each(|part| search.run(part, &mut scratch, &mut keep, &control).unwrap());
            found
        });
        assert!(by_suffixes == by_grid, "case {case}");
    }
}
