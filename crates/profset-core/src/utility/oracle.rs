//! Plain enumeration, and UMining, FUM and FUFM as Reddy and Reddy (2013) give them.

use std::collections::{BTreeMap, BTreeSet};

use super::bundles::{Bundle, Figures, Mean};
use super::classes::{Basis, Class, Split};
use super::{Earner, Query};
use crate::itemsets::oracle::{apriori, holders, itemsets};
use crate::{Baskets, Item, Money};

/// Itemsets, each ascending.
pub type Sets = BTreeSet<Vec<Item>>;

/// u(X, T) for a basket that holds all of `items`.
fn utility_in(baskets: &Baskets, basket: usize, items: &[Item]) -> Money {
    let lines = baskets.items(basket).iter().zip(baskets.utilities(basket));
    lines.filter(|(item, _)| items.contains(item)).map(|(_, &utility)| utility).sum()
}

/// u(X).
pub fn utility(baskets: &Baskets, items: &[Item]) -> Money {
    holders(baskets, items).into_iter().map(|basket| utility_in(baskets, basket, items)).sum()
}

/// The itemsets that meet `query`, best first, by trying every one.
pub fn earners(baskets: &Baskets, query: &Query) -> Vec<Earner> {
    let all = itemsets(baskets, &query.itemsets).into_iter();
    let all = all.map(|(items, count)| Earner { utility: utility(baskets, &items), items, count });
    let mut earners: Vec<_> = all.filter(|set| set.utility >= query.min_utility).collect();
    earners.sort_by_key(|set| (-set.utility, set.items.len(), set.items.clone()));
    earners
}

/// UMining, for utilities that are not negative. It is complete up to pairs. Beyond them it misses
/// an itemset whose subsets were all pruned, since utility can rise with length.
pub fn umining(baskets: &Baskets, min_utility: Money, max_len: usize) -> Sets {
    let scanned = BTreeSet::from_iter(baskets.lists().values().iter().copied());
    let mut candidates: Sets = scanned.iter().map(|&item| vec![item]).collect();
    let mut high = Sets::new();
    for _ in 0..max_len.min(scanned.len()) {
        let stored: BTreeMap<_, _> =
            candidates.into_iter().map(|set| (set.clone(), utility(baskets, &set))).collect();
        high.extend(stored.iter().filter(|set| *set.1 >= min_utility).map(|set| set.0.clone()));
        let generated = stored.keys().flat_map(|set| {
            let others = scanned.iter().filter(|item| !set.contains(item));
            others
                .map(|&item| Vec::from_iter(BTreeSet::from_iter(set.iter().copied().chain([item]))))
        });
        // Each item is in all but one of the subsets, so their sum counts it that many times.
        let survives = |set: &Vec<Item>| {
            let subsets = (0..set.len()).map(|gone| [&set[..gone], &set[gone + 1..]].concat());
            let known: Vec<i64> =
                subsets.filter_map(|subset| Some(stored.get(&subset)?.0)).collect();
            known.iter().sum::<i64>() >= min_utility.0 * (known.len() as i64 - 1)
        };
        candidates = generated.filter(survives).collect();
    }
    high
}

/// Every subset of `items` but the empty one.
fn combinations(items: &[Item]) -> impl Iterator<Item = Vec<Item>> {
    (1..1u64 << items.len())
        .map(|mask| crate::bits::set_in(mask).map(|place| items[place as usize]).collect())
}

/// FUM: the itemsets whose utility `passes` in at least one basket.
pub fn fum(baskets: &Baskets, passes: impl Fn(Money) -> bool) -> Sets {
    let (mut found, mut seen) = (Sets::new(), BTreeSet::new());
    for basket in 0..baskets.len() {
        if seen.insert((baskets.items(basket), baskets.utilities(basket))) {
            for set in combinations(baskets.items(basket)) {
                if !found.contains(&set) && passes(utility_in(baskets, basket, &set)) {
                    found.insert(set);
                }
            }
        }
    }
    found
}

/// FUFM: the itemsets whose utility `passes` in at least `min_count` baskets.
pub fn fufm(baskets: &Baskets, min_count: u32, passes: impl Fn(Money) -> bool) -> Sets {
    let is_utility_frequent = |set: &Vec<Item>| {
        let holders = holders(baskets, set).into_iter();
        holders.filter(|&basket| passes(utility_in(baskets, basket, set))).count() as u32
            >= min_count
    };
    apriori(baskets, min_count).into_keys().filter(is_utility_frequent).collect()
}

/// The itemsets of each class: by definition on the total basis, and by EFUFM on the basket basis.
pub fn classes(baskets: &Baskets, split: &Split) -> [Sets; 4] {
    Class::ALL.map(|class| {
        let is_high = matches!(class, Class::Huhf | Class::Hulf);
        let passes = |utility| (utility >= split.min_utility) == is_high;
        let [all, frequent] = match split.basis {
            Basis::Total => [1, split.min_count].map(|count| {
                let sets = apriori(baskets, count).into_keys();
                sets.filter(|set| passes(utility(baskets, set))).collect()
            }),
            Basis::Basket => [fum(baskets, passes), fufm(baskets, split.min_count, passes)],
        };
        let is_frequent = matches!(class, Class::Huhf | Class::Luhf);
        let mut sets = if is_frequent { frequent } else { &all - &frequent };
        sets.retain(|set| set.len() <= split.max_lens[class as usize]);
        sets
    })
}

/// Each base with its best addition, by trying every split of every whole.
pub fn bundles(baskets: &Baskets, query: &Query, mean: Mean) -> BTreeMap<Vec<Item>, Bundle> {
    let mut best = BTreeMap::<Vec<Item>, Bundle>::new();
    // The wholes come in the order that breaks ties.
    for Earner { items, count, utility: whole } in earners(baskets, query) {
        for base in combinations(&items).filter(|base| base.len() < items.len()) {
            let addition: Vec<_> = items.iter().copied().filter(|i| !base.contains(i)).collect();
            let figures = Figures {
                utility: whole,
                base_utility: utility(baskets, &base),
                count,
                base_count: holders(baskets, &base).len() as u32,
                addition_count: holders(baskets, &addition).len() as u32,
            };
            let to_beat = best.get(&base).map_or(0.0, |bundle| bundle.figures.score(mean));
            if whole > figures.base_utility && whole > Money::ZERO && figures.score(mean) > to_beat
            {
                best.insert(base.clone(), Bundle { base, addition, figures });
            }
        }
    }
    best
}
