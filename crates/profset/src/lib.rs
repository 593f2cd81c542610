//! Market basket analysis that counts money.
//!
//! Read receipts into a [`Shop`], then run an [`Analysis`] on it. Each analysis is an options
//! struct whose fields are the options of the command line.
//!
//! ```
//! use profset::analysis::{options::Frequency, rules::RulesOptions};
//! use profset::{Control, Input, ReadOptions, Shop};
//!
//! let control = Control::default();
//! let input = Input::Paths(vec!["../../examples/receipts.csv".into()]);
//! let shop = Shop::read(input, &ReadOptions::default(), &control)?;
//!
//! let frequency = Frequency { min_count: Some(30), ..Frequency::default() };
//! let rules = shop.run(&RulesOptions { frequency, ..RulesOptions::default() }, &control)?;
//! for rule in rules.records().take(3) {
//!     println!("{} → {}", rule["antecedent_names"], rule["consequent_names"]);
//! }
//! # assert!(rules.len() > 3);
//! # Ok::<(), profset::Error>(())
//! ```
//!
//! Work runs on the current rayon pool; [`thread_pool`] makes one with the stack that deep searches
//! need. Another thread can watch or cancel it through the [`Control`].

#![warn(missing_docs)]

pub mod analysis;
pub mod read;
pub mod report;
pub mod sample;
#[doc(hidden)]
pub mod spread;
pub mod write;

mod shop;
mod table;
mod text;
mod threads;

pub use {arrow_array, arrow_schema};

pub use analysis::{Analysis, Request};
pub use profset_core::{Control, Error, Money, Progress, Result, Share};
pub use read::{Input, ReadOptions};
pub use shop::Shop;
pub(crate) use shop::{Catalog, UtilityKind};
pub use table::{Rows, Summary, Table, cell};
pub use text::printable;
pub use threads::thread_pool;
