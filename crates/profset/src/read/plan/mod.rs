//! Deciding how to read a table, once, from its first rows. Parsing follows the [`Plan`] alone.

pub(crate) mod bins;
mod layout;
mod money;
mod roles;

pub(crate) use layout::Items;
pub(crate) use roles::{BY_NAME, GIVEN, Guess, Role, Roles};

use super::joins::{Joined, Products};
use super::source::{Shape, Table};
use super::values::date::Numbers;
use super::values::names::{self, Meaning};
use super::values::{Cell, number::number};
use super::{DecimalMark, Layout, ReadOptions};
use crate::{Control, Error, Result, UtilityKind};

/// A column whose values describe baskets, for `--virtual`, `--where` or `--by`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fact {
    OfLines(usize),
    OfCustomers(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub items: Items,
    pub roles: Roles,
    /// Only checked: receipt numbers that stores share must not join their baskets.
    pub store: Option<usize>,
    pub facts: Vec<Fact>,
    pub mark: Option<DecimalMark>,
    /// The columns whose numbers prove a mark. In a sheet, prices typed as text may have another.
    pub own_marks: Vec<(usize, DecimalMark)>,
    pub time_numbers: Numbers,
    /// What a discount rate is multiplied by to give a share.
    pub rate_scale: f64,
    pub utility: UtilityKind,
    pub shape: Shape,
    pub ignored: Vec<usize>,
    /// The columns of a known name that hold nothing, or no discount.
    pub blank: Vec<usize>,
    /// What a person should know of the choices.
    pub notes: Vec<String>,
}

impl Plan {
    /// What the options alone settle, and the roles that they give to the products' columns.
    pub fn given(
        table: &Table,
        products: Option<&Table>,
        customers: Option<&Table>,
        options: &ReadOptions,
    ) -> Result<(Self, Roles)> {
        let (roles, joined) = roles::given(table, products, options)?;
        let ignored =
            options.ignore_column.iter().map(|name| table.require("--ignore-column", name));
        let ignored = ignored.collect::<Result<Vec<_>>>()?;
        let mut facts = Vec::new();
        for (option, name) in fact_names(options)? {
            facts.push(Fact::find(table, customers, option, name)?);
        }
        let blank = Self {
            items: Items::Line,
            roles,
            store: None,
            facts,
            mark: options.decimal,
            own_marks: Vec::new(),
            time_numbers: Numbers::Dates,
            rate_scale: 1.0,
            utility: UtilityKind::Units,
            shape: Shape::Ragged,
            ignored,
            blank: Vec::new(),
            notes: Vec::new(),
        };
        Ok((blank, joined))
    }

    /// Also gives the products' columns their roles.
    pub fn new(
        table: &Table,
        products: Option<&Table>,
        customers: Option<&Table>,
        options: &ReadOptions,
        control: &Control,
    ) -> Result<(Self, Option<Products>)> {
        let (blank, joined) = Self::given(table, products, customers, options)?;
        let elsewhere: Vec<_> = joined.0.iter().map(|chosen| chosen.0).collect();
        // What a few rows leave open, more may settle.
        let guess =
            |cells: usize| blank.clone().guessed(table, &elsewhere, options.layout, cells, control);
        let mut plan = guess(30_000).or_else(|_| guess(5_000_000))?;
        if let Items::Attributes { columns } = &mut plan.items {
            bins::find(table, columns, plan.mark, control)?;
        }
        let item = plan.roles.get(Role::Item).map(|item| &table.columns[item].name[..]);
        let products =
            products.map(|it| Products::read(it, joined, &plan.roles, item, options, control));
        let products = products.transpose()?;
        plan.utility = plan.utility_kind(products.as_ref())?;
        Ok((plan, products))
    }

