//! Baskets as rows of lines, with the occurrences of each item.

use super::choice::{Choice, Reach};
use super::dense::{self, Dense};
use super::walk::{Line, MANY_COLUMNS, Walk};
use super::{Sink, gain};
use crate::{Item, Money, Result};

/// A basket that holds an itemset.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holder {
    /// The basket's number.
    pub basket: u32,
    /// What the itemset earns in it.
    pub utility: Money,
    /// The lines that may still be added.
    pub(super) start: u32,
    pub(super) end: u32,
}

impl Holder {
    #[inline(always)]
    pub(super) fn lines(&self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// An item that may be added to the path. Only lower columns may follow it.
#[derive(Clone, Copy, Default)]
pub(super) struct Column {
    pub item: Item,
    pub count: u32,
    /// What the path earns with this item.
    pub utility: Money,
    /// No itemset that goes on from there earns more.
    pub beyond: Money,
    /// Where its occurrences end, if they are listed.
    end: u32,
}

impl Column {
    pub(super) fn of(item: Item) -> Self {
        Self { item, ..Self::default() }
    }
}

/// The baskets of a path, cut down to the items that may be added.
#[derive(Default)]
pub(super) struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Holder>,
    /// The column of each line, ascending within a row.
    pub places: Vec<u32>,
    pub utilities: Vec<Money>,
    /// A row's number, above the [`offset_bits`](Self::offset_bits) that say which of its lines it
    /// is. Where they are too few, the line is that one or a later one.
    occurrences: Vec<u32>,
}

const DROPPED: u32 = u32::MAX;

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Scratch {
    tables: Vec<Table>,
    holders: Vec<Holder>,
    choice: Choice,
    /// All [`DROPPED`] between uses.
    new_places: Vec<u32>,
    dense: Dense,
}

impl Table {
    /// Sums up each column, for a path with `room` for more items.
    pub(super) fn sum_columns(&mut self, room: usize) {
        for row in &self.rows {
            let (mut lower, mut has_lower) = (Reach::new(room), 0);
            for (&place, &own) in self.places[row.lines()].iter().zip(&self.utilities[row.lines()])
            {
                let (column, utility) = (&mut self.columns[place as usize], row.utility + own);
                column.count += 1;
                column.utility += utility;
                column.beyond.0 += gain(utility + lower.besides(Money::ZERO)).0 & has_lower;
                (lower, has_lower) = (lower.with(&own), -1);
            }
        }
    }

    fn offset_bits(&self) -> u32 {
        (self.rows.len() as u32 | 1).leading_zeros()
    }

    /// Lists the occurrences of the columns that are `needed`.
    pub(super) fn list_occurrences(&mut self, needed: impl Fn(&Column) -> bool) {
        // The lines of the other columns all go to the first place, which saves a branch.
        let mut len = 1;
        for column in &mut self.columns {
            column.end = if needed(column) { len } else { 0 };
            len += if column.end > 0 { column.count } else { 0 };
        }
        if len == 1 {
            return;
        }
        if self.occurrences.len() < len as usize {
            self.occurrences = vec![0; len as usize];
        }
        let bits = self.offset_bits();
        for (number, row) in (0..).zip(&self.rows) {
            for (offset, &place) in (0u32..).zip(&self.places[row.lines()]) {
                let end = &mut self.columns[place as usize].end;
                self.occurrences[*end as usize] = number << bits | offset.min((1 << bits) - 1);
                *end += u32::from(*end > 0);
            }
        }
    }

    /// Searches the itemsets that add one column to the path, and then any lower ones.
    pub(super) fn search_column<S: Sink>(
        &self,
        place: usize,
        walk: &mut Walk<'_, '_, S>,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let Column { item, count, utility, beyond, .. } = self.columns[place];
        let goes_on = place > 0 && beyond >= walk.bar(2, count);
        if !(goes_on || utility >= walk.bar(1, count)) || !walk.is_long_with(place + 1) {
            return Ok(());
        }
        walk.spend(4)?;
        walk.path.push(item);
        if S::BY_BASKET {
            self.gather(place, &mut scratch.holders);
            walk.spend(count as usize)?;
        }
        let holders = if S::BY_BASKET { &scratch.holders[..] } else { &[] };
        if walk.visit(count, utility, holders)? && goes_on {
            if !S::BY_BASKET {
                self.gather(place, &mut scratch.holders);
            }
            scratch.choice.make((self, &scratch.holders, place), walk)?;
            if !(S::BY_BASKET || walk.closure.is_some() || scratch.choice.leaves.is_empty()) {
                for &(place, count, utility) in scratch.choice.leaves.iter().rev() {
                    walk.path.push(self.columns[place as usize].item);
                    walk.visit(count, utility, &[])?;
                    walk.path.pop();
                }
            } else if !scratch.choice.kept.is_empty() {
                let mut child = scratch.tables.pop().unwrap_or_default();
                self.project(scratch, &mut child);
                child.search(count, utility, walk, scratch)?;
                scratch.tables.push(child);
            }
        }
        walk.path.pop();
        Ok(())
    }

