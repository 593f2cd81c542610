//! Itemsets and rules against their textbook definitions.

mod chance;
#[path = "../common/mod.rs"]
mod common;
mod itemsets;
mod rules;

use profset_core::{Baskets, Item, Lists, NOBODY};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};

/// Baskets of every shape that makes the search change its layout: few or many, sparse or dense,
/// with items that follow others and customers who return.
fn shaped_baskets() -> impl Strategy<Value = Baskets> {
    let shapes = prop_oneof![
        4 => (1..9usize, 1..30usize, 0.1..0.95),
        2 => (5..12usize, 60..300usize, 0.1..0.9),
        1 => (11..14usize, 500..900usize, 0.55..0.9),
        1 => (70..120usize, 300..900usize, 0.01..0.04),
    ];
    (shapes, any::<u64>()).prop_map(|((items, baskets, density), seed)| {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(seed);
        let shares: Vec<f64> = (0..items).map(|_| density * rng.random_range(0.6..1.4)).collect();
        let mut lists = Lists::default();
        for _ in 0..baskets {
            let mut held: Vec<bool> =
                shares.iter().map(|&share| rng.random::<f64>() < share).collect();
            (4..items).step_by(5).for_each(|item| held[item] |= held[item - 3]);
            lists.push((0..items as Item).filter(|&item| held[item as usize]));
        }
        let customers =
            (0..baskets).map(|_| rng.random_range(0..7)).map(|c| if c == 6 { NOBODY } else { c });
        Baskets::new(lists, items).unwrap().with_customers(customers.collect(), 6)
    })
}

/// Up to two distinct items, usually none.
fn some_items(baskets: &Baskets) -> impl Strategy<Value = Vec<Item>> + use<> {
    let items = prop::collection::btree_set(
        0..baskets.item_count() as Item,
        0..=baskets.item_count().min(2),
    );
    prop_oneof![2 => Just(vec![]), 1 => items.prop_map(Vec::from_iter)]
}

/// A threshold that leaves the oracle little to do.
fn min_count(baskets: &Baskets) -> impl Strategy<Value = u32> + use<> {
    let commonest = baskets.item_counts().iter().max().copied().unwrap_or(0);
    let lowest = if baskets.item_count() > 10 { commonest / 12 } else { 0 };
    lowest + 1..=lowest + 2 + commonest / 6
}
