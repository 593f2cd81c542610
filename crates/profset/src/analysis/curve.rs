//! How many products to carry.

use profset_core::Item;
use profset_core::assortment::{Curve, Point};
use serde_json::{Value, json};

use super::options::RowOptions;
use super::select::{Fitted, ModelOptions, SearchOptions, handling_costs, money, needs_categories};
use crate::table::columns::{counts, measures};
use crate::table::{batch, cell};
use crate::text::{counted, thousands};
use crate::{Analysis, Control, Result, Rows, Shop, Summary};

/// The summary tells how few products keep these shares of what all of them earn.
const SHARES: [f64; 3] = [0.8, 0.9, 0.95];

/// The options of `curve`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset curve receipts.csv --handling-cost 40")]
pub struct CurveOptions {
    /// Vary only this category's products, while the rest of the shop stays
    #[arg(long, value_name = "CATEGORY")]
    pub in_category: Option<String>,

    /// What carrying one product costs over the period of the data: an amount, or a column
    #[arg(long, value_name = "AMOUNT|COL")]
    pub handling_cost: Option<String>,

    /// How utility is credited to sets.
    #[command(flatten)]
    pub model: ModelOptions,

    /// When the search stops.
    #[command(flatten)]
    pub search: SearchOptions,

    /// Which rows to give.
    #[command(flatten)]
    pub rows: RowOptions,
}

impl Analysis for CurveOptions {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        let budget = self.search.budget()?;
        let left_out = shop.no_products(&[]);
        let mut items: Vec<Item> = (0..shop.baskets.product_count() as Item).collect();
        items.retain(|item| !shop.catalog.fees.contains(item));
        let mut category = Value::Null;
        if let Some(wanted) = &self.in_category {
            let known = shop.catalog.categories.as_ref();
            let known = known.ok_or_else(|| needs_categories("--in-category"))?;
            let wanted = known.find(wanted)?;
            items.retain(|&item| known.of_item[item as usize] == Some(wanted));
            category = cell(&known.labels, wanted as usize);
        }
        let mut in_play = vec![false; shop.baskets.item_count()];
        items.iter().for_each(|&item| in_play[item as usize] = true);
        let costs = handling_costs(self.handling_cost.as_deref(), shop, &in_play, control)?;
        let fitted = Fitted::new(&self.model, shop, &left_out, costs, control)?;
        let curve = Curve::new(&fitted.model.among(&items), &SHARES, budget(), control)?;

        let column =
            |name, value: fn(&Point) -> f64| measures(name, curve.points.iter().map(value));
        let columns = [
            counts("size", curve.points.iter().map(|point| point.size as u32)),
            column("revenue", |point| point.revenue),
            column("cost", |point| point.cost),
            column("margin", Point::margin),
            column("gap", |point| point.gap),
        ];
        rows.put(batch(columns)?, &self.rows)?;

        let mut summary = describe(&curve, items.len(), shop.utility.name());
        summary.note((!category.is_null()).then(|| {
            "The rest of the shop stays, and a set that reaches into it counts in full.".to_owned()
        }));
        summary.set("category", category);
        fitted.describe(shop, &mut summary);
        Ok(summary)
    }
}

fn describe(curve: &Curve, products: usize, kind: &str) -> Summary {
    let mut summary = Summary::default();
    let unproven = curve.points.iter().filter(|point| point.gap > 0.0).count();
    let keeping = || SHARES.iter().zip(&curve.keeping);
    summary.set("best_size", curve.best.map(|best| best.size));
    summary.set("best_margin", curve.best.as_ref().map(Point::margin)).set("products", products);
    let sizes = keeping().map(|(share, size)| json!({"share": share, "size": size}));
    summary.set("keeping", Value::from_iter(sizes));
    summary.set("status", if unproven == 0 { "optimal" } else { "time_limit" });

    let all = counted(products, "product");
    summary.note(match curve.best {
        Some(best) => format!(
            "Carrying {} of {all} gives the highest margin, {}.",
            thousands(best.size),
            money(best.margin())
        ),
        None => {
            "Without --handling-cost, carrying a product is free, so there is no best size.".into()
        }
    });
    let kept = keeping().filter_map(|(share, size)| {
        Some(format!("{} keep {:.0}%", thousands((*size)?), 100.0 * share))
    });
    let kept = Vec::from_iter(kept).join(", ");
    summary.note((!kept.is_empty()).then(|| format!("Of the {kind} of all {all}, {kept}.")));
    summary.note((kind != "revenue").then(|| {
        format!("The revenue column holds {kind}: what the best pick of each size brings in.")
    }));
    summary.note((unproven > 0).then(|| {
        let sizes = counted(unproven, "size");
        format!(
            "The search reached its limit for {sizes}; gap is how much higher the margin may be."
        )
    }));
    summary
}
