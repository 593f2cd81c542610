//! Allocation against the paper's loop, and selection against enumeration.

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::{any_baskets, baskets_of, seeded, worked_example};
use profset_core::assortment::{
    Allocation, Budget, Curve, Family, Limits, Method, Model, Outcome, Pick, Selection, Shelf,
    Span, holdout, oracle, select,
};
use profset_core::itemsets::{Itemsets, Query, collect};
use profset_core::spread::Merge;
use profset_core::{Baskets, Control, Item, Moments, Money, Share};
use proptest::prelude::*;

const EXPECTED: Method = Method::Expected { max_states: None };
const AMPLE: Budget = Budget::Work(i64::MAX / 2);

fn frequent(baskets: &Baskets, min_count: u32) -> Itemsets {
    collect(baskets, &Query::frequent(min_count), u64::MAX, &Control::default()).unwrap().unwrap()
}

fn allocate(baskets: &Baskets, sets: &Itemsets, method: Method) -> (Allocation, Model) {
    let family = Family::new(sets, baskets.item_count(), &[]);
    let allocation = Allocation::new(&family, baskets, method, &Control::default()).unwrap();
    let model = Model::new(&family, &allocation, vec![0.0; baskets.item_count()]);
    (allocation, model)
}

fn credits(model: &Model) -> BTreeMap<Vec<Item>, f64> {
    let own = (0..).zip(&model.own).map(|(item, &value)| (vec![item], value));
    own.chain(model.sets.iter().map(<[_]>::to_vec).zip(model.values.iter().copied())).collect()
}

#[track_caller]
fn assert_near(found: &BTreeMap<Vec<Item>, f64>, wanted: &BTreeMap<Vec<Item>, f64>, within: f64) {
    for set in found.keys().chain(wanted.keys()) {
        let [found, wanted] = [found, wanted].map(|m| m.get(set).copied().unwrap_or(0.0));
        assert!((found - wanted).abs() <= within, "{set:?}: {found} for {wanted}");
    }
}

fn selected(model: &Model, limits: &Limits, budget: Budget) -> Option<Selection> {
    match select(model, limits, budget, &Control::default()).unwrap() {
        Outcome::Found(selection) => Some(selection),
        Outcome::Impossible => None,
        Outcome::Unknown => panic!("no pick and no proof that there is none"),
    }
}

#[test]
fn the_worked_example() {
    let baskets = worked_example();
    let (_, model) = allocate(&baskets, &frequent(&baskets, 2), EXPECTED);
    let sets = [&[0][..], &[1], &[2], &[3], &[0, 1], &[0, 2], &[1, 2]].map(<[_]>::to_vec);
    let sevenths = [12.0, 8.0, -9.0, 140.0, 135.0, 41.0, 9.0].map(|n| n / 7.0);
    assert_near(&credits(&model), &sets.into_iter().zip(sevenths).collect(), 1e-12);

    let limits = Limits { size: Span::exactly(2), ..Limits::none(vec![None; 4], 0) };
    let Selection { pick, baseline, optimal, .. } = selected(&model, &limits, AMPLE).unwrap();
    assert!(optimal && pick.items().eq([0, 1]) && baseline.items().eq([0, 3]));
    assert!(
        (pick.objective - 155.0 / 7.0).abs() + (baseline.objective - 152.0 / 7.0).abs() < 1e-12
    );
}

#[test]
fn whole_baskets_count_only_where_they_equal_a_frequent_set() {
    let lines = [vec![(0, 6), (1, 4)], vec![(0, 1), (1, 1), (2, 9)], vec![(0, 3)], vec![(3, 5)]];
    let baskets = baskets_of(&lines, 4);
    let (_, model) = allocate(&baskets, &frequent(&baskets, 2), Method::WholeBasket);
    assert_near(&credits(&model), &[(vec![0], 3.0), (vec![0, 1], 10.0)].into(), 0.0);
}

#[test]
fn sampled_draws_follow_the_papers_odds() {
    let baskets = baskets_of(&vec![vec![(0, 1), (1, 1), (2, 1)]; 6000], 3);
    let sets = Itemsets { items: [[0, 1], [1, 2]].into_iter().collect(), counts: vec![2, 1] };
    let draw = |seed| credits(&allocate(&baskets, &sets, Method::Sampled { seed }).1);
    assert_near(&draw(1), &oracle::expected_allocation(&baskets, &sets), 250.0);
    assert_eq!(draw(1), draw(1));
    assert_ne!(draw(1), draw(2));
}

