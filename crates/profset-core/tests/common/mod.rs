//! Baskets for the tests of every miner.
#![allow(dead_code, reason = "each test binary uses a part")]

use std::collections::BTreeMap;

use profset_core::{Baskets, Item, Money};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

/// Baskets from `(item, whole utility)` lines in ascending item order.
pub fn baskets_of(lines: &[Vec<(Item, i32)>], item_count: usize) -> Baskets {
    let items = lines.iter().map(|basket| basket.iter().map(|line| line.0)).collect();
    let utilities = lines.iter().flatten().map(|line| Money::whole(line.1)).collect();
    Baskets::new(items, item_count).unwrap().with_utilities(utilities).unwrap()
}

/// The worked example of docs/methods.md; a, b, c, d are 0, 1, 2, 3.
pub fn worked_example() -> Baskets {
    let lines = [
        vec![(0, 6), (1, 4)],
        vec![(0, 6), (1, 4), (2, -3)],
        vec![(0, 3), (2, 2)],
        vec![(1, 2), (2, -1), (3, 20)],
        vec![(0, 3), (1, 2)],
    ];
    baskets_of(&lines, 4)
}

/// Up to `baskets` baskets over `items` items, with losses, zeros, ties and empty baskets.
pub fn any_baskets(items: usize, baskets: usize) -> impl Strategy<Value = Baskets> {
    let basket = prop::collection::vec((0..items as Item, -4..9), 0..=items)
        .prop_map(|lines| BTreeMap::from_iter(lines).into_iter().collect::<Vec<_>>());
    prop::collection::vec(basket, 1..=baskets).prop_map(move |lines| baskets_of(&lines, items))
}
