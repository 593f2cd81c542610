//! What each product earns, alone and with its baskets.

use std::cmp::Reverse;

use profset_core::{Baskets, Item};
use rayon::prelude::*;

use super::options::{Frequency, RowOptions};
use crate::table::batch;
use crate::table::columns::{amounts, counts, item_details, measures};
use crate::{Analysis, Control, Money, Result, Rows, Shop, Summary};

/// The options of `items`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset items receipts.csv --sort basket_utility --top 20")]
pub struct ItemsOptions {
    #[command(flatten)]
    pub frequency: Frequency,

    #[command(flatten)]
    pub rows: RowOptions,
}

impl Analysis for ItemsOptions {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        let Shop { baskets, catalog, .. } = shop;
        let min_count = self.frequency.min_count(baskets.len()).unwrap_or(1);
        let min_customers = self.frequency.min_customers(shop)?;
        let buyers = (min_customers > 0).then(|| buyers(baskets, control)).transpose()?;
        let (count, sums) = (baskets.item_counts(), sums(baskets, control)?);

        let mut items: Vec<Item> = (0..baskets.item_count() as Item).collect();
        items.retain(|&item| {
            count[item as usize] >= min_count
                && buyers.as_ref().is_none_or(|buyers| buyers[item as usize] >= min_customers)
        });
        items.sort_by_key(|&item| Reverse(sums[item as usize].own));
        let places = || items.iter().map(|&item| item as usize);
        let mut columns = item_details(catalog, &items)?;
        columns.extend([
            counts("count", places().map(|item| count[item])),
            measures("support", places().map(|item| f64::from(count[item]) / baskets.len() as f64)),
            amounts("quantity", places().map(|item| catalog.quantities[item])),
            amounts("utility", places().map(|item| sums[item].own)),
            amounts("basket_utility", places().map(|item| sums[item].of_baskets)),
        ]);
        rows.put(batch(columns)?, &self.rows)?;

        let kind = shop.utility.name();
        let mut summary = Summary::default();
        summary.set("baskets", baskets.len()).set("items", items.len()).set("utility", kind);
        summary.set("total_utility", sums.iter().map(|sum| sum.own).sum::<Money>().to_f64());
        summary.set("min_count", min_count).note(match items.is_empty() {
            true => "No item meets the thresholds; lower them.".to_owned(),
            false => format!(
                "utility is an item's own {kind}. basket_utility is the {kind} of the whole \
                 baskets that hold it; baskets overlap, so do not add that column up."
            ),
        });
        Ok(summary)
    }
}

#[derive(Clone, Copy, Default)]
struct Sums {
    own: Money,
    of_baskets: Money,
}

fn sums(baskets: &Baskets, control: &Control) -> Result<Vec<Sums>> {
    let parts = rayon::current_num_threads().min(baskets.line_count() / (1 << 18) + 1);
    let part = |part: usize| {
        let mut sums = vec![Sums::default(); baskets.item_count()];
        for basket in baskets.len() * part / parts..baskets.len() * (part + 1) / parts {
            control.check()?;
            let utilities = baskets.utilities(basket);
            let whole: Money = utilities.iter().copied().sum();
            for (&item, &utility) in baskets.items(basket).iter().zip(utilities) {
                sums[item as usize].own += utility;
                sums[item as usize].of_baskets += whole;
            }
        }
        Ok(sums)
    };
    let add = |mut all: Vec<Sums>, more: Vec<Sums>| {
        for (sum, more) in all.iter_mut().zip(more) {
            sum.own += more.own;
            sum.of_baskets += more.of_baskets;
        }
        Ok(all)
    };
    (0..parts).into_par_iter().map(part).try_reduce_with(add).unwrap_or(Ok(Vec::new()))
}

/// For each item, the number of different customers who bought it.
fn buyers(baskets: &Baskets, control: &Control) -> Result<Vec<u32>> {
    let known = baskets.customers().unwrap_or_default().iter().zip(0u32..);
    let known = known.filter(|(customer, _)| **customer != profset_core::NOBODY);
    let visits = known.map(|(&customer, basket)| (customer as usize, basket));
    let visits = profset_core::Lists::grouped(baskets.customer_count(), visits);
    let mut buyers = vec![0; baskets.item_count()];
    let mut last_buyer = vec![usize::MAX; baskets.item_count()];
    for (customer, visits) in visits.iter().enumerate() {
        control.check()?;
        for &item in visits.iter().flat_map(|&basket| baskets.items(basket as usize)) {
            let last = std::mem::replace(&mut last_buyer[item as usize], customer);
            buyers[item as usize] += u32::from(last != customer);
        }
    }
    Ok(buyers)
}
