//! The bundles that chance cannot explain, by the utility that they earn above it.

use hashbrown::HashSet;

use super::{Bundle, Figures};
use crate::chance::{Chance, Known};
use crate::rules::{JudgedRule, filled, varied};
use crate::{Control, Item, Money, Result};

/// A bundle whose sides make a sound rule.
#[derive(Clone, Debug, PartialEq)]
pub struct SoundBundle {
    /// The bundle.
    pub bundle: Bundle,
    /// The part of its utility that comes from the baskets above expectation.
    pub excess_utility: Money,
}

/// The best `len` bundles made from sound `rules`, [`varied`], with each base and each whole once.
/// The base is the rule's antecedent, or failing that its consequent.
pub fn short_list(
    chance: &Chance<'_>,
    rules: &[(JudgedRule, Money)],
    len: usize,
    control: &Control,
) -> Result<Vec<SoundBundle>> {
    let valued = rules.iter().map(|&(ref rule, utility)| {
        let share = rule.excess() / f64::from(rule.cells.both);
        (Money((utility.0 as f64 * share).round() as i64), utility, rule.items(), rule)
    });
    let mut valued = Vec::from_iter(valued);
    valued.retain(|&(_, utility, ..)| utility > Money::ZERO);
    valued.sort_by(|a, b| b.0.cmp(&a.0).then_with(|| a.2.cmp(&b.2)));

    let sides = valued.iter().flat_map(|(.., rule)| [&rule.antecedent, &rule.consequent]);
    let sides = sides.filter(|side| side.len() > 1).cloned();
    let known = Known::learn(chance.baskets(), sides, true, control)?;
    let (own, mut judge) = (chance.baskets().overall().item_utilities(), chance.judge_of(&known));
    let (mut bases, mut bundles) = (HashSet::<&[Item]>::new(), Vec::new());
    let candidates = valued.iter().take_while(|_| control.check().is_ok());
    let wholes = candidates.filter_map(|&(excess_utility, utility, ref items, rule)| {
        let sides =
            [(&rule.antecedent, rule.cells.antecedent), (&rule.consequent, rule.cells.consequent)];
        let bundle = [(sides[0], sides[1]), (sides[1], sides[0])].into_iter().find_map(
            |((base, base_count), (addition, addition_count))| {
                let base_utility = match base[..] {
                    [item] => own[item as usize],
                    _ => judge.utility(base),
                };
                let count = rule.cells.both;
                let figures = Figures { utility, base_utility, count, base_count, addition_count };
                (figures.gains() && bases.insert(base)).then(|| Bundle {
                    base: base.clone(),
                    addition: addition.clone(),
                    figures,
                })
            },
        )?;
        bundles.push(SoundBundle { bundle, excess_utility });
        Some(items)
    });
    let picked = varied(wholes, len);
    control.check()?;
    Ok(filled(picked, bundles.len(), len).into_iter().map(|place| bundles[place].clone()).collect())
}
