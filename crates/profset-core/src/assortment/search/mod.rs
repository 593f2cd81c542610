//! Finding the best pick, with proof.
//!
//! Any way of splitting each set's value among its items bounds the objective by a sum of item
//! scores, and the best pick for such scores is greedy. The search tunes the split, decides the
//! items that the bound leaves no doubt about, shrinks the problem, and branches on what remains.

mod choices;
mod claims;
mod dominance;
mod greedy;
mod lp;
mod open;
mod problem;
mod relaxation;
mod swaps;
mod tree;

use std::time::{Duration, Instant};

use problem::Problem;
use tree::Tree;

use super::{Limits, Model, Pick};
use crate::{Control, Error, Item, Lists, Result};

/// How long a search may go on.
#[derive(Clone, Copy, Debug)]
pub enum Budget {
    /// Until this moment.
    Until(Instant),
    /// For this many steps, of which a core does some 150 million a second. Unlike the clock, this
    /// gives the same result on every run.
    Work(i64),
}

impl Budget {
    /// A part of what is left.
    pub fn part(self, share: f64) -> Self {
        match self {
            Self::Until(end) => {
                let now = Instant::now();
                Self::Until(now + end.saturating_duration_since(now).mul_f64(share))
            }
            Self::Work(left) => Self::Work((left as f64 * share) as i64),
        }
    }

    fn spend(&mut self, work: u64) {
        if let Self::Work(left) = self {
            *left -= work as i64;
        }
    }

    fn is_spent(self) -> bool {
        match self {
            Self::Until(end) => Instant::now() >= end,
            Self::Work(left) => left <= 0,
        }
    }

    /// Whether even the grace for finding any pick at all is used up.
    fn is_overdrawn(self) -> bool {
        match self {
            Self::Until(end) => end.elapsed() > Duration::from_millis(500),
            Self::Work(left) => left < -200_000_000,
        }
    }
}

/// The best pick found, beside the baseline.
#[derive(Clone, Debug)]
pub struct Selection {
    /// The best pick found.
    pub pick: Pick,
    /// No pick within the limits has a higher objective.
    pub bound: f64,
    /// Whether `pick` is proven best, so that `bound` is its objective.
    pub optimal: bool,
    /// The items of the highest plain utility, less handling costs, within the same limits.
    pub baseline: Pick,
}

/// How a search ended.
#[derive(Clone, Debug)]
pub enum Outcome<T> {
    /// With a pick.
    Found(T),
    /// With proof that no pick meets the limits.
    Impossible,
    /// With neither, when the budget ran out.
    Unknown,
}

/// The pick of the highest objective within `limits`. Where the baseline is as good, it is that.
pub fn select(
    model: &Model,
    limits: &Limits,
    budget: Budget,
    control: &Control,
) -> Result<Outcome<Selection>> {
    let baseline = match best_alone(&model.net(&model.plain), limits, budget.part(0.3), control)? {
        Outcome::Found(items) => checked(model, limits, items)?,
        Outcome::Impossible => return Ok(Outcome::Impossible),
        Outcome::Unknown => return Ok(Outcome::Unknown),
    };
    let root = Problem::new(&model.net(&model.own), &model.sets, &model.values, limits);
    let root = root.ok_or_else(|| Error::internal("the limits hold only for the baseline"))?;
    let mut budget = budget;
    let mut tree = Tree::new(root, &mut budget, control);
    (tree.best, tree.worth) = (Some(baseline.items().collect()), baseline.objective);
    let open = tree.search()?;
    let pick = checked(model, limits, tree.best.take().unwrap_or_default())?;
    if (pick.objective - tree.worth).abs() > 100.0 * tree.tolerance {
        return Err(Error::internal("the search and the model disagree on the objective"));
    }
    let bound = open.unwrap_or(pick.objective);
    Ok(Outcome::Found(Selection { pick, bound, optimal: open.is_none(), baseline }))
}

/// What the search found, held to the limits and scored apart from it.
fn checked(model: &Model, limits: &Limits, items: Vec<Item>) -> Result<Pick> {
    let mut has = vec![false; model.own.len()];
    items.into_iter().for_each(|item| has[item as usize] = true);
    let pick = limits.are_met_by(&has).then(|| model.score(has));
    pick.ok_or_else(|| Error::internal("the pick breaks a limit"))
}

/// Whether any pick meets `limits`. Where the budget does not settle it, the answer is yes.
pub fn is_feasible(limits: &Limits, budget: Budget, control: &Control) -> Result<bool> {
    let values = vec![0.0; limits.category_of.len()];
    Ok(!matches!(best_alone(&values, limits, budget, control)?, Outcome::Impossible))
}

/// The best pick where no set ties items together.
fn best_alone(
    values: &[f64],
    limits: &Limits,
    mut budget: Budget,
    control: &Control,
) -> Result<Outcome<Vec<Item>>> {
    let Some(root) = Problem::new(values, &Lists::default(), &[], limits) else {
        return Ok(Outcome::Impossible);
    };
    if root.room.is_none() && !root.caps_groups() {
        let picked = greedy::best(&root, &root.groups, &root.values);
        return Ok(Outcome::Found(root.items_with(&picked)));
    }
    let mut tree = Tree::new(root, &mut budget, control);
    let open = tree.search()?;
    Ok(match (tree.best, open) {
        (Some(items), _) => Outcome::Found(items),
        (None, None) => Outcome::Impossible,
        (None, Some(_)) => Outcome::Unknown,
    })
}
