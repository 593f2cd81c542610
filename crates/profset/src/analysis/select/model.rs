//! From a shop's baskets to the model that `select` and `curve` share.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use profset_core::assortment::{Allocation, Budget, Family, Method, Model, USUAL_STATES, holdout};
use profset_core::itemsets::{self, Itemsets, Query};
use profset_core::{Baskets, Item};

use crate::analysis::options::Frequency;
use crate::text::{counted, thousands};
use crate::{Control, Error, Result, Shop, Summary};

/// The most sets that a model may have.
const MAX_SETS: u64 = 5_000_000;

/// Which sets a basket's utility goes to, and how.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct ModelOptions {
    /// Which sets count as frequent.
    #[command(flatten)]
    pub frequency: Frequency,

    /// Credit only sets of at most this many products
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_len: Option<u32>,

    /// How a basket's money reaches the sets in it [default: expected]
    #[arg(long, value_name = "METHOD")]
    pub allocation: Option<AllocationKind>,

    /// Another seed gives another draw with --allocation sampled [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Allocate exactly every basket of up to this many states, however long that takes
    /// [default: 50000, or fewer where many baskets are that hard]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=50_000_000))]
    pub max_states: Option<u32>,
}

/// How a basket's utility reaches the sets in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum AllocationKind {
    /// The average over all draws of the largest sets
    Expected,
    /// One seeded draw for each basket, as in the paper
    Sampled,
    /// Only baskets that equal a frequent set, as in the 1999 model
    WholeBasket,
}

/// How long to look for proof.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct SearchOptions {
    /// Search for at most this long, then give the best pick so far and its gap [default: 30]
    #[arg(long, value_name = "SECONDS")]
    pub time_limit: Option<f64>,

    /// Search for this many million steps instead, which gives the same result on every run
    #[arg(long, value_name = "N", conflicts_with = "time_limit")]
    pub work_limit: Option<u32>,
}

impl SearchOptions {
    /// Checks the options, and gives the call that starts the clock.
    pub(crate) fn budget(&self) -> Result<impl Fn() -> Budget> {
        const YEAR: f64 = 365.0 * 86_400.0;
        let seconds = self.time_limit.unwrap_or(30.0);
        if seconds.is_nan() || seconds < 0.0 {
            return Err(Error::Usage("--time-limit takes a number of seconds, 0 or more".into()));
        }
        Ok(move || match self.work_limit {
            Some(millions) => Budget::Work(i64::from(millions) * 1_000_000),
            None => Budget::Until(Instant::now() + Duration::from_secs_f64(seconds.min(YEAR))),
        })
    }
}

/// An amount in a sentence.
pub(crate) fn money(amount: f64) -> String {
    thousands(format!("{amount:.2}"))
}

/// A model, and how it was made.
#[derive(Clone, Debug)]
pub(crate) struct Fitted {
    pub model: Model,
    pub family: Arc<Family>,
    pub method: Method,
    pub query: Query,
    /// Whether the user left the choice of sets to us.
    is_default: bool,
    estimated: u64,
    exact_states: usize,
    /// The time taken to find the sets, and to allocate to them.
    pub took: [Duration; 2],
}

/// A shop's last model and what it was asked for by. Only its costs depend on the limits, so
/// `select` with other limits and `curve` need not allocate again.
#[derive(Debug, Default)]
pub(crate) struct LastFitted(Mutex<Option<((Query, Method), Fitted)>>);

impl Fitted {
    pub fn new(
        options: &ModelOptions,
        shop: &Shop,
        left_out: &[Item],
        costs: Vec<f64>,
        control: &Control,
    ) -> Result<Self> {
        let baskets = &shop.baskets;
        let method = match options.allocation.unwrap_or(AllocationKind::Expected) {
            AllocationKind::Expected => {
                Method::Expected { max_states: options.max_states.map(|states| states as usize) }
            }
            AllocationKind::Sampled => Method::Sampled { seed: options.seed.unwrap_or(0) },
            AllocationKind::WholeBasket => Method::WholeBasket,
        };
        let given = options.frequency.min_count(baskets.overall().basket_count());
        let query = Query {
            max_len: options.max_len.map_or(usize::MAX, |len| len as usize),
            min_customers: options.frequency.min_customers(shop)?,
            without: left_out.to_vec(),
            ..Query::frequent(given.unwrap_or(0))
        };
        let (asked, last) = ((query.clone(), method), &shop.learnt.fitted.0);
        let known = last.lock().map_err(Error::internal)?.take().filter(|last| last.0 == asked);
        let mut fitted = match known {
            Some((_, fitted)) => fitted,
            None => Self::fit(baskets, query, given.is_none(), method, Vec::new(), control)?,
        };
        *last.lock().map_err(Error::internal)? = Some((asked, fitted.clone()));
        fitted.model.costs = costs;
        Ok(fitted)
    }

