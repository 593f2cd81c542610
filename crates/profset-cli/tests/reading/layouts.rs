//! Rows that are baskets, flags, records or SPMF.

use super::*;

#[test]
fn three_baskets_are_the_same_in_every_layout() {
    for (layout, file) in [
        ("lines", "1,milk\n1,tea\n2,milk\n3,jam\n3,milk\n"),
        ("baskets", "milk,tea\nmilk\njam,Milk\n"),
        ("baskets", "T1,milk,tea\nT2,milk,\nT3,jam,milk\n"),
        ("baskets", "Item 1,Item 2\nmilk,tea\nmilk,\njam,milk\n"),
        ("baskets", "order,items\n1,milk|tea\n2,milk\n3,jam|milk\n"),
        ("baskets", "['milk', 'tea']\n['milk']\n['jam', 'milk']\n"),
        ("baskets", "['milk',\u{a0}'tea']\n['\u{a0}milk'\u{a0}]\n['jam'\u{a0}, 'milk']\n"),
        ("flags", ",milk,tea,jam\n0,True,True,False\n1,True,False,False\n2,True,False,True\n"),
        ("flags", ",milk,tea,jam\nr,True,True,False\ns,True,False,False\nu,True,False,True\n"),
        ("flags", "milk,tea,jam,id\n1,1,0,1\n1,0,0,2\n1,0,1,3\n"),
        (
            "flags",
            "@relation r\n@attribute milk {t}\n@attribute 'tea' {t}\n@attribute jam {t}\n@data\n\
             t,t,?\n{0 t}\n{0 t, 2 t}\n",
        ),
    ] {
        assert_eq!(inspect(file, "")["layout"], layout, "{file}");
        assert_eq!(utilities(file, ""), json!({"milk": 3.0, "jam": 1.0, "tea": 1.0}), "{file}");
    }
}

#[test]
fn a_row_of_units_under_the_header_is_no_basket() {
    for file in [
        "milk,tea\n-,-\n1,1\n1,0\n",
        "milk,tea\n(pcs),[kg]\n1,1\n1,0\n",
        "order,items\n#,text\n1,milk|tea\n2,milk\n",
        "order,item,qty\n-,-,pcs\n1,milk,1\n1,tea,1\n2,milk,1\n",
    ] {
        let summary = inspect(file, "");
        assert_eq!((&summary["baskets"], &summary["items"]), (&json!(2), &json!(2)), "{file}");
        assert_eq!(summary["set_aside"][0]["rows"], 1, "{file}");
    }
    // Where a dash means no, such a row is a basket with nothing in it.
    assert_eq!(inspect("milk,tea\n-,-\nx,x\nx,-\n", "")["baskets"], 3);
}

#[test]
fn flags_may_be_counts_and_an_empty_row_is_a_basket() {
    let summary = inspect("milk,tea\n2,0\n0,0\n0,1\n", "");
    assert_eq!((&summary["baskets"], &summary["total_utility"]), (&json!(3), &json!(3.0)));
}

#[test]
fn a_customer_table_becomes_attributes_with_binned_numbers() {
    let rows = (0..8).map(|at| {
        format!("{},{},{}\n", 20 + at * at, ["no", "yes"][at % 2], ["yes", "no"][at / 6])
    });
    let file = format!("age,student,buys\n{}", rows.collect::<String>());
    let expected = json!({
        "buys=yes": 6.0, "student=no": 4.0, "student=yes": 4.0, "buys=no": 2.0,
        "age=[20, 24)": 2.0, "age=[24, 36)": 2.0, "age=[36, 56)": 2.0, "age=[56, 69]": 2.0,
    });
    assert_eq!(utilities(&file, ""), expected);
    assert_eq!(utilities(format!("```\nPerson,,Shop\n{file}```\n"), ""), expected);
}

#[test]
fn fimi_and_spmf_have_whole_numbers_as_items() {
    assert_eq!(
        utilities("10 2\n2 4710011401128", ""),
        json!({"2": 2.0, "10": 1.0, "4710011401128": 1.0})
    );
    assert_eq!(utilities("2 1:5:7 -2\n2:1.5:1.5\n", ""), json!({"2": 8.5, "1": -2.0}));
    let summary = inspect("1 2 -1 3 -1 -2\n1 1 -1 -2\n", "");
    assert_eq!((&summary["baskets"], &summary["customers"]), (&json!(3), &json!(2)));
    assert_refused("1 2:5:2 3\n1 2:5:2\n", "", &["line 2", "2 items and 1"]);
}
