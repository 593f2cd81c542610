//! The patterns that the receipts are known to hold.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::calendar::date;
use super::range::{Product, basic_count, place};
use crate::Summary;

/// A product, and those that join it in this share of its baskets.
pub(super) const BUNDLES: [(&str, &[&str], f64); 8] = [
    ("Spaghetti", &["Pasta sauce", "Parmesan"], 0.5),
    ("Tortilla chips", &["Salsa"], 0.6),
    ("Charcoal", &["Beef burgers", "Burger buns", "Firelighters"], 0.6),
    ("Diapers", &["Baby wipes", "Baby lotion"], 0.6),
    ("Gin", &["Tonic water", "Limes"], 0.65),
    ("Pizza dough", &["Mozzarella", "Fresh basil"], 0.55),
    ("Whole milk", &["Cornflakes"], 0.22),
    ("Ground coffee", &["Coffee filters"], 0.45),
];

/// Products that never share a basket.
pub(super) const RIVALS: [[&str; 2]; 2] = [["Cola", "Diet cola"], ["Whole milk", "Oat drink"]];

/// A product, the one that its buyers come back for, and after how many days.
pub(super) const FOLLOW_UPS: [(&str, &str, RangeInclusive<usize>); 3] = [
    ("Hot chili sauce", "Antacid tablets", 2..=12),
    ("Printer", "Printer ink", 14..=28),
    ("Coffee machine", "Descaler", 18..=30),
];

/// The share of buyers who come back for the follow-up.
pub(super) const FOLLOW_UP_SHARE: f64 = 0.7;

/// A price cut that draws buyers from a rival product.
pub(super) struct Promotion {
    pub product: &'static str,
    pub percent_off: u32,
    pub days: RangeInclusive<usize>,
    /// How many times as often the product is picked.
    pub boost: f64,
    pub rival: &'static str,
    pub rival_boost: f64,
}

pub(super) const PROMOTION: Promotion = Promotion {
    product: "Ground coffee",
    percent_off: 20,
    days: 84..=111,
    boost: 4.0,
    rival: "Instant coffee",
    rival_boost: 0.25,
};

/// Lists all of the above, by id and by name.
pub(super) fn describe(products: &[Product], summary: &mut Summary) {
    let id = |name: &str| products[place(name)].id.clone();
    let set = |names: &[&str]| json!({"items": Vec::from_iter(names.iter().map(|n| id(n))), "names": names});
    let bundles = BUNDLES.map(|(lead, partners, _)| [&[lead], partners].concat());
    let follow_ups = FOLLOW_UPS.map(|(first, then, days)| {
        let mut facts = set(&[first, then]);
        facts["days"] = json!([days.start(), days.end()]);
        facts
    });
    let basics = products.iter().take(basic_count());
    let losing: Vec<_> = basics.filter(|p| p.price < p.cost).map(|p| p.name.as_str()).collect();
    let Promotion { product, percent_off, rival, .. } = PROMOTION;
    let [start, end] = [PROMOTION.days.start(), PROMOTION.days.end()].map(|&day| date(day));
    let halo = BUNDLES.iter().find(|bundle| bundle.0 == product).map_or(&[][..], |b| b.1);
    let promotion = json!({
        "item": id(product), "name": product, "percent_off": percent_off,
        "start": start.to_string(), "end": end.to_string(),
        "halo": set(halo), "cannibalised": set(&[rival]),
    });
    let listed = |sets: Vec<String>| sets.join("; ");
    let later = FOLLOW_UPS.map(|(first, then, _)| format!("{first}, then {then}"));
    summary
        .set("bundles", Value::from_iter(bundles.iter().map(|names| set(names))))
        .set("bought_instead", Value::from_iter(RIVALS.iter().map(|names| set(names))))
        .set("follow_ups", Value::from_iter(follow_ups))
        .set("loss_leaders", set(&losing))
        .set("promotion", promotion)
        .note(format!("Bought together: {}.", listed(bundles.map(|b| b.join(" + ")).into())))
        .note(format!("Bought instead: {}.", listed(RIVALS.map(|r| r.join(" or ")).into())))
        .note(format!("Bought later: {}.", listed(later.into())))
        .note(format!("Sold at a loss: {}.", losing.join(", ")))
        .note(format!(
            "Promotion: {percent_off}% off {product} during {start}..{end}, which lifts {} and \
             takes from {rival}.",
            halo.join(" and ")
        ));
}
