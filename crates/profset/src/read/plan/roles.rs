//! Which column has which role: as the options say, or else by its name and values.

use std::iter::repeat;

use crate::Result;
use crate::read::ReadOptions;
use crate::read::source::{Sample, Table};
use crate::read::values::date::{self, Numbers};
use crate::read::values::names::{self, Meaning};
use crate::read::values::{Cell, number::number};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Basket,
    Item,
    Name,
    Category,
    Customer,
    Time,
    Quantity,
    UnitPrice,
    UnitCost,
    Revenue,
    Cost,
    Profit,
    Discount,
    DiscountRate,
}

impl Role {
    /// The option that sets it.
    pub fn option(self) -> &'static str {
        const OPTIONS: [&str; 14] = [
            "--basket",
            "--item",
            "--name",
            "--category",
            "--customer",
            "--time",
            "--quantity",
            "--unit-price",
            "--unit-cost",
            "--revenue",
            "--cost",
            "--profit",
            "--discount",
            "--discount-rate",
        ];
        OPTIONS[self as usize]
    }

    /// Each role that the options give, with its column or columns.
    pub fn given(options: &ReadOptions) -> impl Iterator<Item = (Self, &str)> {
        let single = [
            (Self::Item, &options.item),
            (Self::Name, &options.name),
            (Self::Category, &options.category),
            (Self::Customer, &options.customer),
            (Self::Time, &options.time),
            (Self::Quantity, &options.quantity),
            (Self::UnitPrice, &options.unit_price),
            (Self::UnitCost, &options.unit_cost),
            (Self::Revenue, &options.revenue),
            (Self::Cost, &options.cost),
            (Self::Profit, &options.profit),
            (Self::Discount, &options.discount),
            (Self::DiscountRate, &options.discount_rate),
        ];
        let single = single.into_iter().filter_map(|(role, name)| Some((role, name.as_deref()?)));
        options.basket.iter().map(|name| (Self::Basket, name.as_str())).chain(single)
    }
}

pub(crate) const GIVEN: &str = "as the option says";
pub(crate) const BY_NAME: &str = "by its name";

/// Each role's column, and why. The basket and the time may have several.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roles(pub Vec<(Role, usize, &'static str)>);

impl Roles {
    pub fn all(&self, role: Role) -> impl Iterator<Item = usize> + Clone {
        self.0.iter().filter(move |chosen| chosen.0 == role).map(|chosen| chosen.1)
    }

    pub fn get(&self, role: Role) -> Option<usize> {
        self.all(role).next()
    }

    pub fn has(&self, role: Role) -> bool {
        self.get(role).is_some()
    }

    pub fn is_given(&self, role: Role) -> bool {
        self.0.iter().any(|chosen| chosen.0 == role && chosen.2 == GIVEN)
    }

    pub fn set(&mut self, role: Role, column: impl Into<Option<usize>>, why: &'static str) {
        self.0.extend(column.into().map(|column| (role, column, why)));
    }

    pub fn uses(&self, column: usize) -> bool {
        self.0.iter().any(|chosen| chosen.1 == column)
    }
}

/// A table whose roles are being found.
pub(crate) struct Guess<'a> {
    pub table: &'a Table,
    pub sample: &'a Sample<'a>,
    /// The columns that are not ignored.
    pub usable: &'a [usize],
    pub roles: Roles,
    /// Roles that an option gives to a column of another table.
    pub elsewhere: &'a [Role],
    pub notes: Vec<String>,
}

