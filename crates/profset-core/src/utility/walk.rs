//! The itemset that a search stands at, and what every layout does there.

use super::closure::{Closure, Verdict};
use super::{Found, Holder, Query, Sink, UNREACHABLE, gain};
use crate::chance::Judge;
use crate::{Baskets, Control, Item, Money, Result};

/// Work is passed on to the sink in lots of this many steps.
const STEPS_A_LOT: usize = 1 << 16;

pub(super) struct Walk<'a, 'b, S> {
    pub query: &'a Query,
    pub baskets: &'a Baskets,
    pub path: &'a mut Vec<Item>,
    pub sink: &'a mut S,
    pub judge: &'a mut Judge<'b>,
    pub closure: Option<&'a Closure>,
    pub control: &'a Control,
    pub steps: usize,
}

impl<S: Sink> Walk<'_, '_, S> {
    /// What the path must earn with `more` items added, in `count` baskets.
    #[inline(always)]
    pub(super) fn bar(&self, more: usize, count: u32) -> Money {
        let (len, limits) = (self.path.len() + more, &self.query.itemsets);
        if count < limits.min_count || len > limits.max_len {
            return UNREACHABLE;
        }
        self.query.min_utility.max(self.sink.bar(len, count))
    }

    /// The most items that the path may still take.
    #[inline(always)]
    pub(super) fn room(&self) -> usize {
        self.query.itemsets.max_len.saturating_sub(self.path.len())
    }

    /// Whether the path is long enough with `more` items added.
    #[inline(always)]
    pub(super) fn is_long_with(&self, more: usize) -> bool {
        self.path.len() + more >= self.query.itemsets.min_len
    }

    /// Whether the itemsets without an item are ruled out, given its count and the path's.
    #[inline(always)]
    pub(super) fn must_take(&self, count: u32, path_count: u32) -> bool {
        count == path_count && self.closure.is_some()
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps < STEPS_A_LOT { Ok(()) } else { self.settle() }
    }

    #[cold]
    pub(super) fn settle(&mut self) -> Result<()> {
        self.control.check()?;
        self.sink.spend(std::mem::take(&mut self.steps) as u64)
    }

    /// Reports the path if it is wanted. False if no longer path can be.
    #[inline(always)]
    pub(super) fn visit(&mut self, count: u32, utility: Money, holders: &[Holder]) -> Result<bool> {
        let is_wanted = utility >= self.bar(0, count) && self.is_long_with(0);
        let verdict = match self.closure.is_some() || self.query.itemsets.min_customers > 1 {
            true => self.examine(count, is_wanted)?,
            false => Verdict::Fit,
        };
        if is_wanted && verdict == Verdict::Fit {
            self.sink.itemset(Found { items: self.path, count, utility, holders })?;
        }
        Ok(verdict != Verdict::Barren)
    }

    /// The tests that need the path's own baskets.
    #[inline(never)]
    fn examine(&mut self, count: u32, is_wanted: bool) -> Result<Verdict> {
        self.spend(count as usize + self.path.len())?;
        let limits = &self.query.itemsets;
        if is_wanted
            && limits.min_customers > 1
            && self.judge.customers(self.path) < limits.min_customers
        {
            return Ok(Verdict::Barren);
        }
        Ok(self.closure.map_or(Verdict::Fit, |closure| {
            closure.judge(self.baskets, self.path, count, self.judge)
        }))
    }

    /// Tells the sink how many itemsets some items give at least, which all the path's baskets hold.
    pub(super) fn foresee(
        &mut self,
        count: u32,
        utility: Money,
        mut sure: Vec<Money>,
    ) -> Result<()> {
        let limits = &self.query.itemsets;
        if self.closure.is_some() || limits.min_customers > 1 {
            return Ok(());
        }
        sure.retain(|&utility| utility >= Money::ZERO);
        sure.sort_unstable();
        let sure = &sure[sure.len().saturating_sub(self.room())..];
        let (bar, mut left) = (self.bar(sure.len(), count), utility + sure.iter().copied().sum());
        let optional = sure.iter().enumerate().take_while(|&(place, &utility)| {
            left -= utility;
            left >= bar && self.is_long_with(sure.len() - place - 1)
        });
        let itemsets = (1 << optional.count().min(63)) - 1;
        self.sink.foresee(itemsets)
    }

    /// Searches items that all lie in the same `count` baskets, where the path earns `utility`.
    /// `lines` are in the order of the columns.
    pub(super) fn subsets(&mut self, lines: &mut [Line], count: u32, utility: Money) -> Result<()> {
        let len = self.path.len();
        if self.closure.is_some() {
            self.path.extend(lines.iter().rev().map(|line| line.item));
            self.visit(count, utility + lines.iter().map(|line| line.utility).sum(), &[])?;
            self.path.truncate(len);
            return Ok(());
        }
        if lines.len() > MANY_COLUMNS {
            self.foresee(count, utility, lines.iter().map(|line| line.utility).collect())?;
        }
        lines.sort_unstable_by_key(|line| (line.utility, line.item));
        let mut before = Money::ZERO;
        for line in lines.iter_mut() {
            line.gain_before = before;
            before += gain(line.utility);
        }
        self.sorted_subsets(lines, count, utility)
    }

    fn sorted_subsets(&mut self, lines: &[Line], count: u32, utility: Money) -> Result<()> {
        let (bar, others) = (self.bar(1, count), self.room().saturating_sub(1));
        for (place, line) in lines.iter().enumerate().rev() {
            let utility = utility + line.utility;
            let reach = line.gain_before - lines[place.saturating_sub(others)].gain_before;
            if utility + reach < bar || !self.is_long_with(place + 1) {
                break;
            }
            self.spend(4)?;
            self.path.push(line.item);
            if self.visit(count, utility, &[])?
                && place > 0
                && utility + reach >= self.bar(1, count)
            {
                self.sorted_subsets(&lines[..place], count, utility)?;
            }
            self.path.pop();
        }
        Ok(())
    }
}

/// Fewer items than this have too few subsets to be worth foreseeing.
pub(super) const MANY_COLUMNS: usize = 16;

/// An item and what it earns in the baskets of a path.
#[derive(Clone, Copy)]
pub(super) struct Line {
    item: Item,
    utility: Money,
    gain_before: Money,
}

impl Line {
    #[inline(always)]
    pub(super) fn new(item: Item, utility: Money) -> Self {
        Self { item, utility, gain_before: Money::ZERO }
    }
}
