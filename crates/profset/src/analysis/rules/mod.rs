//! What leads to what.

mod batches;
mod every;
mod given;
mod lists;
mod measure;

use clap::ValueEnum;
use profset_core::chance::Chance;
use profset_core::itemsets::Query;
use profset_core::rules::RuleQuery;

use super::options::{Frequency, RowOptions, Shape, need_customers};
use crate::read::word;
use crate::text::counted;
use crate::{Analysis, Control, Error, Result, Rows, Share, Shop, Summary, UtilityKind};
use batches::Layout;
pub(crate) use every::Listed;
pub use given::GivenItemsets;
pub use measure::Measure;

/// The options of `rules`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Examples:\n  profset rules receipts.csv\n  \
    profset rules receipts.csv --min-count 30 --min-confidence 0.5")]
pub struct RulesOptions {
    /// How often a rule must occur. Without a threshold, the result is a short list of sound rules.
    #[command(flatten)]
    pub frequency: Frequency,

    /// Keep rules that hold in at least this share of the antecedent's baskets [default: 0]
    #[arg(long, value_name = "SHARE")]
    pub min_confidence: Option<Share>,

    /// Keep rules with at least this plain lift
    #[arg(long, value_name = "X")]
    pub min_lift: Option<f64>,

    /// Keep rules with at most this plain lift; below 1, the sides avoid each other
    #[arg(long, value_name = "X")]
    pub max_lift: Option<f64>,

    /// List pairs that share significantly fewer baskets than chance would give them
    #[arg(long, conflicts_with_all = ["sound", "min_customers"])]
    pub instead: bool,

    /// Keep rules whose antecedent holds this item; repeat it to require several
    #[arg(long, value_name = "ITEM")]
    pub antecedent: Vec<String>,

    /// Keep rules whose consequent holds this item; repeat it to require several
    #[arg(long, value_name = "ITEM")]
    pub consequent: Vec<String>,

    /// Keep rules with at most this many items in the antecedent
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_antecedent: Option<u32>,

    /// Keep rules with at most this many items in the consequent; a short list has 1 unless told
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_consequent: Option<u32>,

    /// Keep rules that chance, basket size and a few customers' habits cannot explain
    #[arg(long)]
    pub sound: bool,

    /// Drop a rule if a smaller antecedent gives its consequent with as much confidence
    #[arg(long)]
    pub non_redundant: bool,

    /// Which items a rule holds, on either side.
    #[command(flatten)]
    pub shape: Shape,

    /// Further columns
    #[arg(long, value_name = "A,B", value_delimiter = ',', ignore_case = true)]
    pub measures: Vec<Measure>,

    /// Which rows to give.
    #[command(flatten)]
    pub rows: RowOptions,
}

impl Analysis for RulesOptions {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        let threshold = self.frequency.min_count(shop.baskets.overall().basket_count());
        let query = self.query(shop, threshold)?;
        // No sound rule has a low lift, so that asks for the other short list.
        let instead = self.instead || (threshold.is_none() && !self.sound && query.max_lift <= 1.0);
        let sort = self.rows.sort.as_deref().map(|name| name.replace('-', "_"));
        let sort = sort.and_then(|name| Measure::from_str(&name, true).ok());
        let options =
            RowOptions { sort: sort.map(word).or(self.rows.sort.clone()), ..self.rows.clone() };
        let chance = Chance::new(&shop.baskets);
        let judged = threshold.is_none() || instead || self.sound;
        let usual = usual_measures(shop, judged, threshold.is_none() && !instead);
        let asked = usual.into_iter().chain(self.measures.iter().copied()).chain(sort);
        let layout = Layout {
            shop,
            chance: &chance,
            measures: Measure::columns(asked, shop.customers.is_some()),
        };
        if layout.measures.contains(&Measure::Customers) {
            need_customers(shop, "the measure customers")?;
        }

        let mut summary = Summary::default();
        summary.set("baskets", shop.baskets.overall().basket_count()).set("min_count", threshold);
        summary.set("min_confidence", query.min_confidence.value());
        if layout.measures.iter().any(|measure| measure.needs_utility()) {
            summary.set("utility", shop.utility.name());
        }
        let list = lists::List { layout: &layout, options: &options, control };
        if instead {
            list.instead(query, threshold.is_none(), rows, &mut summary)?;
        } else if threshold.is_none() {
            list.sound(query, rows, &mut summary)?;
        } else {
            every::rule(&layout, &query, &options, rows, control)?;
            summary.note((rows.count() == 0).then(|| {
                let least = counted(query.itemsets.min_count, "basket");
                format!("No rule in {least} or more meets the options. Lower a threshold, or give none for a short list.")
            }));
        }
        Ok(summary)
    }
}

impl RulesOptions {
    fn query(&self, shop: &Shop, threshold: Option<u32>) -> Result<RuleQuery> {
        let (min_len, max_len) = self.shape.lengths(2)?;
        if max_len < 2 {
            return Err(Error::Usage("--max-len must be at least 2: a rule has two sides".into()));
        }
        let lifts = self.min_lift.unwrap_or(0.0)..=self.max_lift.unwrap_or(f64::INFINITY);
        if lifts.is_empty() {
            return Err(Error::Usage(
                "--max-lift must be a number no lower than --min-lift, or 0".into(),
            ));
        }
        let antecedent = shop.catalog.find_all(&self.antecedent)?;
        let consequent = shop.catalog.find_all(&self.consequent)?;
        if let Some(&item) = antecedent.iter().find(|item| consequent.contains(item)) {
            let name = shop.catalog.name(item);
            return Err(Error::Usage(format!(
                "{name:?} cannot be on both sides; --containing allows either"
            )));
        }
        let usual_consequent =
            if threshold.is_some() { usize::MAX } else { consequent.len().max(1) };
        let itemsets = Query {
            min_len,
            max_len,
            min_customers: self.frequency.min_customers(shop)?,
            containing: self.shape.required(shop)?,
            ..Query::frequent(threshold.unwrap_or(0))
        };
        Ok(RuleQuery {
            itemsets,
            min_confidence: self.min_confidence.unwrap_or_default(),
            min_lift: *lifts.start(),
            max_lift: *lifts.end(),
            antecedent,
            consequent,
            max_antecedent: self.max_antecedent.map_or(usize::MAX, |most| most as usize),
            max_consequent: self.max_consequent.map_or(usual_consequent, |most| most as usize),
            non_redundant: self.non_redundant,
            sound: self.sound,
        })
    }
}

/// The columns that show why rules were `judged` as they were, and what a `short` list's are worth.
fn usual_measures(shop: &Shop, judged: bool, short: bool) -> Vec<Measure> {
    let columns = [
        (Measure::AdjustedLift, judged),
        (Measure::Excess, judged),
        (Measure::Customers, short && shop.customers.is_some()),
        (Measure::Utility, short && shop.utility != UtilityKind::Units),
    ];
    columns.into_iter().filter_map(|(measure, wanted)| wanted.then_some(measure)).collect()
}
