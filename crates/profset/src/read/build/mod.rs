//! The last steps that all inputs share: the catalog, and baskets in order.

mod entries;
mod fees;
mod inventory;
mod order;

pub(crate) use entries::Entries;
pub(crate) use inventory::{Inventory, Listing, kept_labels};
