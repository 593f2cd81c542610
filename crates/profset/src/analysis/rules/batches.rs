//! Rules as rows.

use arrow_array::RecordBatch;
use profset_core::Item;
use profset_core::chance::{Chance, Judge, Known};
use profset_core::rules::{JudgedRule, RuleSearch, Split};
use rayon::prelude::*;

use super::Measure;
use super::measure::Facts;
use crate::analysis::options::RowOptions;
use crate::table::columns::{Key, with_key_type};
use crate::table::keys::{KeyLists, Keys};
use crate::table::{BATCH_ROWS, Stream, batch, joined};
use crate::{Control, Result, Rows, Shop};

/// The columns of a result.
pub(super) struct Layout<'a> {
    pub shop: &'a Shop,
    pub chance: &'a Chance<'a>,
    pub measures: Vec<Measure>,
}

impl Layout<'_> {
    /// Whether the expectation, the customers and the utility are needed.
    pub(super) fn needs(&self) -> [bool; 3] {
        let tests = [Measure::needs_expected, |m| m == Measure::Customers, Measure::needs_utility];
        tests.map(|needs| self.measures.iter().copied().any(needs))
    }

    /// Gives every rule of a search.
    pub(super) fn stream(
        &self,
        search: &RuleSearch<'_>,
        best_by: &str,
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        with_key_type!(self.shop.catalog, K => {
            let empty = Builder::<K>::new(self).take()?;
            let stream = Stream { empty, best_by, options, parts: search.parts() };
            let scratch = || (search.splitter(), Builder::<K>::new(self));
            rows.stream(stream, scratch, |(splitter, builder), part, emit| {
                search.run(part, splitter, control, |items, count, splits| {
                    builder.push(items, count, splits);
                    if builder.facts.cells.len() < BATCH_ROWS { Ok(()) } else { emit(builder.take()?) }
                })?;
                emit(builder.take()?)
            })
        })
    }

    /// Rules that are already found, in their order.
    pub(super) fn batch(&self, rules: &[JudgedRule], control: &Control) -> Result<RecordBatch> {
        let sets =
            |rule: &JudgedRule| [rule.items(), rule.antecedent.clone(), rule.consequent.clone()];
        let sets = rules.iter().flat_map(sets).filter(|set| set.len() > 1);
        let known = Known::learn(&self.shop.baskets, sets, true, control)?;
        let part = |rules: &[JudgedRule]| with_key_type!(self.shop.catalog, K => self.batch_as::<K>(rules, &known, control));
        let parts = rules.par_chunks((rules.len() / 32).max(16)).with_max_len(1).map(part);
        match parts.collect::<Result<Vec<_>>>()? {
            none if none.is_empty() => part(&[]),
            parts => joined(&parts),
        }
    }

    fn batch_as<K: Key>(
        &self,
        rules: &[JudgedRule],
        known: &Known,
        control: &Control,
    ) -> Result<RecordBatch> {
        let mut builder = Builder::<K> { judge: self.chance.judge_of(known), ..Builder::new(self) };
        for JudgedRule { antecedent, consequent, cells, .. } in rules {
            let split = Split {
                consequent: ((1 << consequent.len()) - 1) << antecedent.len(),
                antecedent_count: cells.antecedent,
                consequent_count: cells.consequent,
            };
            builder.push(&[&antecedent[..], consequent].concat(), cells.both, &[split]);
            control.check()?;
        }
        builder.take()
    }
}

struct Builder<'a, K: Key> {
    layout: &'a Layout<'a>,
    judge: Judge<'a>,
    antecedents: KeyLists<K>,
    consequents: KeyLists<K>,
    facts: Facts,
    needs: [bool; 3],
}

impl<'a, K: Key> Builder<'a, K> {
    fn new(layout: &'a Layout<'a>) -> Self {
        let needs = layout.needs();
        let (antecedents, consequents, facts) = Default::default();
        Self { layout, judge: layout.chance.judge(), antecedents, consequents, facts, needs }
    }

    #[inline]
    fn push(&mut self, items: &[Item], count: u32, splits: &[Split]) {
        let keys = Keys::<K>::new(items);
        for split in splits {
            if split.consequent & (split.consequent - 1) == 0 {
                let place = split.consequent.trailing_zeros() as usize;
                self.antecedents.push_without(&keys, place);
                self.consequents.push_one(items[place]);
            } else {
                self.antecedents.push_masked(items, !split.consequent);
                self.consequents.push_masked(items, split.consequent);
            }
        }
        let baskets = self.layout.shop.baskets.overall().basket_count() as u32;
        self.facts.cells.extend(splits.iter().map(|split| split.cells(count, baskets)));
        if self.needs != [false; 3] {
            self.measure(items, splits);
        }
    }

    #[inline(never)]
    fn measure(&mut self, items: &[Item], splits: &[Split]) {
        let [expected, customers, utility] = self.needs;
        let Self { judge, facts, .. } = self;
        if customers {
            facts.customers.resize(facts.cells.len(), judge.customers(items));
        }
        if utility {
            facts.utilities.resize(facts.cells.len(), judge.utility(items));
        }
        if expected {
            let sides = splits.iter().map(|split| split.sides(items));
            facts.expected.extend(sides.map(|[a, c]| judge.expected(&a, &c)));
        }
    }

    fn take(&mut self) -> Result<RecordBatch> {
        let catalog = &self.layout.shop.catalog;
        let mut all = self.antecedents.take("antecedent", catalog)?;
        all.extend(self.consequents.take("consequent", catalog)?);
        all.extend(self.layout.measures.iter().map(|measure| measure.column(&self.facts)));
        let Facts { cells, expected, customers, utilities } = &mut self.facts;
        cells.clear();
        expected.clear();
        customers.clear();
        utilities.clear();
        batch(all)
    }
}
