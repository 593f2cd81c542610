//! What a shop was read from, for the questions that are asked of its columns later.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::ArrayRef;

use super::joins::{Joined, Products};
use super::lines::Job;
use super::plan::{Fact, Plan, Role};
use super::source::{Table, Typed};
use super::values::{Labels, Matching};
use super::{Level, ReadOptions, saved};
use crate::spread::Site;
use crate::write::Files;
use crate::{Control, Error, Money, Result, Shop};

#[derive(Default)]
pub(crate) struct Origin {
    /// The inputs and options as the user gave them, perhaps with a saved file among them.
    pub given: (Vec<PathBuf>, ReadOptions),
    /// The data files and options that those come to.
    pub paths: Vec<PathBuf>,
    pub options: ReadOptions,
    /// The working directory at the time, where relative paths start.
    pub folder: PathBuf,
    /// Every file that was read.
    pub files: Files,
    pub table: Option<(Table, Plan)>,
    pub products: Option<Products>,
    pub customers: Option<Joined>,
    /// Whether the table is one part of the input, and other machines read the rest.
    pub is_part: bool,
    /// Where the baskets are, if other machines hold them. The table is then only a sample.
    pub site: Option<Arc<Site>>,
}

impl std::fmt::Debug for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Origin").field(&self.paths).finish_non_exhaustive()
    }
}

impl Origin {
    /// Remembers where the `data` files are, and those that the options name.
    pub fn note_files(&mut self, data: &[PathBuf]) {
        let saved = self.given.0.iter().filter(|path| saved::is_saved(path));
        let all =
            data.iter().chain(saved).chain(&self.options.products).chain(&self.options.customers);
        let files = Vec::from_iter(all);
        if !files.is_empty() {
            (self.files, self.folder) =
                (Files::of(files), std::env::current_dir().unwrap_or_default());
        }
    }

    pub fn job<'a>(&'a self, table: &'a Table, plan: &'a Plan, control: &'a Control) -> Job<'a> {
        let (products, customers) = (self.products.as_ref(), self.customers.as_ref());
        Job {
            table,
            plan,
            products,
            customers,
            options: &self.options,
            control,
            is_part: self.is_part,
        }
    }

    fn table(&self, column: &str) -> Result<&(Table, Plan)> {
        let lacking = || {
            Error::Input(format!("there is no column {column:?}: the input is only lists of items"))
        };
        self.table.as_ref().ok_or_else(lacking)
    }
}

impl Shop {
    /// The inputs and options that read this shop on a command line.
    pub(crate) fn command_words(&self) -> Vec<String> {
        let (paths, options) = &self.reading.origin.given;
        let level = if self.reading.is_by_category { Some(Level::Category) } else { options.level };
        let paths = paths.iter().map(|path| path.to_string_lossy().into_owned());
        paths.chain(saved::words(&ReadOptions { level, ..options.clone() })).collect()
    }

    /// Writes the options, with all that was guessed spelled out, to a `.toml` file.
    pub(crate) fn save_options(&self, to: &Path) -> Result<()> {
        let origin = &self.reading.origin;
        let mut options = origin.options.clone();
        if let Some((table, plan)) = &origin.table {
            options.layout = Some(plan.items.layout());
            options.date_order = self.reading.date_order;
            let labels = |role| plan.roles.all(role).map(|it| table.label(it)).collect::<Vec<_>>();
            // A guessed basket stays a guess, so that later data is checked for ids used twice.
            options.basket = if plan.roles.is_given(Role::Basket) || !table.is_named() {
                labels(Role::Basket)
            } else {
                vec![]
            };
            for (role, option) in [
                (Role::Item, &mut options.item),
                (Role::Name, &mut options.name),
                (Role::Category, &mut options.category),
                (Role::Customer, &mut options.customer),
                (Role::Time, &mut options.time),
                (Role::Quantity, &mut options.quantity),
                (Role::UnitPrice, &mut options.unit_price),
                (Role::UnitCost, &mut options.unit_cost),
                (Role::Revenue, &mut options.revenue),
                (Role::Cost, &mut options.cost),
                (Role::Profit, &mut options.profit),
                (Role::Discount, &mut options.discount),
                (Role::DiscountRate, &mut options.discount_rate),
            ] {
                *option = plan.roles.has(role).then(|| labels(role).join(",")).or(option.take());
            }
        }
        saved::save(to, origin, &options)
    }

    /// Each item's number in a column of `--products` or of the lines, where its commonest counts.
    pub(crate) fn item_amounts(
        &self,
        column: &str,
        control: &Control,
    ) -> Result<Vec<Option<Money>>> {
        let origin = &self.reading.origin;
        if self.reading.is_by_category {
            return Err(Error::Input(format!(
                "{column:?} is of single items, so it does not go with --level category"
            )));
        }
        let in_lines =
            origin.table.as_ref().filter(|_| origin.site.is_none()).and_then(|(table, plan)| {
                let (key, matching) = (
                    plan.roles.get(Role::Item)?,
                    Matching::of_items(origin.options.case_sensitive),
                );
                Some(Joined { table: table.clone(), key, matching })
            });
        let tables: Vec<_> = origin.products.iter().map(|it| &it.joined).chain(&in_lines).collect();
        let joined = tables.iter().find(|it| it.table.find(column).is_some()).or(tables.first());
        let joined = joined.ok_or_else(|| {
            Error::Input(match origin.site {
                Some(_) => format!("on a cluster, {column:?} must be a column of --products"),
                None => format!("there is no column {column:?}; give a table with --products"),
            })
        })?;
        let place = joined.table.require("the items' amounts", column)?;
        let lookup = joined.lookup(&[Some(place)], control)?;
        let amounts = lookup.numbers(&joined.table, place, 0, origin.options.decimal)?;
        let ids = Typed::new(&self.catalog.ids).map_err(Error::internal)?;
        let amount = |item| Money::from_f64(amounts[lookup.row(ids.get(item))? as usize]);
        Ok((0..self.baskets.item_count()).map(amount).collect())
    }

    /// The values of a column of the lines or of `--customers`, ascending, and each basket's.
    pub(crate) fn basket_groups(
        &self,
        column: &str,
        control: &Control,
    ) -> Result<(ArrayRef, Vec<Option<u32>>)> {
        let origin = &self.reading.origin;
        let (table, plan) = origin.table(column)?;
        let fact =
            Fact::find(table, origin.customers.as_ref().map(|it| &it.table), "--by", column)?;
        let mut plan = plan.clone();
        plan.facts.push(fact);
        let (again, facts) = origin.job(table, &plan, control).read()?;
        let (Some(values), true) = (facts.first(), again.baskets.len() == self.baskets.len())
        else {
            return Err(Error::Input(format!(
                "{} has changed since it was read; read it again",
                table.name()
            )));
        };
        let label_type = fact.heading(table, origin.customers.as_ref()).1;
        let labels = Labels::of(
            &values.cells(),
            label_type,
            Matching::of_items(origin.options.case_sensitive),
        );
        let (mut groups, mut is_used) =
            (vec![None; self.baskets.len()], vec![false; labels.labels.len()]);
        for &(basket, value) in &values.pairs {
            let group = labels.places[value as usize];
            if *groups[basket as usize].get_or_insert(group) != group {
                let name = &values.name;
                return Err(Error::Input(format!(
                    "{name} differs within a basket, so it cannot divide the baskets; choose another column"
                )));
            }
            is_used[group as usize] = true;
        }
        let (labels, numbers) = super::build::kept_labels(&labels.labels, &is_used)?;
        Ok((labels, groups.into_iter().map(|group| Some(numbers[group? as usize])).collect()))
    }
}
