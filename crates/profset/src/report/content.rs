//! What a report holds, apart from how it is written.

use serde::Serialize;
use serde_json::Value;

use super::products::Products;
use super::wording::Wording;

pub(super) struct Report {
    pub title: String,
    pub subtitle: String,
    /// A label and a figure for each headline number.
    pub figures: Vec<(String, String)>,
    pub sections: Vec<Section>,
    pub products: Products,
    pub wording: Wording,
}

impl Report {
    /// Each finding, with the section that backs it.
    pub(super) fn findings(&self) -> impl Iterator<Item = (&Section, &Card)> {
        self.sections.iter().flat_map(|s| s.findings.iter().map(move |finding| (s, finding)))
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.sections.iter().flat_map(|section| &section.blocks)
    }

    /// Every table, in the order of the page.
    pub(super) fn listings(&self) -> impl Iterator<Item = &Listing> {
        self.blocks().filter_map(|block| match block {
            Block::Listing(listing) => Some(listing),
            _ => None,
        })
    }
}

pub(super) struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub blocks: Vec<Block>,
    /// What the top of the report says of this section.
    pub findings: Vec<Card>,
}

impl Section {
    pub(super) fn new(id: &'static str, title: &'static str) -> Self {
        Self { id, title, blocks: Vec::new(), findings: Vec::new() }
    }

    pub(super) fn say(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    /// Tells of a limit, or of a part that is missing and what would bring it.
    pub(super) fn aside(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Aside(text.into()));
    }

    pub(super) fn finding(&mut self, title: impl Into<String>, text: String) {
        self.findings.push(Card { title: title.into(), text });
    }

    pub(super) fn chart(&mut self, chart: Chart) {
        self.blocks.push(Block::Chart(chart));
    }

    /// Adds a table, unless it has no rows.
    pub(super) fn list(&mut self, listing: Listing) {
        self.blocks.extend((listing.len() > 0).then_some(Block::Listing(listing)));
    }
}

pub(super) enum Block {
    Text(String),
    Aside(String),
    Cards(Vec<Card>),
    Chart(Chart),
    Listing(Listing),
    LookUp,
    Methods(Vec<Method>),
}

pub(super) struct Card {
    pub title: String,
    pub text: String,
}

/// A picture of one of the tables.
pub(super) struct Chart {
    /// Its name in page/script/main.js.
    pub drawing: &'static str,
    pub table: &'static str,
    pub title: String,
    pub caption: String,
    /// Named numbers to draw lines at.
    pub marks: Value,
}

impl Chart {
    pub(super) fn new(
        drawing: &'static str,
        table: &'static str,
        title: impl Into<String>,
        caption: impl Into<String>,
    ) -> Self {
        let marks = Value::Object(Default::default());
        Self { drawing, table, title: title.into(), caption: caption.into(), marks }
    }
}

/// How one table was made.
pub(super) struct Method {
    pub title: String,
    pub notes: Vec<String>,
    pub command: String,
}

/// A table.
pub(super) struct Listing {
    /// Also the name of its download and of its sheet.
    pub id: &'static str,
    pub title: String,
    pub caption: String,
    pub columns: Vec<Column>,
    /// Whether the page shows it only on request, since a chart says the same.
    pub folded: bool,
}

impl Listing {
    /// A table of those `columns` that the data has.
    pub(super) fn new(
        id: &'static str,
        title: impl Into<String>,
        caption: impl Into<String>,
        columns: impl IntoIterator<Item = Column>,
    ) -> Self {
        let filled = |column: &Column| column.values.iter().any(|value| !value.is_null());
        let columns = columns.into_iter().filter(filled).collect();
        Self { id, title: title.into(), caption: caption.into(), columns, folded: false }
    }

    pub(super) fn folded(self) -> Self {
        Self { folded: true, ..self }
    }

    /// Keeps only `rows`, in that order.
    pub(super) fn with_rows(mut self, rows: &[usize]) -> Self {
        for Column { values, .. } in &mut self.columns {
            *values = rows.iter().map(|&row| values[row].take()).collect();
        }
        self
    }

    pub(super) fn len(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }

    /// The shown headings that need explaining, each with its meaning.
    pub(super) fn terms(&self) -> impl Iterator<Item = (&str, &str)> {
        let explained = self.columns.iter().filter(|c| !c.hidden && !c.meaning.is_empty());
        explained.map(|column| (&*column.label, &*column.meaning))
    }
}

pub(super) struct Column {
    /// How charts find it.
    pub key: &'static str,
    pub label: String,
    pub kind: Kind,
    pub meaning: String,
    /// Whether the page leaves it to the download.
    pub hidden: bool,
    /// A product is its place in [`Products`].
    pub values: Vec<Value>,
}

impl Column {
    pub(super) fn new(
        key: &'static str,
        label: impl Into<String>,
        kind: Kind,
        values: impl IntoIterator<Item = impl Into<Value>>,
    ) -> Self {
        let values = values.into_iter().map(Into::into).collect();
        Self { key, label: label.into(), kind, meaning: String::new(), hidden: false, values }
    }

    pub(super) fn meaning(self, meaning: impl Into<String>) -> Self {
        Self { meaning: meaning.into(), ..self }
    }

    pub(super) fn hidden(self) -> Self {
        Self { hidden: true, ..self }
    }

    /// Empties it unless `wanted`, so that [`Listing::new`] leaves it out.
    pub(super) fn only_if(self, wanted: bool) -> Self {
        if wanted { self } else { Self { values: Vec::new(), ..self } }
    }
}

/// What a column's cells are.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Product,
    /// Products that share a basket.
    Products,
    Text,
    Count,
    /// Profit, revenue or units.
    Amount,
    /// An amount to the cent, where a sum must be seen to add up.
    Exact,
    Share,
    /// A share with its sign.
    Change,
    /// A ratio.
    Times,
}

impl Kind {
    pub(super) fn holds_products(self) -> bool {
        matches!(self, Self::Product | Self::Products)
    }
}
