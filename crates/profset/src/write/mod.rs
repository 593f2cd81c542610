//! From batches to a terminal, a file or memory.

mod destination;
mod draft;
mod memory;
mod parquet;
mod terminal;
mod text;
pub(crate) mod xlsx;

use std::path::Path;

use arrow_array::RecordBatch;

pub use destination::Destination;
pub(crate) use destination::Files;
pub(crate) use memory::MemoryWriter;
#[doc(hidden)]
pub use terminal::{display_rows, render};

use crate::{Error, Result, Summary};

/// A way to write a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The best rows, aligned for reading
    Table,
    /// Every row, comma-separated
    Csv,
    /// {"rows": [...], "summary": {...}}
    Json,
    /// Every row, with the summary in the file's metadata
    Parquet,
    /// A workbook with a sheet of rows and a sheet for the summary
    Xlsx,
}

impl Format {
    /// The format that a file's name asks for.
    pub fn of_path(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match &*extension {
            "csv" => Ok(Self::Csv),
            "json" => Ok(Self::Json),
            "parquet" => Ok(Self::Parquet),
            "xlsx" => Ok(Self::Xlsx),
            _ => Err(Error::Usage(format!(
                "cannot tell how to write {}; end its name in .csv, .json, .parquet or .xlsx",
                path.display()
            ))),
        }
    }

    pub(crate) fn writer(self, to: &mut Destination) -> Box<dyn Writer + '_> {
        match self {
            Self::Table => Box::new(terminal::TerminalWriter::new(to)),
            Self::Csv => Box::new(text::TextWriter::new(to, text::Style::Csv)),
            Self::Json => Box::new(text::TextWriter::new(to, text::Style::Json)),
            Self::Parquet => Box::new(parquet::ParquetWriter::new(to)),
            Self::Xlsx => Box::new(xlsx::XlsxWriter::new(to)),
        }
    }
}

/// Adds prepared rows to the output. These are called one at a time, in the order of the rows.
pub(crate) type Append<'a> = Box<dyn FnOnce() -> Result<()> + Send + 'a>;

/// One output format.
pub(crate) trait Writer: Send + Sync {
    /// Starts a result with the columns of `empty`.
    fn begin(&mut self, empty: &RecordBatch) -> Result<()>;

    /// Does the part of writing `batch` that any thread can do, in any order.
    fn prepare(&self, batch: RecordBatch) -> Result<Append<'_>>;

    fn finish(self: Box<Self>, summary: &Summary) -> Result<()>;

    /// How many rows it shows, if only the best.
    fn shown_rows(&self) -> Option<usize> {
        None
    }

    /// Whether every row stays in memory, so that a search need never wait for it.
    fn keeps_rows(&self) -> bool {
        false
    }
}
