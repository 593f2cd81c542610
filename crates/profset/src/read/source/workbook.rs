//! A workbook's sheet as delimited text, whose lines are the sheet's rows.

use std::io::{Cursor, Read};

use calamine::{Data, Reader, Sheets};

use super::Document;
use super::delimited::Delimited;
use super::document::MAX_UNPACKED_BYTES;
use crate::read::values::{Cell, number::mark_shown};
use crate::read::{DecimalMark, ReadOptions};
use crate::text::folded;
use crate::{Control, Error, Result};

type Book = Sheets<Cursor<bytes::Bytes>>;

/// The sheet that `--sheet` names, or else the one that looks most like receipt lines.
pub(crate) fn open(file: &Document, options: &ReadOptions, control: &Control) -> Result<Delimited> {
    let mut bytes = Vec::new();
    file.raw()?.read_to_end(&mut bytes).map_err(file.failed())?;
    let unpacked =
        zip::ZipArchive::new(Cursor::new(&bytes)).ok().and_then(|z| z.decompressed_size());
    if unpacked.is_some_and(|size| size > MAX_UNPACKED_BYTES.into()) {
        return Err(Error::TooLarge(format!("{} unpacks to over 2 GB; save it as CSV", file.name)));
    }
    let broken = |error: calamine::Error| {
        Error::Input(format!(
            "{} is no workbook that can be read ({error}); unpack it if it is an archive, or remove \
             its password",
            file.name
        ))
    };
    let mut book =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes.into())).map_err(broken)?;
    let mut names = book.sheet_names();
    if let Some(wanted) = &options.sheet {
        let by_name = names.iter().find(|name| folded(name) == folded(wanted));
        let by_place = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        let name = by_name.or_else(by_place).ok_or_else(|| {
            Error::Input(format!("{} has no sheet {wanted:?}; it has {names:?}", file.name))
        })?;
        names = vec![name.clone()];
    }
    let (mut sheets, mut failure) = (Vec::new(), Error::Input(format!("{} is empty", file.name)));
    for name in names {
        let text = sheet_text(&mut book, &name, control).map_err(broken)?;
        control.check()?;
        if !text.is_empty() {
            let size = text.len();
            let document = Document::in_memory(format!("{}, sheet {name:?}", file.name), text);
            // A sheet of notes may end above --header-line.
            let opened = Delimited::open(document, Some(b','), options);
            let Ok(mut sheet) = opened.map_err(|error| failure = error) else { continue };
            sheet.format = format!("the sheet {name:?} of a workbook");
            sheets.push(((sheet.header.known_names, size), name, sheet));
        }
    }
    sheets.sort_by_key(|(likeness, ..)| *likeness);
    let (_, name, best) = sheets.pop().ok_or(failure)?;
    // Taking one of several months or years would lose the others.
    let is_twin =
        |sheet: &Delimited| best.header.is_named && sheet.header.names == best.header.names;
    match sheets.iter().find(|(.., sheet)| is_twin(sheet)) {
        Some((_, twin, _)) => Err(Error::Input(format!(
            "{}: the sheets {twin:?} and {name:?} have the same columns; choose one with --sheet, or \
             save each as a file and name them all",
            file.name
        ))),
        None => Ok(best),
    }
}

fn sheet_text(book: &mut Book, name: &str, control: &Control) -> Result<Vec<u8>, calamine::Error> {
    let (mut cells, mut unclear, mut has_commas) = (Vec::new(), Vec::new(), false);
    let mut add = |place: (u32, u32), value: &Data| {
        let Some(text) = cell_text(value) else { return };
        match (value, text.as_bytes()) {
            (Data::Float(_), [.., b'.', _, _, _]) => unclear.push(cells.len()),
            (Data::String(_), text) if !has_commas && text.contains(&b',') => {
                has_commas = mark_shown(Cell::of_text(text)) == Some(DecimalMark::Comma);
            }
            _ => {}
        }
        cells.push((place, text));
    };
    if let Sheets::Xlsx(book) = book {
        // Cell by cell, because a range makes room for every cell up to a stray one.
        let mut reader = match book.worksheet_cells_reader(name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
            reader => reader?,
        };
        while let Some(cell) = reader.next_cell()?.filter(|_| control.check().is_ok()) {
            add(cell.get_position(), &cell.get_value().clone().into());
        }
    } else {
        let range = book.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        range
            .used_cells()
            .for_each(|(row, at, value)| add((top + row as u32, left + at as u32), value));
    }
    // Beside prices that are typed with a decimal comma, 1.125 could be taken for thousands.
    unclear.into_iter().filter(|_| has_commas).for_each(|at| cells[at].1.push('0'));
    cells.sort_by_key(|&(place, _)| place);
    let columns = cells.iter().map(|&((_, column), _)| column);
    let (left, right) = (columns.clone().min().unwrap_or(0), columns.max().unwrap_or(0));
    let (mut text, mut lines) = (Vec::new(), 0);
    for row in cells.chunk_by(|a, b| a.0.0 == b.0.0) {
        if text.len() as u64 > MAX_UNPACKED_BYTES || row[0].0.0 > 1 << 24 || right > 1 << 16 {
            return Err(calamine::Error::Msg("a sheet is over 2 GB as text"));
        }
        text.resize(text.len() + (row[0].0.0 - lines) as usize, b'\n');
        let mut at = left;
        for ((_, column), value) in row {
            text.resize(text.len() + (column - std::mem::replace(&mut at, *column)) as usize, b',');
            push_quoted(&mut text, value);
        }
        text.resize(text.len() + (right - at) as usize, b',');
        lines = row[0].0.0;
    }
    Ok(text)
}

/// Adds a field on one line.
pub(super) fn push_quoted(text: &mut Vec<u8>, value: &str) {
    text.push(b'"');
    for byte in value.bytes() {
        match byte {
            b'"' => text.extend(b"\"\""),
            b'\n' | b'\r' => text.push(b' '),
            _ => text.push(byte),
        }
    }
    text.push(b'"');
}

fn cell_text(value: &Data) -> Option<String> {
    Some(match value {
        Data::Empty => return None,
        Data::String(text) if text.trim().is_empty() => return None,
        Data::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            match format!("{hour:02}:{minute:02}:{second:02}") {
                clock if moment.as_f64() < 1.0 => clock,
                clock if clock == "00:00:00" => date,
                clock => format!("{date} {clock}"),
            }
        }
        other => other.to_string(),
    })
}
