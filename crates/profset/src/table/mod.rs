//! Results as Arrow batches and a summary.

mod cells;
pub(crate) mod columns;
pub(crate) mod keys;
mod order;
mod rows;
mod summary;
pub(crate) mod wire;

use std::path::Path;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use rayon::prelude::*;

pub use cells::cell;
pub(crate) use cells::cell_text;
pub(crate) use order::{Order, joined, with_ascending_items};
pub(crate) use rows::{BATCH_ROWS, EmitBatch, SORTED_UP_TO, Stream};
pub use rows::{RowOptions, Rows};
pub use summary::Summary;

use crate::write::{Destination, Files, Format, Writer};
use crate::{Control, Error, Result};

/// A whole result in memory.
#[derive(Clone, Debug)]
pub struct Table {
    /// Never empty, so that a result without rows still has its columns.
    batches: Vec<RecordBatch>,
    summary: Summary,
    /// What it was made from.
    files: Files,
}

impl Table {
    pub(crate) fn new(batches: Vec<RecordBatch>, summary: Summary) -> Self {
        Self { batches, summary, files: Files::default() }
    }

    pub(crate) fn made_from(self, files: Files) -> Self {
        Self { files, ..self }
    }

    /// The rows. There is at least one batch.
    pub fn batches(&self) -> &[RecordBatch] {
        &self.batches
    }

    /// The names and types of the columns.
    pub fn schema(&self) -> SchemaRef {
        self.batches[0].schema()
    }

    /// What was asked, what was chosen and what was found.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The first `rows` rows as one batch.
    pub fn head(&self, rows: usize) -> Result<RecordBatch> {
        let mut left = rows;
        let slices: Vec<_> = (self.batches.iter())
            .map(|batch| {
                let slice = batch.slice(0, left.min(batch.num_rows()));
                left -= slice.num_rows();
                slice
            })
            .collect();
        order::joined(&slices)
    }

    /// A copy without dictionaries, for readers that lack them.
    pub fn plain(&self) -> Result<Self> {
        let batches = self.batches.par_iter().map(plain).collect::<Result<_>>()?;
        Ok(Self { batches, ..self.clone() })
    }

    /// Each row as a JSON object, for small results.
    pub fn records(&self) -> impl Iterator<Item = serde_json::Map<String, serde_json::Value>> {
        self.batches.iter().flat_map(|batch| {
            (0..batch.num_rows()).map(move |row| {
                let columns = batch.schema_ref().fields().iter().zip(batch.columns());
                columns.map(|(field, column)| (field.name().clone(), cell(column, row))).collect()
            })
        })
    }

    /// Writes a `.csv`, `.json`, `.parquet` or `.xlsx` file, whole or not at all, unless it is one
    /// that the result was made from.
    pub fn write(&self, path: &Path, control: &Control) -> Result<()> {
        let format = Format::of_path(path)?;
        let mut destination = Destination::file(path)?;
        destination.spare(&self.files)?;
        let writer = format.writer(&mut destination);
        self.write_with(writer, control)?;
        destination.commit()
    }

    fn write_with(&self, mut writer: Box<dyn Writer + '_>, control: &Control) -> Result<()> {
        writer.begin(&self.batches[0].slice(0, 0))?;
        rows::write_batches(&*writer, &self.batches, control)?;
        writer.finish(&self.summary)
    }
}

/// A batch from named columns.
pub(crate) fn batch<N: AsRef<str>>(
    columns: impl IntoIterator<Item = (N, arrow_array::ArrayRef)>,
) -> Result<RecordBatch> {
    let nullable = columns.into_iter().map(|(name, column)| (name, column, true));
    RecordBatch::try_from_iter_with_nullable(nullable).map_err(Error::internal)
}

/// `batch` with the values of its dictionaries written out.
pub(crate) fn plain(batch: &RecordBatch) -> Result<RecordBatch> {
    fn plain_field(field: &Field) -> Field {
        field.clone().with_data_type(match field.data_type() {
            DataType::Dictionary(_, values) => (**values).clone(),
            DataType::List(inner) => DataType::List(Arc::new(plain_field(inner))),
            other => other.clone(),
        })
    }
    let fields: Vec<_> = batch.schema_ref().fields().iter().map(|f| plain_field(f)).collect();
    let columns = batch.columns().iter().zip(&fields);
    let columns = columns.map(|(column, field)| arrow_cast::cast(column, field.data_type()));
    let columns = columns.collect::<Result<_, _>>().map_err(Error::internal)?;
    RecordBatch::try_new(Arc::new(Schema::new(fields)), columns).map_err(Error::internal)
}
