//! What each item says about the others.

use rayon::prelude::*;

use super::Recency;
use crate::chance::Chance;
use crate::{Baskets, Control, Item, Lists, NO_TIME, Result};

/// A basket weighs its size to this power less, because in a large one any two items may meet.
const SIZE_POWER: f64 = 0.5;

/// Imagined baskets without any partner, so that a rare item's few do not count for much.
const SHRINK: f64 = 30.0;

/// Votes are raised to this power, so that one strong rule outweighs many faint ones.
const SHARPNESS: f64 = 1.7;

/// Votes are divided by popularity to this power, so that popular items do not win them all.
const RARITY: f64 = 0.25;

/// The weight of popularity's own vote.
const PRIOR: f64 = 2.0;

/// The most items that one item votes for.
const LINKS: usize = 200;

/// A larger basket says next to nothing about any pair, at great cost. It adds only to popularity.
const LARGEST_BASKET: usize = 2000;

/// The commonest items, whose popularity a cart can speak against.
const CHECKED: usize = 50;

/// What an item in the cart says about another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub item: Item,
    /// A vote for it or, if negative, the share of its popularity that does not apply.
    pub weight: f32,
    /// The baskets that hold both.
    pub together: u32,
}

/// What has been learnt from a shop's baskets.
#[derive(Debug)]
pub struct Model {
    pub(super) links: Lists<Link>,
    /// The vote of each item's popularity. It is zero for those that are never offered.
    pub(super) priors: Vec<f32>,
    pub(super) prior_sum: f32,
    /// The mean utility of a line of each item.
    pub(super) utilities: Vec<f32>,
    /// The items on offer, by their prior and by that times their utility.
    pub(super) orders: [Vec<Item>; 2],
    pub(super) recency: Recency,
}

impl Model {
    /// Learns from `baskets`, `without` some items. If times are `dates`, recent baskets count more.
    pub fn new(
        baskets: &Baskets,
        without: &[Item],
        dates: bool,
        control: &Control,
    ) -> Result<Self> {
        let (items, counts) = (baskets.item_count(), baskets.item_counts());
        control.require_memory(baskets.line_count() as u64 * 12, "learning what to offer")?;
        let now = baskets.times().and_then(|times| times.iter().copied().max());
        let recency = Recency { now: now.filter(|&now| dates && now != NO_TIME) };
        let mut takes_part = vec![true; items];
        without.iter().for_each(|&item| takes_part[item as usize] = false);
        let is_offered = |item: usize| takes_part[item] && item < baskets.product_count();

        let sums = Sums::new(baskets, recency);
        let share = |item: usize| if is_offered(item) { sums.held[item] / sums.all } else { 0.0 };
        let priors: Vec<f32> =
            (0..items).map(|item| (PRIOR * share(item).powf(SHARPNESS - RARITY)) as f32).collect();
        let means = baskets.item_utilities().into_iter().zip(counts);
        let utilities: Vec<_> =
            means.map(|(sum, &count)| (sum.to_f64() / f64::from(count.max(1))) as f32).collect();
        let order = |worth: &dyn Fn(usize) -> f32| {
            let mut order: Vec<_> =
                (0..items as Item).filter(|&i| priors[i as usize] > 0.0).collect();
            order.sort_by(|&a, &b| worth(b as usize).total_cmp(&worth(a as usize)));
            order
        };
        let orders = [order(&|item| priors[item]), order(&|item| priors[item] * utilities[item])];

        let rarity = |item| if share(item) > 0.0 { share(item).powf(-RARITY) } else { 0.0 };
        let target = |item: usize| Target {
            beside: (sums.beside[item] / sums.all_beside) as f32,
            boost: rarity(item).powf(1.0 / SHARPNESS) as f32,
        };
        let learner = Learner {
            chance: Chance::new(baskets),
            targets: (0..items).map(target).collect(),
            commonest: &orders[0][..orders[0].len().min(CHECKED)],
            sums: &sums,
        };
        learner.chance.occurrences();
        control.begin("learning what to offer", items as u64);
        let scratch = || (vec![(0.0, 0); items], vec![0; items + 1]);
        let links = (0..items).into_par_iter().map_init(scratch, |(shared, room), item| {
            control.advance(1)?;
            Ok(if takes_part[item] { learner.links(item, shared, room) } else { Vec::new() })
        });
        let links = links.collect::<Result<Vec<_>>>()?.into_iter().collect();
        let prior_sum = priors.iter().map(|&prior| f64::from(prior)).sum::<f64>() as f32;
        Ok(Self { links, priors, prior_sum, utilities, orders, recency })
    }
}

/// Weighted counts. Small and recent baskets weigh more, and the average line weighs one.
struct Sums {
    weights: Vec<f32>,
    all: f64,
    /// For each item, its baskets, and the other lines in them.
    held: Vec<f64>,
    beside: Vec<f64>,
    all_beside: f64,
}

