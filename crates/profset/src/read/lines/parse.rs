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
    /// Whether returns need a revenue apart from the utility.
    needs_revenues: bool,
    thread: usize,
    /// Each id, name and category that came together.
    pub items: Tuples,
    /// For each of those, the unit price and cost in the products table.
    listed: Vec<[f64; 2]>,
    /// The quantities, utilities and revenues of a block's purchases.
    amounts: [Vec<Money>; 3],
}

const NO_ITEM: u32 = u32::MAX;

/// The amounts of a block's lines, as [`Line`] has them for one.
struct Values {
    quantities: Vec<f64>,
    revenues: Option<Vec<f64>>,
    costs: Option<Vec<f64>>,
    profits: Option<Vec<f64>>,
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
            needs_revenues: plan.utility == UtilityKind::Profit && nets_returns,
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
                let item = self.items.count([item]);
                self.list_new_items();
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
        piece.lines.revenues = self.needs_revenues.then(|| Amounts::new(revenues));
        Ok(piece)
    }

    fn parse_lines(
        &mut self,
        block: &Block<'_>,
        visit_of_row: &[u32],
        piece: &mut Piece,
    ) -> Result<()> {
        let items = self.items_of(block);
        let values = self.values_of(block, &items)?;
        let (len, nothing) = (block.len(), vec![0.0; block.len()]);
        let quantities = &values.quantities[..len];
        let revenues = &values.revenues.as_ref().unwrap_or(&nothing)[..len];
        let (gains, losses) = match (self.plan.utility, &values.profits, &values.costs) {
            (UtilityKind::Units, ..) => (quantities, &nothing[..]),
            (UtilityKind::Profit, Some(profits), _) => (&profits[..len], &nothing[..]),
            (UtilityKind::Profit, None, Some(costs)) => (revenues, &costs[..len]),
            _ => (revenues, &nothing[..]),
        };
        // Nearly every row is a plain purchase, and runs of them are filed a column at a time.
        let is_plain = |row: usize| {
            (items[row] != NO_ITEM)
                & (visit_of_row[row] != Visits::NONE)
                & (0.001..1e10).contains(&quantities[row])
                & (0.0..1e10).contains(&revenues[row])
                & ((gains[row] - losses[row]).abs() < 1e10)
        };
        let mut start = 0;
        while start < len {
            let run = start..(start..len).find(|&row| !is_plain(row)).unwrap_or(len);
            let [all_quantities, utilities, all_revenues] = &mut self.amounts;
            let filed = utilities.len();
            piece.lines.baskets.extend_from_slice(&visit_of_row[run.clone()]);
            piece.lines.items.extend_from_slice(&items[run.clone()]);
            all_quantities.extend(quantities[run.clone()].iter().map(|&it| nearest(it)));
            let margins = gains[run.clone()].iter().zip(&losses[run.clone()]);
            utilities.extend(margins.map(|(gain, loss)| nearest(gain - loss)));
            if self.needs_revenues {
                all_revenues.extend(revenues[run.clone()].iter().map(|&it| nearest(it)));
            }
            let amounts = utilities[filed..].iter().zip(&all_quantities[filed..]);
            piece.tally.size +=
                amounts.map(|(u, q)| u128::from(u.0.unsigned_abs().max(q.0 as u64))).sum::<u128>();
            piece.tally.utility.0 = utilities[filed..]
                .iter()
                .fold(piece.tally.utility.0, |sum, it| sum.wrapping_add(it.0));

            let row = run.end;
            if row < len {
                let place = match (visit_of_row[row], items[row]) {
                    (_, NO_ITEM) => Err(Reason::NoItem),
                    (Visits::NONE, _) => Err(Reason::NoBasket),
                    place => Ok(place),
                };
                let at = |column: &Option<Vec<f64>>| column.as_ref().map(|column| column[row]);
                let [revenue, cost, profit] =
                    [&values.revenues, &values.costs, &values.profits].map(at);
                let line = Line { quantity: quantities[row], revenue, cost, profit };
                self.add(piece, place, line).ok_or_else(|| too_large(block, row))?;
            }
            start = row + 1;
        }
        Ok(())
    }

    /// Each row's item, or [`NO_ITEM`].
    fn items_of(&mut self, block: &Block<'_>) -> Vec<u32> {
        let [ids, names, categories] = [Role::Item, Role::Name, Role::Category]
            .map(|role| self.plan.roles.get(role).map(|column| block.column(column)));
        let mut blank_rows = Vec::new();
        let listing = |row: usize| {
            let cell = |column: Option<_>| column.map_or(Cell::Blank, |it| Column::get(it, row));
            let (id, name) = (cell(ids), cell(names));
            let id = if id.is_blank() { name } else { id };
            if id.is_blank() {
                blank_rows.push(row);
                return None;
            }
            Some([id, name, cell(categories)])
        };
        let mut items = match ids.and_then(Column::integers) {
            Some(ids) if names.or(categories).is_none() => {
                self.items.count_all(ids.iter().map(|&id| [Cell::Int(id)]))
            }
            _ => self.items.count_all((0..block.len()).filter_map(listing)),
        };
        if !blank_rows.is_empty() {
            let mut found = items.into_iter();
            let item =
                |row| if blank_rows.binary_search(&row).is_ok() { None } else { found.next() };
            items = (0..block.len()).map(item).map(|item| item.unwrap_or(NO_ITEM)).collect();
        }
        self.list_new_items();
        items
    }

    fn values_of(&self, block: &Block<'_>, items: &[u32]) -> Result<Values> {
        let roles = &self.plan.roles;
        let numbers = |role| roles.get(role).map(|column| self.numbers(block, column)).transpose();
        let quantities = numbers(Role::Quantity)?.unwrap_or_else(|| vec![1.0; block.len()]);
        let of_line = |line: Role, unit: Role, place: usize| {
            let listed = self.products.filter(|products| products.roles.has(unit)).map(|_| {
                let amount =
                    |&item: &u32| self.listed.get(item as usize).map_or(f64::NAN, |it| it[place]);
                items.iter().map(amount).collect::<Vec<_>>()
            });
            let times_quantity = |mut amounts: Vec<f64>| {
                amounts.iter_mut().zip(&quantities).for_each(|(amount, units)| *amount *= units);
                amounts
            };
            Ok::<_, Error>(numbers(line)?.or(numbers(unit)?.or(listed).map(times_quantity)))
        };
        let mut revenues = of_line(Role::Revenue, Role::UnitPrice, 0)?;
        let rates = numbers(Role::DiscountRate)?.into_iter().flatten().enumerate();
        for (row, rate) in rates.filter(|(_, rate)| !rate.is_nan()) {
            let share = rate.abs() * self.plan.rate_scale;
            if share > 1.0 {
                let column = roles.get(Role::DiscountRate).unwrap_or(0);
                return Err(self.table.fault(block, row, column, "a discount is at most 100%"));
            }
            revenues.iter_mut().for_each(|revenues| revenues[row] *= 1.0 - share);
        }
        let discounts = numbers(Role::Discount)?.into_iter().flatten().enumerate();
        for (row, discount) in discounts.filter(|(_, discount)| !discount.is_nan()) {
            let off = discount.abs() * quantities[row].signum();
            revenues.iter_mut().for_each(|revenues| revenues[row] -= off);
        }
        let (costs, profits) = (of_line(Role::Cost, Role::UnitCost, 1)?, numbers(Role::Profit)?);
        Ok(Values { quantities, revenues, costs, profits })
    }

    fn numbers(&self, block: &Block<'_>, column: usize) -> Result<Vec<f64>> {
        let cells = block.column(column);
        if let Some(numbers) = cells.numbers() {
            return Ok(numbers);
        }
        let mut numbers = vec![0.0; block.len()];
        for (row, slot) in numbers.iter_mut().enumerate() {
            let fault = |problem: String| self.table.fault(block, row, column, &problem);
            *slot = number(cells.get(row), self.plan.mark)
                .map_err(|bad| fault(bad.explain(cells.get(row))))?;
        }
        Ok(numbers)
    }

    #[inline(always)]
    fn list_new_items(&mut self) {
        if let Some(products) = self.products {
            let new = self.listed.len() as u32..self.items.len() as u32;
            self.listed.extend(new.map(|item| products.amounts(self.items.first(item))));
        }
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
fn nearest(value: f64) -> Money {
    let ticks = value * Money::ONE.0 as f64;
    Money((ticks + 0.5f64.copysign(ticks)) as i64)
}

/// [`nearest`], if that is within range.
#[inline(always)]
fn ticks(value: f64) -> Option<Money> {
    (value.is_nan() || value.abs() < 4e14).then(|| nearest(value))
}

fn too_large(block: &Block<'_>, row: usize) -> Error {
    let place = block.place(row);
    Error::Input(format!(
        "{place}: an amount is over 400 trillion; check the columns of money and quantity"
    ))
}
