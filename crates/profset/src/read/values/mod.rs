//! Single values: cells, and the numbers, dates, labels and names in them.

pub(crate) mod bits;
mod cell;
pub(crate) mod date;
mod dictionary;
mod labels;
pub(crate) mod list;
pub(crate) mod names;
pub(crate) mod number;
mod span;
mod tuples;
mod word;

pub(crate) use cell::Cell;
pub(crate) use dictionary::{BLANK, Dictionary, renumber};
pub(crate) use labels::{Labels, Matching, NO_LABEL, without_decimals};
pub(crate) use number::{flag, is_binary};
pub(crate) use tuples::Tuples;
pub(crate) use word::{Word, Words, short_text};
