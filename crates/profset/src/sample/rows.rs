//! A shift's receipts as rows.

use std::io::Write;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray, TimestampMillisecondArray};
use chrono::NaiveTime;

use super::calendar::date;
use super::range::Product;
use super::till::{STORES, Shift};
use crate::table::batch;
use crate::table::columns::{measures, texts};
use crate::{Error, Result};

pub(super) const HEADERS: [&str; 10] = [
    "receipt_id",
    "date",
    "store",
    "customer_id",
    "product_id",
    "product_name",
    "category",
    "quantity",
    "unit_price",
    "unit_cost",
];

fn customer_id(customer: u32) -> String {
    format!("C{}", 1001 + customer)
}

pub(super) fn as_batch(shift: &Shift, products: &[Product]) -> Result<RecordBatch> {
    let rows =
        || shift.receipts().flat_map(|(receipt, lines)| lines.iter().map(move |l| (receipt, l)));
    let sold = || rows().map(|(_, line)| &products[line.product]);
    let midnight = date(shift.day).and_time(NaiveTime::MIN).and_utc().timestamp();
    let times = rows().map(|(receipt, _)| (midnight + i64::from(receipt.second)) * 1000);
    let columns: [ArrayRef; 10] = [
        Arc::new(Int64Array::from_iter_values(rows().map(|(receipt, _)| receipt.number as i64))),
        Arc::new(TimestampMillisecondArray::from_iter_values(Vec::from_iter(times))),
        texts("", Vec::from_iter(rows().map(|(receipt, _)| STORES[receipt.store]))).1,
        Arc::new(StringArray::from_iter(rows().map(|(r, _)| r.customer.map(customer_id)))),
        texts("", Vec::from_iter(sold().map(|product| &product.id))).1,
        texts("", Vec::from_iter(sold().map(|product| &product.name))).1,
        texts("", Vec::from_iter(sold().map(|product| product.category))).1,
        Arc::new(Int64Array::from_iter_values(rows().map(|(_, line)| line.quantity.into()))),
        measures("", rows().map(|(_, line)| f64::from(line.price) / 100.0)).1,
        measures("", sold().map(|product| f64::from(product.cost) / 100.0)).1,
    ];
    batch(HEADERS.into_iter().zip(columns))
}

/// CSV from pieces that are formatted once. Nothing in the range needs quotes.
pub(super) struct CsvPieces {
    /// For each product, what stands before the quantity, its usual price, and what follows.
    products: Vec<(String, u32, String, String)>,
}

impl CsvPieces {
    pub(super) fn new(products: &[Product]) -> Self {
        let pieces = |Product { id, name, category, price, cost, .. }: &Product| {
            (format!("{id},{name},{category},"), *price, cents(*price), cents(*cost) + "\n")
        };
        Self { products: products.iter().map(pieces).collect() }
    }

    pub(super) fn text(&self, shift: &Shift) -> Result<Vec<u8>> {
        let mut text = Vec::with_capacity(shift.lines.len() * 110);
        let (day, mut lead) = (date(shift.day).to_string(), Vec::new());
        for (receipt, lines) in shift.receipts() {
            let (number, store, at) = (receipt.number, STORES[receipt.store], receipt.second);
            let (hour, minute, second) = (at / 3600, at / 60 % 60, at % 60);
            let customer = receipt.customer.map(customer_id).unwrap_or_default();
            lead.clear();
            write!(lead, "{number},{day} {hour:02}:{minute:02}:{second:02},{store},{customer},")
                .map_err(Error::internal)?;
            for line in lines {
                let (product, usual_price, price, cost) = &self.products[line.product];
                text.extend_from_slice(&lead);
                text.extend_from_slice(product.as_bytes());
                text.extend_from_slice(itoa::Buffer::new().format(line.quantity).as_bytes());
                if line.price == *usual_price {
                    text.extend_from_slice(price.as_bytes());
                } else {
                    text.extend_from_slice(cents(line.price).as_bytes());
                }
                text.extend_from_slice(cost.as_bytes());
            }
        }
        Ok(text)
    }
}

/// An amount after its comma.
fn cents(amount: u32) -> String {
    format!(",{}.{:02}", amount / 100, amount % 100)
}
