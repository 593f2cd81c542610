//! Deciding items whose best case loses to the others' worst, and the reverse.

use super::greedy::{self, Thresholds};
use super::problem::{Decisions, Problem};

/// Decisions that every best pick agrees with. They rest on swapping one item for another, which
/// shelf space or a limit on the number of groups might forbid.
pub(super) fn decide(problem: &Problem) -> Decisions {
    let mut decisions = problem.undecided();
    if problem.room.is_some() || problem.has_optional_groups() {
        return decisions;
    }
    let (mut best, mut worst) = (problem.values.clone(), problem.values.clone());
    for (set, &weight) in problem.sets.iter().zip(&problem.weights) {
        let case = if weight > 0.0 { &mut best } else { &mut worst };
        set.iter().for_each(|&place| case[place as usize] += weight);
    }
    for (others, own, verdict) in [(&worst, &best, false), (&best, &worst, true)] {
        let picked = greedy::best(problem, &problem.groups, others);
        let thresholds = Thresholds::new(problem, others, &picked);
        for place in (0..problem.len()).filter(|&place| picked[place] == verdict) {
            if thresholds.regret(problem, place, own[place], verdict) > 0.0 {
                decisions.items[place] = Some(verdict);
            }
        }
    }
    decisions
}
