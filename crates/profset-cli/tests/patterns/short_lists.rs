//! What `rules` gives with no threshold.

use serde_json::Value;

use crate::common::{Desk, example, public_data};
use crate::{joined, rows};

fn names(row: &Value) -> String {
    let sides = [&row["antecedent_names"], &row["consequent_names"]];
    joined(&sides.iter().flat_map(|side| side.as_array().unwrap().clone()).collect())
}

#[test]
fn the_planted_bundles_are_found_and_nothing_else() {
    let bundles = [
        "Spaghetti|Pasta sauce|Parmesan",
        "Tortilla chips|Salsa",
        "Charcoal|Beef burgers|Burger buns|Firelighters",
        "Diapers|Baby wipes|Baby lotion",
        "Gin|Tonic water|Limes",
        "Pizza dough|Mozzarella|Fresh basil",
        "Whole milk|Cornflakes",
        "Ground coffee|Coffee filters",
    ];
    let found: Vec<_> =
        rows(&Desk::new().json(&format!("rules {}", example()))).iter().map(names).collect();
    let within = |rule: &String, bundle: &str| rule.split('|').all(|item| bundle.contains(item));
    for rule in &found {
        assert!(bundles.iter().any(|bundle| within(rule, bundle)), "{rule} was not planted");
    }
    for item in bundles.iter().flat_map(|bundle| bundle.split('|')) {
        assert!(found.iter().any(|rule| rule.contains(item)), "{item} is missing");
    }
}

#[test]
fn the_planted_rivals_are_bought_instead() {
    let result = Desk::new().json(&format!("rules {} --instead", example()));
    let found: Vec<_> = rows(&result).iter().map(names).collect();
    for rivals in ["Cola|Diet cola", "Oat drink|Whole milk"] {
        assert!(found.iter().any(|pair| pair == rivals), "{rivals} is not in {found:?}");
    }
}

#[test]
fn one_product_can_be_asked_about() {
    let result = Desk::new().json(&format!("rules {} --consequent salsa", example()));
    assert_eq!(joined(&rows(&result)[0]["antecedent_names"]), "Tortilla chips");
}

#[test]
fn a_shop_without_patterns_is_pointed_to_categories() {
    let Some(shop) = public_data("shops/superstore_cp1252.csv") else { return };
    let result = Desk::new().json(&format!("rules {shop}"));
    assert!(rows(&result).is_empty());
    assert!(result["summary"]["notes"].to_string().contains("--level category"));
}

#[test]
fn the_note_on_fees_names_those_that_were_left_out() {
    let basket = |at| format!("{at},tea,2\n{at},Postage,5\n{at},Bank charges,1\n");
    let desk = Desk::new()
        .with("in.csv", "order,item,revenue\n".to_owned() + &String::from_iter((0..5).map(basket)));
    for line in ["utility in.csv --containing Postage", "select in.csv --size 2 --include Postage"]
    {
        let notes = String::from_utf8(desk.run(line).stderr).unwrap();
        assert!(notes.contains("postage or fees: Bank charges."), "{notes}");
    }
}
