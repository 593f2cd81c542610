//! A search divided into parts that any thread can run.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::family::Holding;
use super::projection::Projection;
use super::sparse::Sparse;
use super::walk::{Path, Walk};
use super::{Families, Family, Kind, Query, Sink, bitsets, masks, root};
use crate::parallel::{self, Emit};
use crate::spread::Group;
use crate::{Baskets, Control, Error, Result};

/// The parts aimed at: enough to keep many cores level.
const PARTS: f64 = 256.0;

/// The least cost of a part, in cells read.
const LEAST_COST: f64 = 30_000.0;

/// What finding an itemset costs, in cells read.
const ITEMSET_COST: f64 = 10.0;

/// One thread's working memory.
#[derive(Default)]
pub struct Scratch {
    pub(super) projection: Projection,
    pub(super) bitsets: bitsets::Room,
    pub(super) masks: masks::Room,
}

/// A search that is ready to run. Its parts, and the order within each, depend only on the baskets
/// and the query.
pub struct Search {
    query: Query,
    forks: Vec<Fork>,
    parts: Vec<Part>,
}

/// A node whose children belong to several parts.
struct Fork {
    node: Sparse,
    path: Path,
    count: u32,
}

struct Part {
    fork: usize,
    /// The first part of a fork reports the fork itself.
    is_first: bool,
    candidates: Vec<usize>,
}

impl Search {
    /// Indexes the baskets and divides the work.
    pub fn new(baskets: &Baskets, query: &Query, control: &Control) -> Result<Self> {
        let mut search = Self { query: query.clone(), forks: Vec::new(), parts: Vec::new() };
        let mut ignore = |_: Family<'_>| Ok(());
        let mut walk = Walk::new(query, Path::default(), &mut ignore, control);
        if let Some((root, count)) = root::root(baskets, query, &mut walk, control)? {
            let mut planner =
                Planner { grain: None, budget: 2e6, projection: Projection::default() };
            let is_open = root.columns.iter().any(|column| column.count == count);
            planner.divide(&mut search, root, count, baskets.group(), &mut walk);
            if let Some(group) = baskets.group() {
                let is_ours = query.containing.first().is_some_and(|&item| group.owns(item));
                search.parts[0].is_first = is_ours && !(is_open && query.kind == Kind::Closed);
            }
        }
        Ok(search)
    }

    /// The number of parts.
    pub fn parts(&self) -> usize {
        self.parts.len()
    }

    /// Runs one part.
    pub fn run(
        &self,
        part: usize,
        scratch: &mut Scratch,
        sink: &mut dyn Sink,
        control: &Control,
    ) -> Result<()> {
        let Part { fork, is_first, candidates } = &self.parts[part];
        let Fork { node, path, count } = &self.forks[*fork];
        let mut walk = Walk::new(&self.query, path.clone(), sink, control);
        let own = if *is_first { walk.report(*count, !node.columns.is_empty()) } else { Ok(()) };
        let flow = own.and_then(|()| node.search(candidates.iter().copied(), &mut walk, scratch));
        walk.finish(flow)
    }

    /// The number of itemsets, or `None` if there are more than `limit`.
    ///
    /// It starts threads of its own, so a sink that meets a great many itemsets may call it.
    pub fn count(&self, limit: u128, control: &Control) -> Result<Option<u128>> {
        let total = Mutex::new(0);
        let counter = || Counter { unshared: 0, total: &total, limit };
        let outcome = self.run_all(counter, Counter::share, control);
        let total = total.into_inner().map_err(Error::internal)?;
        if total > limit { Ok(None) } else { outcome.map(|()| Some(total)) }
    }

    /// Runs every part on threads of its own, with a sink for each that is told of each part's end.
    pub(super) fn run_all<S: Sink>(
        &self,
        sink: impl Fn() -> S + Sync,
        end_part: impl Fn(&mut S) -> Result<()> + Sync,
        control: &Control,
    ) -> Result<()> {
        let next = AtomicUsize::new(0);
        parallel::on_own_threads(self.parts(), || {
            let (mut scratch, mut sink) = (Scratch::default(), sink());
            while let part = next.fetch_add(1, Relaxed)
                && part < self.parts()
            {
                self.run(part, &mut scratch, &mut sink, control)?;
                end_part(&mut sink)?;
            }
            Ok(())
        })
    }

    /// All families in pieces of modest size, or `None` if they hold more than `limit` itemsets.
    pub fn families(&self, limit: u64, control: &Control) -> Result<Option<Vec<Families>>> {
        const PIECE: u64 = 1 << 13;
        /// Past this many, they are counted before more are kept.
        const COUNTED_FROM: u64 = 1 << 23;
        let (total, fits) = (AtomicU64::new(0), OnceLock::new());
        let count = || !matches!(self.count(limit.into(), control), Ok(None));
        let work = |scratch: &mut Scratch, part: usize, emit: &mut Emit<'_, Families>| {
            let mut flush = |piece: Families| {
                let add = |total: u64| Some(total.saturating_add(piece.itemset_count()));
                let _ = total.fetch_update(Relaxed, Relaxed, add);
                if (COUNTED_FROM..=limit).contains(&total.load(Relaxed))
                    && !*fits.get_or_init(count)
                {
                    total.store(u64::MAX, Relaxed);
                }
                if total.load(Relaxed) > limit { Err(Error::Cancelled) } else { emit(piece, 0) }
            };
            let mut piece = Families::default();
            let mut keep = |family: Family<'_>| {
                piece.push(family);
                if piece.itemset_count() < PIECE {
                    Ok(())
                } else {
                    flush(std::mem::take(&mut piece))
                }
            };
            self.run(part, scratch, &mut keep, control)?;
            flush(piece)
        };
        let (mut pieces, mut holding) = (Vec::new(), Holding::default());
        let keep = |piece: Families| {
            holding.add(&piece, control)?;
            pieces.push(piece);
            Ok(())
        };
        control.begin("finding itemsets", self.parts() as u64);
        let outcome = parallel::in_order(self.parts(), 0, control, Scratch::default, work, keep);
        if total.into_inner() > limit { Ok(None) } else { outcome.map(|()| Some(pieces)) }
    }
}

