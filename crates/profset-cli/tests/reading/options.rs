//! Joins, filters and saved options.

use super::*;

fn desk() -> Desk {
    let lines = "order,customer,date,store,sku,qty\n1,007,2024-01-01 10:00,N,1,2\n\
        1,007,2024-01-01 10:00,N,2,1\n2,007,2024-02-01 18:00,S,1,1\n3,,2024-03-01 09:00,N,3,1\n";
    Desk::new()
        .with("in.csv", lines)
        .with(
            "goods.csv",
            "sku,name,category,price,cost\n1,Tea,Drinks,3,1\n2,Milk,Drinks,2,1\n3,Jam,Food,5,1\n",
        )
        .with("people.csv", "id,segment\n7,student\n")
}

#[test]
fn each_option_changes_what_is_analysed() {
    let desk = desk();
    for (options, baskets, items, total) in [
        ("", 3, 3, 11.0),
        ("--level category", 3, 2, 11.0),
        ("--unit customer", 1, 2, 7.0),
        ("--where store=n", 2, 3, 9.0),
        ("--customers people.csv --where segment=student", 2, 2, 7.0),
        ("--since 2024-01-02 --until 2024-02-01", 1, 1, 2.0),
        ("--ignore tea", 2, 2, 5.0),
    ] {
        let summary =
            &desk.json(&format!("inspect in.csv --products goods.csv {options}"))["summary"];
        let found = json!([
            summary["baskets"],
            summary["items"],
            summary["total_utility"],
            summary["utility"]
        ]);
        assert_eq!(found, json!([baskets, items, total, "profit"]), "{options}");
    }
    let pairs = desk.json("itemsets in.csv --virtual store --min-count 2 --containing store=N");
    assert_eq!(column(&pairs, "items"), json!([["store=N"]]));
}

#[test]
fn saved_options_work_from_another_folder() {
    let desk = desk();
    desk.text("inspect in.csv --products goods.csv --ignore jam --save shop.toml");
    let elsewhere = Desk::new().text(&format!("items '{}'", desk.path("shop.toml").display()));
    assert_eq!(elsewhere, desk.text("items in.csv --products goods.csv --ignore jam"));
}

#[test]
fn a_file_of_format_1_still_opens_and_a_later_one_is_refused() {
    let saved = "format = 1\ninputs = [\"in.csv\"]\nitem = \"sku\"\nwhere = [\"store=S\"]\n";
    let desk = desk().with("old.toml", saved).with("new.toml", saved.replace("= 1", "= 2"));
    assert_eq!(desk.json("inspect old.toml")["summary"]["baskets"], 1);
    assert!(desk.failure("inspect new.toml", 1).contains("later profset"));
}
