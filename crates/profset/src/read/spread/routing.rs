//! Bringing the lines of each basket, and the baskets of each customer, into one part.

use std::cmp::Ordering;

use arrow_array::{RecordBatch, UInt32Array};
use foldhash::{HashMap, HashSet};
use profset_core::{Lists, mix};
use serde::{Deserialize, Serialize};

use crate::read::plan::{Items, Plan, Role};
use crate::read::source::Typed;
use crate::read::values::Cell;
use crate::{Error, Result};

/// Columns are by their place among those that the plan reads. A row's part follows from its
/// values alone, so a task that is run again sends it to the same one.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Routing {
    parts: u32,
    /// Empty unless several rows make a basket that has an id.
    basket: Vec<usize>,
    customer: Option<usize>,
    quantity: Option<usize>,
}

impl Routing {
    pub(super) fn new(plan: &Plan, parts: u32) -> Self {
        let read = plan.columns();
        let places = |role| plan.roles.all(role).filter_map(|it| read.binary_search(&it).ok());
        Self {
            parts,
            basket: places(Role::Basket).filter(|_| matches!(plan.items, Items::Line)).collect(),
            customer: places(Role::Customer).next(),
            quantity: places(Role::Quantity).next(),
        }
    }

    /// Whether rows go by their basket first. Some exports name the customer on one line only.
    pub fn has_two_legs(&self) -> bool {
        !self.basket.is_empty() && self.customer.is_some()
    }

    /// The rows of each part that gets any. On the `second` leg they hold whole baskets.
    pub fn deal(&self, lines: &RecordBatch, second: bool) -> Result<Vec<(u32, RecordBatch)>> {
        let keys = if second { self.owners(lines)?.0 } else { self.keys(lines)? };
        let part = |key: u64| ((u128::from(key) * u128::from(self.parts)) >> 64) as usize;
        let rows = keys.iter().zip(0u32..).map(|(&key, row)| (part(key), row));
        let rows = Lists::grouped(self.parts as usize, rows);
        let parts = (0..).zip(rows.iter()).filter(|(_, rows)| !rows.is_empty());
        parts.map(|(part, rows)| Ok((part, taken(lines, rows.to_vec())?))).collect()
    }

    /// A part's rows, in the order of their baskets and customers wherever order could matter: among
    /// those of a customer who has a return or a basket in common with another.
    pub fn ordered(&self, lines: RecordBatch) -> Result<RecordBatch> {
        if !self.has_two_legs() {
            return Ok(lines);
        }
        let (owners, mut odd) = self.owners(&lines)?;
        for column in typed(&lines, self.quantity.into_iter())? {
            odd.extend(
                (0..owners.len())
                    .filter(|&row| may_be_negative(column.get(row)))
                    .map(|row| owners[row]),
            );
        }
        if odd.is_empty() {
            return Ok(lines);
        }
        let columns = typed(&lines, self.basket.iter().copied().chain(self.customer))?;
        let (mut sorted, mut rows): (Vec<_>, Vec<_>) =
            owners.into_iter().zip(0u32..).partition(|(owner, _)| odd.contains(owner));
        sorted.sort_unstable_by(|&(owner, a), &(other, b)| {
            let mut orders =
                columns.iter().map(|it| compare(it.get(a as usize), it.get(b as usize)));
            owner.cmp(&other).then_with(|| orders.find(|it| it.is_ne()).unwrap_or(Ordering::Equal))
        });
        rows.extend(sorted);
        taken(&lines, rows.into_iter().map(|(_, row)| row).collect())
    }

    /// A hash of each row's basket, or else of its customer. A row without goes by all its values,
    /// so that such rows do not crowd one part.
    fn keys(&self, lines: &RecordBatch) -> Result<Vec<u64>> {
        let key = match self.basket[..] {
            [] => typed(lines, self.customer.into_iter())?,
            _ => typed(lines, self.basket.iter().copied())?,
        };
        let lacks = |row| key.is_empty() || key.iter().any(|column| column.get(row).is_missing());
        let is_any_lacking = (0..lines.num_rows()).any(lacks);
        let all = typed(lines, (0..lines.num_columns()).filter(|_| is_any_lacking))?;
        let of_row = |row| match is_any_lacking && lacks(row) {
            true => all.iter().flat_map(|it| it.list(row).chain([it.get(row)])).fold(0, hashed),
            false => key.iter().map(|column| column.get(row)).fold(0, hashed),
        };
        Ok((0..lines.num_rows()).map(of_row).collect())
    }

    /// A hash of the customer of each row's basket, or of the basket if it has none; and those of
    /// the customers who share a basket with another. The least customer of a basket has it.
    fn owners(&self, lines: &RecordBatch) -> Result<(Vec<u64>, HashSet<u64>)> {
        let mut keys = self.keys(lines)?;
        let Some(column) =
            typed(lines, self.customer.into_iter())?.pop().filter(|_| self.has_two_legs())
        else {
            return Ok((keys, HashSet::default()));
        };
        let mut customers = HashMap::<u64, (Cell<'_>, bool)>::default();
        let mut last = None;
        for (row, &key) in keys.iter().enumerate() {
            let cell = column.get(row);
            if last.replace((key, cell)) != Some((key, cell)) && !cell.is_missing() {
                let (least, is_shared) = customers.entry(key).or_insert((cell, false));
                *is_shared |= *least != cell;
                *least = std::cmp::min_by(*least, cell, |a, b| compare(*a, *b));
            }
        }
        for same in keys.chunk_by_mut(|a, b| a == b) {
            same.fill(customers.get(&same[0]).map_or(same[0], |&(cell, _)| hashed(0, cell)));
        }
        let shared = customers.into_values().filter(|&(_, is_shared)| is_shared);
        Ok((keys, shared.map(|(cell, _)| hashed(0, cell)).collect()))
    }
}

fn typed(lines: &RecordBatch, columns: impl Iterator<Item = usize>) -> Result<Vec<Typed>> {
    columns.map(|at| Typed::new(lines.column(at)).map_err(Error::internal)).collect()
}

fn taken(lines: &RecordBatch, rows: Vec<u32>) -> Result<RecordBatch> {
    arrow_select::take::take_record_batch(lines, &UInt32Array::from(rows)).map_err(Error::internal)
}

fn hashed(hash: u64, cell: Cell<'_>) -> u64 {
    let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    match cell {
        Cell::Blank => mix(hash, 0),
        Cell::Text(text) => text.chunks(8).map(word).fold(mix(hash, text.len() as u64), mix),
        Cell::Int(number) | Cell::Time(number) => mix(mix(hash, 1), number as u64),
        Cell::Float(number) => mix(mix(hash, 2), number.to_bits()),
    }
}

/// The order of two cells of one column. Blanks come first.
fn compare(a: Cell<'_>, b: Cell<'_>) -> Ordering {
    match (a, b) {
        (Cell::Text(a), Cell::Text(b)) => a.cmp(b),
        (Cell::Int(a), Cell::Int(b)) | (Cell::Time(a), Cell::Time(b)) => a.cmp(&b),
        (Cell::Float(a), Cell::Float(b)) => a.total_cmp(&b),
        _ => b.is_blank().cmp(&a.is_blank()),
    }
}

fn may_be_negative(cell: Cell<'_>) -> bool {
    match cell {
        Cell::Int(number) => number < 0,
        Cell::Float(number) => number < 0.0,
        Cell::Text(text) => !text.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',')),
        Cell::Blank | Cell::Time(_) => false,
    }
}
