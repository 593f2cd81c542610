//! Scoring picks on baskets later than those that they were chosen on.

use serde::{Deserialize, Serialize};

use super::allocation::{Account, Allocator, CERTAIN, amount};
use super::{Family, Method, Pick};
use crate::spread::{Job, Merge};
use crate::{Baskets, Control, Lists, Moments, Money, NOBODY, Result, Share, Time};

/// The time from which about `share` of the `moments` are later, unless they are all at one time.
pub fn cutoff(moments: &Moments, share: Share) -> Option<Time> {
    let (second, count) = (moments.times().nth(1)?, moments.count());
    Some(moments.nth(count - share.least_part_of(count).max(1))?.max(second))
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

/// Scores a pick and a baseline on the baskets from `cutoff` on, allocating them to `family`.
pub fn score(
    family: &Family,
    baskets: &Baskets,
    cutoff: Time,
    method: Method,
    picks: [&Pick; 2],
    control: &Control,
) -> Result<Scores> {
    let job = Score { family: family.clone(), cutoff, method, picks: picks.map(Pick::clone) };
    let [objective, plain, reach] = baskets.ask(&job, control)?;
    let money = |sum: i128| Money(sum as i64).to_f64();
    let contest = |[pick, baseline, squares]: [i128; 3], value: fn(i128) -> f64, unit: f64| {
        let margin = 1.96 * (squares as f64).sqrt() * unit;
        Contest { pick: value(pick), baseline: value(baseline), margin }
    };
    Ok(Scores {
        objective: contest(objective, amount, money(1)),
        plain: contest(plain, money, money(1)),
        reach: contest(reach, |count| count as f64, 1.0),
    })
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Score {
    family: Family,
    cutoff: Time,
    method: Method,
    picks: [Pick; 2],
}

impl Job for Score {
    /// For each measure, the sums of the two picks, and that of the squares of each shopper's
    /// difference. A customer's baskets are alike, so the interval takes them as one.
    type Answer = [[i128; 3]; 3];

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        let shoppers = self.shoppers(baskets);
        control.begin("checking on later baskets", shoppers.len() as u64);
        let visit = |all: &mut Self::Answer, allocator: &mut Allocator<'_>, shopper: usize| {
            let mut own = [[0; 2]; 3];
            for &basket in &shoppers[shopper] {
                own.merge(self.measures(baskets, basket as usize, allocator));
            }
            for ((all, [pick, baseline]), unit) in all.iter_mut().zip(own).zip([CERTAIN, 1, 1]) {
                all.merge([pick, baseline, ((pick - baseline) / unit).pow(2)]);
            }
        };
        let (turns, mut all) = (shoppers.len(), Self::Answer::default());
        let start = Self::Answer::default;
        let threads =
            Allocator::each(&self.family, baskets, self.method, turns, control, start, visit)?;
        threads.into_iter().for_each(|sums| all.merge(sums));
        Ok(all)
    }
}

impl Score {
    /// The later baskets of each customer, and then each one of nobody by itself.
    fn shoppers(&self, baskets: &Baskets) -> Lists<u32> {
        let times = baskets.times().unwrap_or_default();
        let later = (0..).zip(times).filter(|(_, time)| **time >= self.cutoff).map(|it| it.0);
        let customer = |basket: u32| baskets.customers().map_or(NOBODY, |all| all[basket as usize]);
        let known = later.clone().filter(|&basket| customer(basket) != NOBODY);
        let known = known.map(|basket| (customer(basket) as usize, basket));
        let mut shoppers = Lists::grouped(baskets.customer_count(), known);
        later.filter(|&basket| customer(basket) == NOBODY).for_each(|it| _ = shoppers.push([it]));
        shoppers
    }

    /// What one basket adds to each measure of each pick.
    fn measures(
        &self,
        baskets: &Baskets,
        basket: usize,
        allocator: &mut Allocator<'_>,
    ) -> [[i128; 2]; 3] {
        let (items, picks) = (baskets.items(basket), self.picks.each_ref());
        let reach = picks.map(|pick| items.iter().any(|&item| pick.has[item as usize]).into());
        if reach == [0, 0] {
            return [[0; 2]; 3];
        }
        if allocator.weigh(basket, STATES).is_err() {
            allocator.estimate(STATES);
        }
        let mut objective = [0; 2];
        allocator.credit(|account, credit| {
            for (sum, pick) in objective.iter_mut().zip(picks) {
                let is_picked = match account {
                    Account::Own(item) => pick.has[item as usize],
                    Account::Set(set) => pick.holds(&self.family.sets()[set as usize]),
                };
                *sum += if is_picked { credit } else { 0 };
            }
        });
        let plain = picks.map(|pick| {
            let lines = items.iter().zip(baskets.utilities(basket));
            let picked = lines.filter(|(item, _)| pick.has[**item as usize]);
            picked.map(|(_, utility)| i128::from(utility.0)).sum()
        });
        [objective, plain, reach]
    }
}
