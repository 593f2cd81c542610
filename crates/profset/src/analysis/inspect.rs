//! Show how the input was read, and reconcile its total.

use std::path::{Path, PathBuf};

use profset_core::{NO_TIME, NOBODY};
use serde_json::{Map, Value, json};

use super::options::RowOptions;
use crate::read::word;
use crate::table::{batch, cell, columns};
use crate::text::{counted, thousands};
use crate::{Analysis, Control, Money, Result, Rows, Shop, Summary};

/// The options of `inspect`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset inspect receipts.csv --save shop.toml")]
pub struct InspectOptions {
    /// Write the inputs and reading options to a .toml file, which every command takes as its input
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

impl Analysis for InspectOptions {
    fn files(&self) -> Vec<&Path> {
        self.save.as_deref().into_iter().collect()
    }

    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        let Shop { baskets, catalog, reading, .. } = shop;
        let total = baskets.total_utility();
        let mut steps = vec![("in the input".to_owned(), reading.rows, reading.utility)];
        steps.extend(
            reading
                .aside
                .entries()
                .map(|(reason, rows, utility)| (format!("less {}", reason.text()), rows, utility)),
        );
        let analysed_rows = reading.rows - reading.aside.rows();
        steps.push(("analysed".into(), analysed_rows, total));

        let mut summary = Summary::default();
        let roles: Map<_, _> =
            reading.choices.iter().map(|it| (it.role.clone(), json!(it.column))).collect();
        let aside = reading.aside.entries().map(|(reason, rows, utility)| {
            json!({"reason": reason.text(), "rows": rows, "utility": utility.to_f64()})
        });
        let (first, last) = period(shop).unzip();
        let nameless =
            baskets.customers().map(|all| all.iter().filter(|&&it| it == NOBODY).count());
        summary
            .set("layout", word(reading.layout))
            .set("format", reading.format.clone())
            .set("columns", roles)
            .set("choices", json!(reading.choices))
            .set("unused_columns", reading.unused.clone())
            .set("rows", reading.rows)
            .set("analysed_rows", analysed_rows)
            .set("baskets", baskets.len())
            .set("items", baskets.product_count())
            .set("virtual_items", baskets.item_count() - baskets.product_count())
            .set("categories", catalog.categories.as_ref().map(|it| it.labels.len()))
            .set("customers", shop.customers.as_ref().map(|all| all.len()))
            .set("baskets_without_customer", nameless)
            .set("first_date", first.clone())
            .set("last_date", last.clone())
            .set("utility", shop.utility.name())
            .set("input_utility", reading.utility.to_f64())
            .set("total_utility", total.to_f64())
            .set("set_aside", aside.collect::<Value>());

        summary.note(format!("The input is {}.", reading.format));
        for choice in &reading.choices {
            summary.note(format!(
                "The {} is {}: {}.",
                choice.role.replace('_', " "),
                choice.column,
                choice.why
            ));
        }
        summary.note(
            (!reading.unused.is_empty())
                .then(|| format!("Not used: {}.", shortened(&reading.unused))),
        );
        summary.note(
            first.zip(last).map(|(first, last)| format!("The baskets run from {first} to {last}.")),
        );
        summary.note(nameless.filter(|&count| count > 0).map(|count| {
            format!(
                "Without a customer, and never linked to each other: {}.",
                counted(count, "basket")
            )
        }));
        reading.notes.iter().for_each(|note| _ = summary.note(note.clone()));
        summary.set("warnings", reading.warnings.clone());
        add_fees(shop, &mut summary);
        if let Some(path) = &self.save {
            shop.save_options(path)?;
            summary.note(format!("Saved {}; give it to any command as the input.", path.display()));
        }

        let table = batch([
            columns::texts("step", steps.iter().map(|step| &step.0)),
            columns::counts("rows", steps.iter().map(|step| step.1 as u32)),
            columns::amounts(shop.utility.name(), steps.iter().map(|step| step.2)),
        ])?;
        rows.put(table, &RowOptions::default())?;
        Ok(summary)
    }
}

/// The first and last day.
fn period(shop: &Shop) -> Option<(String, String)> {
    let times =
        shop.baskets.times().filter(|_| shop.dated)?.iter().filter(|&&time| time != NO_TIME);
    let day =
        |time: &i64| Some(chrono::DateTime::from_timestamp(*time, 0)?.date_naive().to_string());
    day(times.clone().min()?).zip(day(times.max()?))
}

/// Lists what looks like postage or a fee, largest first.
fn add_fees(shop: &Shop, summary: &mut Summary) {
    let mut suspects = shop.reading.suspects.clone();
    let utilities = if suspects.is_empty() { Vec::new() } else { shop.baskets.item_utilities() };
    let utility = |item: u32| -> Money { utilities[item as usize] };
    suspects.sort_by_key(|&item| -utility(item).0.abs());
    let facts = suspects.iter().map(|&item| {
        let id = cell(&shop.catalog.ids, item as usize);
        json!({"item": id, "name": shop.catalog.name(item), "utility": utility(item).to_f64()})
    });
    summary.set("fees", facts.collect::<Value>());
    let names: Vec<_> = suspects
        .iter()
        .map(|&it| format!("{} ({})", shop.catalog.name(it), thousands(utility(it))))
        .collect();
    let fate = match shop.catalog.fees.is_empty() {
        true => "--keep-fees treats them as products",
        false => {
            "They stay in totals; short lists and advice leave them out unless you pass --keep-fees"
        }
    };
    summary.note(
        (!names.is_empty())
            .then(|| format!("Postage, fees or adjustments: {}. {fate}.", shortened(&names))),
    );
}

fn shortened(names: &[String]) -> String {
    const MOST: usize = 12;
    let more = if names.len() > MOST { ", ..." } else { "" };
    format!("{}{more}", names[..names.len().min(MOST)].join(", "))
}
