//! Deciding items whose best case loses to the others' worst, and the reverse.

use super::greedy::{self, Thresholds};
use super::problem::{Decisions, Group, Problem};

/// Decisions that every best pick agrees with. They rest on swapping one item for another, which
/// shelf space might forbid.
pub(super) fn decide(problem: &Problem) -> Decisions {
    let mut decisions = problem.undecided();
    if problem.room.is_some() {
        return decisions;
    }
    let (mut best, mut worst) = (problem.values.clone(), problem.values.clone());
    for (set, &weight) in problem.sets.iter().zip(&problem.weights) {
        let case = if weight > 0.0 { &mut best } else { &mut worst };
        set.iter().for_each(|&place| case[place as usize] += weight);
    }
    if problem.caps_groups() {
        drop_within_groups(problem, &best, &worst, &mut decisions);
        return decisions;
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

/// Where few groups may be used, an item can give way only to one of its own group, and a group's
/// picks only to as many of an unused group.
fn drop_within_groups(problem: &Problem, best: &[f64], worst: &[f64], decisions: &mut Decisions) {
    let leading = |values: &[f64], group: &Group| {
        let mut values = values[group.places.clone()].to_vec();
        values.sort_unstable_by(|a, b| b.total_cmp(a));
        values.truncate(group.count.max);
        values
    };
    let sums = |values: Vec<f64>| {
        values.into_iter().scan(0.0, |sum, value| {
            *sum += value;
            Some(*sum)
        })
    };
    // For each number of picks, what each optional group is sure to make of them.
    let mut sure = vec![Vec::new(); problem.groups.iter().map(|g| g.count.max).max().unwrap_or(0)];
    for group in &problem.groups {
        let leaders = leading(worst, group);
        let beaten = group
            .places
            .clone()
            .filter(|&place| leaders.last().is_some_and(|&last| best[place] < last));
        beaten.for_each(|place| decisions.items[place] = Some(false));
        if group.optional {
            sums(leaders).zip(&mut sure).for_each(|(sum, sure)| sure.push(sum));
        }
    }
    let most = problem.opened.max;
    let bar = |sure: &mut Vec<f64>| match most.checked_sub(1).filter(|&last| last < sure.len()) {
        Some(last) => *sure.select_nth_unstable_by(last, |a, b| b.total_cmp(a)).1,
        None => f64::NEG_INFINITY,
    };
    let bars: Vec<_> = sure.iter_mut().map(bar).collect();
    for group in problem.groups.iter().filter(|group| group.optional) {
        if sums(leading(best, group)).zip(&bars).all(|(sum, &bar)| sum < bar) {
            decisions.items[group.places.clone()].fill(Some(false));
        }
    }
}
