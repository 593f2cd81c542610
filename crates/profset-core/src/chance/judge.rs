//! Questions about single itemsets and rules.

use std::sync::Arc;

use hashbrown::HashMap;

use super::classes::Side;
use super::known::Details;
use super::{Chance, Holders, Known};
use crate::{Item, Money, NOBODY};

/// Profiles that one judge remembers.
const REMEMBERED: usize = 1 << 16;

/// Answers from the baskets themselves, for one thread. Items may come in any order, and no side
/// may be empty.
pub struct Judge<'a> {
    chance: &'a Chance<'a>,
    known: Option<&'a Known>,
    holders: Holders,
    profiles: HashMap<Vec<Item>, Arc<[u32]>>,
    /// Baskets by customer. All zero between uses.
    visits: Vec<u32>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(chance: &'a Chance<'a>, known: Option<&'a Known>) -> Self {
        let (holders, profiles, visits) = Default::default();
        Self { chance, known, holders, profiles, visits }
    }

    fn details(&self, items: &[Item]) -> Option<&'a Details> {
        self.known?.details(items)
    }

    /// The number of baskets that hold all of `items`.
    pub fn count(&mut self, items: &[Item]) -> u32 {
        let known = self.known.and_then(|known| known.count(items));
        known.unwrap_or_else(|| self.holders(items).len() as u32)
    }

    /// The baskets here that hold all of `items`, ascending.
    pub fn holders(&mut self, items: &[Item]) -> &[u32] {
        self.holders.of(self.chance.occurrences(), items)
    }

    /// The utility of `items` in the baskets that hold them all.
    pub fn utility(&mut self, items: &[Item]) -> Money {
        if let Some(details) = self.details(items) {
            return details.utility;
        }
        let baskets = self.chance.baskets();
        let in_basket = |&basket: &u32| {
            let (held, utilities) =
                (baskets.items(basket as usize), baskets.utilities(basket as usize));
            items
                .iter()
                .filter_map(|item| Some(utilities[held.binary_search(item).ok()?]))
                .sum::<Money>()
        };
        baskets.lists().fetched(self.holders(items)).flatten().map(in_basket).sum()
    }

    /// The distinct customers who bought `items` together. A basket of nobody counts as one.
    pub fn customers(&mut self, items: &[Item]) -> u32 {
        if let Some(details) = self.details(items) {
            return details.customers;
        }
        let mut customers = 0;
        self.for_each_customer(items, |_| customers += 1);
        customers
    }

    /// The baskets expected to hold both sides by chance, among baskets of like size.
    pub fn expected(&mut self, antecedent: &[Item], consequent: &[Item]) -> f64 {
        match (antecedent, consequent) {
            (&[a], &[c]) => self.chance.classes().expected_pair(a.min(c), a.max(c)),
            _ => self.expected_given(&[], antecedent, consequent),
        }
    }

    /// The expected count of a rule in `count` baskets, if the rule is sound: it exceeds that
    /// significantly, each antecedent item adds to it, and it is not one or two customers' habit.
    pub fn sound(&mut self, antecedent: &[Item], consequent: &[Item], count: u32) -> Option<f64> {
        let level = self.chance.level(antecedent.len() + consequent.len());
        if let (&[a], &[c]) = (antecedent, consequent)
            && self.chance.classes().expects_pair_in(a.min(c), a.max(c), level.ceiling(count))
        {
            return None;
        }
        let expected = self.expected(antecedent, consequent);
        if !level.is_above(count, expected) {
            return None;
        }
        for &item in antecedent.iter().filter(|_| antecedent.len() > 1) {
            let rest: Vec<_> = antecedent.iter().copied().filter(|&other| other != item).collect();
            let mut plain = |items: &[Item]| f64::from(self.profile(items).iter().sum::<u32>());
            let without = plain(&[&rest, consequent].concat()) / plain(&rest);
            if !level.is_above(count, plain(antecedent) * without)
                || !level.is_above(count, self.expected_given(&rest, &[item], consequent))
            {
                return None;
            }
        }
        let holds_without = |habit: u32| level.is_above(count.saturating_sub(habit), expected);
        // A common rule has baskets to spare for any two customers, and would be slow to ask about.
        let is_sure = self.chance.baskets().customers().is_none()
            || self.known.is_none_or(Known::is_empty)
                && holds_without(2 * self.chance.most_visits());
        (is_sure || holds_without(self.habit(&[antecedent, consequent].concat())))
            .then_some(expected)
    }

    /// The baskets by which the two keenest customers outdo the third.
    pub(super) fn habit(&mut self, items: &[Item]) -> u32 {
        if let Some(details) = self.details(items) {
            return details.habit;
        }
        let mut keenest = [0; 3];
        self.for_each_customer(items, |baskets| {
            if baskets > keenest[0] {
                keenest[0] = baskets;
                keenest.sort_unstable();
            }
        });
        keenest[1] + keenest[2] - 2 * keenest[0]
    }

    /// Visits each customer's number of baskets with `items`.
    fn for_each_customer(&mut self, items: &[Item], mut visit: impl FnMut(u32)) {
        let baskets = self.chance.baskets();
        self.visits.resize(baskets.customer_count(), 0);
        let holders = self.holders.of(self.chance.occurrences(), items);
        let customers =
            holders.iter().map(|&b| baskets.customers().map_or(NOBODY, |all| all[b as usize]));
        for customer in customers.clone() {
            match self.visits.get_mut(customer as usize) {
                Some(visits) => *visits += 1,
                None => visit(1),
            }
        }
        for customer in customers {
            if let Some(visits @ 1..) = self.visits.get_mut(customer as usize) {
                visit(std::mem::take(visits));
            }
        }
    }

    fn expected_given(&mut self, given: &[Item], a: &[Item], c: &[Item]) -> f64 {
        let classes = self.chance.classes();
        // Sorted, so that rounding does not depend on the order in which a search met the items.
        let [given, a, c] = [given, a, c].map(sorted);
        let [with_a, with_c] = [&a, &c].map(|side| self.profile(&[&given[..], side].concat()));
        let profile = (!given.is_empty()).then(|| self.profile(&given));
        let given = profile
            .as_ref()
            .map_or(classes.everything(), |profile| Side { items: &given, profile });
        classes.expected(
            given,
            Side { items: &a, profile: &with_a },
            Side { items: &c, profile: &with_c },
        )
    }

    /// The baskets with `items` in each size class.
    pub(super) fn profile(&mut self, items: &[Item]) -> Arc<[u32]> {
        let classes = self.chance.classes();
        if let [item] = items {
            return classes.item_profile(*item).into();
        }
        if let Some(details) = self.details(items) {
            return details.profile[..].into();
        }
        if self.profiles.len() >= REMEMBERED {
            self.profiles.clear();
        }
        let holders = &mut self.holders;
        let find = || classes.profile(holders.of(self.chance.occurrences(), items)).into();
        self.profiles.entry(sorted(items)).or_insert_with(find).clone()
    }
}

pub(super) fn sorted(items: &[Item]) -> Vec<Item> {
    let mut items = items.to_vec();
    items.sort_unstable();
    items
}
