//! What each product earns, alone and with its baskets.

use std::cmp::Reverse;

use profset_core::{Item, items};

use super::options::{Frequency, RowOptions};
use crate::table::batch;
use crate::table::columns::{amounts, counts, item_details, measures};
use crate::{Analysis, Control, Money, Result, Rows, Shop, Summary};

/// The options of `items`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset items receipts.csv --sort basket_utility --top 20")]
pub struct ItemsOptions {
    /// How often an item must occur.
    #[command(flatten)]
    pub frequency: Frequency,

    /// Which rows to give.
    #[command(flatten)]
    pub rows: RowOptions,
}

impl Analysis for ItemsOptions {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        let Shop { baskets, catalog, .. } = shop;
        let (count, all) = (baskets.overall().item_counts(), baskets.overall().basket_count());
        let min_count = self.frequency.min_count(all).unwrap_or(1);
        let min_customers = self.frequency.min_customers(shop)?;
        let buyers = (min_customers > 0).then(|| items::buyers(baskets, control)).transpose()?;
        let sums = items::utilities(baskets, control)?;
        let (own, of_baskets) = (|item: usize| sums[item][0], |item: usize| sums[item][1]);

        let mut items: Vec<Item> = (0..baskets.item_count() as Item).collect();
        items.retain(|&item| {
            count[item as usize] >= min_count
                && buyers.as_ref().is_none_or(|buyers| buyers[item as usize] >= min_customers)
        });
        items.sort_by_key(|&item| Reverse(own(item as usize)));
        let places = || items.iter().map(|&item| item as usize);
        let mut columns = item_details(catalog, &items)?;
        columns.extend([
            counts("count", places().map(|item| count[item])),
            measures("support", places().map(|item| f64::from(count[item]) / all as f64)),
            amounts("quantity", places().map(|item| catalog.quantities[item])),
            amounts("utility", places().map(own)),
            amounts("basket_utility", places().map(of_baskets)),
        ]);
        rows.put(batch(columns)?, &self.rows)?;

        let kind = shop.utility.name();
        let mut summary = Summary::default();
        summary.set("baskets", all).set("items", items.len()).set("utility", kind);
        summary.set("total_utility", (0..sums.len()).map(own).sum::<Money>().to_f64());
        summary.set("min_count", min_count).note(match items.is_empty() {
            true => "No item meets the thresholds; lower them.".to_owned(),
            false => format!(
                "utility is an item's own {kind}. basket_utility is the {kind} of the whole \
                 baskets that hold it; baskets overlap, so do not add that column up."
            ),
        });
        let is_cut = self.rows.sort.is_none() && rows.count() < items.len() as u64;
        let fees = catalog.fee_names(if is_cut { &items[..rows.count() as usize] } else { &items });
        summary.note(
            fees.map(|names| format!("These look like postage or fees, not products: {names}.")),
        );
        Ok(summary)
    }
}
