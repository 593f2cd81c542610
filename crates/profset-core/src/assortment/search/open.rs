//! The parts of the search that are still to do.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::problem::{Decisions, Problem};
use super::relaxation::Start;

/// Past this bulk of waiting problems, some 100 MB, the search goes depth first, which keeps few.
const MOST_HELD: u64 = 4_000_000;

pub(super) struct Node {
    pub parent: Rc<(Problem, Start)>,
    pub decisions: Decisions,
    pub bound: f64,
}

impl Node {
    fn bulk(&self) -> u64 {
        self.parent.0.bulk() + self.parent.0.taken.len() as u64 / 4
    }
}

/// Follows one branch to its end, which finds picks, then turns to the highest bound.
#[derive(Default)]
pub(super) struct Open {
    next: Vec<Node>,
    later: BinaryHeap<Node>,
    held: u64,
}

impl Open {
    /// Adds the branches of one problem, of which the last is searched first.
    pub fn add(&mut self, parent: Rc<(Problem, Start)>, branches: Vec<Decisions>, bound: f64) {
        let last = branches.len().saturating_sub(1);
        for (turn, decisions) in branches.into_iter().enumerate() {
            let node = Node { parent: parent.clone(), decisions, bound };
            if turn == last || self.held > MOST_HELD {
                self.next.push(node);
            } else {
                self.held += node.bulk();
                self.later.push(node);
            }
        }
    }

    pub fn pop(&mut self) -> Option<Node> {
        self.next.pop().or_else(|| self.later.pop().inspect(|node| self.held -= node.bulk()))
    }

    /// The highest bound of any node.
    pub fn bound(&self) -> Option<f64> {
        self.next.iter().chain(self.later.peek()).map(|node| node.bound).reduce(f64::max)
    }
}

impl Ord for Node {
    fn cmp(&self, other: &Self) -> Ordering {
        self.bound.total_cmp(&other.bound)
    }
}

impl PartialOrd for Node {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Node {}