impl Sums {
    fn new(baskets: &Baskets, recency: Recency) -> Self {
        let size = |basket: usize| baskets.items(basket).len() as f64;
        let time = |basket: usize| baskets.times().map_or(NO_TIME, |times| times[basket]);
        let weight = |basket| recency.weight(time(basket)) / size(basket).max(1.0).powf(SIZE_POWER);
        let mut weights: Vec<_> = (0..baskets.len()).map(|basket| weight(basket) as f32).collect();
        let lines: f64 = (0..baskets.len()).map(|b| f64::from(weights[b]) * size(b)).sum();
        let scale = if lines > 0.0 { (baskets.line_count() as f64 / lines) as f32 } else { 1.0 };
        weights.iter_mut().for_each(|weight| *weight *= scale);

        let (mut held, mut beside) =
            (vec![0.0; baskets.item_count()], vec![0.0; baskets.item_count()]);
        for (items, &weight) in baskets.lists().iter().zip(&weights) {
            let others = if items.len() > LARGEST_BASKET { 0.0 } else { items.len() as f64 - 1.0 };
            for &item in items {
                held[item as usize] += f64::from(weight);
                beside[item as usize] += f64::from(weight) * others;
            }
        }
        let all =
            weights.iter().map(|&weight| f64::from(weight)).sum::<f64>().max(f64::MIN_POSITIVE);
        Self { weights, all, all_beside: beside.iter().sum(), held, beside }
    }
}

/// An item as the object of a vote.
#[derive(Clone, Copy)]
struct Target {
    /// Its share of all the lines that stand beside another.
    beside: f32,
    /// What a vote for it is multiplied by, before the vote is sharpened.
    boost: f32,
}

struct Learner<'a> {
    chance: Chance<'a>,
    sums: &'a Sums,
    targets: Vec<Target>,
    commonest: &'a [Item],
}

impl Learner<'_> {
    /// `shared` is the weight and number of the baskets shared with each item, zero between uses.
    /// `met` has room for every item, and one more.
    fn links(&self, from: usize, shared: &mut [(f32, u32)], met: &mut [Item]) -> Vec<Link> {
        let Sums { all, held, beside, .. } = self.sums;
        // A tiny shop has no item with enough baskets to outweigh the usual caution.
        let shrink = SHRINK.min(all / 50.0);
        let met = self.meet(from, shared, met);
        let expected = |item: Item| beside[from] as f32 * self.targets[item as usize].beside;
        let against = self.commonest.iter().map(|&item| {
            let (weight, together) = shared[item as usize];
            // An item that is only ever bought alone is expected nowhere, however popular it is.
            let expected =
                f64::from(expected(item)).max(0.5 * held[from] * held[item as usize] / all);
            let weight = (f64::from(weight) - expected) / (expected + shrink / 6.0);
            Link { item, weight: weight as f32, together }
        });
        let against = Vec::from_iter(against.filter(|link| link.weight < -0.1));

        shared[from] = (0.0, 0);
        let (mut votes, mut least) = (Vec::with_capacity(met.len().min(2 * LINKS)), 0.0);
        for &item in met {
            let (weight, together) = std::mem::take(&mut shared[item as usize]);
            let weight = (weight - expected(item)) * self.targets[item as usize].boost;
            if weight > least {
                votes.push(Link { item, weight, together });
                if votes.len() == 2 * LINKS {
                    least = keep_strongest(&mut votes);
                }
            }
        }
        keep_strongest(&mut votes);
        let sharpened = |link: &Link| {
            let gain = f64::from(link.weight) / (held[from] + shrink);
            Link { weight: gain.powf(SHARPNESS) as f32, ..*link }
        };
        votes.iter().map(sharpened).chain(against).collect()
    }

    /// Fills `shared`, and gives the items that it touched.
    fn meet<'a>(&self, from: usize, shared: &mut [(f32, u32)], met: &'a mut [Item]) -> &'a [Item] {
        let (baskets, mut len) = (self.chance.baskets(), 0);
        for &basket in baskets.lists().fetched(self.chance.occurrences().of(from as Item)).flatten()
        {
            let (items, own) = (baskets.items(basket as usize), self.sums.weights[basket as usize]);
            for &item in if items.len() > LARGEST_BASKET { &[] } else { items } {
                let (weight, count) = shared[item as usize];
                // Whether an item is new here is too irregular to branch on.
                met[len] = item;
                len += usize::from(count == 0);
                shared[item as usize] = (weight + own, count + 1);
            }
        }
        &met[..len]
    }
}

/// Cuts `votes` to the strongest [`LINKS`], and gives a weight that a further one must pass.
fn keep_strongest(votes: &mut Vec<Link>) -> f32 {
    if votes.len() <= LINKS {
        return 0.0;
    }
    let stronger = |a: &Link, b: &Link| b.weight.total_cmp(&a.weight).then(a.item.cmp(&b.item));
    let least = votes.select_nth_unstable_by(LINKS - 1, stronger).1.weight;
    votes.truncate(LINKS);
    // A tie goes to the lower item, in whatever order the two are met.
    least.next_down()
}
