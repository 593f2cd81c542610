use std::fs;

use crate::common::{Desk, example};

fn page(desk: &Desk, arguments: &str) -> String {
    desk.text(&format!("report {arguments} -o report.html"));
    fs::read_to_string(desk.path("report.html")).unwrap()
}

#[test]
fn customers_are_named_only_on_request() {
    let desk = Desk::new();
    let receipts = desk.text("sample --lines 6000").replace(",C1", ",someone@example.com-");
    let desk = desk.with("a.csv", receipts);
    let usual = page(&desk, "a.csv");
    assert!(!usual.contains("someone@"));
    assert!(!usual.contains(desk.path("").to_str().unwrap()));
    assert!(page(&desk, "a.csv --list-customers").contains("someone@"));
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let desk = Desk::new();
    desk.text("sample --lines 6000 -o a.csv");
    for name in ["a.html", "a.xlsx"] {
        let bytes = |threads| {
            desk.text(&format!("report a.csv --threads {threads} -o {name}"));
            fs::read(desk.path(name)).unwrap()
        };
        assert!(bytes(1) == bytes(3), "{name}");
    }
}

#[test]
fn it_takes_the_limits_of_select() {
    let options = "--size 7 --include 'Whole milk' --handling-cost 150 --currency £";
    let page = page(&Desk::new(), &format!("{} {options}", example()));
    assert!(page.contains("selection of 7 products accounts for £"));
    assert!(page.contains("pays best"));
}

#[test]
fn without_a_pattern_among_products_it_moves_to_categories() {
    let mut receipts = "order,product,category,price\n".to_owned();
    for order in 0..600 {
        for category in [["Tea", "Cups"], ["Paint", "Brushes"], ["Seeds", "Pots"]][order % 3] {
            receipts += &format!("{order},{category} model {order},{category},2.5\n");
        }
    }
    let page = page(&Desk::new().with("a.csv", receipts), "a.csv");
    assert!(page.contains("are about categories instead"));
    assert!(page.contains("This is a link between categories"));
}

#[test]
fn one_line_makes_a_report() {
    let page = page(&Desk::new().with("a.csv", "order,item,price\n1,tea,2\n"), "a.csv");
    assert!(page.contains("no ground for bundles"));
}

#[test]
fn a_refusal_leaves_no_file() {
    let desk = Desk::new().with("a.csv", "order,item,price\n1,tea,2\n");
    assert!(desk.failure("report a.csv -o a.pdf", 2).contains(".html or .xlsx"));
    assert!(desk.failure("report a.csv --include taa -o a.html", 1).contains("did you mean"));
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 1);
}

#[test]
fn a_workbook_refuses_a_cell_that_excel_cannot_hold() {
    let receipts = format!("order,item,price\n1,{},2\n", "x".repeat(40_000));
    let desk = Desk::new().with("a.csv", receipts);
    assert!(desk.failure("items a.csv -o a.xlsx", 1).contains("32,767 characters"));
    assert!(!desk.path("a.xlsx").exists());
}
