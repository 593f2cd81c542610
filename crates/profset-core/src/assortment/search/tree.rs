//! Branch and bound.

use std::rc::Rc;

use super::greedy::{Priced, Thresholds};
use super::problem::{Decisions, Problem};
use super::relaxation::{Relaxation, Split, Start};
use super::swaps::Swaps;
use super::{Budget, dominance};
use crate::assortment::Span;
use crate::{Control, Item, Result};

/// A part of the search that is still to do.
struct Node {
    parent: Rc<(Problem, Start)>,
    decisions: Decisions,
    bound: f64,
}

pub(super) struct Tree<'a> {
    /// The best pick so far and its worth, or a worth below that of any pick.
    pub best: Option<Vec<Item>>,
    pub worth: f64,
    /// Differences up to this are rounding.
    pub tolerance: f64,
    open: Vec<Node>,
    budget: &'a mut Budget,
    control: &'a Control,
}

impl<'a> Tree<'a> {
    pub fn new(root: Problem, budget: &'a mut Budget, control: &'a Control) -> Self {
        let parts = || root.values.iter().chain(&root.weights);
        let mass: f64 = parts().map(|part| part.abs()).sum();
        let bound = root.earned + parts().map(|part| part.max(0.0)).sum::<f64>();
        let (worth, tolerance) =
            (root.earned - mass - 1.0, 1e-6 + 1e-12 * (mass + root.earned.abs()));
        let decisions = dominance::decide(&root);
        let open = vec![Node { parent: Rc::new((root, Start::default())), decisions, bound }];
        Self { best: None, worth, tolerance, open, budget, control }
    }

    /// Searches until the best pick is proven or the budget is spent. Returns the bound on the
    /// picks that were not ruled out, if there are any.
    pub fn search(&mut self) -> Result<Option<f64>> {
        // However small the budget, there must be time for a first pick and a real bound.
        let mut first = true;
        while (first || !self.is_spent())
            && let Some(node) = self.open.pop()
        {
            if !self.rules_out(node.bound) {
                self.visit(node)?;
            }
            first = false;
        }
        let bounds = self.open.iter().map(|node| node.bound);
        Ok(bounds.filter(|&bound| !self.rules_out(bound)).reduce(f64::max))
    }

    fn is_spent(&self) -> bool {
        if self.best.is_some() { self.budget.is_spent() } else { self.budget.is_overdrawn() }
    }

    fn rules_out(&self, bound: f64) -> bool {
        bound <= self.worth + self.tolerance
    }

