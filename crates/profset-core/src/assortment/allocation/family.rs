//! The sets that can be credited, as a prefix tree.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::itemsets::Itemsets;
use crate::{Item, Lists};

pub(super) const NONE: u32 = u32::MAX;

/// The sets that a basket's utility may go to, each with the weight by which it is drawn. They
/// need not be closed under subsets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Family {
    /// Those of two or more items, longest first.
    sets: Lists<Item>,
    weights: Vec<u32>,
    /// Whether each item is a set by itself.
    alone: Vec<bool>,
    takes_part: Vec<bool>,
    /// A prefix tree whose first nodes are the items: each node's `(item, child)` edges.
    pub(super) edges: Lists<(Item, u32)>,
    pub(super) nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Node {
    /// The set that ends here, or [`NONE`].
    pub set: u32,
    /// The length of the longest set that passes through.
    pub longest: u32,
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
        // With the rarest item first, no node has many edges.
        let mut degrees = vec![0_u32; item_count];
        all.values().iter().for_each(|&item| degrees[item as usize] += 1);
        let mut ranked = Vec::from_iter(0..item_count as Item);
        ranked.sort_by_key(|&item| degrees[item as usize]);
        let mut rank_of = degrees;
        (0..).zip(&ranked).for_each(|(rank, &item)| rank_of[item as usize] = rank);
        let mut paths = Lists::default();
        for set in all.iter() {
            paths.push(set.iter().map(|&item| rank_of[item as usize])).sort_unstable();
        }
        let mut by_path: Vec<_> =
            paths.iter().zip(0..).filter(|(path, _)| path.len() > 1).collect();
        by_path.par_sort_unstable();

        let mut nodes = vec![Node { set: NONE, longest: 0 }; item_count];
        let (mut edges, mut ends) = (Vec::new(), Vec::new());
        let (mut trail, mut last) = (Vec::new(), &[][..]);
        for &(path, given) in &by_path {
            trail.truncate(path.iter().zip(last).take_while(|(a, b)| a == b).count());
            for item in path[trail.len()..].iter().map(|&rank| ranked[rank as usize]) {
                let Some(&parent) = trail.last() else {
                    trail.push(item as usize);
                    continue;
                };
                edges.push((parent, (item, nodes.len() as u32)));
                trail.push(nodes.len());
                nodes.push(Node { set: NONE, longest: 0 });
            }
            for &node in &trail {
                nodes[node].longest = nodes[node].longest.max(path.len() as u32);
            }
            ends.push((path.len(), (trail[trail.len() - 1], given)));
            last = path;
        }
        let most = ends.iter().map(|end| end.0).max().unwrap_or(0);
        let ends = Lists::grouped(most + 1, ends.iter().map(|&(len, end)| (most - len, end)));
        (0..).zip(ends.values()).for_each(|(set, &(node, _))| nodes[node].set = set);
        let given = || ends.values().iter().map(|end: &(usize, usize)| end.1);
        Self {
            sets: given().map(|set| all[set].iter().copied()).collect(),
            weights: given().map(|set| itemsets.counts[set]).collect(),
            alone,
            takes_part,
            edges: Lists::grouped(nodes.len(), edges.iter().copied()),
            nodes,
        }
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
