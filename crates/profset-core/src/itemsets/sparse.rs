//! The layout for sparse baskets: rows of items, and for each item the rows where it occurs. Its
//! cost follows the cells that are set, however many items and baskets there are.

use std::ops::Range;

use super::projection::{Column, END, Local, Projection, STRIDE, Span};
use super::walk::{Flow, Walk};
use super::{Kind, Scratch, bitsets, masks};

pub(super) struct Sparse {
    /// The candidates for adding, then the passed items, where they are watched.
    pub columns: Vec<Column>,
    pub candidates: usize,
    /// Rows in ascending order, each closed by [`END`].
    cells: Vec<Local>,
    /// For each candidate, what its child needs of each row: the items before it, or the whole
    /// row where passed items are watched. Rows of which it needs nothing may be left out.
    occurrences: Vec<Span>,
    /// Where each candidate's occurrences lie.
    places: Vec<Range<usize>>,
    /// The customer of each occurrence, if customers are counted.
    customers: Vec<u32>,
}

impl Sparse {
    /// The node that `projection` holds.
    pub(super) fn of(projection: &mut Projection, whole_rows: bool) -> Self {
        projection.renumber(|projection, renumbered| {
            let mut cells = Vec::with_capacity(projection.cells().len() + 2 * STRIDE);
            cells.resize(projection.cells().len(), END);
            let mut len = 0;
            for &old in projection.cells() {
                cells[len] = renumbered[old as usize];
                len += usize::from((cells[len] != END) | (old == END));
            }
            cells.truncate(len);
            let Projection { columns, candidates, customers, .. } = projection;
            Self::index(columns.clone(), *candidates, cells, customers, whole_rows)
        })
    }

    /// Finds the occurrences in `cells`, whose rows belong to `row_customers` if any are given.
    pub(super) fn index(
        columns: Vec<Column>,
        candidates: usize,
        mut cells: Vec<Local>,
        row_customers: &[u32],
        whole_rows: bool,
    ) -> Self {
        // Slot 0 takes what is no candidate, so that the usual loop needs no branch.
        let mut next = Vec::with_capacity(candidates + 2);
        next.extend([0, 0]);
        for column in &columns[..candidates] {
            next.push(next[next.len() - 1] + column.count as usize);
        }
        let (starts, total) = (next[1..].to_vec(), next[candidates + 1]);
        let mut spans = vec![Span::default(); total + 1];
        let mut customers = vec![0; if row_customers.is_empty() { 0 } else { total }];
        if whole_rows || !customers.is_empty() {
            let mut start = 0;
            for (number, row) in cells.split(|&cell| cell == END).enumerate() {
                let row_candidates = row.iter().take_while(|&&local| local as usize <= candidates);
                for (before, &local) in row_candidates.enumerate() {
                    let slot = &mut next[local as usize];
                    let len = if whole_rows { row.len() } else { before } as u32;
                    spans[*slot] = Span { start, len };
                    if let Some(customer) = customers.get_mut(*slot) {
                        *customer = row_customers[number];
                    }
                    *slot += 1;
                }
                start += row.len() as u32 + 1;
            }
        } else {
            let mut start = 0;
            next[0] = total;
            for (at, &local) in (0..).zip(&cells) {
                let slot = &mut next[local as usize];
                spans[*slot] = Span { start, len: at - start };
                *slot += usize::from((local != END) & (at != start));
                start = if local == END { at + 1 } else { start };
            }
        }
        cells.resize(cells.len() + 2 * STRIDE, END);
        let places = starts.into_iter().zip(&next[1..=candidates]).map(|(start, &end)| start..end);
        Self { columns, candidates, cells, occurrences: spans, places: places.collect(), customers }
    }

    fn occurrences(&self, candidate: usize) -> &[Span] {
        &self.occurrences[self.places[candidate].clone()]
    }

    /// The cells that the child of a candidate has to read.
    pub(super) fn child_size(&self, candidate: usize) -> usize {
        let cells = self.occurrences(candidate).iter().map(|span| span.len as usize);
        cells.sum::<usize>() + self.columns[candidate].count as usize
    }

    /// Gathers and counts the child of a candidate that `walk` has entered. False if nothing in it
    /// is wanted.
    pub(super) fn project(
        &self,
        candidate: usize,
        walk: &mut Walk<'_>,
        projection: &mut Projection,
    ) -> bool {
        let added = candidate as Local + 1;
        let bound = 1 + if walk.watches_passed_items() { self.columns.len() } else { candidate };
        projection.gather(&self.cells, self.occurrences(candidate));
        projection.customers.clear();
        if let Some(customers) = self.customers.get(self.places[candidate].clone()) {
            projection.customers.extend_from_slice(customers);
        }
        projection.count(bound, walk.min_count, walk.min_customers);
        let alive = projection.classify(&self.columns, added, walk);
        projection.clear_counts(bound);
        alive
    }

    /// Searches the children of some candidates.
    pub(super) fn search(
        &self,
        candidates: impl Iterator<Item = usize>,
        walk: &mut Walk<'_>,
        scratch: &mut Scratch,
    ) -> Flow {
        for candidate in candidates {
            let Column { item, count } = self.columns[candidate];
            if walk.children_are_leaves() || (candidate == 0 && walk.kind == Kind::All) {
                walk.report_leaf(item, count)?;
                continue;
            }
            walk.check()?;
            if count < walk.min_count {
                continue;
            }
            let mark = walk.enter(item);
            if self.project(candidate, walk, &mut scratch.projection) {
                walk.report(count, !scratch.projection.columns.is_empty())?;
                descend(count, walk, scratch)?;
            }
            walk.leave(mark);
        }
        Ok(())
    }
}

/// Searches below the node in `scratch`, in the layout that should cost least.
fn descend(count: u32, walk: &mut Walk<'_>, scratch: &mut Scratch) -> Flow {
    let projection = &mut scratch.projection;
    let (candidates, columns) = (projection.candidates, projection.columns.len());
    if !walk.wants_children(candidates) {
        return Ok(());
    }
    if walk.children_are_leaves() || (candidates == 1 && walk.kind == Kind::All) {
        return projection.columns.iter().try_for_each(|c| walk.report_leaf(c.item, c.count));
    }
    // Only the sparse layout knows whose baskets it holds. The factors are from benchmarks, where
    // halving or doubling any of them changes little.
    if walk.min_customers <= 1 {
        let cells = |columns: &[Column]| columns.iter().map(|c| f64::from(c.count)).sum::<f64>();
        let row_len = cells(&projection.columns) / f64::from(count);
        let sparse_cost = cells(&projection.columns[..candidates]) * (2.0 + row_len);
        let pairs = candidates as f64 * (columns as f64 - candidates as f64 / 2.0);
        let bitset_cost = pairs * (1.0 + f64::from(count) / 128.0);
        let mergeable = columns <= masks::MAX_COLUMNS && walk.kind != Kind::Maximal;
        if mergeable && count > masks::MIN_ROWS && row_len * 3.0 > columns as f64 {
            return masks::search(projection, count, walk, &mut scratch.masks);
        }
        if bitset_cost < 1.5 * sparse_cost {
            return bitsets::search(projection, count, walk, &mut scratch.bitsets);
        }
    }
    Sparse::of(projection, walk.watches_passed_items()).search(0..candidates, walk, scratch)
}
