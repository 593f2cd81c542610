//! Rules by their definition: every split of every frequent itemset.

use std::collections::BTreeMap;

use super::{Cells, RuleQuery};
use crate::chance::Chance;
use crate::itemsets::oracle::{apriori, itemsets};
use crate::{Baskets, Item};

/// Each non-empty proper subset of `items`, with the rest.
fn splits(items: &[Item]) -> impl Iterator<Item = (Vec<Item>, Vec<Item>)> {
    (1..(1u32 << items.len()) - 1).map(move |mask| {
        let side =
            |bit| (0..items.len()).filter(|i| mask >> i & 1 == bit).map(|i| items[i]).collect();
        (side(1), side(0))
    })
}

/// The rules that meet `query`, by antecedent and consequent.
pub fn rules(baskets: &Baskets, query: &RuleQuery) -> BTreeMap<(Vec<Item>, Vec<Item>), Cells> {
    let counts = apriori(baskets, query.itemsets.min_count);
    let cells = |a: &[Item], c: &[Item]| {
        let mut both = [a, c].concat();
        both.sort_unstable();
        Cells {
            both: counts[&both],
            antecedent: counts[a],
            consequent: counts[c],
            baskets: baskets.len() as u32,
        }
    };
    let chance = Chance::new(baskets);
    let mut judge = chance.judge();
    let mut rules = BTreeMap::new();
    for (a, c) in itemsets(baskets, &query.itemsets).keys().flat_map(|items| splits(items)) {
        let rule = cells(&a, &c);
        let is_redundant =
            || splits(&a).any(|(part, _)| cells(&part, &c).confidence() >= rule.confidence());
        if rule.confidence() >= query.min_confidence.value()
            && (query.min_lift..=query.max_lift).contains(&rule.lift())
            && query.antecedent.iter().all(|item| a.contains(item))
            && query.consequent.iter().all(|item| c.contains(item))
            && a.len() <= query.max_antecedent
            && c.len() <= query.max_consequent
            && !(query.non_redundant && is_redundant())
            && (!query.sound || judge.sound(&a, &c, rule.both).is_some())
        {
            rules.insert((a, c), rule);
        }
    }
    rules
}
