//! `select` and `curve`, as a user runs them.

mod common;

use common::{Desk, column, example, public_data};
use serde_json::{Value, json};

/// The worked example of docs/selection.md.
const SHOP: &str = "\
basket,date,item,category,profit,width
1,2025-01-01,a,Snacks,6,2
1,2025-01-01,b,Drinks,4,3
2,2025-01-02,a,Snacks,6,2
2,2025-01-02,b,Drinks,4,3
2,2025-01-02,c,Snacks,-3,1
3,2025-01-03,a,Snacks,3,2
3,2025-01-03,c,Snacks,2,1
4,2025-01-04,b,Drinks,2,3
4,2025-01-04,c,Snacks,-1,1
4,2025-01-04,d,Drinks,20,4
5,2025-01-05,a,Snacks,3,2
5,2025-01-05,b,Drinks,2,3
";

fn desk() -> Desk {
    Desk::new().with("shop.csv", SHOP)
}

#[track_caller]
fn assert_near(found: &Value, wanted: f64) {
    assert!((found.as_f64().unwrap() - wanted).abs() < 0.005, "{found} for {wanted}");
}

#[test]
fn the_worked_example_is_explained() {
    let result = desk().json("select shop.csv --min-count 2 --size 2");
    let (summary, b) = (&result["summary"], &result["rows"][1]);
    assert_eq!(column(&result, "item"), json!(["a", "b"]));
    assert_eq!(column(&result, "replaces"), json!([null, "d"]));
    assert_eq!(summary["status"], "optimal");
    assert_near(&summary["objective"], 155.0 / 7.0);
    assert_near(&summary["bound"], 155.0 / 7.0);
    assert_near(&summary["baseline_objective"], 152.0 / 7.0);
    assert_near(&b["own"], 8.0 / 7.0);
    assert_near(&b["cross"], 135.0 / 7.0);
    assert_near(&b["improvement"], 143.0 / 140.0 - 1.0);
    assert_eq!(summary["categories_differing_share"], 0.5);
    assert_eq!(summary["sets_behind"][0]["sets"][0]["items"], json!(["a", "b"]));
    // In a's stead, c keeps its set with b and loses that with a.
    let snacks = &summary["runners_up"][0];
    assert_eq!(
        (&snacks["category"], &snacks["runners_up"][0]["item"]),
        (&json!("Snacks"), &json!("c"))
    );
    assert_near(&snacks["runners_up"][0]["cross"], 9.0 / 7.0);
}

#[test]
fn each_limit_shapes_the_pick() {
    let desk = desk()
        .with("limits.csv", "category,min,max\nSnacks,2,\ndrinks,,0\n")
        .with("excel.csv", "\u{feff}Category;Max;Min\r\nSnacks;;2\r\n Drinks ;0;\r\n");
    for (limits, wanted) in [
        ("", "ab"),
        ("--size 1", "d"),
        ("--max-size 4 --handling-cost 7", "abd"),
        ("--max-size 4 --handling-cost 100", ""),
        ("--max-size 1 --handling-cost width", "d"),
        ("--per-category 5", "abcd"),
        ("--size 3 --max-per-category 2 --exclude d", "abc"),
        ("--size 2 --max-categories 1", "bd"),
        ("--max-size 2 --min-categories 2 --exclude a --include c", "cd"),
        ("--include a --include c", "abc"),
        ("--space width --max-space 4.5", "d"),
        ("--per-category 1 --limits limits.csv", "ac"),
        ("--limits excel.csv", "ac"),
    ] {
        let items = column(
            &desk.json(&format!("select shop.csv --min-count 2 --sort item {limits}")),
            "item",
        );
        let items: String = items.as_array().unwrap().iter().flat_map(Value::as_str).collect();
        assert_eq!(items, wanted, "{limits}");
    }
}

#[test]
fn products_without_a_category_count_as_one_more() {
    let desk =
        Desk::new().with("shop.csv", format!("{SHOP}6,2025-01-06,e,,9,1\n6,2025-01-06,f,,8,1\n"));
    let result = desk.json("select shop.csv --min-count 2 --per-category 1");
    assert_eq!(column(&result, "item"), json!(["a", "b", "e"]));
}

