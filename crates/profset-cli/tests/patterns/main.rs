//! `itemsets` and `rules`, and the output that every command shares.

#[path = "../common/mod.rs"]
mod common;
mod lecture;
mod limits;
mod memory;
mod output;
mod short_lists;

use std::collections::BTreeSet;

use common::Desk;
use serde_json::Value;

/// A desk with `shop.csv`: receipt lines for these baskets, whose items are split at `|`.
fn shop_of<S: AsRef<str>>(baskets: &[S]) -> Desk {
    let mut text = String::from("order_id,item\n");
    for (order, basket) in baskets.iter().enumerate() {
        for item in basket.as_ref().split('|') {
            text += &format!("{order},\"{}\"\n", item.replace('"', "\"\""));
        }
    }
    Desk::new().with("shop.csv", text)
}

fn rows(result: &Value) -> &[Value] {
    result["rows"].as_array().unwrap()
}

/// A list of labels as `a|b`.
fn joined(items: &Value) -> String {
    let labels: BTreeSet<_> =
        items.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect();
    Vec::from_iter(labels).join("|")
}

/// The row of one rule.
#[track_caller]
fn rule<'a>(result: &'a Value, antecedent: &str, consequent: &str) -> &'a Value {
    let is_it = |row: &&Value| {
        joined(&row["antecedent"]) == antecedent && joined(&row["consequent"]) == consequent
    };
    rows(result).iter().find(is_it).unwrap_or_else(|| panic!("no {antecedent} → {consequent}"))
}
