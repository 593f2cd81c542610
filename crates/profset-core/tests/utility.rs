//! The utility search, bundles, classes and customers against their oracles.

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::{any_baskets, baskets_of, seeded, worked_example};
use profset_core::itemsets::{self, Kind, oracle::holders};
use profset_core::utility::bundles::{self, Mean};
use profset_core::utility::classes::{self, Basis, Buyer, Limit, Ranking, Split};
use profset_core::utility::{self, ANY_UTILITY, Earner, Found, Query, Search, Sink, oracle};
use profset_core::{Baskets, Control, Item, Money, NOBODY, Result};
use proptest::prelude::*;

struct Keep(Vec<Earner>);

impl Sink for Keep {
    fn itemset(&mut self, found: Found<'_>) -> Result<()> {
        self.0.push(found.into());
        Ok(())
    }
}

fn mined(baskets: &Baskets, query: &Query) -> Vec<Earner> {
    let control = Control::default();
    let search = Search::new(baskets, query, &control).unwrap();
    let sinks = search.run_all(|| Keep(Vec::new()), &control).unwrap();
    let mut found: Vec<_> = sinks.into_iter().flat_map(|keep| keep.0).collect();
    // A limit that is just met shows that the search never foresees too many.
    let count = search.count(found.len() as u64, u64::MAX, &control).unwrap();
    assert_eq!(count, Some(found.len() as u64));
    found.sort();
    found
}

fn at_least(utility: i32) -> Query {
    Query::new(Money::whole(utility), itemsets::Query::frequent(1))
}

/// Dense baskets, which merge, and sparse ones over more items, which stay as lists.
fn any_shop() -> impl Strategy<Value = Baskets> {
    let basket = prop::collection::btree_map(0..24 as Item, -4..9, 0..7).prop_map(|mut lines| {
        lines.insert(0, lines.len() as i32 - 3);
        Vec::from_iter(lines)
    });
    let sparse = prop::collection::vec(basket, 1..60).prop_map(|lines| baskets_of(&lines, 24));
    prop_oneof![any_baskets(6, 12), any_baskets(10, 25), sparse].prop_map(|baskets| {
        let customer = |basket| if basket % 7 == 3 { NOBODY } else { basket as u32 % 5 };
        let customers = (0..baskets.len()).map(customer).collect();
        baskets.with_customers(customers, 5)
    })
}

prop_compose! {
    fn any_query()(
        min_utility in prop_oneof![1 => Just(ANY_UTILITY), 5 => (-5..45).prop_map(Money::whole)],
        closed in prop::bool::weighted(0.3),
        min_count in prop_oneof![Just(1), 1..4u32],
        min_len in prop_oneof![Just(1), 1..4usize],
        max_len in prop_oneof![Just(usize::MAX), 1..6usize],
        min_customers in prop_oneof![4 => Just(0), 1 => 1..4u32],
        containing in prop_oneof![2 => Just(vec![]), 1 => prop::sample::subsequence(vec![0, 1, 2], 1..3)],
        without in prop::sample::subsequence(vec![3, 4], 0..2),
    ) -> Query {
        let kind = if closed { Kind::Closed } else { Kind::All };
        let itemsets =
            itemsets::Query { kind, min_count, min_len, max_len, min_customers, containing, without };
        Query::new(min_utility, itemsets)
    }
}

