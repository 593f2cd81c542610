//! The limits that a user puts on a pick.

use profset_core::Item;
use profset_core::assortment::{Limits, Shelf, Span};

use super::model::{amounts, left_out};
use crate::text::counted;
use crate::{Control, Error, Money, Result, Shop, Summary};

/// The size of a pick where there are no limits and no categories.
const USUAL_SIZE: usize = 50;

/// What a pick must respect, and what carrying a product costs.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct LimitOptions {
    /// Pick exactly this many products
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    pub size: Option<u32>,

    /// Pick at most this many products
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_size: Option<u32>,

    /// Pick this many from each category, or all that it has
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub per_category: Option<u32>,

    /// Pick at least this many from each category, or all that it has
    #[arg(long, value_name = "N")]
    pub min_per_category: Option<u32>,

    /// Pick at most this many from each category
    #[arg(long, value_name = "N")]
    pub max_per_category: Option<u32>,

    /// Pick from at least this many categories
    #[arg(long, value_name = "N")]
    pub min_categories: Option<u32>,

    /// Pick from at most this many categories
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_categories: Option<u32>,

    /// Always pick this product, by id or name; repeat it for several
    #[arg(long, value_name = "ITEM")]
    pub include: Vec<String>,

    /// Never pick this product; repeat it for several
    #[arg(long, value_name = "ITEM")]
    pub exclude: Vec<String>,

    /// What carrying one product costs over the period of the data: an amount, or a column
    #[arg(long, value_name = "AMOUNT|COL")]
    pub handling_cost: Option<String>,

    /// The column with the shelf space that each product takes
    #[arg(long, value_name = "COL", requires = "max_space")]
    pub space: Option<String>,

    /// The shelf space that the pick must fit
    #[arg(long, value_name = "X", requires = "space")]
    pub max_space: Option<Money>,
}

/// One limit, with the words by which the user knows it.
pub(super) struct Rule {
    pub name: String,
    pub demand: Demand,
}

pub(super) enum Demand {
    Size(Span),
    /// On each of some categories.
    PerCategory(Vec<(u32, Span)>),
    Categories(Span),
    Include(Item),
    Exclude(Item),
    Shelf(Shelf),
}

/// The limits on a pick, kept apart so that a clash can name them.
pub(super) struct Rules {
    pub rules: Vec<Rule>,
    /// Fees and virtual items.
    pub left_out: Vec<Item>,
    /// No limit but that those are left out.
    pub base: Limits,
    /// The sentence that tells of the limit chosen for a user who gave none.
    chosen: Option<String>,
}

impl Rules {
    pub fn new(options: &LimitOptions, shop: &Shop, control: &Control) -> Result<Self> {
        let catalog = &shop.catalog;
        let include = catalog.find_all(&options.include)?;
        if let Some(&item) = include.iter().find(|&&i| i as usize >= shop.baskets.product_count()) {
            let name = catalog.name(item);
            return Err(Error::Input(format!(
                "--include takes a product, and {name:?} is virtual"
            )));
        }
        let left_out = left_out(shop, &include);
        let mut base = match &catalog.categories {
            Some(known) => Limits::none(known.of_item.clone(), known.labels.len()),
            None => Limits::none(vec![None; shop.baskets.item_count()], 0),
        };
        base.exclude.clone_from(&left_out);
        let mut new = Self { rules: Vec::new(), left_out, base, chosen: None };
        new.add_counts(options)?;
        match (&options.space, options.max_space) {
            (Some(column), Some(room)) => {
                let shelf = Shelf { needs: amounts("--space", column, shop, control)?, room };
                new.add(format!("--max-space {room}"), Demand::Shelf(shelf));
            }
            (None, None) => {}
            _ => return Err(Error::Usage("--space and --max-space go together".into())),
        }
        let has_no_limit = new.rules.is_empty();
        for item in include {
            new.add(format!("--include {:?}", catalog.name(item)), Demand::Include(item));
        }
        for item in catalog.find_all(&options.exclude)? {
            new.add(format!("--exclude {:?}", catalog.name(item)), Demand::Exclude(item));
        }
        if has_no_limit {
            new.add_usual();
        }
        Ok(new)
    }

    fn add(&mut self, name: String, demand: Demand) {
        self.rules.push(Rule { name, demand });
    }

