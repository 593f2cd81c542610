//! The paper's allocation and selection by enumeration, written literally.

use std::collections::BTreeMap;

use super::{Limits, Model};
use crate::itemsets::Itemsets;
use crate::{Baskets, Item};

/// M(X) for every set and single item, by following each possible draw of the paper's loop.
pub fn expected_allocation(baskets: &Baskets, family: &Itemsets) -> BTreeMap<Vec<Item>, f64> {
    fn follow(
        left: &[(Item, f64)],
        chance: f64,
        family: &Itemsets,
        m: &mut BTreeMap<Vec<Item>, f64>,
    ) {
        let is_left = |item: &Item| left.iter().any(|line| line.0 == *item);
        let mut subsets: Vec<_> = family.items.iter().zip(&family.counts).collect();
        subsets.retain(|(set, _)| set.iter().all(is_left));
        let Some(most) = subsets.iter().map(|(set, _)| set.len()).max() else {
            return left
                .iter()
                .for_each(|line| *m.entry(vec![line.0]).or_default() += chance * line.1);
        };
        subsets.retain(|(set, _)| set.len() == most);
        let support: u32 = subsets.iter().map(|(_, count)| **count).sum();
        for (set, &count) in subsets {
            let chance = chance * f64::from(count) / f64::from(support);
            let (drawn, rest): (Vec<_>, Vec<_>) =
                left.iter().partition(|line| set.contains(&line.0));
            let margin: f64 = drawn.iter().map(|line: &(Item, f64)| line.1).sum();
            *m.entry(set.to_vec()).or_default() += chance * margin;
            follow(&rest, chance, family, m);
        }
    }
    let mut m = BTreeMap::new();
    for basket in 0..baskets.len() {
        let utilities = baskets.utilities(basket).iter().map(|utility| utility.to_f64());
        let lines: Vec<_> = baskets.items(basket).iter().copied().zip(utilities).collect();
        follow(&lines, 1.0, family, &mut m);
    }
    m
}

/// The highest objective of all picks that meet `limits`, if any does.
pub fn best_objective(model: &Model, limits: &Limits) -> Option<f64> {
    let items = model.own.len();
    let picks =
        (0..1u32 << items).map(|bits| Vec::from_iter((0..items).map(|i| bits >> i & 1 == 1)));
    picks
        .filter(|has| limits.are_met_by(has))
        .map(|has| model.score(has).objective)
        .reduce(f64::max)
}
