//! What products cost to carry, and the space that they take.

use crate::text::counted;
use crate::{Control, Error, Money, Result, Shop};

/// Each item's handling cost. Those that are not `in_play` need none.
pub(crate) fn handling_costs(
    value: Option<&str>,
    shop: &Shop,
    in_play: &[bool],
    control: &Control,
) -> Result<Vec<f64>> {
    let value = value.unwrap_or("0");
    let costs = match value.parse::<Money>() {
        Ok(cost) if cost < Money::ZERO => {
            return Err(Error::Usage("--handling-cost cannot be negative".into()));
        }
        Ok(cost) => vec![cost; in_play.len()],
        Err(_) => amounts("--handling-cost", value, shop, in_play, control)?,
    };
    Ok(costs.into_iter().map(Money::to_f64).collect())
}

/// Each item's amount in a column, which every item `in_play` must have.
pub(super) fn amounts(
    option: &str,
    column: &str,
    shop: &Shop,
    in_play: &[bool],
    control: &Control,
) -> Result<Vec<Money>> {
    let given = shop.item_amounts(column, control)?.into_iter().zip(in_play);
    let given: Vec<_> =
        given.map(|(amount, &in_play)| if in_play { amount } else { Some(Money::ZERO) }).collect();
    let mut lacking =
        (0..).zip(&given).filter(|(_, amount)| amount.is_none_or(|a| a < Money::ZERO));
    if let Some((item, _)) = lacking.next() {
        return Err(Error::Input(format!(
            "{option} {column} is missing or negative for {}, such as {:?}; give every product a \
             number of 0 or more",
            counted(1 + lacking.count(), "product"),
            shop.catalog.name(item)
        )));
    }
    let amounts: Vec<_> = given.into_iter().flatten().collect();
    match amounts.iter().try_fold(0_i64, |sum, amount| sum.checked_add(amount.0)) {
        Some(_) => Ok(amounts),
        None => Err(Error::Input(format!(
            "{option} {column} is too large to add up; use a larger unit"
        ))),
    }
}