    fn guessed(
        mut self,
        table: &Table,
        elsewhere: &[Role],
        layout: Option<Layout>,
        cells: usize,
        control: &Control,
    ) -> Result<Self> {
        let usable: Vec<_> =
            (0..table.columns.len()).filter(|it| !self.ignored.contains(it)).collect();
        let meaning = |column: usize| names::meaning(&table.columns[column].plain).map(|it| it.0);
        // Lines need only the columns that have a known name, and the others may be costly.
        let is_known = |&column: &usize| meaning(column).is_some() || self.roles.uses(column);
        let known: Vec<_> = (0..table.columns.len()).filter(is_known).collect();
        let rows = (cells / table.columns.len().min(15).max(table.columns.len() / 10)).max(50);
        let mut sample = table.sample(&known, rows, control)?;
        if sample.len == 0 {
            return Err(Error::Input(format!("{} has no rows of data", table.name())));
        }
        // Loyalty cards and discounts may start in the middle of the year.
        let is_discount = Vec::from_iter((0..table.columns.len()).map(|column| {
            matches!(
                meaning(column),
                Some(Meaning::Discount | Meaning::DiscountRate | Meaning::SomeDiscount)
            ) || self.roles.get(Role::DiscountRate) == Some(column)
        }));
        let tells = |column: usize, cell: Cell<'_>| {
            !(cell.is_missing() || is_discount[column] && number(cell, None) == Ok(0.0))
        };
        let watched = known.iter().copied().filter(|it| !self.ignored.contains(it)).collect();
        self.blank = table.extend_sample((&mut sample, &known), watched, tells, control)?;
        let roles = std::mem::take(&mut self.roles);
        let mut guess =
            Guess { table, sample: &sample, usable: &usable, roles, elsewhere, notes: Vec::new() };
        guess.find_item();
        guess.find_visit();
        if let Some(time) = guess.roles.get(Role::Time) {
            self.time_numbers = guess.time_numbers(time);
        }
        let whole_rows;
        let mut is_lines =
            layout.map_or_else(|| guess.has_lines(self.mark), |it| it == Layout::Lines);
        if !is_lines || !guess.roles.has(Role::Item) {
            whole_rows = table.sample(&usable, rows, control)?;
            guess.sample = &whole_rows;
            is_lines |= layout.is_none() && guess.find_pair();
        }
        if is_lines {
            self.plan_lines(&mut guess)?;
        } else {
            self.mark = self.mark.or(table.usual_mark());
            let facts: Vec<_> = self.line_facts().collect();
            self.items = guess.find_items(layout, &facts, self.mark)?;
        }
        (self.roles, self.notes) = (guess.roles, guess.notes);
        self.roles.0.sort_by_key(|chosen| chosen.0);
        let least = self.columns().into_iter().max().map_or(0, |last| last + 1);
        self.shape = match &self.items {
            Items::Cells { .. } => Shape::Ragged,
            Items::Flags { columns } => {
                let is_blank =
                    |&column: &usize| guess.sample.cells(column).filter(|it| it.is_blank()).count();
                let blanks: usize = columns.iter().take(50).map(is_blank).sum();
                let blank_rows_count = blanks * 10 > columns.len().min(50) * guess.sample.len;
                Shape::Columns { least: if blank_rows_count { 0 } else { least }, blank_rows_count }
            }
            _ => Shape::Columns { least, blank_rows_count: false },
        };
        Ok(self)
    }

    fn plan_lines(&mut self, guess: &mut Guess<'_>) -> Result<()> {
        let table = guess.table;
        let lacks = |what: &str, option: &str| {
            let (file, listing) = (table.name(), table.listing());
            Err(Error::Input(format!(
                "{file}: no column is known to be {what}; name it with {option}; {listing}"
            )))
        };
        if !guess.roles.has(Role::Item) {
            return lacks("the item", "--item");
        }
        if !guess.roles.has(Role::Basket) {
            if !guess.roles.has(Role::Customer) {
                return lacks("the basket", "--basket");
            }
            if !guess.roles.has(Role::Time) {
                guess.notes.push("Each customer is one basket, as there is no column of baskets or times; --basket names one.".into());
            }
        }
        self.store = guess.first(Meaning::Store).filter(|_| guess.roles.has(Role::Basket));
        guess.refuse_rounded_ids()?;
        let is_given = self.mark.is_some();
        if !is_given {
            self.mark = guess.decimal_mark()?;
        }
        guess.find_money(self.mark)?;
        let amounts = guess.roles.0.iter().filter(|it| it.0 >= Role::Quantity && !is_given);
        self.own_marks = amounts.filter_map(|it| Some((it.1, guess.own_mark(it.1)?))).collect();
        if let Some(rate) = guess.roles.get(Role::DiscountRate)
            && guess.numbers(rate, self.mark_of(rate)).iter().any(|&rate| rate > 1.0)
        {
            self.rate_scale = 0.01;
        }
        Ok(())
    }

    fn utility_kind(&mut self, products: Option<&Products>) -> Result<UtilityKind> {
        let has = |role| self.roles.has(role) || products.is_some_and(|it| it.roles.has(role));
        let has_revenue = has(Role::Revenue) || has(Role::UnitPrice);
        let has_cost = has(Role::Cost) || has(Role::UnitCost);
        if has(Role::Profit) || has_revenue && has_cost {
            return Ok(UtilityKind::Profit);
        }
        if has_cost && (self.roles.is_given(Role::Cost) || self.roles.is_given(Role::UnitCost)) {
            return Err(Error::Input(
                "a cost needs --revenue or --unit-price to give a profit".into(),
            ));
        }
        self.roles.0.retain(|chosen| !matches!(chosen.0, Role::Cost | Role::UnitCost));
        Ok(if has_revenue { UtilityKind::Revenue } else { UtilityKind::Units })
    }

    /// The decimal mark of a column of amounts.
    pub fn mark_of(&self, column: usize) -> Option<DecimalMark> {
        self.own_marks.iter().find(|it| it.0 == column).map(|it| it.1).or(self.mark)
    }

    /// The types of the items' ids and of their categories.
    pub fn label_types<'a>(&self, table: &'a Table) -> [&'a arrow_schema::DataType; 2] {
        let ids = match &self.items {
            Items::Line => self.roles.get(Role::Item),
            Items::List { column, .. } => Some(*column),
            Items::Cells { columns } => columns.first().copied(),
            Items::Flags { .. } | Items::Attributes { .. } => None,
        };
        [ids, self.roles.get(Role::Category)].map(|column| {
            column.map_or(&arrow_schema::DataType::Utf8, |it| &table.columns[it].label_type)
        })
    }

    /// The facts that are columns of the table itself.
    pub fn line_facts(&self) -> impl Iterator<Item = usize> + Clone {
        self.facts.iter().filter_map(|fact| match fact {
            Fact::OfLines(column) => Some(*column),
            Fact::OfCustomers(_) => None,
        })
    }

    /// The columns that parsing reads.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns = self.items.columns();
        columns.extend(
            self.roles.0.iter().map(|chosen| chosen.1).chain(self.store).chain(self.line_facts()),
        );
        columns.sort_unstable();
        columns.dedup();
        columns
    }
}

