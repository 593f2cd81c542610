//! The algorithms of profset, on baskets of numbered items. Nothing here knows files, Arrow or
//! Python; most programs want the `profset` crate.

pub mod assortment;
pub mod chance;
pub mod compare;
pub mod items;
pub mod itemsets;
pub mod parallel;
pub mod recommend;
pub mod rules;
pub mod sequences;
pub mod spread;
pub mod utility;

mod baskets;
mod bits;
mod control;
mod error;
mod lists;
mod moments;
mod money;
mod share;

pub use baskets::{Baskets, Customer, Item, NO_TIME, NOBODY, Time};
pub use bits::mix;
pub use control::{Control, Progress};
pub use error::{Error, Result};
pub use lists::Lists;
pub use moments::Moments;
pub use money::Money;
pub use share::Share;
