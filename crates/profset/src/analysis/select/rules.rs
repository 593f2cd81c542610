//! From a user's options to the limits of the search.

use profset_core::Item;
use profset_core::assortment::{Limits, Shelf, Span};

use super::LimitOptions;
use super::limits_file::{self, Listed};
use super::products::amounts;
use crate::text::counted;
use crate::{Control, Error, Result, Shop, Summary};

/// The size of a pick where there are no limits and no categories.
const USUAL_SIZE: usize = 50;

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
    /// Products without a category, which count as one more.
    unfiled: usize,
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
        let left_out = shop.no_products(&include);
        let (base, unfiled) = without_limits(shop, &left_out);
        let mut new = Self { rules: Vec::new(), left_out, base, chosen: None, unfiled };
        let listed = match (&options.limits, &catalog.categories) {
            (Some(path), Some(categories)) => limits_file::read(path, categories, control)?,
            (Some(_), None) => return Err(needs_categories("--limits")),
            (None, _) => Vec::new(),
        };
        new.add_counts(options, &listed)?;
        listed.into_iter().for_each(|row| new.add_listed(row));
        let has_no_limit = new.rules.is_empty() && options.space.is_none();
        for item in include {
            new.add(format!("--include {:?}", catalog.name(item)), Demand::Include(item));
        }
        for item in catalog.find_all(&options.exclude)? {
            new.add(format!("--exclude {:?}", catalog.name(item)), Demand::Exclude(item));
        }
        match (&options.space, options.max_space) {
            (Some(column), Some(room)) => {
                let needs = amounts("--space", column, shop, &new.limits().allowed(), control)?;
                new.add(format!("--max-space {room}"), Demand::Shelf(Shelf { needs, room }));
            }
            (None, None) => {}
            _ => return Err(Error::Usage("--space and --max-space go together".into())),
        }
        if has_no_limit {
            new.add_usual();
        }
        Ok(new)
    }

    fn add(&mut self, name: String, demand: Demand) {
        self.rules.push(Rule { name, demand });
    }

    fn add_counts(&mut self, options: &LimitOptions, listed: &[Listed]) -> Result<()> {
        let at_least = |min| Span { min, ..Span::ANY };
        let at_most = |max| Span { max, ..Span::ANY };
        let categories = 0..self.base.per_category.len() as u32;
        let each = |span: Span| {
            let mut spans: Vec<_> = categories.clone().map(|category| (category, span)).collect();
            for &Listed { category, min, max, .. } in listed {
                // The general limit fills a blank cell, as far as the other cell allows.
                spans[category as usize].1 = Span {
                    min: min.map_or(span.min.min(max.unwrap_or(usize::MAX)), |_| 0),
                    max: max.map_or(span.max.max(min.unwrap_or(0)), |_| usize::MAX),
                };
            }
            Demand::PerCategory(spans)
        };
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

    fn add_listed(&mut self, Listed { category, name, min, max }: Listed) {
        let min = min.map(|min| (format!("minimum of {min}"), Span { min, ..Span::ANY }));
        let max = max.map(|max| (format!("maximum of {max}"), Span { max, ..Span::ANY }));
        for (words, span) in min.into_iter().chain(max) {
            let demand = Demand::PerCategory(vec![(category, span)]);
            self.add(format!("the {words} for {name:?} in --limits"), demand);
        }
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
            let name = "one product from each category".to_owned();
            self.add(
                name.clone(),
                Demand::PerCategory((0..).zip(counts.map(Span::exactly)).collect()),
            );
            name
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
        let names = self.rules.iter().map(|rule| rule.name.as_str());
        summary.set("limits", Vec::from_iter(names)).note(self.chosen.clone());
        let counts_categories =
            |rule: &Rule| matches!(rule.demand, Demand::PerCategory(_) | Demand::Categories(_));
        summary.note((self.unfiled > 0 && self.rules.iter().any(counts_categories)).then(|| {
            format!(
                "One more category was made for {} without any.",
                counted(self.unfiled, "product")
            )
        }));
    }
}

/// Limits that only keep out what is `left_out`, and the number of products that lack a category.
fn without_limits(shop: &Shop, left_out: &[Item]) -> (Limits, usize) {
    let mut limits = Limits::none(vec![None; shop.baskets.item_count()], 0);
    limits.exclude = left_out.to_vec();
    let Some(known) = &shop.catalog.categories else { return (limits, 0) };
    let (count, allowed) = (known.labels.len(), limits.allowed());
    let is_unfiled = |(category, allowed): (&Option<u32>, bool)| category.is_none() && allowed;
    let unfiled = known.of_item.iter().zip(allowed).filter(|&item| is_unfiled(item)).count();
    let extra = (unfiled > 0).then_some(count as u32);
    limits.category_of = known.of_item.iter().map(|category| category.or(extra)).collect();
    limits.per_category = vec![Span::ANY; count + usize::from(unfiled > 0)];
    (limits, unfiled)
}

pub(crate) fn needs_categories(option: &str) -> Error {
    Error::Input(format!("{option} needs a category column; name it with --category"))
}
