//! CSV and JSON. Results run to millions of rows, so each label is escaped once, repeated numbers
//! are formatted once, and batches become text on all threads.

mod buffer;
mod column;
pub(super) mod escape;

use std::sync::Mutex;

use arrow_array::RecordBatch;

use super::{Append, Destination, Writer};
use crate::{Error, Result, Summary};
use buffer::{Buffer, Snippet};
use column::{Column, LabelCache};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Csv,
    Json,
}

pub(super) struct TextWriter<'a> {
    style: Style,
    /// The output, and whether it has a row yet.
    to: Mutex<(&'a mut Destination, bool)>,
    /// What stands before each column's cell.
    leads: Vec<Snippet>,
    labels: LabelCache,
}

impl<'a> TextWriter<'a> {
    pub(super) fn new(to: &'a mut Destination, style: Style) -> Self {
        Self {
            style,
            to: Mutex::new((to, false)),
            leads: Vec::new(),
            labels: LabelCache::default(),
        }
    }

    fn put(&mut self, text: &str) -> Result<()> {
        self.to.get_mut().map_err(Error::internal)?.0.put(text.as_bytes())
    }
}

impl Writer for TextWriter<'_> {
    fn begin(&mut self, empty: &RecordBatch) -> Result<()> {
        let style = self.style;
        let fields = empty.schema_ref().fields();
        let names: Vec<_> = fields.iter().map(|field| escape::text(field.name(), style)).collect();
        let lead = |(place, name): (usize, &String)| match (style, place) {
            (Style::Csv, 0) => Snippet::new(""),
            (Style::Csv, _) => Snippet::new(","),
            (Style::Json, 0) => Snippet::new(&format!(",\n{{{name}:")),
            (Style::Json, _) => Snippet::new(&format!(",{name}:")),
        };
        self.leads = names.iter().enumerate().map(lead).collect();
        match style {
            Style::Csv => self.put(&(names.join(",") + "\n")),
            // The summary is known last, so it follows the rows.
            Style::Json => self.put("{\"rows\":["),
        }
    }

    fn prepare(&self, batch: RecordBatch) -> Result<Append<'_>> {
        let columns = batch.columns().iter().map(|c| Column::new(c, self.style, &self.labels));
        let mut columns = columns.collect::<Result<Vec<_>>>()?;
        let leads: usize = self.leads.iter().map(Snippet::len).sum();
        let cells: usize = columns.iter().map(Column::size_bound).sum();
        let mut buffer = Buffer::new(cells + (leads + 1) * batch.num_rows());
        let mut text = buffer.cursor();
        for row in 0..batch.num_rows() {
            for (column, lead) in columns.iter_mut().zip(&self.leads) {
                text.snippet(lead);
                column.write(row, &mut text);
            }
            text.byte(if self.style == Style::Csv { b'\n' } else { b'}' });
        }
        let len = text.len();
        Ok(Box::new(move || {
            let (to, has_rows) = &mut *self.to.lock().map_err(Error::internal)?;
            let first_comma = usize::from(self.style == Style::Json && !*has_rows && len > 0);
            *has_rows |= len > 0;
            to.put(&buffer.bytes()[first_comma..len])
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
