//! Branch and bound.

use std::rc::Rc;

use super::choices::{branch, decide_by_regret, rounded};
use super::greedy::Priced;
use super::open::{Node, Open};
use super::problem::{Decisions, Problem};
use super::relaxation::{Relaxation, Start};
use super::swaps::Swaps;
use super::{Budget, dominance};
use crate::{Control, Item, Result};

/// Branching pays once tuning the split leaves more than this share of the gap.
const STALLED: f64 = 0.85;

pub(super) struct Tree<'a> {
    /// The best pick so far and its worth, or a worth below that of any pick.
    pub best: Option<Vec<Item>>,
    pub worth: f64,
    /// Differences up to this are rounding.
    pub tolerance: f64,
    open: Open,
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
        let mut open = Open::default();
        open.add(Rc::new((root, Start::default())), vec![decisions], bound);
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
        Ok(self.open.bound().filter(|&bound| !self.rules_out(bound)))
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
        let is_linear = problem.sets.is_empty() && !problem.caps_groups();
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
            let Some(regrets) = regrets else { return Ok(()) };
            if decided(&decisions) * 4 >= problem.len().max(1) || self.is_spent() {
                break vec![decisions];
            }
            gaps.push(slack.min(gaps.last().copied().unwrap_or(f64::INFINITY)));
            // A round that loosens the bound has not settled yet, and gets two more.
            let has_stalled = matches!(gaps[..], [_, .., before, now] if now > STALLED * before && now == slack)
                || matches!(gaps[..], [.., before, _, _, now] if now > STALLED * before);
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
        self.open.add(Rc::new((problem, start)), branches, bound);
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
