//! What is bought together.

mod batches;
mod top;

use profset_core::itemsets::{self, Kind, Query};

use super::options::{Frequency, RowOptions, Shape};
use super::refusal::with_better_count;
use crate::table::{batch, columns};
use crate::text::{counted, thousands};
use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};
use batches::Layout;
pub(crate) use batches::Listed;

/// Which frequent itemsets to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ItemsetKind {
    /// Every one
    #[default]
    All,
    /// Those with no superset in the same baskets
    Closed,
    /// Those with no frequent superset
    Maximal,
}

/// A further column of `itemsets`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize,
)]
pub enum ItemsetMeasure {
    /// The number of items
    Length,
    /// The number of different customers
    Customers,
    /// What the items earn in the baskets that hold them all
    Utility,
}

/// The options of `itemsets`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset itemsets receipts.csv --min-support 1% --kind closed")]
pub struct ItemsetsOptions {
    /// How often an itemset must occur. Without a threshold, the result is a short list.
    #[command(flatten)]
    pub frequency: Frequency,

    /// Which itemsets to keep [default: all]
    #[arg(long)]
    pub kind: Option<ItemsetKind>,

    /// Give only the number of itemsets, however many there are
    #[arg(long)]
    pub count_only: bool,

    /// Which items an itemset holds.
    #[command(flatten)]
    pub shape: Shape,

    /// Further columns
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub measures: Vec<ItemsetMeasure>,

    /// Which rows to give.
    #[command(flatten)]
    pub rows: RowOptions,
}

impl Analysis for ItemsetsOptions {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        let threshold = self.frequency.min_count(shop.baskets.overall().basket_count());
        let asks_nothing = threshold.is_none() && self.rows.top.is_none();
        let (min_len, max_len) = self.shape.lengths(if asks_nothing { 2 } else { 1 })?;
        let (kind, kind_name) = match self.kind.unwrap_or_default() {
            ItemsetKind::All => (Kind::All, "all"),
            ItemsetKind::Closed => (Kind::Closed, "closed"),
            ItemsetKind::Maximal => (Kind::Maximal, "maximal"),
        };
        let query = Query {
            kind,
            min_count: threshold.unwrap_or(1),
            min_len,
            max_len,
            min_customers: self.frequency.min_customers(shop)?,
            containing: self.shape.required(shop)?,
            without: Vec::new(),
        };
        let mut summary = Summary::default();
        summary.set("baskets", shop.baskets.overall().basket_count()).set("kind", kind_name);
        summary
            .set("min_count", threshold)
            .set("min_len", min_len)
            .set("max_len", self.shape.max_len);
        if self.count_only {
            if threshold.is_none() {
                return Err(Error::Usage("--count-only needs --min-count or --min-support".into()));
            }
            return count(shop, &query, rows, summary, control);
        }

        let layout = Layout::new(shop, &self.measures, self.rows.sort.as_deref())?;
        if layout.has(ItemsetMeasure::Utility) {
            summary.set("utility", shop.utility.name());
        }
        let by_count = self.rows.ranks_by_count();
        match threshold {
            None => top::short_list(&layout, query, &self.rows, rows, &mut summary, control)?,
            Some(_) if self.rows.top.is_some() && by_count && kind != Kind::Maximal => {
                top::commonest(&layout, &query, &self.rows, rows, control).map(drop)?;
            }
            Some(min_count) => {
                layout.stream(&query, &self.rows, rows, control).map_err(|error| {
                    let fits = |count, limit| {
                        Ok(itemsets::count(&shop.baskets, &query.at(count), limit, control)?
                            .is_some())
                    };
                    with_better_count(
                        error,
                        (min_count, shop.baskets.overall().basket_count()),
                        &self.rows,
                        fits,
                    )
                })?
            }
        }
        if rows.count() == 0 {
            summary.note(format!(
                "No itemset that meets the options is in {} or more. The commonest item is in {}.",
                counted(threshold.unwrap_or(1), "basket"),
                thousands(shop.baskets.overall().highest_count()),
            ));
        }
        Ok(summary)
    }
}

fn count(
    shop: &Shop,
    query: &Query,
    rows: &mut Rows<'_>,
    mut summary: Summary,
    control: &Control,
) -> Result<Summary> {
    control.begin("counting itemsets", 0);
    let count = itemsets::count_exactly(&shop.baskets, query, u128::MAX - 1, control)?;
    let count = count.ok_or_else(|| {
        Error::TooLarge("there are more than 10^38 itemsets; try --max-len or --kind closed".into())
    })?;
    // A count past 64 bits keeps its digits as text.
    let column = match i64::try_from(count) {
        Ok(count) => {
            ("count".into(), std::sync::Arc::new(arrow_array::Int64Array::from(vec![count])) as _)
        }
        Err(_) => columns::texts("count", [count.to_string()]),
    };
    summary.set("count", crate::table::cell(&column.1, 0));
    rows.put(batch([column])?, &RowOptions::default())?;
    Ok(summary)
}
