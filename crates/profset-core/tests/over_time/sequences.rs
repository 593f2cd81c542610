use std::collections::BTreeMap;

use profset_core::sequences::{
    Histories, Pattern, Query, Scratch, Search, Timing, Tracer, follow_ups, oracle,
};
use profset_core::{Baskets, Control, Customer, Item, NO_TIME, NOBODY, Time};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};

use crate::common::seeded;

type Visit = (Customer, Time, Vec<Item>);

fn baskets_of(visits: &[Visit], items: usize) -> Baskets {
    let lists = visits.iter().map(|visit| visit.2.iter().copied()).collect();
    let customers: Vec<_> = visits.iter().map(|visit| visit.0).collect();
    let count = customers.iter().filter(|&&c| c != NOBODY).max().map_or(0, |&c| c as usize + 1);
    let baskets = Baskets::new(lists, items).unwrap().with_customers(customers, count);
    baskets.with_times(visits.iter().map(|visit| visit.1).collect())
}

/// Short histories, with shared time stamps, missing times and baskets of nobody.
fn any_histories() -> impl Strategy<Value = Baskets> {
    let shapes = prop_oneof![Just((1usize, 8usize)), Just((2, 5)), Just((3, 3))];
    (shapes, prop_oneof![3 => 3..5usize, 1 => Just(9)]).prop_flat_map(|((width, visits), items)| {
        let time = prop_oneof![20 => -3..9i64, 1 => Just(NO_TIME)];
        let visit = (time, prop::collection::btree_set(0..items as Item, 1..=width));
        prop::collection::vec(prop::collection::vec(visit, 0..=visits), 1..7).prop_map(move |all| {
            let owned = (0..).zip(all).flat_map(|(customer, own)| {
                let customer = if customer == 4 { NOBODY } else { customer };
                own.into_iter().map(move |(time, items)| (customer, time, Vec::from_iter(items)))
            });
            baskets_of(&Vec::from_iter(owned), items)
        })
    })
}

fn any_timing() -> impl Strategy<Value = Timing> {
    let limit = || prop_oneof![Just(Time::MAX), 0..8i64];
    let limited = (0..4i64, limit(), limit());
    let limited =
        limited.prop_map(|(min_gap, max_gap, window)| Timing { min_gap, max_gap, window });
    prop_oneof![Just(Timing::ANY), limited]
}

fn any_query() -> impl Strategy<Value = Query> {
    let max_len = prop_oneof![3 => Just(usize::MAX), 1 => 1..5usize];
    let containing = prop_oneof![4 => Just(vec![]), 1 => Just(vec![1]), 1 => Just(vec![0, 2])];
    (any::<bool>(), 1..4u32, 1..3usize, max_len, containing, any_timing()).prop_map(
        |(closed, min_count, min_len, max_len, containing, timing)| Query {
            closed,
            min_count,
            min_len,
            max_len,
            containing,
            timing,
        },
    )
}

fn histories_of(baskets: &Baskets) -> Histories {
    Histories::new(baskets, &[], &Control::default()).unwrap()
}

