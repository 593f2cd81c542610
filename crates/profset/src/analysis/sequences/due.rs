//! The customers who are due for a follow-up purchase.

use std::sync::Arc;

use arrow_array::{ArrayRef, Date32Array, UInt32Array};
use profset_core::Time;
use profset_core::sequences::{self, Pattern, Query};

use super::batches::Layout;
use super::lists;
use crate::analysis::options::RowOptions;
use crate::read::DAY;
use crate::table::columns::{self, Column};
use crate::table::{batch, cell_text};
use crate::text::{counted, thousands};
use crate::{Control, Error, Result, Rows, Summary};

/// The most sequences whose customers are listed.
const MAX_SEQUENCES: usize = 100_000;

/// Gives a row for each customer and each sequence whose last step they have yet to take. The
/// sequences are the sound follow-ups, or with `has_threshold` all that meet `query`.
pub(super) fn list(
    layout: &Layout<'_>,
    (query, has_threshold): (&Query, bool),
    options: &RowOptions,
    rows: &mut Rows<'_>,
    summary: &mut Summary,
    control: &Control,
) -> Result<()> {
    let Layout { shop, histories, timing, .. } = *layout;
    let mut found = match has_threshold {
        true => frequent(layout, query, control)?,
        false => (lists::follow_ups(layout, query, None, summary, control)?.iter())
            .map(|pair| (pair.pattern(), pair.count))
            .collect(),
    };
    found.retain(|(pattern, _)| pattern.starts().len() > 1);
    let now = histories.moments(control)?.times().next_back().unwrap_or(0);
    let patterns = found.iter().map(|(pattern, _)| pattern.clone()).collect();
    let mut waiting = sequences::who_is_due(histories, timing, (patterns, now), control)?;
    let ids = shop.customer_ids(waiting.iter_mut().map(|(due, _)| &mut due.customer))?;
    waiting.sort_unstable_by_key(|&(due, place)| (due.due.div_euclid(DAY), due.customer, place));

    let mut all = vec![
        columns::labels("customer", &ids, waiting.iter().map(|(due, _)| Some(due.customer)))?,
        dates("due", waiting.iter().map(|(due, _)| due.due)),
        dates("since", waiting.iter().map(|(due, _)| due.since)),
    ];
    let places = UInt32Array::from_iter_values(waiting.iter().map(|&(_, place)| place));
    for (name, column) in layout.columns(&found, control)? {
        let column = arrow_select::take::take(&column, &places, None);
        all.push((name, column.map_err(Error::internal)?));
    }
    rows.put(batch(all)?, options)?;

    let today = date_text(now);
    summary.set("as_of", &*today).set("sequences", found.len());
    summary.note(format!(
        "{} due as of {today}, the last day of the data, for {}. A customer is listed until nine \
         in ten of those who took the last step had done so.",
        counted(waiting.len(), "purchase"),
        counted(found.len(), "sequence"),
    ));
    Ok(())
}

fn frequent(layout: &Layout<'_>, query: &Query, control: &Control) -> Result<Vec<(Pattern, u32)>> {
    if sequences::count(layout.histories, query, MAX_SEQUENCES as u64, control)?.is_none() {
        return Err(Error::TooLarge(format!(
            "--due takes at most {} sequences; raise the threshold, or leave it out to use the \
             sound follow-ups",
            thousands(MAX_SEQUENCES)
        )));
    }
    let mut found = sequences::first_found(layout.histories, query, MAX_SEQUENCES, control)?;
    found.sort_unstable();
    Ok(found)
}

/// The day of a time, as `2024-03-31`.
pub(crate) fn date_text(time: Time) -> String {
    cell_text(&dates("", [time]).1, 0)
}

fn dates(name: &str, times: impl IntoIterator<Item = Time>) -> Column {
    let days = times.into_iter().map(|time| time.div_euclid(DAY) as i32);
    (name.into(), Arc::new(Date32Array::from_iter_values(days)) as ArrayRef)
}
