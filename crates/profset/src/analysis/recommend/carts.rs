//! Carts as users give them.

use std::path::Path;

use foldhash::HashMap;
use profset_core::{Item, Lists};

use crate::read::Document;
use crate::table::cell_text;
use crate::text::{counted, did_you_mean, folded};
use crate::{Catalog, Control, Error, Result, Summary};

/// Finds items by id or name, without a search.
#[derive(Debug)]
pub(super) struct ItemIndex {
    /// For the ids and then the names: each label as it stands, and folded.
    columns: Vec<[HashMap<String, Item>; 2]>,
}

impl ItemIndex {
    pub(super) fn new(catalog: &Catalog) -> Self {
        // Of two items with one name, the later stays: the one that sells more.
        let mut items = Vec::from_iter((0..catalog.ids.len()).rev());
        items.sort_by_key(|&item| catalog.quantities[item]);
        let columns = std::iter::once(&catalog.ids).chain(&catalog.names).map(|labels| {
            let texts: Vec<_> =
                items.iter().map(|&it| (cell_text(labels, it), it as Item)).collect();
            let alike = texts.iter().map(|(text, item)| (folded(text), *item)).collect();
            [texts.into_iter().collect(), alike]
        });
        Self { columns: columns.collect() }
    }

    fn find(&self, label: &str) -> Option<Item> {
        let mut columns = self.columns.iter();
        columns
            .find_map(|[exact, alike]| exact.get(label).or_else(|| alike.get(&folded(label))))
            .copied()
    }
}

/// The known items of each cart.
#[derive(Default)]
pub(super) struct Carts {
    pub items: Lists<Item>,
    unknown: usize,
    /// The first few labels that are not known.
    examples: Vec<String>,
}

impl Carts {
    pub(super) fn new(
        carts: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>,
        index: &ItemIndex,
    ) -> Self {
        let mut all = Self::default();
        carts.into_iter().for_each(|labels| all.push(labels, index));
        all
    }

    /// Reads one cart from each line that is not empty.
    pub(super) fn read(path: &Path, index: &ItemIndex, control: &Control) -> Result<Self> {
        let (document, mut text) = (Document::open(path, control)?, Vec::new());
        for chunk in document.chunks(1 << 20, None)? {
            text.extend(chunk?.text);
            control.check()?;
        }
        let lines = |separator: u8| {
            let mut format = csv::ReaderBuilder::new();
            format.delimiter(separator).has_headers(false).flexible(true);
            format.from_reader(&text[..]).into_records()
        };
        // Names hold commas and spaces too, so the separator is the one that gives known items.
        let known = |&separator: &u8| {
            let first = lines(separator).take(200).flatten();
            first.map(|line| line.iter().filter_map(|l| index.find(l)).count()).sum::<usize>()
        };
        let separator = b" |\t;,".iter().copied().max_by_key(known).unwrap_or(b',');

        let mut all = Self::default();
        let unreadable = |why: &dyn std::fmt::Display| {
            let name = &document.name;
            Error::Input(format!(
                "{name} {why}; --carts takes CSV with one cart's items on each line"
            ))
        };
        for (place, line) in lines(separator).enumerate() {
            control.check()?;
            let line = line.map_err(|error| unreadable(&format!("cannot be read ({error})")))?;
            if line.iter().any(|label| label.contains('\n')) {
                let number = line.position().map_or(0, csv::Position::line);
                return Err(unreadable(&format!(
                    "has a quote on line {number} that does not close"
                )));
            }
            if place == 0 && line.iter().all(|label| index.find(label).is_none()) {
                let begins = |label: &str, words: &[&str]| {
                    words.iter().any(|w| folded(label).starts_with(w))
                };
                if line.len() > 1 && line.iter().any(|l| begins(l, &["cart", "basket", "order"])) {
                    return Err(unreadable(&"has a column of cart ids"));
                }
                if line.iter().all(|label| begins(label, &["item", "product", "cart", "basket"])) {
                    continue;
                }
            }
            all.push(&line, index);
        }
        match all.items.values() {
            [] => Err(unreadable(&"names no item of the data")),
            _ => Ok(all),
        }
    }

    fn push(&mut self, labels: impl IntoIterator<Item = impl AsRef<str>>, index: &ItemIndex) {
        let mut items = Vec::new();
        for label in labels.into_iter().filter(|label| !label.as_ref().trim().is_empty()) {
            let Some(item) = index.find(label.as_ref()) else {
                if self.examples.len() < 3 && !self.examples.iter().any(|it| it == label.as_ref()) {
                    self.examples.push(label.as_ref().into());
                }
                self.unknown += 1;
                continue;
            };
            items.push(item);
        }
        items.sort_unstable();
        items.dedup();
        self.items.push(items);
    }

    pub(super) fn describe(&self, catalog: &Catalog, summary: &mut Summary) {
        summary.set("unknown_items", self.unknown).note(self.examples.first().map(|first| {
            let names = (0..catalog.ids.len() as Item).map(|item| catalog.name(item));
            let hint = Some(did_you_mean(first, names)).filter(|hint| !hint.is_empty());
            format!(
                "Skipped {} that the data does not hold, such as {}{}",
                counted(self.unknown, "unknown item"),
                Vec::from_iter(self.examples.iter().rev().map(|it| format!("{it:?}"))).join(", "),
                hint.as_deref().unwrap_or(".")
            )
        }));
    }
}