impl Guess<'_> {
    /// Two columns of unknown names, of which the first comes in runs, are a basket and an item.
    fn find_pair(&mut self) -> bool {
        let &[basket, item] = self.usable else { return false };
        let is_pair = !self.roles.has(Role::Item)
            && !self.roles.uses(item)
            && self.comes_in_runs(basket)
            && !self
                .sample
                .filled(item)
                .any(|cell| super::values::flag(cell, None) == Some(0.0) && self.table.is_named());
        if is_pair {
            if !self.roles.uses(basket) {
                self.roles.set(Role::Basket, basket, "its values come in runs");
            }
            self.roles.set(Role::Item, item, "it is the only other column");
        }
        is_pair
    }
}

impl Fact {
    pub fn find(
        table: &Table,
        customers: Option<&Table>,
        option: &str,
        name: &str,
    ) -> Result<Self> {
        match customers.filter(|_| table.find(name).is_none()).and_then(|it| it.find(name)) {
            Some(column) => Ok(Self::OfCustomers(column)),
            None => table.require(option, name).map(Self::OfLines),
        }
    }

    pub fn heading<'a>(
        self,
        table: &'a Table,
        customers: Option<&'a Joined>,
    ) -> (String, &'a arrow_schema::DataType) {
        let (table, column) = match (self, customers) {
            (Self::OfCustomers(column), Some(customers)) => (&customers.table, column),
            (Self::OfLines(column) | Self::OfCustomers(column), _) => (table, column),
        };
        (table.label(column), &table.columns[column].label_type)
    }
}

/// The columns of `--virtual` and then of `--where`, which is the order of [`Plan::facts`].
fn fact_names(options: &ReadOptions) -> Result<Vec<(&str, &str)>> {
    let mut names: Vec<_> =
        options.virtual_columns.iter().map(|name| ("--virtual", &name[..])).collect();
    for condition in &options.conditions {
        let usage = || Error::Usage(format!("--where takes COL=VALUE, not {condition:?}"));
        names.push(("--where", condition.split_once('=').ok_or_else(usage)?.0));
    }
    Ok(names)
}
