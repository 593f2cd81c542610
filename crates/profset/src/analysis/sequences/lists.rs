//! Lists that need no threshold: sound follow-ups, and the commonest sequences.

use profset_core::Item;
use profset_core::chance::ERROR_RATE;
use profset_core::itemsets::{Enough, threshold_from_above};
use profset_core::rules::{filled, varied};
use profset_core::sequences::{self, FollowUp, FollowUps, Query};

use super::batches::Layout;
use crate::analysis::options::RowOptions;
use crate::table::{batch, columns};
use crate::text::counted;
use crate::{Control, Error, Result, Rows, Summary};

/// Sequences past twice the wanted number that are still listed and ranked in full: this many, or as
/// many as reading so many lines of their customers' histories gives.
const SURPLUS: u64 = 50_000;
const SURPLUS_LINES: u64 = 500_000_000;

const BYTES_A_SEQUENCE: u64 = 100;

/// The best `len` sound follow-ups, or all of them.
pub(super) fn follow_ups(
    layout: &Layout<'_>,
    query: &Query,
    len: Option<usize>,
    summary: &mut Summary,
    control: &Control,
) -> Result<Vec<FollowUp>> {
    let products = layout.shop.baskets.product_count();
    let FollowUps { pairs, min_count } =
        sequences::follow_ups(layout.histories, products, query, control)?;
    summary.set("min_count", min_count).set("max_len", 2).set("error_rate", ERROR_RATE);
    summary.set("follow_ups_found", pairs.len());
    summary.note(match pairs.len() {
        0 => {
            "No follow-up is sound: nothing that meets the options is bought after something else \
              more often than popularity explains, and more often than before it. --level category \
              has higher counts; --min-count lists the plain sequences."
                .to_owned()
        }
        found => format!(
            "Found {} of {} or more: bought in this order more often than popularity and frequent \
             shopping explain, and more often than in the other order. --min-count lists every \
             plain sequence.",
            counted(found, "sound follow-up"),
            counted(min_count, "customer"),
        ),
    });
    let Some(len) = len else { return Ok(pairs) };
    let picked = varied(pairs.iter().map(|pair| pair.items), len);
    Ok(filled(picked, pairs.len(), len).into_iter().map(|place| pairs[place]).collect())
}

/// Gives the short list.
pub(super) fn short_list(
    layout: &Layout<'_>,
    query: &Query,
    options: &RowOptions,
    rows: &mut Rows<'_>,
    summary: &mut Summary,
    control: &Control,
) -> Result<()> {
    let top = options.short_list_len();
    // Another order than by excess needs every follow-up.
    let pairs = follow_ups(layout, query, options.sort.is_none().then_some(top), summary, control)?;
    summary.set("top", top);
    let found: Vec<_> = pairs.iter().map(|pair| (pair.pattern(), pair.count)).collect();
    let mut all = layout.columns(&found, control)?;
    all.push(columns::measures("expected", pairs.iter().map(|pair| pair.expected)));
    all.push(columns::measures("excess", pairs.iter().map(FollowUp::excess)));
    rows.put(batch(all)?, &RowOptions { top: Some(top as u32), ..options.clone() })
}

/// A minimum count above the query's that gives at most `rows` sequences. Counting them is no
/// quicker than listing them, so it settles for a tenth of that many.
pub(super) fn count_for(
    layout: &Layout<'_>,
    query: &Query,
    rows: u64,
    control: &Control,
) -> Result<Option<u32>> {
    let count = |min_count| sequences::count(layout.histories, &query.at(min_count), rows, control);
    let highest = layout.histories.highest_count();
    let enough = threshold_from_above(
        rows.div_ceil(10),
        query.min_count.saturating_add(1)..=highest,
        count,
    )?;
    Ok(Some(enough.min_count + u32::from(enough.overflows)).filter(|&count| count <= highest))
}

/// Gives the `--top` commonest sequences that meet `query`, and returns the count searched at.
pub(super) fn commonest(
    layout: &Layout<'_>,
    query: &Query,
    options: &RowOptions,
    rows: &mut Rows<'_>,
    control: &Control,
) -> Result<u32> {
    let wanted = options.short_list_len() as u64;
    if wanted > options.row_limit() {
        return Err(options.too_many_rows());
    }
    let (histories, lines) = (layout.histories, layout.shop.line_count());
    let history = (lines / layout.customers.max(1)).max(1) as u64;
    let cap = |count: u32| 2 * wanted + SURPLUS.min(SURPLUS_LINES / history / u64::from(count));
    control.require_memory(cap(1) * BYTES_A_SEQUENCE, "ranking the sequences")?;
    let first =
        |count, len| sequences::first_found(histories, &query.at(count), len as usize, control);
    // Counting sequences is no quicker than keeping them. Each try that fits has more than the last.
    let mut found = Vec::new();
    let count = |min_count| match first(min_count, cap(min_count) + 1) {
        Ok(all) if all.len() as u64 <= cap(min_count) => {
            found = all;
            Ok(Some(found.len() as u64))
        }
        Ok(_) | Err(Error::TooLarge(_)) => Ok(None),
        Err(error) => Err(error),
    };
    control.begin("choosing a threshold", 0);
    let range = query.min_count..=histories.highest_count();
    let Enough { min_count, overflows } = threshold_from_above(wanted, range, count)?;
    if overflows {
        // More sequences tie for the last place than can be ranked, so the first ones found take it.
        found.extend(first(min_count, wanted)?.into_iter().filter(|tie| tie.1 == min_count));
    }
    // Ties go as in any sorted result: to fewer steps, then to shorter and lower ones.
    found.sort_by(|(a, a_count), (b, b_count)| {
        let sized = |step| (<[Item]>::len(step), step);
        (b_count, a.steps().len())
            .cmp(&(a_count, b.steps().len()))
            .then_with(|| a.steps().map(sized).cmp(b.steps().map(sized)))
    });
    found.truncate(wanted as usize);
    rows.put(batch(layout.columns(&found, control)?)?, options)?;
    Ok(min_count)
}
