//! What a relaxation tells the search: decisions, a pick to try, and where to branch.

use super::greedy::{Priced, Thresholds};
use super::problem::{Decisions, Problem};
use super::relaxation::{Relaxation, Split};
use crate::assortment::Span;

/// Decides whatever would cost the bound more than `slack` to have otherwise. Returns that cost
/// for each item, or `None` if this contradicts an earlier decision, so that no better pick is left.
pub(super) fn decide_by_regret(
    problem: &Problem,
    split: &Split,
    priced: &Priced,
    slack: f64,
    decisions: &mut Decisions,
) -> Option<Vec<f64>> {
    let thresholds = Thresholds::new(problem, &priced.scores, &priced.picked);
    let mut regrets = Vec::with_capacity(problem.len());
    for (place, (&score, &picked)) in priced.scores.iter().zip(&priced.picked).enumerate() {
        let regret = thresholds.regret(problem, place, score, picked);
        let group = problem.group_of[place] as usize;
        let to_open = split.group_scores.get(group).map_or(0.0, |score| (-score).max(0.0));
        let verdict = if to_open + if picked { 0.0 } else { regret } >= slack {
            Some(false)
        } else {
            (picked && regret >= slack).then_some(true)
        };
        if let Some(verdict) = verdict
            && decisions.items[place].replace(verdict) == Some(!verdict)
        {
            return None;
        }
        regrets.push(regret);
    }
    let needed = (0..split.group_scores.len()).filter(|&group| split.group_scores[group] >= slack);
    decisions.opened.extend(needed.filter(|&group| problem.groups[group].optional));
    Some(regrets)
}

/// The pick nearest to the relaxation's fractions. It may break a limit.
pub(super) fn rounded(
    problem: &Problem,
    relaxation: &Relaxation<'_>,
    priced: &Priced,
) -> Option<Vec<bool>> {
    let largest = priced.scores.iter().fold(f64::MIN_POSITIVE, |most, score| score.abs().max(most));
    let levels = relaxation.levels().iter().zip(&priced.scores);
    let scores: Vec<_> =
        levels.map(|(level, score)| level - 0.5 + 1e-3 * score / largest).collect();
    let mut groups = problem.groups.clone();
    let promise = |group: usize| {
        let best = scores[groups[group].places.clone()].iter().copied().fold(f64::MIN, f64::max);
        relaxation.group_levels()[group] + best
    };
    let optional = (0..groups.len()).filter(|&group| groups[group].optional);
    let mut optional: Vec<_> = optional.map(|group| (promise(group), group)).collect();
    optional.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (rank, (_, group)) in optional.into_iter().enumerate() {
        if rank >= problem.opened.max {
            groups[group].count = Span::exactly(0);
        }
    }
    Priced::new(problem, &groups, scores).map(|priced| priced.fitting)
}

/// Splits the node on the group or item that the relaxation is least sure of. The likelier half
/// comes last, to be searched first.
pub(super) fn branch(
    problem: &Problem,
    relaxation: &Relaxation<'_>,
    priced: &Priced,
    regrets: &[f64],
    decisions: Decisions,
) -> Vec<Decisions> {
    let doubt = |level: f64| level.min(1.0 - level);
    let (levels, group_levels) = (relaxation.levels(), relaxation.group_levels());
    let (mut with, mut without) = (decisions.clone(), decisions);
    let groups = (0..group_levels.len())
        .filter(|&group| problem.groups[group].optional && problem.caps_groups());
    let group = groups.max_by(|&a, &b| doubt(group_levels[a]).total_cmp(&doubt(group_levels[b])));
    let doubts =
        if problem.sets.is_empty() { vec![0.0; problem.len()] } else { relaxation.doubts() };
    let place = (0..problem.len())
        .filter(|&place| with.items[place].is_none())
        .max_by(|&a, &b| doubts[a].total_cmp(&doubts[b]).then(regrets[b].total_cmp(&regrets[a])));
    let is_clear = |group: usize| doubt(group_levels[group]) < 0.05 && !problem.sets.is_empty();
    let likely = if let Some(group) = group.filter(|&group| !is_clear(group)) {
        with.opened.push(group);
        let verdicts = &mut without.items[problem.groups[group].places.clone()];
        if verdicts.contains(&Some(true)) {
            return vec![with];
        }
        verdicts.fill(Some(false));
        group_levels[group] >= 0.5
    } else if let Some(place) = place {
        (with.items[place], without.items[place]) = (Some(true), Some(false));
        if problem.sets.is_empty() { priced.picked[place] } else { levels[place] >= 0.5 }
    } else {
        return Vec::new();
    };
    if likely { vec![without, with] } else { vec![with, without] }
}
