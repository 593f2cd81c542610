//! The layout for sparse baskets: rows of items, and for each item the rows where it occurs. Its
//! cost follows the cells that are set, however many items and baskets there are.

use rayon::prelude::*;

use super::projection::{Column, END, Local, Projection, STRIDE, Span, distinct_customers};
use super::walk::{Flow, Walk};
use super::{Kind, Query, Scratch, Sink, bitsets, masks};
use crate::{Baskets, Control, Error, Item, Lists, NOBODY, Result};

pub(super) struct Sparse {
    /// The candidates for adding, then the passed items, where they are watched.
    pub columns: Vec<Column>,
    pub candidates: usize,
    /// Rows in ascending order, each closed by [`END`].
    cells: Vec<Local>,
    /// For each candidate, what its child needs of each row: the items before it, or the whole
    /// row where passed items are watched.
    occurrences: Lists<Span>,
    /// The customer of each occurrence, if customers are counted.
    customers: Vec<u32>,
}

impl Sparse {
    /// The node of the query's required items, which it adds to `walk`, and its count. `None` if
    /// they are not frequent.
    pub(super) fn root<S: Sink>(
        baskets: &Baskets,
        query: &Query,
        walk: &mut Walk<'_, S>,
        control: &Control,
    ) -> Result<Option<(Self, u32)>> {
        let (rows, customers) = root_rows(baskets, query);
        let enough_customers = customers.chunk_by(u32::eq).count() >= query.min_customers as usize;
        if rows.len() < walk.min_count as usize
            || (query.min_customers > 1 && !enough_customers)
            || query.containing.iter().any(|item| query.without.contains(item))
        {
            return Ok(None);
        }
        let mut counts = if rows.len() == baskets.len() {
            baskets.item_counts().to_vec()
        } else {
            let mut counts = vec![0; baskets.item_count()];
            let items = rows.iter().flat_map(|&row| baskets.items(row as usize));
            items.for_each(|&item| counts[item as usize] += 1);
            counts
        };
        query.containing.iter().chain(&query.without).for_each(|&item| counts[item as usize] = 0);
        query.containing.iter().for_each(|&item| _ = walk.enter(item));

        let total = rows.len() as u32;
        let mut columns = Vec::new();
        for (item, count) in (0..).zip(counts) {
            if count == total {
                walk.add_perfect(item);
            } else if count >= walk.min_count {
                columns.push(Column { item, count });
            }
        }
        columns.sort_unstable_by_key(|column| (!column.count, column.item));
        let size = columns.iter().map(|column| u64::from(column.count)).sum::<u64>();
        if size + u64::from(total) >= u64::from(u32::MAX) {
            return Err(Error::TooLarge("the input has too many lines to search at once".into()));
        }
        control.require_memory(size * 12 + u64::from(total) * 4, "searching for itemsets")?;

        let mut cells = root_cells(baskets, &rows, &columns);
        if query.min_customers > 1 {
            let all = Vec::from_iter(1..=columns.len() as Local);
            let mut distinct = distinct_customers(&cells, &customers, &all).into_iter();
            columns.retain(|_| distinct.next() >= Some(query.min_customers));
            cells = root_cells(baskets, &rows, &columns);
        }
        control.check()?;
        let (candidates, whole_rows) = (columns.len(), walk.watches_passed_items());
        Ok(Some((Self::index(columns, candidates, cells, &customers, whole_rows), total)))
    }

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

