//! `utility`, `bundles`, `classes` and `customers`, through the real binary.

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::{Desk, column, example, public_data};
use serde_json::{Value, json};

/// The worked example of docs/methods.md, where the last basket is nobody's.
const WORKED: &str = "basket,customer,item,profit\n\
    1,ann,a,6\n1,ann,b,4\n2,bob,a,6\n2,bob,b,4\n2,bob,c,-3\n3,ann,a,3\n3,ann,c,2\n\
    4,cy,b,2\n4,cy,c,-1\n4,cy,d,20\n5,,a,3\n5,,b,2\n";

fn desk() -> Desk {
    Desk::new().with("shop.csv", WORKED)
}

fn rows(result: &Value) -> &[Value] {
    result["rows"].as_array().unwrap()
}

/// `["a", "b"]` as `ab`.
fn word(items: &Value) -> String {
    items.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

/// Each row as `ab:25`.
fn earners(result: &Value) -> String {
    let earner =
        |row: &Value| format!("{}:{}", word(&row["items"]), row["utility"].as_f64().unwrap());
    Vec::from_iter(rows(result).iter().map(earner)).join(" ")
}

/// Each class as `HUHF a ab`.
fn classes(result: &Value) -> Vec<String> {
    let mut classes = BTreeMap::<&str, BTreeSet<String>>::new();
    for row in rows(result) {
        classes.entry(row["class"].as_str().unwrap()).or_default().insert(word(&row["items"]));
    }
    classes
        .into_iter()
        .map(|(name, sets)| format!("{name} {}", Vec::from_iter(sets).join(" ")))
        .collect()
}

fn notes(result: &Value) -> String {
    result["summary"]["notes"].to_string()
}

#[test]
fn utility_lists_the_worked_example() {
    let desk = desk();
    for (options, expected) in [
        ("--min-utility -2", "ab:25 bd:22 bcd:21 d:20 cd:19 a:18 b:12 ac:8 abc:7 bc:2 c:-2"),
        ("--min-count 2", "ab:25 a:18 b:12 ac:8 bc:2 c:-2"),
        // The positive utilities add up to 52.
        ("--min-utility 40%", "ab:25 bd:22 bcd:21"),
        ("--min-utility 21.00001", "ab:25 bd:22"),
        ("--min-utility 15 --kind closed", "ab:25 bcd:21 a:18"),
        ("--min-utility 5 --containing c --max-len 2", "cd:19 ac:8"),
        ("--min-utility 1 --min-customers 3", "ab:25 a:18 b:12"),
        ("--min-utility 1 --sort count --top 2", "a:18 b:12"),
        ("--top 4", "ab:25 bd:22 bcd:21 d:20"),
        ("", "ab:25"),
    ] {
        assert_eq!(
            earners(&desk.json(&format!("utility shop.csv {options}"))),
            expected,
            "{options}"
        );
    }
    assert!(notes(&desk.json("utility shop.csv --min-utility 26")).contains("No itemset"));
    assert!(desk.failure("utility shop.csv --min-utility lots", 2).contains("such as 500"));
}

#[test]
fn classes_split_the_worked_example() {
    let run = |options: &str| desk().json(&format!("classes shop.csv --min-count 2 {options}"));
    assert_eq!(
        classes(&run("--min-utility 15 --max-rare-len 3")),
        ["HUHF a ab", "HULF bcd bd cd d", "LUHF ac b bc c", "LULF abc"]
    );
    assert_eq!(
        classes(&run("--min-utility 6 --max-rare-len 3 --basis basket")),
        ["HUHF a ab", "HULF abc bcd bd cd d", "LUHF a ac b bc c", "LULF ab"]
    );
    assert_eq!(classes(&run("--min-utility 15 --in-class hulf")), ["HULF bd cd d"]);
    let shared = run("--min-utility 15 --top 4");
    assert_eq!(classes(&shared), ["HUHF a ab", "HULF bd", "LUHF b"]);
    let sizes =
        shared["summary"]["classes"].as_array().unwrap().iter().map(|c| c["itemsets"].clone());
    assert_eq!(Value::from_iter(sizes), json!([2, 3, 4, 0]));
}

#[test]
fn customers_are_ranked_within_each_class() {
    let run = |options: &str| {
        desk().json(&format!("customers shop.csv --min-count 2 --min-utility 15 {options}"))
    };
    let all = run("");
    assert_eq!(column(&all, "class"), json!(["HUHF", "HUHF", "HULF", "LUHF", "LUHF", "LUHF"]));
    assert_eq!(column(&all, "customer"), json!(["ann", "bob", "cy", "bob", "cy", "ann"]));
    assert_eq!(column(&all, "rank"), json!([1, 2, 1, 1, 2, 3]));
    assert_eq!(column(&all, "itemsets"), json!([2, 2, 3, 4, 3, 3]));
    let by_utility = run("--in-class LUHF --rank-by utility");
    assert_eq!(
        Vec::from_iter(rows(&by_utility).iter().map(|r| r["utility"].as_f64().unwrap())),
        [21.0, 15.0, 7.0]
    );
}

#[test]
fn bundles_score_the_worked_example() {
    for (mean, score) in [("quadratic", 0.600_414_94), ("harmonic", 0.600_414_51)] {
        let found = desk().json(&format!("bundles shop.csv --min-count 2 --mean {mean}"));
        let sides = rows(&found).iter().map(|row| word(&row["base"]) + &word(&row["addition"]));
        assert_eq!(BTreeSet::from_iter(sides), ["ab", "ba", "ca"].map(String::from).into());
        let of_a = rows(&found).iter().find(|row| row["base"] == json!(["a"])).unwrap();
        assert!((of_a["score"].as_f64().unwrap() - score).abs() < 1e-7, "{of_a}");
    }
    assert!(notes(&desk().json("bundles shop.csv")).contains("No bundle is sound"));
}

#[test]
fn data_without_money_or_customers_says_so() {
    let desk = Desk::new().with("plain.csv", "basket,item\n1,a\n1,b\n2,a\n2,b\n3,a\n");
    let found = desk.json("utility plain.csv --min-utility 3");
    assert_eq!(earners(&found), "ab:4 a:3");
    assert!(notes(&found).contains("units"));
    assert!(desk.failure("customers plain.csv", 1).contains("--customer"));
}

#[test]
fn an_explosion_is_refused_with_a_threshold_that_fits() {
    let lines = (0..60).map(|item| format!("1,p{item},{}\n", item + 1));
    let desk =
        Desk::new().with("huge.csv", format!("basket,item,profit\n{}", String::from_iter(lines)));
    let message = desk.failure("utility huge.csv --min-utility 5 --max-rows 5000 -o out.csv", 1);
    assert!(!desk.path("out.csv").exists());
    let advice = message.split("try ").nth(1).unwrap().split(',').next().unwrap();
    let found = desk.json(&format!("utility huge.csv {advice} --max-rows 5000"));
    assert!(!rows(&found).is_empty(), "{message}");
    for command in ["utility", "bundles", "classes"] {
        let message = desk.failure(&format!("{command} huge.csv --min-count 1"), 1);
        assert!(message.contains("--min-count 2") || message.contains("--max-len"), "{message}");
    }
    assert_eq!(rows(&desk.json("utility huge.csv")).len(), 100);
}

#[test]
fn short_lists_state_their_limits_on_any_number_of_threads() {
    let desk = Desk::new();
    for command in ["utility", "bundles", "classes", "customers"] {
        let [one, three] =
            [1, 3].map(|n| desk.json(&format!("{command} {} --threads {n}", example())));
        assert_eq!(one, three, "{command}");
        assert!((1..=100).contains(&rows(&one).len()), "{command}");
        assert!(one["summary"]["min_count"].as_u64().unwrap() >= 2, "{command}");
    }
    let bundles = desk.json(&format!("bundles {}", example()));
    let figure = |row: &Value, name: &str| row[name].as_f64().unwrap();
    assert!(rows(&bundles).is_sorted_by_key(|row| -figure(row, "excess_utility")));
    assert!(rows(&bundles).iter().all(|row| figure(row, "utility") > figure(row, "base_utility")));
}

#[test]
fn public_workloads_have_their_row_counts() {
    for (name, options, expected) in [
        ("chess", "--min-utility 500000 --kind closed", 10_888),
        ("foodmart", "--min-utility 1", 233_231),
        ("retail_synth", "--min-utility 6000", 5_305),
    ] {
        let Some(path) = public_data(&format!("bench/utility/{name}.txt.gz")) else { return };
        let text = Desk::new().text(&format!("utility {path} {options}"));
        assert_eq!(text.lines().count() - 1, expected, "{name}");
    }
}
