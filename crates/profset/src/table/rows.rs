//! The way from an analysis to a writer: limits, sorting and streaming.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arrow_array::RecordBatch;
use profset_core::parallel::{self, Emit};

use super::order::{Order, joined};
use crate::text::thousands;
use crate::write::{Append, Writer};
use crate::{Control, Error, Result};

/// A search's result is put best first up to this size; a larger one streams as it is found.
pub(crate) const SORTED_UP_TO: usize = 50_000;

/// Rows that may wait for their turn to be written.
const WAITING_ROWS: usize = 500_000;

/// Which rows to give, and in what order.
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
pub struct RowOptions {
    /// Give only the best N rows; a short list has 100 unless told
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub top: Option<u32>,

    /// Put the best first by this column
    #[arg(long, value_name = "COLUMN")]
    pub sort: Option<String>,

    /// Refuse a result of more rows than this [default: 100000000]
    #[arg(long, value_name = "N")]
    pub max_rows: Option<u64>,
}

impl RowOptions {
    /// The length of a short list.
    pub(crate) fn short_list_len(&self) -> usize {
        self.top.unwrap_or(100) as usize
    }

    /// Whether a result whose usual order is by count stays in that order.
    pub(crate) fn ranks_by_count(&self) -> bool {
        matches!(self.sort.as_deref(), None | Some("count" | "support"))
    }

    /// The most rows that a result may have.
    pub(crate) fn row_limit(&self) -> u64 {
        self.max_rows.unwrap_or(100_000_000)
    }

    /// The refusal of a result that passes [`row_limit`](Self::row_limit).
    pub(crate) fn too_many_rows(&self) -> Error {
        let limit = thousands(self.row_limit());
        Error::TooLarge(format!("the result has more than {limit} rows, the limit of --max-rows"))
    }
}

/// The rows that a search should gather before it emits them: few enough to stay in the cache.
pub(crate) const BATCH_ROWS: usize = 1 << 14;

/// Takes one batch of a search's rows.
pub(crate) type EmitBatch<'a> = dyn FnMut(RecordBatch) -> Result<()> + 'a;

/// A result that a search finds in parts.
pub(crate) struct Stream<'a> {
    /// The columns, without rows.
    pub empty: RecordBatch,
    /// The column that puts the best first unless the user names another.
    pub best_by: &'a str,
    pub options: &'a RowOptions,
    /// How the search is divided. It must not depend on the number of threads.
    pub parts: usize,
}

