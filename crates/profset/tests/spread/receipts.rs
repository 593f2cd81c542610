//! Made-up receipt lines with all that could go wrong between parts.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, Float64Array, Int64Array, RecordBatch, StringArray, TimestampSecondArray,
};
use rand::{RngExt, SeedableRng};

#[derive(Clone, Copy)]
pub struct Size {
    pub baskets: usize,
    pub items: u32,
    pub customers: i64,
}

struct Line {
    order: i64,
    customer: Option<i64>,
    item: u32,
    quantity: i64,
    cost: f64,
}

/// There are losses, returns in later baskets, baskets of nobody, customers named on one line only,
/// spellings, and a name that one line alone has. Past ten items, 10 brings 11, those two bring 12,
/// 13 and 14 avoid each other, and 15 is followed by 16.
pub fn receipts(seed: u64, size: Size) -> RecordBatch {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
    let (mut lines, mut last) = (Vec::<Line>::new(), vec![Vec::new(); size.customers as usize]);
    for order in 0..size.baskets as i64 {
        let customer = random.random_bool(0.85).then(|| random.random_range(0..size.customers));
        let usual = (3.0 / f64::from(size.items)).max(if size.baskets < 200 { 0.35 } else { 0.0 });
        let mut items: Vec<_> = (0..size.items).filter(|_| random.random_bool(usual)).collect();
        let before = customer.map_or(Vec::new(), |it| last[it as usize].clone());
        if size.items > 20 {
            let mut add = |item, chance| {
                if random.random_bool(chance) && !items.contains(&item) {
                    items.push(item)
                }
            };
            let extra = order % 6;
            add(10, if extra < 2 { 0.9 } else { 0.0 });
            add(11, if extra == 0 || extra == 2 { 0.9 } else { 0.0 });
            add(12, if extra == 0 { 0.9 } else { 0.0 });
            add(13 + (order % 2) as u32, 0.6);
            add(16, if before.contains(&15) { 1.0 } else { 0.0 });
            add(17 + (order % 40) as u32 / 20, f64::from(order % 20 == 0));
            add(19, f64::from(order % 40 == 0));
            items.retain(|&item| item != 16 || before.contains(&15));
        }
        for (at, &item) in items.iter().enumerate() {
            let customer = customer.filter(|_| at == 0 || order % 4 > 0);
            let (quantity, cost) =
                (random.random_range(1..4), f64::from(random.random_range(1..7)));
            lines.push(Line { order, customer, item, quantity, cost });
        }
        if let Some(&item) = before.first().filter(|_| order % 5 == 0) {
            lines.push(Line { order, customer, item, quantity: -1, cost: 2.0 });
        }
        customer.into_iter().for_each(|it| last[it as usize].clone_from(&items));
    }

    let texts = |text: &dyn Fn(usize, &Line) -> String| -> ArrayRef {
        Arc::new(StringArray::from_iter_values(lines.iter().enumerate().map(|it| text(it.0, it.1))))
    };
    let amounts = |amount: fn(&Line) -> f64| -> ArrayRef {
        Arc::new(Float64Array::from_iter_values(
            lines.iter().map(|it| amount(it) * it.quantity as f64),
        ))
    };
    let numbers = |number: fn(&Line) -> Option<i64>| -> ArrayRef {
        Arc::new(Int64Array::from_iter(lines.iter().map(number)))
    };
    let times = lines.iter().map(|line| 1_704_067_200 + line.order * 30_000);
    RecordBatch::try_from_iter([
        ("order_id", numbers(|line| Some(line.order))),
        ("customer_id", numbers(|line| line.customer)),
        ("date", Arc::new(TimestampSecondArray::from_iter_values(times))),
        ("store", texts(&|_, line| if line.order % 9 == 7 { "far" } else { "near" }.into())),
        (
            "sku",
            texts(&|at, line| format!("{}{}", if at % 11 == 3 { "P" } else { "p" }, line.item)),
        ),
        (
            "name",
            texts(&|at, line| {
                if at == 5 { "old".into() } else { format!("Product {}", line.item) }
            }),
        ),
        ("category", texts(&|_, line| format!("c{}", line.item % 4))),
        ("quantity", numbers(|line| Some(line.quantity))),
        ("revenue", amounts(|line| f64::from(line.item % 3 + 4))),
        ("cost", amounts(|line| line.cost)),
    ])
    .unwrap()
}
