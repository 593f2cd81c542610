//! Files as people have them, through the real binary.

#[path = "../common/mod.rs"]
mod common;
mod exports;
mod layouts;
mod money;
mod options;
mod saving;

use common::{Desk, column, public_data};
use serde_json::{Value, json};

/// The summary of `inspect` on a file, whose rows and money must reconcile.
#[track_caller]
fn inspect(contents: impl AsRef<[u8]>, options: &str) -> Value {
    let result = Desk::new().with("in.csv", contents).json(&format!("inspect in.csv {options}"));
    let summary = result["summary"].clone();
    let number = |value: &Value| value.as_f64().unwrap();
    let aside = summary["set_aside"].as_array().unwrap().iter().map(|it| number(&it["utility"]));
    let sum = number(&summary["total_utility"]) + aside.sum::<f64>();
    assert!((sum - number(&summary["input_utility"])).abs() < 1e-6, "{summary}");
    summary
}

/// Each item of a file with its utility.
#[track_caller]
fn utilities(contents: impl AsRef<[u8]>, options: &str) -> Value {
    let result = Desk::new().with("in.csv", contents).json(&format!("items in.csv {options}"));
    let label = |item: &Value| item.as_str().map_or_else(|| item.to_string(), String::from);
    let rows = result["rows"].as_array().unwrap().iter();
    rows.map(|row| (label(&row["item"]), row["utility"].clone())).collect()
}

#[track_caller]
fn assert_refused(contents: impl AsRef<[u8]>, options: &str, words: &[&str]) {
    let message =
        Desk::new().with("in.csv", contents).failure(&format!("inspect in.csv {options}"), 1);
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn public_shop_files_give_their_known_figures() {
    let Some(list) = public_data("shops/expected.json") else { return };
    let entries = std::fs::read_to_string(list.trim_matches('\'')).unwrap();
    for entry in serde_json::from_str::<Vec<Value>>(&entries).unwrap() {
        let input = public_data(&format!("shops/{}", entry["input"].as_str().unwrap())).unwrap();
        let result =
            Desk::new().json(&format!("inspect {input} {}", entry["options"].as_str().unwrap()));
        for key in ["baskets", "items", "utility", "total_utility"] {
            assert!(entry[key].is_null() || entry[key] == result["summary"][key], "{input}: {key}");
        }
    }
}

#[test]
fn online_retail_reconciles_and_a_cancelled_order_is_no_best_seller() {
    let Some(input) = public_data("shops/online_retail.csv.gz") else { return };
    let desk = Desk::new();
    assert_eq!(desk.json(&format!("inspect {input}"))["summary"]["input_utility"], 9_747_747.934);
    let items = column(&desk.json(&format!("items {input} --top 100")), "item");
    assert!(!items.as_array().unwrap().contains(&json!("23843")));
}
