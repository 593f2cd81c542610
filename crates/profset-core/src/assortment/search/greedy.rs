//! The best pick when each item has a score of its own.

use super::problem::{Group, Problem};
use crate::Item;

/// The pick of the highest total score within the limits on size and on each group. Ties go to the
/// lower item.
pub(super) fn best(problem: &Problem, groups: &[Group], scores: &[f64]) -> Vec<bool> {
    type Entry = (f64, Item, u32);
    fn put_first(entries: &mut [Entry], count: usize) {
        if 0 < count && count < entries.len() {
            entries.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        }
    }
    let mut picked = vec![false; problem.len()];
    let mut pool: Vec<Entry> = Vec::with_capacity(problem.len());
    let mut owed = 0;
    for Group { places, count, .. } in groups {
        let start = pool.len();
        pool.extend(
            places.clone().map(|place| (scores[place], problem.items[place], place as u32)),
        );
        put_first(&mut pool[start..], count.max);
        pool.truncate(start + count.max);
        put_first(&mut pool[start..], count.min);
        pool.drain(start..start + count.min).for_each(|entry| picked[entry.2 as usize] = true);
        owed += count.min;
    }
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
    /// For each group, a score between those of its items that are in and out.
    pub prices: Vec<f64>,
}

impl Thresholds {
    pub fn new(problem: &Problem, scores: &[f64], picked: &[bool]) -> Self {
        let (mut weakest, mut strongest, mut size) = (f64::INFINITY, f64::NEG_INFINITY, 0);
        let mut edges = Vec::with_capacity(problem.groups.len());
        for group in &problem.groups {
            let (mut last_in, mut first_out, mut count) = (f64::INFINITY, f64::NEG_INFINITY, 0);
            for place in group.places.clone() {
                if picked[place] {
                    last_in = last_in.min(scores[place]);
                    count += 1;
                } else {
                    first_out = first_out.max(scores[place]);
                }
            }
            let (can_give, can_take) = (count > group.count.min, count < group.count.max);
            weakest = if can_give { weakest.min(last_in) } else { weakest };
            strongest = if can_take { strongest.max(first_out) } else { strongest };
            size += count;
            edges.push((last_in, first_out, can_give, can_take));
        }
        weakest = if size < problem.size.max { weakest.min(0.0) } else { weakest };
        strongest = if size > problem.size.min { strongest.max(0.0) } else { strongest };
        let between = |low: f64, high: f64| match (low.is_finite(), high.is_finite()) {
            (true, true) => low.midpoint(high),
            _ => 0.0_f64.max(low).min(high),
        };
        let size_price = if problem.size_binds() { between(strongest, weakest) } else { 0.0 };
        let (mut entry, mut exit, mut prices) = (Vec::new(), Vec::new(), Vec::new());
        for (last_in, first_out, can_give, can_take) in edges {
            entry.push(if can_take { last_in.min(weakest) } else { last_in });
            exit.push(if can_give { first_out.max(strongest) } else { first_out });
            let low = if can_give { first_out.max(size_price) } else { first_out };
            let high = if can_take { last_in.min(size_price) } else { last_in };
            prices.push(between(low, high));
        }
        Self { entry, exit, size_price, prices }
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
