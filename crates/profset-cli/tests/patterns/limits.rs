//! Large results, exact tops and refusals.

use serde_json::{Value, json};

use crate::common::{Desk, column, example, public_data};
use crate::{rows, shop_of};

/// 36 baskets of 70 items out of 72.
fn explosive() -> Desk {
    let basket = |order: usize| {
        let items = (0..72).filter(|item| item / 2 != order).map(|item| format!("p{item}"));
        items.collect::<Vec<_>>().join("|")
    };
    shop_of(&(0..36).map(basket).collect::<Vec<_>>())
}

#[test]
fn an_explosion_is_refused_with_a_count_that_fits() {
    let desk = explosive();
    for command in ["itemsets", "rules"] {
        let message = desk.failure(&format!("{command} shop.csv --min-count 2 -o out.csv"), 1);
        assert!(!desk.path("out.csv").exists());
        let count = message.split("--min-count ").nth(1).unwrap().split(',').next().unwrap();
        let lines = desk.text(&format!("{command} shop.csv --min-count {count}")).lines().count();
        assert!((2..=1_000_001).contains(&lines), "{message} gave {lines}");
    }
}

#[test]
fn the_row_limit_is_inclusive_and_leaves_an_old_file_whole() {
    let desk = shop_of(&["a|b|c"]).with("out.csv", "old");
    for (command, rows) in [("itemsets", 7), ("rules", 12)] {
        let line = format!("{command} shop.csv --min-count 1 --max-rows");
        assert_eq!(desk.text(&format!("{line} {rows}")).lines().count(), rows + 1);
        assert!(desk.failure(&format!("{line} {} -o out.csv", rows - 1), 1).contains("--max-rows"));
    }
    assert_eq!(std::fs::read_to_string(desk.path("out.csv")).unwrap(), "old");
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn a_count_has_no_limit() {
    let items: Vec<_> = (0..70).map(|item| format!("p{item}")).collect();
    let count = shop_of(&[items.join("|")]).text("itemsets shop.csv --min-count 1 --count-only");
    assert_eq!(count, format!("count\n{}\n", (1u128 << 70) - 1));
}

#[test]
fn the_top_needs_no_threshold() {
    let (desk, shop) = (Desk::new(), example());
    for options in ["", "--min-len 3", "--kind closed", "--containing Salsa --max-len 3"] {
        let all =
            desk.json(&format!("itemsets {shop} {options} --min-count 4 --sort count --keep-fees"));
        let top = desk.json(&format!("itemsets {shop} {options} --top 40 --keep-fees"));
        assert_eq!(rows(&top), &rows(&all)[..40], "{options}");
    }
}

#[test]
fn the_top_survives_countless_ties() {
    let top = explosive().json("itemsets shop.csv --top 30 --min-len 12");
    assert_eq!(column(&top, "count"), Value::from(vec![30; 30]));
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads() {
    let (desk, shop) = (Desk::new(), example());
    for line in [
        "itemsets --min-count 2",
        "itemsets --min-count 1 --kind closed",
        "rules --min-count 3",
        "rules",
        "rules --instead",
    ] {
        for file in ["out.csv", "out.parquet"] {
            let written = |threads| {
                desk.text(&format!("{line} {shop} --threads {threads} -o {file}"));
                std::fs::read(desk.path(file)).unwrap()
            };
            assert!(written(1) == written(5), "{line} to {file}");
        }
    }
}

#[test]
fn bad_options_name_the_remedy() {
    let desk = shop_of(&["bread|butter", "bread"]);
    for (line, status, advice) in [
        ("itemsets shop.csv --min-support 30", 2, "from 0 to 1"),
        ("itemsets shop.csv --min-len 3 --max-len 2", 2, "--max-len"),
        ("itemsets shop.csv --containing buter", 1, "did you mean \"butter\""),
        ("itemsets shop.csv --min-count 1 --min-customers 2", 1, "--customer"),
        ("rules shop.csv --min-count 1 --sort lifts", 2, "did you mean \"lift\""),
        ("rules shop.csv -o rules.txt", 2, ".csv"),
        ("rules shop.csv -o shop.csv", 1, "is an input"),
        ("rules shop.csv -o nowhere/rules.csv", 1, "cannot write nowhere/rules.csv"),
    ] {
        let message = desk.failure(line, status);
        assert!(message.contains(advice), "{line}: {message}");
    }
}

#[test]
fn the_benchmark_itemsets_have_their_known_counts() {
    for (file, options, count) in [
        ("retail", "--min-count 5", 1_506_775),
        ("chess", "--min-count 600", 387_212_710),
        ("mushroom", "--min-count 400", 3_771_727),
        ("bms1", "--min-count 20 --kind closed", 187_971),
        ("chess", "--min-count 1000 --kind closed", 4_445_373),
        ("retail", "--min-count 3 --kind maximal", 534_399),
    ] {
        let Some(data) = public_data(&format!("bench/itemsets/{file}.dat.gz")) else { return };
        let result = Desk::new().json(&format!("itemsets {data} {options} --count-only"));
        assert_eq!(column(&result, "count"), json!([count]), "{file} {options}");
    }
}
