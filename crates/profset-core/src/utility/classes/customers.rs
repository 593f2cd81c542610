//! Who buys the itemsets of each class.

use super::{Class, Limit, Members, Split, classify};
use crate::utility::{Found, Search};
use crate::{Baskets, Control, Customer, Money, Result};

/// A customer of one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buyer {
    /// Who it is.
    pub customer: Customer,
    /// The itemsets of the class that they bought within one basket.
    pub itemsets: u32,
    /// The utility of all their baskets.
    pub utility: Money,
}

/// The size of each class, and its customers in the order of their numbers.
pub fn buyers(
    baskets: &Baskets,
    search: &Search<'_>,
    split: &Split,
    limit: &Limit,
    control: &Control,
) -> Result<([u64; 4], [Vec<Buyer>; 4])> {
    let (customers, known) = (baskets.customers().unwrap_or_default(), baskets.customer_count());
    let scores = || Scores { customers, scores: vec![Score::default(); known], itemset: 0 };
    let (sizes, threads) = classify(search, split, limit, scores, control)?;
    let mut lifetime = vec![Money::ZERO; known];
    for (basket, &customer) in customers.iter().enumerate() {
        if let Some(sum) = lifetime.get_mut(customer as usize) {
            *sum += baskets.utilities(basket).iter().copied().sum();
        }
    }
    let of_class = |class: Class| {
        let buyer = |(customer, &utility): (Customer, &Money)| {
            let found =
                threads.iter().map(|one| one.scores[customer as usize].itemsets[class as usize]);
            let itemsets = found.fold(0, u32::saturating_add);
            (itemsets > 0).then_some(Buyer { customer, itemsets, utility })
        };
        (0..).zip(&lifetime).filter_map(buyer).collect()
    };
    Ok((sizes, Class::ALL.map(of_class)))
}

#[derive(Clone, Copy, Default)]
struct Score {
    itemsets: [u32; 4],
    /// The last itemset counted, so that buying it again adds nothing.
    last: u64,
}

struct Scores<'a> {
    customers: &'a [Customer],
    scores: Vec<Score>,
    itemset: u64,
}

impl Members for Scores<'_> {
    fn member(&mut self, class: Class, found: Found<'_>) -> Result<()> {
        self.itemset += 1;
        for &customer in found.holders.iter().filter_map(|h| self.customers.get(h.basket as usize))
        {
            if let Some(score) = self.scores.get_mut(customer as usize) {
                score.itemsets[class as usize] += u32::from(score.last != self.itemset);
                score.last = self.itemset;
            }
        }
        Ok(())
    }
}
