//! Improving a pick by adding, dropping and swapping single items.

use super::problem::Problem;
use crate::Lists;

/// A pick with what each item adds to it, or would.
pub(super) struct Swaps<'a> {
    problem: &'a Problem,
    sets_of: Lists<u32>,
    picked: Vec<bool>,
    gains: Vec<f64>,
    /// For each set, how many of its items are not picked.
    missing: Vec<u32>,
    counts: Vec<usize>,
    size: usize,
    opened: usize,
    need: i64,
}

/// How many outsiders are tried for each place in the pick.
const RIVALS: usize = 4;

impl<'a> Swaps<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let members = (0..problem.sets.len()).flat_map(|set| {
            problem.sets[set].iter().map(move |&place| (place as usize, set as u32))
        });
        Self {
            problem,
            sets_of: Lists::grouped(problem.len(), members),
            picked: vec![false; problem.len()],
            gains: problem.values.clone(),
            missing: problem.sets.iter().map(|set| set.len() as u32).collect(),
            counts: vec![0; problem.groups.len()],
            size: 0,
            opened: 0,
            need: 0,
        }
    }

    /// A pick at least as good as `start`, or `None` if that breaks a limit.
    pub fn improve(&mut self, start: &[bool], tolerance: f64) -> Option<&[bool]> {
        let problem = self.problem;
        for (place, &wanted) in start.iter().enumerate() {
            if self.picked[place] != wanted {
                self.flip(place);
            }
        }
        let mut counts = problem.groups.iter().zip(&self.counts);
        if !counts.all(|(group, &count)| group.count.holds(count)) || !self.allows(None, None) {
            return None;
        }
        for _ in 0..32 {
            let mut moved = false;
            for group in problem.groups.iter().filter(|_| problem.groups.len() > 1) {
                moved |= self.sweep(group.places.clone(), tolerance);
            }
            if !(self.sweep(0..problem.len(), tolerance) | moved) {
                break;
            }
        }
        Some(&self.picked)
    }

    /// Tries the most promising moves among `places`, and says whether any was made.
    fn sweep(&mut self, places: std::ops::Range<usize>, tolerance: f64) -> bool {
        let is_whole = places.len() == self.problem.len();
        let (mut ins, mut outs): (Vec<_>, Vec<_>) = places.partition(|&place| self.picked[place]);
        if is_whole && self.problem.groups.len() > 1 {
            let group = |place: usize| self.problem.group_of[place] as usize;
            let limit = |place: usize| self.problem.groups[group(place)].count;
            ins.retain(|&place| self.counts[group(place)] > limit(place).min);
            outs.retain(|&place| self.counts[group(place)] < limit(place).max);
        }
        let floor = ins.iter().map(|&place| self.gains[place]).fold(0.0, f64::min);
        outs.retain(|&place| self.gains[place] > floor);
        ins.sort_by(|&a, &b| self.gains[a].total_cmp(&self.gains[b]));
        outs.sort_by(|&a, &b| self.gains[b].total_cmp(&self.gains[a]));
        let mut moved = false;
        for &place in outs.iter().chain(&ins) {
            let (out, into) =
                if self.picked[place] { (Some(place), None) } else { (None, Some(place)) };
            let gain = if self.picked[place] { -self.gains[place] } else { self.gains[place] };
            if gain > tolerance && self.allows(out, into) {
                self.flip(place);
                moved = true;
            }
        }
        let mut first = 0;
        for out in ins {
            for &into in outs[first..].iter().take(RIVALS) {
                let is_open = self.picked[out] && !self.picked[into];
                if is_open
                    && self.gains[into] > self.gains[out]
                    && self.allows(Some(out), Some(into))
                {
                    // The newcomer may owe part of its gain to the item that it replaces.
                    self.flip(out);
                    let pays = self.gains[into] > self.gains[out] + tolerance;
                    self.flip(if pays { into } else { out });
                    moved |= pays;
                }
            }
            first += outs[first..].iter().take_while(|&&place| self.picked[place]).count();
        }
        moved
    }

    fn allows(&self, out: Option<usize>, into: Option<usize>) -> bool {
        let problem = self.problem;
        let [from, to] = [out, into].map(|place| place.map(|p| problem.group_of[p] as usize));
        let (mut opened, mut fits) = (self.opened, true);
        if let Some(from) = from.filter(|_| from != to) {
            fits &= self.counts[from] > problem.groups[from].count.min;
            opened -= usize::from(problem.groups[from].optional && self.counts[from] == 1);
        }
        if let Some(to) = to.filter(|_| from != to) {
            fits &= self.counts[to] < problem.groups[to].count.max;
            opened += usize::from(problem.groups[to].optional && self.counts[to] == 0);
        }
        let need = |place: Option<usize>| place.map_or(0, |place| problem.needs[place]);
        fits && problem.opened.holds(opened)
            && problem
                .size
                .holds(self.size + usize::from(into.is_some()) - usize::from(out.is_some()))
            && problem.room.is_none_or(|room| self.need + need(into) - need(out) <= room)
    }

    fn flip(&mut self, place: usize) {
        let problem = self.problem;
        let joins = !self.picked[place];
        let step: isize = if joins { 1 } else { -1 };
        let group = problem.group_of[place] as usize;
        if problem.groups[group].optional && self.counts[group] == usize::from(!joins) {
            self.opened = self.opened.wrapping_add_signed(step);
        }
        self.counts[group] = self.counts[group].wrapping_add_signed(step);
        self.size = self.size.wrapping_add_signed(step);
        self.need += step as i64 * problem.needs[place];
        self.picked[place] = joins;
        for set in self.sets_of[place].iter().map(|&set| set as usize) {
            let others_missing = self.missing[set] - u32::from(joins);
            self.missing[set] = others_missing + u32::from(!joins);
            if others_missing <= 1 {
                for other in problem.sets[set].iter().map(|&other| other as usize) {
                    if other != place && (others_missing == 0 || !self.picked[other]) {
                        self.gains[other] += step as f64 * problem.weights[set];
                    }
                }
            }
        }
    }
}
