//! Every base with its best addition.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use hashbrown::HashTable;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Bundle, Figures, Mean};
use crate::chance::{Chance, Known};
use crate::spread::Merge;
use crate::utility::search::Budget;
use crate::utility::{Found, Query, Search, Sink, jobs};
use crate::{Baskets, Control, Error, Item, Lists, Money, Result};

/// The most ways to split the itemsets that one request may weigh.
pub const MAX_SPLITS: u64 = 2_000_000_000;

/// Keeping an itemset takes about as long as weighing this many splits.
const SPLITS_AN_ITEMSET: u64 = 64;

const BYTES_AN_ITEMSET: u64 = 300;

/// For each base, the addition with the best score among the wholes that meet `query`, best first.
/// Ties go to the higher utility, and then to fewer and lower items. `None` past [`MAX_SPLITS`].
pub fn best_additions(
    baskets: &Baskets,
    query: &Query,
    mean: Mean,
    control: &Control,
) -> Result<Option<Vec<Bundle>>> {
    let Some(mut lattice) = Lattice::of_wholes(baskets, query, MAX_SPLITS, control)? else {
        return Ok(None);
    };
    let wholes = lattice.sets.len();
    let min_len = query.itemsets.min_len;
    lattice.link(baskets, control)?;

    control.begin("weighing additions", wholes as u64);
    let leaders: Vec<Leader> = (0..lattice.sets.len()).map(|_| Leader::default()).collect();
    let is_better = |a: &Choice, b: &Choice| lattice.rank(a) < lattice.rank(b);
    let long_enough = (0..wholes).into_par_iter().filter(|&set| lattice.sets[set].len() >= min_len);
    long_enough.try_for_each_init(Vec::new, |subsets, whole| {
        lattice.subsets(whole, subsets);
        let all = subsets.len() - 1;
        for mask in 1..all {
            let (base, addition) = (subsets[mask] as usize, subsets[all ^ mask] as usize);
            let (figures, leader) = (lattice.figures(whole, base, addition), &leaders[base]);
            let to_beat = f64::from_bits(leader.score.load(Relaxed));
            // The cheap bound spares most splits the exponential. Its margin covers rounding.
            if !figures.gains() || mean.of(1.0, figures.weight()) + 1e-9 < to_beat {
                continue;
            }
            let (whole, addition, score) = (whole as u32, addition as u32, figures.score(mean));
            if score >= to_beat {
                let choice = Choice { score, whole, addition };
                let mut best = leader.choice.lock().map_err(Error::internal)?;
                if best.is_none_or(|best| is_better(&choice, &best)) {
                    leader.score.store(score.to_bits(), Relaxed);
                    *best = Some(choice);
                }
            }
        }
        control.advance(1)
    })?;

    let chosen = leaders.into_iter().map(|leader| leader.choice.into_inner().ok().flatten());
    let mut chosen: Vec<_> =
        (0..).zip(chosen).filter_map(|(base, best)| Some((base, best?))).collect();
    chosen.par_sort_unstable_by_key(|&(base, choice)| (lattice.rank(&choice), &lattice.sets[base]));
    let bundle = |(base, Choice { whole, addition, .. })| Bundle {
        base: lattice.sets[base].to_vec(),
        addition: lattice.sets[addition as usize].to_vec(),
        figures: lattice.figures(whole as usize, base, addition as usize),
    };
    Ok(Some(chosen.into_par_iter().map(bundle).collect()))
}

/// Whether the itemsets that meet `query` can be weighed in about `splits` steps.
pub fn fits(baskets: &Baskets, query: &Query, splits: u64, control: &Control) -> Result<bool> {
    Ok(Lattice::of_wholes(baskets, query, splits, control)?.is_some())
}

#[derive(Clone, Copy)]
struct Choice {
    score: f64,
    whole: u32,
    addition: u32,
}

/// A base's best choice so far, with its score where no lock is needed to read it.
#[derive(Default)]
struct Leader {
    score: AtomicU64,
    choice: Mutex<Option<Choice>>,
}

/// Itemsets, and once they are linked, all their subsets.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Lattice {
    sets: Lists<Item>,
    totals: Vec<(u32, Money)>,
    /// For each item of `sets`, the set that is left without it.
    without: Vec<u32>,
    /// The steps that weighing the itemsets takes.
    pub splits: u64,
}

impl Merge for Lattice {
    fn merge(&mut self, other: Self) {
        self.sets.append(&other.sets);
        self.totals.extend(other.totals);
        self.splits += other.splits;
    }
}

