//! Rules in groups. A group has every basket of the itemsets that it leads, but not of their
//! subsets that lack the lead, so those are listed and learnt first.

use serde::{Deserialize, Serialize};

use super::instead::by_shortfall;
use super::search::checked;
use super::sound::{best_rules, by_excess};
use super::{JudgedRule, RuleQuery, RuleSearch, bought_instead, count_here};
use crate::chance::{Chance, Known};
use crate::itemsets::Search;
use crate::spread::{All, Cut, Job, Needs};
use crate::{Baskets, Control, Error, Item, Result};

/// A group with more itemsets than this lists no subsets until all groups together are known to
/// keep within the limit.
const LISTED_AT_ONCE: u64 = 2_000_000;

/// What the groups have to know for the rules of a query, or `None` if there are more than
/// `itemset_limit` itemsets.
pub fn subsets_elsewhere(
    baskets: &Baskets,
    query: &RuleQuery,
    itemset_limit: u64,
    is_detailed: bool,
    control: &Control,
) -> Result<Option<Known>> {
    checked(query)?;
    let mut job =
        Subsets { query: query.clone(), is_detailed, itemset_limit, listed_up_to: LISTED_AT_ONCE };
    loop {
        match baskets.ask(&job, control)? {
            None => return Ok(None),
            Some((_, None)) => job.listed_up_to = itemset_limit,
            Some((_, Some(All(sets)))) => {
                return Known::learn(baskets, sets, is_detailed, control).map(Some);
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Subsets {
    query: RuleQuery,
    is_detailed: bool,
    itemset_limit: u64,
    listed_up_to: u64,
}

impl Job for Subsets {
    /// The number of itemsets, and the subsets if they were listed.
    type Answer = Option<(u64, Option<All<Vec<Item>>>)>;

    fn needs(&self) -> Option<Needs> {
        Some(self.query.needs(self.is_detailed))
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        let query = self.query.mined();
        let (search, named) = (Search::new(baskets, &query, control)?, &query.containing);
        let Some(pieces) = search.families(self.listed_up_to.min(self.itemset_limit), control)?
        else {
            let count = search.count(self.itemset_limit.into(), control)?;
            return Ok(count.map(|count| (count as u64, None)));
        };
        let group = baskets.group().ok_or_else(|| Error::internal("no group"))?;
        let (mut sets, mut room) = (hashbrown::HashSet::<Vec<Item>>::new(), Vec::new());
        let mut subset = Vec::new();
        for family in pieces.iter().flat_map(|piece| piece.iter()) {
            family.for_each(&mut room, &mut |items| {
                // The named items come first, and a subset may lack any of them.
                let lead = group.lead(items, named);
                for choice in 0..1usize << named.len() {
                    let is_kept = |&(at, &item): &(usize, &Item)| {
                        Some(item) != lead && (at >= named.len() || choice >> at & 1 == 1)
                    };
                    subset.clear();
                    subset.extend(items.iter().enumerate().filter(is_kept).map(|it| *it.1));
                    subset.sort_unstable();
                    if subset.len() > 1 && !sets.contains(&subset) {
                        sets.insert(subset.clone());
                    }
                }
                control.check()
            })?;
        }
        let count = pieces.iter().map(|piece| piece.itemset_count()).sum();
        Ok(Some((count, Some(All(sets.into_iter().collect())))))
    }

    fn trim(&self, answer: &mut Self::Answer) {
        answer.take_if(|(count, _)| *count > self.itemset_limit);
        if let Some((_, Some(All(sets)))) = answer {
            sets.sort_unstable();
            sets.dedup();
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Count {
    pub query: RuleQuery,
    pub known: Known,
    pub limit: u64,
}

impl Job for Count {
    type Answer = Option<u64>;

    fn needs(&self) -> Option<Needs> {
        Some(self.query.needs(self.query.sound))
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        count_here(&Chance::knowing(baskets, &self.known), &self.query, self.limit, control)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Sound {
    pub query: RuleQuery,
    pub known: Known,
}

impl Job for Sound {
    type Answer = All<JudgedRule>;

    fn needs(&self) -> Option<Needs> {
        Some(self.query.needs(true))
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        let chance = Chance::knowing(baskets, &self.known);
        let search = RuleSearch::new(&chance, &self.query, u64::MAX, control)?;
        search.map_or(Ok(Vec::new()), |search| best_rules(&search, control)).map(All)
    }

    fn trim(&self, All(rules): &mut Self::Answer) {
        rules.sort_by(by_excess);
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Instead {
    pub query: RuleQuery,
}

impl Job for Instead {
    type Answer = All<JudgedRule>;

    fn needs(&self) -> Option<Needs> {
        Some(Needs { cut: Cut::Baskets, min_count: 1, money: false, customers: false })
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        bought_instead(&Chance::new(baskets), &self.query, control).map(All)
    }

    fn trim(&self, All(rules): &mut Self::Answer) {
        rules.sort_by(by_shortfall);
    }
}
