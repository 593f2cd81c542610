//! The sets that can be drawn from one basket.

use std::cmp::Reverse;
use std::ops::Range;

use super::family::{Family, NONE};
use crate::{Item, Lists};

/// With more sets than this in a basket, it pays to find the longest ones first.
const MANY_SETS: usize = 256;

/// Sets of a family within one basket, longest first. Some that no draw can take are left out.
#[derive(Default)]
pub(super) struct Contents {
    /// Their numbers in the family.
    pub sets: Vec<u32>,
    /// Their items, as places in `lines`.
    pub members: Lists<u32>,
    pub weights: Vec<f64>,
    /// The lines of the basket that are in any set, the best connected first.
    pub lines: Vec<u32>,
    /// For each item of the shop, its line in the basket.
    line_of: Vec<u32>,
    place_of: Vec<u32>,
    stack: Vec<u32>,
}

impl Contents {
    pub fn find(&mut self, family: &Family, basket: &[Item]) {
        self.line_of.resize(family.item_count(), NONE);
        self.sets.clear();
        self.mark(basket, |_| true);
        if !self.walk(family, basket, false, MANY_SETS) {
            self.find_many(family, basket);
        }
        self.sets.sort_unstable();

        let Self { sets, members, weights, lines, line_of, place_of, .. } = self;
        let lines_of = |set: u32| family.sets()[set as usize].iter().map(|&i| line_of[i as usize]);
        members.clear();
        weights.clear();
        lines.clear();
        place_of.clear();
        place_of.resize(basket.len(), 0);
        sets.iter().flat_map(|&set| lines_of(set)).for_each(|line| place_of[line as usize] += 1);
        lines.extend((0..basket.len() as u32).filter(|&line| place_of[line as usize] > 0));
        lines.sort_unstable_by_key(|&line| (Reverse(place_of[line as usize]), line));
        (0..).zip(&*lines).for_each(|(place, &line)| place_of[line as usize] = place);
        for &set in &*sets {
            members.push(lines_of(set).map(|line| place_of[line as usize]));
            weights.push(f64::from(family.weights()[set as usize]));
        }
        self.mark(basket, |_| false);
    }

    /// The first draw takes the items that all the longest sets share, so no shorter set that holds
    /// one can follow. That spares listing the million subsets of one long set.
    fn find_many(&mut self, family: &Family, basket: &[Item]) {
        self.sets.clear();
        self.walk(family, basket, true, usize::MAX);
        let longest = || self.sets.iter().map(|&set| &family.sets()[set as usize]);
        let mut shared = longest().next().unwrap_or_default().to_vec();
        longest().for_each(|set| shared.retain(|item| set.contains(item)));
        if shared.is_empty() {
            self.sets.clear();
        }
        self.mark(basket, |item| !shared.contains(&item));
        self.walk(family, basket, false, usize::MAX);
        self.mark(basket, |_| true);
    }

    fn mark(&mut self, basket: &[Item], is_in: impl Fn(Item) -> bool) {
        for (line, &item) in (0..).zip(basket) {
            self.line_of[item as usize] = if is_in(item) { line } else { NONE };
        }
    }

    /// Adds the sets of marked items, or only the longest. Returns false past `most` sets.
    fn walk(&mut self, family: &Family, basket: &[Item], only_longest: bool, most: usize) -> bool {
        let Self { sets, line_of, stack, .. } = self;
        let is_marked = |item: Item| line_of[item as usize] != NONE;
        stack.clear();
        stack.extend(basket.iter().filter(|&&item| is_marked(item)));
        let mut least = 2;
        while let Some(number) = stack.pop() {
            let node = family.nodes[number as usize];
            if node.longest < least {
                continue;
            }
            if node.set != NONE {
                let len = if only_longest {
                    family.sets()[node.set as usize].len() as u32
                } else {
                    least
                };
                if len > least {
                    sets.clear();
                    least = len;
                }
                sets.extend((len == least).then_some(node.set));
                if sets.len() > most {
                    return false;
                }
            }
            // The first edge has the most below it, and is followed first.
            let edges = family.edges[number as usize].iter().rev();
            stack.extend(edges.filter(|edge| is_marked(edge.0)).map(|edge| edge.1));
        }
        true
    }

    /// The runs of sets of one length, longest first.
    pub fn levels(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        std::iter::from_fn(move || {
            let len = (start < self.sets.len()).then(|| self.members[start].len())?;
            let end = (start..self.sets.len()).find(|&set| self.members[set].len() < len);
            Some(std::mem::replace(&mut start, end.unwrap_or(self.sets.len()))..start)
        })
    }
}
