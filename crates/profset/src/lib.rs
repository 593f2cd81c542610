//! Market basket analysis that counts money.
//!
//! Read receipts into a [`Shop`], then run an [`Analysis`] on it. Each analysis is an options
//! struct whose fields are the options of the command line.

pub mod analysis;
pub mod read;
pub mod report;
pub mod sample;
pub mod write;

mod shop;
mod table;
mod text;
mod threads;

pub use analysis::{Analysis, Request};
pub use profset_core::{Control, Error, Money, Progress, Result, Share};
pub use read::{Input, ReadOptions};
pub use shop::{Catalog, Shop, UtilityKind};
pub use table::{Rows, Summary, Table};
pub use text::printable;
pub use threads::thread_pool;
