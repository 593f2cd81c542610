//! Baskets over few items as bit masks, where equal baskets merge.
//!
//! Rows fall by mask, so those with the highest item come first. They are the rows of that item's
//! child; then they lose the item and merge into the rest, and the table shrinks as it goes.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::sparse::Table;
use super::walk::{Line, Walk};
use super::{Sink, gain};
use crate::{Item, Money, Result, bits};

/// Utilities are added this many at a time.
const LANES: usize = 4;

/// The most utilities that a table may spread out to.
const MAX_CELLS: usize = 1 << 24;

/// Whether a table is better searched as masks, by a path with `room` for more items.
pub(super) fn suits(table: &Table, room: usize) -> bool {
    let (width, cells) = (table.columns.len(), table.columns.len() * table.rows.len());
    // The bounds here do not know of a length limit.
    let is_free = room >= width.min(6);
    is_free && cells <= MAX_CELLS && (width <= 8 || width <= 64 && cells <= 3 * table.places.len())
}

#[derive(Clone, Copy)]
struct Row {
    mask: u64,
    count: u32,
    /// Where its utilities start. They never change, so a child can share them.
    at: u32,
    /// What the path earns.
    utility: Money,
    /// No less than the path earns with any choice of the row's items.
    reach: Money,
}

/// One thread's working memory.
#[derive(Default)]
pub(super) struct Dense {
    items: Vec<Item>,
    utilities: Vec<[Money; LANES]>,
    spare: Vec<Vec<Row>>,
    row_of: HashMap<u64, u32>,
    lines: Vec<Line>,
}

impl Dense {
    /// Searches below a path that is in `count` baskets.
    pub(super) fn search_table<S: Sink>(
        &mut self,
        table: &Table,
        count: u32,
        walk: &mut Walk<'_, '_, S>,
    ) -> Result<()> {
        self.items.clear();
        self.items.extend(table.columns.iter().map(|column| column.item));
        self.utilities.clear();
        self.row_of.clear();
        let mut rows = self.spare.pop().unwrap_or_default();
        rows.clear();
        for holder in &table.rows {
            let places = &table.places[holder.lines()];
            let mask = places.iter().fold(0u64, |mask, &place| mask | 1 << place);
            let number = *self.row_of.entry(mask).or_insert_with(|| {
                let (at, none) = (self.utilities.len(), Money::ZERO);
                self.utilities.resize(at + blocks(mask), [none; LANES]);
                rows.push(Row { mask, count: 0, at: at as u32, utility: none, reach: none });
                rows.len() as u32 - 1
            });
            let row = &mut rows[number as usize];
            row.count += 1;
            row.utility += holder.utility;
            row.reach += holder.utility;
            let utilities = self.utilities[row.at as usize..].as_flattened_mut();
            for (&place, &own) in places.iter().zip(&table.utilities[holder.lines()]) {
                utilities[place as usize] += own;
                row.reach += gain(own);
            }
        }
        rows.sort_unstable_by_key(|row| Reverse(row.mask));
        self.search(&mut rows, count, walk)?;
        self.spare.push(rows);
        Ok(())
    }

    #[inline(always)]
    fn utility(&self, row: &Row, place: u32) -> Money {
        self.utilities.as_flattened()[row.at as usize * LANES + place as usize]
    }

    /// Uses up `rows`, none of which is empty.
    fn search<S: Sink>(
        &mut self,
        rows: &mut Vec<Row>,
        path_count: u32,
        walk: &mut Walk<'_, '_, S>,
    ) -> Result<()> {
        let (mut other, mark) = (self.spare.pop().unwrap_or_default(), self.utilities.len());
        while let Some(first) = rows.first() {
            if rows.len() == 1 {
                self.search_row(first, walk)?;
                break;
            }
            let place = first.mask.ilog2();
            let (bit, mut split) = (1 << place, 0);
            let (mut count, mut utility, mut beyond) = (0, Money::ZERO, Money::ZERO);
            other.clear();
            for row in rows.iter_mut().take_while(|row| row.mask >= bit) {
                let own = self.utility(row, place);
                row.mask ^= bit;
                row.reach -= gain(own);
                count += row.count;
                utility += row.utility + own;
                // Only the last of these rows can be left empty.
                if row.mask != 0 {
                    beyond += gain(row.reach + own);
                    other.push(Row { utility: row.utility + own, reach: row.reach + own, ..*row });
                }
                split += 1;
            }
            walk.spend(4 + 2 * rows.len())?;
            let (with, without) = (other.len(), split..rows.len());
            let goes_on = with > 0 && beyond >= walk.bar(2, count);
            if goes_on || utility >= walk.bar(1, count) {
                walk.path.push(self.items[place as usize]);
                if walk.visit(count, utility, &[])? && goes_on {
                    self.search(&mut other, count, walk)?;
                }
                walk.path.pop();
            }
            let (with, without) = (&rows[..with], &rows[without]);
            let (mut left, mut reach) = (0, Money::ZERO);
            for row in with.iter().chain(without) {
                (left, reach) = (left + row.count, reach + gain(row.reach));
            }
            if reach < walk.bar(1, left)
                || walk.must_take(count, path_count)
                || !walk.is_long_with(place as usize)
            {
                break;
            }
            self.merge(with, without, &mut other);
            std::mem::swap(rows, &mut other);
        }
        self.utilities.truncate(mark);
        self.spare.push(other);
        Ok(())
    }

    fn search_row<S: Sink>(&mut self, row: &Row, walk: &mut Walk<'_, '_, S>) -> Result<()> {
        let mut lines = std::mem::take(&mut self.lines);
        let line = |place| Line::new(self.items[place as usize], self.utility(row, place));
        lines.clear();
        lines.extend(bits::set_in(row.mask).map(line));
        walk.subsets(&mut lines, row.count, row.utility)?;
        self.lines = lines;
        Ok(())
    }

    #[inline(always)]
    fn merge(&mut self, mut these: &[Row], mut those: &[Row], merged: &mut Vec<Row>) {
        merged.clear();
        while let ([a, after_a @ ..], [b, after_b @ ..]) = (these, those) {
            if a.mask != b.mask {
                merged.push(if a.mask > b.mask { *a } else { *b });
                (these, those) = if a.mask > b.mask { (after_a, those) } else { (these, after_b) };
                continue;
            }
            merged.push(Row {
                mask: a.mask,
                count: a.count + b.count,
                at: self.utilities.len() as u32,
                utility: a.utility + b.utility,
                reach: a.reach + b.reach,
            });
            for block in 0..blocks(a.mask) {
                let [a, b] = [a, b].map(|row| self.utilities[row.at as usize + block]);
                self.utilities.push(std::array::from_fn(|lane| a[lane] + b[lane]));
            }
            (these, those) = (after_a, after_b);
        }
        merged.extend_from_slice(if these.is_empty() { those } else { these });
    }
}

/// The blocks that hold the utilities of a row.
#[inline(always)]
fn blocks(mask: u64) -> usize {
    mask.ilog2() as usize / LANES + 1
}
