//! Where to part the classes when the user does not say.

use super::Basis;
use crate::itemsets::{Query, count_within};
use crate::utility::gain;
use crate::{Baskets, Control, Item, Money, Result};

/// The most itemsets that a chosen count makes frequent.
const FREQUENT_ITEMSETS: u64 = 50_000;

/// On the total basis, the items that reach this utility earn half of what all gaining items earn.
/// On the basket basis it is the mean of the lines that gain.
pub fn usual_min_utility(baskets: &Baskets, basis: Basis, without: &[Item]) -> Money {
    let mut takes_part = vec![true; baskets.item_count()];
    without.iter().for_each(|&item| takes_part[item as usize] = false);
    let amount = match basis {
        Basis::Total => {
            let items = baskets.overall().item_utilities().into_iter().zip(takes_part);
            halfway(items.filter(|item| item.1).map(|item| gain(item.0).0).collect())
        }
        Basis::Basket => {
            let gains = baskets.overall().item_gains().into_iter().zip(takes_part);
            let gains = gains.filter_map(|(gain, takes_part)| takes_part.then_some(gain));
            let (lines, sum) =
                gains.fold((0, 0), |all, (lines, sum)| (all.0 + i64::from(lines), all.1 + sum.0));
            sum / i64::max(lines, 1)
        }
    };
    Money(amount.max(1))
}

/// The items that reach this count make up half of all lines. It is at least 2, and higher where
/// it would make too many of the `itemsets` frequent.
pub fn usual_min_count(baskets: &Baskets, itemsets: &Query, control: &Control) -> Result<u32> {
    let mut counts: Vec<i64> =
        baskets.overall().item_counts().iter().map(|&count| count.into()).collect();
    itemsets.without.iter().for_each(|&item| counts[item as usize] = 0);
    let usual = (halfway(counts) as u32).max(2);
    let budget = (FREQUENT_ITEMSETS, baskets.overall().basket_count() as u32 + 1);
    Ok(count_within(baskets, &itemsets.at(usual), budget, control)?.unwrap_or(usual))
}

/// The greatest amount such that those at least as great make up half of the sum.
fn halfway(mut amounts: Vec<i64>) -> i64 {
    amounts.sort_unstable();
    let (total, mut sum) = (amounts.iter().sum::<i64>(), 0);
    let reaches_half = |amount: &i64| {
        sum += amount;
        sum >= total - sum
    };
    amounts.into_iter().rev().find(reaches_half).unwrap_or(0)
}
