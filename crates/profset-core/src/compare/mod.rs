//! What differs between two groups of baskets.

mod promotion;

use rayon::prelude::*;

pub use promotion::{DoubleDiscount, Role, double_discounts, roles};

use crate::chance::{Chance, Judge, fisher_above};
use crate::itemsets::binomial;
use crate::{Baskets, Control, Item, Lists, Money, NOBODY, Result};

/// An itemset in the two groups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The baskets that hold it.
    pub counts: [u32; 2],
    /// Its utility in them.
    pub utilities: [Money; 2],
    /// Fisher's exact test of the two shares: twice the smaller tail.
    pub p_value: f64,
    /// The same, corrected for customers' habits and for all itemsets that could have been tested.
    pub adjusted_p_value: f64,
}

/// Two groups of baskets.
pub struct Groups {
    /// The baskets of both.
    baskets: Baskets,
    /// For each of them, its group: 0 or 1.
    sides: Vec<u8>,
    sizes: [u32; 2],
}

impl Groups {
    /// The groups 0 and 1 that `side` puts baskets in.
    pub fn new(all: &Baskets, side: impl Fn(usize) -> Option<u8>) -> Self {
        let sides: Vec<u8> = (0..all.len()).filter_map(&side).collect();
        let sizes =
            [0, 1].map(|wanted| sides.iter().filter(|&&side| side == wanted).count() as u32);
        Self { baskets: all.filter(|basket| side(basket).is_some()), sides, sizes }
    }

    /// The baskets of both groups.
    pub fn baskets(&self) -> &Baskets {
        &self.baskets
    }

    /// A copy of the baskets of one group.
    pub fn side(&self, side: u8) -> Baskets {
        self.baskets.filter(|basket| self.sides[basket] == side)
    }

    /// The number of baskets in each.
    pub fn sizes(&self) -> [u32; 2] {
        self.sizes
    }

    /// How each itemset differs. Neither group may be empty.
    pub fn differences(
        &self,
        itemsets: &Lists<Item>,
        control: &Control,
    ) -> Result<Vec<Difference>> {
        let (chance, habits) = (Chance::new(&self.baskets), Habits::new(self));
        chance.occurrences();
        control.begin("comparing", itemsets.len() as u64);
        let scratch = || (chance.judge(), Vec::new());
        let sets = (0..itemsets.len()).into_par_iter().with_min_len(64);
        sets.map_init(scratch, |(judge, room), set| {
            control.advance(1).map(|()| self.difference(&itemsets[set], judge, &habits, room))
        })
        .collect()
    }

    fn difference(
        &self,
        items: &[Item],
        judge: &mut Judge<'_>,
        habits: &Habits<'_>,
        room: &mut Vec<(u32, u8)>,
    ) -> Difference {
        let (mut counts, mut utilities) = ([0; 2], [Money::ZERO; 2]);
        let holders = judge.holders(items);
        for &basket in holders {
            let (basket, side) = (basket as usize, self.sides[basket as usize] as usize);
            let places =
                items.iter().filter_map(|i| self.baskets.items(basket).binary_search(i).ok());
            utilities[side] += places.map(|place| self.baskets.utilities(basket)[place]).sum();
            counts[side] += 1;
        }
        let p_value = fisher(counts, self.sizes);
        // Items have half of the error rate, pairs a quarter and so on.
        let tests = binomial(self.baskets.item_count(), items.len()) as f64;
        let correction = tests * 2f64.powi(items.len() as i32);
        let mut adjusted_p_value = (p_value * correction).min(1.0);
        if adjusted_p_value < 1.0 {
            let effect = habits.design_effect(holders, room);
            let [counts, sizes] = [counts, self.sizes]
                .map(|sides| sides.map(|count| (f64::from(count) / effect).round() as u32));
            adjusted_p_value = (fisher(counts, sizes).max(p_value) * correction).min(1.0);
        }
        Difference { counts, utilities, p_value, adjusted_p_value }
    }
}

fn fisher(counts: [u32; 2], sizes: [u32; 2]) -> f64 {
    let (holders, all) = (counts[0] + counts[1], sizes[0] + sizes[1]);
    let [a, b] = [0, 1].map(|side| fisher_above(counts[side], sizes[side], holders, all));
    (2.0 * a.min(b)).min(1.0)
}

/// One customer's baskets are alike, so they are less evidence than as many strangers'.
struct Habits<'a> {
    groups: &'a Groups,
    /// What a basket of each group adds to the difference of the two shares.
    pulls: [f64; 2],
    /// The sum of that over each customer's baskets.
    customer_pulls: Vec<f64>,
    /// The sum of the squared pulls of all baskets, and of all customers.
    squares: [f64; 2],
}

impl<'a> Habits<'a> {
    fn new(groups: &'a Groups) -> Self {
        let pulls = [-1.0 / f64::from(groups.sizes[0]), 1.0 / f64::from(groups.sizes[1])];
        let mut customer_pulls = vec![0.0; groups.baskets.customer_count()];
        let mut by_customer = 0.0;
        for (&customer, &side) in
            groups.baskets.customers().unwrap_or(&[]).iter().zip(&groups.sides)
        {
            match customer_pulls.get_mut(customer as usize) {
                Some(sum) => *sum += pulls[side as usize],
                None => by_customer += pulls[side as usize].powi(2),
            }
        }
        by_customer += customer_pulls.iter().map(|pull| pull * pull).sum::<f64>();
        Self { groups, pulls, customer_pulls, squares: [pulls[1] - pulls[0], by_customer] }
    }

    /// How many times the variance of the difference grows when it is summed by customer rather
    /// than by basket. It is at least 1.
    fn design_effect(&self, holders: &[u32], owned: &mut Vec<(u32, u8)>) -> f64 {
        let Groups { baskets, sides, .. } = self.groups;
        let Some(customers) = baskets.customers() else { return 1.0 };
        owned.clear();
        owned.extend(holders.iter().map(|&b| (customers[b as usize], sides[b as usize])));
        owned.sort_unstable();
        let share = holders.len() as f64 / baskets.len() as f64;
        // The sums start as if nobody held the itemset, and each holder then corrects its term.
        let [mut by_basket, mut by_customer] = self.squares.map(|sum| sum * share * share);
        let correction = |held: f64, all: f64| held * (held - 2.0 * share * all);
        for own in owned.chunk_by(|a, b| a.0 == b.0 && a.0 != NOBODY) {
            let pulls = own.iter().map(|&(_, side)| self.pulls[side as usize]);
            let held = pulls.clone().sum();
            by_basket += pulls.map(|pull| correction(pull, pull)).sum::<f64>();
            by_customer +=
                correction(held, *self.customer_pulls.get(own[0].0 as usize).unwrap_or(&held));
        }
        (by_customer / by_basket).max(1.0)
    }
}
