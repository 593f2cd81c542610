//! The top earners, with no threshold to guess.

use profset_core::itemsets::Kind;
use profset_core::utility::{self, Earner, Query};

use super::batches::Layout;
use super::keep_to_products;
use crate::analysis::options::RowOptions;
use crate::text::{counted, thousands};
use crate::{Control, Error, Result, Rows, Shop, Summary};

/// Without a limit on length and count, the subsets of one large order would fill the list.
const USUAL_MAX_LEN: usize = 4;
const USUAL_MIN_COUNT: u32 = 3;

/// The work of a search that only tries out a threshold.
pub(super) fn quick_steps(shop: &Shop) -> u64 {
    150_000_000 + 100 * shop.baskets.overall().line_count() as u64
}

/// Gives the top earners among the products, and says how they were chosen. With `--top` they are
/// the best of all itemsets.
pub(super) fn short_list(
    layout: &Layout<'_>,
    mut query: Query,
    options: &RowOptions,
    rows: &mut Rows<'_>,
    summary: &mut Summary,
    control: &Control,
) -> Result<()> {
    let limits = &mut query.itemsets;
    keep_to_products(layout.shop, limits, summary);
    if options.top.is_none() {
        limits.min_count = USUAL_MIN_COUNT;
        // Closed itemsets have no subsets to fill the list with.
        if limits.max_len == usize::MAX && limits.kind == Kind::All {
            limits.max_len = USUAL_MAX_LEN.max(limits.min_len).max(limits.containing.len() + 1);
        }
    }
    let mut found = best(layout.shop, &query, options, control)?;
    while found.is_empty() && query.itemsets.min_count > 1 {
        query.itemsets.min_count -= 1;
        found = best(layout.shop, &query, options, control)?;
    }
    layout.put(&found, options, rows, control)?;

    let limits = &query.itemsets;
    let max_len = (limits.max_len < usize::MAX).then_some(limits.max_len);
    summary.set("min_count", limits.min_count).set("max_len", max_len);
    summary.set("top", options.short_list_len());
    let of_length = match (limits.min_len, max_len) {
        (1, None) => String::new(),
        (least, None) => format!(" of {least} or more items"),
        (least, Some(most)) if least == most => format!(" of {}", counted(most, "item")),
        (least, Some(most)) => format!(" of {least} to {most} items"),
    };
    let (of_count, advice) = match options.top {
        Some(_) => (String::new(), "--min-utility lists all that reach an amount"),
        None => (
            format!(" in {} or more", counted(limits.min_count, "basket")),
            "--top N ranks all itemsets, and --min-utility lists all that reach an amount",
        ),
    };
    summary.note((!found.is_empty()).then(|| {
        format!(
            "The {}{of_length}{of_count} with the highest {}. They overlap, so their figures do \
             not add up. {advice}.",
            counted(found.len(), "itemset"),
            layout.shop.utility.name(),
        )
    }));
    let is_order = |it: &&Earner| it.count < USUAL_MIN_COUNT && it.items.len() > USUAL_MAX_LEN;
    summary.note(Some(found.iter().filter(is_order).count()).filter(|&it| it > 0).map(|count| {
        format!(
            "Only one or two large orders hold {} of them. --max-len {USUAL_MAX_LEN}, or leaving out \
             --top, gives combinations that recur.",
            thousands(count)
        )
    }));
    Ok(())
}

/// The `--top` itemsets that meet `query`, best first.
pub(super) fn best(
    shop: &Shop,
    query: &Query,
    options: &RowOptions,
    control: &Control,
) -> Result<Vec<Earner>> {
    let len = options.short_list_len().min(options.row_limit().saturating_add(1) as usize);
    let steps = 100 * quick_steps(shop) + 1000 * len as u64;
    utility::top(&shop.baskets, query, len, steps, control)?.ok_or_else(|| {
        Error::TooLarge(
            "large baskets share too many itemsets to find the best of them exactly; \
             try --max-len 4, or a higher --min-count"
                .into(),
        )
    })
}
