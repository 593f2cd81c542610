//! Pairs that share fewer baskets than chance would give them.

use rayon::prelude::*;

use super::{Cells, JudgedRule, RuleQuery, jobs};
use crate::chance::Chance;
use crate::{Control, Item, Result};

/// The expectation runs up to 4% high on shuffled baskets, which enough baskets would make
/// significant. So a pair is tested against this share of it.
const MARGIN: f64 = 0.95;

/// The pairs significantly below expectation that meet `query`, by baskets missing. A pair that
/// never occurs is among them if the query's minimum count is 0.
pub fn bought_instead(
    chance: &Chance<'_>,
    query: &RuleQuery,
    control: &Control,
) -> Result<Vec<JudgedRule>> {
    if chance.baskets().is_elsewhere() {
        return Ok(chance.baskets().ask(&jobs::Instead { query: query.clone() }, control)?.0);
    }
    let (baskets, classes, level) = (chance.baskets(), chance.classes(), chance.level(2));
    let (counts, all) = (baskets.overall().item_counts(), baskets.overall().basket_count() as u32);
    let named = query.named_items();
    // Two values of one attribute, such as two stores, exclude each other by construction.
    let products =
        (0..baskets.product_count() as Item).filter(|item| !query.itemsets.without.contains(item));
    let mut items: Vec<(f64, Item)> = products.map(|item| (classes.reach(item), item)).collect();
    items.sort_by(|a, b| b.0.total_cmp(&a.0));
    let can_fall_short = |a: f64, b: f64| a * b * MARGIN >= level.least_expected();
    let widest = items.first().map_or(0.0, |item| item.0);
    items.truncate(items.partition_point(|item| can_fall_short(item.0, widest)));

    let rule = |a: Item, c: Item, both: u32, expected: f64| {
        let [antecedent, consequent] = [a, c].map(|item| counts[item as usize]);
        let cells = Cells { both, antecedent, consequent, baskets: all };
        let wanted = query.antecedent.iter().all(|&item| item == a)
            && query.consequent.iter().all(|&item| item == c)
            && query.min_confidence.is_met_by(both.into(), antecedent.into())
            && query.allows_lift(cells);
        wanted.then(|| JudgedRule { antecedent: vec![a], consequent: vec![c], cells, expected })
    };
    let rivals = |shared: &mut Vec<u32>, place: usize| {
        let (reach, item) = items[place];
        let wider = items[..place].iter().take_while(|other| can_fall_short(reach, other.0));
        let wider = wider.filter(|other| named.iter().all(|&name| name == item || name == other.1));
        let mut rules = Vec::new();
        if wider.clone().next().is_some() && baskets.group().is_none_or(|it| it.owns(item)) {
            let holders = baskets.lists().fetched(chance.occurrences().of(item)).flatten();
            let lines = holders.flat_map(|&basket| baskets.items(basket as usize));
            lines.for_each(|&other| shared[other as usize] += 1);
            for &(other_reach, other) in wider {
                let both = shared[other as usize];
                if both >= query.itemsets.min_count
                    && level.is_below(both, reach * other_reach * MARGIN)
                {
                    let expected = classes.expected_pair(item.min(other), item.max(other));
                    if level.is_below(both, expected * MARGIN) {
                        rules.extend(
                            rule(item, other, both, expected)
                                .or_else(|| rule(other, item, both, expected)),
                        );
                    }
                }
            }
            shared.fill(0);
        }
        control.advance(1).map(|()| rules)
    };
    control.begin("testing pairs", items.len() as u64);
    // The first items have most of the work.
    let places = (0..items.len()).into_par_iter().with_max_len(4);
    let found = places.map_init(|| vec![0; baskets.item_count()], rivals);
    let mut rules: Vec<_> = found.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    rules.sort_by(by_shortfall);
    Ok(rules)
}

pub(super) fn by_shortfall(a: &JudgedRule, b: &JudgedRule) -> std::cmp::Ordering {
    a.excess().total_cmp(&b.excess()).then_with(|| a.items().cmp(&b.items()))
}
