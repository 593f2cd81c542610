//! The best pick when each item has a score of its own.

use super::problem::{Group, Problem};
use crate::Item;

/// The pick of the highest total score within the limits on size, on each group and on the fewest
/// groups. Ties go to the lower item.
pub(super) fn best(problem: &Problem, groups: &[Group], scores: &[f64]) -> Vec<bool> {
    type Entry = (f64, Item, u32);
    fn put_first(entries: &mut [Entry], count: usize) {
        if 0 < count && count < entries.len() {
            entries.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        }
    }
    let mut picked = vec![false; problem.len()];
    let mut pool: Vec<Entry> = Vec::with_capacity(problem.len());
    let (mut owed, mut firsts) = (problem.opened.min, Vec::new());
    for Group { places, count, optional, .. } in groups {
        let start = pool.len();
        pool.extend(
            places.clone().map(|place| (scores[place], problem.items[place], place as u32)),
        );
        put_first(&mut pool[start..], count.max);
        pool.truncate(start + count.max);
        put_first(&mut pool[start..], count.min);
        pool.drain(start..start + count.min).for_each(|entry| picked[entry.2 as usize] = true);
        owed += count.min;
        if *optional && problem.opened.min > 0 && start < pool.len() {
            put_first(&mut pool[start..], 1);
            firsts.push(pool.swap_remove(start));
        }
    }
    put_first(&mut firsts, problem.opened.min);
    pool.extend(firsts.drain(problem.opened.min..));
    firsts.iter().for_each(|entry| picked[entry.2 as usize] = true);
    let gainful = pool.iter().filter(|entry| entry.0 > 0.0).count();
    let more = (owed + gainful).clamp(problem.size.min, problem.size.max).saturating_sub(owed);
    put_first(&mut pool, more);
    pool.iter().take(more).for_each(|entry| picked[entry.2 as usize] = true);
    picked
}

/// The scores at which the [`best`] pick changes.
pub(super) struct Thresholds {
    /// For each group, what an item must score to get in.
    pub entry: Vec<f64>,
    /// For each group, what a picked item must score to stay.
    pub exit: Vec<f64>,
    /// What a place in the pick is worth.
    pub size_price: f64,
    /// What the limit on the fewest groups costs for each one.
    pub group_price: f64,
    /// For each group, a score between those of its items that are in and out.
    pub prices: Vec<f64>,
}

/// Where a pick cuts through one group.
struct Edge {
    last_in: f64,
    first_out: f64,
    count: usize,
}

impl Thresholds {
    pub fn new(problem: &Problem, scores: &[f64], picked: &[bool]) -> Self {
        const MOST: f64 = f64::INFINITY;
        let edge = |group: &Group| {
            let mut edge = Edge { last_in: MOST, first_out: -MOST, count: 0 };
            for place in group.places.clone() {
                if picked[place] {
                    edge.last_in = edge.last_in.min(scores[place]);
                    edge.count += 1;
                } else {
                    edge.first_out = edge.first_out.max(scores[place]);
                }
            }
            edge
        };
        let edges: Vec<_> = problem.groups.iter().map(edge).collect();
        let groups = || problem.groups.iter().zip(&edges);
        let size: usize = edges.iter().map(|edge| edge.count).sum();
        let opened = groups().filter(|(group, edge)| group.optional && edge.count > 0).count();
        // With no group to spare, a group's only pick can give way only to a group that has none.
        let is_tight = opened == problem.opened.min;
        let is_last = |group: &Group, edge: &Edge| is_tight && group.optional && edge.count == 1;
        let is_unused = |group: &Group, edge: &Edge| group.optional && edge.count == 0;

        let mut weakest = if size < problem.size.max { 0.0 } else { MOST };
        let mut strongest = if size > problem.size.min { 0.0 } else { -MOST };
        let (mut weakest_last, mut strongest_unused) = (MOST, -MOST);
        for (group, edge) in groups() {
            if edge.count > group.count.min {
                let least = if is_last(group, edge) { &mut weakest_last } else { &mut weakest };
                *least = edge.last_in.min(*least);
            }
            if edge.count < group.count.max {
                strongest = strongest.max(edge.first_out);
            }
            if is_unused(group, edge) {
                strongest_unused = strongest_unused.max(edge.first_out);
            }
        }
        let between = |low: f64, high: f64| match (low.is_finite(), high.is_finite()) {
            (true, true) => low.midpoint(high),
            _ => 0.0_f64.max(low).min(high),
        };
        let size_price = if problem.size_binds() { between(strongest, weakest) } else { 0.0 };
        let group_price = (size_price - weakest_last).max(0.0);
        let (mut entry, mut exit, mut prices) = (Vec::new(), Vec::new(), Vec::new());
        for (group, edge @ &Edge { last_in, first_out, count }) in groups() {
            let (can_give, can_take) = (count > group.count.min, count < group.count.max);
            let gives_way =
                if is_unused(group, edge) { weakest.min(weakest_last) } else { weakest };
            let takes_over = if is_last(group, edge) { strongest_unused } else { strongest };
            entry.push(if can_take { last_in.min(gives_way) } else { last_in });
            exit.push(if can_give { first_out.max(takes_over) } else { first_out });
            let low = if can_give { first_out.max(size_price) } else { first_out };
            let high = if can_take { last_in.min(size_price) } else { last_in };
            prices.push(if low > high { size_price } else { between(low, high) });
        }
        Self { entry, exit, size_price, group_price, prices }
    }

