//! A delimited text file: its header, and the rows that hold no data.

use super::block::{Block, Body};
use super::grid::{Grid, Row};
use super::header::{self, Header};
use super::{CHUNK_BYTES, Chunk, Document, separator};
use crate::read::ReadOptions;
use crate::read::values::names::{self, Meaning};
use crate::read::values::{Cell, number::number};
use crate::shop::{Ledger, Reason};
use crate::{Error, Money, Result};

#[derive(Clone, Debug)]
pub(crate) struct Delimited {
    pub document: Document,
    pub separator: u8,
    pub header: Header,
    /// What a person would call the format.
    pub format: String,
}

/// What a table's rows must look like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    /// Any number of cells.
    Ragged,
    /// Cells under the header's columns, of which `least` must be there.
    Columns { least: usize, blank_rows_count: bool },
}

impl Delimited {
    /// `separator` is found from the text unless it is given.
    pub fn open(document: Document, separator: Option<u8>, options: &ReadOptions) -> Result<Self> {
        let empty = || Error::Input(format!("{} is empty", document.name));
        let separator = match separator {
            Some(separator) => separator,
            None => {
                separator::sniff(&document.chunks(16 << 10, None)?.next().ok_or_else(empty)??.text)
            }
        };
        let mut chunks = document.chunks(CHUNK_BYTES, Some(separator))?;
        let head = Grid::new(chunks.next().ok_or_else(empty)??, separator, &document.name)?;
        let header = header::find(&head, options).ok_or_else(empty)?;
        let encoding = document.encoding.or(chunks.legacy).map(|it| format!(" in {}", it.name()));
        let format =
            format!("text{}, split at {:?}", encoding.unwrap_or_default(), separator as char);
        Ok(Self { document, separator, header, format })
    }

    /// The rows of data in a chunk.
    pub fn block<'a>(&'a self, chunk: Chunk, places: &'a [u32], shape: Shape) -> Result<Block<'a>> {
        let (file, Header { rows_above, names, is_named, has_units, .. }) =
            (&self.document.name, &self.header);
        let is_first = chunk.first_line == self.document.lines_before + 1;
        let Chunk { is_last, is_unfinished, .. } = chunk;
        let mut grid = Grid::new(chunk, self.separator, file)?;
        let (mut rows, mut skipped) = (std::mem::take(&mut grid.rows), Ledger::default());
        if is_first {
            let above =
                (rows_above + usize::from(*is_named) + usize::from(*has_units)).min(rows.len());
            skipped.add(Reason::Note, u64::from(*has_units), Money::ZERO);
            for row in rows.drain(..above).take(*rows_above) {
                let is_blank = grid.filled(&row).next().is_none();
                skipped.add(if is_blank { Reason::Blank } else { Reason::Title }, 1, Money::ZERO);
            }
        }
        let first_name = names.first().map_or(Cell::Blank, |name| Cell::of_text(name.as_bytes()));
        let is_numbered = matches!(first_name, Cell::Text([b'0'..=b'9', ..]));
        let mut misfit = None;
        let is_usual = |row: &Row| {
            let has_data = match grid.cell(row, 0) {
                Cell::Text([b'0'..=b'9', ..]) if !is_numbered => true,
                cell @ Cell::Text(text) => {
                    cell != first_name && !is_total_word(text) && text != b"```"
                }
                _ => false,
            };
            has_data && (row.len() == names.len() || shape == Shape::Ragged)
        };
        if !rows.iter().all(is_usual) {
            let is_shifted = self.shift_test(&grid, &rows);
            let cut = self.cut_row(&rows, shape).filter(|_| is_unfinished);
            let last = rows.iter().rfind(|row| is_last && grid.filled(row).count() > 1).cloned();
            rows.retain(|row| {
                if is_usual(row) {
                    return true;
                }
                let may_be_item = || last.as_ref() != Some(row) && self.is_whole_line(&grid, row);
                let reason = self
                    .why_no_data(&grid, row, shape)
                    .filter(|&it| it != Reason::Totals || !may_be_item());
                reason.inspect(|&reason| skipped.add(reason, 1, Money::ZERO));
                if let (None, Shape::Columns { least, .. }) = (reason, shape)
                    && (row.len() < least
                        || cut.as_ref() == Some(row)
                        || is_shifted(row)
                        || grid.cells(row).skip(names.len()).any(|c| !c.is_blank()))
                {
                    misfit.get_or_insert(row.clone());
                }
                reason.is_none()
            });
        }
        if let Some(row) = misfit {
            return Err(Error::Input(format!(
                "{file}, line {}: it has {} fields and the table has {}; a value that holds {:?} needs \
                 quotes, a file that was cut short needs its end, and --separator or --header-line \
                 corrects a wrong guess",
                grid.line(&row),
                row.len(),
                names.len(),
                self.separator as char
            )));
        }
        grid.rows = rows;
        Ok(Block { file, body: Body::Text { grid, places }, skipped })
    }