#[test]
fn a_refusal_names_its_cause_and_leaves_no_model() {
    let desk = desk()
        .with("two.csv", "category,min,max\nSnacks,2,2\n")
        .with("typo.csv", "category,min,max\nSnaks,1,2\n")
        .with("text.csv", "category,min,max\nSnacks,one,2\n")
        .with("twice.csv", "category,min,max\nSnacks,1,2\nsnacks,0,1\n")
        .with("heads.csv", "category,min,most\nSnacks,1,2\n")
        .with("products.csv", "item,depth\na,1\nb,2\nc,3\n");
    for (options, status, wanted) in [
        ("--size 9", 1, "--size 9 cannot be met. The data has 4 products"),
        ("--size 1 --min-per-category 1 --exclude c", 1, "--size 1 and --min-per-category 1 clash"),
        ("--size 3 --max-size 2", 1, "--size 3 and --max-size 2 clash"),
        ("--per-category 1 --max-categories 1", 1, "--per-category 1 and --max-categories 1 clash"),
        ("--size 2 --include a --exclude a", 1, r#"--include "a" and --exclude "a" clash"#),
        ("--size 3 --space width --max-space 5", 1, "--size 3 and --max-space 5 clash"),
        ("--size 1 --limits two.csv", 1, r#"--size 1 and the minimum of 2 for "Snacks""#),
        ("--limits typo.csv", 1, r#"did you mean "Snacks""#),
        ("--limits text.csv", 1, "line 2, column min"),
        ("--limits twice.csv", 1, "twice"),
        ("--limits heads.csv", 1, "category,min,max"),
        ("--products products.csv --handling-cost depth", 1, r#"1 product, such as "d""#),
        ("--include zebra", 1, "no item \"zebra\""),
        ("--handling-cost=-1", 2, "negative"),
        ("--holdout 100%", 2, "below 100%"),
        ("--time-limit=-1", 2, "seconds"),
    ] {
        let message = desk.failure(&format!("select shop.csv --export model.lp {options}"), status);
        assert!(message.contains(wanted), "{options}: {message}");
        assert!(!desk.path("model.lp").exists());
    }
    assert!(desk.failure("select shop.csv --export shop.csv", 2).contains("model.lp"));
}

#[test]
fn the_holdout_chooses_on_earlier_baskets_alone() {
    // Without the last two baskets d is unsold, and a earns most.
    let result = desk().json("select shop.csv --min-count 9 --size 1 --holdout 40%");
    let holdout = &result["summary"]["holdout"];
    assert_eq!(column(&result, "item"), json!(["d"]));
    assert_eq!((&holdout["later_baskets"], &holdout["verdict"]), (&json!(2), &json!("same_pick")));
    assert_eq!(holdout["plain_utility"]["pick"], 3.0);
    assert_eq!(desk().json("select shop.csv --holdout 0")["summary"]["holdout"], Value::Null);
}

#[test]
fn a_search_cut_short_has_a_true_bound() {
    let run = |limit| {
        let line = format!("select {} --min-count 30 --size 9 {limit}", example());
        Desk::new().json(&line)["summary"].take()
    };
    let (short, full) = (run("--time-limit 0"), run(""));
    assert_eq!((&short["status"], &full["status"]), (&json!("time_limit"), &json!("optimal")));
    let rising =
        [&short["baseline_objective"], &short["objective"], &full["objective"], &short["bound"]];
    assert!(rising.map(Value::as_f64).is_sorted(), "{rising:?}");
}

#[test]
fn threads_do_not_change_the_bytes() {
    for command in [
        "select --size 20 --max-states 2 --work-limit 2",
        "select --allocation sampled",
        "curve --work-limit 5",
    ] {
        let run = |threads| {
            Desk::new().text(&format!("{command} {} --format json --threads {threads}", example()))
        };
        assert!(run(1) == run(3), "{command}");
    }
}

#[test]
fn the_curve_peaks_only_with_a_handling_cost() {
    let result = desk().json("curve shop.csv --min-count 2 --handling-cost 7");
    assert_eq!(column(&result, "cost"), json!([7.0, 14.0, 21.0, 28.0]));
    for (row, sevenths) in [140.0, 155.0, 295.0, 336.0].into_iter().enumerate() {
        assert_near(&result["rows"][row]["revenue"], sevenths / 7.0);
    }
    assert_eq!(result["summary"]["best_size"], 3);

    let free = desk().json("curve shop.csv --min-count 2");
    assert_eq!(free["summary"]["best_size"], Value::Null);
    assert_eq!(free["summary"]["keeping"][0], json!({"share": 0.8, "size": 3}));
    assert_eq!(free["summary"]["keeping"][1], json!({"share": 0.9, "size": 4}));
}

#[test]
fn a_categorys_curve_counts_its_sets_with_the_rest_of_the_shop() {
    let result = desk().json("curve shop.csv --min-count 2 --in-category snacks");
    assert_near(&result["rows"][0]["revenue"], 147.0 / 7.0);
    assert_near(&result["rows"][1]["revenue"], 188.0 / 7.0);
    assert!(desk().failure("curve shop.csv --in-category snaks", 1).contains("did you mean"));
}

#[test]
fn ta_feng_meets_the_optima_that_highs_proved() {
    let Some(file) = public_data("shops/ta_feng.csv.gz") else { return };
    let read = "--basket CUSTOMER_ID,TRANSACTION_DT --item PRODUCT_ID --category PRODUCT_SUBCLASS \
        --customer CUSTOMER_ID --time TRANSACTION_DT --quantity AMOUNT --revenue SALES_PRICE --cost ASSET";
    for (size, objective, baseline) in
        [(50, 962_785.05, 934_238.09), (500, 3_736_895.43, 3_706_763.70)]
    {
        let result =
            Desk::new().json(&format!("select {file} {read} --min-count 30 --size {size}"));
        let summary = &result["summary"];
        assert_eq!([&summary["status"], &summary["sets"]], [&json!("optimal"), &json!(2431)]);
        assert_near(&summary["objective"], objective);
        assert_near(&summary["baseline_objective"], baseline);
    }
}

#[test]
fn a_pick_that_rests_on_one_basket_is_pointed_out() {
    let basket = |at| format!("{at},tea,3\n{at},jam,{}\n", if at == 7 { 100 } else { 1 });
    let lines = "order,item,revenue\n".to_owned() + &String::from_iter((0..12).map(basket));
    let summary = &Desk::new().with("in.csv", lines).json("select in.csv --size 2")["summary"];
    assert_eq!(summary["from_one_basket"]["items"], serde_json::json!(["jam"]));
}
