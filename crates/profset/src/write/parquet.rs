//! Parquet, with the summary as JSON under the metadata key `profset.summary`.
//!
//! Rows gather into row groups in their order. Each column of a full group then waits for whichever
//! thread next comes by with rows of its own, so all threads share the encoding.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};

use arrow_array::RecordBatch;
use arrow_schema::DataType;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves,
};
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use rayon::prelude::*;

use super::{Append, Destination, Writer};
use crate::table::plain;
use crate::{Error, Result, Summary};

/// A row group ends with the batch that reaches this many rows. Small groups let threads share a
/// small result, but each repeats the labels, so later ones are larger.
fn group_rows(earlier_groups: usize) -> usize {
    (1 << 17) * (1 + earlier_groups / 16).min(4)
}

type Encoded = Result<ArrowColumnChunk, ParquetError>;

pub(super) struct ParquetWriter<'a> {
    to: Option<&'a mut Destination>,
    file: Option<Mutex<OpenFile<'a>>>,
    waiting: Waiting,
}

struct OpenFile<'a> {
    writer: SerializedFileWriter<&'a mut Destination>,
    encoders: ArrowRowGroupWriterFactory,
    /// The rows that are in no group yet.
    batches: Vec<RecordBatch>,
    rows: usize,
    /// The columns of the groups that are not yet written, oldest first.
    groups: VecDeque<Vec<Receiver<Encoded>>>,
}

/// One column of one row group.
struct Job {
    batches: Arc<[RecordBatch]>,
    column: usize,
    encoder: ArrowColumnWriter,
    done: Sender<Encoded>,
}

#[derive(Default)]
struct Waiting(Mutex<VecDeque<Job>>);

impl Waiting {
    /// Encodes the oldest column that waits, if there is one.
    fn encode_one(&self) -> bool {
        let job = self.0.lock().ok().and_then(|mut jobs| jobs.pop_front());
        let Some(Job { batches, column, mut encoder, done }) = job else { return false };
        let written = batches.iter().try_for_each(|batch| {
            let leaves = compute_leaves(batch.schema_ref().field(column), batch.column(column))?;
            leaves.iter().try_for_each(|leaf| encoder.write(leaf))
        });
        // Nobody listens once the result has failed.
        let _ = done.send(written.and_then(|()| encoder.close()));
        true
    }

    fn encode_all(&self) {
        while self.encode_one() {}
    }
}

impl OpenFile<'_> {
    fn group_count(&self) -> usize {
        self.writer.flushed_row_groups().len() + self.groups.len()
    }

    fn end_group(&mut self, waiting: &Waiting) -> Result<()> {
        let number = self.group_count();
        let encoders = self.encoders.create_column_writers(number).map_err(Error::internal)?;
        let batches: Arc<[_]> = self.batches.drain(..).collect();
        self.rows = 0;
        let mut jobs = waiting.0.lock().map_err(Error::internal)?;
        // No result has a column of records, so there is one encoder for each column.
        let columns = encoders.into_iter().enumerate().map(|(column, encoder)| {
            let (done, encoded) = mpsc::channel();
            jobs.push_back(Job { batches: batches.clone(), column, encoder, done });
            encoded
        });
        self.groups.push_back(columns.collect());
        Ok(())
    }

    /// Writes the oldest groups until only `left` are unwritten.
    fn write_groups(&mut self, left: usize, waiting: &Waiting) -> Result<()> {
        while let Some(columns) =
            (self.groups.len() > left).then(|| self.groups.pop_front()).flatten()
        {
            let mut write = || {
                let mut group = self.writer.next_row_group()?;
                for column in &columns {
                    let encoded = loop {
                        match column.try_recv() {
                            Ok(encoded) => break encoded,
                            Err(_) if waiting.encode_one() => {}
                            Err(_) => break column.recv().map_err(io::Error::other)?,
                        }
                    };
                    encoded?.append_to_row_group(&mut group)?;
                }
                group.close().map(drop)
            };
            write().map_err(|error| self.failure(error))?;
        }
        Ok(())
    }

    fn failure(&self, error: ParquetError) -> Error {
        self.writer.inner().failure(io::Error::other(error))
    }
}

impl<'a> ParquetWriter<'a> {
    pub(super) fn new(to: &'a mut Destination) -> Self {
        Self { to: Some(to), file: None, waiting: Waiting::default() }
    }
}

impl Writer for ParquetWriter<'_> {
    fn begin(&mut self, empty: &RecordBatch) -> Result<()> {
        let to = self.to.take().ok_or_else(|| Error::internal("a second result in one file"))?;
        // Readers are told of plain columns: each row group has dictionaries of its own.
        let schema = plain(empty)?.schema();
        let mut properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
        let leaves = parquet::arrow::ArrowSchemaConverter::new().convert(&schema);
        for (field, leaf) in schema.fields().iter().zip(leaves.map_err(Error::internal)?.columns())
        {
            // The least and greatest item of all itemsets would let no reader skip anything.
            if let DataType::List(_) = field.data_type() {
                let none = EnabledStatistics::None;
                properties = properties.set_column_statistics_enabled(leaf.path().clone(), none);
            }
        }
        let (writer, encoders) = ArrowWriter::try_new(to, schema, Some(properties.build()))
            .and_then(ArrowWriter::into_serialized_writer)
            .map_err(Error::internal)?;
        let (batches, groups) = Default::default();
        self.file = Some(Mutex::new(OpenFile { writer, encoders, batches, rows: 0, groups }));
        Ok(())
    }

    fn prepare(&self, batch: RecordBatch) -> Result<Append<'_>> {
        self.waiting.encode_all();
        Ok(Box::new(move || {
            let file = self.file.as_ref().ok_or_else(|| Error::internal("rows before columns"))?;
            let mut file = file.lock().map_err(Error::internal)?;
            file.rows += batch.num_rows();
            file.batches.push(batch);
            if file.rows >= group_rows(file.group_count()) {
                file.end_group(&self.waiting)?;
            }
            file.write_groups(rayon::current_num_threads().min(8), &self.waiting)
        }))
    }

    fn finish(self: Box<Self>, summary: &Summary) -> Result<()> {
        let file = self.file.ok_or_else(|| Error::internal("a result without columns"))?;
        let mut file = file.into_inner().map_err(Error::internal)?;
        if file.rows > 0 {
            file.end_group(&self.waiting)?;
        }
        (0..rayon::current_num_threads()).into_par_iter().for_each(|_| self.waiting.encode_all());
        file.write_groups(0, &self.waiting)?;
        let summary = serde_json::to_string(summary).map_err(Error::internal)?;
        file.writer.append_key_value_metadata(KeyValue::new("profset.summary".into(), summary));
        file.writer.finish().map(drop).map_err(|error| file.failure(error))
    }
}
