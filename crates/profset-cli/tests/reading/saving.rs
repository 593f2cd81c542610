//! The same receipts, saved in many ways.

use super::*;

const CLEAN: &str = "order id,date,product,qty,unit price\n\
    1,2024-03-14,Café crème,2,1234.50\n1,2024-03-14,Tea,1,3.25\n2,2024-04-02,Tea,3,3.25\n";

#[test]
fn every_ordinary_way_gives_the_same_result() {
    let european = CLEAN.replace(',', ";").replace("1234.50", "1.234,50 €").replace("3.25", "3,25");
    let utf16 = "\u{feff}".encode_utf16().chain(CLEAN.encode_utf16()).flat_map(u16::to_le_bytes);
    let ways: [Vec<u8>; 12] = [
        CLEAN.into(),
        european.into(),
        utf16.collect(),
        CLEAN.chars().map(|c| c as u8).collect(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace('\n', ",\r\n").into(),
        CLEAN.replace(',', "\t").into(),
        CLEAN.replace(',', ", ").replace("1234.50", "\"$1,234.50\"").into(),
        CLEAN.replace("2024-03-14", "14/03/24").replace("2024-04-02", "02/04/24").into(),
        CLEAN.replace("2024-03-14", "14 Mar 2024").replace("2024-04-02", "45384").into(),
        format!("Sales report\n\n{CLEAN}\n,,,,\nTotal,,,6,1241\n").into(),
        CLEAN.replace("\n2,", "\norder id,date,product,qty,unit price\n2,").into(),
    ];
    for way in ways {
        let text = String::from_utf8_lossy(&way);
        assert_eq!(utilities(&way, ""), json!({"Café crème": 2469.0, "Tea": 13.0}), "{text}");
        assert_eq!(inspect(&way, "")["last_date"], "2024-04-02", "{text}");
    }
}

#[test]
fn an_inch_mark_is_a_letter() {
    let file = "order,item\n1,12\" pizza\n1,\"say \"\"hi\"\"\"\n2,14\" pizza\n";
    assert_eq!(
        utilities(file, ""),
        json!({"12\" pizza": 1.0, "14\" pizza": 1.0, "say \"hi\"": 1.0})
    );
}

#[test]
fn a_broken_file_is_told_by_line_and_column() {
    assert_refused(CLEAN.replace(",3,", ",three,"), "", &["in.csv, line 4, column qty", "three"]);
    assert_refused(CLEAN.replace("Café crème", "Tea, green"), "", &["line 2", "quotes"]);
    assert_refused(CLEAN.replace("Café", "\"Café"), "", &["line 2", "never closes"]);
    assert_refused(format!("{CLEAN}3,2024-04-02,Te"), "", &["line 5", "3 fields"]);
    assert_refused(CLEAN, "--item prodcut", &["did you mean \"product\""]);
    assert_refused("", "", &["empty"]);
    assert_refused(vec![b'a'; 40 << 20], "", &["16 MB"]);
}

#[test]
fn what_is_ambiguous_is_asked() {
    let dates = "order,date,item\n1,01/02/2024,tea\n2,03/02/2024,tea\n";
    assert_refused(dates, "", &["line 2", "--date-order"]);
    assert_eq!(inspect(dates, "--date-order month-first")["last_date"], "2024-03-02");
    let numbers = "order;item;revenue\n1;tea;1.234\n";
    assert_refused(numbers, "", &["line 2", "--decimal"]);
    assert_eq!(inspect(numbers, "--decimal comma")["total_utility"], 1234.0);
    let reused = "receipt,date,item\n1,2024-01-01,tea\n1,2024-01-05,milk\n";
    assert_refused(reused, "", &["--basket \"receipt,date\""]);
    assert_eq!(inspect(reused, "--basket receipt,date")["baskets"], 2);
}

#[test]
fn a_store_is_the_same_in_any_letter_case_and_unicode_form() {
    let file = "receipt,store,item\n1,Süd,tea\n1,SU\u{308}D,jam\n2,Nord,tea\n";
    assert_eq!(inspect(file, "")["baskets"], 2);
    assert_refused(file.replace("Süd", "Ost"), "", &["more than one store"]);
}

#[test]
fn a_folder_is_one_input_whatever_the_order_of_its_columns() {
    let desk = Desk::new()
        .with("a.csv", "order,item\n1,tea\n")
        .with("b.csv", "item;order\nmilk;1\ntea;2\n");
    let summary = &desk.json("inspect .")["summary"];
    assert_eq!((&summary["baskets"], &summary["items"]), (&json!(2), &json!(2)));
    let piped =
        desk.command("items -").stdin(std::fs::File::open(desk.path("a.csv")).unwrap()).output();
    assert_eq!(String::from_utf8(piped.unwrap().stdout).unwrap(), desk.text("items a.csv"));
}

#[test]
fn workbooks_and_parquet_are_read_like_text() {
    let desk = Desk::new();
    let totals = ["csv", "xlsx", "parquet"].map(|format| {
        desk.text(&format!("sample --lines 400 -o in.{format}"));
        let summary = &desk.json(&format!("inspect in.{format}"))["summary"];
        ["baskets", "items", "total_utility", "last_date"].map(|key| summary[key].clone())
    });
    assert_eq!((&totals[1], &totals[2]), (&totals[0], &totals[0]));
}
