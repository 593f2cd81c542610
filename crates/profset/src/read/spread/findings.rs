//! What reading one part finds out about the whole input.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::read::build::Listing;
use crate::read::values::Cell;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Findings {
    /// Each id, name and category that occur together, and how often.
    pub listings: BTreeMap<[Value; 3], u64>,
    /// What an option needs and no part so far has, with the rest of its message.
    pub lacking: BTreeMap<String, String>,
}

impl Findings {
    pub fn take_listings(&mut self, listings: &[Listing<'_>]) {
        for &Listing { id, name, category, uses } in listings {
            *self.listings.entry([id, name, category].map(Value::from)).or_default() += uses;
        }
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
