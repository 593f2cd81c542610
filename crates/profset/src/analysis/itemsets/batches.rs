//! Itemsets as rows.

use arrow_array::RecordBatch;
use profset_core::Item;
use profset_core::chance::{Chance, Judge, Known};
use profset_core::itemsets::{self, Family, Itemsets, Query, Scratch, Search};
use profset_core::spread::Needs;
use serde::{Deserialize, Serialize};

use super::ItemsetMeasure;
use crate::analysis::listing::{List, Listing};
use crate::analysis::options::{RowOptions, need_customers, wanted_measures};
use crate::analysis::refusal::SizeGuard;
use crate::table::columns::{self, Key, with_key_type};
use crate::table::keys::{KeyLists, MAX_OPTIONAL};
use crate::table::{BATCH_ROWS, EmitBatch, Stream, batch};
use crate::{Control, Result, Rows, Shop};

const BEST_BY: &str = "count";

/// A result is counted once it has this many rows.
const COUNTED_FROM: u64 = 10_000_000;

/// The columns of a result.
pub(super) struct Layout<'a> {
    pub shop: &'a Shop,
    chance: Chance<'a>,
    measures: Vec<ItemsetMeasure>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(
        shop: &'a Shop,
        asked: &[ItemsetMeasure],
        sort: Option<&str>,
    ) -> Result<Self> {
        let measures = wanted_measures(asked, sort);
        let layout = Self { shop, chance: Chance::new(&shop.baskets), measures };
        if layout.has(ItemsetMeasure::Customers) {
            need_customers(shop, "the measure customers")?;
        }
        Ok(layout)
    }

    pub(super) fn has(&self, measure: ItemsetMeasure) -> bool {
        self.measures.contains(&measure)
    }

    /// Gives every itemset that meets `query`.
    pub(super) fn stream(
        &self,
        query: &Query,
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        if let Some(site) = self.shop.site() {
            let listed = Listed { query: query.clone(), measures: self.measures.clone() };
            return site.list(self.shop, Listing::Itemsets(listed), options, rows, control);
        }
        let search = Search::new(&self.shop.baskets, query, control)?;
        with_key_type!(self.shop.catalog, K => self.stream_as::<K>(&search, options, rows, control))
    }

    /// Gives itemsets that are already found.
    pub(super) fn put(
        &self,
        found: &Itemsets,
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        let measured = found.items.iter().filter(|_| !self.measures.is_empty()).map(<[_]>::to_vec);
        let known = Known::learn(&self.shop.baskets, measured, true, control)?;
        with_key_type!(self.shop.catalog, K => {
            let mut builder = Builder::<K> { judge: self.chance.judge_of(&known), ..Builder::new(self) };
            let stream = Stream { empty: builder.take()?, best_by: BEST_BY, options, parts: 1 };
            found.items.iter().zip(&found.counts).for_each(|(items, &count)| builder.push(items, &[], count));
            let batch = builder.take()?;
            rows.stream(stream, || (), |(), _, emit| emit(batch.clone()))
        })
    }

    fn stream_as<K: Key>(
        &self,
        search: &Search,
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        let fits = |limit: u64| Ok(search.count(limit.into(), control)?.is_some());
        let guard = SizeGuard::new(COUNTED_FROM, options, control, &fits);
        let empty = Builder::<K>::new(self).take()?;
        let stream = Stream { empty, best_by: BEST_BY, options, parts: search.parts() };
        let scratch = || (Scratch::default(), Builder::<K>::new(self), Vec::new());
        // Items with many columns of their own go one by one.
        let width = if self.measures.is_empty() { MAX_OPTIONAL } else { 0 };
        rows.stream(stream, scratch, |(scratch, builder, room), part, emit: &mut EmitBatch<'_>| {
            let mut sink = |family: Family<'_>| {
                family.for_each_block(width, room, &mut |base, optional| {
                    builder.push(base, optional, family.count);
                    if builder.counts.len() < BATCH_ROWS {
                        return Ok(());
                    }
                    guard.foresee(family.size().try_into().unwrap_or(u64::MAX))?;
                    guard.admit(BATCH_ROWS as u64)?;
                    emit(builder.take()?)
                })
            };
            search.run(part, scratch, &mut sink, control)?;
            emit(builder.take()?)
        })
    }
}

struct Builder<'a, K: Key> {
    layout: &'a Layout<'a>,
    judge: Judge<'a>,
    items: KeyLists<K>,
    counts: Vec<u32>,
    lengths: Vec<u32>,
    customers: Vec<u32>,
    utilities: Vec<crate::Money>,
}

impl<'a, K: Key> Builder<'a, K> {
    fn new(layout: &'a Layout<'a>) -> Self {
        let (items, counts, lengths, customers, utilities) = Default::default();
        Self { layout, judge: layout.chance.judge(), items, counts, lengths, customers, utilities }
    }

    #[inline(always)]
    fn push(&mut self, base: &[Item], optional: &[Item], count: u32) {
        self.items.push_subsets(base, optional);
        self.counts.extend(std::iter::repeat_n(count, 1 << optional.len()));
        if !self.layout.measures.is_empty() {
            self.measure(base);
        }
    }

    #[inline(never)]
    fn measure(&mut self, items: &[Item]) {
        for measure in &self.layout.measures {
            match measure {
                ItemsetMeasure::Length => self.lengths.push(items.len() as u32),
                ItemsetMeasure::Customers => self.customers.push(self.judge.customers(items)),
                ItemsetMeasure::Utility => self.utilities.push(self.judge.utility(items)),
            }
        }
    }

    fn take(&mut self) -> Result<RecordBatch> {
        let Shop { baskets, catalog, .. } = self.layout.shop;
        let mut all = self.items.take("items", catalog)?;
        let total = baskets.overall().basket_count() as f64;
        all.push(columns::counts("count", self.counts.iter().copied()));
        all.push(columns::measures(
            "support",
            self.counts.drain(..).map(|count| f64::from(count) / total),
        ));
        all.extend(self.layout.measures.iter().map(|measure| match measure {
            ItemsetMeasure::Length => columns::counts("length", self.lengths.drain(..)),
            ItemsetMeasure::Customers => columns::counts("customers", self.customers.drain(..)),
            ItemsetMeasure::Utility => columns::amounts("utility", self.utilities.drain(..)),
        }));
        batch(all)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Listed {
    query: Query,
    measures: Vec<ItemsetMeasure>,
}

impl List for Listed {
    fn needs(&self) -> Needs {
        let has = |measure| self.measures.contains(&measure);
        Needs::of(&self.query).with(has(ItemsetMeasure::Utility), has(ItemsetMeasure::Customers))
    }

    fn best_by(&self) -> &'static str {
        BEST_BY
    }

    fn stream(
        &self,
        shop: &Shop,
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        Layout::new(shop, &self.measures, None)?.stream(&self.query, options, rows, control)
    }

    fn count(&self, shop: &Shop, limit: u64, control: &Control) -> Result<Option<u64>> {
        itemsets::count(&shop.baskets, &self.query, limit, control)
    }
}