    /// The same kind of model for `part` of the baskets, which is `share` of them.
    pub(super) fn for_part(&self, part: &Baskets, share: f64, control: &Control) -> Result<Self> {
        let min_count = (f64::from(self.query.min_count) * share).ceil() as u32;
        let mut query = Query { min_count, ..self.query.clone() };
        // One step down can turn a customer's usual basket into millions of sets.
        let most = (2 * self.family.sets().len() + part.item_count() + 100_000) as u64;
        if !self.is_default && itemsets::count(part, &query, most.min(MAX_SETS), control)?.is_none()
        {
            query.min_count = self.query.min_count;
        }
        let costs = self.model.costs.iter().map(|cost| cost * share).collect();
        let method = match self.method {
            Method::Expected { max_states } => {
                Method::Expected { max_states: max_states.or(Some(holdout::STATES)) }
            }
            other => other,
        };
        Self::fit(part, query, self.is_default, method, costs, control)
    }

    fn fit(
        baskets: &Baskets,
        mut query: Query,
        is_default: bool,
        method: Method,
        costs: Vec<f64>,
        control: &Control,
    ) -> Result<Self> {
        let start = Instant::now();
        let sets = if is_default {
            usual_sets(baskets, &mut query, control)?
        } else {
            itemsets::collect(baskets, &query, MAX_SETS, control)?.ok_or_else(|| {
                Error::TooLarge(format!(
                    "more than {} sets are in {} or more; raise --min-count, or set --max-len 3",
                    thousands(MAX_SETS),
                    counted(query.min_count, "basket")
                ))
            })?
        };
        let mining = start.elapsed();
        let family = Arc::new(Family::new(&sets, baskets.item_count(), &query.without));
        let allocation = Allocation::new(&family, baskets, method, control)?;
        let model = Model::new(&family, &allocation, costs);
        let Allocation { estimated, exact_states, .. } = allocation;
        let took = [mining, start.elapsed() - mining];
        Ok(Self { model, family, method, query, is_default, estimated, exact_states, took })
    }

    pub fn describe(&self, shop: &Shop, summary: &mut Summary) {
        let (sets, least) = (self.family.sets().len(), counted(self.query.min_count, "basket"));
        let allocation = match self.method {
            Method::Expected { .. } => "expected",
            Method::Sampled { .. } => "sampled",
            Method::WholeBasket => "whole-basket",
        };
        summary
            .set("utility", shop.utility.name())
            .set("baskets", shop.baskets.overall().basket_count());
        summary.set("allocation", allocation).set("min_count", self.query.min_count);
        summary.set("sets", sets).set("estimated_baskets", self.estimated);
        summary.set("loss_sets", self.model.values.iter().filter(|&&value| value < 0.0).count());
        summary.note(match sets {
            0 => format!(
                "No two products are together in {least} or more, so nothing counts as \
                 cross-selling. Try a lower --min-count, or --level category."
            ),
            _ => format!(
                "Cross-selling comes from {} of products that are together in {least} or more.",
                counted(sets, "set")
            ),
        });
        summary.set("estimated_above_states", (self.estimated > 0).then_some(self.exact_states));
        summary.note((self.estimated > 0).then(|| {
            let (baskets, states) =
                (counted(self.estimated, "basket"), thousands(self.exact_states));
            let remedy = match self.exact_states {
                ..USUAL_STATES => {
                    format!("; --max-states {USUAL_STATES} is slower and estimates fewer")
                }
                _ => String::new(),
            };
            format!(
                "The allocation is estimated for {baskets} of more than {states} states{remedy}."
            )
        }));
        summary.note(shop.catalog.fees_note(&self.query.without));
    }
}

/// The sets for a user who gives no threshold. Sets `query.min_count` to the one chosen.
///
/// Rarer sets did worse on later baskets, and so did sound sets alone; docs/selection.md has the
/// figures. Where baskets are dense, the count rises until the sets are no more work than the lines.
fn usual_sets(baskets: &Baskets, query: &mut Query, control: &Control) -> Result<Itemsets> {
    let count = baskets.overall().basket_count() as u32;
    query.min_count = (count / 1500).max((count / 20).clamp(2, 10));
    let occurrences = baskets.overall().line_count() as u64 / 3 + 20_000;
    let all = loop {
        let limit = 4 * occurrences / u64::from(query.min_count) + baskets.item_count() as u64;
        match itemsets::collect(baskets, query, limit, control)? {
            Some(sets) => break sets,
            None => query.min_count += query.min_count.min((count - query.min_count) / 2 + 1),
        }
    };
    let sets = || all.items.iter().zip(all.counts.iter().copied());
    let mut counts: Vec<_> =
        sets().filter(|(set, _)| set.len() > 1).map(|(_, count)| count).collect();
    counts.sort_unstable_by(|a, b| b.cmp(a));
    let mut sum = 0;
    let too_rare = counts.into_iter().find(|&count| {
        sum += u64::from(count);
        sum > occurrences
    });
    query.min_count = too_rare.map_or(query.min_count, |count| count + 1);
    let mut kept = Itemsets::default();
    sets()
        .filter(|&(_, count)| count >= query.min_count)
        .for_each(|(set, count)| kept.push(set, count));
    Ok(kept)
}
