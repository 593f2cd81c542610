//! Parquet files, whose columns threads decode side by side.

use std::collections::BTreeMap;
use std::fs::File;
use std::iter::repeat_n;
use std::sync::{Arc, Mutex};

use arrow_ipc::convert::try_schema_from_ipc_buffer;
use arrow_schema::{DataType, Field, FieldRef, Fields, Schema, SchemaRef};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ProjectionMask};
use parquet::file::reader::ChunkReader;
use parquet::file::serialized_reader::SerializedPageReader;
use rayon::prelude::*;

use super::Typed;
use super::document::{Content, Document};
use super::folders::Partition;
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
    /// Columns of one value, whose places follow those of the file's own fields.
    pub(super) partitions: Vec<Partition>,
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
    /// The places of its fields.
    places: Arc<[usize]>,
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
        let metadata = with_time_zones(&metadata).unwrap_or(metadata);
        Ok(Self { metadata, document, partitions: Vec::new(), opened: Arc::default() })
    }

    /// `len` rows of the partitions among `places`.
    fn constants(&self, places: &[usize], len: usize) -> impl Iterator<Item = Typed> {
        let own = self.schema().fields().len();
        let wanted = places.iter().filter_map(move |it| self.partitions.get(it.checked_sub(own)?));
        wanted.map(move |(_, value)| Typed::Texts(repeat_n(value.as_ref(), len).collect()))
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
        let (own, places) = (places.clone(), Arc::<[usize]>::from(places));
        let groups = (0..self.metadata.metadata().num_row_groups()).flat_map(move |group| {
            let lanes: Arc<[_]> = self.lanes(group, &own).into_iter().map(Mutex::new).collect();
            let lens = (0..).map(move |batch| (batch, self.len(group, batch)));
            lens.take_while(|it| it.1 > 0)
                .map(move |(batch, len)| (group, lanes.clone(), batch, len))
        });
        groups.scan(0, move |next, (group, lanes, batch, len)| {
            let first_row = std::mem::replace(next, *next + len);
            Some(Stretch { group, lanes, places: places.clone(), batch, len, first_row })
        })
    }

    fn lanes(&self, group: usize, places: &[usize]) -> Vec<Lane> {
        let mut opened = if group == 0 { std::mem::take(&mut *lock(&self.opened)) } else { vec![] };
        let lane = |places: &[usize]| match opened.iter().position(|it| it.places == places) {
            Some(at) => opened.swap_remove(at),
            None => Lane { places: places.into(), decoder: None, ready: BTreeMap::new(), count: 0 },
        };
        let places = &places[..places.partition_point(|&it| it < self.schema().fields().len())];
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
        Some((columns.concat().into_iter().chain(self.constants(places, len)).collect(), len))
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
        columns.extend(self.constants(&stretch.places, stretch.len));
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

/// The `parquet` crate drops a column's time zone if its unit changed on saving, as seconds always do.
fn with_time_zones(found: &ArrowReaderMetadata) -> Option<ArrowReaderMetadata> {
    let mut facts = found.metadata().file_metadata().key_value_metadata()?.iter();
    let saved = facts.find(|fact| fact.key == ARROW_SCHEMA_META_KEY)?.value.as_ref()?;
    let saved = try_schema_from_ipc_buffer(&BASE64_STANDARD.decode(saved).ok()?).ok()?;
    let zoned = |(own, saved): (&FieldRef, &FieldRef)| match (own.data_type(), saved.data_type()) {
        (DataType::Timestamp(unit, _), DataType::Timestamp(_, zone @ Some(_))) => {
            Arc::new(Field::clone(own).with_data_type(DataType::Timestamp(*unit, zone.clone())))
        }
        _ => own.clone(),
    };
    let fields: Fields = found.schema().fields().iter().zip(saved.fields()).map(zoned).collect();
    let schema = (fields != *found.schema().fields()).then(|| Schema::new(fields))?;
    let options = ArrowReaderOptions::new().with_schema(schema.into());
    ArrowReaderMetadata::try_new(found.metadata().clone(), options).ok()
}

fn broken<E: std::fmt::Display>(file: &str) -> impl FnOnce(E) -> Error {
    move |error| {
        Error::Input(format!("{file} is a damaged Parquet file ({error}); export it again"))
    }
}
