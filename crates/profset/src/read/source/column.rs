//! A block's column, and the loops over it that most of the time of reading goes to.

use std::sync::Arc;

use arrow_array::Array;
use multiversion::multiversion;

use super::grid::Grid;
use super::typed::{Coding, Typed};
use crate::read::DecimalMark;
use crate::read::values::bits::places_of_ones;
use crate::read::values::number::{BadNumber, number, short_decimals, short_digits};
use crate::read::values::{Cell, Word, Words, short_text};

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

    /// Each row's place among some values, or `BLANK`, if the column is stored so.
    pub fn codes(self) -> Option<(&'a [u32], &'a Arc<Coding>)> {
        if let Self::Typed(Typed::Coded(codes, values)) = self {
            Some((codes, values))
        } else {
            None
        }
    }

    /// The buffer that its texts lie in.
    pub fn text(self) -> &'a [u8] {
        match self {
            Self::Text(grid, _) => grid.fields().text,
            Self::Typed(Typed::Texts(texts)) => texts.value_data(),
            Self::Typed(Typed::Coded(_, values)) => Self::Typed(&values.values).text(),
            Self::Typed(_) => &[],
        }
    }

    /// Turns the cells of some rows into something, in a loop of its own for each kind of column.
    #[inline(always)]
    pub fn map<T>(
        self,
        rows: impl Iterator<Item = usize>,
        mut turn: impl FnMut(usize, Cell<'a>) -> T,
    ) -> Vec<T> {
        macro_rules! each {
            ($row:ident => $cell:expr) => {
                rows.map(
                    #[inline(always)]
                    |$row| turn($row, $cell),
                )
                .collect()
            };
        }
        macro_rules! each_typed {
            ($typed:expr, $row:ident => $place:expr) => {
                match $typed {
                    Typed::Ints(it) if it.null_count() == 0 => {
                        let values = &it.values()[..];
                        each!($row => values.get($place).map_or(Cell::Blank, |&it| Cell::Int(it)))
                    }
                    Typed::Times(it) if it.null_count() == 0 => {
                        let values = &it.values()[..];
                        each!($row => values.get($place).map_or(Cell::Blank, |&it| Cell::Time(it)))
                    }
                    typed => each!($row => typed.uncoded($place)),
                }
            };
        }
        match self {
            Self::Text(grid, place) => {
                let (fields, all) = (grid.fields(), &grid.rows[..]);
                each!(row => fields.cell(&all[row], place))
            }
            Self::Typed(Typed::Coded(codes, values)) => {
                each_typed!(&values.values, row => codes[row] as usize)
            }
            Self::Typed(typed) => each_typed!(typed, row => row),
        }
    }

    /// The cells of the first `len` rows.
    pub fn words(self, len: usize) -> Words<'a> {
        Words { words: self.words_of(0..len, false), text: self.text().into() }
    }

    /// The cells of some rows. Among ids, what programs write for a missing value is a blank.
    pub fn words_at(self, rows: &[u32], are_ids: bool) -> Words<'a> {
        let words = match self.codes().map(|(codes, coding)| (codes, &**coding)) {
            Some((codes, Coding { values: values @ Typed::Texts(_), ids })) if are_ids => {
                let ids = ids.get_or_init(|| Column::Typed(values).words_of(0..values.len(), true));
                let id =
                    |&row: &u32| ids.get(codes[row as usize] as usize).copied().unwrap_or_default();
                rows.iter().map(id).collect()
            }
            _ => self.words_of(rows.iter().map(|&row| row as usize), are_ids),
        };
        Words { words, text: self.text().into() }
    }

    #[inline(always)]
    fn words_of(self, rows: impl Iterator<Item = usize>, are_ids: bool) -> Vec<Word> {
        let text = self.text();
        self.map(
            rows,
            #[inline(always)]
            |_, cell| match cell {
                _ if are_ids && cell.is_missing() => Word::BLANK,
                // One null makes floats of a file's ids, which must match those of the other files.
                Cell::Float(id) if are_ids && id as i64 as f64 == id => {
                    Word::of(Cell::Int(id as i64), text)
                }
                _ => Word::of(cell, text),
            },
        )
    }

    /// The value of each of `len` rows, or else the first row that has none.
    pub fn numbers(
        self,
        len: usize,
        mark: Option<DecimalMark>,
    ) -> Result<Vec<f64>, (usize, BadNumber)> {
        fn looked_up<T: Copy>(codes: &[u32], values: &[T], turn: impl Fn(T) -> f64) -> Vec<f64> {
            codes
                .iter()
                .map(|&code| values.get(code as usize).map_or(f64::NAN, |&it| turn(it)))
                .collect()
        }
        // NaN stands for any cell that takes more thought.
        let mut numbers = match (self, self.codes().map(|(codes, coding)| (codes, &coding.values)))
        {
            (_, Some((codes, Typed::Floats(it)))) if it.null_count() == 0 => {
                looked_up(codes, it.values(), |it| it)
            }
            (_, Some((codes, Typed::Ints(it)))) if it.null_count() == 0 => {
                looked_up(codes, it.values(), |it| it as f64)
            }
            (Self::Typed(Typed::Floats(it)), _) if it.null_count() == 0 => it.values().to_vec(),
            (Self::Typed(Typed::Ints(it)), _) if it.null_count() == 0 => {
                it.values().iter().map(|&it| it as f64).collect()
            }
            _ => {
                let text = self.text();
                short_decimals(
                    &self.map(
                        0..len,
                        #[inline(always)]
                        |_, cell| short_digits(cell, text),
                    ),
                    mark,
                )
            }
        };
        for row in not_finite(&numbers).into_iter().map(|row| row as usize) {
            numbers[row] = number(self.get(row), mark).map_err(|bad| (row, bad))?;
        }
        Ok(numbers)
    }

    /// Sets a one for each row whose cell differs from the one above, and perhaps one that is only written
    /// differently.
    pub fn mark_changes(self, changed: &mut [u8]) {
        fn mark<T: PartialEq>(values: &[T], changed: &mut [u8]) {
            let pairs = values.iter().zip(values.iter().skip(1));
            changed
                .iter_mut()
                .skip(1)
                .zip(pairs)
                .for_each(|(changed, (a, b))| *changed |= u8::from(a != b));
        }
        #[inline(always)]
        fn mark_texts<'a>(texts: impl Iterator<Item = &'a [u8]>, all: &[u8], changed: &mut [u8]) {
            let (mut above, mut its_start) = (&all[..0], 0);
            for (changed, own) in changed.iter_mut().zip(texts) {
                let start = short_text(own, all);
                *changed |= u8::from((start != its_start) | (own.len() != above.len()));
                match own.len() {
                    ..=16 => {}
                    17..=32 => *changed |= u8::from(own.last_chunk::<16>() != above.last_chunk()),
                    _ => *changed |= u8::from(own != above),
                }
                (above, its_start) = (own, start);
            }
        }
        match self {
            Self::Text(grid, place) => {
                let fields = grid.fields();
                mark_texts(
                    grid.rows.iter().map(|row| fields.get(row, place)),
                    grid.fields().text,
                    changed,
                );
            }
            Self::Typed(Typed::Coded(codes, _)) => mark(codes, changed),
            Self::Typed(Typed::Ints(it) | Typed::Times(it)) if it.null_count() == 0 => {
                mark(it.values(), changed)
            }
            Self::Typed(Typed::Texts(texts)) => {
                let own =
                    texts.iter().map(|text| text.map_or(&texts.value_data()[..0], str::as_bytes));
                mark_texts(own, texts.value_data(), changed);
            }
            Self::Typed(_) => mark(&self.words(changed.len()).words, changed),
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

#[multiversion(targets("x86_64+avx2"))]
fn not_finite(numbers: &[f64]) -> Vec<u32> {
    if numbers.iter().fold(0u64, |any, it| any | u64::from(!it.is_finite())) == 0 {
        return Vec::new();
    }
    let mut flags = vec![0; numbers.len()];
    flags.iter_mut().zip(numbers).for_each(|(flag, it)| *flag = u8::from(!it.is_finite()));
    places_of_ones(&flags)
}
