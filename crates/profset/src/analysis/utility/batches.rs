//! Itemsets and their utility as rows.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrow_array::RecordBatch;
use profset_core::Item;
use profset_core::chance::{Chance, Judge, Known};
use profset_core::spread::Needs;
use profset_core::utility::{self, Earner, Found, Miner, Query, Search, Sink};
use serde::{Deserialize, Serialize};

use super::UtilityMeasure;
use crate::analysis::listing::{List, Listing};
use crate::analysis::options::{RowOptions, need_customers, wanted_measures};
use crate::analysis::refusal::SizeGuard;
use crate::table::columns::{self, Key, with_key_type};
use crate::table::keys::KeyLists;
use crate::table::{BATCH_ROWS, EmitBatch, Stream, batch};
use crate::{Control, Money, Result, Rows, Shop};

const BEST_BY: &str = "utility";

/// A result is counted once its rows hold this many items.
const COUNTED_FROM: u64 = 30_000_000;

/// The columns of a result.
pub(super) struct Layout<'a> {
    pub shop: &'a Shop,
    chance: Chance<'a>,
    measures: Vec<UtilityMeasure>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(
        shop: &'a Shop,
        asked: &[UtilityMeasure],
        sort: Option<&str>,
    ) -> Result<Self> {
        let measures = wanted_measures(asked, sort);
        if measures.contains(&UtilityMeasure::Customers) {
            need_customers(shop, "the measure customers")?;
        }
        Ok(Self { shop, chance: Chance::new(&shop.baskets), measures })
    }

    /// Gives itemsets that are already found, best first.
    pub(super) fn put(
        &self,
        found: &[Earner],
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        let measured = found.iter().filter(|_| self.measures.contains(&UtilityMeasure::Customers));
        let known =
            Known::learn(&self.shop.baskets, measured.map(|set| set.items.clone()), true, control)?;
        with_key_type!(self.shop.catalog, K => {
            let mut builder = Builder::<K> { judge: self.chance.judge_of(&known), ..Builder::new(self) };
            found.iter().for_each(|set| builder.push(&set.items, set.count, set.utility));
            rows.put(builder.take()?, options)
        })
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
            return site.list(self.shop, Listing::Utility(listed), options, rows, control);
        }
        let search = &Search::new(&self.shop.baskets, query, control)?;
        let fits = |limit| Ok(search.count(limit, u64::MAX, control)?.is_some());
        let guard = &SizeGuard::new(COUNTED_FROM, options, control, &fits);
        let all_rows = &AtomicU64::new(0);
        with_key_type!(self.shop.catalog, K => {
            let empty = Builder::<K>::new(self).take()?;
            let stream = Stream { empty, best_by: BEST_BY, options, parts: search.parts() };
            let scratch = || (search.miner(), Builder::<K>::new(self));
            let run = |(miner, builder): &mut (Miner<'_>, _), part, emit: &mut EmitBatch<'_>| {
                let mut sink = Batcher { builder, guard, all_rows, emit, items: 0 };
                miner.run(part, &mut sink, control)?;
                sink.flush()
            };
            rows.stream(stream, scratch, run)
        })
    }
}

struct Batcher<'a, 'b, 'c, K: Key> {
    builder: &'a mut Builder<'b, K>,
    guard: &'a SizeGuard<'a>,
    /// The rows of every thread so far.
    all_rows: &'a AtomicU64,
    emit: &'a mut EmitBatch<'c>,
    items: usize,
}

impl<K: Key> Batcher<'_, '_, '_, K> {
    #[inline(never)]
    fn flush(&mut self) -> Result<()> {
        if self.items == 0 {
            return Ok(());
        }
        let rows = self.builder.counts.len() as u64;
        self.foresee(self.all_rows.fetch_add(rows, Relaxed) + rows)?;
        self.guard.admit(std::mem::take(&mut self.items) as u64)?;
        (self.emit)(self.builder.take()?)
    }
}

impl<K: Key> Sink for Batcher<'_, '_, '_, K> {
    #[inline(always)]
    fn itemset(&mut self, found: Found<'_>) -> Result<()> {
        self.builder.push(found.items, found.count, found.utility);
        self.items += found.items.len();
        let is_full = self.builder.counts.len() >= BATCH_ROWS || self.items >= 16 * BATCH_ROWS;
        if is_full { self.flush() } else { Ok(()) }
    }

    fn foresee(&mut self, itemsets: u64) -> Result<()> {
        self.guard.foresee(itemsets)
    }

    fn spend(&mut self, _: u64) -> Result<()> {
        self.guard.admit(0)
    }
}

struct Builder<'a, K: Key> {
    layout: &'a Layout<'a>,
    judge: Judge<'a>,
    items: KeyLists<K>,
    utilities: Vec<Money>,
    counts: Vec<u32>,
    lengths: Vec<u32>,
    customers: Vec<u32>,
}

impl<'a, K: Key> Builder<'a, K> {
    fn new(layout: &'a Layout<'a>) -> Self {
        let (items, utilities, counts, lengths, customers) = Default::default();
        Self { layout, judge: layout.chance.judge(), items, utilities, counts, lengths, customers }
    }

    #[inline(always)]
    fn push(&mut self, items: &[Item], count: u32, utility: Money) {
        self.items.push_subsets(items, &[]);
        self.utilities.push(utility);
        self.counts.push(count);
        for measure in &self.layout.measures {
            match measure {
                UtilityMeasure::Support => {}
                UtilityMeasure::Length => self.lengths.push(items.len() as u32),
                UtilityMeasure::Customers => self.customers.push(self.judge.customers(items)),
            }
        }
    }

    fn take(&mut self) -> Result<RecordBatch> {
        let Shop { baskets, catalog, .. } = self.layout.shop;
        let mut all = self.items.take("items", catalog)?;
        all.push(columns::amounts("utility", self.utilities.drain(..)));
        all.push(columns::counts("count", self.counts.iter().copied()));
        let support = |&count: &u32| f64::from(count) / baskets.overall().basket_count() as f64;
        all.extend(self.layout.measures.iter().map(|measure| match measure {
            UtilityMeasure::Support => {
                columns::measures("support", self.counts.iter().map(support))
            }
            UtilityMeasure::Length => columns::counts("length", self.lengths.drain(..)),
            UtilityMeasure::Customers => columns::counts("customers", self.customers.drain(..)),
        }));
        self.counts.clear();
        batch(all)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Listed {
    query: Query,
    measures: Vec<UtilityMeasure>,
}

impl List for Listed {
    fn needs(&self) -> Needs {
        self.query.needs().with(true, self.measures.contains(&UtilityMeasure::Customers))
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
        utility::count(&shop.baskets, &self.query, (limit, u64::MAX), control)
    }
}