    /// Searches below a path that earns `utility` in `count` baskets.
    fn search<S: Sink>(
        &mut self,
        count: u32,
        utility: Money,
        walk: &mut Walk<'_, '_, S>,
        scratch: &mut Scratch,
    ) -> Result<()> {
        walk.spend(3 * self.places.len())?;
        if !S::BY_BASKET && dense::suits(self, walk.room()) {
            return scratch.dense.search_table(self, count, walk);
        }
        self.sum_columns(walk.room());
        let sure = self.columns.iter().filter(|column| column.count == count);
        if !S::BY_BASKET && sure.clone().count() == self.columns.len() {
            let lines = sure.map(|column| Line::new(column.item, column.utility - utility));
            return walk.subsets(&mut Vec::from_iter(lines), count, utility);
        }
        if self.columns.len() > MANY_COLUMNS {
            walk.foresee(count, utility, sure.map(|column| column.utility - utility).collect())?;
        }
        self.list_occurrences(|column| {
            column.beyond >= walk.bar(2, column.count)
                || S::BY_BASKET && column.utility >= walk.bar(1, column.count)
        });
        // From the highest, so that long itemsets come first and raise the bar of a top list.
        for (place, column) in self.columns.iter().enumerate().rev() {
            self.search_column(place, walk, scratch)?;
            if walk.must_take(column.count, count) {
                break;
            }
        }
        Ok(())
    }

    /// The rows with a column, each cut off before it.
    fn gather(&self, place: usize, holders: &mut Vec<Holder>) {
        let Column { count, end, .. } = self.columns[place];
        let occurrences = &self.occurrences[(end - count) as usize..end as usize];
        holders.clear();
        let bits = self.offset_bits();
        let farthest = (1 << bits) - 1;
        holders.extend(occurrences.iter().map(|&occurrence| {
            let row = self.rows[(occurrence >> bits) as usize];
            let mut line = row.start + (occurrence & farthest);
            if occurrence & farthest == farthest {
                let rest = &self.places[line as usize..row.end as usize];
                line += rest.partition_point(|&other| (other as usize) < place) as u32;
            }
            // Cache misses overlap in this loop, and would queue up in the next.
            std::hint::black_box((
                self.places[row.start as usize],
                self.utilities[row.start as usize],
            ));
            Holder { utility: row.utility + self.utilities[line as usize], end: line, ..row }
        }));
    }

    /// Copies the chosen columns of the gathered rows.
    fn project(&self, scratch: &mut Scratch, child: &mut Self) {
        let Scratch { holders, new_places, choice: Choice { kept, .. }, .. } = scratch;
        new_places.resize(new_places.len().max(self.columns.len()), DROPPED);
        (0..).zip(&*kept).for_each(|(new, &old)| new_places[old as usize] = new);
        child.columns.clear();
        child.columns.extend(kept.iter().map(|&old| Column::of(self.columns[old as usize].item)));
        child.rows.clear();
        let most = holders.iter().map(|row| row.lines().len().min(kept.len())).sum::<usize>() + 1;
        child.places.resize(most, 0);
        child.utilities.resize(most, Money::ZERO);
        let mut len = 0;
        for row in holders.iter() {
            let start = len;
            for (&old, &own) in self.places[row.lines()].iter().zip(&self.utilities[row.lines()]) {
                let new = new_places[old as usize];
                (child.places[len], child.utilities[len]) = (new, own);
                len += usize::from(new != DROPPED);
            }
            if len > start {
                child.rows.push(Holder { start: start as u32, end: len as u32, ..*row });
            }
        }
        child.places.truncate(len);
        child.utilities.truncate(len);
        kept.iter().for_each(|&old| new_places[old as usize] = DROPPED);
    }
}

#[test]
fn a_line_past_what_an_occurrence_can_say_is_found() {
    let (short, long) = (1 << 17, 20_000);
    let mut table = Table { columns: (0..long).map(Column::of).collect(), ..Table::default() };
    table.rows.extend((0..short).map(|start| Holder {
        start,
        end: start + 1,
        ..Holder::default()
    }));
    table.rows.push(Holder { start: short, end: short + long, ..Holder::default() });
    table.places = std::iter::repeat_n(0, short as usize).chain(0..long).collect();
    table.utilities = table.places.iter().map(|&place| Money(place.into())).collect();
    table.sum_columns(2);
    table.list_occurrences(|_| true);
    assert!(1 << table.offset_bits() < long);
    let mut holders = Vec::new();
    for place in 1..long {
        table.gather(place as usize, &mut holders);
        assert_eq!((holders[0].end, holders[0].utility), (short + place, Money(place.into())));
    }
}
