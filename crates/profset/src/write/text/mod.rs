//! CSV and JSON. Results run to millions of rows, so each label is escaped once, repeated numbers
//! are formatted once, and batches become text on all threads.

mod buffer;
mod column;
pub(super) mod escape;
mod patterns;

use std::sync::Mutex;

use arrow_array::RecordBatch;

use super::{Append, Destination, Writer};
use crate::{Error, Result, Summary};
use buffer::{Texts, WIDTH, write_byte};
use column::Column;
use patterns::LabelCache;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Csv,
    Json,
}

pub(super) struct TextWriter<'a> {
    style: Style,
    /// The output, and whether it has a row yet.
    to: Mutex<(&'a mut Destination, bool)>,
    /// What stands before each column's cell in JSON.
    keys: Texts,
    labels: LabelCache,
    /// Buffers that have been written out. Reusing one spares clearing it.
    spare: Mutex<Vec<Vec<u8>>>,
}

impl<'a> TextWriter<'a> {
    pub(super) fn new(to: &'a mut Destination, style: Style) -> Self {
        let (labels, spare) = Default::default();
        Self { style, to: Mutex::new((to, false)), keys: Texts::new(Vec::new()), labels, spare }
    }

    fn put(&mut self, text: &str) -> Result<()> {
        self.to.get_mut().map_err(Error::internal)?.0.put(text.as_bytes())
    }
}

impl Writer for TextWriter<'_> {
    fn begin(&mut self, empty: &RecordBatch) -> Result<()> {
        let fields = empty.schema_ref().fields();
        let mut names = vec![String::new(); fields.len()];
        for (field, name) in fields.iter().zip(&mut names) {
            escape::push_text(field.name(), self.style, name);
        }
        if self.style == Style::Csv {
            return self.put(&(names.join(",") + "\n"));
        }
        let key = |(place, name)| format!(",{}{name}:", if place == 0 { "\n{" } else { "" });
        self.keys = Texts::new(names.iter().enumerate().map(key).collect());
        // The summary is known last, so it follows the rows.
        self.put("{\"rows\":[")
    }

    fn prepare(&self, batch: RecordBatch) -> Result<Append<'_>> {
        let columns = batch.columns().iter().map(|c| Column::new(c, self.style, &self.labels));
        let mut columns = columns.collect::<Result<Vec<_>>>()?;
        let marks = match self.style {
            Style::Csv => columns.len(),
            Style::Json => self.keys.size_bound(0..columns.len()) + 1,
        };
        let size = columns.iter().map(Column::size_bound).sum::<usize>()
            + marks * batch.num_rows()
            + WIDTH;
        let mut buffer = self.spare.lock().map_err(Error::internal)?.pop().unwrap_or_default();
        if buffer.len() < size {
            buffer = vec![0; size + size / 4];
        }
        let len = match self.style {
            Style::Csv => csv_rows(&mut columns, batch.num_rows(), &mut buffer),
            Style::Json => json_rows(&mut columns, &self.keys, batch.num_rows(), &mut buffer),
        };
        Ok(Box::new(move || {
            let (to, has_rows) = &mut *self.to.lock().map_err(Error::internal)?;
            let first_comma = usize::from(self.style == Style::Json && !*has_rows && len > 0);
            *has_rows |= len > 0;
            to.put(&buffer[first_comma..len])?;
            self.spare.lock().map_err(Error::internal)?.push(buffer);
            Ok(())
        }))
    }

    fn finish(mut self: Box<Self>, summary: &Summary) -> Result<()> {
        if self.style == Style::Csv {
            return Ok(());
        }
        let summary = serde_json::to_string_pretty(summary).map_err(Error::internal)?;
        self.put(&format!("\n],\n\"summary\":{summary}}}\n"))
    }
}

#[inline(never)]
fn csv_rows(columns: &mut [Column<'_>], rows: usize, to: &mut [u8]) -> usize {
    let mut at = 0;
    for row in 0..rows {
        for column in &mut *columns {
            at = column.write(row, to, at);
            at = write_byte(b',', to, at);
        }
        to[at - 1] = b'\n';
    }
    at
}

#[inline(never)]
fn json_rows(columns: &mut [Column<'_>], keys: &Texts, rows: usize, to: &mut [u8]) -> usize {
    let mut at = 0;
    for row in 0..rows {
        for (place, column) in columns.iter_mut().enumerate() {
            at = keys.write(std::iter::once(place), to, at);
            at = column.write(row, to, at);
        }
        at = write_byte(b'}', to, at);
    }
    at
}
