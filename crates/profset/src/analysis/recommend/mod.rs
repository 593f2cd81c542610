//! What to offer next, for a cart or a customer.

mod carts;
mod evaluation;
mod offers;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use profset_core::recommend::{Model, Novelty, Ranking, Wanted, baskets_by_customer};

use super::options::need_customers;
use crate::text::counted;
use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};
use carts::{Carts, ItemIndex};
use offers::Offers;

/// What puts one offer before another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum OfferRanking {
    /// How likely it is to be bought
    Score,
    /// That times what a line of it earns: profit, or else revenue or units
    #[value(alias = "profit")]
    Utility,
}

/// The options of `recommend`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset recommend receipts.csv --cart Spaghetti --cart Gin")]
pub struct RecommendOptions {
    /// An item in the cart, by id or name; repeat it for several
    #[arg(long, value_name = "ITEM")]
    pub cart: Vec<String>,

    /// A CSV file with one cart on each line, as ids or names
    #[arg(long, value_name = "FILE")]
    pub carts: Option<PathBuf>,

    /// Carts that a program gives, as ids or names.
    #[arg(skip)]
    pub carts_given: Option<Vec<Vec<String>>>,

    /// Make offers to every customer, from their history
    #[arg(long)]
    pub for_customers: bool,

    /// With --for-customers, offer only what the customer has never bought
    #[arg(long)]
    pub new_only: bool,

    /// Score the offers on the last fifth of the data, beside simple baselines
    #[arg(long)]
    pub evaluate: bool,

    /// What puts one offer before another [default: score]
    #[arg(long)]
    pub rank_by: Option<OfferRanking>,

    /// The offers for each cart or customer [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub top: Option<u32>,

    /// Refuse a result of more rows than this [default: 100000000]
    #[arg(long, value_name = "N")]
    pub max_rows: Option<u64>,

    /// Chooses the items that --evaluate hides [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

/// What a shop keeps from its first recommendation, so that the next is answered at once.
#[derive(Debug, Default)]
pub(crate) struct Cache {
    model: OnceLock<Model>,
    index: OnceLock<ItemIndex>,
}

impl Cache {
    /// Learning may be cancelled and uses the thread pool, so it happens outside the lock.
    fn model(&self, shop: &Shop, control: &Control) -> Result<&Model> {
        if let Some(model) = self.model.get() {
            return Ok(model);
        }
        let model = Model::new(&shop.baskets, &shop.catalog.fees, shop.dated, control)?;
        Ok(self.model.get_or_init(|| model))
    }
}

impl Analysis for RecommendOptions {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        if self.for_customers {
            need_customers(shop, "--for-customers")?;
        }
        let (ranking, rank_by) = match self.rank_by {
            Some(OfferRanking::Utility) => (Ranking::Utility, "utility"),
            _ => (Ranking::Score, "score"),
        };
        let wanted = Wanted { top: self.top.unwrap_or(10) as usize, ranking };
        let mut summary = Summary::default();
        summary.set("top", wanted.top).set("rank_by", rank_by).set("utility", shop.utility.name());
        summary.note((ranking == Ranking::Utility).then(|| {
            format!("Ranked by score times the mean {} of a line (utility).", shop.utility.name())
        }));
        summary.note(shop.catalog.fees_note(&shop.catalog.fees));
        if self.evaluate {
            let seed = self.seed.unwrap_or(0);
            evaluation::report(shop, wanted, seed, rows, &mut summary, control)?;
            return Ok(summary);
        }

        let carts = (!self.for_customers).then(|| self.carts(shop, control)).transpose()?;
        let model = shop.learnt.offers.model(shop, control)?;
        let offers = Offers { shop, model, wanted, max_rows: self.max_rows };
        let (noun, count, unmatched) = if let Some(carts) = carts {
            carts.describe(&shop.catalog, &mut summary);
            let lists = &carts.items;
            let unmatched = offers.stream(None, lists.len(), rows, |adviser, cart| {
                adviser.for_cart(&lists[cart], wanted)
            })?;
            ("cart", lists.len(), unmatched)
        } else {
            let own = baskets_by_customer(&shop.baskets);
            let novelty = if self.new_only { Novelty::New } else { Novelty::All };
            let ids = shop.customers.as_ref();
            let unmatched = offers.stream(ids, own.len(), rows, |adviser, customer| {
                adviser.for_customer((&shop.baskets, &own[customer]), novelty, wanted)
            })?;
            summary.note((!self.new_only).then(|| {
                "The likeliest purchases are mostly repeats; --new-only offers what a customer has \
                 never bought."
                    .to_owned()
            }));
            ("customer", own.len(), unmatched)
        };
        summary.set(&format!("{noun}s"), count).set("popular_only", unmatched);
        summary.note((unmatched > 0).then(|| {
            format!("No rule matches {}, so popular items are offered.", counted(unmatched, noun))
        }));
        let is_empty = rows.count() == 0 && count > 0;
        summary.note(is_empty.then(|| format!("No product is left to offer to any {noun}.")));
        Ok(summary)
    }

    fn files(&self) -> Vec<&Path> {
        self.carts.as_deref().into_iter().collect()
    }

    fn check(&self) -> Result<()> {
        let modes = [
            !self.cart.is_empty(),
            self.carts.is_some(),
            self.carts_given.is_some(),
            self.for_customers || self.evaluate,
        ];
        if modes.iter().filter(|&&is_given| is_given).count() != 1 {
            return Err(Error::Usage(
                "give one of --cart ITEM, --carts FILE, --for-customers and --evaluate".into(),
            ));
        }
        if self.new_only && !self.for_customers {
            return Err(Error::Usage("--new-only goes with --for-customers".into()));
        }
        Ok(())
    }
}

impl RecommendOptions {
    fn carts(&self, shop: &Shop, control: &Control) -> Result<Carts> {
        let index = shop.learnt.offers.index.get_or_init(|| ItemIndex::new(&shop.catalog));
        match (&self.carts, &self.carts_given) {
            (Some(path), _) => Carts::read(path, index, control),
            (_, Some(given)) => Ok(Carts::new(given, index)),
            _ => Ok(Carts::new([&self.cart], index)),
        }
    }
}
