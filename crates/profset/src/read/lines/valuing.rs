//! What each line of a block is worth.

use multiversion::multiversion;

use super::Job;
use super::amounts::nearest;
use crate::read::plan::Role;
use crate::read::source::Block;
use crate::read::values::BLANK;
use crate::shop::Reason;
use crate::{Error, Money, Result, UtilityKind};

/// The amounts of a block's lines. What is blank is NaN.
pub(super) struct Values {
    pub quantities: Vec<f64>,
    pub utilities: Vec<f64>,
    /// Zeros where the table has none.
    pub revenues: Vec<f64>,
    /// Whether the utility is the revenue less a cost.
    has_costs: bool,
}

/// What becomes of a line.
pub(super) enum Fate {
    Purchase,
    Credit,
    Aside(Reason),
}

impl Values {
    /// `listed` has each listing's unit price and cost in the products table, and `units` the
    /// quantities where no column has them.
    pub fn of(
        block: &Block<'_>,
        Job { table, plan, products, .. }: Job<'_>,
        listings: &[u32],
        listed: &[[f64; 2]],
        units: Option<Vec<f64>>,
    ) -> Result<Self> {
        let (roles, len) = (&plan.roles, listings.len());
        let numbers = |role| {
            let Some(column) = roles.get(role) else { return Ok(None) };
            let cells = block.column(column);
            let fault = |row, problem: String| table.fault(block, row, column, &problem);
            cells
                .numbers(len, plan.mark_of(column))
                .map(Some)
                .map_err(|(row, bad)| fault(row, bad.explain(cells.get(row))))
        };
        let quantities = numbers(Role::Quantity)?.or(units).unwrap_or_else(|| vec![1.0; len]);
        let of_line = |line: Role, unit: Role, place: usize| {
            let listed = products.filter(|products| products.roles.has(unit)).map(|_| {
                let amount =
                    |&listing: &u32| listed.get(listing as usize).map_or(f64::NAN, |it| it[place]);
                listings.iter().map(amount).collect::<Vec<_>>()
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
            let share = rate.abs() * plan.rate_scale;
            if share > 1.0 {
                let column = roles.get(Role::DiscountRate).unwrap_or(0);
                return Err(table.fault(block, row, column, "a discount is at most 100%"));
            }
            revenues.iter_mut().for_each(|revenues| revenues[row] *= 1.0 - share);
        }
        let discounts = numbers(Role::Discount)?.into_iter().flatten().enumerate();
        for (row, discount) in discounts.filter(|(_, discount)| !discount.is_nan()) {
            let off = discount.abs() * quantities[row].signum();
            revenues.iter_mut().for_each(|revenues| revenues[row] -= off);
        }
        let revenues = revenues.unwrap_or_else(|| vec![0.0; len]);
        let (costs, profits) = (of_line(Role::Cost, Role::UnitCost, 1)?, numbers(Role::Profit)?);
        let (utilities, has_costs) = match (plan.utility, profits, costs) {
            (UtilityKind::Units, ..) => (quantities.clone(), false),
            (UtilityKind::Profit, Some(profits), _) => (profits, false),
            (UtilityKind::Profit, None, Some(mut costs)) => {
                costs.iter_mut().zip(&revenues).for_each(|(cost, revenue)| *cost = revenue - *cost);
                (costs, true)
            }
            _ => (revenues.clone(), false),
        };
        Ok(Self { quantities, utilities, revenues, has_costs })
    }

    /// A one for each line that is not plainly a purchase, as nearly all are.
    pub fn odd(&self, listings: &[u32]) -> Vec<u8> {
        odd(self, listings)
    }

    /// A line's quantity, utility and revenue, if they are within range.
    pub fn amounts(&self, line: usize) -> Option<[Money; 3]> {
        Some([
            nearest(self.quantities[line])?,
            nearest(self.utilities[line])?,
            nearest(self.revenues[line])?,
        ])
    }

    /// The fate of a line that has an item and a basket.
    pub fn fate(&self, line: usize, [quantity, revenue]: [Money; 2], nets_returns: bool) -> Fate {
        Fate::Aside(match self.utilities[line].is_nan() {
            _ if self.quantities[line].is_nan() => Reason::NoQuantity,
            true if self.has_costs && !self.revenues[line].is_nan() => Reason::NoCost,
            true => Reason::NoAmount,
            _ if quantity < Money::ZERO && !nets_returns => Reason::IgnoredReturn,
            _ if quantity < Money::ZERO || revenue < Money::ZERO => return Fate::Credit,
            _ if quantity == Money::ZERO => Reason::ZeroQuantity,
            _ => return Fate::Purchase,
        })
    }

    /// Makes zeros of a line's blanks, and of all its amounts unless it `stays`.
    pub fn settle(&mut self, line: usize, stays: bool) {
        for amounts in [&mut self.quantities, &mut self.utilities, &mut self.revenues] {
            if !stays || amounts[line].is_nan() {
                amounts[line] = 0.0;
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn odd(values: &Values, listings: &[u32]) -> Vec<u8> {
    let mut odd = vec![0; listings.len()];
    let amounts = values.quantities.iter().zip(&values.utilities).zip(&values.revenues);
    for ((odd, &listing), ((&quantity, utility), &revenue)) in
        odd.iter_mut().zip(listings).zip(amounts)
    {
        let are_small = (quantity < 1e10) & (utility.abs() < 1e10) & (revenue < 1e10);
        *odd = u8::from(!((listing != BLANK) & (quantity >= 0.001) & (revenue >= 0.0) & are_small));
    }
    odd
}
