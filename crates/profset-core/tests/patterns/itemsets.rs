use std::collections::BTreeMap;

use profset_core::itemsets::{self, Kind, Query, oracle};
use profset_core::{Baskets, Control, Lists};
use proptest::prelude::*;

use crate::{common, min_count, shaped_baskets, some_items};

fn cases() -> impl Strategy<Value = (Baskets, Query)> {
    shaped_baskets().prop_flat_map(|baskets| {
        let kind = prop::sample::select(&[Kind::All, Kind::Closed, Kind::Maximal][..]);
        let lengths = prop_oneof![Just((1, usize::MAX)), (1..4usize, 1..7usize)];
        let customers = prop_oneof![4 => Just(0), 1 => 2..9u32];
        let parts = (
            kind,
            min_count(&baskets),
            lengths,
            customers,
            some_items(&baskets),
            some_items(&baskets),
        );
        parts.prop_map(
            move |(kind, min_count, (min_len, max_len), min_customers, containing, without)| {
                (
                    baskets.clone(),
                    Query { kind, min_count, min_len, max_len, min_customers, containing, without },
                )
            },
        )
    })
}

proptest! {
    #![proptest_config(common::seeded(600))]

    #[test]
    fn every_kind_and_constraint_matches_apriori((baskets, query) in cases()) {
        let control = Control::default();
        let found = itemsets::collect(&baskets, &query, u64::MAX, &control).unwrap().unwrap();
        let expected = oracle::itemsets(&baskets, &query);
        prop_assert_eq!(found.counts.len(), expected.len());
        let found: BTreeMap<_, _> = found.items.iter().map(<[_]>::to_vec).zip(found.counts.iter().copied()).collect();
        prop_assert_eq!(&found, &expected);

        let len = expected.len() as u64;
        prop_assert_eq!(itemsets::count(&baskets, &query, len, &control).unwrap(), Some(len));
        if len > 0 {
            prop_assert_eq!(itemsets::count(&baskets, &query, len - 1, &control).unwrap(), None);
            prop_assert_eq!(itemsets::collect(&baskets, &query, len - 1, &control).unwrap(), None);
        }
    }

    #[test]
    fn one_rising_search_finds_the_count_that_many_would((baskets, query) in cases(), limit in 0..3000u64) {
        let (query, control) = (Query { kind: Kind::All, min_len: 1, ..query }, Control::default());
        let highest = baskets.len() as u32;
        let fits = |count| Ok(itemsets::count(&baskets, &query.at(count), limit, &control)?.is_some());
        let expected = match fits(query.min_count).unwrap() {
            true => Some(query.min_count),
            false => itemsets::threshold_within(query.min_count, highest, fits).unwrap(),
        };
        prop_assert_eq!(itemsets::count_within(&baskets, &query, (limit, highest), &control).unwrap(), expected);
    }
}

/// Basket `i` lacks only item `i`, so a set of `k` items is in `n - k` baskets and is closed.
fn all_but_one(n: u32, copies: u32) -> Baskets {
    let lists: Lists<_> =
        (0..n * copies).map(|b| (0..n).filter(move |&item| item != b % n)).collect();
    Baskets::new(lists, n as usize).unwrap()
}

#[test]
fn a_search_divided_into_forks_loses_and_repeats_nothing() {
    for copies in [1, 30] {
        let (baskets, control) = (all_but_one(22, copies), Control::default());
        let count = |kind| {
            let query = Query { kind, ..Query::frequent(11 * copies) };
            itemsets::count(&baskets, &query, u64::MAX, &control).unwrap().unwrap()
        };
        let halves = 705_432;
        assert_eq!(count(Kind::Maximal), halves);
        assert_eq!(count(Kind::All), ((1 << 22) + halves) / 2 - 1);
        assert_eq!(count(Kind::Closed), count(Kind::All));
    }
}

#[test]
fn a_cancelled_search_stops() {
    let control = Control::default();
    control.cancel();
    assert!(itemsets::count(&all_but_one(60, 1), &Query::frequent(1), u64::MAX, &control).is_err());
}
