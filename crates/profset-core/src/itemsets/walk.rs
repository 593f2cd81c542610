//! The search's place in the tree of itemsets, and what the query asks of each node. The layouts
//! count; everything they have in common is here.

use super::{Family, Kind, Query, Sink};
use crate::{Control, Error, Item, Result};

/// The search has to stop, for the reason kept in its [`Walk`].
pub(super) struct Stop;

pub(super) type Flow = Result<(), Stop>;

/// The itemset at a node.
#[derive(Clone, Default)]
pub(super) struct Path {
    base: Vec<Item>,
    /// Perfect extensions: items in every basket of the node, which need no branch of their own.
    optional: Vec<Item>,
}

#[derive(Clone, Copy)]
pub(super) struct Mark(usize, usize);

pub(super) struct Walk<'a> {
    pub kind: Kind,
    pub min_count: u32,
    pub min_customers: u32,
    pub only_counts: bool,
    pub path: Path,
    can_rise: bool,
    min_len: usize,
    max_len: usize,
    sink: &'a mut dyn Sink,
    control: &'a Control,
    failure: Option<Error>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        query: &Query,
        path: Path,
        sink: &'a mut dyn Sink,
        control: &'a Control,
    ) -> Self {
        Self {
            kind: query.kind,
            min_count: query.min_count.max(1),
            min_customers: query.min_customers,
            only_counts: sink.only_counts(),
            can_rise: sink.least_count().is_some(),
            path,
            min_len: query.min_len.max(1),
            max_len: query.max_len,
            sink,
            control,
            failure: None,
        }
    }

    /// The outcome of a search that ended with `flow`.
    pub(super) fn finish(self, flow: Flow) -> Result<()> {
        flow.map_err(|Stop| self.failure.unwrap_or(Error::Cancelled))
    }

    /// Steps down to the child that adds `item`.
    #[inline(always)]
    pub(super) fn enter(&mut self, item: Item) -> Mark {
        let mark = Mark(self.path.base.len(), self.path.optional.len());
        self.path.base.push(item);
        mark
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, mark: Mark) {
        self.path.base.truncate(mark.0);
        self.path.optional.truncate(mark.1);
    }

    /// Notes an item that every basket of this node holds.
    #[inline(always)]
    pub(super) fn add_perfect(&mut self, item: Item) {
        match self.kind {
            Kind::All => self.path.optional.push(item),
            Kind::Closed | Kind::Maximal => self.path.base.push(item),
        }
    }

    /// Whether the items passed over on the way here decide what is reported.
    #[inline(always)]
    pub(super) fn watches_passed_items(&self) -> bool {
        self.kind != Kind::All
    }

    /// Whether anything below this node can be wanted, if `candidates` items may still be added.
    #[inline(always)]
    pub(super) fn wants_children(&self, candidates: usize) -> bool {
        let Path { base, optional } = &self.path;
        candidates > 0
            && base.len() < self.max_len
            && base.len() + optional.len() + candidates >= self.min_len
    }

    /// Whether the children of this node can be reported from their counts alone.
    #[inline(always)]
    pub(super) fn children_are_leaves(&self) -> bool {
        self.kind == Kind::All && self.path.base.len() + 1 >= self.max_len
    }

    /// Whether every itemset from this node down to `depth` more items has a wanted length.
    #[inline(always)]
    pub(super) fn wants_any_length(&self, depth: usize) -> bool {
        let Path { base, optional } = &self.path;
        base.len() + 1 >= self.min_len && base.len() + optional.len() + depth <= self.max_len
    }

    /// Reports this node, if it is wanted. It is `extendable` if it has a frequent superset.
    #[inline(always)]
    pub(super) fn report(&mut self, count: u32, extendable: bool) -> Flow {
        let Path { base, optional } = &self.path;
        let Some(room) = self.max_len.checked_sub(base.len()) else { return Ok(()) };
        let (fewest, most) = (self.min_len.saturating_sub(base.len()), room.min(optional.len()));
        if fewest > most || (extendable && self.kind == Kind::Maximal) {
            return Ok(());
        }
        let outcome = self.sink.family(Family { base, optional, fewest, most, count });
        self.keep_failure(outcome)
    }

    /// Reports the child that adds `item` and has no children.
    #[inline(always)]
    pub(super) fn report_leaf(&mut self, item: Item, count: u32) -> Flow {
        self.path.base.push(item);
        let flow = self.report(count, false);
        self.path.base.pop();
        flow
    }

    /// Reports `nodes` nodes below this one to a sink that only counts.
    #[inline(always)]
    pub(super) fn tally(&mut self, nodes: u32) -> Flow {
        let each = 1u128.checked_shl(self.path.optional.len() as u32).unwrap_or(u128::MAX);
        let outcome = self.sink.tally(each.saturating_mul(nodes.into()));
        self.keep_failure(outcome)
    }

    /// Stops once the run is cancelled, and follows a minimum count that rises.
    #[inline(always)]
    pub(super) fn check(&mut self) -> Flow {
        if self.can_rise {
            self.min_count = self.sink.least_count().unwrap_or(self.min_count);
        }
        self.keep_failure(self.control.check())
    }

    #[inline(always)]
    fn keep_failure(&mut self, outcome: Result<()>) -> Flow {
        outcome.map_err(|error| {
            self.failure = Some(error);
            Stop
        })
    }
}
