//! Running analyses for a report. Each is run from the words of its command, so that the command
//! which the report prints is the one that gave its figures.

use std::rc::Rc;

use clap::{FromArgMatches, Subcommand};
use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::content::{Column, Kind, Method, Section};
use super::products::{Products, mapped, plain_text};
use super::wording::{Wording, shell_word};
use crate::table::{cell, cell_text};
use crate::{Control, Error, Request, Result, Shop, Summary, Table};

/// What the sections share.
pub(super) struct Inquiry<'a> {
    pub control: &'a Control,
    pub wording: Wording,
    pub products: Products,
    /// One for each analysis run so far.
    pub methods: Vec<Method>,
}

/// A shop whose items are products, or categories.
pub(super) struct Level<'a> {
    pub shop: &'a Shop,
    /// What one item is called.
    pub noun: &'static str,
    /// The answer of `items`, most bought first.
    pub items: Answer,
    /// The rows of `items` that are neither fees nor virtual.
    pub for_sale: Vec<usize>,
}

impl<'a> Level<'a> {
    pub(super) fn new(shop: &'a Shop, items: Answer) -> Self {
        let noun = if shop.reading.is_by_category { "category" } else { "product" };
        let others = shop.no_products(&[]).into_iter();
        let others: HashSet<_> =
            others.map(|it| cell_text(&shop.catalog.ids, it as usize)).collect();
        let ids = items.values("item");
        let for_sale = (0..ids.len()).filter(|&row| !others.contains(&plain_text(&ids[row])));
        Self { shop, noun, for_sale: for_sale.collect(), items }
    }
}

/// An answer, or the sentence that says why an analysis was too large to give one.
pub(super) type Reply = Result<Answer, String>;

impl Section {
    /// The answer, if there is one. Otherwise the section says why not.
    pub(super) fn accept<A>(&mut self, reply: Result<A, impl Into<String>>) -> Option<A> {
        reply.map_err(|refusal| self.aside(refusal)).ok()
    }
}

impl Inquiry<'_> {
    /// Lists a shop's items, so that later answers can point to them.
    pub(super) fn items(&mut self, shop: &Shop) -> Result<Answer> {
        let title = if shop.reading.is_by_category { "Categories" } else { "Products" };
        let mut items = self.run(shop, title, ["items", "--sort", "count"])?;
        let columns = ["item", "name", "category"].map(|name| items.values(name));
        items.places = Rc::new(self.products.add(columns.each_ref().map(Vec::as_slice)));
        Ok(items)
    }

    /// The answer of `inspect`.
    pub(super) fn inspect(&mut self, shop: &Shop) -> Result<Answer> {
        self.run(shop, "Reading the file", ["inspect"])
    }

    /// Runs a command, whose words hold no spaces. `title` names it among the methods.
    pub(super) fn ask(&mut self, level: &Level<'_>, title: &str, command: &str) -> Result<Reply> {
        self.ask_in_words(level, title, command.split(' '))
    }

    pub(super) fn ask_in_words<'w>(
        &mut self,
        level: &Level<'_>,
        title: &str,
        words: impl IntoIterator<Item = &'w str>,
    ) -> Result<Reply> {
        let words: Vec<_> = words.into_iter().collect();
        match self.run(level.shop, title, words.iter().copied()) {
            Ok(answer) => Ok(Ok(Answer { places: level.items.places.clone(), ..answer })),
            // What a report holds must not depend on the memory that happened to be free.
            Err(Error::TooLarge(cause)) if !self.control.lacked_memory() => {
                let command = words[0];
                Ok(Err(format!(
                    "“{title}” is left out as too large. profset {command} says: {cause}."
                )))
            }
            Err(error) => Err(error),
        }
    }

    fn run<'w>(
        &mut self,
        shop: &Shop,
        title: &str,
        words: impl IntoIterator<Item = &'w str>,
    ) -> Result<Answer> {
        let words: Vec<_> = words.into_iter().collect();
        let commands = Request::augment_subcommands(clap::Command::new("profset"));
        let request = (commands.no_binary_name(true).try_get_matches_from(&words))
            .and_then(|matches| Request::from_arg_matches(&matches))
            .map_err(|error| Error::Usage(error.to_string().replace("error: ", "")))?;
        let table = shop.run(&request, self.control)?;

        let input = shop.command_words();
        let input = input.iter().map(String::as_str);
        let all = ["profset", words[0]].into_iter().chain(input).chain(words[1..].iter().copied());
        self.methods.push(Method {
            title: title.into(),
            notes: table.summary().notes().into(),
            command: Vec::from_iter(all.map(shell_word)).join(" "),
        });
        Ok(Answer { table, places: Rc::default() })
    }
}

/// The result of one analysis. A column that it lacks has no values.
pub(super) struct Answer {
    table: Table,
    /// The place of each item's id among the report's products.
    places: Rc<HashMap<String, usize>>,
}

impl Answer {
    pub(super) fn len(&self) -> usize {
        self.table.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    pub(super) fn summary(&self) -> &Summary {
        self.table.summary()
    }

    /// A fact of the summary, or null.
    pub(super) fn fact(&self, key: &str) -> &Value {
        self.summary().get(key).unwrap_or(&Value::Null)
    }

    pub(super) fn values(&self, name: &str) -> Vec<Value> {
        let columns = self.table.batches().iter().filter_map(|batch| batch.column_by_name(name));
        columns.flat_map(|column| (0..column.len()).map(|row| cell(column, row))).collect()
    }

    pub(super) fn numbers(&self, name: &str) -> Vec<f64> {
        self.values(name).iter().map(number).collect()
    }

    /// A column of item ids as places among the report's products.
    pub(super) fn products(&self, name: &str) -> Vec<Value> {
        self.values(name).iter().map(|ids| self.placed(ids)).collect()
    }

    /// Item ids as places among the report's products.
    pub(super) fn placed(&self, ids: &Value) -> Value {
        mapped(ids, &mut |id| self.places.get(&plain_text(id)).copied().into())
    }

    /// One of its columns, for a table of the report.
    pub(super) fn column(
        &self,
        name: &'static str,
        label: impl Into<String>,
        kind: Kind,
    ) -> Column {
        let values = if kind.holds_products() { self.products(name) } else { self.values(name) };
        Column::new(name, label, kind, values)
    }
}

/// A cell or a fact as a number, where null counts as 0.
pub(super) fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_default()
}

#[test]
fn a_refusal_becomes_a_line_of_its_section() {
    let control = &Control::default();
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/receipts.csv");
    let input = crate::Input::Paths(vec![example.into()]);
    let shop = Shop::read(input, &Default::default(), control).unwrap();
    let wording = Wording { utility: shop.utility, currency: String::new() };
    let mut inquiry = Inquiry { control, wording, products: Products::default(), methods: vec![] };
    let level = Level::new(&shop, inquiry.items(&shop).unwrap());
    let mut ask = || inquiry.ask(&level, "Sets", "itemsets --min-count 50 --max-rows 2");

    let mut section = Section::new("sets", "Sets");
    assert!(section.accept(ask().unwrap()).is_none());
    let [super::content::Block::Aside(line)] = &section.blocks[..] else { panic!("no line") };
    assert!(line.contains("“Sets” is left out") && line.contains("more than 2 rows"), "{line}");

    control.require_memory(u64::MAX, "a test").unwrap_err();
    assert!(ask().is_err(), "a lack of memory ends the report");
}
