//! What should be offered with what.

use profset_core::chance::{Chance, ERROR_RATE};
use profset_core::utility::bundles::{self, Bundle, MAX_SPLITS, Mean, Sound};
use profset_core::utility::{ANY_UTILITY, Query};
use profset_core::{Item, Lists, itemsets};

use super::options::{Frequency, RowOptions, Shape};
use super::utility::{MinUtility, keep_to_products, limits, summary, with_better_threshold};
use crate::table::batch;
use crate::table::columns::{self, Column};
use crate::text::{counted, thousands};
use crate::{Analysis, Control, Error, Money, Result, Rows, Shop, Summary};

/// How contribution and weight make one score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum BundleMean {
    /// High if either is high
    #[default]
    Quadratic,
    /// High only if both are
    Harmonic,
}

/// The options of `bundles`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Examples:\n  profset bundles receipts.csv\n  \
    profset bundles receipts.csv --min-count 30 --mean harmonic")]
pub struct BundlesOptions {
    /// Keep bundles that earn at least this: an amount, or a percentage of all positive utility
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    pub min_utility: Option<MinUtility>,

    /// How often a bundle must occur. Without any threshold, the result is a short list.
    #[command(flatten)]
    pub frequency: Frequency,

    /// How contribution and weight make the score [default: quadratic]
    #[arg(long)]
    pub mean: Option<BundleMean>,

    /// Which items a bundle holds, on either side.
    #[command(flatten)]
    pub shape: Shape,

    /// Which rows to give.
    #[command(flatten)]
    pub rows: RowOptions,
}

impl Analysis for BundlesOptions {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        let min_utility = self.min_utility.map(|least| least.amount(shop));
        let min_count = self.frequency.min_count(shop.baskets.overall().basket_count());
        let itemsets = limits(shop, &self.frequency, &self.shape, 2)?;
        if itemsets.max_len < 2 {
            return Err(Error::Usage(
                "--max-len must be at least 2: a bundle has two sides".into(),
            ));
        }
        let mut summary = summary(shop, min_utility, min_count);
        summary.set("mean", self.mean().1).set("max_len", self.shape.max_len);
        if min_utility.is_none() && min_count.is_none() {
            self.short_list(shop, itemsets, rows, &mut summary, control)?;
            return Ok(summary);
        }
        let query = Query::new(min_utility.unwrap_or(ANY_UTILITY), itemsets);
        self.every_base(shop, &query, rows, control).map_err(|error| {
            with_better_threshold(error, shop, &query, &self.rows, |query, limit| {
                bundles::fits(&shop.baskets, query, limit, control)
            })
        })?;
        summary.note(match rows.count() {
            0 => {
                "No combination that meets the options earns more than a part of it does. Lower a \
                  threshold, or give none for a short list."
                    .to_owned()
            }
            _ => "Each base with its best addition. The score favours rare accidents and bases \
                  that lose money; without a threshold, only sound bundles are listed."
                .to_owned(),
        });
        Ok(summary)
    }
}

impl BundlesOptions {
    fn mean(&self) -> (Mean, &'static str) {
        match self.mean.unwrap_or_default() {
            BundleMean::Quadratic => (Mean::Quadratic, "quadratic"),
            BundleMean::Harmonic => (Mean::Harmonic, "harmonic"),
        }
    }

    fn every_base(
        &self,
        shop: &Shop,
        query: &Query,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        let found = bundles::best_additions(&shop.baskets, query, self.mean().0, control)?;
        let found = found.ok_or_else(|| {
            let limit = thousands(MAX_SPLITS);
            Error::TooLarge(format!("the bundles would take more than {limit} steps to weigh"))
        })?;
        rows.put(batch(self.columns(shop, found.iter())?)?, &self.rows)
    }

    fn short_list(
        &self,
        shop: &Shop,
        mut itemsets: itemsets::Query,
        rows: &mut Rows<'_>,
        summary: &mut Summary,
        control: &Control,
    ) -> Result<()> {
        keep_to_products(shop, &mut itemsets, summary);
        let (chance, len) = (Chance::new(&shop.baskets), self.rows.short_list_len());
        let sound = Sound::find(&chance, &itemsets, len, control)?;
        let kept = if self.rows.sort.is_some() { sound.rules.len() } else { len };
        let found = bundles::short_list(&chance, &sound.rules, kept, control)?;
        let mut all = self.columns(shop, found.iter().map(|one| &one.bundle))?;
        all.push(columns::amounts("excess_utility", found.iter().map(|one| one.excess_utility)));
        rows.put(batch(all)?, &RowOptions { top: Some(len as u32), ..self.rows.clone() })?;

        summary.set("min_count", sound.min_count).set("min_count_longer", sound.longer_min_count);
        summary.set("min_utility_pairs", sound.pair_min_utility.map(Money::to_f64));
        summary.set("max_len", sound.max_len).set("top", len).set("error_rate", ERROR_RATE);
        let pairs = (itemsets.min_len <= 2).then(|| {
            let earning = sound
                .pair_min_utility
                .map(|least| format!(" that earn at least {}", thousands(least)));
            format!(
                "pairs in {} or more{}",
                counted(sound.min_count, "basket"),
                earning.unwrap_or_default()
            )
        });
        let longer = (sound.longer_min_count).map(|count| {
            format!("up to {} items in {} or more", sound.max_len, counted(count, "basket"))
        });
        summary.note(match found.len() {
            0 => {
                "No bundle is sound: nothing that meets the options is bought together more often \
                  than chance explains and earns more than its base. Try --level category, where \
                  the counts are higher; --min-count lists the plain bundles."
                    .to_owned()
            }
            _ => format!(
                "Sound bundles from {}, by {}. They overlap, so their figures do not add up. \
                 --min-count lists every base with its best addition.",
                Vec::from_iter(pairs.into_iter().chain(longer)).join(", and "),
                (self.rows.sort.clone()).unwrap_or(format!(
                    "{} above expectation (excess_utility)",
                    shop.utility.name()
                )),
            ),
        });
        Ok(())
    }

    fn columns<'a>(
        &self,
        shop: &Shop,
        bundles: impl Iterator<Item = &'a Bundle> + Clone,
    ) -> Result<Vec<Column>> {
        let side = |name, items: fn(&Bundle) -> &[Item]| {
            let sets =
                Lists::from_iter(bundles.clone().map(|bundle| items(bundle).iter().copied()));
            columns::itemsets(name, &shop.catalog, &sets)
        };
        let mut all = side("base", |bundle| &bundle.base)?;
        all.extend(side("addition", |bundle| &bundle.addition)?);
        let figures = || bundles.clone().map(|bundle| bundle.figures);
        all.extend([
            columns::amounts("utility", figures().map(|figures| figures.utility)),
            columns::amounts("base_utility", figures().map(|figures| figures.base_utility)),
            columns::counts("count", figures().map(|figures| figures.count)),
            columns::measures("contribution", figures().map(|figures| figures.contribution())),
            columns::measures("weight", figures().map(|figures| figures.weight())),
            columns::measures("score", figures().map(|figures| figures.score(self.mean().0))),
        ]);
        Ok(all)
    }
}