struct Counter<'a> {
    unshared: u128,
    total: &'a Mutex<u128>,
    limit: u128,
}

impl Counter<'_> {
    #[cold]
    fn share(&mut self) -> Result<()> {
        let mut total = self.total.lock().map_err(Error::internal)?;
        *total = total.saturating_add(std::mem::take(&mut self.unshared));
        if *total > self.limit { Err(Error::Cancelled) } else { Ok(()) }
    }
}

impl Sink for Counter<'_> {
    fn only_counts(&self) -> bool {
        true
    }

    #[inline]
    fn family(&mut self, family: Family<'_>) -> Result<()> {
        self.tally(family.size())
    }

    #[inline]
    fn tally(&mut self, itemsets: u128) -> Result<()> {
        self.unshared = self.unshared.saturating_add(itemsets);
        if self.unshared > self.limit.min(1 << 16) { self.share() } else { Ok(()) }
    }
}

struct Planner {
    /// The cost of a part, once the root has been costed.
    grain: Option<f64>,
    /// Cells that forks may still take. They are made on one thread, and kept.
    budget: f64,
    projection: Projection,
}

impl Planner {
    /// With a `group`, only the children that it owns are searched.
    fn divide(
        &mut self,
        search: &mut Search,
        node: Sparse,
        count: u32,
        group: Option<&Group>,
        walk: &mut Walk<'_>,
    ) {
        let searched = if walk.wants_children(node.candidates) { node.candidates } else { 0 };
        let max_len = search.query.max_len;
        let sizes: Vec<f64> = (0..searched).map(|child| node.child_size(child) as f64).collect();
        let below = itemsets_below(&node, searched, count, walk.min_count, max_len);
        let costs: Vec<f64> = sizes.iter().zip(below).map(|(s, b)| s + b * ITEMSET_COST).collect();
        let grain = *self.grain.get_or_insert((costs.iter().sum::<f64>() / PARTS).max(LEAST_COST));

        let is_ours = |&child: &usize| group.is_none_or(|it| it.owns(node.columns[child].item));
        let children: Vec<usize> = (0..searched).filter(is_ours).collect();

        let fork = search.forks.len();
        search.forks.push(Fork { node, path: walk.path.clone(), count });
        search.parts.push(Part { fork, is_first: true, candidates: Vec::new() });
        let mut cost = 0.0;
        for child in children {
            // Each part of a fork reads its cells again, which only a large subtree repays.
            let repays = costs[child] > (8.0 * grain).max(20.0 * sizes[child]);
            if repays && sizes[child] < self.budget && !walk.children_are_leaves() {
                self.budget -= sizes[child];
                let node = &search.forks[fork].node;
                let column = node.columns[child];
                let mark = walk.enter(column.item);
                if node.project(child, walk, &mut self.projection) {
                    let node = Sparse::of(&mut self.projection, walk.watches_passed_items());
                    self.divide(search, node, column.count, None, walk);
                }
                walk.leave(mark);
                cost = f64::INFINITY;
                continue;
            }
            if cost > 0.0 && cost + costs[child] > grain {
                search.parts.push(Part { fork, is_first: false, candidates: Vec::new() });
                cost = 0.0;
            }
            cost += costs[child];
            if let Some(part) = search.parts.last_mut() {
                part.candidates.push(child);
            }
        }
    }
}

/// For each child, the frequent itemsets below it if items were independent.
fn itemsets_below(
    node: &Sparse,
    children: usize,
    count: u32,
    min_count: u32,
    max_len: usize,
) -> Vec<f64> {
    const STEPS: usize = 64;
    let step = (f64::from(count) / f64::from(min_count)).ln().max(1e-9) / (STEPS - 1) as f64;
    // The subsets of the items so far, by how many steps they take the count towards the threshold.
    let mut subsets = [0.0; STEPS];
    subsets[0] = 1.0;
    let below = |(child, column): (usize, &super::projection::Column)| {
        let steps = ((f64::from(count) / f64::from(column.count)).ln() / step).round() as usize;
        let steps = steps.min(STEPS - 1);
        let below: f64 = subsets[..STEPS - steps].iter().sum();
        (steps..STEPS)
            .rev()
            .for_each(|to| subsets[to] = (subsets[to] + subsets[to - steps]).min(1e30));
        below.min((child as f64 + 1.0).powi(max_len.min(64) as i32 - 1))
    };
    node.columns[..children].iter().enumerate().map(below).collect()
}
