//! Sequences as rows.

use arrow_array::RecordBatch;
use arrow_buffer::{ArrowNativeType, OffsetBuffer};
use profset_core::sequences::{Histories, LastStep, Pattern, Scratch, Search, Timing, Tracer};

use super::SequenceMeasure;
use crate::analysis::options::RowOptions;
use crate::analysis::refusal::SizeGuard;
use crate::read::DAY;
use crate::table::columns::{self, Column, Key, with_key_type};
use crate::table::{BATCH_ROWS, EmitBatch, Stream, batch};
use crate::{Catalog, Control, Result, Rows, Shop};

/// A result is counted once its rows hold this many items.
const COUNTED_FROM: u64 = 30_000_000;

/// A batch of long sequences ends at this many items.
const BATCH_ITEMS: usize = 16 * BATCH_ROWS;

/// The columns of a result.
pub(super) struct Layout<'a> {
    pub shop: &'a Shop,
    pub histories: &'a Histories,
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
        with_key_type!(self.shop.catalog, K => {
            let mut builder = Builder::<K>::new(self);
            for (pattern, count) in found {
                control.check()?;
                builder.push(pattern, *count);
            }
            builder.take()
        })
    }

    /// Gives every pattern that `search` finds.
    pub(super) fn stream(
        &self,
        search: &Search<'_>,
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        with_key_type!(self.shop.catalog, K => self.stream_as::<K>(search, options, rows, control))
    }

    fn stream_as<K: Key>(
        &self,
        search: &Search<'_>,
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        let fits = |limit| Ok(search.count(limit, control)?.is_some());
        let guard = SizeGuard::new(COUNTED_FROM, options, control, &fits);
        let take = |builder: &mut Builder<'_, K>| -> Result<RecordBatch> {
            guard.admit(builder.patterns.keys.len() as u64)?;
            batch(builder.take()?)
        };
        let empty = take(&mut Builder::new(self))?;
        let stream = Stream { empty, best_by: "count", options, parts: search.parts() };
        let scratch = || (Scratch::default(), Builder::<K>::new(self));
        rows.stream(stream, scratch, |(scratch, builder), part, emit: &mut EmitBatch<'_>| {
            let mut sink = |pattern: &Pattern, count| {
                builder.push(pattern, count);
                if builder.counts.len() < BATCH_ROWS && builder.patterns.keys.len() < BATCH_ITEMS {
                    return Ok(());
                }
                emit(take(builder)?)
            };
            search.run(part, scratch, &mut sink, control)?;
            emit(take(builder)?)
        })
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
    tracer: Option<Tracer<'a>>,
    patterns: Patterns<K>,
    counts: Vec<u32>,
    /// The items and the last step of each pattern, where there are measures.
    details: Vec<(u32, Option<LastStep>)>,
}

impl<'a, K: Key> Builder<'a, K> {
    fn new(layout: &'a Layout<'a>) -> Self {
        let traces = layout.measures.iter().any(|&measure| measure != SequenceMeasure::Length);
        Self {
            layout,
            tracer: traces.then(|| Tracer::new(layout.histories, layout.timing)),
            patterns: Patterns { keys: Vec::new(), steps: Vec::new(), rows: Vec::new() },
            counts: Vec::new(),
            details: Vec::new(),
        }
    }

    #[inline]
    fn push(&mut self, pattern: &Pattern, count: u32) {
        self.patterns.push(pattern);
        self.counts.push(count);
        if !self.layout.measures.is_empty() {
            let last_step = self.tracer.as_mut().and_then(|tracer| tracer.last_step(pattern));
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
