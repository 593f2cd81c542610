//! Parquet, with the summary as JSON under the metadata key `profset.summary`.

use std::io;
use std::sync::{Arc, Mutex};

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;

use super::{Append, Destination, Writer};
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

/// `batch` without dictionaries. Parquet makes its own, and pyarrow cannot read back a list of
/// dictionary values that spans row groups.
fn plain(batch: &RecordBatch) -> Result<RecordBatch> {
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
