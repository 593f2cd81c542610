//! The sound rules that matter most, with no threshold to guess.

use rayon::prelude::*;

use super::variety::{filled, varied};
use super::{JudgedRule, RuleQuery, RuleSearch, jobs, subsets_elsewhere};
use crate::chance::Chance;
use crate::itemsets::{Query, count_within};
use crate::{Baskets, Control, Error, Result};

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
    let mut needed = floor;

    if min_len <= 2 && max_len >= 2 {
        let pairs = of_lengths(2, 2);
        let mut min_count = len.map_or(floor, |len| first_guess(baskets, len).max(floor));
        while let Some((rules, reached)) =
            within_budget(chance, &pairs.at(min_count), PAIR_BUDGET, control)?
        {
            (list.rules, list.pair_min_count) = (rules, Some(reached));
            needed = last_excess(&list.rules, len).max(floor);
            if reached > min_count || needed >= min_count {
                break;
            }
            // Past this size a search costs the same at any count, so small steps would be wasted.
            let is_large = baskets.overall().line_count() as u64 > PAIR_BUDGET;
            min_count = if is_large { needed } else { needed.max(min_count / 4) };
        }
    }
    if max_len > 2 {
        let longer = of_lengths(min_len.max(3), max_len).at(needed);
        if let Some((rules, reached)) = within_budget(chance, &longer, LONGER_BUDGET, control)? {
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

/// For each itemset with a sound rule that meets `query`, its best rule, by baskets above
/// expectation. `None` if more than `itemset_limit` itemsets are frequent.
pub fn sound_rules(
    chance: &Chance<'_>,
    query: &RuleQuery,
    itemset_limit: u64,
    control: &Control,
) -> Result<Option<Vec<JudgedRule>>> {
    let query = RuleQuery { sound: true, ..query.clone() };
    if chance.baskets().is_elsewhere() {
        let known = subsets_elsewhere(chance.baskets(), &query, itemset_limit, true, control)?;
        let rules = known.map(|known| chance.baskets().ask(&jobs::Sound { query, known }, control));
        return Ok(rules.transpose()?.map(|rules| rules.0));
    }
    let Some(search) = RuleSearch::new(chance, &query, itemset_limit, control)? else {
        return Ok(None);
    };
    control.begin("testing rules", search.parts() as u64);
    let baskets = chance.baskets().overall().basket_count() as u32;
    let scratch = || (search.splitter(), chance.judge());
    let parts = (0..search.parts()).into_par_iter().map_init(scratch, |(splitter, judge), part| {
        let mut rules = Vec::new();
        search.run(part, splitter, control, |items, count, splits| {
            let judged = splits.iter().map(|split| {
                let [antecedent, consequent] = split.sides(items);
                let expected = judge.expected(&antecedent, &consequent);
                JudgedRule { antecedent, consequent, cells: split.cells(count, baskets), expected }
            });
            rules.extend(judged.min_by(by_excess));
            Ok(())
        })?;
        control.advance(1).map(|()| rules)
    });
    let mut rules: Vec<_> =
        parts.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect();
    rules.par_sort_by(by_excess);
    Ok(Some(rules))
}

/// Sound rules from the lowest count, no lower than the query's, that keeps within `budget`.
fn within_budget(
    chance: &Chance<'_>,
    query: &RuleQuery,
    budget: u64,
    control: &Control,
) -> Result<Option<(Vec<JudgedRule>, u32)>> {
    let wanted = query.itemsets.min_count;
    if let Some(rules) = sound_rules(chance, query, budget, control)? {
        return Ok(Some((rules, wanted)));
    }
    let highest = chance.baskets().overall().basket_count() as u32;
    let Some(count) = count_within(chance.baskets(), &query.itemsets, (budget, highest), control)?
    else {
        return Ok(None);
    };
    Ok(sound_rules(chance, &query.at(count), budget, control)?.map(|rules| (rules, count)))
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

/// Of a pair's two directions, the more confident comes first.
pub(super) fn by_excess(a: &JudgedRule, b: &JudgedRule) -> std::cmp::Ordering {
    (b.excess().total_cmp(&a.excess()))
        .then(a.cells.antecedent.cmp(&b.cells.antecedent))
        .then_with(|| (&a.antecedent, &a.consequent).cmp(&(&b.antecedent, &b.consequent)))
}
