//! Apriori as Agrawal and Srikant (1994) give it, and the definitions of the other kinds.

use std::collections::{BTreeMap, BTreeSet};

use super::{Kind, Query};
use crate::{Baskets, Item, NOBODY};

/// The baskets that hold all of `items`.
pub fn holders(baskets: &Baskets, items: &[Item]) -> Vec<usize> {
    let holds = |&basket: &usize| items.iter().all(|item| baskets.items(basket).contains(item));
    (0..baskets.len()).filter(holds).collect()
}

/// The distinct customers of some baskets, where each basket of nobody counts as one.
pub fn customers(baskets: &Baskets, holders: &[usize]) -> u32 {
    let who = |&basket: &usize| match baskets.customers().map_or(NOBODY, |all| all[basket]) {
        NOBODY => Err(basket),
        customer => Ok(customer),
    };
    holders.iter().map(who).collect::<BTreeSet<_>>().len() as u32
}

/// Every itemset in at least `min_count` baskets, with its count.
pub fn apriori(baskets: &Baskets, min_count: u32) -> BTreeMap<Vec<Item>, u32> {
    let mut frequent = BTreeMap::new();
    let mut candidates: Vec<_> = (0..baskets.item_count() as Item).map(|item| vec![item]).collect();
    while !candidates.is_empty() {
        let counted = candidates.drain(..).map(|set| (holders(baskets, &set).len() as u32, set));
        let level: Vec<_> = counted.filter(|(count, _)| *count >= min_count).collect();
        frequent.extend(level.iter().map(|(count, set)| (set.clone(), *count)));
        for (place, (_, p)) in level.iter().enumerate() {
            let last = p.len() - 1;
            for (_, q) in level[place + 1..].iter().take_while(|(_, q)| p[..last] == q[..last]) {
                let joined = [p, &q[last..]].concat();
                let without = |gone: usize| [&joined[..gone], &joined[gone + 1..]].concat();
                if (0..joined.len()).all(|gone| frequent.contains_key(&without(gone))) {
                    candidates.push(joined);
                }
            }
        }
    }
    frequent
}

/// The itemsets that meet `query`, by filtering Apriori's.
pub fn itemsets(baskets: &Baskets, query: &Query) -> BTreeMap<Vec<Item>, u32> {
    let mut frequent = apriori(baskets, query.min_count);
    frequent.retain(|set, _| {
        !set.iter().any(|item| query.without.contains(item))
            && (query.min_customers == 0
                || customers(baskets, &holders(baskets, set)) >= query.min_customers)
    });
    let wanted = |(set, count): &(&Vec<Item>, &u32)| {
        let others = (0..baskets.item_count() as Item).filter(|item| !set.contains(item));
        let mut supersets = others.filter_map(|item| {
            let mut superset = [&set[..], &[item]].concat();
            superset.sort_unstable();
            frequent.get(&superset)
        });
        (query.min_len..=query.max_len).contains(&set.len())
            && query.containing.iter().all(|item| set.contains(item))
            && match query.kind {
                Kind::All => true,
                Kind::Closed => supersets.all(|larger| larger < count),
                Kind::Maximal => supersets.next().is_none(),
            }
    };
    frequent.iter().filter(wanted).map(|(set, &count)| (set.clone(), count)).collect()
}
