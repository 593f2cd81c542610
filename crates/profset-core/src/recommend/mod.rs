//! What to offer next, for a cart or a customer.
//!
//! Each item of a cart votes for the items that share its baskets more often than chance would have
//! it, and popularity adds a vote of its own. docs/recommend.md gives the formulas.

mod adviser;
mod evaluation;
mod model;

pub use adviser::{Adviser, Novelty, Offer, Ranking, Reason, Wanted};
pub use evaluation::{Evaluation, Method, Outcome, evaluate};
pub use model::Model;

use crate::{Baskets, Lists, NO_TIME, NOBODY, Time};

/// The baskets of each customer, ascending.
pub fn baskets_by_customer(baskets: &Baskets) -> Lists<u32> {
    let owned = (0..).zip(baskets.customers().unwrap_or(&[])).filter(|own| *own.1 != NOBODY);
    Lists::grouped(baskets.customer_count(), owned.map(|(basket, &owner)| (owner as usize, basket)))
}

/// How much a purchase still counts.
#[derive(Clone, Copy, Debug)]
struct Recency {
    /// The latest time of the data, if its times are dates.
    now: Option<Time>,
}

impl Recency {
    const HALF_LIFE: f64 = 30.0 * 86_400.0;

    /// What even the oldest purchase counts for. Today's counts for one more.
    const FLOOR: f64 = 0.2;

    fn weight(self, time: Time) -> f64 {
        match self.now {
            Some(now) if time != NO_TIME => {
                Self::FLOOR + (-((now - time) as f64) / Self::HALF_LIFE).exp2()
            }
            Some(_) => Self::FLOOR,
            None => 1.0,
        }
    }
}
