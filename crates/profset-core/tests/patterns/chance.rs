//! The short list on baskets whose true links are known.

use std::collections::BTreeSet;

use profset_core::chance::Chance;
use profset_core::itemsets::{self, Query};
use profset_core::rules::{RuleQuery, bought_instead, short_list};
use profset_core::{Baskets, Control, Item, Lists};
use rand::{RngExt, SeedableRng};

const ITEMS: usize = 200;

/// Baskets of 1 to `largest` unrelated items, the low numbers commoner. `plant` may add to each.
fn unrelated(
    count: usize,
    largest: f64,
    mut plant: impl FnMut(usize, &mut BTreeSet<Item>),
) -> Baskets {
    let mut rng = rand_pcg::Pcg64::seed_from_u64(7);
    let basket = |number| {
        let (size, mut items) = (largest.powf(rng.random()).round() as usize, BTreeSet::new());
        while items.len() < size {
            items.insert((rng.random::<f64>().powi(2) * (ITEMS - 10) as f64) as Item);
        }
        plant(number, &mut items);
        items
    };
    Baskets::new((0..count).map(basket).collect::<Lists<_>>(), ITEMS).unwrap()
}

fn sound(baskets: &Baskets) -> Vec<Vec<Item>> {
    let query = RuleQuery { max_consequent: 1, ..RuleQuery::new(Query::frequent(0)) };
    let list = short_list(&Chance::new(baskets), &query, Some(100), &Control::default()).unwrap();
    list.rules.iter().map(|rule| rule.items()).collect()
}

#[test]
fn basket_size_alone_makes_no_rule() {
    for largest in [3.0, 40.0] {
        let baskets = unrelated(20_000, largest, |_, _| {});
        assert_eq!(sound(&baskets), [[0; 0]; 0]);
        let query = RuleQuery::new(Query::frequent(0));
        assert_eq!(
            bought_instead(&Chance::new(&baskets), &query, &Control::default()).unwrap(),
            []
        );
    }
}

#[test]
fn the_expectation_is_calibrated_where_plain_lift_is_not() {
    for (count, largest) in [(400_000, 4.0), (30_000, 40.0)] {
        let baskets = unrelated(count, largest, |_, _| {});
        let chance = Chance::new(&baskets);
        let mut judge = chance.judge();
        for (antecedent, consequent) in [(1, 1), (2, 1), (1, 2)] {
            let (mut seen, mut adjusted, mut plain) = (0.0, 0.0, 0.0);
            for first in 0..20 {
                for step in 1..20 {
                    let items = [first, first + step, first + step + 1];
                    let (a, c) = items[..antecedent + consequent].split_at(antecedent);
                    seen += judge.holders(&[a, c].concat()).len() as f64;
                    adjusted += judge.expected(a, c);
                    plain +=
                        (judge.holders(a).len() * judge.holders(c).len()) as f64 / count as f64;
                }
            }
            let case =
                format!("{antecedent} → {consequent} up to {largest}: {seen} {adjusted} {plain}");
            assert!((0.9..1.05).contains(&(seen / adjusted)), "{case}");
            assert!(!(0.9..1.05).contains(&(seen / plain)), "{case}");
        }
    }
}

#[test]
fn a_rare_strong_link_is_found_without_its_bystanders() {
    let baskets = unrelated(20_000, 40.0, |number, items| {
        items.extend([190, 191].iter().filter(|_| number % 2000 == 0))
    });
    assert_eq!(sound(&baskets), [[190, 191]]);
}

#[test]
fn a_link_that_needs_two_items_is_found() {
    // Any two of the three are independent, and tell whether the third is there.
    let baskets = unrelated(8000, 20.0, |number, items| {
        items.extend([&[190, 191, 192][..], &[190], &[191], &[192]][number % 4]);
    });
    assert!(sound(&baskets).contains(&vec![190, 191, 192]));
}

#[test]
fn the_habit_of_two_customers_is_no_rule() {
    let baskets = unrelated(5000, 20.0, |number, items| {
        items.extend([190, 191].iter().filter(|_| number % 50 == 0))
    });
    let with_buyers = |buyers: u32| {
        let customers =
            (0..5000).map(|number| if number % 50 == 0 { number / 50 % buyers } else { number });
        baskets.clone().with_customers(customers.collect(), 5000)
    };
    assert_eq!(sound(&with_buyers(2)).len(), 0);
    assert_eq!(sound(&with_buyers(20)), [[190, 191]]);
}

#[test]
fn rivals_are_those_that_never_meet() {
    let baskets = unrelated(4000, 20.0, |number, items| items.extend([190, 191].get(number % 8)));
    let found = bought_instead(
        &Chance::new(&baskets),
        &RuleQuery::new(Query::frequent(0)),
        &Control::default(),
    );
    let found: Vec<_> = found.unwrap().iter().map(|rule| (rule.items(), rule.cells.both)).collect();
    assert_eq!(found, [(vec![190, 191], 0)]);
    let together = Query { containing: vec![190, 191], ..Query::frequent(1) };
    assert_eq!(itemsets::count(&baskets, &together, 10, &Control::default()).unwrap(), Some(0));
}