    /// What the best total loses if the item at `place` changes sides.
    pub fn regret(&self, problem: &Problem, place: usize, score: f64, picked: bool) -> f64 {
        let group = problem.group_of[place] as usize;
        if picked { score - self.exit[group] } else { self.entry[group] - score }
    }
}

/// The best pick for some scores once shelf space has the price that bounds their total most tightly.
pub(super) struct Priced {
    pub space_price: f64,
    /// The scores less the price of each item's space.
    pub scores: Vec<f64>,
    /// The [`best`] pick for those. It may not fit.
    pub picked: Vec<bool>,
    /// No pick that fits has a higher total.
    pub bound: f64,
    /// A good pick that fits.
    pub fitting: Vec<bool>,
    /// How many picks were tried.
    pub passes: u64,
}

impl Priced {
    /// `None` if no pick fits.
    pub fn new(problem: &Problem, groups: &[Group], scores: Vec<f64>) -> Option<Self> {
        let line = |picked: &[bool]| {
            let places = (0..problem.len()).filter(|&place| picked[place]);
            places.fold((0.0, 0), |(total, need), p| (total + scores[p], need + problem.needs[p]))
        };
        let picked = best(problem, groups, &scores);
        let mut over = line(&picked);
        let Some(room) = problem.room.filter(|&room| over.1 > room) else {
            let fitting = picked.clone();
            return Some(Self {
                space_price: 0.0,
                scores,
                picked,
                bound: over.0,
                fitting,
                passes: 1,
            });
        };
        let slimness: Vec<_> = problem.needs.iter().map(|&need| -need as f64).collect();
        let mut fitting = best(problem, groups, &slimness);
        let mut under = Some(line(&fitting)).filter(|under| under.1 <= room)?;
        // The bound is convex in the price, and each pick is a tangent: try where two cross.
        for passes in 3.. {
            let space_price = ((over.0 - under.0) / (over.1 - under.1) as f64).max(0.0);
            let at_price = |(total, need): (f64, i64)| total + space_price * (room - need) as f64;
            let net = scores.iter().zip(&slimness).map(|(score, slim)| score + space_price * slim);
            let net: Vec<_> = net.collect();
            let picked = best(problem, groups, &net);
            let found = line(&picked);
            let bound = at_price(found);
            if bound <= at_price(under) + 1e-13 * bound.abs() || passes == 64 {
                return Some(Self { space_price, scores: net, picked, bound, fitting, passes });
            }
            if found.1 > room { over = found } else { (under, fitting) = (found, picked) }
        }
        None
    }
}
