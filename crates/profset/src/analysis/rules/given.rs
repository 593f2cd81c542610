//! Rules from itemsets that were mined before, as mlxtend's two steps have it.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use foldhash::HashMap;
use profset_core::Lists;
use profset_core::rules::Cells;
use rayon::prelude::*;

use super::Measure;
use super::measure::Facts;
use crate::table::{batch, columns};
use crate::{Control, Error, Result, Summary, Table};

/// Itemsets and their supports, without the baskets.
#[derive(Clone, Debug)]
pub struct GivenItemsets {
    /// The items of each, numbered in any way.
    pub items: Lists<u32>,
    /// The share of the baskets that hold each.
    pub supports: Vec<f64>,
}

impl GivenItemsets {
    /// The rules whose measure `by` passes `keep`. `antecedent` and `consequent` are places among
    /// the itemsets, all of whose subsets must be there. The measures must follow from supports.
    pub fn rules(
        &self,
        by: Measure,
        keep: impl Fn(Option<f64>) -> bool + Sync,
        measures: &[Measure],
        control: &Control,
    ) -> Result<Table> {
        let baskets = common_denominator(&self.supports);
        let count = |set: u32| (self.supports[set as usize] * f64::from(baskets)).round() as u32;
        let sorted = |items: &[u32]| {
            let mut items = items.to_vec();
            items.sort_unstable();
            items
        };
        let missing =
            || Error::Input("the support of an antecedent or consequent is missing".into());
        if self.items.iter().any(|items| items.len() > self.items.len().max(1).ilog2() as usize + 1)
        {
            return Err(missing());
        }
        let places: HashMap<Vec<u32>, u32> = self.items.iter().map(sorted).zip(0..).collect();

        let rules_of = |sets: &[u32]| {
            let (mut sides, mut facts, mut subsets, mut subset) =
                (Vec::new(), Facts::default(), Vec::new(), Vec::new());
            for &set in sets {
                control.check()?;
                let items = sorted(&self.items[set as usize]);
                subsets.clear();
                for mask in 1..(1usize << items.len()) - 1 {
                    subset.clear();
                    subset
                        .extend((0..items.len()).filter(|i| mask >> i & 1 == 1).map(|i| items[i]));
                    subsets.push(*places.get(&subset).ok_or_else(missing)?);
                }
                // A subset's complement lies as far from the other end.
                for (&a, &c) in subsets.iter().zip(subsets.iter().rev()) {
                    sides.push([a, c]);
                    facts.cells.push(Cells {
                        both: count(set),
                        antecedent: count(a),
                        consequent: count(c),
                        baskets,
                    });
                }
            }
            let (_, scores) = by.column(&facts);
            let scores = scores
                .as_primitive_opt::<Float64Type>()
                .ok_or_else(|| Error::internal("no measure"))?;
            let kept = (0..sides.len())
                .filter(|&rule| keep(scores.is_valid(rule).then(|| scores.value(rule))));
            let (sides, cells): (Vec<_>, _) =
                kept.map(|rule| (sides[rule], facts.cells[rule])).unzip();
            let facts = Facts { cells, ..Facts::default() };
            let side =
                |name, side: usize| columns::counts(name, sides.iter().map(|both| both[side]));
            let all = [side("antecedent", 0), side("consequent", 1)].into_iter();
            batch(all.chain(measures.iter().map(|measure| measure.column(&facts))))
        };
        let sets = Vec::from_iter(0..self.items.len() as u32);
        let mut batches = sets.par_chunks(1024).map(rules_of).collect::<Result<Vec<_>>>()?;
        if batches.is_empty() {
            batches.push(rules_of(&[])?);
        }
        Ok(Table::new(batches, Summary::default()))
    }
}

/// A number of baskets that makes every support a whole count, so that a confidence of exactly 0.8
/// meets 0.8. For supports that are no such fractions, a number so large that rounding is harmless.
fn common_denominator(supports: &[f64]) -> u32 {
    let mut baskets = 1.0;
    for &support in supports {
        // Continued fractions: the denominators of ever closer approximations.
        let scaled = support * baskets;
        let (mut rest, mut before, mut factor) = (scaled.fract(), 0.0, 1.0);
        while (scaled * factor - (scaled * factor).round()).abs() > 1e-15 * baskets * factor {
            (before, factor) = (factor, rest.recip().floor() * factor + before);
            rest = rest.recip().fract();
            if baskets * factor > f64::from(u32::MAX) {
                return 4_000_000_000;
            }
        }
        baskets *= factor;
    }
    baskets as u32
}

#[test]
fn the_number_of_baskets_is_recovered() {
    for baskets in [7, 25, 9835, 88_162, 3_214_874] {
        let supports: Vec<_> = (2..7).map(|count| f64::from(count) / f64::from(baskets)).collect();
        assert_eq!(common_denominator(&supports), baskets);
    }
    assert_eq!(common_denominator(&[0.5, 1.0, 0.75]), 4);
}
