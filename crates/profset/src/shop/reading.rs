//! How a shop was read: what was chosen and why, and where every row and amount went.

use std::sync::Arc;

use arrow_array::ArrayRef;
use profset_core::Item;

use super::{Ledger, Shop};
use crate::read::spread::Findings;
use crate::read::{DateOrder, Layout, Origin, word};
use crate::spread::Site;
use crate::text::{counted, thousands};
use crate::{Error, Money, Result};

#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub layout: Layout,
    /// The format, as a person would call it.
    pub format: String,
    pub choices: Vec<Choice>,
    /// The columns that have no role.
    pub unused: Vec<String>,
    /// The rows and the utility of the whole input.
    pub rows: u64,
    pub utility: Money,
    pub aside: Ledger,
    /// Items that look like fees, whether or not the user keeps them.
    pub suspects: Vec<Item>,
    /// Sentences for `inspect`.
    pub notes: Vec<String>,
    /// Sentences for every command, because a number may not be what the user expects.
    pub warnings: Vec<String>,
    pub date_order: Option<DateOrder>,
    pub is_by_category: bool,
    pub origin: Arc<Origin>,
    /// Present while one part of a larger input is read.
    pub part: Option<Findings>,
}

/// The column or columns that have a role.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Choice {
    pub role: String,
    pub column: String,
    pub why: String,
}

impl Reading {
    pub fn new(layout: Layout, rows: u64, utility: Money, aside: Ledger) -> Self {
        Self {
            layout,
            format: "lists in memory".into(),
            choices: Vec::new(),
            unused: Vec::new(),
            rows,
            utility,
            aside,
            suspects: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
            date_order: None,
            is_by_category: false,
            origin: Arc::default(),
            part: None,
        }
    }

    /// Refuses an input in which something was not found. One part of it only takes note, since
    /// another part may have it.
    pub fn lacks(&mut self, cause: String, advice: String) -> Result<()> {
        let Some(part) = &mut self.part else { return Err(Error::Input(cause + &advice)) };
        part.lacking.insert(cause, advice);
        Ok(())
    }

    /// The utility that is analysed, by the books rather than by the baskets.
    fn analysed(&self) -> Money {
        self.utility - self.aside.entries().map(|(.., utility)| utility).sum()
    }
}

impl Shop {
    /// How the input was read, in two lines, and then any warnings.
    pub fn reading_notes(&self) -> Vec<String> {
        let Self { baskets, reading, .. } = self;
        let roles =
            reading.choices.iter().map(|it| format!("{} {}", it.role.replace('_', " "), it.column));
        let roles = roles.collect::<Vec<_>>().join(", ");
        let roles = if roles.is_empty() { roles } else { format!(": {roles}") };
        let read =
            format!("Read {} as {}{roles}.", counted(reading.rows, "row"), word(reading.layout));
        let mut found = vec![
            counted(baskets.overall().basket_count(), "basket"),
            counted(
                baskets.product_count(),
                if reading.is_by_category { "category" } else { "item" },
            ),
        ];
        let customers = |ids: &ArrayRef| self.site().map_or(ids.len(), Site::customer_count);
        found.extend(self.customers.as_ref().map(|ids| counted(customers(ids), "customer")));
        found.push(format!("{} {}", self.utility.name(), thousands(reading.analysed())));
        let aside =
            reading.aside.listing().map_or(String::new(), |it| format!(" Set aside: {it}."));
        [read, format!("{}.{aside}", found.join(", "))]
            .into_iter()
            .chain(reading.warnings.clone())
            .collect()
    }
}
