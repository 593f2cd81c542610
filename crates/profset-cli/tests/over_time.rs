//! `sequences`, `recommend` and `compare`, as a user runs them.

mod common;

use common::{Desk, column, example, public_data};
use serde_json::{Value, json};

const PROMOTION: &str = "--during 2025-03-31..2025-04-27";

const VISITS: &str = "receipt,customer,date,item,store
1,ann,2024-01-01,chili,North
1,ann,2024-01-01,rice,North
2,ann,2024-01-05,antacid,North
3,bob,2024-01-02,chili,South
3,bob,2024-01-02,rice,South
4,bob,2024-03-02,antacid,South
5,cy,2024-03-01,chili,North
6,,2024-03-02,antacid,East
";

fn visits() -> Desk {
    Desk::new().with("visits.csv", VISITS).with("plain.csv", "a,b\na,c\nb,c,a\n")
}

fn rows(result: &Value) -> &[Value] {
    result["rows"].as_array().unwrap()
}

fn notes(result: &Value) -> String {
    result["summary"]["notes"].to_string()
}

#[test]
fn the_short_list_is_the_planted_follow_ups() {
    let planted = [
        ("Coffee machine", "Descaler", 18.0..=30.0),
        ("Hot chili sauce", "Antacid tablets", 2.0..=12.0),
        ("Printer", "Printer ink", 14.0..=28.0),
    ];
    for limit in ["", "--max-gap 31d"] {
        let result = Desk::new().json(&format!("sequences {} {limit}", example()));
        assert_eq!(rows(&result).len(), planted.len(), "{}", column(&result, "sequence_names"));
        for (first, then, days) in &planted {
            let row =
                rows(&result).iter().find(|row| row["sequence_names"] == json!([[first], [then]]));
            assert!(days.contains(&row.unwrap()["median_days"].as_f64().unwrap()), "{row:?}");
        }
    }
}

#[test]
fn sequences_have_their_measures_within_the_time_limits() {
    let line = "sequences visits.csv --min-count 1 --min-len 2 --containing antacid \
                --measures confidence,lift,median_days";
    let result = visits().json(line);
    let expected = json!({
        "sequence": [["chili"], ["antacid"]], "count": 2, "support": 2.0 / 3.0,
        "confidence": 2.0 / 3.0, "lift": 1.0, "median_days": 32.0,
    });
    assert!(rows(&result).contains(&expected), "{result}");
    assert_eq!(result["summary"]["baskets_left_out"], 1);
    for (limit, count) in [("--max-gap 4d", 1), ("--min-gap 97h", 1), ("--window 60d", 2)] {
        assert_eq!(
            column(&visits().json(&format!("{line} {limit}")), "count"),
            json!([count, count, count])
        );
    }
    let closed = visits().json("sequences visits.csv --min-count 2 --kind closed");
    assert_eq!(column(&closed, "sequence"), json!([[["chili"]], [["chili", "rice"], ["antacid"]]]));
}

#[test]
fn due_names_the_customer_and_the_date() {
    let result = visits().json("sequences visits.csv --min-count 2 --due");
    let row = &rows(&result)[0];
    assert_eq!(
        json!([row["customer"], row["since"], row["due"]]),
        json!(["cy", "2024-03-01", "2024-04-02"])
    );
    assert_eq!(rows(&result).len(), 1);
}

#[test]
fn spmf_sequences_count_in_steps() {
    let desk = Desk::new().with("s.txt", "1 2 -1 3 -1 4 -1 -2\n1 -1 4 -1 -2\n2 -1 -2\n");
    let found = |options: &str| column(&desk.json(&format!("sequences s.txt {options}")), "count");
    assert_eq!(found("--min-count 2 --min-len 2"), json!([2]));
    assert_eq!(found("--min-count 2 --min-len 2 --max-gap 1"), json!([]));
    assert_eq!(found("--top 5"), json!([2, 2, 2, 2, 1]));
    assert!(desk.failure("sequences s.txt --max-gap 3d", 1).contains("whole number"));
}

#[test]
fn row_counts_match_other_miners() {
    for (name, count, rows) in [("sign", 73, 110_417), ("ibm10k", 20, 89_559)] {
        let Some(path) = public_data(&format!("bench/sequences/{name}.txt.gz")) else { return };
        let text = Desk::new().text(&format!("sequences {path} --min-count {count}"));
        assert_eq!(text.lines().count() - 1, rows);
    }
}

#[test]
fn a_cart_gets_its_planted_partners_and_the_reason() {
    let result =
        Desk::new().json(&format!("recommend {} --cart gin --cart Unicorn --top 4", example()));
    let best: Vec<_> = rows(&result)[..2].iter().map(|row| row["name"].as_str().unwrap()).collect();
    assert!(best.contains(&"Tonic water") && best.contains(&"Limes"), "{best:?}");
    assert!(rows(&result)[0]["because"].as_str().unwrap().contains("Gin"));
    assert_eq!(column(&result, "rank"), json!([1, 2, 3, 4]));
    assert_eq!(result["summary"]["unknown_items"], 1);
}

#[test]
fn a_rule_outranks_a_popular_item_in_a_small_shop() {
    let desk =
        Desk::new().with("b.csv", "bread,butter\n".repeat(4) + &"milk,oats\nmilk\n".repeat(9));
    assert_eq!(
        rows(&desk.json("recommend b.csv --layout baskets --cart bread"))[0]["item"],
        "butter"
    );
    let unknown = desk.json("recommend b.csv --layout baskets --cart caviar --top 1");
    assert_eq!(
        json!([column(&unknown, "item"), column(&unknown, "because")]),
        json!([["milk"], ["popular"]])
    );
    assert!(notes(&unknown).contains("No rule matches"));
}

