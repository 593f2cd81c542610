//! The first table of a search.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::choice::Reach;
use super::sparse::{Column, Holder, Table};
use super::{Query, gain};
use crate::itemsets::Kind;
use crate::{Baskets, Control, Item, Money, Result};

/// The rank of an item that is never added to a path.
pub(super) const UNRANKED: u32 = u32::MAX;

/// Rows that one thread fills at a time.
const CHUNK: usize = 1 << 11;

/// A line's column, utility and occurrence.
const BYTES_A_LINE: u64 = 16;

pub(super) struct Root {
    pub table: Table,
    /// Each item's column.
    pub ranks: Vec<u32>,
    /// The count and utility of the required items alone.
    pub count: u32,
    pub utility: Money,
}

impl Root {
    pub(super) fn new(baskets: &Baskets, query: &Query, control: &Control) -> Result<Self> {
        let required = &query.itemsets.containing;
        let room = query.itemsets.max_len.saturating_sub(required.len());
        let mut rows = holders(baskets, required);
        let (count, utility) = (rows.len() as u32, rows.iter().map(|row| row.utility).sum());
        // A closed itemset is told by its true count, even where it is too short to be wanted.
        if query.itemsets.kind == Kind::All && query.itemsets.min_len > 1 {
            let is_long =
                |row: &&Holder| baskets.items(row.basket as usize).len() >= query.itemsets.min_len;
            rows = rows.iter().filter(is_long).copied().collect();
        }
        let items = ranked_items(baskets, query, &rows, room);
        let mut ranks = vec![UNRANKED; baskets.item_count()];
        (0..).zip(&items).for_each(|(rank, &item)| ranks[item as usize] = rank);
        control.check()?;

        rows.par_iter_mut().with_min_len(CHUNK).for_each(|row| {
            let items = baskets.items(row.basket as usize).iter();
            row.end = items.filter(|&&item| ranks[item as usize] != UNRANKED).count() as u32;
        });
        rows.retain(|row| row.end > 0);
        let mut lines = 0;
        for row in &mut rows {
            (row.start, row.end) = (lines, lines + row.end);
            lines = row.end;
        }
        control.require_memory(u64::from(lines) * BYTES_A_LINE, "indexing the baskets")?;
        let mut table = Table::default();
        table.columns = items.into_iter().map(Column::of).collect();
        table.rows = rows;
        fill(&mut table, lines as usize, baskets, &ranks, control)?;
        table.sum_columns(room);
        control.check()?;
        table.list_occurrences(|column| column.beyond.max(column.utility) >= query.min_utility);
        Ok(Self { table, ranks, count, utility })
    }
}

pub(super) fn holders(baskets: &Baskets, required: &[Item]) -> Vec<Holder> {
    let holder = |basket: usize| {
        let line =
            |item| Some(baskets.utilities(basket)[baskets.items(basket).binary_search(item).ok()?]);
        let utility = required.iter().map(line).sum::<Option<Money>>()?;
        Some(Holder { basket: basket as u32, utility, ..Holder::default() })
    };
    let mut holders = Vec::with_capacity(if required.is_empty() { baskets.len() } else { 0 });
    holders.extend((0..baskets.len()).filter_map(holder));
    holders
}

/// The items that can be part of a wanted itemset, those with the richest baskets first.
fn ranked_items(baskets: &Baskets, query: &Query, rows: &[Holder], room: usize) -> Vec<Item> {
    let tally = |rows: &[Holder]| {
        let mut tallies = vec![(0, Money::ZERO); baskets.item_count()];
        for row in rows {
            let utilities = baskets.utilities(row.basket as usize);
            let reach = utilities.iter().fold(Reach::new(room), Reach::with);
            for (&item, &own) in baskets.items(row.basket as usize).iter().zip(utilities) {
                let (count, bound) = &mut tallies[item as usize];
                *count += 1;
                *bound += gain(row.utility + own + reach.besides(own));
            }
        }
        tallies
    };
    let add = |mut sums: Vec<(u32, Money)>, more: Vec<(u32, Money)>| {
        sums.iter_mut().zip(more).for_each(|(sum, more)| *sum = (sum.0 + more.0, sum.1 + more.1));
        sums
    };
    let share = rows.len().div_ceil(rayon::current_num_threads()).max(4 * CHUNK);
    let Some(mut tallies) = rows.par_chunks(share).map(tally).reduce_with(add) else {
        return Vec::new();
    };
    let limits = &query.itemsets;
    limits.containing.iter().chain(&limits.without).for_each(|&item| tallies[item as usize].0 = 0);
    let mut items: Vec<Item> = (0..)
        .zip(&tallies)
        .filter(|&(_, &(count, bound))| count >= limits.min_count && bound >= query.min_utility)
        .map(|(item, _)| item)
        .collect();
    match baskets.group() {
        Some(group) => items.sort_unstable_by_key(|&item| Reverse(group.places[item as usize])),
        None => items.sort_unstable_by_key(|&item| (Reverse(tallies[item as usize].1), item)),
    }
    items
}

/// Writes the ranked lines of each row, in order.
fn fill(
    table: &mut Table,
    lines: usize,
    baskets: &Baskets,
    ranks: &[u32],
    control: &Control,
) -> Result<()> {
    (table.places, table.utilities) = (vec![0; lines], vec![Money::ZERO; lines]);
    let (mut places, mut utilities) = (&mut table.places[..], &mut table.utilities[..]);
    let chunks = table.rows.chunks(CHUNK).filter_map(|rows| {
        let len = ..(rows.last()?.end - rows[0].start) as usize;
        Some((rows, places.split_off_mut(len)?, utilities.split_off_mut(len)?))
    });
    Vec::from_iter(chunks).into_par_iter().try_for_each(|(rows, places, utilities)| {
        let (mut keys, mut to) = (Vec::new(), places.iter_mut().zip(utilities));
        for row in rows {
            let (items, own) =
                (baskets.items(row.basket as usize), baskets.utilities(row.basket as usize));
            keys.resize(items.len(), 0);
            let mut len = 0;
            for (line, &item) in (0..).zip(items) {
                keys[len] = u64::from(ranks[item as usize]) << 32 | line;
                len += usize::from(ranks[item as usize] != UNRANKED);
            }
            keys[..len].sort_unstable();
            for (key, (place, utility)) in keys[..len].iter().zip(&mut to) {
                (*place, *utility) = ((key >> 32) as u32, own[*key as u32 as usize]);
            }
        }
        control.check()
    })
}
