//! Offers as rows.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use arrow_array::{ArrayRef, RecordBatch};
use profset_core::recommend::{Adviser, Model, Offer, Wanted};

use crate::analysis::options::RowOptions;
use crate::table::{BATCH_ROWS, Stream, batch, columns};
use crate::text::{counted, thousands};
use crate::{Result, Rows, Shop};

pub(super) struct Offers<'a> {
    pub shop: &'a Shop,
    pub model: &'a Model,
    pub wanted: Wanted,
    pub max_rows: Option<u64>,
}

/// A cart's or customer's number, a rank and its offer.
type Row = (u32, u32, Offer);

impl Offers<'_> {
    /// Gives the offers that `advise` makes to each of `count` carts, or `customers`. Returns how
    /// many of them got only popular items.
    pub(super) fn stream(
        &self,
        customers: Option<&ArrayRef>,
        count: usize,
        rows: &mut Rows<'_>,
        advise: impl Fn(&mut Adviser<'_>, usize) -> Vec<Offer> + Sync,
    ) -> Result<usize> {
        let options = RowOptions { max_rows: self.max_rows, ..RowOptions::default() };
        let each = self.wanted.top.min(self.shop.baskets.product_count()).max(1);
        if (count * each) as u64 / 2 > options.row_limit() {
            return Err(options.too_many_rows());
        }
        let (per_part, unmatched) = ((BATCH_ROWS / 4).div_ceil(each), AtomicUsize::new(0));
        let stream = Stream {
            empty: self.batch(customers, &[])?,
            best_by: if customers.is_some() { "customer" } else { "cart" },
            options: &options,
            parts: count.div_ceil(per_part),
        };
        rows.stream(
            stream,
            || Adviser::new(self.model),
            |adviser, part, emit| {
                let mut found = Vec::new();
                for asker in part * per_part..count.min((part + 1) * per_part) {
                    let offers = advise(adviser, asker);
                    let is_popular =
                        |offer: &Offer| offer.bought == 0 && offer.reasons[0].is_none();
                    let only_popular = !offers.is_empty() && offers.iter().all(is_popular);
                    unmatched.fetch_add(only_popular.into(), Relaxed);
                    found
                        .extend((1..).zip(offers).map(|(rank, offer)| (asker as u32, rank, offer)));
                }
                emit(self.batch(customers, &found)?)
            },
        )?;
        Ok(unmatched.into_inner())
    }

    fn batch(&self, customers: Option<&ArrayRef>, found: &[Row]) -> Result<RecordBatch> {
        let (askers, offers) = (found.iter().map(|row| row.0), found.iter().map(|row| row.2));
        let mut all = vec![match customers {
            Some(ids) => columns::labels("customer", ids, askers.map(Some))?,
            None => columns::counts("cart", askers),
        }];
        all.push(columns::counts("rank", found.iter().map(|row| row.1)));
        let items: Vec<_> = offers.clone().map(|offer| offer.item).collect();
        all.extend(columns::item_details(&self.shop.catalog, &items)?);
        // Further digits would only be the noise of single precision.
        let rounded = |value: f32| format!("{value:.4e}").parse().unwrap_or(f64::NAN);
        all.push(columns::measures("score", offers.clone().map(|offer| rounded(offer.score))));
        all.push(columns::measures("utility", offers.clone().map(|offer| rounded(offer.utility))));
        if customers.is_some() {
            let kind = |offer: Offer| if offer.bought == 0 { "new" } else { "repeat" };
            all.push(columns::texts("kind", offers.clone().map(kind)));
        }
        all.push(columns::texts("because", offers.map(|offer| self.because(offer))));
        batch(all)
    }

    fn because(&self, offer: Offer) -> String {
        let Shop { baskets, catalog, .. } = self.shop;
        if offer.bought > 0 {
            return format!("in {} of their own", counted(offer.bought, "basket"));
        }
        let rules = offer.reasons.iter().flatten().map(|reason| {
            let all = thousands(baskets.item_counts()[reason.item as usize]);
            format!(
                "{} ({} of {all} baskets)",
                catalog.name(reason.item),
                thousands(reason.together)
            )
        });
        match Vec::from_iter(rules).join(" and ") {
            none if none.is_empty() => "popular".into(),
            rules => format!("bought with {rules}"),
        }
    }
}