#[test]
fn ranking_by_profit_drops_a_loss_leader() {
    let offers = |ranking: &str| {
        let result =
            Desk::new().json(&format!("recommend {} --cart Cornflakes {ranking}", example()));
        column(&result, "name").as_array().unwrap().contains(&json!("Whole milk"))
    };
    assert!(offers("") && !offers("--rank-by profit"));
}

#[test]
fn a_file_of_carts_is_read_however_it_was_saved() {
    let offers = |carts: &str| {
        let desk = Desk::new().with("carts.csv", carts);
        desk.text(&format!("recommend {} --carts carts.csv --top 2", example()))
    };
    let clean = offers("Whole milk,Gin\nGround coffee\n");
    assert_eq!(clean.lines().count(), 5);
    assert_eq!(offers("\u{feff}Item 1;Item 2\r\n\"whole milk\"; Gin\r\nGround coffee;\r\n"), clean);
    let desk = visits().with("carts.csv", "cart,item\n1,rice\n");
    assert!(desk.failure("recommend visits.csv --carts carts.csv", 1).contains("cart ids"));
}

#[test]
fn customers_get_new_and_repeat_offers_on_any_number_of_threads() {
    let line = format!("recommend {} --for-customers", example());
    let desk = Desk::new();
    let all = desk.text(&format!("{line} --threads 1"));
    assert!(all == desk.text(&format!("{line} --threads 3")));
    assert!(all.contains(",new,") && all.contains(",repeat,"));
    assert!(!desk.text(&format!("{line} --new-only")).contains(",repeat,"));
}

#[test]
fn the_evaluation_beats_the_most_popular() {
    let result = Desk::new().json(&format!("recommend {} --evaluate", example()));
    let measure = |task: &str, method: &str, name: &str| {
        let row = rows(&result).iter().find(|row| row["task"] == task && row["method"] == method);
        row.unwrap()[name].as_f64().unwrap()
    };
    assert!(measure("cart", "profset", "hit_rate") > measure("cart", "most_popular", "hit_rate"));
    assert!(
        measure("customer", "profset", "precision")
            > 0.9 * measure("customer", "own_purchases", "precision")
    );
    assert!(column(&result, "offered").as_array().unwrap().contains(&json!("new")));
}

#[test]
fn the_planted_promotion_is_found() {
    let changes = Desk::new().json(&format!("compare {} {PROMOTION}", example()));
    assert_eq!(rows(&changes)[0]["items_names"], json!(["Ground coffee"]));

    let result =
        Desk::new().json(&format!("compare {} {PROMOTION} --promoted 'Ground coffee'", example()));
    let row =
        |name: &str| rows(&result).iter().find(|row| row["items_names"] == json!([name])).unwrap();
    assert_eq!(row("Coffee filters")["role"], "halo");
    assert_eq!(row("Instant coffee")["role"], "cannibalisation");
    assert!(row("Instant coffee")["utility_change"].as_f64().unwrap() < 0.0);
    let part = |name: &str| result["summary"]["promotion"][name].as_f64().unwrap();
    let sum: f64 = rows(&result).iter().map(|row| row["utility_change"].as_f64().unwrap()).sum();
    assert!(part("halo") > 0.0 && (part("net") - sum).abs() < 1e-9);
    assert!(notes(&result).contains("not proof of cause") && !notes(&result).contains("Double"));
}

#[test]
fn two_promoted_partners_are_a_double_discount() {
    let line = format!("compare {} {PROMOTION} --promoted Gin --promoted 'Tonic water'", example());
    assert!(notes(&Desk::new().json(&line)).contains("Double discount"));
}

#[test]
fn groups_are_the_commonest_or_those_named() {
    let chili = |options: &str| {
        let result = visits().json(&format!(
            "compare visits.csv {options} --min-count 1 --containing chili --max-len 1"
        ));
        let (row, summary) = (&rows(&result)[0], &result["summary"]);
        json!([summary["a"], summary["b"], row["count_a"], row["count_b"], row["support_b"]])
    };
    assert_eq!(chili("--by store"), json!(["North", "South", 2, 1, 0.5]));
    assert_eq!(chili("--by store --group east"), json!(["the rest", "East", 3, 0, 0.0]));
    let days = json!(["2023-12-29..2024-01-01", "2024-01-02..2024-01-05", 1, 1, 0.5]);
    assert_eq!(chili("--during 2024-01-02..2024-01-05"), days);
}

#[test]
fn what_is_missing_is_named() {
    for (line, status, advice) in [
        ("sequences plain.csv", 1, "--customer"),
        ("sequences visits.csv --ignore-column date", 1, "--time"),
        ("sequences visits.csv --max-gap 30", 1, "30d"),
        ("sequences visits.csv --min-count 1 --max-rows 4", 1, "--min-count 3"),
        ("recommend plain.csv", 2, "--cart"),
        ("recommend plain.csv --for-customers", 1, "--customer"),
        ("compare visits.csv", 2, "--by"),
        ("compare plain.csv --during 2024-01-01..2024-01-31", 1, "--time"),
        ("compare visits.csv --during 2024-01-01..2024-01-31", 1, "2024-01-01..2024-03-02"),
        ("compare visits.csv --by store --group Nort", 1, "North"),
    ] {
        let message = visits().failure(line, status);
        assert!(message.contains(advice), "{line}: {message}");
    }
}
