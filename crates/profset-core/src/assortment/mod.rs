//! Product selection by the generalized PROFSET model (Brijs, Goethals, Swinnen, Vanhoof and Wets).
//!
//! A [`Family`] of sets shares out each basket's utility in an [`Allocation`], which gives a
//! [`Model`]. [`select`] then finds the best items within [`Limits`], and needs no baskets.

mod allocation;
mod curve;
mod explain;
mod export;
pub mod holdout;
mod limits;
mod model;
#[cfg(feature = "oracles")]
pub mod oracle;
mod search;

pub(crate) use allocation::Allocate;
pub use allocation::{Allocation, Family, Method, USUAL_STATES};
pub use curve::{Curve, Point};
pub use explain::{Earnings, Explanation};
pub use export::write_lp;
pub use limits::{Limits, Shelf, Span};
pub use model::{Model, Pick};
pub use search::{Budget, Outcome, Selection, is_feasible, select};
