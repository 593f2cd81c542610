//! Which combinations earn most.

mod batches;
mod threshold;
mod top;

use profset_core::itemsets::{self, Kind};
use profset_core::utility::{self, ANY_UTILITY, Query};

use super::options::{Frequency, RowOptions, Shape};
use crate::text::thousands;
use crate::{Analysis, Control, Money, Result, Rows, Shop, Summary, UtilityKind};
use batches::Layout;
pub(crate) use batches::Listed;
pub use threshold::MinUtility;
pub(super) use threshold::with_better_threshold;

/// Which itemsets to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum UtilityItemsets {
    /// Every one
    #[default]
    All,
    /// Those with no superset in the same baskets
    Closed,
}

/// A further column of `utility`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize,
)]
pub enum UtilityMeasure {
    /// The share of the baskets that hold the itemset
    Support,
    /// The number of items
    Length,
    /// The number of different customers
    Customers,
}

/// The options of `utility`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Examples:\n  profset utility receipts.csv\n  \
    profset utility receipts.csv --min-utility 0.5%")]
pub struct UtilityOptions {
    /// Keep itemsets that earn at least this: an amount, or a percentage of all positive utility
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    pub min_utility: Option<MinUtility>,

    /// How often an itemset must occur. Without any threshold, the result is a short list.
    #[command(flatten)]
    pub frequency: Frequency,

    /// Which itemsets to keep [default: all]
    #[arg(long)]
    pub kind: Option<UtilityItemsets>,

    /// Which items an itemset holds.
    #[command(flatten)]
    pub shape: Shape,

    /// Further columns
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub measures: Vec<UtilityMeasure>,

    /// Which rows to give.
    #[command(flatten)]
    pub rows: RowOptions,
}

impl Analysis for UtilityOptions {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        let min_utility = self.min_utility.map(|least| least.amount(shop));
        let min_count = self.frequency.min_count(shop.baskets.overall().basket_count());
        let is_short = min_utility.is_none() && min_count.is_none();
        let asks_nothing = is_short && self.rows.top.is_none();
        let mut itemsets =
            limits(shop, &self.frequency, &self.shape, if asks_nothing { 2 } else { 1 })?;
        let is_closed = self.kind == Some(UtilityItemsets::Closed);
        itemsets.kind = if is_closed { Kind::Closed } else { Kind::All };
        let query = Query::new(min_utility.unwrap_or(ANY_UTILITY), itemsets);

        let mut summary = summary(shop, min_utility, min_count);
        summary.set("kind", if is_closed { "closed" } else { "all" });
        summary.set("min_len", query.itemsets.min_len).set("max_len", self.shape.max_len);
        let layout = Layout::new(shop, &self.measures, self.rows.sort.as_deref())?;
        let by_utility = matches!(self.rows.sort.as_deref(), None | Some("utility"));
        if is_short {
            top::short_list(&layout, query, &self.rows, rows, &mut summary, control)?;
        } else if self.rows.top.is_some() && by_utility {
            layout.put(
                &top::best(shop, &query, &self.rows, control)?,
                &self.rows,
                rows,
                control,
            )?;
        } else {
            layout.stream(&query, &self.rows, rows, control).map_err(|error| {
                with_better_threshold(error, shop, &query, &self.rows, |query, limit| {
                    let limits = (limit, top::quick_steps(shop));
                    Ok(utility::count(&shop.baskets, query, limits, control)?.is_some())
                })
            })?;
        }
        if rows.count() == 0 {
            let best =
                shop.baskets.overall().item_utilities().into_iter().max().unwrap_or_default();
            summary.note(format!(
                "No itemset meets the options. The best item has {} of {}, and the commonest a \
                 count of {}.",
                shop.utility.name(),
                thousands(best),
                thousands(shop.baskets.overall().highest_count()),
            ));
        }
        Ok(summary)
    }
}

/// The itemsets that the options allow, where the least length is `usual_min` unless they say.
pub(super) fn limits(
    shop: &Shop,
    frequency: &Frequency,
    shape: &Shape,
    usual_min: usize,
) -> Result<itemsets::Query> {
    let (min_len, max_len) = shape.lengths(usual_min)?;
    Ok(itemsets::Query {
        min_len,
        max_len,
        min_customers: frequency.min_customers(shop)?,
        containing: shape.required(shop)?,
        ..itemsets::Query::frequent(
            frequency.min_count(shop.baskets.overall().basket_count()).unwrap_or(1),
        )
    })
}

/// The facts that every result by utility starts with.
pub(super) fn summary(shop: &Shop, min_utility: Option<Money>, min_count: Option<u32>) -> Summary {
    let mut summary = Summary::default();
    summary
        .set("baskets", shop.baskets.overall().basket_count())
        .set("utility", shop.utility.name());
    summary.set("min_utility", min_utility.map(Money::to_f64)).set("min_count", min_count);
    if shop.utility == UtilityKind::Units {
        summary.note("The data has no money, so utility is units sold.".to_owned());
    }
    summary
}

/// Leaves fees and virtual items out of a short list, unless they are asked for, and says so.
pub(super) fn keep_to_products(shop: &Shop, itemsets: &mut itemsets::Query, summary: &mut Summary) {
    itemsets.without = shop.no_products(&itemsets.containing);
    summary.note(shop.catalog.fees_note(&itemsets.without));
    if itemsets.without.iter().any(|&item| item as usize >= shop.baskets.product_count()) {
        summary.note(
            "Virtual items earn nothing and are left out; --containing takes one.".to_owned(),
        );
    }
}
