//! Parquet files, in stretches of rows that threads decode apart.

use std::fs::File;
use std::ops::Range;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder};
use parquet::errors::ParquetError;
use parquet::file::reader::ChunkReader;

use super::document::{Content, Document};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Parquet {
    pub document: Document,
    metadata: ArrowReaderMetadata,
}

/// Some rows of one row group.
pub(crate) struct Stretch {
    group: usize,
    pub rows: Range<usize>,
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
        Ok(Self { metadata: metadata.map_err(|error| broken(&document, error))?, document })
    }

    pub fn schema(&self) -> &SchemaRef {
        self.metadata.schema()
    }

    /// Equal parts of each row group, of at most `most` rows.
    pub fn stretches(&self, most: usize) -> impl Iterator<Item = Stretch> + Send {
        let mut rows_before = 0;
        self.metadata.metadata().row_groups().iter().enumerate().flat_map(move |(group, facts)| {
            let (len, first) = (facts.num_rows().max(0) as usize, rows_before);
            rows_before += len;
            let step = len.div_ceil(len.div_ceil(most).max(1)).max(1);
            (0..len).step_by(step).map(move |start| Stretch {
                group,
                rows: start..len.min(start + step),
                first_row: first + start,
            })
        })
    }

    /// Decodes the fields at `places`, which come in the file's order, in batches of `batch_rows`.
    pub fn batches(
        &self,
        stretch: &Stretch,
        places: &[usize],
        batch_rows: usize,
    ) -> Result<impl Iterator<Item = Result<RecordBatch>>> {
        fn builder<T: ChunkReader + 'static>(
            input: T,
            of: &Parquet,
        ) -> ParquetRecordBatchReaderBuilder<T> {
            ParquetRecordBatchReaderBuilder::new_with_metadata(input, of.metadata.clone())
        }
        let mask = ProjectionMask::roots(self.metadata.parquet_schema(), places.iter().copied());
        macro_rules! reader {
            ($input:expr) => {
                builder($input, self)
                    .with_row_groups(vec![stretch.group])
                    .with_projection(mask)
                    .with_offset(stretch.rows.start)
                    .with_limit(stretch.rows.len())
                    .with_batch_size(batch_rows)
                    .build()
            };
        }
        let reader = match &self.document.content {
            Content::Memory(bytes) => reader!(bytes.clone()),
            // Clones of one handle would share its position.
            Content::File(path) => reader!(File::open(path).map_err(self.document.failed())?),
        };
        let reader = reader.map_err(|error| broken(&self.document, error))?;
        Ok(reader.map(|batch| batch.map_err(|error| broken(&self.document, error.into()))))
    }
}

fn broken(document: &Document, error: ParquetError) -> Error {
    Error::Input(format!("{} is a damaged Parquet file ({error}); export it again", document.name))
}