/// Where an analysis puts its rows, once.
#[doc(hidden)]
pub struct Rows<'a> {
    writer: &'a mut dyn Writer,
    control: &'a Control,
    count: u64,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(writer: &'a mut dyn Writer, control: &'a Control) -> Self {
        Self { writer, control, count: 0 }
    }

    /// The rows of the result, including those that a terminal does not show.
    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    /// Gives only the columns of a result whose `count` rows stay on other machines.
    pub(crate) fn put_elsewhere(&mut self, empty: &RecordBatch, count: u64) -> Result<()> {
        self.count = count;
        self.writer.begin(empty)
    }

    /// Gives a whole result, best first.
    pub(crate) fn put(&mut self, batch: RecordBatch, options: &RowOptions) -> Result<()> {
        let len = batch.num_rows().min(options.top.map_or(usize::MAX, |top| top as usize));
        if len as u64 > options.row_limit() {
            return Err(options.too_many_rows());
        }
        let batch = match &options.sort {
            Some(column) => Order::by(column, batch.schema_ref())?.best(&batch, len)?,
            None => batch.slice(0, len),
        };
        self.count = len as u64;
        self.writer.begin(&batch.slice(0, 0))?;
        write_batches(self.writer, &[batch], self.control)
    }

    /// Gives a result part by part, on all threads, in bounded memory unless it must be sorted.
    /// `search` has the limits of [`parallel::in_order`].
    pub(crate) fn stream<S>(
        &mut self,
        stream: Stream<'_>,
        scratch: impl Fn() -> S + Sync,
        search: impl Fn(&mut S, usize, &mut EmitBatch<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let Stream { empty, best_by, options, parts } = stream;
        let order = Order::by(options.sort.as_deref().unwrap_or(best_by), empty.schema_ref())?;
        let top = options.top.map(|top| top as usize);
        let wanted = [top, self.writer.shown_rows()].into_iter().flatten().min();
        self.writer.begin(&empty)?;
        let (writer, control) = (&*self.writer, self.control);
        control.begin("searching", parts as u64);

        let streaming = AtomicBool::new(false);
        let best = Mutex::new(None::<RecordBatch>);
        let lock_best = || best.lock().map_err(Error::internal);
        let work = |scratch: &mut S, part: usize, emit: &mut Emit<'_, _>| {
            search(scratch, part, &mut |batch| {
                control.check()?;
                let rows = batch.num_rows();
                if rows == 0 {
                    return Ok(());
                }
                let best = lock_best()?.clone();
                let piece = match best {
                    Some(best) => Piece::Found(order.rivals(&batch, &best)?),
                    None if streaming.load(Relaxed) => Piece::Prepared(writer.prepare(batch)?),
                    None => Piece::Found(batch),
                };
                emit((piece, rows), rows)
            })
        };

        let mut held = vec![empty];
        let (mut found, mut held_rows, mut held_bytes) = (0, 0, 0);
        let consume = |(piece, rows): (Piece<'_>, usize)| {
            found += rows as u64;
            if found > options.row_limit() {
                return Err(options.too_many_rows());
            }
            let batch = match piece {
                Piece::Prepared(append) => return append(),
                Piece::Found(batch) if streaming.load(Relaxed) => return writer.prepare(batch)?(),
                Piece::Found(batch) => batch,
            };
            held_rows += batch.num_rows();
            held.push(batch);
            match wanted {
                Some(wanted) if held_rows >= 2 * wanted.max(4096) => {
                    let kept = order.best_found(&joined(&held)?, wanted)?;
                    *lock_best()? = Some(kept.clone());
                    (held, held_rows) = (vec![kept], wanted);
                }
                None if options.sort.is_none() && held_rows > SORTED_UP_TO => {
                    streaming.store(true, Relaxed);
                    held.drain(..).try_for_each(|batch| writer.prepare(batch)?())?;
                }
                // Sorting makes two more copies of the rows.
                _ if held_rows as u64 * BYTES_A_ROW > 2 * held_bytes => {
                    held_bytes = held_rows as u64 * BYTES_A_ROW;
                    control.require_memory(5 * held_bytes, "sorting the result")?;
                }
                _ => {}
            }
            Ok(())
        };
        let window = if writer.keeps_rows() { usize::MAX } else { WAITING_ROWS };
        parallel::in_order(parts, window, control, scratch, work, consume)?;

        self.count = found.min(top.map_or(u64::MAX, |top| top as u64));
        if streaming.into_inner() {
            return Ok(());
        }
        let sorted = order.best_found(&joined(&held)?, wanted.unwrap_or(usize::MAX))?;
        write_batches(writer, &[sorted], control)
    }
}

/// A usual row's size in memory.
const BYTES_A_ROW: u64 = 64;

enum Piece<'a> {
    Found(RecordBatch),
    Prepared(Append<'a>),
}

/// Writes batches in order, preparing slices of them on all threads.
pub(super) fn write_batches(
    writer: &dyn Writer,
    batches: &[RecordBatch],
    control: &Control,
) -> Result<()> {
    const SLICE: usize = 1 << 15;
    let slices = batches.iter().flat_map(|batch| {
        let len = batch.num_rows();
        (0..len).step_by(SLICE).map(move |start| batch.slice(start, SLICE.min(len - start)))
    });
    let slices: Vec<_> = slices.collect();
    control.begin("writing", slices.len() as u64);
    let work = |(): &mut (), slice: usize, emit: &mut Emit<'_, _>| {
        emit(writer.prepare(slices[slice].clone())?, slices[slice].num_rows())
    };
    parallel::in_order(slices.len(), WAITING_ROWS, control, || (), work, |append| append())
}
