//! The sound rules of a query, within a fixed amount of work.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::search::checked;
use super::{JudgedRule, RuleQuery, RuleSearch, jobs, subsets_elsewhere};
use crate::chance::Chance;
use crate::itemsets::{Commonest, count_within};
use crate::{Control, Result};

/// Finds, for each itemset with a sound rule, its best rule.
pub(crate) struct SoundSearch<'a> {
    chance: &'a Chance<'a>,
    query: RuleQuery,
    /// The most itemsets to judge, and the highest count at which to try.
    budget: (u64, u32),
    /// The count of the last search, and what it found.
    mined: Option<(u32, Commonest)>,
}

impl<'a> SoundSearch<'a> {
    pub(crate) fn new(chance: &'a Chance<'a>, query: RuleQuery, budget: (u64, u32)) -> Self {
        Self { chance, query: RuleQuery { sound: true, ..query }, budget, mined: None }
    }

    /// The rules from the lowest count, no lower than `wanted`, that keeps within the budget, by
    /// baskets above expectation, and that count.
    pub(crate) fn from(
        &mut self,
        wanted: u32,
        control: &Control,
    ) -> Result<Option<(Vec<JudgedRule>, u32)>> {
        let (baskets, (limit, highest)) = (self.chance.baskets(), self.budget);
        if baskets.is_elsewhere() {
            return self.elsewhere(wanted, control);
        }
        // Past this size a search costs the same at any count, so the first serves all later ones.
        let is_large = baskets.line_count() as u64 > limit;
        let depth = if is_large { self.query.itemsets.min_count } else { wanted };
        let mined = match self.mined.take().filter(|mined| mined.0 <= depth) {
            Some(mined) => mined,
            None => {
                let itemsets = checked(&self.query.at(depth))?;
                (depth, Commonest::new(baskets, &itemsets, limit, control)?)
            }
        };
        let (_, itemsets) = self.mined.insert(mined);
        let Some(count) = itemsets.count_from(wanted, highest)? else { return Ok(None) };
        let query = self.query.at(count);
        let search = RuleSearch::of_itemsets(self.chance, &query, itemsets.at(count), control)?;
        Ok(Some((best_rules(&search, control)?, count)))
    }

    fn elsewhere(&self, wanted: u32, control: &Control) -> Result<Option<(Vec<JudgedRule>, u32)>> {
        let baskets = self.chance.baskets();
        let at = |count: u32| {
            let query = self.query.at(count);
            let known = subsets_elsewhere(baskets, &query, self.budget.0, true, control)?;
            let rules = known.map(|known| baskets.ask(&jobs::Sound { query, known }, control));
            Ok(rules.transpose()?.map(|rules| (rules.0, count)))
        };
        if let found @ Some(_) = at(wanted)? {
            return Ok(found);
        }
        let itemsets = checked(&self.query.at(wanted))?;
        count_within(baskets, &itemsets, self.budget, control)?.map_or(Ok(None), at)
    }
}

/// The best rule of each itemset that has any, by baskets above expectation.
pub(super) fn best_rules(search: &RuleSearch<'_>, control: &Control) -> Result<Vec<JudgedRule>> {
    control.begin("testing rules", search.parts() as u64);
    let baskets = search.chance.baskets().overall().basket_count() as u32;
    let scratch = || (search.splitter(), search.chance.judge());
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
    let mut rules: Vec<_> = parts.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    rules.par_sort_by(by_excess);
    Ok(rules)
}

/// Of a pair's two directions, the more confident comes first.
pub(super) fn by_excess(a: &JudgedRule, b: &JudgedRule) -> Ordering {
    (b.excess().total_cmp(&a.excess()))
        .then(a.cells.antecedent.cmp(&b.cells.antecedent))
        .then_with(|| (&a.antecedent, &a.consequent).cmp(&(&b.antecedent, &b.consequent)))
}
