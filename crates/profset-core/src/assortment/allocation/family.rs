//! The sets that can be credited, and the search for those within one basket.

use std::cmp::Reverse;

use foldhash::{HashMap, HashMapExt};

use crate::itemsets::Itemsets;
use crate::{Item, Lists};

const NONE: u32 = u32::MAX;

/// The sets that a basket's utility may go to, each with the weight by which it is drawn. They
/// need not be closed under subsets.
#[derive(Clone, Debug)]
pub struct Family {
    /// Those of two or more items, longest first and then ascending.
    sets: Lists<Item>,
    weights: Vec<u32>,
    /// Whether each item is a set by itself.
    alone: Vec<bool>,
    takes_part: Vec<bool>,
    /// How many of `sets` hold each item.
    degrees: Vec<u32>,
    /// A prefix tree whose first nodes are the items: each node's `(item, child)` edges.
    edges: Lists<(Item, u32)>,
    set_at: Vec<u32>,
}

impl Family {
    /// The family of distinct `itemsets` over `item_count` items, weighted by their counts. The
    /// items of `without` are in none, and do not keep a basket from equalling a set.
    pub fn new(itemsets: &Itemsets, item_count: usize, without: &[Item]) -> Self {
        let mut takes_part = vec![true; item_count];
        without.iter().for_each(|&item| takes_part[item as usize] = false);
        let all = &itemsets.items;
        let mut alone = vec![false; item_count];
        all.iter().filter(|set| set.len() == 1).for_each(|set| alone[set[0] as usize] = true);
        let mut order: Vec<_> = (0..all.len()).filter(|&set| all[set].len() > 1).collect();
        order.sort_unstable_by_key(|&set| (Reverse(all[set].len()), &all[set]));
        let sets: Lists<Item> = order.iter().map(|&set| all[set].iter().copied()).collect();
        let weights = order.iter().map(|&set| itemsets.counts[set]).collect();
        let mut degrees = vec![0; item_count];
        sets.values().iter().for_each(|&item| degrees[item as usize] += 1);

        let mut set_at = vec![NONE; item_count];
        let (mut children, mut edges, mut path) = (HashMap::new(), Vec::new(), Vec::new());
        for (number, set) in (0..).zip(sets.iter()) {
            // With the rarest item first, no node has many edges.
            set.clone_into(&mut path);
            path.sort_unstable_by_key(|&item| (degrees[item as usize], item));
            let end = path[1..].iter().fold(path[0], |node, &item| {
                *children.entry((node, item)).or_insert_with(|| {
                    let child = set_at.len() as u32;
                    set_at.push(NONE);
                    edges.push((node as usize, (item, child)));
                    child
                })
            });
            set_at[end as usize] = number;
        }
        let edges = Lists::grouped(set_at.len(), edges.iter().copied());
        Self { sets, weights, alone, takes_part, degrees, edges, set_at }
    }

    /// The sets of two or more items.
    pub fn sets(&self) -> &Lists<Item> {
        &self.sets
    }

    /// The weight of each of [`sets`](Self::sets).
    pub fn weights(&self) -> &[u32] {
        &self.weights
    }

    pub(super) fn item_count(&self) -> usize {
        self.alone.len()
    }

    pub(super) fn takes_part(&self, item: Item) -> bool {
        self.takes_part[item as usize]
    }

    pub(super) fn has_alone(&self, item: Item) -> bool {
        self.alone[item as usize]
    }
}

/// The sets of a family within one basket, longest first.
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
        let Self { sets, members, weights, lines, line_of, place_of, stack } = self;
        line_of.resize(family.item_count(), NONE);
        sets.clear();
        members.clear();
        weights.clear();
        lines.clear();
        stack.extend(basket.iter().filter(|&&item| family.degrees[item as usize] > 0));
        if stack.len() < 2 {
            return stack.clear();
        }
        (0..).zip(basket).for_each(|(line, &item)| line_of[item as usize] = line);
        while let Some(node) = stack.pop() {
            let set = family.set_at[node as usize];
            if set != NONE {
                sets.push(set);
            }
            let edges = family.edges[node as usize].iter();
            stack.extend(edges.filter(|edge| line_of[edge.0 as usize] != NONE).map(|edge| edge.1));
        }
        sets.sort_unstable();

        let lines_of = |set: u32| family.sets[set as usize].iter().map(|&i| line_of[i as usize]);
        place_of.clear();
        place_of.resize(basket.len(), 0);
        sets.iter().flat_map(|&set| lines_of(set)).for_each(|line| place_of[line as usize] += 1);
        lines.extend((0..basket.len() as u32).filter(|&line| place_of[line as usize] > 0));
        lines.sort_unstable_by_key(|&line| (Reverse(place_of[line as usize]), line));
        (0..).zip(&*lines).for_each(|(place, &line)| place_of[line as usize] = place);
        for &set in &*sets {
            members.push(lines_of(set).map(|line| place_of[line as usize]));
            weights.push(f64::from(family.weights[set as usize]));
        }
        basket.iter().for_each(|&item| line_of[item as usize] = NONE);
    }

    /// The runs of sets of one length, longest first.
    pub fn levels(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let mut start = 0;
        std::iter::from_fn(move || {
            let len = (start < self.sets.len()).then(|| self.members[start].len())?;
            let end = (start..self.sets.len()).find(|&set| self.members[set].len() < len);
            Some(std::mem::replace(&mut start, end.unwrap_or(self.sets.len()))..start)
        })
    }
}
