//! Workbooks: a sheet of rows and a sheet for the summary.

mod book;

use std::sync::Mutex;

use arrow_array::RecordBatch;
use arrow_schema::DataType;
use serde_json::Value;

use super::text::escape::{ITEM_SEPARATOR, STEP_SEPARATOR, list_item};
use super::{Append, Destination, Writer};
use crate::table::cell;
use crate::{Error, Result, Summary};
pub(crate) use book::{Book, Look, Sheet};

pub(super) struct XlsxWriter<'a> {
    to: &'a mut Destination,
    open: Option<Mutex<(Book, Sheet)>>,
}

impl<'a> XlsxWriter<'a> {
    pub(super) fn new(to: &'a mut Destination) -> Self {
        Self { to, open: None }
    }
}

impl Writer for XlsxWriter<'_> {
    fn begin(&mut self, empty: &RecordBatch) -> Result<()> {
        let mut book = Book::new()?;
        let mut sheet = book.sheet("Rows")?;
        sheet.headings(empty.schema_ref().fields().iter().map(|field| {
            let look = match field.data_type() {
                DataType::Date32 | DataType::Date64 => Look::Date,
                DataType::Timestamp(..) => Look::DateAndTime,
                // Long ids would otherwise be shown with an exponent.
                other if other.is_integer() => Look::Number("0"),
                _ => Look::Plain,
            };
            (field.name().as_str(), look)
        }))?;
        self.open = Some(Mutex::new((book, sheet)));
        Ok(())
    }

    fn prepare(&self, batch: RecordBatch) -> Result<Append<'_>> {
        let cells = |row| batch.columns().iter().map(move |column| flat(cell(column, row)));
        let cells: Vec<Value> = (0..batch.num_rows()).flat_map(cells).collect();
        let width = batch.num_columns();
        Ok(Box::new(move || {
            let open = self.open.as_ref().ok_or_else(|| Error::internal("rows before columns"))?;
            let (_, sheet) = &mut *open.lock().map_err(Error::internal)?;
            cells.chunks(width).try_for_each(|row| sheet.row(row))
        }))
    }

    fn finish(self: Box<Self>, summary: &Summary) -> Result<()> {
        let open = self.open.ok_or_else(|| Error::internal("a result without columns"))?;
        let (mut book, rows) = open.into_inner().map_err(Error::internal)?;
        book.add(rows)?;
        let mut sheet = book.sheet("Summary")?;
        sheet.headings([("fact", Look::Plain), ("value", Look::Plain)])?;
        for (key, value) in summary.facts() {
            write_fact(&mut sheet, key, value)?;
        }
        for note in summary.notes() {
            sheet.row(&["note".into(), note.as_str().into()])?;
        }
        book.add(sheet)?;
        book.save(self.to)
    }
}

/// One row for each plain value, named by its path, such as `set_aside.1.reason`.
fn write_fact(sheet: &mut Sheet, path: &str, value: &Value) -> Result<()> {
    let mut part = |key: &str, value| write_fact(sheet, &format!("{path}.{key}"), value);
    match value {
        Value::Object(parts) => parts.iter().try_for_each(|(key, value)| part(key, value)),
        Value::Array(parts) => (1..).zip(parts).try_for_each(|(n, v)| part(&n.to_string(), v)),
        plain => sheet.row(&[path.into(), plain.clone()]),
    }
}

/// An itemset or a sequence as the text that CSV has.
pub(crate) fn flat(value: Value) -> Value {
    fn joined(value: &Value, in_sequence: bool) -> String {
        match value {
            Value::Array(parts) => {
                let steps = parts.first().is_some_and(Value::is_array);
                let parts: Vec<_> = parts.iter().map(|p| joined(p, in_sequence || steps)).collect();
                parts.join(if steps { STEP_SEPARATOR } else { ITEM_SEPARATOR })
            }
            Value::String(label) => list_item(label, in_sequence),
            other => other.to_string(),
        }
    }
    if value.is_array() { joined(&value, false).into() } else { value }
}
