//! The report as one page. Its prose is HTML; its tables are data that the page's script shows.

use askama::Template;
use foldhash::HashMap;
use serde_json::{Value, json};

use super::content::{Block, Column, Kind, Report};
use super::products::{mapped, plain_text};
use crate::write::Destination;
use crate::{Control, Error, Result};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const STYLES: [&str; 4] = [
    include_str!("page/style/page.css"),
    include_str!("page/style/tables.css"),
    include_str!("page/style/charts.css"),
    include_str!("page/style/print.css"),
];
const ECHARTS: &str = include_str!("page/vendor/echarts.min.js");
const ECHARTS_LICENSES: &str = include_str!("page/vendor/LICENSES.txt");
const SCRIPTS: [&str; 10] = [
    include_str!("page/script/data.js"),
    include_str!("page/script/download.js"),
    include_str!("page/script/tables.js"),
    include_str!("page/script/lookup.js"),
    include_str!("page/script/charts.js"),
    include_str!("page/script/drawings.js"),
    include_str!("page/script/quadrants.js"),
    include_str!("page/script/network.js"),
    include_str!("page/script/matrix.js"),
    include_str!("page/script/main.js"),
];

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    report: &'a Report,
    data: String,
}

pub(super) fn write(report: &Report, to: &mut Destination, control: &Control) -> Result<()> {
    // Without `<`, no text can end the element that holds the data.
    let data = data(report).to_string().replace('<', "\\u003c");
    control.check()?;
    to.put(Page { report, data }.render().map_err(Error::internal)?.as_bytes())
}

/// The `Data` of page/script/types.d.ts. Each product and text is stored once, and only if used.
fn data(report: &Report) -> Value {
    let (mut products, mut texts) = (Numbering::default(), Numbering::default());
    let mut column = |column: &Column| {
        let mut store = |value: &Value| match (column.kind, value.as_u64()) {
            (Kind::Text, _) => texts.number(plain_text(value)).into(),
            (kind, Some(place)) if kind.holds_products() => products.number(place as usize).into(),
            _ => shortened(value),
        };
        let values = Value::from_iter(column.values.iter().map(|cell| mapped(cell, &mut store)));
        let Column { key, label, kind, hidden, .. } = column;
        let mut stored = json!({"key": key, "label": label, "kind": kind, "hidden": hidden});
        stored["values"] = values;
        stored
    };
    let tables = Value::from_iter(report.listings().map(|listing| {
        let mut table = json!({"id": listing.id, "title": listing.title});
        table["columns"] = listing.columns.iter().map(&mut column).collect();
        table
    }));

    let used = || products.in_order.iter().map(|&place| report.products.at(place));
    let mut text = |text: &Option<String>| text.clone().map(|text| texts.number(text));
    let mut data = json!({"currency": report.wording.currency, "products": {}});
    data["products"]["ids"] = used().map(|product| &*product.id).collect();
    data["products"]["names"] = used().map(|product| text(&product.name)).collect();
    data["products"]["categories"] = used().map(|product| text(&product.category)).collect();
    data["texts"] = texts.in_order.into();
    data["tables"] = tables;
    data
}

/// A number without digits past the fourth decimal, where money ends, or the fourth that counts.
fn shortened(value: &Value) -> Value {
    match value.as_f64() {
        Some(number) if number.fract() == 0.0 => (number as i64).into(),
        Some(number) => {
            let scale = 10f64.powi((3 - number.abs().log10().floor() as i32).clamp(4, 15));
            ((number * scale).round() / scale).into()
        }
        None => value.clone(),
    }
}

/// Numbers things as they are first met.
#[derive(Default)]
struct Numbering<T> {
    numbers: HashMap<T, usize>,
    in_order: Vec<T>,
}

impl<T: Clone + Eq + std::hash::Hash> Numbering<T> {
    fn number(&mut self, thing: T) -> usize {
        *self.numbers.entry(thing).or_insert_with_key(|thing| {
            self.in_order.push(thing.clone());
            self.in_order.len() - 1
        })
    }
}
