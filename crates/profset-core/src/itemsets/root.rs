//! The top of the search: the baskets, cut down to their frequent items, commonest first.

use rayon::prelude::*;

use super::Query;
use super::projection::{Column, END, Local, STRIDE, distinct_customers};
use super::sparse::Sparse;
use super::walk::Walk;
use crate::{Baskets, Control, Error, Item, Lists, NOBODY, Result};

/// The node of the query's required items, which it adds to `walk`, and its count. `None` if
/// they are not frequent.
pub(super) fn root(
    baskets: &Baskets,
    query: &Query,
    walk: &mut Walk<'_>,
    control: &Control,
) -> Result<Option<(Sparse, u32)>> {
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
        // A group's baskets were chosen by their items, so an item in all of them proves nothing.
        if count == total && baskets.group().is_none() {
            walk.add_perfect(item);
        } else if count >= walk.min_count {
            columns.push(Column { item, count });
        }
    }
    match baskets.group() {
        Some(group) => columns.sort_unstable_by_key(|column| !group.places[column.item as usize]),
        None => columns.sort_unstable_by_key(|column| (!column.count, column.item)),
    }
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
    drop(rows);
    control.check()?;
    let (candidates, whole_rows) = (columns.len(), walk.watches_passed_items());
    Ok(Some((Sparse::index(columns, candidates, cells, &customers, whole_rows), total)))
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

/// The rows as cells, each in ascending order.
fn root_cells(baskets: &Baskets, rows: &[u32], columns: &[Column]) -> Vec<Local> {
    let mut locals = vec![END; baskets.item_count()];
    (1..).zip(columns).for_each(|(local, column)| locals[column.item as usize] = local);
    let convert = |rows: &[u32]| {
        let size = rows.iter().map(|&row| baskets.items(row as usize).len()).sum();
        let (mut kept, mut len) = (vec![(END, 0); size], 0);
        let mut next = Vec::with_capacity(rows.len());
        for (number, &row) in (0u32..).zip(rows) {
            next.push(len as u32 + number);
            for &item in baskets.items(row as usize) {
                kept[len] = (locals[item as usize], number);
                len += usize::from(kept[len].0 != END);
            }
        }
        // A counting sort of all rows at once. Sorting each would mispredict at every cell.
        let by_item = kept[..len].iter().map(|&cell| (cell.0 as usize, cell));
        let mut cells = vec![END; len + rows.len()];
        for &(local, row) in Lists::grouped(columns.len() + 1, by_item).values() {
            cells[next[row as usize] as usize] = local;
            next[row as usize] += 1;
        }
        cells
    };
    let chunks: Vec<_> = rows.par_chunks((columns.len() / 4).max(1 << 12)).map(convert).collect();
    let mut cells = Vec::with_capacity(chunks.iter().map(Vec::len).sum::<usize>() + 2 * STRIDE);
    chunks.into_iter().for_each(|chunk| cells.extend(chunk));
    cells
}