    fn add_counts(&mut self, options: &LimitOptions) -> Result<()> {
        let at_least = |min| Span { min, ..Span::ANY };
        let at_most = |max| Span { max, ..Span::ANY };
        let categories = 0..self.base.per_category.len() as u32;
        let each = |span| Demand::PerCategory(categories.clone().map(|c| (c, span)).collect());
        let counts: [(_, _, &dyn Fn(usize) -> Demand); 7] = [
            ("--size", options.size, &|n| Demand::Size(Span::exactly(n))),
            ("--max-size", options.max_size, &|n| Demand::Size(at_most(n))),
            ("--per-category", options.per_category, &|n| each(Span::exactly(n))),
            ("--min-per-category", options.min_per_category, &|n| each(at_least(n))),
            ("--max-per-category", options.max_per_category, &|n| each(at_most(n))),
            ("--min-categories", options.min_categories, &|n| Demand::Categories(at_least(n))),
            ("--max-categories", options.max_categories, &|n| Demand::Categories(at_most(n))),
        ];
        for (option, count, demand) in counts {
            let Some(count) = count else { continue };
            let demand = demand(count as usize);
            if categories.is_empty() && !matches!(demand, Demand::Size(_)) {
                return Err(needs_categories(option));
            }
            self.add(format!("{option} {count}"), demand);
        }
        Ok(())
    }

    /// One for each category, or [`USUAL_SIZE`], widened to hold the products that are forced in.
    fn add_usual(&mut self) {
        let limits = self.limits();
        let allowed = limits.allowed();
        let stocked = limits.count_by_category(&allowed);
        // With one product in each category, one from each would be no choice.
        let chosen = if stocked.iter().any(|&count| count > 1) && stocked.len() > 1 {
            let mut included = vec![false; allowed.len()];
            limits.include.iter().for_each(|&item| included[item as usize] = true);
            let counts = limits.count_by_category(&included).into_iter().map(|count| count.max(1));
            let filed = limits.category_of.iter().zip(&included);
            let unfiled =
                filed.filter(|(category, included)| category.is_none() && **included).count();
            let counts: Vec<_> = counts.zip(&stocked).map(|(count, &has)| count.min(has)).collect();
            let name = || "one product from each category".to_owned();
            self.add(name(), Demand::Size(Span::exactly(counts.iter().sum::<usize>() + unfiled)));
            self.add(
                name(),
                Demand::PerCategory((0..).zip(counts.into_iter().map(Span::exactly)).collect()),
            );
            name()
        } else {
            let products = allowed.iter().filter(|&&allowed| allowed).count();
            let size = USUAL_SIZE.min(products).max(limits.include.len());
            self.add(counted(size, "product"), Demand::Size(Span::exactly(size)));
            counted(size, "product")
        };
        self.chosen =
            Some(format!("No limit was given, so the pick is {chosen}; --size sets another."));
    }

    pub fn limits(&self) -> Limits {
        self.limits_of(&self.rules)
    }

    /// The limits if only some of the rules held.
    pub fn limits_of<'a>(&self, rules: impl IntoIterator<Item = &'a Rule>) -> Limits {
        let mut limits = self.base.clone();
        for rule in rules {
            match &rule.demand {
                Demand::Size(span) => limits.size = limits.size.and(*span),
                Demand::PerCategory(spans) => {
                    for &(category, span) in spans {
                        let limit = &mut limits.per_category[category as usize];
                        *limit = limit.and(span);
                    }
                }
                Demand::Categories(span) => limits.categories = limits.categories.and(*span),
                Demand::Include(item) => limits.include.push(*item),
                Demand::Exclude(item) => limits.exclude.push(*item),
                Demand::Shelf(shelf) => limits.shelf = Some(shelf.clone()),
            }
        }
        limits.exclude.sort_unstable();
        limits.exclude.dedup();
        limits
    }

    pub fn describe(&self, summary: &mut Summary) {
        let mut names: Vec<_> = self.rules.iter().map(|rule| rule.name.as_str()).collect();
        names.dedup();
        summary.set("limits", names).note(self.chosen.clone());
    }
}

pub(crate) fn needs_categories(option: &str) -> Error {
    Error::Input(format!("{option} needs a category column; name it with --category"))
}