    fn visit(&mut self, node: Node) -> Result<()> {
        let (mut next, mut bulk) = (node.parent.0.after(node.decisions), node.parent.0.bulk());
        let problem = loop {
            self.control.check()?;
            self.budget.spend(8 * bulk);
            let Some(problem) = next else { return Ok(()) };
            let decisions = dominance::decide(&problem);
            if decided(&decisions) * 16 <= problem.len() {
                break problem;
            }
            (next, bulk) = (problem.after(decisions), problem.bulk());
        };
        let Some(mut relaxation) = Relaxation::new(&problem, &node.parent.1) else { return Ok(()) };
        let mut swaps = Swaps::new(&problem);
        let is_linear = problem.sets.is_empty() && !problem.has_optional_groups();
        let mut decisions = problem.undecided();
        let (mut bound, mut gaps, mut steps) = (node.bound, Vec::new(), 16);
        let branches = loop {
            let split = relaxation.split();
            let Some(priced) = Priced::new(&problem, &problem.groups, split.scores.clone()) else {
                return Ok(());
            };
            self.budget.spend((16 + 2 * priced.passes) * problem.bulk());
            let here = split.constant + priced.bound;
            bound = bound.min(here);
            if !self.rules_out(bound) {
                self.offer(&problem, &mut swaps, &priced.fitting);
                if !is_linear && let Some(pick) = rounded(&problem, &relaxation, &priced) {
                    self.offer(&problem, &mut swaps, &pick);
                }
            }
            if self.rules_out(bound) {
                return Ok(());
            }
            let slack = here - self.worth - self.tolerance;
            let regrets = decide_by_regret(&problem, &split, &priced, slack, &mut decisions);
            if std::env::var_os("TRACE").is_some() {
                eprintln!(
                    "open {} items {} sets {} groups {} steps {steps} here {here:.3} best {:.3} decided {}",
                    self.open.len(),
                    problem.len(),
                    problem.sets.len(),
                    problem.groups.len(),
                    self.worth,
                    decided(&decisions)
                );
            }
            let Some(regrets) = regrets else { return Ok(()) };
            if decided(&decisions) * 4 >= problem.len().max(1) || self.is_spent() {
                break vec![decisions];
            }
            gaps.push(slack.min(gaps.last().copied().unwrap_or(f64::INFINITY)));
            let has_stalled = matches!(gaps[..], [.., before, _, _, now] if now > 0.85 * before);
            if is_linear || has_stalled {
                break branch(&problem, &relaxation, &priced, &regrets, decisions);
            }
            // Short runs keep a large problem within reach of the clock and of Ctrl-C.
            steps = (steps + steps / 2).min(512).min((1 << 24) / problem.bulk() as usize + 4);
            relaxation.improve(steps);
            self.budget.spend(steps as u64 * problem.bulk());
            self.control.check()?;
        };
        let start = if is_linear { Start::default() } else { relaxation.to_start() };
        let parent = Rc::new((problem, start));
        let child = |decisions| Node { parent: parent.clone(), decisions, bound };
        self.open.extend(branches.into_iter().map(child));
        Ok(())
    }

    fn offer(&mut self, problem: &Problem, swaps: &mut Swaps<'_>, pick: &[bool]) {
        let Some(pick) = swaps.improve(pick, self.tolerance) else { return };
        let worth = problem.worth(pick);
        if !self.rules_out(worth) {
            self.best = Some(problem.items_with(pick));
            self.worth = worth;
        }
    }
}

fn decided(decisions: &Decisions) -> usize {
    decisions.items.iter().flatten().count()
}

/// Decides whatever would cost the bound more than `slack` to have otherwise. Returns that cost
/// for each item, or `None` if this contradicts an earlier decision, so that no better pick is left.
fn decide_by_regret(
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
fn rounded(problem: &Problem, relaxation: &Relaxation<'_>, priced: &Priced) -> Option<Vec<bool>> {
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
        if rank < problem.opened.min {
            groups[group].count.min = 1;
        } else if rank >= problem.opened.max {
            groups[group].count = Span::exactly(0);
        }
    }
    Priced::new(problem, &groups, scores).map(|priced| priced.fitting)
}

/// Splits the node on the group or item that the relaxation is least sure of. The likelier half
/// comes last, to be searched first.
fn branch(
    problem: &Problem,
    relaxation: &Relaxation<'_>,
    priced: &Priced,
    regrets: &[f64],
    decisions: Decisions,
) -> Vec<Decisions> {
    let doubt = |level: f64| level.min(1.0 - level);
    let (levels, group_levels) = (relaxation.levels(), relaxation.group_levels());
    let (mut with, mut without) = (decisions.clone(), decisions);
    let groups = (0..group_levels.len()).filter(|&group| problem.groups[group].optional);
    let group = groups.max_by(|&a, &b| doubt(group_levels[a]).total_cmp(&doubt(group_levels[b])));
    let urgency = |place: usize| (doubt(levels[place]) + 1e-3) * relaxation.stakes[place];
    let place = (0..problem.len())
        .filter(|&place| with.items[place].is_none())
        .max_by(|&a, &b| urgency(a).total_cmp(&urgency(b)).then(regrets[b].total_cmp(&regrets[a])));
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
