//! One column of a batch as text.

use std::sync::{Arc, Mutex};

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int8Type, Int16Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, Float64Array, Int64Array};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;
use serde_json::Value;

use super::Style;
use super::buffer::{Cursor, Snippet, WIDTH};
use super::escape::{self, ITEM_SEPARATOR, STEP_SEPARATOR};
use crate::table::{cell, cell_text};
use crate::{Error, Result};

pub(super) enum Column<'a> {
    Integers(&'a Int64Array, Numbers),
    Floats(&'a Float64Array, Numbers),
    Patterns(Patterns<'a>),
    /// Any other type, formatted cell by cell.
    Cells(Vec<String>),
}

impl<'a> Column<'a> {
    pub(super) fn new(column: &'a ArrayRef, style: Style, labels: &LabelCache) -> Result<Self> {
        let numbers = || Numbers::new(column.len(), style);
        Ok(match column.data_type() {
            DataType::Int64 => Self::Integers(column.as_primitive::<Int64Type>(), numbers()),
            DataType::Float64 => Self::Floats(column.as_primitive::<Float64Type>(), numbers()),
            DataType::List(_) => Self::Patterns(Patterns::new(column, style, labels)?),
            _ => Self::Cells((0..column.len()).map(|row| scalar(column, row, style)).collect()),
        })
    }

    /// No less than the bytes of all its cells.
    pub(super) fn size_bound(&self) -> usize {
        match self {
            Self::Integers(values, _) => {
                let widest = values.values().iter().fold(0, |all, v| all | v.unsigned_abs());
                values.len() * (widest.max(100).ilog10() as usize + 2)
            }
            Self::Floats(values, _) => values.len() * 24,
            Self::Patterns(patterns) => patterns.size_bound(),
            Self::Cells(cells) => cells.iter().map(String::len).sum(),
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, row: usize, to: &mut Cursor<'_>) {
        match self {
            Self::Integers(values, numbers) if values.is_null(row) => to.text(numbers.null),
            Self::Floats(values, numbers) if values.is_null(row) => to.text(numbers.null),
            Self::Integers(values, numbers) => {
                let value = values.value(row);
                numbers
                    .write(value as u64, to, |text| fill(text, itoa::Buffer::new().format(value)));
            }
            Self::Floats(values, numbers) => {
                let value = values.value(row);
                let format = |text: &mut _| fill(text, zmij::Buffer::new().format(value));
                numbers.write(value.to_bits(), to, format);
            }
            Self::Patterns(patterns) => patterns.write(row, to),
            Self::Cells(cells) => to.text(cells[row].as_bytes()),
        }
    }
}

fn scalar(column: &dyn Array, row: usize, style: Style) -> String {
    match cell(column, row) {
        Value::String(text) => escape::text(&text, style),
        Value::Null if style == Style::Csv => String::new(),
        other => other.to_string(),
    }
}

fn fill(padded: &mut [u8; WIDTH], text: &str) -> usize {
    padded[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
}

/// The texts of recent numbers. Counts and the measures made from them repeat a great deal.
pub(super) struct Numbers {
    recent: Vec<(u64, usize, [u8; WIDTH])>,
    null: &'static [u8],
}

impl Numbers {
    fn new(rows: usize, style: Style) -> Self {
        let recent = vec![(0, 0, [0; WIDTH]); (rows / 4).clamp(1, 1024).next_power_of_two()];
        Self { recent, null: if style == Style::Json { b"null" } else { b"" } }
    }

    #[inline(always)]
    fn write(
        &mut self,
        bits: u64,
        to: &mut Cursor<'_>,
        format: impl Fn(&mut [u8; WIDTH]) -> usize,
    ) {
        let hash = (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        let slot = hash as usize & (self.recent.len() - 1);
        let (known, len, text) = &mut self.recent[slot];
        if *known != bits || *len == 0 {
            (*known, *len) = (bits, format(text));
        }
        to.short(text, *len);
    }
}

/// A column of itemsets, or of sequences of them.
pub(super) struct Patterns<'a> {
    /// For sequences, where each row's steps start among the itemsets.
    steps: Option<&'a [i32]>,
    itemsets: &'a [i32],
    keys: Keys<'a>,
    labels: Arc<Labels>,
    style: Style,
}

enum Keys<'a> {
    Bytes(&'a [i8]),
    Short(&'a [i16]),
    Wide(&'a [i32]),
}

macro_rules! with_keys {
    ($patterns:expr, $keys:ident => $body:expr) => {
        match $patterns.keys {
            Keys::Bytes($keys) => $body,
            Keys::Short($keys) => $body,
            Keys::Wide($keys) => $body,
        }
    };
}

impl<'a> Patterns<'a> {
    fn new(column: &'a ArrayRef, style: Style, labels: &LabelCache) -> Result<Self> {
        let outer = column.as_list::<i32>();
        let (steps, itemsets) = match outer.values().as_list_opt::<i32>() {
            Some(inner) => (Some(outer.value_offsets()), inner),
            None => (None, outer),
        };
        let items = itemsets.values().as_any_dictionary_opt();
        let items = items.ok_or_else(|| Error::internal("a list column without a dictionary"))?;
        let keys = match items.keys().data_type() {
            DataType::Int8 => Keys::Bytes(items.keys().as_primitive::<Int8Type>().values()),
            DataType::Int16 => Keys::Short(items.keys().as_primitive::<Int16Type>().values()),
            _ => Keys::Wide(items.keys().as_primitive::<Int32Type>().values()),
        };
        let labels = labels.get(items.values(), style, steps.is_some())?;
        Ok(Self { steps, itemsets: itemsets.value_offsets(), keys, labels, style })
    }

    fn size_bound(&self) -> usize {
        let itemsets = match self.steps {
            Some(steps) => &self.itemsets[steps[0] as usize..=steps[steps.len() - 1] as usize],
            None => self.itemsets,
        };
        let span = itemsets[0] as usize..itemsets[itemsets.len() - 1] as usize;
        let items = match self.labels.longest {
            longest @ ..=8 => longest * span.len(),
            _ => with_keys!(self, keys => {
                keys[span].iter().map(|key| self.labels.texts[key.as_usize()].len()).sum()
            }),
        };
        items + 3 * (itemsets.len() + self.steps.map_or(0, <[i32]>::len))
    }

    #[inline(always)]
    fn write(&self, row: usize, to: &mut Cursor<'_>) {
        let Labels { quoted, formulas, .. } = &*self.labels;
        let json = self.style == Style::Json;
        let itemsets = self.steps.map_or(row..row + 1, |at| at[row] as usize..at[row + 1] as usize);
        if *quoted {
            to.byte(b'"');
        }
        let (first, end) = (self.itemsets[itemsets.start], self.itemsets[itemsets.end]);
        if !formulas.is_empty()
            && first < end
            && formulas[with_keys!(self, keys => keys[first as usize].as_usize())]
        {
            to.byte(b'\'');
        }
        let nested = json && self.steps.is_some();
        if nested {
            to.byte(b'[');
        }
        for itemset in itemsets.clone() {
            if itemset > itemsets.start {
                to.text(if json { b"," } else { STEP_SEPARATOR.as_bytes() });
            }
            self.write_itemset(itemset, json, to);
        }
        if nested {
            to.byte(b']');
        }
        if *quoted {
            to.byte(b'"');
        }
    }

    #[inline(always)]
    fn write_itemset(&self, itemset: usize, json: bool, to: &mut Cursor<'_>) {
        let span = self.itemsets[itemset] as usize..self.itemsets[itemset + 1] as usize;
        let (texts, last_separator) = (&self.labels.texts[..], usize::from(!span.is_empty()));
        if json {
            to.byte(b'[');
        }
        with_keys!(self, keys => keys[span].iter().for_each(|key| to.snippet(&texts[key.as_usize()])));
        to.undo(last_separator);
        if json {
            to.byte(b']');
        }
    }
}

/// A dictionary's labels, escaped, each followed by a separator.
struct Labels {
    texts: Vec<Snippet>,
    longest: usize,
    /// Whether CSV cells of these labels stand in quotes.
    quoted: bool,
    /// Which labels must not start a CSV cell unguarded; empty if none.
    formulas: Vec<bool>,
}

impl Labels {
    fn new(labels: &dyn Array, style: Style, in_sequence: bool) -> Self {
        let (mut quoted, mut formulas) = (false, Vec::new());
        let text = |label: usize| match style {
            Style::Json => cell(labels, label).to_string() + ",",
            Style::Csv => {
                let text = escape::list_item(&cell_text(labels, label), in_sequence);
                quoted |= escape::needs_quotes(&text);
                if escape::looks_like_formula(&text) {
                    formulas.resize(labels.len(), false);
                    formulas[label] = true;
                }
                text.replace('"', "\"\"") + ITEM_SEPARATOR
            }
        };
        let texts: Vec<_> = (0..labels.len()).map(text).map(|text| Snippet::new(&text)).collect();
        let longest = texts.iter().map(Snippet::len).max().unwrap_or(0);
        Self { texts, longest, quoted, formulas }
    }
}

/// The [`Labels`] of each dictionary met so far. A result's batches share theirs.
#[derive(Default)]
pub(super) struct LabelCache(Mutex<Vec<(ArrayRef, bool, Arc<Labels>)>>);

impl LabelCache {
    fn get(&self, labels: &ArrayRef, style: Style, in_sequence: bool) -> Result<Arc<Labels>> {
        let mut known = self.0.lock().map_err(Error::internal)?;
        let data = labels.to_data();
        let same = |entry: &&(ArrayRef, bool, _)| {
            entry.1 == in_sequence && entry.0.to_data().ptr_eq(&data)
        };
        if let Some((.., found)) = known.iter().find(same) {
            return Ok(found.clone());
        }
        let escaped = Arc::new(Labels::new(labels, style, in_sequence));
        known.push((labels.clone(), in_sequence, escaped.clone()));
        Ok(escaped)
    }
}
