//! A search divided into parts that any thread can run.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::closure::Closure;
use super::root::Root;
use super::sparse::{Column, Holder, Scratch};
use super::walk::Walk;
use super::{Found, Query, Sink};
use crate::chance::{Chance, Judge};
use crate::itemsets::Kind;
use crate::{Baskets, Control, Error, Item, Result, parallel};

/// The parts aimed at: enough to keep many cores level.
const PARTS: usize = 128;

/// A search that is ready to run. Its parts, and the order within each, depend only on the baskets
/// and the query.
pub struct Search<'a> {
    chance: Chance<'a>,
    query: Query,
    root: Root,
    closure: Option<Closure>,
    /// Columns of the root.
    parts: Vec<Range<usize>>,
}

impl<'a> Search<'a> {
    /// Indexes the baskets and divides the work.
    pub fn new(baskets: &'a Baskets, query: &Query, control: &Control) -> Result<Self> {
        let mut query = query.clone();
        let limits = &mut query.itemsets;
        limits.min_count = limits.min_count.max(limits.min_customers).max(1);
        control.begin("indexing the baskets", 0);
        let root = Root::new(baskets, &query, control)?;
        let is_closed = query.itemsets.kind != Kind::All;
        let closure = is_closed.then(|| Closure::new(baskets, &query, &root.ranks));
        let (parts, chance) = (divided(&root.table.columns), Chance::new(baskets));
        Ok(Self { chance, query, root, closure, parts })
    }

    /// The number of parts.
    pub fn parts(&self) -> usize {
        self.parts.len()
    }

    /// One thread's way to run parts.
    pub fn miner(&self) -> Miner<'_> {
        let (scratch, path) = Default::default();
        Miner { search: self, scratch, path, judge: self.chance.judge() }
    }

    /// Runs every part, with a sink for each thread. Which sink gets what is left to chance.
    ///
    /// It starts threads of its own, so a sink that meets a great many itemsets may call it.
    pub fn run_all<S: Sink + Send>(
        &self,
        sink: impl Fn() -> S + Sync,
        control: &Control,
    ) -> Result<Vec<S>> {
        self.run_in_order(|turn| turn, sink, control)
    }

    fn run_in_order<S: Sink + Send>(
        &self,
        part_at: impl Fn(usize) -> usize + Sync,
        sink: impl Fn() -> S + Sync,
        control: &Control,
    ) -> Result<Vec<S>> {
        let (next, sinks) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        control.begin("searching", self.parts() as u64);
        parallel::on_own_threads(self.parts(), || {
            let (mut miner, mut sink) = (self.miner(), sink());
            while let turn = next.fetch_add(1, Relaxed)
                && turn < self.parts()
            {
                miner.run(part_at(turn), &mut sink, control)?;
                control.advance(1)?;
            }
            sinks.lock().map(|mut sinks| sinks.push(sink)).map_err(Error::internal)
        })?;
        sinks.into_inner().map_err(Error::internal)
    }

    /// The number of itemsets, or `None` if there are more than `limit` or finding them takes
    /// more than `steps`.
    pub fn count(&self, limit: u64, steps: u64, control: &Control) -> Result<Option<u64>> {
        let (itemsets, steps) = (Budget::new(limit), Budget::new(steps));
        let counter = || Counter { unshared: 0, itemsets: &itemsets, steps: &steps };
        // Rare items lead straight to the largest baskets, where an explosion shows at once.
        let outcome = self.run_in_order(|turn| self.parts() - 1 - turn, counter, control);
        if itemsets.is_passed() || steps.is_passed() {
            return Ok(None);
        }
        outcome.map(|_| Some(itemsets.used()))
    }
}

/// Runs of columns with about the same number of lines.
fn divided(columns: &[Column]) -> Vec<Range<usize>> {
    let grain = columns.iter().map(|column| column.count as usize).sum::<usize>() / PARTS;
    let (mut parts, mut start, mut lines) = (Vec::new(), 0, 0);
    for (place, column) in columns.iter().enumerate() {
        lines += column.count as usize;
        // Where there are few columns, even a rare one can have much below it.
        if lines >= grain || columns.len() <= PARTS {
            parts.push(start..place + 1);
            (start, lines) = (place + 1, 0);
        }
    }
    parts.push(start..columns.len());
    parts
}

/// One thread's working memory for a [`Search`].
pub struct Miner<'a> {
    search: &'a Search<'a>,
    scratch: Scratch,
    path: Vec<Item>,
    judge: Judge<'a>,
}

impl Miner<'_> {
    /// Runs one part.
    pub fn run<S: Sink>(&mut self, part: usize, sink: &mut S, control: &Control) -> Result<()> {
        let Search { chance, query, root, closure, parts } = self.search;
        let (baskets, required) = (chance.baskets(), &query.itemsets.containing);
        self.path.clone_from(required);
        let (path, judge, closure) = (&mut self.path, &mut self.judge, closure.as_ref());
        let mut walk = Walk { query, baskets, path, sink, judge, closure, control, steps: 0 };
        let is_ours = |item: Item| baskets.group().is_none_or(|group| group.owns(item));
        if part == 0 && root.count > 0 && required.first().is_some_and(|&item| is_ours(item)) {
            let holders: Vec<Holder> =
                if S::BY_BASKET { super::root::holders(baskets, required) } else { Vec::new() };
            walk.visit(root.count, root.utility, &holders)?;
        }
        for place in parts[part].clone().filter(|&place| is_ours(root.table.columns[place].item)) {
            root.table.search_column(place, &mut walk, &mut self.scratch)?;
        }
        walk.settle()
    }
}

/// An amount that threads use up together.
pub(super) struct Budget {
    used: AtomicU64,
    limit: u64,
    is_passed: AtomicBool,
}

impl Budget {
    pub(super) fn new(limit: u64) -> Self {
        Self { used: AtomicU64::new(0), limit, is_passed: AtomicBool::new(false) }
    }

    /// Fails, now and from now on, if this passes the limit.
    pub(super) fn spend(&self, amount: u64) -> Result<()> {
        self.allow(self.used.fetch_add(amount, Relaxed) + amount)
    }

    /// Fails, now and from now on, if the total is known to reach an amount past the limit.
    pub(super) fn allow(&self, total: u64) -> Result<()> {
        if total > self.limit {
            self.is_passed.store(true, Relaxed);
        }
        if self.is_passed() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(super) fn used(&self) -> u64 {
        self.used.load(Relaxed)
    }

    pub(super) fn limit(&self) -> u64 {
        self.limit
    }

    pub(super) fn is_passed(&self) -> bool {
        self.is_passed.load(Relaxed)
    }
}

struct Counter<'a> {
    unshared: u64,
    itemsets: &'a Budget,
    steps: &'a Budget,
}

impl Sink for Counter<'_> {
    #[inline]
    fn itemset(&mut self, _: Found<'_>) -> Result<()> {
        self.unshared += 1;
        Ok(())
    }

    fn foresee(&mut self, itemsets: u64) -> Result<()> {
        self.itemsets.allow(itemsets)
    }

    fn spend(&mut self, steps: u64) -> Result<()> {
        self.itemsets.spend(std::mem::take(&mut self.unshared))?;
        self.steps.spend(steps)
    }
}
