use profset_core::compare::Groups;
use profset_core::itemsets::{self, Query};
use profset_core::{Baskets, Control, Item, Lists, Money};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};

use crate::common::{any_baskets, seeded};

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn each_side_has_its_own_counts_and_utilities(baskets in any_baskets(5, 20)) {
        prop_assume!(baskets.len() > 1);
        let (control, side) = (Control::default(), |basket: usize| [Some(0), Some(1), None][basket % 3]);
        let groups = Groups::new(&baskets, side);
        let sets = itemsets::collect(groups.baskets(), &Query::frequent(1), 99, &control).unwrap().unwrap();
        for (items, found) in sets.items.iter().zip(groups.differences(&sets.items, &control).unwrap()) {
            let (mut counts, mut utilities) = ([0; 2], [Money::ZERO; 2]);
            for basket in 0..baskets.len() {
                let lines = baskets.items(basket).iter().zip(baskets.utilities(basket));
                let own: Vec<_> = lines.filter(|line| items.contains(line.0)).map(|line| *line.1).collect();
                if let Some(side) = side(basket).filter(|_| own.len() == items.len()) {
                    counts[side as usize] += 1;
                    utilities[side as usize] += own.into_iter().sum();
                }
            }
            prop_assert_eq!((found.counts, found.utilities), (counts, utilities));
            prop_assert!(found.p_value <= found.adjusted_p_value && found.adjusted_p_value <= 1.0);
        }
    }
}

/// Each of 200 customers buys their own few items on all 20 visits. Only item 0 truly differs.
#[test]
fn habits_are_not_taken_for_a_difference() {
    let mut rng = rand_pcg::Pcg64::seed_from_u64(3);
    let habits = (0..200).map(|customer| {
        let share = |item| if item == 0 && customer < 100 { 0.7 } else { 0.1 };
        Vec::from_iter((0..30).filter(|&item| rng.random::<f64>() < share(item)))
    });
    let lists: Lists<Item> = habits.flat_map(|own| vec![own; 20]).collect();
    let customers = (0..4000).map(|basket| basket / 20).collect();
    let baskets = Baskets::new(lists, 30).unwrap().with_customers(customers, 200);
    let groups = Groups::new(&baskets, |basket| Some(u8::from(basket >= 2000)));
    let found =
        groups.differences(&(0..30).map(|item| [item]).collect(), &Control::default()).unwrap();
    assert!(found.iter().filter(|item| item.p_value < 1e-4).count() > 5);
    assert_eq!(Vec::from_iter((0..30).filter(|&item| found[item].adjusted_p_value < 0.05)), [0]);
}
