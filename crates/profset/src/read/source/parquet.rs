//! Parquet files, whose columns threads decode side by side.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::{Arc, Mutex};

use arrow_schema::SchemaRef;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder};
use parquet::file::reader::ChunkReader;
use parquet::file::serialized_reader::SerializedPageReader;
use rayon::prelude::*;

use super::Typed;
use super::document::{Content, Document};
use super::pages::{Form, Pages};
use super::pipeline::lock;
use super::scan::batch_rows;
use crate::{Error, Result};

/// Each lane has a file open and a page of each of its columns in memory.
const MOST_LANES: usize = 24;
/// A thread that must wait for a lane decodes up to this many batches of the others meanwhile.
const AHEAD: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Parquet {
    pub document: Document,
    metadata: ArrowReaderMetadata,
    /// The lanes that [`head`](Self::head) opened, which spare the next scan their first pages.
    opened: Arc<Mutex<Vec<Lane>>>,
}

/// Some columns of a row group, which one thread at a time decodes.
struct Lane {
    places: Vec<usize>,
    decoder: Option<Decoder>,
    /// The batches that wait for their thread, and how many have been decoded in all.
    ready: BTreeMap<usize, Result<Vec<Typed>>>,
    count: usize,
}

/// Gives the lane's columns in a batch of so many rows.
type Decoder = Box<dyn FnMut(usize) -> Result<Vec<Typed>> + Send>;

impl std::fmt::Debug for Lane {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Lane").field(&self.places).finish_non_exhaustive()
    }
}

/// A batch of rows, still to be decoded.
pub(crate) struct Stretch {
    group: usize,
    lanes: Arc<[Mutex<Lane>]>,
    /// Its place among the batches of its row group.
    batch: usize,
    pub len: usize,
    /// The number in the file of its first row.
    pub first_row: usize,
}

impl Parquet {
    pub fn open(document: Document) -> Result<Self> {
        let metadata = match &document.content {
            Content::Memory(bytes) => ArrowReaderMetadata::load(bytes, Default::default()),
            Content::File(path) => {
                let file = File::open(path).map_err(document.failed())?;
                ArrowReaderMetadata::load(&file, Default::default())
            }
        };
        let metadata = metadata.map_err(broken(&document.name))?;
        Ok(Self { metadata, document, opened: Arc::default() })
    }

    pub fn schema(&self) -> &SchemaRef {
        self.metadata.schema()
    }

    /// No more than its bytes could be expected to hold, whatever it claims.
    pub fn rows(&self) -> usize {
        (self.metadata.metadata().file_metadata().num_rows() as u64).min(self.document.size)
            as usize
    }

    /// The length of a batch of a row group, which is zero past its end.
    fn len(&self, group: usize, batch: usize) -> usize {
        let facts = self.metadata.metadata().row_groups().get(group);
        let (all, step) = (facts.map_or(0, |it| it.num_rows().max(0)), self.batch_rows());
        (all as usize).saturating_sub(batch * step).min(step)
    }

    fn batch_rows(&self) -> usize {
        batch_rows(self.schema().fields().len())
    }

    /// The batches of the fields at `places`, which ascend.
    pub fn stretches(&self, places: Vec<usize>) -> impl Iterator<Item = Stretch> + Send {
        let groups = (0..self.metadata.metadata().num_row_groups()).flat_map(move |group| {
            let lanes: Arc<[_]> = self.lanes(group, &places).into_iter().map(Mutex::new).collect();
            let lens = (0..).map(move |batch| (batch, self.len(group, batch)));
            lens.take_while(|it| it.1 > 0)
                .map(move |(batch, len)| (group, lanes.clone(), batch, len))
        });
        groups.scan(0, |next, (group, lanes, batch, len)| {
            let first_row = std::mem::replace(next, *next + len);
            Some(Stretch { group, lanes, batch, len, first_row })
        })
    }

    fn lanes(&self, group: usize, places: &[usize]) -> Vec<Lane> {
        let mut opened = if group == 0 { std::mem::take(&mut *lock(&self.opened)) } else { vec![] };
        let lane = |places: &[usize]| match opened.iter().position(|it| it.places == places) {
            Some(at) => opened.swap_remove(at),
            None => Lane { places: places.into(), decoder: None, ready: BTreeMap::new(), count: 0 },
        };
        places.chunks(places.len().div_ceil(MOST_LANES).max(1)).map(lane).collect()
    }

