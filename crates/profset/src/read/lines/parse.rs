//! From a block of cells to lines, following a plan. Blocks can be parsed in any order, anywhere.

use super::store::{Amounts, Credit, Lines};
use super::visits::Visits;
use crate::read::joins::Products;
use crate::read::plan::{Items, Plan, Role};
use crate::read::source::{Block, Column, Table};
use crate::read::values::number::number;
use crate::read::values::{Cell, Tuples};
use crate::read::{Returns, layouts};
use crate::shop::{Ledger, Reason};
use crate::{Error, Money, Result, UtilityKind};

/// A parsed block. Its lines number their baskets by its visits.
pub(crate) struct Piece {
    pub lines: Lines,
    pub visits: Visits,
    pub tally: Tally,
}

/// What has been read, for the reconciliation.
#[derive(Default)]
pub(crate) struct Tally {
    pub rows: u64,
    pub utility: Money,
    /// The sizes of all amounts added up, which bounds any sum of them.
    pub size: u128,
    pub aside: Ledger,
}

/// One thread's parser.
pub(crate) struct Parser<'a> {
    table: &'a Table,
    plan: &'a Plan,
    products: Option<&'a Products>,
    nets_returns: bool,
    thread: usize,
    /// Each id, name and category that came together.
    pub items: Tuples,
    /// For each of those, the unit price and cost in the products table.
    listed: Vec<[f64; 2]>,
    /// The quantities, utilities and revenues of a block's purchases.
    amounts: [Vec<Money>; 3],
}

/// A line before it is valued; what its row lacks is `None`, and what is blank is NaN.
struct Line {
    quantity: f64,
    revenue: Option<f64>,
    cost: Option<f64>,
    profit: Option<f64>,
}

impl<'a> Parser<'a> {
    pub fn new(
        table: &'a Table,
        plan: &'a Plan,
        products: Option<&'a Products>,
        returns: Option<Returns>,
        thread: usize,
    ) -> Self {
        let products = products.filter(|products| products.has_amounts());
        let (nets_returns, items) = (returns != Some(Returns::Ignore), Tuples::default());
        Self {
            table,
            plan,
            products,
            nets_returns,
            thread,
            items,
            listed: Vec::new(),
            amounts: Default::default(),
        }
    }

    pub fn parse(&mut self, block: &Block<'_>) -> Result<Piece> {
        let (visits, visit_of_row) = Visits::of(block, self.table, self.plan)?;
        let aside = block.skipped.clone();
        let tally = Tally { rows: block.len() as u64 + aside.rows(), aside, ..Tally::default() };
        let (baskets, items) = (Vec::with_capacity(block.len()), Vec::with_capacity(block.len()));
        let lines = Lines { baskets, items, thread: self.thread, ..Lines::default() };
        let mut piece = Piece { lines, visits, tally };
        self.amounts.iter_mut().for_each(Vec::clear);
        if let Items::Line = self.plan.items {
            self.parse_lines(block, &visit_of_row, &mut piece)?;
        } else {
            layouts::wide::each_item(block, self.table, self.plan, |row, item, quantity| {
                let item = self.number([item, Cell::Blank, Cell::Blank]);
                let [price, cost] = self.listed(item).map(|it| it.map(|amount| amount * quantity));
                let line = Line { quantity, revenue: price, cost, profit: None };
                self.add(&mut piece, Ok((visit_of_row[row], item)), line)
                    .ok_or_else(|| too_large(block, row))
            })?;
            piece.lines.baskets.shrink_to_fit();
            piece.lines.items.shrink_to_fit();
        }
        let [quantities, utilities, revenues] = &self.amounts;
        (piece.lines.quantities, piece.lines.utilities) =
            (Amounts::new(quantities), Amounts::new(utilities));
        let needs_revenues = self.plan.utility == UtilityKind::Profit && self.nets_returns;
        piece.lines.revenues = needs_revenues.then(|| Amounts::new(revenues));
        Ok(piece)
    }

    fn parse_lines(
        &mut self,
        block: &Block<'_>,
        visit_of_row: &[u32],
        piece: &mut Piece,
    ) -> Result<()> {
        let roles = &self.plan.roles;
        let [ids, names, categories] = [Role::Item, Role::Name, Role::Category]
            .map(|role| roles.get(role).map(|column| block.column(column)));
        let numbers = |role| roles.get(role).map(|column| self.numbers(block, column)).transpose();
        let (quantities, profits) = (numbers(Role::Quantity)?, numbers(Role::Profit)?);
        let (prices, revenues) = (numbers(Role::UnitPrice)?, numbers(Role::Revenue)?);
        let (unit_costs, costs) = (numbers(Role::UnitCost)?, numbers(Role::Cost)?);
        let (discounts, rates) = (numbers(Role::Discount)?, numbers(Role::DiscountRate)?);
        for (row, &visit) in visit_of_row.iter().enumerate() {
            let cell = |column: Option<_>| column.map_or(Cell::Blank, |it| Column::get(it, row));
            let at = |values: &Option<Vec<f64>>| values.as_ref().map(|values| values[row]);
            let (id, name) = (cell(ids), cell(names));
            let id = if id.is_blank() { name } else { id };
            let item = (!id.is_blank()).then(|| self.number([id, name, cell(categories)]));
            let [price, cost] = item.map_or([None; 2], |item| self.listed(item));
            let quantity = at(&quantities).unwrap_or(1.0);
            let mut revenue = at(&revenues).or(at(&prices).or(price).map(|price| price * quantity));
            if let Some(rate) = at(&rates).filter(|rate| !rate.is_nan()) {
                let share = rate.abs() * self.plan.rate_scale;
                if share > 1.0 {
                    let column = roles.get(Role::DiscountRate).unwrap_or(0);
                    return Err(self.table.fault(block, row, column, "a discount is at most 100%"));
                }
                revenue = revenue.map(|revenue| revenue * (1.0 - share));
            }
            if let Some(discount) = at(&discounts).filter(|discount| !discount.is_nan()) {
                revenue = revenue.map(|revenue| revenue - discount.abs() * quantity.signum());
            }
            let cost = at(&costs).or(at(&unit_costs).or(cost).map(|cost| cost * quantity));
            let place = match item {
                None => Err(Reason::NoItem),
                Some(_) if visit == Visits::NONE => Err(Reason::NoBasket),
                Some(item) => Ok((visit, item)),
            };
            let line = Line { quantity, revenue, cost, profit: at(&profits) };
            self.add(piece, place, line).ok_or_else(|| too_large(block, row))?;
        }
        Ok(())
    }

