//! Which gainful sets an item can be part of at once.

use foldhash::{HashMap, HashMapExt};

use super::problem::Problem;
use crate::Lists;
use crate::mix;

/// A claim is an item with some of its gainful sets, of which no pick holds two. Each item of each
/// gainful set is in one claim. Bounding a claim's sets together is what makes one item for each
/// category provable.
pub(super) struct Claims {
    /// Each claim's item.
    pub places: Vec<u32>,
    pub sets: Lists<u32>,
    /// A name that a claim keeps from node to node.
    pub keys: Vec<u64>,
}

impl Claims {
    pub fn new(problem: &Problem) -> Self {
        // Two sets exclude each other if they differ only within groups that take one item, or if
        // either fills the pick.
        let role = |&place: &u32| {
            let group = &problem.groups[problem.group_of[place as usize] as usize];
            let item = problem.items[place as usize];
            if group.count.max == 1 { 2 * u64::from(group.id) + 1 } else { 2 * u64::from(item) }
        };
        let shapes: Lists<u64> = (problem.sets.iter())
            .map(|set| if set.len() == problem.size.max { &[] } else { set }.iter().map(role))
            .collect();
        let (mut places, mut keys) = (Vec::new(), Vec::new());
        let (mut shared, mut members) = (HashMap::new(), Vec::new());
        for (set, shape) in shapes.iter().enumerate().filter(|(set, _)| problem.weights[*set] > 0.0)
        {
            let key = shape.iter().fold(0, |hash, &role| mix(hash, role));
            let has_rivals = shape.is_empty() || shape.iter().any(|role| role % 2 == 1);
            for &place in &problem.sets[set] {
                let fresh = places.len();
                let claim =
                    if has_rivals { *shared.entry((place, shape)).or_insert(fresh) } else { fresh };
                if claim == fresh {
                    places.push(place);
                    keys.push(mix(key, problem.items[place as usize].into()));
                }
                members.push((claim, set as u32));
            }
        }
        Self { sets: Lists::grouped(places.len(), members.iter().copied()), places, keys }
    }
}
