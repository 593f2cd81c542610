//! Which columns are the quantity and the money, and whether each is of a unit or of the line.

use foldhash::HashMap;

use super::roles::{BY_NAME, Guess, Role};
use crate::read::DecimalMark;
use crate::read::values::Dictionary;
use crate::read::values::names::{self, Meaning};
use crate::read::values::number::{BadNumber, mark_shown, number};
use crate::{Error, Result};

const SCALES: &str = "it grows with the quantity of an item";
const STEADY: &str = "it stays the same whatever the quantity of an item";

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Unit,
    Line,
    /// Every quantity is one.
    Either,
    Unknown,
}

impl Guess<'_> {
    /// The decimal mark that the amounts of the sample prove, or else the format's usual one.
    pub fn decimal_mark(&self) -> Result<Option<DecimalMark>> {
        let is_amount = |column: &&usize| {
            let by_name = names::meaning(&self.table.columns[**column].plain);
            by_name.is_some_and(|(it, _)| {
                (Meaning::Quantity as u8..=Meaning::SomeDiscount as u8).contains(&(it as u8))
            }) || self
                .roles
                .0
                .iter()
                .any(|chosen| chosen.1 == **column && chosen.0 >= Role::Quantity)
        };
        let columns = || self.usable.iter().filter(is_amount);
        let shown = columns()
            .flat_map(|&column| self.sample.filled(column).filter_map(mark_shown).take(20));
        let lead: i32 = shown.map(|mark| if mark == DecimalMark::Point { 2 } else { -3 }).sum();
        let mark = match lead {
            0 => self.table.usual_mark(),
            1.. => Some(DecimalMark::Point),
            _ => Some(DecimalMark::Comma),
        };
        for block in self.sample.blocks.iter().filter(|_| mark.is_none()) {
            for (&column, row) in
                columns().flat_map(|column| (0..block.len()).map(move |row| (column, row)))
            {
                let cell = block.column(column).get(row);
                if number(cell, None) == Err(BadNumber::Ambiguous) {
                    return Err(self.table.fault(
                        block,
                        row,
                        column,
                        &BadNumber::Ambiguous.explain(cell),
                    ));
                }
            }
        }
        Ok(mark)
    }

    /// The decimal mark that a column's first numbers agree on.
    pub fn own_mark(&self, column: usize) -> Option<DecimalMark> {
        let mut shown = self.sample.filled(column).take(1000).filter_map(mark_shown).take(20);
        shown.next().filter(|&first| shown.all(|mark| mark == first))
    }

    pub fn find_money(&mut self, mark: Option<DecimalMark>) -> Result<()> {
        if self.lacks(Role::Quantity) {
            self.roles.set(Role::Quantity, self.first(Meaning::Quantity), BY_NAME);
        }
        if self.lacks(Role::Revenue) && self.lacks(Role::UnitPrice) {
            self.refuse_amount_as_quantity(mark)?;
            self.find_revenue(mark)?;
        }
        let has_revenue = !self.lacks(Role::Revenue) || !self.lacks(Role::UnitPrice);
        if self.lacks(Role::Profit) && self.lacks(Role::Cost) && self.lacks(Role::UnitCost) {
            if let Some(profit) = self.first(Meaning::Profit) {
                if self.scale(profit, mark) == Scale::Unit {
                    let name = self.table.label(profit);
                    return Err(self.question(format!(
                        "{name} does not grow with the quantity, so it may be the profit on one unit; \
                         pass --profit {name:?} if it is that of the line, else --ignore-column {name:?}"
                    )));
                }
                self.roles.set(Role::Profit, profit, BY_NAME);
            } else if let Some(cost) = self.first(Meaning::LineCost).filter(|_| has_revenue) {
                self.roles.set(Role::Cost, cost, BY_NAME);
            } else if let Some(cost) = self.first(Meaning::UnitCost) {
                self.roles.set(Role::UnitCost, cost, BY_NAME);
            } else if let Some(cost) = self.first(Meaning::Cost).filter(|_| has_revenue) {
                self.settle(cost, Role::UnitCost, Role::Cost, mark)?;
            }
        }
        if self.roles.has(Role::UnitPrice) && !self.roles.has(Role::Profit) {
            self.find_discount(mark);
        }
        if self.roles.has(Role::UnitPrice) && !self.roles.has(Role::Quantity) {
            self.notes
                .push("Each line counts as one unit; --quantity names a column of units.".into());
        }
        self.doubt_given(mark);
        Ok(())
    }

    fn find_revenue(&mut self, mark: Option<DecimalMark>) -> Result<()> {
        let unit_price = self.first(Meaning::UnitPrice);
        // WooCommerce calls the price of an item its cost.
        let is_woo = self.table.columns.iter().any(|column| column.plain.starts_with("ordertotal"));
        let price = self.first(Meaning::Price).or(self.first(Meaning::Cost).filter(|_| is_woo));
        let of_line =
            |meaning| self.free(meaning).into_iter().find(|&it| !self.is_of_order(it, mark));
        let (revenue, total) = (of_line(Meaning::Revenue), of_line(Meaning::Total));
        match (revenue, total, unit_price.or(price)) {
            _ if self.is_shopify() => self.roles.set(Role::UnitPrice, unit_price, BY_NAME),
            (Some(revenue), ..) => self.roles.set(Role::Revenue, revenue, BY_NAME),
            (_, Some(total), Some(price)) if self.is_product(total, price, mark) => {
                self.roles.set(Role::Revenue, total, "it is about the price times the quantity");
            }
            _ if unit_price.is_some() => self.roles.set(Role::UnitPrice, unit_price, BY_NAME),
            (_, _, Some(price)) => self.settle(price, Role::UnitPrice, Role::Revenue, mark)?,
            (_, Some(total), _) => {
                let is_total = self.table.columns[total].plain.contains("total");
                match self.scale(total, mark) {
                    Scale::Unknown | Scale::Either if is_total => {
                        self.roles.set(Role::Revenue, total, BY_NAME)
                    }
                    _ => self.settle(total, Role::UnitPrice, Role::Revenue, mark)?,
                }
            }
            _ => {
                if let Some(total) = self.first(Meaning::Revenue).or(self.first(Meaning::Total)) {
                    let name = self.table.label(total);
                    self.notes.push(format!(
                        "{name} is not used, as it repeats on each line of a basket like an order's \
                         total; --revenue takes it as the line's."
                    ));
                }
            }
        }
        Ok(())
    }

    /// Some tills call the quantity "amount", and others the money.
    fn refuse_amount_as_quantity(&self, mark: Option<DecimalMark>) -> Result<()> {
        let is_amount = |&column: &usize| self.table.columns[column].plain == "amount";
        let Some(amount) = self.free(Meaning::Total).into_iter().find(is_amount) else {
            return Ok(());
        };
        let values = self.numbers(amount, mark);
        let is_count = values.iter().all(|value| value.is_nan() || value.fract() == 0.0)
            && values.iter().filter(|value| value.abs() <= 12.0).count() * 2 > values.len();
        if self.roles.has(Role::Quantity) || !is_count {
            return Ok(());
        }
        let name = self.table.label(amount);
        Err(self.question(format!(
            "{name} may be the quantity or the money; pass --quantity {name:?} or --revenue {name:?}. \
             Name any other money with --revenue, --unit-price, --cost or --unit-cost; {}",
            self.table.listing()
        )))
    }

    /// Gives a column whose name leaves it open the role of a unit's amount or of the line's.
    fn settle(
        &mut self,
        column: usize,
        unit: Role,
        line: Role,
        mark: Option<DecimalMark>,
    ) -> Result<()> {
        match self.scale(column, mark) {
            Scale::Unit => self.roles.set(unit, column, STEADY),
            Scale::Line => self.roles.set(line, column, SCALES),
            Scale::Either => self.roles.set(line, column, "by its name; each line is one unit"),
            Scale::Unknown => {
                let (name, unit, line) = (self.table.label(column), unit.option(), line.option());
                return Err(self.question(format!(
                    "{name} may be for one unit or for the whole line, and the data does not show \
                     which; pass {unit} {name:?} or {line} {name:?}"
                )));
            }
        }
        Ok(())
    }

    fn find_discount(&mut self, mark: Option<DecimalMark>) {
        if !self.lacks(Role::Discount) || !self.lacks(Role::DiscountRate) {
            return;
        }
        let is_used =
            |&column: &usize| self.numbers(column, mark).iter().any(|value| value.abs() > 0.0);
        let of_line = |&column: &usize| match self.is_shopify() {
            true => self.table.columns[column].plain.starts_with("lineitem"),
            false => !self.is_of_order(column, mark),
        };
        let amount = self.free(Meaning::Discount).into_iter().find(of_line);
        let mut others =
            [Meaning::Discount, Meaning::DiscountRate, Meaning::SomeDiscount].into_iter();
        let other = others.find_map(|it| {
            self.free(it).into_iter().filter(|&it| Some(it) != amount).find(is_used)
        });
        self.roles.set(Role::Discount, amount, BY_NAME);
        match other {
            Some(rate) if amount.is_none() && self.first(Meaning::DiscountRate) == Some(rate) => {
                self.roles.set(Role::DiscountRate, rate, BY_NAME);
            }
            Some(other) => self.notes.push(format!(
                "{} is not taken off the revenue; if it is the line's, pass --discount for an amount \
                 or --discount-rate for a share.",
                self.table.label(other)
            )),
            None => {}
        }
    }

    /// An option is obeyed, but the user should hear if the data speaks against it.
    fn doubt_given(&mut self, mark: Option<DecimalMark>) {
        for (role, other, odd, why) in [
            (Role::UnitPrice, Role::Revenue, Scale::Line, SCALES),
            (Role::UnitCost, Role::Cost, Scale::Line, SCALES),
            (Role::Revenue, Role::UnitPrice, Scale::Unit, STEADY),
            (Role::Cost, Role::UnitCost, Scale::Unit, STEADY),
        ] {
            if let Some(column) = self.roles.get(role).filter(|&it| self.scale(it, mark) == odd) {
                let (name, role, other) = (self.table.label(column), role.option(), other.option());
                self.notes
                    .push(format!("{name} is read as {role}, but {why}; {other} may be right."));
            }
        }
    }

    fn question(&self, text: String) -> Error {
        Error::Input(format!("{}: {text}", self.table.name()))
    }

    /// NaN where a cell is no number.
    pub fn numbers(&self, column: usize, mark: Option<DecimalMark>) -> Vec<f64> {
        self.sample.cells(column).map(|cell| number(cell, mark).unwrap_or(f64::NAN)).collect()
    }

    fn quantities(&self, mark: Option<DecimalMark>) -> Vec<f64> {
        let column = self.roles.get(Role::Quantity);
        column.map_or_else(|| vec![1.0; self.sample.len], |column| self.numbers(column, mark))
    }

    /// Compares the lines of each item that differ in quantity.
    fn scale(&self, column: usize, mark: Option<DecimalMark>) -> Scale {
        let (Some(item), true) = (self.roles.get(Role::Item), self.roles.has(Role::Quantity))
        else {
            return Scale::Either;
        };
        let quantities = self.quantities(mark);
        if quantities.iter().all(|&quantity| quantity == 1.0 || quantity.is_nan()) {
            return if self.sample.is_whole { Scale::Either } else { Scale::Unknown };
        }
        let (mut items, mut last) = (Dictionary::default(), HashMap::default());
        let (mut unit, mut line, mut pairs) = (0, 0, 0);
        for ((item, value), quantity) in
            self.sample.cells(item).zip(self.numbers(column, mark)).zip(quantities)
        {
            if value > 0.0
                && quantity > 0.0
                && let Some((old_value, old_quantity)) =
                    last.insert(items.number(item), (value, quantity))
                && old_quantity != quantity
            {
                // 0 where the value stays, 1 where it keeps in step with the quantity.
                let growth = (value / old_value).ln() / (quantity / old_quantity).ln();
                let votes =
                    |off: f64| if off.abs() < 0.005 { 3 } else { usize::from(off.abs() < 0.35) };
                (unit, line) = (unit + votes(growth), line + votes(growth - 1.0));
                pairs += 1;
            }
        }
        let wins =
            |votes: usize, against: usize| votes >= 3 && votes >= 4 * against && 2 * votes >= pairs;
        match (wins(unit, line), wins(line, unit)) {
            (true, _) => Scale::Unit,
            (_, true) => Scale::Line,
            _ => Scale::Unknown,
        }
    }

    /// Whether a column never differs between the lines of a basket, though the items do.
    fn is_of_order(&self, column: usize, mark: Option<DecimalMark>) -> bool {
        let Some(basket) = self.roles.get(Role::Basket) else { return false };
        let rows: Vec<_> = self.sample.cells(basket).zip(self.numbers(column, mark)).collect();
        let pairs = rows.windows(2).filter(|pair| pair[0].0 == pair[1].0 && pair[0].1 > 0.0);
        let varies = rows.iter().any(|row| row.1 > 0.0 && row.1 != rows[0].1);
        varies
            && pairs.clone().count() >= 2
            && pairs.into_iter().all(|pair| pair[1].1 == pair[0].1 || pair[1].1.is_nan())
    }

    /// Whether `total` is mostly `price` times the quantity, give or take a discount.
    fn is_product(&self, total: usize, price: usize, mark: Option<DecimalMark>) -> bool {
        let rows = self.numbers(total, mark).into_iter().zip(self.numbers(price, mark));
        let shares =
            rows.zip(self.quantities(mark)).map(|((total, price), units)| total / (price * units));
        let shares: Vec<_> = shares.filter(|share| share.is_finite()).collect();
        let fits = |share: &&f64| {
            (0.5..1.01).contains(*share)
                || !self.roles.has(Role::Quantity) && (*share - share.round()).abs() < 0.01
        };
        shares.iter().filter(fits).count() * 5 > shares.len() * 4
    }
}
