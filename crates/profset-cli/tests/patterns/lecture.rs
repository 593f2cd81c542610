//! The worked examples of a standard lecture on market basket analysis.

use serde_json::json;

use crate::common::column;
use crate::{joined, rows, rule, shop_of};

#[test]
fn the_exercise_has_nine_itemsets_and_seven_rules() {
    let desk = shop_of(&[
        "Beer|Diaper|Chocolate",
        "Milk|Chocolate|Shampoo",
        "Beer|Soap|Vodka",
        "Beer|Cheese|Wine",
        "Milk|Diaper|Beer|Chocolate",
    ]);
    assert_eq!(rows(&desk.json("itemsets shop.csv --min-support 40%")).len(), 9);
    let rules = desk.json("rules shop.csv --min-support 0.4 --min-confidence 70%");
    assert_eq!(rows(&rules).len(), 7);
    assert_eq!(rule(&rules, "Diaper", "Beer|Chocolate")["lift"], 2.5);
}

#[test]
fn diapers_lead_to_beer_and_not_the_reverse() {
    let desk = shop_of(&[
        "Beer|Diaper|Chocolate",
        "Milk|Chocolate|Shampoo",
        "Beer|Wine|Vodka",
        "Beer|Cheese|Diaper",
        "Ice Cream|Diaper|Beer",
    ]);
    let itemsets = desk.json("itemsets shop.csv --min-support 40%");
    assert_eq!(
        column(&itemsets, "items"),
        json!([["Beer"], ["Diaper"], ["Beer", "Diaper"], ["Chocolate"]])
    );
    assert_eq!(column(&itemsets, "support"), json!([0.8, 0.6, 0.6, 0.4]));
    assert_eq!(
        rule(&desk.json("rules shop.csv --min-count 2"), "Beer", "Diaper")["confidence"],
        0.75
    );
    let confident = desk.json("rules shop.csv --min-count 2 --min-confidence 0.8");
    assert_eq!(column(&confident, "antecedent"), json!([["Diaper"]]));
}

#[test]
fn a_confident_rule_can_have_a_lift_below_one() {
    let desk = shop_of(&[
        "Beer|Diaper|Chocolate",
        "Milk|Chocolate|Shampoo",
        "Beer|Milk|Vodka|Chocolate",
        "Beer|Milk|Diaper|Chocolate",
        "Milk|Diaper|Beer",
    ]);
    let rules = desk.json("rules shop.csv --min-count 3 --max-lift 0.9375");
    let found = rule(&rules, "Chocolate", "Milk");
    assert_eq!([&found["support"], &found["confidence"], &found["lift"]], [0.6, 0.75, 0.9375]);
}

#[test]
fn one_itemset_splits_into_six_rules() {
    let desk = shop_of(&[
        "Bread|Milk",
        "Bread|Diaper|Beer|Eggs",
        "Milk|Diaper|Beer|Coke",
        "Bread|Milk|Diaper|Beer",
        "Bread|Milk|Diaper|Coke",
    ]);
    let rules = desk.json("rules shop.csv --min-count 2 --containing milk --containing diaper --containing beer --sort confidence");
    assert_eq!(
        column(&rules, "confidence"),
        json!([1.0, 2.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0, 0.5, 0.5])
    );
    assert_eq!(rule(&rules, "Beer|Milk", "Diaper")["confidence"], 1.0);
}

#[test]
fn agrawals_example_for_each_kind() {
    let desk = shop_of(&["A|C|D", "B|C|E", "A|B|C|E", "B|E"]);
    let found = |kind: &str| {
        let result = desk.json(&format!("itemsets shop.csv --min-count 2 --kind {kind}"));
        let named =
            rows(&result).iter().map(|row| format!("{}:{}", joined(&row["items"]), row["count"]));
        named.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(found("all"), "B:3 C:3 E:3 B|E:3 A:2 A|C:2 B|C:2 C|E:2 B|C|E:2");
    assert_eq!(found("closed"), "C:3 B|E:3 A|C:2 B|C|E:2");
    assert_eq!(found("maximal"), "A|C:2 B|C|E:2");
    assert_eq!(desk.text("itemsets shop.csv --min-count 2 --count-only"), "count\n9\n");
}

/// 1,000 customers: 200 buy diapers, 50 beer and 20 both.
#[test]
fn every_measure_of_one_table() {
    let groups = [("Diaper|Beer", 20), ("Diaper", 180), ("Beer", 30), ("Soap", 770)];
    let baskets: Vec<_> = groups.iter().flat_map(|&(basket, times)| vec![basket; times]).collect();
    let rules = shop_of(&baskets).json("rules shop.csv --min-count 1 --measures all");
    // The last three are from SciPy.
    for (measure, expected) in [
        ("confidence", 0.1),
        ("lift", 2.0),
        ("confidence_without", 0.0375),
        ("leverage", 0.01),
        ("conviction", 0.95 / 0.9),
        ("jaccard", 20.0 / 230.0),
        ("cosine", 0.2),
        ("kulczynski", 0.25),
        ("zhang", 0.625),
        ("certainty", 0.05 / 0.95),
        ("odds_ratio", 20.0 * 770.0 / (180.0 * 30.0)),
        ("j_measure", 0.02 + 0.18 * f64::log2(0.9 / 0.95)),
        ("antecedent_only", 180.0),
        ("consequent_only", 30.0),
        ("neither", 770.0),
        ("utility", 40.0),
        ("chi_squared", 13.157894737),
        ("implication_intensity", 0.75265440405),
        ("p_value", 0.00067637994815),
    ] {
        let found = rule(&rules, "Diaper", "Beer")[measure].as_f64().unwrap();
        assert!((found / expected - 1.0).abs() < 1e-9, "{measure}: {found}, not {expected}");
    }
}

#[test]
fn thresholds_are_inclusive_and_undefined_is_null() {
    let baskets: Vec<_> = (0..25).map(|order| if order < 7 { "a|b" } else { "c" }).collect();
    let rules = shop_of(&baskets)
        .json("rules shop.csv --min-support 0.28 --min-confidence 1 --measures conviction");
    assert_eq!(column(&rules, "conviction"), json!([null, null]));
}
