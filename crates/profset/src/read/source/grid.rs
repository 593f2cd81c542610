//! A chunk of delimited text as rows of cells.

use std::ops::Range;

use super::{Chunk, fields};
use crate::read::values::Cell;
use crate::{Error, Result};

/// A row's fields, by their numbers in the chunk.
pub(crate) type Row = Range<u32>;

pub(crate) struct Grid {
    text: Vec<u8>,
    /// Field `i` lies between `bounds[i]` and `bounds[i + 1]`.
    bounds: Vec<u32>,
    first_line: u64,
    pub rows: Vec<Row>,
}

impl Grid {
    pub fn new(chunk: Chunk, separator: u8, file: &str) -> Result<Self> {
        let fields = fields::split(&chunk.text, separator);
        let rows = fields.rows.windows(2).map(|pair| pair[0]..pair[1]).collect();
        let mut grid =
            Self { text: chunk.text, bounds: fields.ends, first_line: chunk.first_line, rows };
        if fields.unclosed {
            let start = fields.rows[fields.rows.len() - 1];
            let line = grid.line(&(start..start));
            return Err(Error::Input(format!(
                "{file}, line {line}: a quote opens and never closes"
            )));
        }
        let joined = |row: &&Row| fields.spans_lines && grid.joins_whole_rows(row, separator);
        if let Some(row) = grid.rows.iter().find(joined) {
            return Err(Error::Input(format!(
                "{file}, line {}: a quote joins this row to the next ones; within quotes, write a \
                 quote as \"\" (in Spark, save with escape='\"')",
                grid.line(row)
            )));
        }
        grid.undouble_quotes(&fields.doubled);
        Ok(grid)
    }

    /// Whether a row has several lines, each of which would be a row of the table by itself.
    fn joins_whole_rows(&self, row: &Row, separator: u8) -> bool {
        let [before, end] = [row.start, row.end].map(|field| self.bounds[field as usize]);
        let lines =
            self.text[before.wrapping_add(1) as usize..end as usize].split(|&it| it == b'\n');
        // The commas of prose have a space after them.
        let width = |line: &[u8]| {
            1 + memchr::memchr_iter(separator, line)
                .filter(|at| line.get(at + 1) != Some(&b' '))
                .count()
        };
        let widths = lines.map(width);
        // A quote that closes early or late changes the row's own width, so the first row's counts too.
        [row.len(), self.rows[0].len()].into_iter().any(|width| {
            width > 2
                && widths.clone().all(|own| own >= width)
                && widths.clone().filter(|&own| own == width).count()
                    > (widths.clone().count() / 2).max(1)
        })
    }

    /// Closes each gap in place, leaving spaces before the closing quote.
    fn undouble_quotes(&mut self, mut doubled: &[u32]) {
        while let Some(&first) = doubled.first() {
            let field = self.bounds[1..].partition_point(|&end| end < first);
            let end = self.bounds[field + 1];
            let (own, rest) = doubled.split_at(doubled.partition_point(|&at| at < end));
            let closing = memchr::memrchr(b'"', &self.text[..end as usize]).unwrap_or(0);
            let stops = own[1..].iter().map(|&at| at as usize).chain([closing]);
            for (gone, (&at, stop)) in own.iter().zip(stops).enumerate() {
                self.text.copy_within(at as usize + 1..stop, at as usize - gone);
            }
            self.text[closing - own.len()..closing].fill(b' ');
            doubled = rest;
        }
    }

    #[inline(always)]
    pub fn fields(&self) -> Fields<'_> {
        Fields { text: &self.text, bounds: &self.bounds }
    }

    #[inline(always)]
    pub fn cell(&self, row: &Row, place: u32) -> Cell<'_> {
        self.fields().cell(row, place)
    }

    pub fn cells<'a>(&'a self, row: &Row) -> impl Iterator<Item = Cell<'a>> + Clone + use<'a> {
        let row = row.clone();
        (0..row.end - row.start).map(move |place| self.cell(&row, place))
    }

    /// The cells that are not blank.
    pub fn filled<'a>(&'a self, row: &Row) -> impl Iterator<Item = Cell<'a>> + Clone + use<'a> {
        self.cells(row).filter(|cell| !cell.is_blank())
    }

    /// The line of the file on which a row starts. It takes a count, so it suits messages only.
    pub fn line(&self, row: &Row) -> u64 {
        let start = self.bounds[row.start as usize].wrapping_add(1) as usize;
        self.first_line + memchr::memchr_iter(b'\n', &self.text[..start]).count() as u64
    }
}

/// A grid's text and bounds, which a loop can keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    pub text: &'a [u8],
    bounds: &'a [u32],
}

impl<'a> Fields<'a> {
    /// The field at a place in a row, as it is written.
    #[inline(always)]
    pub fn get(self, row: &Row, place: u32) -> &'a [u8] {
        if place >= row.end - row.start {
            return &self.text[..0];
        }
        let field = (row.start + place) as usize;
        let (end, before) = (self.bounds[field + 1], self.bounds[field]);
        &self.text[before.wrapping_add(1) as usize..end as usize]
    }

    /// The cell at a place in a row, which is blank past the row's end.
    #[inline(always)]
    pub fn cell(self, row: &Row, place: u32) -> Cell<'a> {
        let is_plain = |byte: u8| (b'#'..0x80).contains(&byte);
        let text = self.get(row, place);
        let has_plain_ends = |text: &[u8]| {
            text.first().zip(text.last()).is_some_and(|(&a, &b)| is_plain(a) & is_plain(b))
        };
        if has_plain_ends(text) {
            return Cell::Text(text);
        }
        match text.strip_suffix(b"\r").unwrap_or(text) {
            [b'"', inner @ .., b'"'] if has_plain_ends(inner) => Cell::Text(inner),
            [b'"', inner @ .., b'"'] => Cell::of_text(inner),
            text @ ([b' ' | b'=' | b'"', ..] | [.., b' ']) => match text.trim_ascii() {
                // Exports write ="007" to keep a spreadsheet from dropping the zeros.
                [b'"', inner @ .., b'"'] | [b'=', b'"', inner @ .., b'"'] => Cell::of_text(inner),
                text => Cell::of_text(text),
            },
            text => Cell::of_text(text),
        }
    }
}
