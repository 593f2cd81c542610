//! Sharing out each basket's utility among the sets that it holds.

mod allocator;
mod contents;
mod draw;
mod exact;
mod family;
mod mask;
mod tally;

pub(super) use allocator::{Account, Allocator};
pub use family::Family;

use serde::{Deserialize, Serialize};

use crate::spread::{Job, Merge};
use crate::{Baskets, Control, Money, Result};

/// The expectation is exact for baskets of up to this many states, unless there are many of them.
pub const USUAL_STATES: usize = 50_000;

/// It is exact up to this many states however many such baskets there are.
const LEAST_STATES: usize = 200;

/// The steps that a pass over the hard baskets may be forecast to take, beside those for each line.
const STEPS_A_PASS: usize = 8_000_000;
const STEPS_A_LINE: usize = 2;

/// How a basket's utility reaches the sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// The expectation of the paper's draw.
    Expected {
        /// Baskets with more states may be estimated. Without it that is [`USUAL_STATES`], or as
        /// many as keeps the work in proportion to the data, which depends on the other baskets.
        max_states: Option<usize>,
    },
    /// One draw for each basket.
    Sampled {
        /// Another seed gives other draws.
        seed: u64,
    },
    /// A basket counts only where it equals a set.
    WholeBasket,
}

/// Certainty. Chances are whole numbers, so that credits add up the same in any order.
pub(super) const CERTAIN: i128 = 1 << 48;

/// What some baskets credit to each item and each set of a [`Family`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allocation {
    /// Each item's whole utility.
    pub plain: Vec<Money>,
    /// What each item keeps, in 2⁻⁴⁸ths of [`Money`]'s unit.
    pub own: Vec<i128>,
    /// What each set gets, in the same unit.
    pub sets: Vec<i128>,
    /// Baskets with too many states for the exact expectation.
    pub estimated: u64,
    /// Each of those has more states than this.
    pub exact_states: usize,
}

impl Allocation {
    /// Allocates `baskets`, on all threads.
    pub fn new(
        family: &Family,
        baskets: &Baskets,
        method: Method,
        control: &Control,
    ) -> Result<Self> {
        let mut pass = match method {
            Method::Expected { max_states: None } => {
                Pass { states: LEAST_STATES, estimate_at: None }
            }
            Method::Expected { max_states: Some(states) } => Pass::last(states),
            _ => Pass::last(0),
        };
        let (mut work, mut passes) = (Work::new(family, baskets, method), Vec::new());
        loop {
            let (left, steps);
            passes.push(pass);
            if baskets.is_elsewhere() {
                let job = Allocate { family: family.clone(), method, passes: passes.clone() };
                (work.all, (left, steps)) = baskets.ask(&job, control)?;
            } else {
                (left, steps) = work.run(pass, control)?;
            }
            if left == 0 {
                return Ok(work.all);
            }
            pass = pass.next(steps, baskets.overall().line_count());
        }
    }

    fn empty(family: &Family) -> Self {
        Self {
            plain: vec![Money::ZERO; family.item_count()],
            own: vec![0; family.item_count()],
            sets: vec![0; family.sets().len()],
            estimated: 0,
            exact_states: usize::MAX,
        }
    }
}

impl Merge for Allocation {
    fn merge(&mut self, other: Self) {
        self.plain.merge(other.plain);
        self.own.merge(other.own);
        self.sets.merge(other.sets);
        self.estimated += other.estimated;
        self.exact_states = self.exact_states.min(other.exact_states);
    }
}

/// An allocation of the baskets that are here, between passes.
struct Work<'a> {
    family: &'a Family,
    baskets: &'a Baskets,
    method: Method,
    all: Allocation,
    /// The baskets that earlier passes gave up on.
    hard: Option<Vec<usize>>,
}

impl<'a> Work<'a> {
    fn new(family: &'a Family, baskets: &'a Baskets, method: Method) -> Self {
        let all = Allocation { plain: baskets.item_utilities(), ..Allocation::empty(family) };
        Self { family, baskets, method, all, hard: None }
    }

    /// Returns how many baskets the pass gave up on, and the steps that it lost on them.
    fn run(&mut self, pass: Pass, control: &Control) -> Result<(usize, usize)> {
        let Self { family, baskets, method, ref hard, .. } = *self;
        let count = hard.as_ref().map_or(baskets.len(), Vec::len);
        control.begin("allocating", count as u64);
        let start = || (Allocation::empty(family), Vec::new());
        let visit =
            |(sums, left): &mut (Allocation, Vec<_>), allocator: &mut Allocator<'_>, turn| {
                let basket = hard.as_ref().map_or(turn, |hard| hard[turn]);
                if let Err(steps) = allocator.weigh(basket, pass.states) {
                    let Some(states) = pass.estimate_at else { return left.push((basket, steps)) };
                    allocator.estimate(states);
                    (sums.estimated, sums.exact_states) = (sums.estimated + 1, states);
                }
                allocator.credit(|to, credit| match to {
                    Account::Own(item) => sums.own[item as usize] += credit,
                    Account::Set(set) => sums.sets[set as usize] += credit,
                });
            };
        let mut left = Vec::new();
        for (sums, more) in Allocator::each(family, baskets, method, count, control, start, visit)?
        {
            self.all.merge(sums);
            left.extend(more);
        }
        self.hard = Some(left.iter().map(|&(basket, _)| basket).collect());
        Ok((left.len(), left.iter().map(|&(_, steps)| steps).sum()))
    }
}

/// The passes so far. A part keeps nothing between jobs, so it repeats the earlier, cheaper ones.
#[derive(Serialize, Deserialize)]
pub(crate) struct Allocate {
    family: Family,
    method: Method,
    passes: Vec<Pass>,
}

impl Job for Allocate {
    type Answer = (Allocation, (usize, usize));

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        let mut work = Work::new(&self.family, baskets, self.method);
        let left = self.passes.iter().try_fold((0, 0), |_, &pass| work.run(pass, control))?;
        Ok((work.all, left))
    }
}

/// One try at the baskets that are left.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Pass {
    states: usize,
    /// On the last pass, the states that a basket is known to exceed if it is estimated.
    estimate_at: Option<usize>,
}

impl Pass {
    fn last(states: usize) -> Self {
        Self { states, estimate_at: Some(states) }
    }

    /// The pass after this one has lost `steps` on the baskets that it gave up on.
    fn next(self, steps: usize, lines: usize) -> Self {
        let affordable = self.states * (STEPS_A_PASS + STEPS_A_LINE * lines) / steps.max(1);
        match affordable {
            USUAL_STATES.. => Self::last(USUAL_STATES),
            _ if affordable < 2 * self.states => Self { states: 0, estimate_at: Some(self.states) },
            _ if affordable < 12 * self.states => Self::last(affordable),
            _ => Self { states: affordable.min(8 * self.states), estimate_at: None },
        }
    }
}

/// A credit as an amount.
pub(super) fn amount(credit: i128) -> f64 {
    credit as f64 / CERTAIN as f64 / Money::ONE.0 as f64
}
