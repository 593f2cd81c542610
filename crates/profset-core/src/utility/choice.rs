//! Which columns a path keeps. This pass over its rows is where sparse data spends its time.

use super::sparse::{Holder, Table};
use super::walk::Walk;
use super::{Sink, UNREACHABLE, gain};
use crate::{Money, Result};

/// The most that further items of one basket can add, where only so many fit.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    sum: Money,
    greatest: Money,
    items: i64,
}

impl Reach {
    /// Of no lines yet, for a path with `room` for one item and these.
    #[inline(always)]
    pub(super) fn new(room: usize) -> Self {
        let items = room.saturating_sub(1).min(u32::MAX as usize) as i64;
        Self { sum: Money::ZERO, greatest: Money::ZERO, items }
    }

    #[inline(always)]
    pub(super) fn with(self, line: &Money) -> Self {
        Self { sum: self.sum + gain(*line), greatest: self.greatest.max(*line), ..self }
    }

    /// What the lines can add to one of them, which earns `own`, or with zero to any other.
    #[inline(always)]
    pub(super) fn besides(self, own: Money) -> Money {
        (self.sum - gain(own)).min(Money(self.greatest.0.saturating_mul(self.items)))
    }
}

/// The most that a column can earn in any choice of the rows.
#[derive(Clone, Copy, Default)]
struct Bounds {
    count: u32,
    alone: Money,
    with_path: Money,
    /// With the path and any other items.
    with_any: Money,
}

/// One thread's working memory. The tallies are all zero between uses.
#[derive(Default)]
pub(super) struct Choice {
    /// The columns chosen, ascending.
    pub kept: Vec<u32>,
    /// Where no itemset can go on from a kept column: each with its count and utility, ascending.
    pub leaves: Vec<(u32, u32, Money)>,
    sums: Vec<(u32, Money)>,
    tight: Vec<Bounds>,
    seen: Vec<u32>,
    gains: Vec<Money>,
}

impl Choice {
    /// Finds the columns, all below `width`, that can be part of a wanted itemset in some rows.
    pub(super) fn make<S: Sink>(
        &mut self,
        (table, rows, width): (&Table, &[Holder], usize),
        walk: &mut Walk<'_, '_, S>,
    ) -> Result<()> {
        let lines = rows.iter().map(|row| row.lines().len()).sum::<usize>();
        self.kept.clear();
        self.leaves.clear();
        if walk.bar(2, rows.len() as u32) == UNREACHABLE {
            let earned = |row: &Holder| {
                let utility = row.utility;
                table.utilities[row.lines()].iter().map(move |&own| utility + own)
            };
            self.by_sum((table, rows, width), lines, walk, earned);
            self.leaves.sort_unstable();
        } else if S::BY_BASKET || walk.room() < width {
            self.by_length((table, rows, width), walk);
        } else {
            let reach = |row: &Holder| {
                let gains = table.utilities[row.lines()].iter().map(|&own| gain(own));
                std::iter::repeat(gain(row.utility + gains.sum()))
            };
            self.by_sum((table, rows, width), lines, walk, reach);
            self.leaves.clear();
        }
        self.kept.sort_unstable();
        walk.spend(lines + rows.len())
    }

    /// Bounds a column by the sum of the `amounts` of its lines.
    #[inline(always)]
    fn by_sum<S: Sink, A: Iterator<Item = Money>>(
        &mut self,
        (table, rows, width): (&Table, &[Holder], usize),
        lines: usize,
        walk: &Walk<'_, '_, S>,
        amounts: impl Fn(&Holder) -> A,
    ) {
        self.sums.resize(self.sums.len().max(width), (0, Money::ZERO));
        let tallies = &mut self.sums[..width];
        for row in rows {
            for (&place, amount) in table.places[row.lines()].iter().zip(amounts(row)) {
                let (count, sum) = &mut tallies[place as usize];
                (*count, *sum) = (*count + 1, *sum + amount);
            }
        }
        let lowest_bar = walk.bar(1, rows.len() as u32);
        let mut decide = |place: u32| {
            let (count, sum) = std::mem::take(&mut tallies[place as usize]);
            if sum >= lowest_bar && sum >= walk.bar(1, count) {
                self.kept.push(place);
                self.leaves.push((place, count, sum));
            }
        };
        if width <= 4 * lines {
            (0..width as u32).for_each(decide);
        } else {
            rows.iter().flat_map(|row| &table.places[row.lines()]).for_each(|&place| decide(place));
        }
    }

    /// Bounds a column by the few items that may still join it: the best of each row, and the best
    /// of all rows together.
    fn by_length<S: Sink>(
        &mut self,
        (table, rows, width): (&Table, &[Holder], usize),
        walk: &Walk<'_, '_, S>,
    ) {
        self.tight.resize(self.tight.len().max(width), Bounds::default());
        self.seen.resize(self.seen.len().max(width + 1), 0);
        let (tallies, mut distinct) = (&mut self.tight[..width], 0);
        for row in rows {
            let utilities = &table.utilities[row.lines()];
            let reach = utilities.iter().fold(Reach::new(walk.room()), Reach::with);
            for (&place, &own) in table.places[row.lines()].iter().zip(utilities) {
                let tally = &mut tallies[place as usize];
                self.seen[distinct] = place;
                distinct += usize::from(tally.count == 0);
                tally.count += 1;
                tally.alone += gain(own);
                tally.with_path += gain(row.utility + own);
                tally.with_any += gain(row.utility + own + reach.besides(own));
            }
        }
        let seen = &self.seen[..distinct];
        self.gains.clear();
        self.gains.extend(seen.iter().map(|&place| tallies[place as usize].alone));
        let best_others = sum_of_greatest(&mut self.gains, walk.room().saturating_sub(1));
        self.kept.extend(seen.iter().filter(|&&place| {
            let tally = std::mem::take(&mut tallies[place as usize]);
            tally.with_path >= walk.bar(1, tally.count)
                || tally.with_any.min(tally.with_path + best_others) >= walk.bar(2, tally.count)
        }));
    }
}

fn sum_of_greatest(amounts: &mut [Money], how_many: usize) -> Money {
    let first = amounts.len().saturating_sub(how_many);
    if first > 0 && how_many > 0 {
        amounts.select_nth_unstable(first);
    }
    amounts[first..].iter().copied().sum()
}