/// One basket of `items` items, each worth 1, with the pairs that `linked` names.
fn linked_basket(items: Item, linked: impl Fn(Item, Item) -> bool) -> (Allocation, Model) {
    let baskets = baskets_of(&[(0..items).map(|item| (item, 1)).collect()], items as usize);
    let pairs = (0..items).flat_map(|b| (0..b).map(move |a| [a, b]));
    let items: profset_core::Lists<_> = pairs.filter(|&[a, b]| linked(a, b)).collect();
    allocate(&baskets, &Itemsets { counts: vec![1; items.len()], items }, EXPECTED)
}

#[test]
fn a_wide_basket_with_few_states_is_exact() {
    for leaves in [70, 300] {
        let (allocation, model) = linked_basket(leaves + 1, |a, _| a == 0);
        assert_eq!(allocation.estimated, 0);
        assert!(model.values.iter().all(|value| (value - 2.0 / f64::from(leaves)).abs() < 1e-12));
    }
}

#[test]
fn a_basket_is_estimated_only_past_50_000_states() {
    // Where all pairs are linked, the states are the subsets of even size.
    assert_eq!(linked_basket(16, |_, _| true).0.estimated, 0);
    let (allocation, model) = linked_basket(40, |_, _| true);
    assert_eq!(allocation.estimated, 1);
    assert!((model.values.iter().sum::<f64>() - 40.0).abs() < 1e-9);
}

#[test]
fn baskets_full_of_sets_match_the_papers_loop() {
    // Hundreds of sets in a basket, whose longest share all, some or none of their items.
    let basket = |items: &[Item]| Vec::from_iter(items.iter().map(|&item| (item, item as i32 - 3)));
    let runs = [0..9, 0..9, 1..10, 1..10, 10..19, 10..19, 0..12, 0..19, 5..19];
    let baskets = baskets_of(&runs.map(|run| basket(&Vec::from_iter(run))), 19);
    let sets = frequent(&baskets, 4);
    let (allocation, model) = allocate(&baskets, &sets, EXPECTED);
    assert!(sets.counts.len() > 1000 && allocation.estimated == 0);
    assert_near(&credits(&model), &oracle::expected_allocation(&baskets, &sets), 1e-9);
}

#[test]
fn later_baskets_score_both_picks() {
    let baskets = worked_example().with_times(vec![1, 2, 3, 4, 4]);
    let moments = |baskets| Moments::of_baskets(baskets, &Control::default()).unwrap();
    let cutoff = holdout::cutoff(&moments(&baskets), Share::new(0.2).unwrap()).unwrap();
    let family = Family::new(&frequent(&baskets, 2), 4, &[]);
    let pick = |has: [u8; 4]| Pick { has: has.map(|has| has == 1).into(), objective: 0.0 };
    let picks = [&pick([1, 1, 0, 0]), &pick([1, 0, 0, 1])];
    let scores = holdout::score(&family, &baskets, cutoff, EXPECTED, picks, &Control::default());
    let holdout::Scores { objective, plain, reach } = scores.unwrap();
    let found = [objective, plain, reach].map(|contest| (contest.pick, contest.baseline));
    assert_eq!(found, [(5.0, 20.0), (7.0, 23.0), (2.0, 2.0)]);
    let at_once = worked_example().with_times(vec![7; 5]);
    assert!(objective.margin > 15.0 && reach.margin == 0.0);
    assert_eq!(holdout::cutoff(&moments(&at_once), Share::new(0.5).unwrap()), None);
}

const ITEMS: usize = 11;
const CATEGORIES: usize = 4;

fn any_model() -> impl Strategy<Value = Model> {
    let amounts = |range| prop::collection::vec(range, ITEMS);
    let set = prop::collection::btree_set(0..ITEMS as Item, 2..5);
    let sets = prop::collection::btree_map(set, -12..20, 0..40);
    (amounts(-6..9), amounts(-6..20), amounts(0..3), sets).prop_map(|(own, plain, costs, sets)| {
        let floats = |values: Vec<i32>| values.into_iter().map(f64::from).collect();
        Model {
            own: floats(own),
            plain: floats(plain),
            costs: floats(costs),
            values: sets.values().map(|&value| f64::from(value) / 3.0).collect(),
            sets: sets.into_keys().collect(),
        }
    })
}

