//! One column of a batch as text.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;
use serde_json::Value;

use super::buffer::{Short, WIDTH, write_text};
use super::patterns::{LabelCache, Patterns};
use super::{Style, escape};
use crate::Result;
use crate::table::cell;

pub(super) enum Column<'a> {
    Numbers(Numbers<'a>),
    Patterns(Patterns<'a>),
    /// Any other type: the cells end to end, and where each starts.
    Cells(String, Vec<usize>),
}

impl<'a> Column<'a> {
    pub(super) fn new(column: &'a ArrayRef, style: Style, labels: &LabelCache) -> Result<Self> {
        Ok(match column.data_type() {
            DataType::Int64 | DataType::Float64 => Self::Numbers(Numbers::new(column, style)),
            DataType::List(_) => Self::Patterns(Patterns::new(column, style, labels)?),
            _ => Self::cells(column, style),
        })
    }

    fn cells(column: &ArrayRef, style: Style) -> Self {
        let (mut all, mut starts) = (String::new(), vec![0]);
        let texts = column.as_string_opt::<i32>();
        for row in 0..column.len() {
            match texts.filter(|texts| texts.is_valid(row)) {
                Some(texts) => escape::push_text(texts.value(row), style, &mut all),
                None => match cell(column, row) {
                    Value::String(text) => escape::push_text(&text, style, &mut all),
                    Value::Null if style == Style::Csv => {}
                    other => all.push_str(&other.to_string()),
                },
            }
            starts.push(all.len());
        }
        Self::Cells(all, starts)
    }

    /// No less than the bytes of all its cells.
    pub(super) fn size_bound(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.bits.len() * 24,
            Self::Patterns(patterns) => patterns.size_bound(),
            Self::Cells(all, _) => all.len(),
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, row: usize, to: &mut [u8], at: usize) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.write(row, to, at),
            Self::Patterns(patterns) => patterns.write(row, to, at),
            Self::Cells(all, starts) => write_text(&all[starts[row]..starts[row + 1]], to, at),
        }
    }
}

/// Numbers, with the texts of recent ones. Counts and the measures made from them repeat a lot.
pub(super) struct Numbers<'a> {
    bits: &'a [u64],
    are_floats: bool,
    nulls: Option<&'a NullBuffer>,
    null: &'static str,
    recent: Vec<(u64, Short<WIDTH>)>,
}

impl<'a> Numbers<'a> {
    fn new(column: &'a ArrayRef, style: Style) -> Self {
        let floats = column.as_primitive_opt::<Float64Type>().map(|floats| floats.values().inner());
        let values = floats.unwrap_or_else(|| column.as_primitive::<Int64Type>().values().inner());
        let slots = (column.len() / 8).clamp(1, 1024).next_power_of_two();
        Self {
            bits: values.typed_data(),
            are_floats: floats.is_some(),
            nulls: column.nulls(),
            null: if style == Style::Json { "null" } else { "" },
            recent: vec![(0, format(0, floats.is_some())); slots],
        }
    }

    #[inline(always)]
    fn write(&mut self, row: usize, to: &mut [u8], at: usize) -> usize {
        if self.nulls.is_some_and(|nulls| nulls.is_null(row)) {
            return write_text(self.null, to, at);
        }
        let bits = self.bits[row];
        let hash = (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        let slot = hash as usize & (self.recent.len() - 1);
        let recent = &mut self.recent[slot];
        if recent.0 != bits {
            *recent = (bits, format(bits, self.are_floats));
        }
        recent.1.write(to, at)
    }
}

#[inline(never)]
fn format(bits: u64, is_float: bool) -> Short<WIDTH> {
    let text = match is_float {
        true => Short::new(zmij::Buffer::new().format(f64::from_bits(bits))),
        false => Short::new(itoa::Buffer::new().format(bits as i64)),
    };
    text.unwrap_or(Short::EMPTY)
}
