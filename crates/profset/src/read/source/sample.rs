//! The first rows of a table, from which its layout and roles are guessed.

use super::Block;
use crate::read::values::{Cell, Tuples};

pub(crate) struct Sample<'a> {
    pub blocks: Vec<Block<'a>>,
    pub len: usize,
    pub is_whole: bool,
}

impl Sample<'_> {
    pub fn cells(&self, column: usize) -> impl Iterator<Item = Cell<'_>> + Clone {
        let cells = self.blocks.iter().flat_map(move |block| {
            let cells = block.column(column);
            (0..block.len()).map(move |row| cells.get(row))
        });
        cells.take(self.len)
    }

    /// The cells that are not missing.
    pub fn filled(&self, column: usize) -> impl Iterator<Item = Cell<'_>> + Clone {
        self.cells(column).filter(|cell| !cell.is_missing())
    }

    /// How many different combinations some columns have, where the first is filled.
    pub fn distinct(&self, columns: &[usize]) -> usize {
        let mut seen = Tuples::default();
        let rows =
            self.blocks.iter().flat_map(|block| (0..block.len()).map(move |row| (block, row)));
        for (block, row) in rows.take(self.len) {
            if !block.column(columns[0]).get(row).is_missing() {
                seen.count(columns.iter().map(|&column| block.column(column).get(row)));
            }
        }
        seen.len()
    }
}