impl Lattice {
    /// The itemsets that meet `query` at any length, since the short ones are the sides.
    pub(crate) fn of_wholes(
        baskets: &Baskets,
        query: &Query,
        splits: u64,
        control: &Control,
    ) -> Result<Option<Self>> {
        if baskets.is_elsewhere() {
            return baskets.ask(&jobs::Wholes { query: query.clone(), splits }, control);
        }
        let mut query = query.clone();
        query.itemsets.min_len = 1;
        let splits = Budget::new(splits);
        let sink = || Collector { found: Self::default(), splits: &splits, unshared: 0, control };
        let outcome = Search::new(baskets, &query, control)?.run_all(sink, control);
        if splits.is_passed() {
            return Ok(None);
        }
        let mut all = Self { splits: splits.used(), ..Self::default() };
        outcome?.into_iter().for_each(|collector| all.merge(collector.found));
        Ok(Some(all))
    }

    /// Links each set to those with one item less, adding the ones that the search left out.
    fn link(&mut self, baskets: &Baskets, control: &Control) -> Result<()> {
        control.begin("finding bases", 0);
        let hasher = foldhash::fast::FixedState::default();
        let mut numbers = HashTable::<u32>::with_capacity(self.sets.len());
        let hash_of = |sets: &Lists<Item>, set: u32| hasher.hash_one(&sets[set as usize]);
        for set in 0..self.sets.len() as u32 {
            numbers.insert_unique(hash_of(&self.sets, set), set, |&set| hash_of(&self.sets, set));
        }
        let (mut set, mut subset) = (0, Vec::new());
        while set < self.sets.len() {
            control.check()?;
            check_memory(set, control)?;
            for gone in 0..self.sets[set].len() {
                subset.clear();
                subset.extend_from_slice(&self.sets[set]);
                subset.remove(gone);
                let hash = hasher.hash_one(&subset[..]);
                let known =
                    numbers.find(hash, |&known| self.sets[known as usize] == subset).copied();
                self.without.push(known.unwrap_or_else(|| {
                    let new = self.sets.len() as u32;
                    self.sets.push(subset.iter().copied());
                    *numbers.insert_unique(hash, new, |&set| hash_of(&self.sets, set)).get()
                }));
            }
            set += 1;
        }
        let chance = Chance::new(baskets);
        let added = self.totals.len()..self.sets.len();
        let wanted = added.clone().map(|set| self.sets[set].to_vec());
        let known = Known::learn(baskets, wanted, true, control)?;
        let added = added.into_par_iter().map_init(
            || chance.judge_of(&known),
            |judge, set| match &self.sets[set] {
                [] => Ok((0, Money::ZERO)),
                items => control.check().map(|()| (judge.count(items), judge.utility(items))),
            },
        );
        let added: Vec<_> = added.collect::<Result<_>>()?;
        self.totals.extend(added);
        Ok(())
    }

    /// The set for each choice of the items of `whole`, by bit mask.
    fn subsets(&self, whole: usize, subsets: &mut Vec<u32>) {
        subsets.clear();
        subsets.resize(1 << self.sets[whole].len(), whole as u32);
        for mask in (1..subsets.len() - 1).rev() {
            // All items below the lowest missing one are there, so its bit is also its place.
            let missing = mask.trailing_ones() as usize;
            let parent = subsets[mask | 1 << missing] as usize;
            subsets[mask] = self.without[self.sets.starts()[parent] + missing];
        }
    }

    #[inline]
    fn figures(&self, whole: usize, base: usize, addition: usize) -> Figures {
        let ((count, utility), (base_count, base_utility)) =
            (self.totals[whole], self.totals[base]);
        Figures {
            utility,
            base_utility,
            count,
            base_count,
            addition_count: self.totals[addition].0,
        }
    }

    /// Lower is better. Scores are positive, so their bits sort as they do.
    fn rank(&self, choice: &Choice) -> (Reverse<(u64, Money)>, usize, &[Item]) {
        let (items, utility) =
            (&self.sets[choice.whole as usize], self.totals[choice.whole as usize].1);
        (Reverse((choice.score.to_bits(), utility)), items.len(), items)
    }
}

fn check_memory(itemsets: usize, control: &Control) -> Result<()> {
    const EVERY: usize = 1 << 19;
    match itemsets % EVERY == EVERY - 1 {
        true => control.require_memory(itemsets as u64 * BYTES_AN_ITEMSET, "weighing the bundles"),
        false => Ok(()),
    }
}

struct Collector<'a> {
    found: Lattice,
    splits: &'a Budget,
    unshared: u64,
    control: &'a Control,
}

impl Sink for Collector<'_> {
    fn itemset(&mut self, found: Found<'_>) -> Result<()> {
        // The subsets of a long itemset are kept too, whether or not the search finds them.
        let splits = 1 << found.items.len().min(40);
        self.splits.allow(splits * SPLITS_AN_ITEMSET)?;
        self.unshared += splits + SPLITS_AN_ITEMSET;
        self.found.sets.push(found.items.iter().copied()).sort_unstable();
        self.found.totals.push((found.count, found.utility));
        check_memory(self.found.totals.len(), self.control)
    }

    fn spend(&mut self, _: u64) -> Result<()> {
        self.splits.spend(std::mem::take(&mut self.unshared))
    }
}
