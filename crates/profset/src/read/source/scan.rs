//! Going through a table block by block.

use arrow_array::RecordBatch;

use super::block::{Block, Body};
use super::delimited::Delimited;
use super::parquet::{Parquet, Stretch};
use super::table::{Part, Table};
use super::{CHUNK_BYTES, Chunk, Sample, Typed, pipeline};
use crate::read::values::Cell;
use crate::{Control, Result};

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
        gather: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<Vec<S>> {
        let work = |scratch: &mut S, job| work(scratch, &self.block(job, wanted)?);
        pipeline(self.jobs(wanted), control, scratch, work, gather)
    }

    /// The first `rows` rows or a few more.
    pub fn sample(&self, wanted: &[usize], rows: usize, control: &Control) -> Result<Sample<'_>> {
        if let (Part::Parquet(file), places) = &self.parts[0]
            && let Some((fields, len)) = file.head(&fields_of(wanted, places), rows)
        {
            let blocks = vec![typed_block(&file.document.name, fields, (wanted, places), 0..len)];
            return Ok(Sample { blocks, len: rows, is_whole: false });
        }
        let mut sample = Sample { blocks: Vec::new(), len: 0, is_whole: true };
        for job in self.jobs(wanted) {
            control.check()?;
            let block = self.block(job?, wanted)?;
            sample.len += block.len();
            sample.blocks.push(block);
            if sample.len >= rows {
                return Ok(Sample { is_whole: false, len: rows, ..sample });
            }
        }
        Ok(sample)
    }

    /// Adds to a `sample` of the `wanted` columns, for each of some `columns`, the first block in which
    /// it has a cell that `tells`. Returns the columns that have none anywhere.
    pub fn extend_sample<'a>(
        &'a self,
        (sample, wanted): (&mut Sample<'a>, &[usize]),
        mut columns: Vec<usize>,
        tells: impl Fn(usize, Cell<'_>) -> bool + Sync,
        control: &Control,
    ) -> Result<Vec<usize>> {
        columns.retain(|&column| !sample.cells(column).any(|cell| tells(column, cell)));
        if columns.is_empty() || sample.is_whole {
            return Ok(columns);
        }
        let (mut firsts, mut next) = (vec![None; columns.len()], 0);
        let search = |(): &mut (), block: &Block<'_>| {
            let has =
                |&it: &usize| (0..block.len()).any(|row| tells(it, block.column(it).get(row)));
            Ok(Vec::from_iter(columns.iter().map(has)))
        };
        self.scan(
            &columns,
            control,
            |_| (),
            search,
            |found| {
                for (first, has) in firsts.iter_mut().zip(found) {
                    *first = first.or(has.then_some(next));
                }
                next += 1;
                Ok(())
            },
        )?;
        if let Some(&last) = firsts.iter().flatten().max() {
            for (place, job) in
                self.jobs(wanted).enumerate().take(last + 1).skip(sample.blocks.len())
            {
                control.check()?;
                if firsts.contains(&Some(place)) {
                    sample.blocks.push(self.block(job?, wanted)?);
                }
            }
            sample.len = sample.blocks.iter().map(Block::len).sum();
        }
        Ok(columns.into_iter().zip(firsts).filter(|it| it.1.is_none()).map(|it| it.0).collect())
    }

    fn jobs(&self, wanted: &[usize]) -> impl Iterator<Item = Result<(Job<'_>, &[u32])>> + Send {
        let rows = batch_rows(self.columns.len());
        self.parts.iter().flat_map(move |(part, places)| {
            let jobs: Box<dyn Iterator<Item = Result<Job>> + Send> = match part {
                Part::Text(text) => match text.document.chunks(CHUNK_BYTES, Some(text.separator)) {
                    Ok(chunks) => Box::new(chunks.map(|chunk| Ok(Job::Chunk(text, chunk?)))),
                    Err(error) => Box::new(std::iter::once(Err(error))),
                },
                Part::Parquet(file) => Box::new(
                    file.stretches(fields_of(wanted, places))
                        .map(|stretch| Ok(Job::Stretch(file, stretch))),
                ),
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

    fn block<'a>(
        &'a self,
        (job, places): (Job<'a>, &'a [u32]),
        wanted: &[usize],
    ) -> Result<Block<'a>> {
        let (file, fields, first_row, len) = match job {
            Job::Chunk(text, chunk) => return text.block(chunk, places, self.shape),
            Job::Batch(name, batch, first_row) => {
                let field = |place| Typed::of_column(name, &batch, place);
                let fields =
                    fields_of(wanted, places).into_iter().map(field).collect::<Result<_>>();
                (name, fields?, first_row, batch.num_rows())
            }
            Job::Stretch(file, stretch) => {
                (&*file.document.name, file.decode(&stretch)?, stretch.first_row, stretch.len)
            }
        };
        Ok(typed_block(file, fields, (wanted, places), first_row..first_row + len))
    }
}

/// The places in a file of the `wanted` columns, in the file's order.
fn fields_of(wanted: &[usize], places: &[u32]) -> Vec<usize> {
    let mut fields: Vec<_> = wanted.iter().map(|&column| places[column] as usize).collect();
    fields.sort_unstable();
    fields.dedup();
    fields
}

/// `fields` are those that [`fields_of`] names.
fn typed_block<'a>(
    file: &'a str,
    fields: Vec<Typed>,
    (wanted, places): (&[usize], &[u32]),
    rows: std::ops::Range<usize>,
) -> Block<'a> {
    let (mut columns, order) = (vec![None; places.len()], fields_of(wanted, places));
    for &column in wanted {
        let field = order.partition_point(|&place| place < places[column] as usize);
        columns[column] = Some(fields[field].clone());
    }
    let body = Body::Typed { columns, len: rows.len(), first_row: rows.start };
    Block { file, body, skipped: Default::default() }
}

/// Few enough rows for a narrow table's batch to stay in cache.
pub(super) fn batch_rows(width: usize) -> usize {
    ((4 << 20) / width.max(1)).clamp(256, 8192)
}
