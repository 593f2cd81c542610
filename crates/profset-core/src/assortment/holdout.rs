//! Scoring picks on baskets later than those that they were chosen on.

use super::allocation::{Account, Allocator, amount};
use super::{Family, Method, Pick};
use crate::{Baskets, Control, Money, NO_TIME, NOBODY, Result, Share, Time};

/// The time from which about `share` of the dated baskets are later, unless they all share one.
pub fn cutoff(baskets: &Baskets, share: Share) -> Option<Time> {
    let mut times: Vec<_> = baskets.times()?.iter().copied().filter(|&t| t != NO_TIME).collect();
    let first = *times.iter().min()?;
    let earlier = times.len() - share.least_part_of(times.len() as u64).max(1) as usize;
    let (_, &mut cutoff, later) = times.select_nth_unstable(earlier);
    later.iter().copied().chain([cutoff]).filter(|&time| time > first).min()
}

/// One measure of two picks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contest {
    /// The model's pick.
    pub pick: f64,
    /// The baseline.
    pub baseline: f64,
    /// Half the width of a 95% interval around their difference.
    pub margin: f64,
}

/// How two picks did on later baskets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
    /// M(X) over the picked sets, before handling costs.
    pub objective: Contest,
    /// The picked items' own utility.
    pub plain: Contest,
    /// Baskets that hold a picked item.
    pub reach: Contest,
}

/// Baskets with more states are estimated. That error is far below the interval.
pub const STATES: usize = 500;

/// A customer's baskets are alike, so the interval comes from this many groups of whole customers.
const GROUPS: usize = 1024;

/// Scores a pick and a baseline on the baskets from `cutoff` on, allocating them to `family`.
pub fn score(
    family: &Family,
    baskets: &Baskets,
    cutoff: Time,
    method: Method,
    picks: [&Pick; 2],
    control: &Control,
) -> Result<Scores> {
    control.begin("checking on later baskets", baskets.len() as u64);
    let times = baskets.times().unwrap_or_default();
    // By group, measure and pick.
    let start = || vec![[[0_i128; 2]; 3]; GROUPS];
    let visit = |sums: &mut Vec<[[i128; 2]; 3]>, allocator: &mut Allocator<'_>, basket: usize| {
        let items = baskets.items(basket);
        let reaches = |pick: &Pick| items.iter().any(|&item| pick.has[item as usize]);
        if times[basket] < cutoff || !picks.into_iter().any(reaches) {
            return;
        }
        let customer = baskets.customers().map(|all| all[basket]).filter(|&c| c != NOBODY);
        let [objective, plain, reach] = &mut sums[customer.map_or(basket, |c| c as usize) % GROUPS];
        if allocator.weigh(basket, STATES).is_err() {
            allocator.estimate(STATES);
        }
        allocator.credit(|account, credit| {
            for (sum, pick) in objective.iter_mut().zip(picks) {
                let is_picked = match account {
                    Account::Own(item) => pick.has[item as usize],
                    Account::Set(set) => pick.holds(&family.sets()[set as usize]),
                };
                *sum += if is_picked { credit } else { 0 };
            }
        });
        for (side, pick) in picks.into_iter().enumerate() {
            let lines = items.iter().zip(baskets.utilities(basket));
            let picked = lines.filter(|(item, _)| pick.has[**item as usize]);
            plain[side] += picked.map(|(_, utility)| i128::from(utility.0)).sum::<i128>();
            reach[side] += i128::from(reaches(pick));
        }
    };
    let threads = Allocator::each(family, baskets, method, baskets.len(), control, start, visit)?;
    let contest = |measure: usize, value: fn(i128) -> f64| {
        let sum = |group: usize, side: usize| threads.iter().map(|t| t[group][measure][side]).sum();
        let total = |side| value((0..GROUPS).map(|group| -> i128 { sum(group, side) }).sum());
        let (pick, baseline) = (total(0), total(1));
        let mean = (pick - baseline) / GROUPS as f64;
        let squares =
            (0..GROUPS).map(|group| (value(sum(group, 0) - sum(group, 1)) - mean).powi(2));
        Contest { pick, baseline, margin: 1.96 * squares.sum::<f64>().sqrt() }
    };
    Ok(Scores {
        objective: contest(0, amount),
        plain: contest(1, |sum| Money(sum as i64).to_f64()),
        reach: contest(2, |count| count as f64),
    })
}
