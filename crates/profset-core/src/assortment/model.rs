//! What a pick is worth.

use serde::{Deserialize, Serialize};

use super::allocation::amount;
use super::{Allocation, Family};
use crate::{Item, Lists};

/// The objective: M(X) summed over the sets whose items are all picked, less handling costs.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Each item's whole utility, by which the baseline ranks.
    pub plain: Vec<f64>,
    /// M({i}) for each item.
    pub own: Vec<f64>,
    /// Each item's handling cost.
    pub costs: Vec<f64>,
    /// The larger sets whose M(X) is not zero.
    pub sets: Lists<Item>,
    /// M(X) for each of `sets`.
    pub values: Vec<f64>,
}

/// Some items, and the objective that they reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pick {
    /// Whether each item is picked.
    pub has: Vec<bool>,
    /// Their worth in the model.
    pub objective: f64,
}

impl Pick {
    /// The items, ascending.
    pub fn items(&self) -> impl Iterator<Item = Item> + Clone {
        (0..self.has.len() as Item).filter(|&item| self.has[item as usize])
    }

    /// Whether all of `set` is picked.
    pub fn holds(&self, set: &[Item]) -> bool {
        set.iter().all(|&item| self.has[item as usize])
    }
}

impl Model {
    /// The model of an allocation to `family`, with each item's handling cost.
    pub fn new(family: &Family, allocation: &Allocation, costs: Vec<f64>) -> Self {
        let credited = || family.sets().iter().zip(&allocation.sets).filter(|(_, sum)| **sum != 0);
        Self {
            plain: allocation.plain.iter().map(|sum| sum.to_f64()).collect(),
            own: allocation.own.iter().copied().map(amount).collect(),
            costs,
            sets: credited().map(|(set, _)| set.iter().copied()).collect(),
            values: credited().map(|(_, &sum)| amount(sum)).collect(),
        }
    }

    /// The marked items with their objective, straight from its definition.
    pub fn score(&self, has: Vec<bool>) -> Pick {
        let pick = Pick { has, objective: 0.0 };
        let own = pick.items().map(|item| self.own[item as usize] - self.costs[item as usize]);
        let sets = self.sets.iter().zip(&self.values).filter(|(set, _)| pick.holds(set));
        let objective = own.chain(sets.map(|(_, &value)| value)).fold(0.0, |sum, part| sum + part);
        Pick { objective, ..pick }
    }

    /// The model of `items` alone, numbered in that order, while the others stay in the shop: a set
    /// counts in full once those of its items that are among `items` are picked.
    pub fn among(&self, items: &[Item]) -> Self {
        let mut number_of = vec![None; self.own.len()];
        (0..).zip(items).for_each(|(number, &item)| number_of[item as usize] = Some(number));
        let of_items = |all: &[f64]| items.iter().map(|&item| all[item as usize]).collect();
        let (plain, own, costs) =
            (of_items(&self.plain), of_items(&self.own), of_items(&self.costs));
        let mut part = Self { plain, own, costs, ..Self::default() };
        for (set, &value) in self.sets.iter().zip(&self.values) {
            match Vec::from_iter(set.iter().filter_map(|&item| number_of[item as usize]))[..] {
                [] => {}
                [item] => part.own[item as usize] += value,
                ref members => {
                    part.sets.push(members.iter().copied());
                    part.values.push(value);
                }
            }
        }
        part
    }

    /// An amount for each item, less its handling cost.
    pub(super) fn net(&self, gross: &[f64]) -> Vec<f64> {
        gross.iter().zip(&self.costs).map(|(gross, cost)| gross - cost).collect()
    }

    /// The handling cost of a pick.
    pub fn cost(&self, pick: &Pick) -> f64 {
        pick.items().fold(0.0, |sum, item| sum + self.costs[item as usize])
    }
}
