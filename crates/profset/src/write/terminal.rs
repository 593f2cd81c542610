//! A few rows for a person to read.

use std::sync::Mutex;

use arrow_array::RecordBatch;
use arrow_schema::DataType;
use comfy_table::{CellAlignment, ContentArrangement, presets};
use serde_json::Value;

use super::{Append, Destination, Writer};
use crate::table::cell;
use crate::table::columns::NAMES_SUFFIX;
use crate::text::{counted, printable, thousands};
use crate::{Error, Result, Summary};

/// Enough for a whole short list.
const SHOWN_ROWS: usize = 100;

pub(super) struct TerminalWriter<'a> {
    to: &'a mut Destination,
    batches: Mutex<Vec<RecordBatch>>,
}

impl<'a> TerminalWriter<'a> {
    pub(super) fn new(to: &'a mut Destination) -> Self {
        Self { to, batches: Mutex::default() }
    }
}

impl Writer for TerminalWriter<'_> {
    fn begin(&mut self, empty: &RecordBatch) -> Result<()> {
        self.prepare(empty.clone())?()
    }

    fn prepare(&self, batch: RecordBatch) -> Result<Append<'_>> {
        Ok(Box::new(move || {
            self.batches.lock().map_err(Error::internal)?.push(batch);
            Ok(())
        }))
    }

    fn finish(self: Box<Self>, summary: &Summary) -> Result<()> {
        let batches = self.batches.into_inner().map_err(Error::internal)?;
        let shown = crate::Table::new(batches, Summary::default()).head(SHOWN_ROWS)?;
        let all = summary.get("result_rows").and_then(Value::as_u64).unwrap_or(0);
        let mut text = if all == 0 { String::new() } else { render(&shown) + "\n" };
        if all > shown.num_rows() as u64 {
            let (shown, all) = (shown.num_rows(), thousands(all));
            text += &format!("The first {shown} of {all} rows. Pipe them, or use -o, for all.\n");
        } else {
            text += &format!("{}.\n", counted(all, "row"));
        }
        self.to.put(text.as_bytes())
    }

    fn shown_rows(&self) -> Option<usize> {
        Some(SHOWN_ROWS)
    }
}

/// `batch` as an aligned table, within the width of the terminal if there is one.
pub fn render(batch: &RecordBatch) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
    let columns = display_rows(batch);
    table.set_header(columns.iter().map(|column| &column.name));
    for row in 0..batch.num_rows() {
        table.add_row(columns.iter().map(|column| &column.cells[row]));
    }
    for (layout, column) in table.column_iter_mut().zip(&columns) {
        if column.is_number {
            layout.set_cell_alignment(CellAlignment::Right);
            layout.set_constraint(comfy_table::ColumnConstraint::ContentWidth);
        }
    }
    table.trim_fmt()
}

/// A column as a person reads it.
#[derive(Debug)]
pub struct DisplayColumn {
    /// The heading.
    pub name: String,
    /// Whether it is aligned right.
    pub is_number: bool,
    /// The text of each row.
    pub cells: Vec<String>,
}

/// The columns of `batch` for reading: names for ids, rounded numbers, and none that say nothing.
pub fn display_rows(batch: &RecordBatch) -> Vec<DisplayColumn> {
    let mut shown = Vec::new();
    for (field, own) in batch.schema_ref().fields().iter().zip(batch.columns()) {
        let name = field.name();
        let repeats_id = name == "name" && batch.column_by_name("item") == Some(own);
        let blank = !own.is_empty() && own.null_count() == own.len();
        if name.ends_with(NAMES_SUFFIX) || repeats_id || blank {
            continue;
        }
        let column = batch.column_by_name(&format!("{name}{NAMES_SUFFIX}")).unwrap_or(own);
        let values: Vec<_> = (0..column.len()).map(|row| cell(column, row)).collect();
        let cells = if column.data_type() == &DataType::Float64 {
            rounded(&values, if name.ends_with("p_value") { 1e-2 } else { 1e-6 })
        } else {
            values.iter().map(readable).collect()
        };
        let is_number = column.data_type().is_numeric();
        shown.push(DisplayColumn { name: printable(name).into(), is_number, cells });
    }
    shown
}

/// Numbers with the same decimals, enough for the typical one to keep three digits. Those below
/// `tiny` get an exponent.
fn rounded(values: &[Value], tiny: f64) -> Vec<String> {
    let mut sizes: Vec<f64> = values.iter().filter_map(Value::as_f64).map(f64::abs).collect();
    sizes.retain(|size| *size > 0.0);
    sizes.sort_by(f64::total_cmp);
    let decimals = match sizes.get(sizes.len() / 2) {
        Some(typical) if sizes.iter().any(|size| size.fract() != 0.0) => {
            (2.0 - typical.log10().floor()).clamp(2.0, 6.0) as usize
        }
        _ => 0,
    };
    let text = |number: f64| match number != 0.0 && number.abs() < tiny {
        true => format!("{number:.1e}"),
        false => thousands(format!("{number:.decimals$}")),
    };
    values.iter().map(|value| value.as_f64().map(text).unwrap_or_default()).collect()
}

fn readable(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => printable(text).into(),
        Value::Array(parts) => {
            let between = if parts.first().is_some_and(Value::is_array) { " > " } else { " | " };
            parts.iter().map(readable).collect::<Vec<_>>().join(between)
        }
        other => other.to_string(),
    }
}
