//! Facts about itemsets whose baskets are on other machines.

use serde::{Deserialize, Serialize};

use super::Chance;
use crate::spread::{All, Cut, Job, Needs};
use crate::{Baskets, Control, Item, Lists, Money, Result};

/// What a [`Judge`](super::Judge) cannot find out from the baskets that it has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Known {
    /// Each ascending, and in ascending order.
    sets: Vec<Vec<Item>>,
    counts: Vec<u32>,
    /// Empty where only the counts were asked for.
    details: Vec<Details>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Details {
    pub utility: Money,
    pub customers: u32,
    pub habit: u32,
    pub profile: Vec<u32>,
}

impl Known {
    /// The counts of some itemsets, and if `is_detailed` all else that a judge may ask. It takes
    /// none of `sets`, and knows nothing, if the baskets are here.
    pub fn learn(
        baskets: &Baskets,
        sets: impl IntoIterator<Item = Vec<Item>>,
        is_detailed: bool,
        control: &Control,
    ) -> Result<Self> {
        let wanted = sets.into_iter().take_while(|_| baskets.is_elsewhere());
        let mut sets: Vec<_> = wanted.filter(|set| !set.is_empty()).collect();
        sets.iter_mut().for_each(|set| set.sort_unstable());
        sets.sort_unstable();
        sets.dedup();
        if sets.is_empty() {
            return Ok(Self::default());
        }
        let counts = baskets.overall().item_counts();
        let min_count = sets.iter().flatten().map(|&item| counts[item as usize]).min().unwrap_or(1);
        let lists = sets.iter().map(|set| set.iter().copied()).collect();
        let All(mut facts) =
            baskets.ask(&Learn { sets: lists, min_count, is_detailed }, control)?;
        facts.sort_unstable_by_key(|fact| fact.0);
        let counts = facts.iter().map(|fact| fact.1).collect();
        Ok(Self { sets, counts, details: facts.into_iter().filter_map(|fact| fact.2).collect() })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    /// Each itemset with its count.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (&[Item], u32)> {
        self.sets.iter().map(Vec::as_slice).zip(self.counts.iter().copied())
    }

    #[inline]
    pub(super) fn count(&self, items: &[Item]) -> Option<u32> {
        Some(self.counts[self.place(items)?])
    }

    #[inline]
    pub(super) fn details(&self, items: &[Item]) -> Option<&Details> {
        self.details.get(self.place(items)?)
    }

    #[inline]
    fn place(&self, items: &[Item]) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        self.sets.binary_search(&super::judge::sorted(items)).ok()
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Learn {
    sets: Lists<Item>,
    min_count: u32,
    is_detailed: bool,
}

impl Job for Learn {
    /// The place of a set, its count and its details.
    type Answer = All<(usize, u32, Option<Details>)>;

    fn needs(&self) -> Option<Needs> {
        let Self { min_count, is_detailed, .. } = *self;
        Some(Needs { cut: Cut::Tails, min_count, money: is_detailed, customers: is_detailed })
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        let is_ours = |&at: &usize| baskets.group().is_none_or(|it| it.leads(&self.sets[at], &[]));
        let mut ours: Vec<_> = (0..self.sets.len()).filter(is_ours).collect();
        // In this order, neighbours share most of the work of finding their baskets.
        ours.sort_by_cached_key(|&at| {
            let key = |&item: &Item| (baskets.item_counts()[item as usize], item);
            let mut rarest_first: Vec<_> = self.sets[at].iter().map(key).collect();
            rarest_first.sort_unstable();
            rarest_first
        });
        let chance = Chance::new(baskets);
        let mut judge = chance.judge();
        let facts = |at: usize| {
            let (set, judge) = (&self.sets[at], &mut judge);
            let details = self.is_detailed.then(|| Details {
                utility: judge.utility(set),
                customers: judge.customers(set),
                habit: judge.habit(set),
                profile: judge.profile(set).to_vec(),
            });
            control.check().map(|()| (at, judge.count(set), details))
        };
        ours.into_iter().map(facts).collect::<Result<_>>().map(All)
    }
}