    /// The fields at `places` in the first batch, and its length, if that is at least `rows`.
    pub fn head(&self, places: &[usize], rows: usize) -> Option<(Vec<Typed>, usize)> {
        let len = Some(self.len(0, 0)).filter(|&len| len >= rows.max(1))?;
        let mut lanes = self.lanes(0, places);
        let fresh = lanes.par_iter_mut().with_max_len(1).filter(|lane| lane.count == 0);
        fresh.for_each(|lane| self.advance(0, lane));
        let columns = lanes.iter().map(|lane| lane.ready[&0].as_ref().ok().cloned());
        let columns: Vec<_> = columns.collect::<Option<_>>()?;
        *lock(&self.opened) = lanes;
        Some((columns.concat(), len))
    }

    /// The columns of a stretch. Threads with neighbouring stretches share the work.
    pub fn decode(&self, stretch: &Stretch) -> Result<Vec<Typed>> {
        let Stretch { group, lanes, batch, .. } = stretch;
        let take = |lane: &mut Lane| {
            (lane.count..=*batch).for_each(|_| self.advance(*group, lane));
            lane.ready.remove(batch)
        };
        let work_ahead = |lane: &Mutex<Lane>| {
            let has_work = |it: &Lane| it.count <= batch + AHEAD && self.len(*group, it.count) > 0;
            let free = lane.try_lock().ok().filter(|lane| has_work(lane));
            free.map(|mut lane| self.advance(*group, &mut lane)).is_some()
        };
        let if_free = |lane: &Mutex<Lane>| take(&mut *lane.try_lock().ok()?);
        let mut columns = Vec::new();
        for (lane, mut taken) in lanes.iter().zip(lanes.iter().map(if_free).collect::<Vec<_>>()) {
            while taken.is_none() {
                taken = if_free(lane);
                if taken.is_none() && !lanes.iter().any(work_ahead) {
                    taken = take(&mut lock(lane));
                }
            }
            columns.extend(taken.transpose()?.into_iter().flatten());
        }
        Ok(columns)
    }

    /// Decodes a lane's next batch.
    fn advance(&self, group: usize, lane: &mut Lane) {
        let Lane { places, decoder, .. } = lane;
        let open = || match &self.document.content {
            Content::Memory(bytes) => self.decoder(bytes.clone(), group, places),
            // Clones of one handle would share its position.
            Content::File(path) => {
                self.decoder(File::open(path).map_err(self.document.failed())?, group, places)
            }
        };
        let columns = decoder
            .take()
            .map_or_else(open, Ok)
            .and_then(|it| decoder.insert(it)(self.len(group, lane.count)));
        lane.ready.insert(lane.count, columns);
        lane.count += 1;
    }

    fn decoder(
        &self,
        input: impl ChunkReader + 'static,
        group: usize,
        places: &[usize],
    ) -> Result<Decoder> {
        let name = self.document.name.clone();
        let (facts, schema) =
            (self.metadata.metadata().row_group(group), self.metadata.parquet_schema());
        if let &[place] = places
            && let Some(leaf) =
                (0..facts.num_columns()).find(|&it| schema.get_column_root_idx(it) == place)
            && let Some(form) = Form::of(facts.column(leaf), self.schema().field(place).data_type())
        {
            let (chunk, rows) = (facts.column(leaf), facts.num_rows() as usize);
            let is_optional = chunk.column_descr().max_def_level() > 0;
            let mut pages = SerializedPageReader::new(Arc::new(input), chunk, rows, None)
                .and_then(|pages| Pages::new(Box::new(pages), form, is_optional))
                .map_err(broken(&name))?;
            return Ok(Box::new(move |rows| Ok(vec![pages.read(rows).map_err(broken(&name))?])));
        }
        let mut batches =
            ParquetRecordBatchReaderBuilder::new_with_metadata(input, self.metadata.clone())
                .with_row_groups(vec![group])
                .with_projection(ProjectionMask::roots(schema, places.iter().copied()))
                .with_batch_size(self.batch_rows())
                .build()
                .map_err(broken(&name))?;
        Ok(Box::new(move |rows| {
            let batch = batches.next().transpose().map_err(broken(&name))?;
            let batch = batch.filter(|it| it.num_rows() == rows).ok_or("rows are missing");
            let batch = batch.map_err(broken(&name))?;
            (0..batch.num_columns()).map(|place| Typed::of_column(&name, &batch, place)).collect()
        }))
    }
}

fn broken<E: std::fmt::Display>(file: &str) -> impl FnOnce(E) -> Error {
    move |error| {
        Error::Input(format!("{file} is a damaged Parquet file ({error}); export it again"))
    }
}