fn mined(baskets: &Baskets, query: &Query) -> BTreeMap<Pattern, u32> {
    let (control, histories) = (Control::default(), histories_of(baskets));
    let search = Search::new(&histories, query, &control).unwrap();
    let (mut found, mut scratch) = (BTreeMap::new(), Scratch::default());
    let mut sink = |pattern: &Pattern, count| {
        assert!(found.insert(pattern.clone(), count).is_none(), "{pattern:?} came twice");
        Ok(())
    };
    (0..search.parts())
        .for_each(|part| search.run(part, &mut scratch, &mut sink, &control).unwrap());
    let len = found.len() as u64;
    assert_eq!(search.count(len, &control).unwrap(), Some(len));
    assert!(len == 0 || search.count(len - 1, &control).unwrap().is_none());
    found
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn the_search_finds_what_the_definition_does(baskets in any_histories(), query in any_query()) {
        prop_assert_eq!(mined(&baskets, &query), oracle::sequences(&baskets, &query));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_last_step_has_the_counts_of_its_parts(baskets in any_histories(), timing in any_timing()) {
        let all = oracle::sequences(&baskets, &Query { timing, ..Query::frequent(1) });
        let histories = histories_of(&baskets);
        let mut tracer = Tracer::new(&histories, timing);
        for (pattern, &count) in &all {
            let steps: Vec<_> = pattern.steps().collect();
            let (before, last) = steps.split_at(steps.len() - 1);
            let counts = all.get(&Pattern::of_steps(before));
            let counts = counts.map(|&before| (before, count, all[&Pattern::of_steps(last)]));
            let traced = tracer.last_step(pattern).map(|last| (last.before, last.count, last.buyers));
            prop_assert_eq!(traced, counts);
        }
    }
}

#[test]
fn twins_give_one_closed_pattern_and_too_many_plain_ones() {
    let visit =
        |customer, time| (customer, time, Vec::from_iter((0..20).map(|i| i + 9 * time as Item)));
    let visits: Vec<_> = (0..2).flat_map(|c| (0..4).map(move |time| visit(c, time))).collect();
    let (baskets, control) = (baskets_of(&visits, 50), Control::default());
    let histories = histories_of(&baskets);
    for timing in [Timing::ANY, Timing { max_gap: 1, ..Timing::ANY }] {
        let query = Query { timing, ..Query::frequent(2) };
        assert_eq!(mined(&baskets, &Query { closed: true, ..query.clone() }).len(), 1);
        let search = Search::new(&histories, &query, &control).unwrap();
        assert_eq!(search.count(10_000_000_000, &control).unwrap(), None);
    }
}

#[test]
fn only_those_still_waiting_are_due() {
    let came_back =
        [(0, 4), (1, 6), (2, 10)].map(|(c, wait)| [(c, 0, vec![0]), (c, wait, vec![1])]);
    let others = [(3, 50, vec![0]), (4, 95, vec![0]), (5, 96, vec![0, 1]), (0, 92, vec![0])];
    let histories = histories_of(&baskets_of(&[came_back.as_flattened(), &others].concat(), 2));
    let due = Tracer::new(&histories, Timing::ANY).due(&Pattern::of_steps([[0], [1]]), 100);
    let due: Vec<_> = due.iter().map(|due| (due.customer, due.since, due.due)).collect();
    assert_eq!(due, [(0, 92, 98), (4, 95, 101)]);
}

/// Keen and rare shoppers, popular items, a season and a taste for two items, and just one
/// follow-up: 50, then 51.
#[test]
fn only_a_true_follow_up_is_sound() {
    let mut rng = rand_pcg::Pcg64::seed_from_u64(8);
    let mut visits = Vec::new();
    for customer in 0..3000 {
        for _ in 0..[2, 4, 25][customer as usize % 3] {
            let time = rng.random_range(0..360);
            let mut item = (rng.random::<f64>().powi(2) * 40.0) as Item;
            match rng.random_range(0..20) {
                0 => item = if time < 180 { 40 } else { 41 },
                1..9 if customer % 10 == 0 => item = rng.random_range(42..44),
                _ => {}
            }
            visits.push((customer, time, vec![item]));
        }
        if customer % 50 == 1 {
            let time = rng.random_range(0..340);
            visits.extend([(customer, time, vec![50]), (customer, time + 9, vec![51])]);
        }
    }
    let histories = histories_of(&baskets_of(&visits, 52));
    for timing in [Timing::ANY, Timing { max_gap: 30, ..Timing::ANY }] {
        let query = Query { timing, ..Query::frequent(1) };
        let found = follow_ups(&histories, 52, &query, &Control::default()).unwrap().pairs;
        assert_eq!(
            Vec::from_iter(found.iter().map(|pair| (pair.items, pair.count))),
            [([50, 51], 60)]
        );
    }
}
