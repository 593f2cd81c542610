//! Sequences as rows.

use arrow_array::RecordBatch;
use arrow_buffer::{ArrowNativeType, OffsetBuffer};
use profset_core::Item;
use profset_core::sequences::{
    self, Histories, LastStep, Pattern, Query, Scratch, Search, StepBuyers, Timing, Tracer,
};
use profset_core::spread::Needs;
use serde::{Deserialize, Serialize};

use super::SequenceMeasure;
use crate::analysis::listing::{List, Listing};
use crate::analysis::options::RowOptions;
use crate::analysis::refusal::SizeGuard;
use crate::read::DAY;
use crate::table::columns::{self, Column, Key, with_key_type};
use crate::table::{BATCH_ROWS, EmitBatch, Stream, batch};
use crate::{Catalog, Control, Result, Rows, Shop};

const BEST_BY: &str = "count";

/// A result is counted once its rows hold this many items.
const COUNTED_FROM: u64 = 30_000_000;

/// A batch of long sequences ends at this many items.
const BATCH_ITEMS: usize = 16 * BATCH_ROWS;

/// The columns of a result.
pub(super) struct Layout<'a> {
    pub shop: &'a Shop,
    pub histories: &'a Histories,
    /// The items that the histories leave out.
    pub without: &'a [Item],
    pub timing: Timing,
    pub customers: usize,
    pub measures: Vec<SequenceMeasure>,
}

impl Layout<'_> {
    /// The columns for patterns that are already found.
    pub(super) fn columns(
        &self,
        found: &[(Pattern, u32)],
        control: &Control,
    ) -> Result<Vec<Column>> {
        let traced = found.iter().filter(|_| self.traces()).map(|it| it.0.clone());
        let mut steps = match Vec::from_iter(traced) {
            none if none.is_empty() => Vec::new(),
            patterns => sequences::last_steps(self.histories, self.timing, patterns, control)?,
        };
        steps.resize(found.len(), None);
        with_key_type!(self.shop.catalog, K => {
            let mut builder = Builder::<K>::new(self);
            found.iter().zip(steps).for_each(|((pattern, count), last)| builder.push(pattern, *count, last));
            builder.take()
        })
    }

    /// Whether a column tells of the last step.
    fn traces(&self) -> bool {
        self.measures.iter().any(|&measure| measure != SequenceMeasure::Length)
    }

    /// Gives every pattern that meets `query`.
    pub(super) fn stream(
        &self,
        query: &Query,
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        let mut buyers = StepBuyers::default();
        let Some(site) = self.shop.site() else {
            return self.stream_here((query, &buyers), options, rows, control);
        };
        if self.measures.contains(&SequenceMeasure::Lift) {
            if sequences::count(self.histories, query, options.row_limit(), control)?.is_none() {
                return Err(options.too_many_rows());
            }
            buyers = StepBuyers::for_query(self.histories, query, control)?;
        }
        let (query, without, measures) =
            (query.clone(), self.without.into(), self.measures.clone());
        let listed = Listed { query, without, customers: self.customers, measures, buyers };
        site.list(self.shop, Listing::Sequences(listed), options, rows, control)
    }

    fn stream_here(
        &self,
        wanted: (&Query, &StepBuyers),
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        with_key_type!(self.shop.catalog, K => self.stream_as::<K>(wanted, options, rows, control))
    }

    fn stream_as<K: Key>(
        &self,
        (query, buyers): (&Query, &StepBuyers),
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        let search = Search::new(self.histories, query, control)?;
        let fits = |limit| Ok(search.count(limit, control)?.is_some());
        let guard = SizeGuard::new(COUNTED_FROM, options, control, &fits);
        let take = |builder: &mut Builder<'_, K>| -> Result<RecordBatch> {
            guard.admit(builder.patterns.keys.len() as u64)?;
            batch(builder.take()?)
        };
        let empty = take(&mut Builder::new(self))?;
        let stream = Stream { empty, best_by: BEST_BY, options, parts: search.parts() };
        let tracer = || self.traces().then(|| Tracer::new(self.histories, self.timing));
        let scratch = || (Scratch::default(), Builder::<K>::new(self), tracer());
        rows.stream(
            stream,
            scratch,
            |(scratch, builder, tracer), part, emit: &mut EmitBatch<'_>| {
                let mut sink = |pattern: &Pattern, count| {
                    let last = tracer.as_mut().and_then(|tracer| tracer.last_step(pattern));
                    builder.push(pattern, count, last.map(|last| buyers.corrected(pattern, last)));
                    if builder.counts.len() < BATCH_ROWS
                        && builder.patterns.keys.len() < BATCH_ITEMS
                    {
                        return Ok(());
                    }
                    emit(take(builder)?)
                };
                search.run(part, scratch, &mut sink, control)?;
                emit(take(builder)?)
            },
        )
    }
}

