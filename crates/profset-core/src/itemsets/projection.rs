//! The baskets of one node, gathered end to end and counted, from which any layout is built.

use super::walk::Walk;
use crate::Item;

/// An item's number within one node. Items are numbered from 1, commonest first.
pub(super) type Local = u32;

/// Ends each row of cells. A dropped item is renumbered to it as well.
pub(super) const END: Local = 0;

/// A row of cells, or the start of one.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub start: u32,
    pub len: u32,
}

/// Cells are copied this many at a time, so arrays of them have this much room to spare.
pub(super) const STRIDE: usize = 8;

/// A frequent item of a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Column {
    pub item: Item,
    pub count: u32,
}

#[derive(Default)]
pub(super) struct Projection {
    cells: Vec<Local>,
    len: usize,
    /// The customer of each row, if customers are counted.
    pub customers: Vec<u32>,
    /// By the parent's numbers. All zero between uses.
    counts: Vec<u32>,
    /// The parent's numbers of the items that occur; after `classify`, of those in `columns`.
    seen: Vec<Local>,
    /// From the parent's numbers to this node's. All [`END`] between uses.
    renumbered: Vec<Local>,
    /// The candidates for adding, then the passed items, where they are watched.
    pub columns: Vec<Column>,
    pub candidates: usize,
}

impl Projection {
    /// The rows, in the parent's numbers.
    pub(super) fn cells(&self) -> &[Local] {
        &self.cells[..self.len]
    }

    /// Copies rows out of the parent's cells. A fixed stride spares a branch on each row's length.
    pub(super) fn gather(&mut self, from: &[Local], rows: &[Span]) {
        let needed = rows.iter().map(|row| row.len as usize + 1).sum::<usize>() + 2 * STRIDE;
        if self.cells.len() < needed {
            self.cells.resize(needed, END);
        }
        let mut at = 0;
        for row in rows {
            let (start, len) = (row.start as usize, row.len as usize);
            let (from, to) = (&from[start..], &mut self.cells[at..]);
            to[..2 * STRIDE].copy_from_slice(&from[..2 * STRIDE]);
            let mut done = 2 * STRIDE;
            while done < len {
                to[done..done + STRIDE].copy_from_slice(&from[done..done + STRIDE]);
                done += STRIDE;
            }
            to[len] = END;
            at += len + 1;
        }
        self.len = at;
    }

    /// Counts the items, whose numbers are below `bound`, and lists the frequent ones.
    pub(super) fn count(&mut self, bound: usize, min_count: u32, min_customers: u32) {
        if self.counts.len() < bound {
            self.counts.resize(bound, 0);
            self.renumbered.resize(bound, END);
        }
        let (cells, counts) = (&self.cells[..self.len], &mut self.counts[..bound]);
        self.seen.resize(bound.min(cells.len()) + 1, END);
        let mut found = 0;
        if bound < 2 * cells.len() {
            cells.iter().for_each(|&local| counts[local as usize] += 1);
            for (local, &count) in counts.iter().enumerate().skip(1) {
                self.seen[found] = local as Local;
                found += usize::from(count >= min_count);
            }
            self.seen.truncate(found);
        } else {
            for &local in cells {
                counts[local as usize] += 1;
                self.seen[found] = local;
                found += usize::from((counts[local as usize] == min_count) & (local != END));
            }
            self.seen.truncate(found);
            self.seen.sort_unstable();
        }
        if min_customers > 1 {
            let customers = distinct_customers(cells, &self.customers, &self.seen);
            let mut customers = customers.into_iter();
            self.seen.retain(|_| customers.next() >= Some(min_customers));
        }
    }

    /// Sorts the frequent items into perfect extensions, candidates and passed items, for the
    /// child that adds the item numbered `added`. False if a passed item is in every basket: then
    /// nothing here is closed.
    pub(super) fn classify(
        &mut self,
        parent: &[Column],
        added: Local,
        walk: &mut Walk<'_>,
    ) -> bool {
        let total = parent[added as usize - 1].count;
        let mut alive = true;
        self.columns.clear();
        self.candidates = 0;
        self.seen.retain(|&local| {
            let (item, count) = (parent[local as usize - 1].item, self.counts[local as usize]);
            if count < total {
                self.columns.push(Column { item, count });
                self.candidates += usize::from(local < added);
            } else if local < added {
                walk.add_perfect(item);
            } else if local > added {
                alive = false;
            }
            count < total
        });
        alive
    }

    /// Makes the counts ready for the next use.
    pub(super) fn clear_counts(&mut self, bound: usize) {
        if bound < 16 * self.len {
            self.counts[..bound].fill(0);
        } else {
            self.cells[..self.len].iter().for_each(|&local| self.counts[local as usize] = 0);
        }
    }

    /// Puts the commonest candidates first, which keeps the branches below small.
    pub(super) fn sort_candidates(&mut self) {
        let candidates = self.columns.iter().copied().zip(self.seen.iter().copied());
        let mut sorted: Vec<_> = candidates.take(self.candidates).collect();
        sorted.sort_unstable_by_key(|&(column, local)| (!column.count, local));
        for (place, (column, local)) in sorted.into_iter().enumerate() {
            (self.columns[place], self.seen[place]) = (column, local);
        }
    }

    /// Calls `build` with the cells and the map from their numbers to places in `columns`, from 1.
    pub(super) fn renumber<T>(&mut self, build: impl FnOnce(&Self, &[Local]) -> T) -> T {
        (1..).zip(&self.seen).for_each(|(new, &old)| self.renumbered[old as usize] = new);
        let built = build(self, &self.renumbered);
        self.seen.iter().for_each(|&old| self.renumbered[old as usize] = END);
        built
    }
}

/// For each of the ascending `wanted` items, its customers. One customer's rows are adjacent.
pub(super) fn distinct_customers(cells: &[Local], customers: &[u32], wanted: &[Local]) -> Vec<u32> {
    let mut tallies = vec![(0, None); wanted.len()];
    for (row, &customer) in cells.split(|&cell| cell == END).zip(customers) {
        for place in row.iter().filter_map(|local| wanted.binary_search(local).ok()) {
            let (distinct, last) = &mut tallies[place];
            *distinct += u32::from(last.replace(customer) != Some(customer));
        }
    }
    tallies.into_iter().map(|(distinct, _)| distinct).collect()
}
