//! The sound combinations that a short list is picked from, within a fixed amount of work.

use rayon::prelude::*;

use crate::chance::{Chance, Judge, Known};
use crate::itemsets;
use crate::rules::{Cells, JudgedRule, RuleQuery, SoundSearch};
use crate::utility::{Earner, Query, top};
use crate::{Control, Money, Result};

/// Fewer baskets than this are never taken as a pattern.
const LEAST_COUNT: u32 = 3;

/// The longest combination, unless the query asks for more.
const USUAL_MAX_LEN: usize = 4;

/// The pairs judged, unless a long list needs more. Longer rules come from twice as many itemsets.
const JUDGED: usize = 50_000;

/// Sound rules with the utility of their items, and how far the search for them went.
#[derive(Clone, Debug, Default)]
pub struct Sound {
    /// One for each itemset.
    pub rules: Vec<(JudgedRule, Money)>,
    /// Pairs in at least this many baskets were judged.
    pub min_count: u32,
    /// What they had to earn, if there were too many to judge them all.
    pub pair_min_utility: Option<Money>,
    /// Longer itemsets in at least this many baskets were judged.
    pub longer_min_count: Option<u32>,
    /// The most items in a rule.
    pub max_len: usize,
}

impl Sound {
    /// Judges the best-earning pairs and the commonest longer itemsets, for a list of `len`.
    pub fn find(
        chance: &Chance<'_>,
        query: &itemsets::Query,
        len: usize,
        control: &Control,
    ) -> Result<Self> {
        let (baskets, judged) = (chance.baskets(), JUDGED.max(len.saturating_mul(10)));
        let min_len = query.min_len.max(query.containing.len());
        let max_len = match query.max_len {
            usize::MAX => USUAL_MAX_LEN.max(min_len + 1),
            max_len => max_len,
        };
        let min_count = query.min_count.max(LEAST_COUNT);
        let of_lengths =
            |min_len, max_len, count| itemsets::Query { min_len, max_len, ..query.at(count) };
        let mut sound = Self { min_count, max_len, ..Self::default() };

        if min_len <= 2 {
            let pairs = Query::new(Money(1), of_lengths(2, 2, min_count));
            let pairs = top(baskets, &pairs, judged, u64::MAX, control)?.unwrap_or_default();
            sound.pair_min_utility = pairs.get(judged - 1).map(|last| last.utility);
            let wanted = pairs.iter().map(|pair| pair.items.clone());
            let known = Known::learn(baskets, wanted, true, control)?;
            let rules = pairs.par_iter().map_init(
                || chance.judge_of(&known),
                |judge, pair| control.check().map(|()| sound_pair(chance, judge, pair)).transpose(),
            );
            sound.rules = rules.flatten().collect::<Result<_>>()?;
        }
        if max_len > 2 {
            let longer = RuleQuery::new(of_lengths(min_len.max(3), max_len, min_count));
            let longer = RuleQuery { max_consequent: 1, ..longer };
            let budget = (2 * judged as u64, baskets.overall().highest_count());
            let found = SoundSearch::new(chance, longer, budget).from(min_count, control)?;
            if let Some((rules, count)) = found {
                sound.longer_min_count = Some(count);
                let known =
                    Known::learn(baskets, rules.iter().map(JudgedRule::items), true, control)?;
                let valued = rules.into_par_iter().map_init(
                    || chance.judge_of(&known),
                    |judge, rule| {
                        let utility = judge.utility(&rule.items());
                        control.check().map(|()| (rule, utility))
                    },
                );
                sound.rules.extend(valued.collect::<Result<Vec<_>>>()?);
            }
        }
        Ok(sound)
    }
}

/// The rule from the rarer item to the commoner, which is the more confident one, if it is sound.
fn sound_pair(
    chance: &Chance<'_>,
    judge: &mut Judge<'_>,
    pair: &Earner,
) -> Option<(JudgedRule, Money)> {
    let baskets = chance.baskets().overall();
    let mut sides =
        [0, 1].map(|side| (baskets.item_counts()[pair.items[side] as usize], pair.items[side]));
    sides.sort_unstable();
    let [(antecedent, a), (consequent, c)] = sides;
    let expected = judge.sound(&[a], &[c], pair.count)?;
    let cells =
        Cells { both: pair.count, antecedent, consequent, baskets: baskets.basket_count() as u32 };
    Some((JudgedRule { antecedent: vec![a], consequent: vec![c], cells, expected }, pair.utility))
}