/// The sequences of the batch being built.
struct Patterns<K: Key> {
    keys: Vec<K::Native>,
    /// Where each step starts in `keys`.
    steps: Vec<i32>,
    /// Where each sequence starts in `steps`.
    rows: Vec<i32>,
}

impl<K: Key> Patterns<K> {
    #[inline]
    fn push(&mut self, pattern: &Pattern) {
        let first = self.keys.len() as i32;
        self.rows.push(self.steps.len() as i32);
        self.steps.extend(pattern.starts().iter().map(|&start| first + start as i32));
        self.keys.extend(pattern.items().iter().map(|&item| K::Native::usize_as(item as usize)));
    }

    fn take(&mut self, catalog: &Catalog) -> Result<Vec<Column>> {
        self.rows.push(self.steps.len() as i32);
        self.steps.push(self.keys.len() as i32);
        let [rows, steps] = [&mut self.rows, &mut self.steps]
            .map(|starts| OffsetBuffer::new(starts.drain(..).collect()));
        let keys = self.keys.drain(..).collect();
        let twins = columns::keyed_itemsets::<K>("sequence", catalog, steps, keys)?.into_iter();
        twins.map(|(name, steps)| Ok((name, columns::list(rows.clone(), steps)?))).collect()
    }
}

struct Builder<'a, K: Key> {
    layout: &'a Layout<'a>,
    patterns: Patterns<K>,
    counts: Vec<u32>,
    /// The items and the last step of each pattern, where there are measures.
    details: Vec<(u32, Option<LastStep>)>,
}

impl<'a, K: Key> Builder<'a, K> {
    fn new(layout: &'a Layout<'a>) -> Self {
        Self {
            layout,
            patterns: Patterns { keys: Vec::new(), steps: Vec::new(), rows: Vec::new() },
            counts: Vec::new(),
            details: Vec::new(),
        }
    }

    #[inline]
    fn push(&mut self, pattern: &Pattern, count: u32, last_step: Option<LastStep>) {
        self.patterns.push(pattern);
        self.counts.push(count);
        if !self.layout.measures.is_empty() {
            self.details.push((pattern.items().len() as u32, last_step));
        }
    }

    fn take(&mut self) -> Result<Vec<Column>> {
        let (shop, customers) = (self.layout.shop, self.layout.customers as f64);
        let mut all = self.patterns.take(&shop.catalog)?;
        all.push(columns::counts("count", self.counts.iter().copied()));
        let supports = self.counts.drain(..).map(|count| f64::from(count) / customers);
        all.push(columns::measures("support", supports));
        let of_last_step = |name, measure: &dyn Fn(LastStep) -> f64| {
            columns::measures(name, self.details.iter().map(|row| row.1.map_or(f64::NAN, measure)))
        };
        let confidence = |last: LastStep| f64::from(last.count) / f64::from(last.before);
        all.extend(self.layout.measures.iter().map(|measure| match measure {
            SequenceMeasure::Length => columns::counts("length", self.details.iter().map(|r| r.0)),
            SequenceMeasure::Confidence => of_last_step("confidence", &confidence),
            SequenceMeasure::Lift => {
                of_last_step("lift", &|last| confidence(last) * customers / f64::from(last.buyers))
            }
            SequenceMeasure::MedianDays => of_last_step("median_days", &|last| {
                if shop.dated { last.median_wait / DAY as f64 } else { f64::NAN }
            }),
        }));
        self.details.clear();
        Ok(all)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Listed {
    query: Query,
    without: Vec<Item>,
    customers: usize,
    measures: Vec<SequenceMeasure>,
    buyers: StepBuyers,
}

impl List for Listed {
    fn needs(&self) -> Needs {
        Needs::of_histories(self.query.min_count)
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
        let Self { query, without, customers, measures, buyers } = self;
        let histories = &Histories::new(&shop.baskets, without, control)?;
        let (timing, customers, measures) = (query.timing, *customers, measures.clone());
        let layout = Layout { shop, histories, without, timing, customers, measures };
        layout.stream_here((query, buyers), options, rows, control)
    }

    fn count(&self, shop: &Shop, limit: u64, control: &Control) -> Result<Option<u64>> {
        let histories = Histories::new(&shop.baskets, &self.without, control)?;
        sequences::count(&histories, &self.query, limit, control)
    }
}
