//! Some rows of a table, with the same face whether they are text or typed.

use arrow_array::Array;

use super::grid::Grid;
use super::typed::Typed;
use crate::read::values::Cell;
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

#[derive(Clone, Copy)]
pub(crate) enum Column<'a> {
    Text(&'a Grid, u32),
    Typed(&'a Typed),
}

impl<'a> Column<'a> {
    #[inline(always)]
    pub fn get(self, row: usize) -> Cell<'a> {
        match self {
            Self::Text(grid, place) => grid.cell(&grid.rows[row], place),
            Self::Typed(typed) => typed.get(row),
        }
    }

    /// The values, if the column holds integers and none is missing.
    pub fn integers(self) -> Option<&'a [i64]> {
        match self {
            Self::Typed(Typed::Ints(values)) if values.null_count() == 0 => Some(values.values()),
            _ => None,
        }
    }

    /// The values, if the column holds numbers and none is missing.
    pub fn numbers(self) -> Option<Vec<f64>> {
        match self {
            Self::Typed(Typed::Floats(values)) if values.null_count() == 0 => {
                let are_finite = values.values().iter().fold(true, |all, it| all & it.is_finite());
                are_finite.then(|| values.values().to_vec())
            }
            _ => Some(self.integers()?.iter().map(|&value| value as f64).collect()),
        }
    }

    /// Marks each row whose cell differs from the one above.
    pub fn mark_changes(self, changed: &mut [bool]) {
        if let Self::Typed(Typed::Ints(values) | Typed::Times(values)) = self
            && values.null_count() == 0
        {
            let pairs = values.values().iter().zip(values.values().iter().skip(1));
            changed.iter_mut().skip(1).zip(pairs).for_each(|(changed, (a, b))| *changed |= a != b);
            return;
        }
        let mut above = Cell::Blank;
        for (row, changed) in changed.iter_mut().enumerate() {
            let cell = self.get(row);
            *changed = *changed || !cell.is_same(above);
            above = cell;
        }
    }

    /// Visits the rows that are not plainly blank, zero or false, which in flags are few.
    #[inline]
    pub fn each_set<E>(
        self,
        len: usize,
        mut visit: impl FnMut(usize, Cell<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        if let Self::Typed(Typed::Bools(values)) = self {
            return values.values().set_indices().try_for_each(|row| visit(row, self.get(row)));
        }
        (0..len).try_for_each(|row| match self.get(row) {
            Cell::Blank | Cell::Int(0) | Cell::Text(b"0" | b"?" | b"False" | b"FALSE") => Ok(()),
            cell => visit(row, cell),
        })
    }
}
