//! Sequential patterns: what the same customers buy on one visit after another.
//!
//! One depth-first [`Search`] grows patterns an item at a time. Without time limits it keeps only
//! what is left of each history, or looks it up in bitsets where histories are long and items few.
//! With them, it keeps every place where the pattern can end.

mod closure;
mod follow_ups;
mod grid;
mod histories;
pub(crate) mod jobs;
mod occurrences;
#[cfg(feature = "oracles")]
pub mod oracle;
mod pattern;
mod popularity;
mod questions;
mod search;
mod suffixes;
mod tally;
mod timing;
mod tracer;

pub use follow_ups::{FollowUp, FollowUps, follow_ups};
pub use histories::Histories;
pub use pattern::Pattern;
pub use questions::{StepBuyers, count, first_found, last_steps, who_is_due};
pub use search::{Scratch, Search, Sink};
pub use timing::Timing;
pub use tracer::{Due, LastStep, Tracer};

use serde::{Deserialize, Serialize};

use crate::Item;

/// Which patterns are wanted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Query {
    /// Keep only patterns to which no item can be added without losing a customer, whatever
    /// `max_len` is.
    pub closed: bool,
    /// The fewest customers who must hold a pattern.
    pub min_count: u32,
    /// The fewest items, over all steps.
    pub min_len: usize,
    /// The most items, over all steps.
    pub max_len: usize,
    /// Items that every pattern holds.
    pub containing: Vec<Item>,
    /// How far apart the steps may be.
    pub timing: Timing,
}

impl Query {
    /// Every pattern of at least `min_count` customers.
    pub fn frequent(min_count: u32) -> Self {
        Self {
            closed: false,
            min_count,
            min_len: 1,
            max_len: usize::MAX,
            containing: Vec::new(),
            timing: Timing::ANY,
        }
    }

    /// The same query at another threshold.
    pub fn at(&self, min_count: u32) -> Self {
        Self { min_count, ..self.clone() }
    }
}
