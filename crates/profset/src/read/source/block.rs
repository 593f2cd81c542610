//! Some rows of a table, with the same face whether they are text or typed.

use super::Column;
use super::grid::Grid;
use super::typed::Typed;
use crate::shop::Ledger;

pub(crate) struct Block<'a> {
    pub file: &'a str,
    pub body: Body<'a>,
    /// Rows that hold no data, and are not in the body.
    pub skipped: Ledger,
}

pub(crate) enum Body<'a> {
    /// `places` has the place in a row of each column of the table.
    Text { grid: Grid, places: &'a [u32] },
    /// Columns that were not asked for are absent.
    Typed { columns: Vec<Option<Typed>>, len: usize, first_row: usize },
}

impl Block<'_> {
    pub fn len(&self) -> usize {
        match &self.body {
            Body::Text { grid, .. } => grid.rows.len(),
            Body::Typed { len, .. } => *len,
        }
    }

    /// How many cells a row has; in ragged text, that may be more than the table has columns.
    pub fn width(&self, row: usize) -> usize {
        match &self.body {
            Body::Text { grid, .. } => grid.rows[row].len(),
            Body::Typed { columns, .. } => columns.len(),
        }
    }

    #[inline]
    pub fn column(&self, column: usize) -> Column<'_> {
        match &self.body {
            Body::Text { grid, places } => {
                Column::Text(grid, places.get(column).copied().unwrap_or(column as u32))
            }
            Body::Typed { columns, .. } => {
                Column::Typed(columns[column].as_ref().unwrap_or(&Typed::Blank))
            }
        }
    }

    /// Where a row is, for a message.
    pub fn place(&self, row: usize) -> String {
        match &self.body {
            Body::Text { grid, .. } => {
                format!("{}, line {}", self.file, grid.line(&grid.rows[row]))
            }
            Body::Typed { first_row, .. } => format!("{}, row {}", self.file, first_row + row + 1),
        }
    }
}
