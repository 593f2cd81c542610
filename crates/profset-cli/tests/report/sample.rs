use std::collections::{HashMap, HashSet};

use crate::common::{Desk, example};

#[test]
fn the_example_is_what_sample_writes() {
    let committed = std::fs::read_to_string(example().trim_matches('\'')).unwrap();
    assert!(
        Desk::new().text("sample") == committed,
        "run: profset sample -o examples/receipts.csv"
    );
}

#[test]
fn any_number_of_lines_is_met_exactly() {
    for lines in [1, 2, 181, 5000] {
        assert_eq!(Desk::new().text(&format!("sample --lines {lines}")).lines().count(), lines + 1);
    }
}

#[test]
fn the_seed_changes_the_receipts_and_the_threads_do_not() {
    let sample = |options| Desk::new().text(&format!("sample --lines 60000 {options}"));
    assert!(sample("--threads 1") == sample("--threads 5"));
    assert!(sample("--seed 1") != sample("--seed 2"));
}

#[test]
fn every_format_holds_the_same_receipts() {
    let desk = Desk::new();
    desk.text("sample --lines 3000 -o a.csv");
    let from_csv = desk.json("items a.csv");
    for file in ["a.parquet", "a.xlsx"] {
        desk.text(&format!("sample --lines 3000 -o {file}"));
        assert_eq!(desk.json(&format!("items {file}")), from_csv, "{file}");
    }
}

#[test]
fn each_return_follows_its_purchase() {
    let text = Desk::new().text("sample --seed 7");
    let (mut bought, mut returns) = (HashSet::new(), 0);
    for line in text.lines().skip(1) {
        let cells: Vec<_> = line.split(',').collect();
        let purchase = (cells[3], cells[4], cells[8]);
        if cells[7].starts_with('-') {
            assert!(bought.contains(&purchase), "{line}");
            returns += 1;
        } else {
            bought.insert(purchase);
        }
    }
    assert!(returns > 20);
}

#[test]
fn impossible_shapes_are_refused() {
    assert!(Desk::new().failure("sample --lines 0", 2).contains("--lines must be from 1"));
    assert!(Desk::new().failure("sample --product-count 5", 2).contains("--product-count"));
}

#[test]
fn the_planted_loss_leaders_are_the_products_that_lose() {
    let desk = Desk::new();
    let planted = &desk.json("sample --lines 1")["summary"]["loss_leaders"]["items"];
    let items = desk.json(&format!("items {}", example()));
    let rows = items["rows"].as_array().unwrap().iter();
    let losing = rows.filter(|row| row["utility"].as_f64().unwrap() < 0.0);
    let losing: HashMap<_, _> = losing.map(|row| (&row["item"], &row["basket_utility"])).collect();
    assert_eq!(losing.len(), planted.as_array().unwrap().len());
    for item in planted.as_array().unwrap() {
        assert!(losing[item].as_f64().unwrap() > 0.0, "{item}");
    }
}
