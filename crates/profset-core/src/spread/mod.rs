//! Baskets that are spread over many machines.
//!
//! They lie in *parts*, with all of a customer's baskets in one, so whatever adds up over baskets
//! or customers is worked out on each part and merged. A search runs on *groups* instead: each item
//! belongs to one [`Group`], which gets every basket with one of its items, and finds the patterns
//! that one of them leads. Every pattern is found once, with its true count, at any threshold.
//!
//! The machine that asks holds [`Baskets`] with no basket in them. The usual functions take those,
//! and send a [`Task`] [`Elsewhere`], where the same functions run on a part or a group.

mod group;
mod merge;
mod slice;
mod task;
mod totals;

use std::fmt::Debug;
use std::sync::Arc;

pub use group::{Cut, Group, Needs};
pub(crate) use merge::All;
pub use merge::Merge;
pub use slice::{Outline, Slice};
pub(crate) use task::Job;
pub use task::{Task, decoded, encoded};
pub use totals::{Overall, Totals};

use crate::{Baskets, Control, Customer, Error, NO_TIME, NOBODY, Result, Time};

/// The machines that hold the baskets.
pub trait Elsewhere: Debug + Send + Sync {
    /// Runs a task on every part or group, and gives their answers, perhaps [merged](Task::merge).
    fn answers(&self, task: &Task) -> Result<Vec<Vec<u8>>>;

    /// The same, for the baskets [before](Baskets::before) a time.
    fn before(&self, cutoff: Time) -> Arc<dyn Elsewhere>;

    /// Hears the totals of its baskets, which later tasks need.
    fn settle(&self, totals: Arc<Totals>);
}

/// How some baskets relate to all of the data. By default they are all of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    pub totals: Option<Arc<Totals>>,
    pub elsewhere: Option<Arc<dyn Elsewhere>>,
    pub group: Option<Arc<Group>>,
    /// In a group, each basket's size class before it was cut.
    pub classes: Vec<u8>,
    /// In a part or a group, each customer's number in all of the data, ascending.
    pub customers: Vec<Customer>,
}

impl Baskets {
    /// Stands for baskets of an outline that are `elsewhere`.
    pub fn elsewhere(
        outline: Outline,
        elsewhere: Arc<dyn Elsewhere>,
        control: &Control,
    ) -> Result<Self> {
        let mut baskets = outline.baskets(Vec::new(), None, None)?;
        baskets.scope.elsewhere = Some(elsewhere.clone());
        let totals = Arc::new(baskets.ask(&totals::AddUp, control)?.checked()?);
        elsewhere.settle(totals.clone());
        baskets.scope.totals = Some(totals);
        Ok(baskets)
    }

    /// Whether the baskets are on other machines.
    pub fn is_elsewhere(&self) -> bool {
        self.scope.elsewhere.is_some()
    }

    /// The baskets with a time before `cutoff`. Items and customers keep their numbers.
    pub fn before(&self, cutoff: Time, control: &Control) -> Result<Self> {
        if let Some(elsewhere) = &self.scope.elsewhere {
            return Self::elsewhere(Outline::of(self), elsewhere.before(cutoff), control);
        }
        let times = self.times().unwrap_or_default();
        let mut kept = self.filter(|at| times.get(at).is_some_and(|&t| t != NO_TIME && t < cutoff));
        kept.scope.customers.clone_from(&self.scope.customers);
        Ok(kept)
    }

    /// The number in all of the data of a customer who is here.
    pub fn overall_customer(&self, customer: Customer) -> Customer {
        self.scope.customers.get(customer as usize).copied().unwrap_or(customer)
    }

    /// The reverse of [`overall_customer`](Self::overall_customer), or [`NOBODY`].
    pub fn own_customer(&self, overall: Customer) -> Customer {
        if self.scope.totals.is_none() {
            return overall;
        }
        self.scope.customers.binary_search(&overall).map_or(NOBODY, |own| own as Customer)
    }

    /// The group that these baskets were gathered for.
    pub(crate) fn group(&self) -> Option<&Group> {
        self.scope.group.as_deref()
    }

    /// Runs a job on all of the data, wherever that is.
    pub(crate) fn ask<J: Job>(&self, job: &J, control: &Control) -> Result<J::Answer> {
        let Some(elsewhere) = &self.scope.elsewhere else { return job.run(self, control) };
        let answers = elsewhere.answers(&Task::of(job)?)?;
        control.check()?;
        task::merged(job, &answers)?.ok_or_else(|| Error::internal("no part answered"))
    }
}
