//! Sheets written row by row. Text is always stored as text, so no cell can become a formula.

use std::io;

use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError,
};
use serde_json::Value;

use crate::text::thousands;
use crate::write::Destination;
use crate::{Error, Result};

const MAX_ROWS: u32 = 1 << 20;
const MAX_CELL_CHARACTERS: u32 = 32_767;
/// Excel keeps 15 digits of a number, so a longer id is stored as text.
const EXACT_INTEGERS: u64 = 1_000_000_000_000_000;
const WIDEST_COLUMN: usize = 70;
const HEADING_COLOUR: u32 = 0x1f_3a_5f;

/// How a column's cells are shown.
#[derive(Clone, Copy)]
pub(crate) enum Look {
    Plain,
    /// Long text, on several lines.
    Wrapped,
    /// With one of Excel's number formats.
    Number(&'static str),
    Date,
    DateAndTime,
}

pub(crate) struct Book(Workbook);

impl Book {
    pub(crate) fn new() -> Result<Self> {
        // The present time would make each run's bytes differ.
        let made = ExcelDateTime::from_ymd(2000, 1, 1).map_err(failure)?;
        let mut workbook = Workbook::new();
        workbook.set_properties(&DocProperties::new().set_creation_datetime(&made));
        Ok(Self(workbook))
    }

    /// A new sheet, which holds one row in memory at a time. [`add`](Self::add) it when it is full.
    pub(crate) fn sheet(&mut self, name: &str) -> Result<Sheet> {
        let mut cells = self.0.new_worksheet_with_constant_memory().map_err(failure)?;
        cells.set_name(name).map_err(failure)?;
        Ok(Sheet { cells, next_row: 0, heading_row: 0, columns: Vec::new() })
    }

    pub(crate) fn add(&mut self, sheet: Sheet) -> Result<()> {
        let Sheet { mut cells, next_row, heading_row, columns } = sheet;
        for (place, column) in (0..).zip(&columns) {
            let width = column.width.min(WIDEST_COLUMN) as f64 + 2.0;
            cells.set_column_width(place, width).map_err(failure)?;
        }
        let last_column = columns.len().saturating_sub(1) as u16;
        cells.set_freeze_panes(heading_row + 1, 0).map_err(failure)?;
        cells.autofilter(heading_row, 0, next_row - 1, last_column).map_err(failure)?;
        self.0.push_worksheet(cells);
        Ok(())
    }

    pub(crate) fn save(mut self, to: &mut Destination) -> Result<()> {
        // The library panics when a write fails part of the way through a sheet.
        to.put(&self.0.save_to_buffer().map_err(failure)?)
    }
}

/// Lines of text, then one table.
pub(crate) struct Sheet {
    cells: Worksheet,
    next_row: u32,
    heading_row: u32,
    columns: Vec<Column>,
}

struct Column {
    look: Look,
    format: Option<Format>,
    /// In characters.
    width: usize,
}

impl Sheet {
    /// A title and some lines, above the table.
    pub(crate) fn introduce(&mut self, title: &str, lines: &[&str]) -> Result<()> {
        let large = Format::new().set_bold().set_font_size(14).set_font_color(HEADING_COLOUR);
        self.cells.write_string_with_format(0, 0, title, &large).map_err(failure)?;
        for (row, line) in (1..).zip(lines) {
            self.cells.write_string(row, 0, *line).map_err(failure)?;
        }
        self.next_row = lines.len() as u32 + 2;
        Ok(())
    }

    pub(crate) fn headings<'a>(
        &mut self,
        columns: impl IntoIterator<Item = (&'a str, Look)>,
    ) -> Result<()> {
        let style = Format::new().set_bold().set_font_color(0xff_ff_ff);
        let style = style.set_background_color(HEADING_COLOUR);
        for (place, (name, look)) in (0..).zip(columns) {
            let written = self.cells.write_string_with_format(self.next_row, place, name, &style);
            written.map_err(failure)?;
            let format = match look {
                Look::Plain => None,
                Look::Wrapped => Some(Format::new().set_text_wrap().set_align(FormatAlign::Top)),
                Look::Number(pattern) => Some(Format::new().set_num_format(pattern)),
                Look::Date => Some(Format::new().set_num_format("yyyy-mm-dd")),
                Look::DateAndTime => Some(Format::new().set_num_format("yyyy-mm-dd hh:mm:ss")),
            };
            // The filter's button covers two characters.
            self.columns.push(Column { look, format, width: name.chars().count() + 2 });
        }
        self.heading_row = self.next_row;
        self.next_row += 1;
        Ok(())
    }

    pub(crate) fn row(&mut self, values: &[Value]) -> Result<()> {
        if self.next_row == MAX_ROWS {
            return Err(Error::TooLarge(format!(
                "a sheet holds {} rows, and the result has more; write .csv or .parquet, or ask \
                 for fewer rows",
                thousands(MAX_ROWS - 1)
            )));
        }
        for ((place, column), value) in (0..).zip(&mut self.columns).zip(values) {
            let at = (self.next_row, place);
            let width = write(&mut self.cells, at, value, column).map_err(failure)?;
            column.width = column.width.max(width);
        }
        self.next_row += 1;
        Ok(())
    }
}

/// Writes one cell, and returns its width.
fn write(
    cells: &mut Worksheet,
    (row, place): (u32, u16),
    value: &Value,
    column: &Column,
) -> Result<usize, XlsxError> {
    macro_rules! put {
        ($value:expr) => {
            match &column.format {
                Some(format) => cells.write_with_format(row, place, $value, format)?,
                None => cells.write(row, place, $value)?,
            }
        };
    }
    let text = match value {
        Value::Null => return Ok(0),
        Value::Bool(flag) => {
            put!(*flag);
            return Ok(5);
        }
        Value::Number(number) => match number.as_f64() {
            Some(size) if number.is_f64() || size.abs() < EXACT_INTEGERS as f64 => {
                put!(size);
                return Ok(size.abs().max(1.0).log10() as usize * 4 / 3 + 6);
            }
            _ => &number.to_string(),
        },
        Value::String(text) => text,
        nested => &nested.to_string(),
    };
    let is_time = matches!(column.look, Look::Date | Look::DateAndTime);
    match is_time.then(|| ExcelDateTime::parse_from_str(text)) {
        Some(Ok(time)) => put!(&time),
        _ => put!(text),
    };
    Ok(text.chars().count())
}

fn failure(error: XlsxError) -> Error {
    match error {
        XlsxError::MaxStringLengthExceeded => Error::TooLarge(format!(
            "a workbook's cell holds {} characters, and one of these has more; write .csv or \
             .parquet instead",
            thousands(MAX_CELL_CHARACTERS)
        )),
        XlsxError::IoError(_) | XlsxError::TempFileError(..) => {
            Error::io("cannot write the workbook's temporary file")(io::Error::other(error))
        }
        other => Error::internal(other),
    }
}
