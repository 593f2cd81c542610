//! Frequent itemsets.

use crate::{Baskets, Control, Item, Lists, Result};

/// Which itemsets are wanted.
#[derive(Clone, Debug)]
pub struct Query {
    /// The fewest baskets that must hold an itemset.
    pub min_count: u32,
    /// The fewest items.
    pub min_len: usize,
    /// The most items.
    pub max_len: usize,
    /// The fewest distinct customers. A basket without a customer counts as one of its own.
    pub min_customers: u32,
    /// Items that take no part.
    pub without: Vec<Item>,
}

impl Query {
    /// Every itemset in at least `min_count` baskets.
    pub fn frequent(min_count: u32) -> Self {
        Self { min_count, min_len: 1, max_len: usize::MAX, min_customers: 0, without: Vec::new() }
    }
}

/// Itemsets with their counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Itemsets {
    /// The items of each, ascending.
    pub items: Lists<Item>,
    /// The number of baskets that hold each.
    pub counts: Vec<u32>,
}

/// All itemsets that meet `query`, or `None` if there are more than `limit`.
pub fn collect(
    baskets: &Baskets,
    query: &Query,
    limit: u64,
    control: &Control,
) -> Result<Option<Itemsets>> {
    fn grow(
        b: &Baskets,
        q: &Query,
        set: &mut Vec<Item>,
        rows: &[u32],
        out: &mut Itemsets,
        limit: u64,
    ) {
        let mut by_item = std::collections::BTreeMap::<Item, Vec<u32>>::new();
        for &row in rows {
            for &item in b.items(row as usize).iter().filter(|&i| set.last().is_none_or(|l| i > l))
            {
                if b.item_counts()[item as usize] >= q.min_count && !q.without.contains(&item) {
                    by_item.entry(item).or_default().push(row);
                }
            }
        }
        for (item, rows) in by_item {
            if rows.len() >= q.min_count as usize
                && set.len() < q.max_len
                && out.counts.len() as u64 <= limit
            {
                set.push(item);
                if set.len() >= q.min_len {
                    out.items.push(set.iter().copied());
                    out.counts.push(rows.len() as u32);
                }
                grow(b, q, set, &rows, out, limit);
                set.pop();
            }
        }
    }
    control.check()?;
    let mut found = Itemsets::default();
    grow(
        baskets,
        query,
        &mut Vec::new(),
        &Vec::from_iter(0..baskets.len() as u32),
        &mut found,
        limit,
    );
    Ok((found.counts.len() as u64 <= limit).then_some(found))
}
