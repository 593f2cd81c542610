//! What differs between stores, segments or periods, and whether a promotion paid.

mod promotion;
mod sides;

use profset_core::chance::ERROR_RATE;
use profset_core::compare::Difference;
use profset_core::itemsets::{self, Itemsets, Query, threshold_within};
use profset_core::{Item, Lists};

use super::options::{Frequency, RowOptions, Shape};
use super::refusal::with_better_count;
use crate::table::batch;
use crate::text::counted;
use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};
use sides::Sides;

/// Fewer baskets than this are never taken as a difference.
const LEAST_COUNT: u32 = 5;

/// The itemsets that a short list tests.
const BUDGET: u64 = 200_000;

/// The options of `compare`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(
    after_help = "Thresholds count the baskets of both groups. --max-len is 2 unless told.\n\n\
    Example:\n  profset compare receipts.csv --during 2025-03-31..2025-04-27 --promoted 'Ground coffee'"
)]
pub struct CompareOptions {
    /// Compare the baskets by their value in this column, such as the store
    #[arg(long, value_name = "COL")]
    pub by: Option<String>,

    /// A value of --by to compare with the rest, or if given twice, the two to compare
    /// [default: the two with the most baskets]
    #[arg(long, value_name = "VALUE")]
    pub group: Vec<String>,

    /// Compare these days, both included, with as many before them
    #[arg(long, value_name = "START..END")]
    pub during: Option<String>,

    /// An item that was promoted then, by id or name; repeat it for several
    #[arg(long, value_name = "ITEM")]
    pub promoted: Vec<String>,

    /// How often an itemset must occur. Without a threshold, the result is a short list.
    #[command(flatten)]
    pub frequency: Frequency,

    /// Which items an itemset holds.
    #[command(flatten)]
    pub shape: Shape,

    /// Which rows to give.
    #[command(flatten)]
    pub rows: RowOptions,
}

impl Analysis for CompareOptions {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        let mut summary = Summary::default();
        let sides = match &self.by {
            Some(column) => Sides::by(shop, column, &self.group, &mut summary, control)?,
            None => Sides::during(shop, self.during.as_deref().unwrap_or_default(), &mut summary)?,
        };
        summary.set("utility", shop.utility.name()).set("error_rate", ERROR_RATE);
        if self.promoted.is_empty() {
            self.itemsets(&sides, rows, &mut summary, control)?;
        } else {
            let promoted = shop.catalog.find_all(&self.promoted)?;
            promotion::report(&sides, &promoted, &self.rows, rows, &mut summary, control)?;
        }
        summary.note(
            "This is a comparison, not proof of cause: the season, other offers and who came to \
             shop may differ too."
                .to_owned(),
        );
        Ok(summary)
    }

    fn check(&self) -> Result<()> {
        let Shape { min_len, max_len, containing } = &self.shape;
        let has_filter = self.frequency.min_count(0).or(self.frequency.min_customers).is_some()
            || min_len.or(*max_len).is_some()
            || !containing.is_empty();
        let is_promotion = !self.promoted.is_empty();
        let fault = match (&self.by, &self.during) {
            (_, None) if is_promotion => {
                "--promoted needs the days of the promotion: --during START..END"
            }
            (None, None) | (Some(_), Some(_)) => {
                "give either --by COL or --during START..END; --where narrows both"
            }
            (None, _) if !self.group.is_empty() => "--group goes with --by",
            _ if is_promotion && has_filter => {
                "--promoted lists every item that it touches, and takes no filter"
            }
            _ => return Ok(()),
        };
        Err(Error::Usage(fault.into()))
    }
}

impl CompareOptions {
    fn itemsets(
        &self,
        sides: &Sides<'_>,
        rows: &mut Rows<'_>,
        summary: &mut Summary,
        control: &Control,
    ) -> Result<()> {
        let (shop, baskets) = (sides.shop, sides.groups.baskets());
        let threshold = self.frequency.min_count(baskets.len());
        let (min_len, containing) = (self.shape.lengths(1)?.0, self.shape.required(shop)?);
        let mut query = Query {
            min_len,
            max_len: self.shape.max_len.unwrap_or(min_len.max(containing.len()).max(2)),
            min_customers: self.frequency.min_customers(shop)?,
            containing,
            ..Query::frequent(threshold.unwrap_or(LEAST_COUNT))
        };
        let fits =
            |query: &Query, limit| Ok(itemsets::count(baskets, query, limit, control)?.is_some());
        if threshold.is_none() {
            query.without = shop.fees_apart_from(&query.containing);
            if !fits(&query, BUDGET)? {
                let most = baskets.len() as u32 + 1;
                let count =
                    threshold_within(LEAST_COUNT, most, |count| fits(&query.at(count), BUDGET))?;
                query.min_count = count.unwrap_or(most);
            }
        }
        let limit = threshold.map_or(BUDGET, |_| self.rows.row_limit());
        let Some(Itemsets { items, .. }) = itemsets::collect(baskets, &query, limit, control)?
        else {
            let fits = |count, limit| fits(&query.at(count), limit);
            let refusal = self.rows.too_many_rows();
            return Err(with_better_count(
                refusal,
                (query.min_count, baskets.len()),
                &self.rows,
                fits,
            ));
        };
        control.require_memory(items.len() as u64 * 300, "comparing the itemsets")?;
        let differences = sides.groups.differences(&items, control)?;

        let mut found: Vec<(&[Item], Difference)> = items.iter().zip(differences).collect();
        let significant = found.iter().filter(|row| is_significant(&row.1)).count();
        let mut options = self.rows.clone();
        if threshold.is_none() {
            found.retain(|row| is_significant(&row.1));
            options.top = Some(self.rows.short_list_len() as u32);
            summary.set("top", options.top).note(shop.catalog.fees_note(&query.without));
        }
        let size = |difference: &Difference| sides.support_change(difference).abs();
        found.sort_unstable_by(|a, b| {
            size(&b.1).total_cmp(&size(&a.1)).then((a.0.len(), a.0).cmp(&(b.0.len(), b.0)))
        });
        let sets: Lists<Item> = found.iter().map(|row| row.0.iter().copied()).collect();
        let differences: Vec<_> = found.iter().map(|row| row.1).collect();
        rows.put(batch(sides.columns(&sets, &differences)?)?, &options)?;

        summary.set("min_count", query.min_count).set("max_len", query.max_len);
        summary.set("tested", items.len()).set("significant", significant).note(format!(
            "Of {} of up to {} in {} or more, {} in their share of the baskets by more than chance \
             explains.{}",
            counted(items.len(), "itemset"),
            counted(query.max_len, "item"),
            counted(query.min_count, "basket"),
            if significant == 1 { "1 differs".into() } else { format!("{significant} differ") },
            if threshold.is_none() { " --min-count lists the others too." } else { "" },
        ));
        Ok(())
    }
}

fn is_significant(difference: &Difference) -> bool {
    difference.adjusted_p_value <= ERROR_RATE
}
