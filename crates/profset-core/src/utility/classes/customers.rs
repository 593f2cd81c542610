//! Who buys the itemsets of each class.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Class, Limit, Members, Split, classify};
use crate::spread::Merge;
use crate::utility::{Found, jobs};
use crate::{Baskets, Control, Customer, Money, Result};

/// A customer of one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buyer {
    /// Who it is.
    pub customer: Customer,
    /// The itemsets of the class that they bought within one basket.
    pub itemsets: u32,
    /// The utility of all their baskets.
    pub utility: Money,
}

/// Which customers of a class come first.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Ranking {
    /// Whether their utility counts before their itemsets.
    pub by_utility: bool,
    /// How many of them are wanted.
    pub len: usize,
}

impl Ranking {
    /// Cuts a list to the wanted customers, best first.
    pub fn apply(self, list: &mut Vec<Buyer>) {
        list.sort_unstable_by_key(|buyer| {
            let (itemsets, utility) = (i64::from(buyer.itemsets), buyer.utility.0);
            let key = if self.by_utility { (utility, itemsets) } else { (itemsets, utility) };
            (Reverse(key), buyer.customer)
        });
        list.truncate(self.len);
    }
}

/// The customers of each class.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Buyers {
    /// How many there are.
    pub counts: [usize; 4],
    /// The best ones, ranked. From baskets that are elsewhere, the best of each part in turn.
    pub lists: [Vec<Buyer>; 4],
}

/// Some customers by their overall numbers, each with how many itemsets of each class they bought.
pub(crate) type Scores = Vec<(Customer, [u32; 4])>;

impl Buyers {
    /// Adds up the `scores` of the customers whose `baskets` these are, and ranks them.
    pub(crate) fn of(baskets: &Baskets, scores: Scores, ranking: Ranking) -> Self {
        let mut all = vec![([0; 4], Money::ZERO); baskets.customer_count()];
        for (customer, itemsets) in scores {
            all[baskets.own_customer(customer) as usize].0.merge(itemsets);
        }
        for (basket, &customer) in baskets.customers().unwrap_or_default().iter().enumerate() {
            if let Some((_, lifetime)) = all.get_mut(customer as usize) {
                *lifetime += baskets.utilities(basket).iter().copied().sum();
            }
        }
        let mut lists = Class::ALL.map(|class| {
            let buyer = |(own, &(itemsets, utility)): (Customer, &([u32; 4], Money))| {
                let (customer, itemsets) =
                    (baskets.overall_customer(own), itemsets[class as usize]);
                (itemsets > 0).then_some(Buyer { customer, itemsets, utility })
            };
            Vec::from_iter((0..).zip(&all).filter_map(buyer))
        });
        let counts = lists.each_ref().map(Vec::len);
        lists.iter_mut().for_each(|list| ranking.apply(list));
        Self { counts, lists }
    }
}

impl Merge for Buyers {
    fn merge(&mut self, other: Self) {
        self.counts.merge(other.counts);
        self.lists.iter_mut().zip(other.lists).for_each(|(list, more)| list.extend(more));
    }
}

/// The size of each class, and its customers.
pub fn buyers(
    baskets: &Baskets,
    split: &Split,
    limit: &Limit,
    ranking: Ranking,
    control: &Control,
) -> Result<([u64; 4], Buyers)> {
    if baskets.is_elsewhere() {
        let job = jobs::Buyers { split: split.clone(), limit: limit.0.limit(), ranking };
        let (sizes, (_, buyers)) = baskets.ask(&job, control)?;
        return Ok((limit.admit(sizes)?, buyers));
    }
    let (sizes, scores) = scores(baskets, split, limit, control)?;
    Ok((sizes, Buyers::of(baskets, scores, ranking)))
}

/// The size of each class, and the scores. A customer may come more than once.
pub(crate) fn scores(
    baskets: &Baskets,
    split: &Split,
    limit: &Limit,
    control: &Control,
) -> Result<([u64; 4], Scores)> {
    let (customers, known) = (baskets.customers().unwrap_or_default(), baskets.customer_count());
    let scorer = || Scorer { customers, scores: vec![Score::default(); known], itemset: 0 };
    let (sizes, threads) = classify(baskets, (split, limit), scorer, control)?;
    let scores = threads.iter().flat_map(|one| (0..).zip(&one.scores)).filter(|it| it.1.last > 0);
    Ok((
        sizes,
        scores.map(|(own, score)| (baskets.overall_customer(own), score.itemsets)).collect(),
    ))
}

#[derive(Clone, Copy, Default)]
struct Score {
    itemsets: [u32; 4],
    /// The last itemset counted, so that buying it again adds nothing.
    last: u64,
}

struct Scorer<'a> {
    customers: &'a [Customer],
    scores: Vec<Score>,
    itemset: u64,
}

impl Members for Scorer<'_> {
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
