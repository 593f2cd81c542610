//! Reading an input that is spread over many machines.
//!
//! The plan is made once, from a sample. `routing` brings each customer's lines into one part,
//! where the usual reader nets and groups them. Each part's `findings` tell of its items, and
//! together they give the catalog, by which the parts are then renumbered.

mod findings;
mod recipe;
mod routing;
mod whole;

pub(crate) use findings::Findings;
pub use recipe::{Column, ColumnKind};
pub(crate) use recipe::{Planned, Recipe};
pub(crate) use routing::Routing;
pub(crate) use whole::{Numbering, OwnPart};
