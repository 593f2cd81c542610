//! Reading from memory, and seeded random input. `PROPTEST_CASES` makes the random tests longer.

mod formats;

use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::{
    ArrayRef, DictionaryArray, Float64Array, Int32Array, RecordBatch, StringViewArray,
};
use profset::analysis::compare::CompareOptions;
use profset::analysis::inspect::InspectOptions;
use profset::analysis::select::SelectOptions;
use profset::{Control, Input, Money, ReadOptions, Result, Share, Shop, Summary};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn inspect(input: Input, options: &ReadOptions) -> Result<Summary> {
    let control = Control::default();
    let shop = Shop::read(input, options, &control)?;
    let summary = shop.run(&InspectOptions::default(), &control)?.summary().clone();
    let number = |key| summary.get(key).unwrap().as_f64().unwrap();
    let aside = summary.get("set_aside").unwrap().as_array().unwrap().iter();
    let aside: Vec<_> = aside.map(|it| it["utility"].as_f64().unwrap()).collect();
    let size = 1.0 + number("total_utility").abs() + aside.iter().map(|it| it.abs()).sum::<f64>();
    let gap = number("input_utility") - number("total_utility") - aside.iter().sum::<f64>();
    assert!(gap.abs() < 1e-12 * size, "{summary:?}");
    Ok(summary)
}

fn inspect_text(text: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Summary> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    inspect(Input::Paths(vec![file.path().into()]), options)
}

#[test]
fn a_frame_keeps_its_types_and_answers_for_its_columns() {
    let stores: DictionaryArray<Int8Type> = ["south", "south", "north"].into_iter().collect();
    let frame = RecordBatch::try_from_iter([
        ("order", Arc::new(Int32Array::from(vec![1, 1, 2])) as ArrayRef),
        ("item", Arc::new(StringViewArray::from(vec!["tea", "jam", "tea"]))),
        ("customer", Arc::new(Float64Array::from(vec![7.0, 7.0, f64::NAN]))),
        ("store", Arc::new(stores)),
        ("width", Arc::new(Int32Array::from(vec![3, 5, 3]))),
    ]);
    let control = Control::default();
    let shop =
        Shop::read(Input::Arrow(vec![frame.unwrap()]), &ReadOptions::default(), &control).unwrap();
    assert_eq!(shop.reading_notes()[1], "2 baskets, 2 items, 1 customer, units 3.");
    let by_store = CompareOptions { by: Some("store".into()), ..Default::default() };
    let sides = serde_json::to_string(shop.run(&by_store, &control).unwrap().summary()).unwrap();
    assert!(sides.contains("north") && sides.contains("south"), "{sides}");
    let mut select = SelectOptions::default();
    (select.limits.space, select.limits.max_space) = (Some("width".into()), Some(Money::whole(4)));
    let picks = Vec::from_iter(shop.run(&select, &control).unwrap().records());
    assert_eq!(Vec::from_iter(picks.iter().map(|pick| &pick["item"])), ["tea"]);
}

#[test]
fn numbered_baskets_may_be_unsorted_and_repeat_an_item() {
    let labels = Arc::new(Int32Array::from(vec![30, 10, 20]));
    let baskets = [vec![0, 1, 0], vec![], vec![1]].into_iter().collect();
    let summary =
        inspect(Input::Baskets { labels, baskets, counts: None }, &ReadOptions::default()).unwrap();
    let facts = ["baskets", "items", "total_utility"].map(|key| summary.get(key).unwrap().as_f64());
    assert_eq!(facts, [3.0, 2.0, 4.0].map(Some));
}

fn soup(start: &'static str, words: &'static [&str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(words), 0..40)
        .prop_map(move |it| start.to_owned() + &it.concat())
}

const NUMBERS: &[&str] = &[
    "1",
    "23",
    "0",
    " ",
    " ",
    "\n",
    "\r",
    ":",
    "-1",
    "-2",
    "-",
    ".",
    "<3>",
    "<",
    "9999999999999999999",
    "460000000000000",
    "e",
    "@ITEM=1=a",
    "#",
    "é",
];
const ARFF: &[&str] = &[
    "@attribute b ",
    "@data\n",
    "{",
    "}",
    "'",
    "\"",
    "\\",
    ",",
    "t",
    "?",
    "0 ",
    "1",
    " ",
    "\n",
    "%",
    "é",
];
const TEXT: &[&str] =
    &["a", "b", "item", "order", "qty", ",", ",", ";", "\"", "\n", "\n", " ", "1", "0", "[", "é"];

fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_text_is_refused_or_reconciles(text in prop_oneof![
        soup("1 2\n", NUMBERS),
        soup("1 2:3:1 2\n", NUMBERS),
        soup("1 -1 -2\n", NUMBERS),
        soup("@relation r\n@attribute a {t}\n", ARFF),
        soup("@relation r\n@attribute a {t}\n@data\n", ARFF),
        soup("", TEXT),
    ]) {
        let outcome = inspect_text(&text, &ReadOptions::default());
        prop_assert!(!matches!(outcome, Err(profset::Error::Internal(_))));
    }

    #[test]
    fn any_amount_date_or_threshold_is_refused_or_read(text in "[0-9]{0,12}[-0-9.,e%$€()/: TaMr]{0,12}") {
        _ = (text.parse::<Share>(), text.parse::<Money>());
        for column in ["revenue", "date"] {
            let outcome = inspect_text(format!("order,item,{column}\n1,a,\"{text}\"\n"), &ReadOptions::default());
            prop_assert!(!matches!(outcome, Err(profset::Error::Internal(_))));
        }
    }

    #[test]
    fn returns_and_discounts_never_lose_money(
        lines in prop::collection::vec((0..6, 0..2, -3..4, -2..9), 0..30),
    ) {
        let line = |&(order, item, units, price): &(i32, i32, i32, i32)| {
            format!("{order},{},{item},{units},{price}.01,1\n", ["", "ann", "bob"][order as usize % 3])
        };
        let lines: String = lines.iter().map(line).collect();
        let file = format!("order,customer,item,qty,unit price,unit cost\n9,,a,1,1,1\n{lines}");
        prop_assert!(inspect_text(file, &ReadOptions::default()).is_ok());
    }

    #[test]
    fn fields_are_those_that_the_csv_crate_finds(
        items in prop::collection::vec(("[ab][ab\",\n ]{0,70}[ab]", any::<bool>()), 1..12),
    ) {
        let field = |(item, is_bare): &(String, bool)| match is_bare {
            true => item.replace([',', '\n'], ""),
            false => format!("\"{}\"", item.replace('"', "\"\"")),
        };
        let rows: String = items.iter().map(|item| format!("1,{}\n", field(item))).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("order,item\n{rows}")).unwrap();
        let records = csv::Reader::from_path(&file).unwrap().into_records();
        let expected: std::collections::BTreeSet<_> = records.map(|it| it.unwrap()[1].to_owned()).collect();

        let control = Control::default();
        let options = ReadOptions { layout: Some(profset::read::Layout::Lines), ..ReadOptions::default() };
        let shop = Shop::read(Input::Paths(vec![file.path().into()]), &options, &control).unwrap();
        let table = shop.run(&profset::analysis::items::ItemsOptions::default(), &control).unwrap();
        let found = table.records().map(|row| row["item"].as_str().unwrap().to_owned()).collect();
        prop_assert_eq!(expected, found);
    }
}
