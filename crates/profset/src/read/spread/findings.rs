//! What reading one part finds out about the whole input.

use std::collections::BTreeMap;

use profset_core::spread::Merge;
use serde::{Deserialize, Serialize};

use crate::Money;
use crate::read::DateOrder;
use crate::read::build::Listing;
use crate::read::values::Cell;
use crate::shop::Ledger;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Findings {
    /// Each id, name and category that occur together, and how often.
    pub listings: BTreeMap<[Value; 3], u64>,
    /// What an option needs and no part so far has, with the rest of its message.
    pub lacking: BTreeMap<String, String>,
    /// The units sold of each product, by its key.
    pub quantities: BTreeMap<String, Money>,
    /// The baskets of each virtual item.
    pub virtual_items: BTreeMap<String, u64>,
    /// The number of customers in each part.
    pub customers: BTreeMap<u32, u64>,
    pub rows: u64,
    pub utility: Money,
    pub aside: Ledger,
    pub has_times: bool,
    pub date_orders: Vec<DateOrder>,
    /// Those of the lowest part that has any, with its number.
    pub warnings: Option<(u32, Vec<String>)>,
}

impl Findings {
    pub fn take_listings(&mut self, listings: &[Listing<'_>]) {
        for &Listing { id, name, category, uses } in listings {
            *self.listings.entry([id, name, category].map(Value::from)).or_default() += uses;
        }
    }
}

impl Merge for Findings {
    fn merge(&mut self, other: Self) {
        fn add<K: Ord, V: Merge + Default>(sums: &mut BTreeMap<K, V>, more: BTreeMap<K, V>) {
            more.into_iter().for_each(|(key, more)| sums.entry(key).or_default().merge(more));
        }
        add(&mut self.listings, other.listings);
        add(&mut self.quantities, other.quantities);
        add(&mut self.virtual_items, other.virtual_items);
        add(&mut self.customers, other.customers);
        self.lacking.retain(|cause, _| other.lacking.contains_key(cause));
        self.rows += other.rows;
        self.utility.merge(other.utility);
        self.aside.absorb(&other.aside);
        self.has_times |= other.has_times;
        self.date_orders.extend(other.date_orders);
        self.date_orders.dedup();
        self.warnings = self.warnings.take().into_iter().chain(other.warnings).min();
    }
}

/// A [`Cell`] that owns its text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Value {
    Blank,
    Text(String),
    Int(i64),
    FloatBits(u64),
    Time(i64),
}

impl From<Cell<'_>> for Value {
    fn from(cell: Cell<'_>) -> Self {
        match cell {
            Cell::Blank => Self::Blank,
            Cell::Text(_) => Self::Text(cell.text().into()),
            Cell::Int(number) => Self::Int(number),
            Cell::Float(number) => Self::FloatBits(number.to_bits()),
            Cell::Time(time) => Self::Time(time),
        }
    }
}

impl Value {
    pub fn cell(&self) -> Cell<'_> {
        match *self {
            Self::Blank => Cell::Blank,
            Self::Text(ref text) => Cell::Text(text.as_bytes()),
            Self::Int(number) => Cell::Int(number),
            Self::FloatBits(bits) => Cell::Float(f64::from_bits(bits)),
            Self::Time(time) => Cell::Time(time),
        }
    }
}