    fn numbers(&self, block: &Block<'_>, column: usize) -> Result<Vec<f64>> {
        let (cells, mut numbers) = (block.column(column), vec![0.0; block.len()]);
        for (row, slot) in numbers.iter_mut().enumerate() {
            let fault = |problem: String| self.table.fault(block, row, column, &problem);
            *slot = number(cells.get(row), self.plan.mark)
                .map_err(|bad| fault(bad.explain(cells.get(row))))?;
        }
        Ok(numbers)
    }

    #[inline(always)]
    fn number(&mut self, item: [Cell<'_>; 3]) -> u32 {
        let number = self.items.count(item);
        if let Some(products) = self.products.filter(|_| number as usize == self.listed.len()) {
            self.listed.push(products.amounts(item[0]));
        }
        number
    }

    /// The unit price and cost that the products table gives, where it has such a column.
    #[inline(always)]
    fn listed(&self, item: u32) -> [Option<f64>; 2] {
        let Some(products) = self.products else { return [None; 2] };
        let [price, cost] = self.listed[item as usize];
        [
            products.roles.has(Role::UnitPrice).then_some(price),
            products.roles.has(Role::UnitCost).then_some(cost),
        ]
    }

    /// Files a line as a purchase or a credit, or sets it aside. Fails if an amount is out of range.
    #[inline(always)]
    fn add(
        &mut self,
        piece: &mut Piece,
        place: Result<(u32, u32), Reason>,
        line: Line,
    ) -> Option<()> {
        let Piece { lines, tally, .. } = piece;
        let (gain, loss) = match self.plan.utility {
            UtilityKind::Units => (line.quantity, 0.0),
            UtilityKind::Revenue => (line.revenue.unwrap_or(f64::NAN), 0.0),
            UtilityKind::Profit => match line.profit {
                Some(profit) => (profit, 0.0),
                None => (line.revenue.unwrap_or(f64::NAN), line.cost.unwrap_or(f64::NAN)),
            },
        };
        let utility = ticks(gain - loss)?;
        let (quantity, revenue) = (ticks(line.quantity)?, ticks(line.revenue.unwrap_or(0.0))?);
        tally.size += u128::from(utility.0.unsigned_abs().max(quantity.0.unsigned_abs()));
        tally.utility.0 = tally.utility.0.wrapping_add(utility.0);
        let is_credit = quantity < Money::ZERO || revenue < Money::ZERO;
        let reason = match place {
            Err(reason) => reason,
            _ if line.quantity.is_nan() => Reason::NoQuantity,
            _ if gain.is_nan() => Reason::NoAmount,
            _ if loss.is_nan() => Reason::NoCost,
            _ if quantity < Money::ZERO && !self.nets_returns => Reason::IgnoredReturn,
            Ok((basket, item)) if is_credit => {
                let place = lines.items.len() as u32;
                lines.credits.push(Credit { place, basket, item, quantity, utility, revenue });
                return Some(());
            }
            _ if quantity == Money::ZERO => Reason::ZeroQuantity,
            Ok((basket, item)) => {
                lines.baskets.push(basket);
                lines.items.push(item);
                let [quantities, utilities, revenues] = &mut self.amounts;
                quantities.push(quantity);
                utilities.push(utility);
                revenues.push(revenue);
                return Some(());
            }
        };
        tally.aside.add(reason, 1, utility);
        Some(())
    }
}

/// The nearest amount, or zero for NaN. Unlike `round`, it needs no call on a plain x86-64.
#[inline(always)]
fn ticks(value: f64) -> Option<Money> {
    let ticks = value * Money::ONE.0 as f64;
    (ticks.is_nan() || ticks.abs() < 4e18).then(|| Money((ticks + 0.5f64.copysign(ticks)) as i64))
}

fn too_large(block: &Block<'_>, row: usize) -> Error {
    let place = block.place(row);
    Error::Input(format!(
        "{place}: an amount is over 400 trillion; check the columns of money and quantity"
    ))
}
