//! Parquet, with the summary as JSON under the metadata key `profset.summary`.
//!
//! Columns are stored plain: Parquet makes dictionaries of its own, row group by row group.

use std::io;
use std::sync::Mutex;

use arrow_array::RecordBatch;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;

use super::{Append, Destination, Writer};
use crate::table::plain;
use crate::{Error, Result, Summary};

pub(super) struct ParquetWriter<'a> {
    to: Option<&'a mut Destination>,
    file: Option<Mutex<ArrowWriter<&'a mut Destination>>>,
}

impl<'a> ParquetWriter<'a> {
    pub(super) fn new(to: &'a mut Destination) -> Self {
        Self { to: Some(to), file: None }
    }
}

impl Writer for ParquetWriter<'_> {
    fn begin(&mut self, empty: &RecordBatch) -> Result<()> {
        let to = self.to.take().ok_or_else(|| Error::internal("a second result in one file"))?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let file = ArrowWriter::try_new(to, plain(empty)?.schema(), Some(properties));
        self.file = Some(Mutex::new(file.map_err(Error::internal)?));
        Ok(())
    }

    fn prepare(&self, batch: RecordBatch) -> Result<Append<'_>> {
        let batch = plain(&batch)?;
        Ok(Box::new(move || {
            let file = self.file.as_ref().ok_or_else(|| Error::internal("rows before columns"))?;
            let mut file = file.lock().map_err(Error::internal)?;
            file.write(&batch).map_err(|error| failure(file.inner(), error))
        }))
    }

    fn finish(self: Box<Self>, summary: &Summary) -> Result<()> {
        let file = self.file.ok_or_else(|| Error::internal("a result without columns"))?;
        let mut file = file.into_inner().map_err(Error::internal)?;
        let summary = serde_json::to_string(summary).map_err(Error::internal)?;
        file.append_key_value_metadata(KeyValue::new("profset.summary".into(), summary));
        file.finish().map(drop).map_err(|error| failure(file.inner(), error))
    }
}

fn failure(to: &Destination, error: ParquetError) -> Error {
    to.failure(io::Error::other(error))
}
