//! Going through a table block by block.

use std::ops::ControlFlow;

use arrow_array::RecordBatch;

use super::block::{Block, Body};
use super::delimited::Delimited;
use super::parquet::{Parquet, Stretch};
use super::table::{Part, Table};
use super::{CHUNK_BYTES, Chunk, Sample, Typed, pipeline};
use crate::{Control, Error, Result};

enum Job<'a> {
    Chunk(&'a Delimited, Chunk),
    Stretch(&'a Parquet, Stretch),
    Batch(&'a str, RecordBatch, usize),
}

impl Table {
    /// Gives every block to `work` on all threads, and what it returns to `gather` in order. Only
    /// the `wanted` columns are sure to be there.
    pub fn scan<S: Send, T: Send>(
        &self,
        wanted: &[usize],
        control: &Control,
        scratch: impl Fn(usize) -> S + Sync,
        work: impl Fn(&mut S, &Block<'_>) -> Result<T> + Sync,
        mut gather: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<Vec<S>> {
        let work = |scratch: &mut S, job| {
            let mut outcomes = Vec::new();
            self.blocks(job, wanted, usize::MAX, |block| {
                control.check()?;
                outcomes.push(work(scratch, &block)?);
                Ok(ControlFlow::Continue(()))
            })?;
            Ok(outcomes)
        };
        let gather = |outcomes: Vec<T>| outcomes.into_iter().try_for_each(&mut gather);
        pipeline(self.jobs(wanted.len()), control, scratch, work, gather)
    }

    /// The first `rows` rows or a few more.
    pub fn sample(&self, wanted: &[usize], rows: usize, control: &Control) -> Result<Sample<'_>> {
        let mut sample = Sample { blocks: Vec::new(), len: 0, is_whole: true };
        for job in self.jobs(wanted.len()) {
            control.check()?;
            self.blocks(job?, wanted, rows, |block| {
                sample.len += block.len();
                sample.blocks.push(block);
                Ok(if sample.len < rows {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            })?;
            if sample.len >= rows {
                return Ok(Sample { is_whole: false, len: rows, ..sample });
            }
        }
        Ok(sample)
    }

    fn jobs(&self, width: usize) -> impl Iterator<Item = Result<(Job<'_>, &[u32])>> + Send {
        let rows = batch_rows(width);
        self.parts.iter().flat_map(move |(part, places)| {
            let jobs: Box<dyn Iterator<Item = Result<Job>> + Send> = match part {
                Part::Text(text) => match text.document.chunks(CHUNK_BYTES, Some(text.separator)) {
                    Ok(chunks) => Box::new(chunks.map(|chunk| Ok(Job::Chunk(text, chunk?)))),
                    Err(error) => Box::new(std::iter::once(Err(error))),
                },
                Part::Parquet(file) => {
                    Box::new(file.stretches(400_000).map(|stretch| Ok(Job::Stretch(file, stretch))))
                }
                Part::Frame(name, batches) => {
                    let slices = batches.iter().flat_map(move |batch| {
                        let len = batch.num_rows();
                        (0..len).step_by(rows).map(move |at| batch.slice(at, rows.min(len - at)))
                    });
                    Box::new(slices.scan(0, |next, slice| {
                        let first = std::mem::replace(next, *next + slice.num_rows());
                        Some(Ok(Job::Batch(name, slice, first)))
                    }))
                }
            };
            jobs.map(|job| Ok((job?, &places[..])))
        })
    }

    fn blocks<'a>(
        &'a self,
        (job, places): (Job<'a>, &'a [u32]),
        wanted: &[usize],
        most_rows: usize,
        mut take: impl FnMut(Block<'a>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let typed = |file, batch: &RecordBatch, first_row, place: &dyn Fn(usize) -> usize| {
            let mut columns: Vec<_> = places.iter().map(|_| None).collect();
            for &column in wanted {
                let typed = Typed::new(batch.column(place(places[column] as usize)));
                columns[column] = Some(typed.map_err(|error| {
                    let name = self.label(column);
                    Error::Input(format!("{file}, column {name}: {error}; use --ignore-column"))
                })?);
            }
            let body = Body::Typed { columns, len: batch.num_rows(), first_row };
            Ok::<_, Error>(Block { file, body, skipped: Default::default() })
        };
        match job {
            Job::Chunk(text, chunk) => take(text.block(chunk, places, self.shape)?).map(drop),
            Job::Batch(name, batch, first) => take(typed(name, &batch, first, &|at| at)?).map(drop),
            Job::Stretch(file, stretch) => {
                let mut kept: Vec<_> =
                    wanted.iter().map(|&column| places[column] as usize).collect();
                kept.sort_unstable();
                kept.dedup();
                let (mut first, name) = (stretch.first_row, &*file.document.name);
                for batch in file.batches(&stretch, &kept, batch_rows(kept.len()).min(most_rows))? {
                    let block =
                        typed(name, &batch?, first, &|at| kept.partition_point(|&k| k < at))?;
                    first += block.len();
                    if take(block)?.is_break() {
                        break;
                    }
                }
                Ok(())
            }
        }
    }
}

/// Few enough rows for a narrow table's batch to stay in cache.
fn batch_rows(width: usize) -> usize {
    ((4 << 20) / width.max(1)).clamp(256, 8192)
}
