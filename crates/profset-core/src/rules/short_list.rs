//! The sound rules that matter most, with no threshold to guess.

use super::sound::{SoundSearch, by_excess};
use super::variety::{filled, varied};
use super::{JudgedRule, RuleQuery};
use crate::chance::Chance;
use crate::itemsets::Query;
use crate::{Baskets, Control, Result};

/// Fewer baskets than this are never taken as a pattern.
const LEAST_COUNT: u32 = 3;

/// The longest rule, unless the query asks for more.
const USUAL_MAX_LEN: usize = 4;

/// The work that a search may do, in itemsets: for pairs, and for longer rules.
const PAIR_BUDGET: u64 = 20_000_000;
const LONGER_BUDGET: u64 = 300_000;

/// Sound rules, and how far the search for them went.
#[derive(Clone, Debug, Default)]
pub struct ShortList {
    /// One for each itemset, by baskets above expectation.
    pub rules: Vec<JudgedRule>,
    /// Pairs in at least this many baskets were judged.
    pub pair_min_count: Option<u32>,
    /// Longer rules in at least this many baskets were judged.
    pub longer_min_count: Option<u32>,
    /// The most items in a rule.
    pub max_len: usize,
}

/// The best `len` sound rules that meet `query`, [`varied`], or all that the budget finds if `len`
/// is `None`. The query's minimum count is a floor.
///
/// A rule's excess is below its count, so once the list is full nothing rarer than its last excess
/// can enter. The search goes no deeper than that.
pub fn short_list(
    chance: &Chance<'_>,
    query: &RuleQuery,
    len: Option<usize>,
    control: &Control,
) -> Result<ShortList> {
    let (baskets, named) = (chance.baskets(), query.named_items());
    let min_len = query.itemsets.min_len.max(named.len());
    let max_len = match query.max_len() {
        max_len if query.itemsets.max_len < usize::MAX => max_len,
        max_len => max_len.min(USUAL_MAX_LEN.max(min_len + 1)),
    };
    let of_lengths = |min_len: usize, max_len: usize| {
        let itemsets =
            Query { min_len, max_len, containing: named.clone(), ..query.itemsets.clone() };
        RuleQuery { itemsets, ..query.clone() }
    };
    let floor = query.itemsets.min_count.max(LEAST_COUNT);
    let mut list = ShortList { max_len, ..ShortList::default() };
    let (mut needed, highest) = (floor, baskets.overall().basket_count() as u32);

    if min_len <= 2 && max_len >= 2 {
        let mut pairs =
            SoundSearch::new(chance, of_lengths(2, 2).at(floor), (PAIR_BUDGET, highest));
        let mut min_count = len.map_or(floor, |len| first_guess(baskets, len).max(floor));
        while let Some((rules, reached)) = pairs.from(min_count, control)? {
            (list.rules, list.pair_min_count) = (rules, Some(reached));
            needed = last_excess(&list.rules, len).max(floor);
            if reached > min_count || needed >= min_count {
                break;
            }
            // On a cluster each step is a search, and at this size one costs the same at any count.
            let is_large = baskets.overall().line_count() as u64 > PAIR_BUDGET;
            min_count = if is_large { needed } else { needed.max(min_count / 4) };
        }
    }
    if max_len > 2 {
        let longer = of_lengths(min_len.max(3), max_len).at(needed);
        let mut longer = SoundSearch::new(chance, longer, (LONGER_BUDGET, highest));
        if let Some((rules, reached)) = longer.from(needed, control)? {
            list.rules.extend(rules);
            list.rules.sort_by(by_excess);
            list.longer_min_count = Some(reached);
        }
    }
    if let Some(len) = len {
        let picked = varied(list.rules.iter().map(JudgedRule::items), len);
        let places = filled(picked, list.rules.len(), len);
        list.rules = places.into_iter().map(|place| list.rules[place].clone()).collect();
    }
    Ok(list)
}

/// A minimum count at which a list of `len` pairs may just be full.
fn first_guess(baskets: &Baskets, len: usize) -> u32 {
    let mut counts = baskets.overall().item_counts().to_vec();
    counts.sort_unstable_by_key(|&count| !count);
    counts.get(2 * len).map_or(0, |count| count / 8)
}

/// The excess of the last rule of a full list, rounded down; else 0.
fn last_excess(rules: &[JudgedRule], len: Option<usize>) -> u32 {
    let last = |len: usize| {
        varied(rules.iter().map(JudgedRule::items), len).get(len.checked_sub(1)?).copied()
    };
    len.and_then(last).map_or(0, |last| rules[last].excess() as u32)
}