    fn index(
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
                *slot += usize::from(local != END);
                start = if local == END { at + 1 } else { start };
            }
        }
        spans.pop();
        cells.resize(cells.len() + 2 * STRIDE, END);
        Self {
            columns,
            candidates,
            cells,
            occurrences: Lists::from_parts(starts, spans),
            customers,
        }
    }

    /// The cells that the child of a candidate has to read.
    pub(super) fn child_size(&self, candidate: usize) -> usize {
        self.occurrences[candidate].iter().map(|span| span.len as usize + 1).sum()
    }

    /// Gathers and counts the child of a candidate that `walk` has entered. False if nothing in it
    /// is wanted.
    pub(super) fn project<S: Sink>(
        &self,
        candidate: usize,
        walk: &mut Walk<'_, S>,
        projection: &mut Projection,
    ) -> bool {
        let added = candidate as Local + 1;
        let bound = 1 + if walk.watches_passed_items() { self.columns.len() } else { candidate };
        projection.gather(&self.cells, &self.occurrences[candidate]);
        projection.customers.clear();
        if let Some(customers) = self.customers.get(self.occurrences.span(candidate)) {
            projection.customers.extend_from_slice(customers);
        }
        projection.count(bound, walk.min_count, walk.min_customers);
        let alive = projection.classify(&self.columns, added, walk);
        projection.clear_counts(bound);
        alive
    }

    /// Searches the children of some candidates.
    pub(super) fn search<S: Sink>(
        &self,
        candidates: impl Iterator<Item = usize>,
        walk: &mut Walk<'_, S>,
        scratch: &mut Scratch,
    ) -> Flow {
        for candidate in candidates {
            let Column { item, count } = self.columns[candidate];
            if walk.children_are_leaves() || (candidate == 0 && walk.kind == Kind::All) {
                walk.report_leaf(item, count)?;
                continue;
            }
            walk.check()?;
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
fn descend<S: Sink>(count: u32, walk: &mut Walk<'_, S>, scratch: &mut Scratch) -> Flow {
    let projection = &mut scratch.projection;
    let (candidates, columns) = (projection.candidates, projection.columns.len());
    if !walk.wants_children(candidates) {
        return Ok(());
    }
    if walk.children_are_leaves() || (candidates == 1 && walk.kind == Kind::All) {
        return projection.columns.iter().try_for_each(|c| walk.report_leaf(c.item, c.count));
    }
    // Only the sparse layout knows whose baskets it holds.
    if walk.min_customers <= 1 {
        let cells = |columns: &[Column]| columns.iter().map(|c| f64::from(c.count)).sum::<f64>();
        let row_len = cells(&projection.columns) / f64::from(count);
        let sparse_cost = cells(&projection.columns[..candidates]) * (2.0 + row_len);
        let pairs = candidates as f64 * (columns as f64 - candidates as f64 / 2.0);
        let bitset_cost = pairs * (1.0 + f64::from(count) / 128.0);
        let mergeable = columns <= masks::MAX_COLUMNS && walk.kind != Kind::Maximal;
        if mergeable && count > masks::MIN_ROWS && row_len * 4.0 > columns as f64 {
            return masks::search(projection, walk, &mut scratch.masks);
        }
        if bitset_cost < 2.0 * sparse_cost {
            return bitsets::search(projection, count, walk, &mut scratch.bitsets);
        }
    }
    Sparse::of(projection, walk.watches_passed_items()).search(0..candidates, walk, scratch)
}

/// The baskets that can hold a wanted itemset and, if customers are counted, the customer of each,
/// with one customer's baskets adjacent.
fn root_rows(baskets: &Baskets, query: &Query) -> (Vec<u32>, Vec<u32>) {
    let wanted = |&row: &u32| {
        let items = baskets.items(row as usize);
        let holds = |item: &Item| items.binary_search(item).is_ok();
        (query.min_len <= 1 || items.len() >= query.min_len) && query.containing.iter().all(holds)
    };
    let mut rows: Vec<u32> = (0..baskets.len() as u32).filter(wanted).collect();
    if query.min_customers <= 1 {
        return (rows, Vec::new());
    }
    let customer = |row: u32| match baskets.customers().map_or(NOBODY, |all| all[row as usize]) {
        NOBODY => baskets.customer_count() as u32 + row,
        customer => customer,
    };
    rows.sort_by_key(|&row| customer(row));
    let customers = rows.iter().map(|&row| customer(row)).collect();
    (rows, customers)
}

fn root_cells(baskets: &Baskets, rows: &[u32], columns: &[Column]) -> Vec<Local> {
    let mut locals = vec![END; baskets.item_count()];
    (1..).zip(columns).for_each(|(local, column)| locals[column.item as usize] = local);
    let convert = |rows: &[u32]| {
        let size = rows.iter().map(|&row| baskets.items(row as usize).len() + 1).sum();
        let (mut cells, mut len) = (vec![END; size], 0);
        for &row in rows {
            let start = len;
            for &item in baskets.items(row as usize) {
                cells[len] = locals[item as usize];
                len += usize::from(cells[len] != END);
            }
            cells[start..len].sort_unstable();
            cells[len] = END;
            len += 1;
        }
        cells.truncate(len);
        cells
    };
    let chunks: Vec<_> = rows.par_chunks(1 << 12).map(convert).collect();
    let mut cells = Vec::with_capacity(chunks.iter().map(Vec::len).sum::<usize>() + 2 * STRIDE);
    chunks.into_iter().for_each(|chunk| cells.extend(chunk));
    cells
}