    /// Tells the rows whose values may have moved one column on, into a last one that is often blank.
    fn shift_test<'a>(&self, grid: &'a Grid, rows: &[Row]) -> impl Fn(&Row) -> bool + use<'a> {
        let width = self.header.names.len();
        let ends_blank = move |row: &Row| grid.cell(row, width as u32 - 1).is_blank();
        let whole = rows.iter().filter(|row| row.len() >= width && grid.filled(row).count() > 1);
        let usual = whole.filter(|row| ends_blank(row)).map(Row::len).min();
        move |row| usual.is_some_and(|usual| row.len() > usual) && !ends_blank(row)
    }

    /// The last row, if it alone is short and ends within a column that is read.
    fn cut_row(&self, rows: &[Row], shape: Shape) -> Option<Row> {
        let (Shape::Columns { least, .. }, [before @ .., above, last]) = (shape, rows) else {
            return None;
        };
        let is_short = |row: &Row| row.len() < self.header.names.len();
        (last.len() == least && is_short(last) && !before.iter().chain([above]).any(is_short))
            .then(|| last.clone())
    }

    /// Whether a row starts with an item and has no blank. "Total" is also a yogurt and a toothpaste.
    fn is_whole_line(&self, grid: &Grid, row: &Row) -> bool {
        let names = &self.header.names;
        let first = || names::meaning(&names::plain(&names[0])).map(|it| it.0);
        names.len() > 2
            && grid.filled(row).count() >= names.len()
            && matches!(first(), Some(Meaning::Item | Meaning::ItemName))
    }

    fn why_no_data(&self, grid: &Grid, row: &Row, shape: Shape) -> Option<Reason> {
        let Header { names, is_named, .. } = &self.header;
        let mut filled = grid.filled(row);
        let Some(first) = filled.next() else {
            let counts = matches!(shape, Shape::Columns { blank_rows_count: true, .. });
            return (!counts || row.len() < names.len()).then_some(Reason::Blank);
        };
        let is_name = |(cell, name): (Cell, &String)| cell == Cell::of_text(name.as_bytes());
        if *is_named && row.len() >= names.len() && grid.cells(row).zip(names).all(is_name) {
            return Some(Reason::RepeatedHeader);
        }
        let is_alone = filled.clone().next().is_none();
        let is_amount = |cell| !matches!(number(cell, None), Err(super::BadNumber::NotANumber));
        match (first, shape) {
            (Cell::Text(b"```"), _) => Some(Reason::Note),
            (Cell::Text(word), _) if is_total_word(word) && !is_alone && filled.all(is_amount) => {
                Some(Reason::Totals)
            }
            // A lone number is more likely what is left of a row that was cut short.
            (_, Shape::Columns { least, .. })
                if is_alone && row.len() < least && !is_amount(first) =>
            {
                Some(Reason::Note)
            }
            _ => None,
        }
    }
}

#[inline]
fn is_total_word(text: &[u8]) -> bool {
    const WORDS: [&str; 14] = [
        "total",
        "totals",
        "grand total",
        "subtotal",
        "sub total",
        "sub-total",
        "sum",
        "summe",
        "gesamt",
        "gesamtsumme",
        "totaal",
        "totale",
        "somme",
        "suma",
    ];
    let text = text.strip_suffix(b":").unwrap_or(text);
    matches!(text.first().map(u8::to_ascii_lowercase), Some(b't' | b's' | b'g'))
        && WORDS.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
}