prop_compose! {
    fn any_split()(
        basis in prop::sample::select(vec![Basis::Total, Basis::Basket]),
        min_utility in (-2..20).prop_map(Money::whole),
        min_count in 1..5u32,
        max_lens in prop::array::uniform4(prop::sample::select(vec![0, 1, 2, 3, usize::MAX])),
        longest in prop::sample::select(vec![1, usize::MAX, usize::MAX]),
    ) -> Split {
        let max_lens = max_lens.map(|len| len.min(longest));
        Split { basis, min_utility, min_count, max_lens, itemsets: itemsets::Query::frequent(1) }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn search_and_top_match_enumeration(baskets in any_shop(), query in any_query(), len in 1..30usize) {
        let mut expected = oracle::earners(&baskets, &query);
        prop_assert_eq!(&mined(&baskets, &query), &expected);
        expected.truncate(len);
        let top = utility::top(&baskets, &query, len, u64::MAX, &Control::default()).unwrap();
        prop_assert_eq!(top, Some(expected));
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn umining_finds_the_pairs_and_nothing_wrong(baskets in any_baskets(6, 12), least in 1..40) {
        let gains = baskets.line_utilities().iter().map(|utility| Money(utility.0.abs())).collect();
        let baskets = baskets.with_utilities(gains).unwrap();
        let ours = BTreeSet::from_iter(mined(&baskets, &at_least(least)).into_iter().map(|set| set.items));
        let theirs = oracle::umining(&baskets, Money::whole(least), usize::MAX);
        prop_assert!(theirs.is_subset(&ours));
        prop_assert!(ours.difference(&theirs).all(|missed| missed.len() > 2));
    }

    #[test]
    fn bundles_match_every_split(baskets in any_shop(), mut query in any_query(), harmonic: bool) {
        query.itemsets.kind = Kind::All;
        let mean = if harmonic { Mean::Harmonic } else { Mean::Quadratic };
        let found = bundles::best_additions(&baskets, &query, mean, &Control::default());
        let found = found.unwrap().unwrap();
        prop_assert!(found.is_sorted_by(|a, b| a.figures.score(mean) >= b.figures.score(mean)));
        let by_base = BTreeMap::from_iter(found.into_iter().map(|one| (one.base.clone(), one)));
        prop_assert_eq!(by_base, oracle::bundles(&baskets, &query, mean));
    }

    #[test]
    fn classes_and_customers_match_the_paper(
        baskets in any_shop(),
        split in any_split(),
        containing in prop::sample::subsequence(vec![1], 0..2),
    ) {
        let mut expected = oracle::classes(&baskets, &split);
        for sets in &mut expected {
            sets.retain(|set| containing.iter().all(|item| set.contains(item)));
        }
        let (control, limit) = (Control::default(), Limit::new(u64::MAX));
        let split = Split { itemsets: itemsets::Query { containing, ..split.itemsets }, ..split };
        let (sizes, lists) = classes::best_of_each(&baskets, &split, &limit, 9999, &control).unwrap();
        prop_assert_eq!(sizes, expected.each_ref().map(|sets| sets.len() as u64));
        let found = lists.map(|list| BTreeSet::from_iter(list.into_iter().map(|set| set.items)));
        prop_assert_eq!(&found, &expected);

        let ranking = Ranking { by_utility: false, len: usize::MAX };
        let mut buyers = classes::buyers(&baskets, &split, &limit, ranking, &control).unwrap().1.lists;
        buyers.iter_mut().for_each(|list| list.sort_by_key(|buyer| buyer.customer));
        prop_assert_eq!(buyers, expected.map(|sets| buyers_of(&baskets, &sets)));
    }
}

fn buyers_of(baskets: &Baskets, sets: &oracle::Sets) -> Vec<Buyer> {
    let buyer = |customer| {
        let own = baskets.filter(|basket| baskets.customers().unwrap()[basket] == customer);
        let itemsets = sets.iter().filter(|set| !holders(&own, set).is_empty()).count() as u32;
        Buyer { customer, itemsets, utility: own.total_utility() }
    };
    (0..5).map(buyer).filter(|buyer| buyer.itemsets > 0).collect()
}

#[test]
fn the_worked_example_has_its_bundle() {
    let query = Query::new(ANY_UTILITY, itemsets::Query::frequent(2));
    let found =
        bundles::best_additions(&worked_example(), &query, Mean::Quadratic, &Control::default());
    let found = found.unwrap().unwrap().into_iter().find(|bundle| bundle.base == [0]).unwrap();
    let figures = found.figures;
    let measures = [figures.contribution(), figures.weight(), figures.score(Mean::Quadratic)];
    assert_eq!(found.addition, [1]);
    assert_eq!(measures.map(|value| format!("{value:.6}")), ["0.600830", "0.600000", "0.600415"]);
}

#[test]
fn umining_misses_what_only_a_long_itemset_earns() {
    let baskets = baskets_of(&[vec![(0, 1), (1, 1), (2, 1), (3, 1)]], 4);
    assert_eq!(mined(&baskets, &at_least(4)).len(), 1);
    assert!(oracle::umining(&baskets, Money::whole(4), usize::MAX).is_empty());
}

#[test]
fn wide_baskets_match_enumeration() {
    // Each basket lacks a few of 80 items, so only a length limit lets the oracle follow.
    let basket = |b: u32| {
        let held = (0..80).filter(move |item| (item * 7 + b * 13) % 11 > 2);
        Vec::from_iter(held.map(|item| (item, ((item * 5 + b * 3) % 13) as i32 - 3)))
    };
    let baskets = baskets_of(&Vec::from_iter((0..5).map(basket)), 80);
    let mut query = at_least(45);
    query.itemsets.max_len = 3;
    let sets = (0..80).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [c, b, a])));
    let expected = sets.filter(|set| oracle::utility(&baskets, set) >= query.min_utility).count();
    let triples = mined(&baskets, &query).into_iter().filter(|set| set.items.len() == 3);
    assert_eq!((triples.count(), expected > 100), (expected, true));
}

#[test]
fn one_huge_basket_gives_its_top_and_refuses_its_subsets() {
    // Half the items earn nothing, so 2^500 itemsets tie for the first place.
    let huge = Vec::from_iter((0..1000).map(|item| (item, item as i32 % 2)));
    let (baskets, control) = (baskets_of(&[huge, vec![(0, 3)]], 1000), Control::default());
    let top = utility::top(&baskets, &at_least(0), 3, 100_000_000, &control).unwrap().unwrap();
    let found = Vec::from_iter(top.iter().map(|set| (set.items.len(), set.utility)));
    assert_eq!(found, [500, 501, 501].map(|len| (len, Money::whole(500))));
    let search = Search::new(&baskets, &at_least(400), &control).unwrap();
    assert_eq!(search.count(1 << 50, u64::MAX, &control).unwrap(), None);
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Baskets this large have too many subsets for the oracle.
    #[test]
    fn closed_sets_of_large_baskets_are_those_of_the_itemset_miner(
        lines in prop::collection::vec(prop::collection::btree_map(0..150 as Item, -4..9, 5..60), 1..12),
    ) {
        let baskets = baskets_of(&Vec::from_iter(lines.into_iter().map(Vec::from_iter)), 150);
        let closed = itemsets::Query { kind: itemsets::Kind::Closed, ..itemsets::Query::frequent(1) };
        let expected = itemsets::collect(&baskets, &closed, u64::MAX, &Control::default());
        let expected = expected.unwrap().unwrap();
        let found = mined(&baskets, &Query::new(ANY_UTILITY, closed));
        prop_assert_eq!(found.len(), expected.counts.len());
        prop_assert_eq!(
            BTreeSet::from_iter(found.iter().map(|set| (&set.items[..], set.count))),
            BTreeSet::from_iter(expected.items.iter().zip(expected.counts.iter().copied()))
        );
    }
}
