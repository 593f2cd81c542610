//! Sequential patterns by their definition.

use std::collections::{BTreeMap, BTreeSet};

use super::{Pattern, Query, Timing};
use crate::{Baskets, Customer, Item, NO_TIME, NOBODY, Time};

/// Every pattern that meets `query`, with its count, by trying every choice of lines of every
/// customer.
pub fn sequences(baskets: &Baskets, query: &Query) -> BTreeMap<Pattern, u32> {
    let mut lines: BTreeMap<Customer, BTreeSet<(Time, Item)>> = BTreeMap::new();
    let (customers, times) = (baskets.customers().unwrap_or(&[]), baskets.times().unwrap_or(&[]));
    for (basket, (&customer, &time)) in customers.iter().zip(times).enumerate() {
        if customer != NOBODY && time != NO_TIME {
            let own = baskets.items(basket).iter().map(|&item| (time, item));
            lines.entry(customer).or_default().extend(own);
        }
    }
    let mut holders: BTreeMap<Pattern, BTreeSet<Customer>> = BTreeMap::new();
    for (customer, lines) in lines {
        for choice in 1..1u64 << lines.len() {
            let chosen = lines.iter().enumerate().filter(|(place, _)| choice >> place & 1 == 1);
            let chosen: Vec<_> = chosen.map(|(_, &line)| line).collect();
            let steps: Vec<_> = chosen.chunk_by(|a, b| a.0 == b.0).collect();
            let Timing { min_gap, max_gap, window } = query.timing;
            if steps
                .windows(2)
                .all(|two| (min_gap..=max_gap).contains(&(two[1][0].0 - two[0][0].0)))
                && chosen[chosen.len() - 1].0 - chosen[0].0 <= window
            {
                let steps = steps.iter().map(|step| Vec::from_iter(step.iter().map(|line| line.1)));
                holders.entry(Pattern::of_steps(steps)).or_default().insert(customer);
            }
        }
    }
    let mut open = BTreeSet::new();
    for (longer, own) in holders.iter().filter(|_| query.closed) {
        let is_no_commoner =
            |shorter: &Pattern| holders.get(shorter).is_some_and(|h| h.is_subset(own));
        open.extend(one_item_less(longer).filter(is_no_commoner));
    }
    let wanted = holders.into_iter().filter(|(pattern, own)| {
        own.len() >= query.min_count as usize
            && (query.min_len..=query.max_len).contains(&pattern.items().len())
            && query.containing.iter().all(|item| pattern.items().contains(item))
            && !open.contains(pattern)
    });
    wanted.map(|(pattern, own)| (pattern, own.len() as u32)).collect()
}

fn one_item_less(pattern: &Pattern) -> impl Iterator<Item = Pattern> {
    let lines =
        pattern.steps().enumerate().flat_map(|(s, step)| (0..step.len()).map(move |i| (s, i)));
    lines.map(|(step, place)| {
        let mut steps: Vec<Vec<Item>> = pattern.steps().map(Vec::from).collect();
        steps[step].remove(place);
        Pattern::of_steps(steps.iter().filter(|step| !step.is_empty()))
    })
}
