//! A search for rules, divided into parts that any thread can run.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::counts::SubsetCounts;
use super::{MAX_NAMED_ITEMS, RuleQuery, Split, Splitter, jobs, subsets_elsewhere};
use crate::chance::Chance;
use crate::itemsets::{Families, Query, Search, binomial};
use crate::{Control, Error, Item, Result, Share};

/// Whether a query has at most `limit` rules, from at most `itemset_limit` itemsets.
pub fn fits(
    chance: &Chance<'_>,
    query: &RuleQuery,
    (limit, itemset_limit): (u64, u64),
    control: &Control,
) -> Result<bool> {
    let baskets = chance.baskets();
    if baskets.is_elsewhere() {
        let known = subsets_elsewhere(baskets, query, itemset_limit, query.sound, control)?;
        let Some(known) = known else { return Ok(false) };
        let job = jobs::Count { query: query.clone(), known, limit };
        return Ok(baskets.ask(&job, control)?.is_some_and(|count| count <= limit));
    }
    match RuleSearch::new(chance, query, itemset_limit, control)? {
        Some(search) => Ok(!search.exceeds(limit, control)?),
        None => Ok(false),
    }
}

/// The number of rules in the baskets that are here, or `None` if there are more than `limit`.
pub fn count_here(
    chance: &Chance<'_>,
    query: &RuleQuery,
    limit: u64,
    control: &Control,
) -> Result<Option<u64>> {
    let search = RuleSearch::new(chance, query, u64::MAX, control)?;
    search.map_or(Ok(None), |search| search.count(limit, control))
}

/// The itemsets to mine, unless the query names too many items.
pub(super) fn checked(query: &RuleQuery) -> Result<Query> {
    let itemsets = query.mined();
    if itemsets.containing.len() > MAX_NAMED_ITEMS {
        return Err(Error::Usage(format!("a rule query may name up to {MAX_NAMED_ITEMS} items")));
    }
    Ok(itemsets)
}

/// The frequent itemsets of a query, ready to be split into rules.
pub struct RuleSearch<'a> {
    pub(super) chance: &'a Chance<'a>,
    pub(super) query: RuleQuery,
    pub(super) counts: SubsetCounts,
    /// Every itemset starts with these.
    pub(super) named: Vec<Item>,
    pieces: Vec<Families>,
}

impl<'a> RuleSearch<'a> {
    /// Mines the itemsets, or gives `None` if there are more than `itemset_limit`.
    pub fn new(
        chance: &'a Chance<'a>,
        query: &RuleQuery,
        itemset_limit: u64,
        control: &Control,
    ) -> Result<Option<Self>> {
        let search = Search::new(chance.baskets(), &checked(query)?, control)?;
        let pieces = search.families(itemset_limit.min(1 << 32), control)?;
        drop(search);
        pieces.map(|pieces| Self::of_itemsets(chance, query, pieces, control)).transpose()
    }

    /// `pieces` are the [itemsets to mine](checked).
    pub(super) fn of_itemsets(
        chance: &'a Chance<'a>,
        query: &RuleQuery,
        pieces: Vec<Families>,
        control: &Control,
    ) -> Result<Self> {
        let (named, longest) = (query.named_items(), query.max_len().saturating_sub(1));
        let counts = SubsetCounts::new(chance, &pieces, (&named, longest), control)?;
        Ok(Self { chance, query: query.clone(), counts, named, pieces })
    }

    /// The number of parts.
    pub fn parts(&self) -> usize {
        self.pieces.len()
    }

    /// One thread's working memory.
    pub fn splitter(&self) -> Splitter<'_> {
        Splitter::new(self)
    }

    /// Visits each itemset of one part with its count and the splits that are wanted. An itemset
    /// with very many comes more than once.
    #[inline]
    pub fn run(
        &self,
        part: usize,
        splitter: &mut Splitter<'_>,
        control: &Control,
        mut visit: impl FnMut(&[Item], u32, &[Split]) -> Result<()>,
    ) -> Result<()> {
        let (mut room, min_len) = (Vec::new(), self.query.itemsets.min_len.max(2));
        for family in self.pieces[part].iter() {
            splitter.start_family(family.count, family.base.len());
            family.for_each(&mut room, &mut |items| {
                if items.len() < min_len {
                    return Ok(());
                }
                splitter.split(items, control, &mut |splits| visit(items, family.count, splits))
            })?;
        }
        Ok(())
    }

    /// Whether there are more than `limit` rules. It counts them only where a bound cannot tell.
    pub fn exceeds(&self, limit: u64, control: &Control) -> Result<bool> {
        Ok(self.split_count() > limit.into() && self.count(limit, control)?.is_none())
    }

    /// The number of rules, or `None` if there are more than `limit`.
    pub fn count(&self, limit: u64, control: &Control) -> Result<Option<u64>> {
        let query = &self.query;
        let keeps_every_split = query.min_confidence == Share::default()
            && (query.min_lift, query.max_lift) == (0.0, f64::INFINITY)
            && !(query.non_redundant || query.sound)
            && query.antecedent.len() + query.consequent.len() == 0;
        if keeps_every_split {
            return Ok(u64::try_from(self.split_count()).ok().filter(|&count| count <= limit));
        }
        control.begin("counting rules", self.parts() as u64);
        let total = AtomicU64::new(0);
        let count = |splitter: &mut Splitter<'_>, part: usize| {
            let share = |rules: u64| match total.fetch_add(rules, Relaxed) + rules > limit {
                true => Err(Error::Cancelled),
                false => Ok(()),
            };
            let mut rules = 0;
            self.run(part, splitter, control, |_, _, splits| {
                rules += splits.len() as u64;
                if rules < 1 << 16 { Ok(()) } else { share(std::mem::take(&mut rules)) }
            })?;
            share(rules).and(control.advance(1))
        };
        let outcome =
            (0..self.parts()).into_par_iter().try_for_each_init(|| self.splitter(), count);
        let total = total.into_inner();
        if total > limit { Ok(None) } else { outcome.map(|()| Some(total)) }
    }

    /// The ways to split the itemsets within the length limits.
    fn split_count(&self) -> u128 {
        let RuleQuery { itemsets, max_antecedent, max_consequent, .. } = &self.query;
        let splits = |len: usize| -> u128 {
            let consequents =
                len.saturating_sub(*max_antecedent).max(1)..=(len - 1).min(*max_consequent);
            if len < itemsets.min_len { 0 } else { consequents.map(|k| binomial(len, k)).sum() }
        };
        // Longer itemsets would have more subsets than any limit allows.
        let by_len: Vec<u128> = (0..=64).map(|len| splits(len.max(1))).collect();
        let of_piece = |piece: &Families| -> u128 {
            let lengths = piece.iter().flat_map(|family| family.sizes_by_len());
            lengths.map(|(len, itemsets)| by_len[len] * itemsets).sum()
        };
        self.pieces.par_iter().map(of_piece).sum()
    }
}
