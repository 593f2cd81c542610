//! Sharing out the items, and with them the patterns.

use serde::{Deserialize, Serialize};

use super::Totals;
use crate::{Item, itemsets};

/// One share of the items. They are dealt out in turn from the rarest on, so that each group has
/// some of every frequency. An itemset is led by its rarest item, and a sequence by its first.
#[derive(Clone, Debug)]
pub struct Group {
    /// Each item's place, rarest first.
    pub(crate) places: Vec<u32>,
    groups: u32,
    number: u32,
}

impl Group {
    /// The group of this number, out of `groups`.
    pub fn new(totals: &Totals, number: u32, groups: u32) -> Self {
        let counts = totals.item_counts();
        let mut order = Vec::from_iter(0..counts.len());
        order.sort_by_key(|&item| counts[item]);
        let mut places = vec![0; order.len()];
        (0..).zip(order).for_each(|(place, item)| places[item] = place);
        Self { places, groups, number }
    }

    #[inline]
    pub(crate) fn owns(&self, item: Item) -> bool {
        self.places[item as usize] % self.groups == self.number
    }

    /// The rarest of some items, leaving out those that a query has `named`.
    pub(crate) fn lead(&self, items: &[Item], named: &[Item]) -> Option<Item> {
        let free = items.iter().copied().filter(|item| !named.contains(item));
        free.min_by_key(|&item| self.places[item as usize])
    }

    /// Whether the lead of some items is this group's.
    pub(crate) fn leads(&self, items: &[Item], named: &[Item]) -> bool {
        self.lead(items, named).is_some_and(|lead| self.owns(lead))
    }
}

/// What a group gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cut {
    /// Of each basket with one of its items, the rarest of those and all that are commoner. So the
    /// commonest items, which are in the most baskets, bring the fewest lines.
    Tails,
    /// Each basket with one of its items.
    Baskets,
    /// Every basket of each customer who bought one of its items.
    Histories,
}

/// What a task needs of the baskets in a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Needs {
    /// Which lines.
    pub cut: Cut,
    /// Items in fewer baskets than this may be left out.
    pub min_count: u32,
    /// Whether it needs the utilities.
    pub money: bool,
    /// Whether it needs the customers.
    pub customers: bool,
}

impl Needs {
    /// For finding the itemsets of a query.
    pub fn of(query: &itemsets::Query) -> Self {
        let looks_ahead_only = query.kind == itemsets::Kind::All && query.containing.is_empty();
        Self {
            cut: if looks_ahead_only { Cut::Tails } else { Cut::Baskets },
            min_count: query.min_count,
            money: false,
            customers: query.min_customers > 1,
        }
    }

    /// For following customers through items that are in at least `min_count` baskets.
    pub fn of_histories(min_count: u32) -> Self {
        Self { cut: Cut::Histories, min_count, money: false, customers: true }
    }

    /// The same, and also the money and the customers where those are true.
    pub fn with(self, money: bool, customers: bool) -> Self {
        Self { money: self.money | money, customers: self.customers | customers, ..self }
    }

    /// Whether groups that were gathered for these needs meet the `other` ones.
    pub fn cover(self, other: Self) -> bool {
        (self.cut == other.cut || (self.cut, other.cut) == (Cut::Baskets, Cut::Tails))
            && self.min_count <= other.min_count.max(1)
            && self == self.with(other.money, other.customers)
    }
}
