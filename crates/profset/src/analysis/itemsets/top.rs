//! The commonest itemsets, with no threshold to guess.

use profset_core::itemsets::{self, Kind, Query, threshold_for};

use super::batches::Layout;
use crate::analysis::options::RowOptions;
use crate::text::counted;
use crate::{Control, Error, Result, Rows, Summary};

/// Itemsets past the wanted number that are still listed and ranked in full.
const SURPLUS: u64 = 200_000;

/// Gives the commonest itemsets without fees, and says how they were chosen.
pub(super) fn short_list(
    layout: &Layout<'_>,
    query: Query,
    options: &RowOptions,
    rows: &mut Rows<'_>,
    summary: &mut Summary,
    control: &Control,
) -> Result<()> {
    if let Some(column) = options.sort.as_deref().filter(|_| !options.ranks_by_count()) {
        return Err(Error::Usage(format!(
            "--sort {column} needs --min-count or --min-support; `utility` finds the top earners without one"
        )));
    }
    let catalog = &layout.shop.catalog;
    let query = Query { without: layout.shop.fees_apart_from(&query.containing), ..query };
    let options = RowOptions { top: Some(options.short_list_len() as u32), ..options.clone() };
    let min_count = commonest(layout, &query, &options, rows, control)?;
    summary.set("min_count", min_count).set("top", options.top);
    let of_length = match query.min_len {
        1 => String::new(),
        len => format!(" of {len} or more items"),
    };
    let maximal = match query.kind {
        Kind::Maximal => format!(" Maximal is judged at {}.", counted(min_count, "basket")),
        _ => String::new(),
    };
    summary.note(format!(
        "The {} commonest itemsets{of_length}.{maximal} --min-count lists all that reach a count.",
        rows.count(),
    ));
    summary.note(catalog.fees_note(&query.without));
    Ok(())
}

/// Gives the `--top` commonest itemsets that meet `query`, and returns the count searched at.
pub(super) fn commonest(
    layout: &Layout<'_>,
    query: &Query,
    options: &RowOptions,
    rows: &mut Rows<'_>,
    control: &Control,
) -> Result<u32> {
    let (baskets, wanted) = (&layout.shop.baskets, options.short_list_len() as u64);
    if wanted > options.row_limit() {
        return Err(options.too_many_rows());
    }
    let cap = 2 * wanted + SURPLUS;
    let highest = baskets.overall().highest_count();
    let count = |min_count| itemsets::count(baskets, &query.at(min_count), cap, control);
    control.begin("choosing a threshold", 0);
    let enough = threshold_for(wanted, query.min_count..=highest, count)?;
    let unlimited = RowOptions { max_rows: Some(u64::MAX), ..options.clone() };
    if !enough.overflows {
        layout.stream(&query.at(enough.min_count), &unlimited, rows, control)?;
        return Ok(enough.min_count);
    }

    // More itemsets tie for the last place than can be ranked, so the first ones found take it.
    let above = itemsets::collect(baskets, &query.at(enough.min_count + 1), cap, control)?;
    let mut found = above.filter(|_| query.kind != Kind::Maximal).unwrap_or_default();
    let max_count = if query.kind == Kind::Maximal { u32::MAX } else { enough.min_count };
    let ties = (wanted as usize - found.counts.len(), max_count);
    for (items, count) in
        itemsets::first_found(baskets, &query.at(enough.min_count), ties, control)?
    {
        found.push(&items, count);
    }
    layout.put(&found, &unlimited, rows, control)?;
    Ok(enough.min_count)
}