fn any_span(most: usize) -> impl Strategy<Value = Span> + Clone {
    prop_oneof![
        3 => Just(Span::ANY),
        1 => (1..=most).prop_map(Span::exactly),
        1 => (0..=most).prop_map(|max| Span { min: 0, max }),
        1 => (0..=most, 1..4usize).prop_map(|(min, more)| Span { min, max: min + more }),
        1 => (0..=most).prop_map(|min| Span { min, max: usize::MAX }),
    ]
}

fn any_limits() -> impl Strategy<Value = Limits> {
    use prop::collection::{btree_set, vec};
    let category_of = vec(prop::option::weighted(0.9, 0..CATEGORIES as u32), ITEMS);
    let per_category = prop_oneof![
        any_span(2).prop_map(|span| vec![span; CATEGORIES]),
        vec(any_span(2), CATEGORIES)
    ];
    let some = || prop_oneof![2 => Just(BTreeSet::new()), 1 => btree_set(0..ITEMS as Item, 1..3)];
    let shelf = (vec((0..6).prop_map(Money::whole), ITEMS), (0..20).prop_map(Money::whole));
    let shelf = prop::option::weighted(0.3, shelf.prop_map(|(needs, room)| Shelf { needs, room }));
    (any_span(7), category_of, per_category, any_span(3), some(), some(), shelf).prop_map(
        |(size, category_of, per_category, categories, include, exclude, shelf)| Limits {
            size,
            category_of,
            per_category,
            categories,
            include: Vec::from_iter(include),
            exclude: Vec::from_iter(exclude),
            shelf,
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_expectation_is_that_of_the_papers_loop(
        baskets in any_baskets(7, 10),
        min_count in 1..4u32,
        dropped in prop_oneof![Just(0), any::<u64>()],
    ) {
        // Dropping some sets gives a family that is not closed under subsets.
        let all = frequent(&baskets, min_count);
        let kept = || (0..all.counts.len()).filter(|set| dropped >> (set % 64) & 1 == 0);
        let items = kept().map(|set| all.items[set].to_vec()).collect();
        let sets = Itemsets { items, counts: kept().map(|set| all.counts[set]).collect() };
        let (whole, model) = allocate(&baskets, &sets, EXPECTED);
        assert_near(&credits(&model), &oracle::expected_allocation(&baskets, &sets), 1e-9);

        let part = |odd| allocate(&baskets.filter(|b| b % 2 == odd), &sets, EXPECTED).0;
        let mut both = part(0);
        both.merge(part(1));
        prop_assert_eq!(both, whole);
        let sampled = credits(&allocate(&baskets, &sets, Method::Sampled { seed: 7 }).1);
        prop_assert_eq!(sampled.values().sum::<f64>(), baskets.total_utility().to_f64());
    }

    #[test]
    fn each_point_of_a_curve_is_the_best_of_its_size(model in any_model()) {
        let curve = Curve::new(&model, &[0.8], AMPLE, &Control::default()).unwrap();
        let best = |size| oracle::best_objective(&model, &Limits { size, ..Limits::none(vec![None; ITEMS], 0) }).unwrap();
        prop_assert!(curve.points.iter().map(|point| point.size).filter(|&size| size > 0).eq(1..=ITEMS));
        for point in curve.points.iter().step_by(4) {
            prop_assert!((point.margin() - best(Span::exactly(point.size))).abs() < 1e-9);
        }
        prop_assert!((curve.best.unwrap().margin() - best(Span::ANY)).abs() < 1e-9);
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_pick_is_the_best_of_all(model in any_model(), limits in any_limits()) {
        let best = oracle::best_objective(&model, &limits);
        let found = selected(&model, &limits, AMPLE);
        prop_assert_eq!(found.is_some(), best.is_some());
        if let (Some(found), Some(best)) = (found, best) {
            prop_assert!(found.optimal && (found.pick.objective - best).abs() < 1e-9);

            let alone = Model { own: model.plain.clone(), costs: model.costs.clone(), ..Model::default() };
            let baseline = alone.score(found.baseline.has).objective;
            prop_assert_eq!(Some(baseline), oracle::best_objective(&alone, &limits));

            let hurried = selected(&model, &limits, Budget::Work(0)).unwrap();
            prop_assert!(hurried.pick.objective <= best + 1e-9 && best <= hurried.bound + 1e-5);
        }
    }
}
