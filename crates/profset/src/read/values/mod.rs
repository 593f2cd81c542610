//! Single values: cells, and the numbers, dates, labels and names in them.

mod cell;
pub(crate) mod date;
mod labels;
pub(crate) mod list;
pub(crate) mod names;
pub(crate) mod number;
mod tuples;

pub(crate) use cell::Cell;
pub(crate) use labels::{Labels, Matching, NO_LABEL};
pub(crate) use number::flag;
pub(crate) use tuples::Tuples;
