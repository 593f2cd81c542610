use std::collections::BTreeMap;

use profset_core::chance::Chance;
use profset_core::itemsets::Query;
use profset_core::rules::{RuleQuery, RuleSearch, oracle};
use profset_core::{Baskets, Control, Share};
use proptest::prelude::*;

use crate::{common, min_count, shaped_baskets, some_items};

fn cases() -> impl Strategy<Value = (Baskets, RuleQuery)> {
    let small = shaped_baskets().prop_filter("few rules", |b| !(10..70).contains(&b.item_count()));
    small.prop_flat_map(|baskets| {
        let limit = |range| prop_oneof![Just(usize::MAX), range];
        let itemsets = (min_count(&baskets), 1..4usize, limit(2..6usize), some_items(&baskets))
            .prop_map(|(count, min_len, max_len, containing)| Query {
                min_len,
                max_len,
                containing,
                ..Query::frequent(count)
            });
        let pick = |values: &'static [f64]| prop::sample::select(values);
        let measures = (
            pick(&[0.0, 0.25, 0.5, 0.8, 1.0]),
            pick(&[0.0, 0.0, 1.0, 1.5]),
            pick(&[f64::INFINITY, f64::INFINITY, 1.0, 2.0]),
        );
        let sides =
            (some_items(&baskets), some_items(&baskets), limit(1..4usize), limit(1..3usize));
        let filters = (prop::bool::weighted(0.3), prop::bool::weighted(0.15));
        (itemsets, measures, sides, filters).prop_map(
            move |(itemsets, measures, sides, filters)| {
                let query = RuleQuery {
                    itemsets,
                    min_confidence: Share::new(measures.0).unwrap(),
                    min_lift: measures.1,
                    max_lift: measures.2,
                    antecedent: sides.0,
                    consequent: sides.1,
                    max_antecedent: sides.2,
                    max_consequent: sides.3,
                    non_redundant: filters.0,
                    sound: filters.1,
                };
                (baskets.clone(), query)
            },
        )
    })
}

proptest! {
    #![proptest_config(common::seeded(1000))]

    #[test]
    fn every_constraint_matches_the_definition((baskets, query) in cases()) {
        let (chance, control) = (Chance::new(&baskets), Control::default());
        let search = RuleSearch::new(&chance, &query, u64::MAX, &control).unwrap().unwrap();
        let (mut found, mut splitter) = (Vec::new(), search.splitter());
        for part in 0..search.parts() {
            search.run(part, &mut splitter, &control, |items, count, splits| {
                let cells = splits.iter().map(|split| split.cells(count, baskets.len() as u32));
                found.extend(splits.iter().map(|split| split.sides(items).into()).zip(cells));
                Ok(())
            }).unwrap();
        }
        let expected = oracle::rules(&baskets, &query);
        let len = expected.len() as u64;
        prop_assert_eq!(found.len(), expected.len());
        prop_assert_eq!(BTreeMap::from_iter(found), expected);
        prop_assert!(!search.exceeds(len, &control).unwrap());
        prop_assert!(len == 0 || search.exceeds(len - 1, &control).unwrap());
    }
}