impl Guess<'_> {
    pub fn lacks(&self, role: Role) -> bool {
        !self.roles.has(role) && !self.elsewhere.contains(&role)
    }

    /// The columns of a meaning that have values, likeliest first, with or without a role.
    pub fn named(&self, meaning: Meaning) -> Vec<usize> {
        let ranked = self.usable.iter().filter_map(|&column| {
            let (own, rank) = names::meaning(&self.table.columns[column].plain)?;
            (own == meaning && self.sample.filled(column).next().is_some())
                .then_some(((self.table.columns[column].is_partition, rank), column))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, column)| column).collect()
    }

    /// Those of [`named`](Self::named) that have no role yet.
    pub fn free(&self, meaning: Meaning) -> Vec<usize> {
        self.named(meaning).into_iter().filter(|&column| !self.roles.uses(column)).collect()
    }

    pub fn first(&self, meaning: Meaning) -> Option<usize> {
        self.free(meaning).first().copied()
    }

    /// Shopify's export has the order's own number, total and discount beside those of the line.
    pub fn is_shopify(&self) -> bool {
        self.table.columns.iter().any(|column| column.plain == "lineitemname")
    }

    /// The item, its name and its category.
    pub fn find_item(&mut self) {
        let sample = self.sample;
        let name = self.roles.get(Role::Name).or(self.first(Meaning::ItemName));
        let label = name.or(self.first(Meaning::Item));
        if self.lacks(Role::Item) {
            // A line's number within its order is also called "item no", but has many names.
            let is_id = |&id: &usize| {
                label.is_none_or(|label| {
                    sample.filled(id).count() * 2 > sample.filled(label).count()
                        && sample.distinct(&[id, label]) * 2 <= sample.distinct(&[id]) * 3
                })
            };
            let id = self.free(Meaning::ItemId).into_iter().find(is_id);
            let item = id.or(self.first(Meaning::Item)).or(name).or(self.first(Meaning::Items));
            self.roles.set(Role::Item, item, BY_NAME);
        }
        let Some(item) = self.roles.get(Role::Item) else { return };
        if self.lacks(Role::Name) {
            let labels_it =
                |&name: &usize| sample.distinct(&[item, name]) == sample.distinct(&[item]);
            let loose = self.first(Meaning::Name).filter(|_| !self.is_shopify()).filter(labels_it);
            let name = self.first(Meaning::ItemName).or(self.first(Meaning::Item)).or(loose);
            let is_name = self.named(Meaning::ItemName).contains(&item);
            self.roles.set(Role::Name, name.filter(|_| !is_name), BY_NAME);
        }
        self.find_category();
    }

    pub fn find_category(&mut self) {
        if self.lacks(Role::Category) {
            let columns = self.free(Meaning::Category);
            let finest =
                columns.iter().rev().max_by_key(|&&column| self.sample.distinct(&[column]));
            let why = if columns.len() > 1 { "the finest of the categories" } else { BY_NAME };
            self.roles.set(Role::Category, finest.copied(), why);
        }
    }

    /// The basket, the customer and the time.
    pub fn find_visit(&mut self) {
        if self.lacks(Role::Basket) {
            let repeats =
                |&id: &usize| self.sample.distinct(&[id]) < self.sample.filled(id).count();
            let order = self.first(Meaning::Name).filter(|_| self.is_shopify());
            let named = order.or(self.first(Meaning::Basket));
            let id = self.first(Meaning::Id).filter(|id| self.roles.has(Role::Item) && repeats(id));
            self.roles.set(Role::Basket, named.or(id), BY_NAME);
        }
        // These two may also be a part of the basket.
        let is_open = |column: &usize| {
            self.roles.0.iter().all(|chosen| chosen.1 != *column || chosen.0 == Role::Basket)
        };
        let customer = self.named(Meaning::Customer).into_iter().find(is_open);
        let times: Vec<_> = self.named(Meaning::Time).into_iter().filter(is_open).collect();
        if self.lacks(Role::Customer) {
            self.roles.set(Role::Customer, customer, BY_NAME);
        }
        let (clocks, dates): (Vec<_>, Vec<_>) =
            times.iter().partition(|&&time| self.is_clock(time));
        if self.lacks(Role::Time) {
            // A time that is no part of the basket is not worth stopping for.
            let is_needed = !self.roles.has(Role::Basket) && self.roles.has(Role::Item);
            let readable = dates.iter().copied().find(|&date| self.is_time(date));
            self.roles.set(
                Role::Time,
                readable.or(dates.first().copied().filter(|_| is_needed)),
                BY_NAME,
            );
            if let (false, Some(&date)) = (self.roles.has(Role::Time), dates.first()) {
                self.notes
                    .push(format!("{} is not used: it holds no dates.", self.table.label(date)));
            }
            let is_day = |cell| date::stamp(cell, Numbers::Dates).is_some_and(|it| it.at(0) == it);
            if self
                .roles
                .get(Role::Time)
                .is_some_and(|date| self.sample.filled(date).take(100).all(is_day))
            {
                self.roles.set(Role::Time, clocks.first().copied(), "the time of day");
            }
        }
    }

    /// A spreadsheet saves a long number as `5.01235E+12`, which makes many ids one.
    pub fn refuse_rounded_ids(&self) -> Result<()> {
        let is_rounded = |cell: Cell<'_>| {
            let Cell::Text(
                [
                    b'1'..=b'9',
                    b'.' | b',',
                    decimals @ ..,
                    b'E',
                    b'+',
                    tens @ b'1'..=b'2',
                    ones @ b'0'..=b'9',
                ],
            ) = cell
            else {
                return false;
            };
            decimals.iter().all(u8::is_ascii_digit)
                && decimals.len() < usize::from((tens - b'0') * 10 + (ones - b'0'))
        };
        for role in [Role::Basket, Role::Item, Role::Customer] {
            for (column, block) in
                self.roles.all(role).flat_map(|it| repeat(it).zip(&self.sample.blocks))
            {
                let cells = block.column(column);
                if let Some(row) = (0..block.len()).find(|&row| is_rounded(cells.get(row))) {
                    let problem = format!(
                        "{} is an id that a spreadsheet has rounded; export the column as text, or \
                         name another with {}",
                        cells.get(row).quoted(),
                        role.option()
                    );
                    return Err(self.table.fault(block, row, column, &problem));
                }
            }
        }
        Ok(())
    }

    fn is_clock(&self, column: usize) -> bool {
        self.mostly(column, |cell| date::clock(&cell.text()).is_some())
    }

    fn is_time(&self, column: usize) -> bool {
        let numbers = self.time_numbers(column);
        self.mostly(column, |cell| date::stamp(cell, numbers).is_some())
    }

    pub fn time_numbers(&self, column: usize) -> Numbers {
        let is_step =
            |cell: Cell<'_>| number(cell, None).is_ok_and(|step| (0.0..20_000.0).contains(&step));
        if self.mostly(column, is_step) { Numbers::Steps } else { Numbers::Dates }
    }

    /// Whether more than half of a column's first values pass a test.
    pub fn mostly(&self, column: usize, test: impl Fn(Cell<'_>) -> bool) -> bool {
        let cells = self.sample.filled(column).take(100);
        cells.clone().filter(|&cell| test(cell)).count() * 2 > cells.count()
    }
}

/// The roles that the options give to columns of `table`, and those that they give to a column of
/// `products` instead.
pub(crate) fn given(
    table: &Table,
    products: Option<&Table>,
    options: &ReadOptions,
) -> Result<(Roles, Roles)> {
    let (mut roles, mut joined) = (Roles::default(), Roles::default());
    for (role, wanted) in Role::given(options) {
        let in_products =
            products.filter(|_| table.find(wanted).is_none()).and_then(|p| p.find(wanted));
        match (role, in_products) {
            (Role::Name | Role::Category | Role::UnitPrice | Role::UnitCost, Some(column)) => {
                joined.set(role, column, GIVEN);
            }
            (Role::Cost, Some(column)) => joined.set(Role::UnitCost, column, GIVEN),
            (Role::Basket | Role::Time, _) if table.find(wanted).is_none() => {
                for part in wanted.split(',') {
                    roles.set(role, table.require(role.option(), part)?, GIVEN);
                }
            }
            _ => roles.set(role, table.require(role.option(), wanted)?, GIVEN),
        }
    }
    Ok((roles, joined))
}
