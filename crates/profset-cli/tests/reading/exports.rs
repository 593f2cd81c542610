//! What tills, spreadsheets and data tools do to a file on its way out.

use super::*;

const HEADER: &str = "order,item,quantity,unit_price\n";

/// Enough rows to pass the first block of text.
fn many(header: &str, row: impl Fn(usize) -> String) -> String {
    (0..30_000).fold(format!("{header}\n"), |all, at| all + &row(at) + "\n")
}

#[test]
fn a_stray_quote_does_not_swallow_rows() {
    let escaped = format!("{HEADER}1,\"Pizza 12\\\"\",1,10\n2,Cola,1,2\n3,\"Pizza 12\\\"\",1,10\n");
    assert_refused(escaped, "", &["line 2", "joins this row"]);
    let open = format!("{HEADER}1,\"Best of,1,10\n2,Cola,1,2\n3,Vinyl 12\",1,10\n");
    assert_refused(open, "", &["line 2", "joins this row"]);
    let prose = "order,item,note\n1,rug,\"Soft\nWashable, 40C, flat\"\n";
    assert_eq!(utilities(prose, ""), json!({"rug": 1.0}));
}

#[test]
fn a_cell_of_several_lines_survives_an_inch_mark_before_it() {
    let file = many("order,item,address", |at| match at {
        0 => "0,Pizza 12\",here".into(),
        _ => format!("{at},tea,\"12 High Street, Some Village\nLondon, England\""),
    });
    assert_eq!(utilities(file, ""), json!({"tea": 29_999.0, "Pizza 12\"": 1.0}));
}

#[test]
fn a_shifted_or_cut_row_gives_no_wrong_price() {
    let header = "order,item,quantity,unit_price,note\n";
    assert_refused(format!("{header}1,TV,1,1,299.00,\n1,Cable,1,5,\n"), "", &["line 2", "quotes"]);
    assert_refused(format!("{header}1,TV,1,1299,gift\n2,TV,1,12"), "", &["line 3", "cut short"]);
    assert_eq!(
        utilities(format!("{header}1,TV,1,1299,gift\n2,TV,1,12\n"), ""),
        json!({"TV": 1311.0})
    );
}

#[test]
fn columns_that_start_late_are_used() {
    let late = |name: &str, early: &str, value: &str| {
        let row = |at| format!("{at},tea,1,10,{}", if at < 29_000 { early } else { value });
        inspect(many(&format!("order,item,quantity,unit_price,{name}"), row), "")
    };
    assert_eq!(late("discount_amount", "", "5")["total_utility"], 295_000.0);
    assert_eq!(late("discount_pct", "0", "50")["total_utility"], 295_000.0);
    assert_eq!(late("customer_id", "", "C1")["customers"], 1);
}

#[test]
fn a_dash_after_the_mark_stands_for_the_cents() {
    for prices in [["4.50", "Fr. 20.-", "12.–"], ["4,50", "20,- €", "12,--"]] {
        let [a, b, c] = prices;
        let file = format!("order;item;revenue\n1;a;{a}\n1;b;{b}\n2;c;{c}\n");
        assert_eq!(utilities(file, ""), json!({"b": 20.0, "c": 12.0, "a": 4.5}));
    }
}

#[test]
fn each_column_keeps_the_mark_that_it_proves() {
    let file = "order;item;quantity;unit_price\n1;ham;0.5;2,50 €\n2;ham;1.25;2,00 €\n";
    assert_eq!(utilities(file, ""), json!({"ham": 3.75}));
}

#[test]
fn text_is_never_garbled_in_silence() {
    let pounds = [HEADER.as_bytes(), b"1,Voucher \xa310,1,\xa310\n2,Tea,1,\xa32.50\n"].concat();
    assert_eq!(utilities(pounds, ""), json!({"Voucher £10": 10.0, "Tea": 2.5}));
    let mixed = ["order,item\n1,Café\n2,Crème\n".as_bytes(), b"3,Gr\xfcn\n"].concat();
    assert_refused(&mixed, "", &["line 4", "mixes UTF-8"]);
    assert_eq!(utilities(&mixed, "--encoding utf-8")["Gr\u{fffd}n"], 1.0);
}

#[test]
fn a_year_of_two_digits_may_come_first() {
    let file = "order,date,item\n1,24-01-05,tea\n2,24-01-06,tea\n3,24-02-09,tea\n";
    assert_refused(file, "", &["line 2", "year-first"]);
    assert_eq!(inspect(file, "--date-order year-first")["last_date"], "2024-02-09");
    assert_eq!(inspect(file, "--date-order year-first --since 2024-01-06")["baskets"], 2);
    assert_refused(file.replace("24-02-09", "24-02-2009"), "--date-order year-first", &["line 4"]);
}

#[test]
fn what_programs_print_is_read_as_it_is_meant() {
    let nulls = format!("{HEADER}1,NULL,1,2\n1,tea,1,2\n2,\\N,1,2\n");
    assert_eq!(utilities(nulls, ""), json!({"tea": 2.0}));
    let arrays = "order,items\n1,['milk' 'rye bread']\n2,['milk']\n3,['eggs' 'milk']\n";
    assert_eq!(utilities(arrays, ""), json!({"milk": 3.0, "eggs": 1.0, "rye bread": 1.0}));
    let floats = "order,item,customer\n1,tea,17850\n2,tea,17850.0\n3,tea,17851.0\n";
    assert_eq!(inspect(floats, "")["customers"], 2);
    let rounded = "order,barcode\n1,5.01235E+12\n2,5.01235E+12\n";
    assert_refused(rounded, "", &["line 2", "rounded"]);
}

#[test]
fn a_product_may_be_called_total() {
    let file = "item,order,revenue\nTotal,1,4\nMilk,1,2\nTotal,,6\n";
    assert_eq!(utilities(file, ""), json!({"Total": 4.0, "Milk": 2.0}));
    assert_eq!(utilities(file.replace(",,", ",1,"), ""), utilities(file, ""));
}

#[test]
fn a_folder_loses_no_rows_and_counts_none_twice() {
    let folder = || Desk::new().with("in/a.csv", "order,item\n1,tea\n");
    assert_eq!(folder().with("in/part-0.csv", "").json("inspect in")["summary"]["baskets"], 1);
    let below = folder().with("store=B/b.csv", "order,item\n1,jam\n");
    assert_eq!(below.json("inspect store=B/b.csv")["summary"]["baskets"], 1);
    for (name, cause) in [
        ("in/b.csv.zip", "unpack"),
        ("in/_delta_log/0.json", "Delta"),
        ("in/store=B/b.csv", "name of a folder"),
    ] {
        let message = folder().with(name, "order,item\n1,jam\n").failure("inspect in", 1);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_name_of_two_products_is_not_guessed() {
    let desk = Desk::new().with("in.csv", "order,sku,product_name\n1,A1,Coffee\n2,A2,Coffee\n");
    let message = desk.failure("itemsets in.csv --containing Coffee", 1);
    assert!(message.contains("\"A1\", \"A2\""), "{message}");
}

#[test]
fn decimal_commas_are_not_taken_for_separators() {
    let rows = String::from_iter((0..40).map(|at| format!("{at};Käse;{},50;\n", at % 2)));
    for above in ["Bon;Artikel;Umsatz;Notiz\n   \n", "Kasse 1, März\nBon;Artikel;Umsatz;Notiz\n"] {
        assert_eq!(utilities(format!("{above}{rows}"), ""), json!({"Käse": 40.0}));
    }
}
