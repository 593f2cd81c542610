//! A column of itemsets, or of sequences of them, as text.

use std::sync::{Arc, Mutex};

use arrow_array::cast::AsArray;
use arrow_array::types::{Int8Type, Int16Type, Int32Type};
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;

use super::Style;
use super::buffer::{Texts, write_byte, write_text};
use super::escape::{self, ITEM_SEPARATOR, STEP_SEPARATOR};
use crate::table::{cell, cell_text};
use crate::{Error, Result};

pub(super) struct Patterns<'a> {
    /// For sequences, where each row's steps start among the itemsets.
    steps: Option<&'a [i32]>,
    itemsets: &'a [i32],
    keys: Keys<'a>,
    labels: Arc<Labels>,
    style: Style,
    /// Whether a cell is just its labels and separators.
    is_bare: bool,
}

enum Keys<'a> {
    Bytes(&'a [i8]),
    Short(&'a [i16]),
    Wide(&'a [i32]),
}

/// Evaluates an expression on the dictionary places of a span of keys, whatever their width.
macro_rules! with_places {
    ($keys:expr, $span:expr, $places:ident => $body:expr) => {
        match $keys {
            Keys::Bytes(keys) => with_places!(@ keys[$span], $places => $body),
            Keys::Short(keys) => with_places!(@ keys[$span], $places => $body),
            Keys::Wide(keys) => with_places!(@ keys[$span], $places => $body),
        }
    };
    (@ $keys:expr, $places:ident => $body:expr) => {{
        let $places = $keys.iter().map(|key| key.cast_unsigned() as usize);
        $body
    }};
}

impl<'a> Patterns<'a> {
    pub(super) fn new(column: &'a ArrayRef, style: Style, labels: &LabelCache) -> Result<Self> {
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
        let is_bare =
            style == Style::Csv && steps.is_none() && !labels.quoted && labels.formulas.is_empty();
        Ok(Self { steps, itemsets: itemsets.value_offsets(), keys, labels, style, is_bare })
    }

    pub(super) fn size_bound(&self) -> usize {
        let itemsets = match self.steps {
            Some(steps) => &self.itemsets[steps[0] as usize..=steps[steps.len() - 1] as usize],
            None => self.itemsets,
        };
        let span = itemsets[0] as usize..itemsets[itemsets.len() - 1] as usize;
        let items = with_places!(self.keys, span, places => self.labels.texts.size_bound(places));
        items + 3 * (itemsets.len() + self.steps.map_or(0, <[i32]>::len))
    }

    #[inline(always)]
    pub(super) fn write(&self, row: usize, to: &mut [u8], at: usize) -> usize {
        if self.is_bare { self.write_items(row, to, at) } else { self.write_marked(row, to, at) }
    }

    #[inline(never)]
    fn write_marked(&self, row: usize, to: &mut [u8], mut at: usize) -> usize {
        let Labels { quoted, formulas, .. } = &*self.labels;
        let json = self.style == Style::Json;
        let itemsets = self.steps.map_or(row..row + 1, |at| at[row] as usize..at[row + 1] as usize);
        let mark = |wanted: bool, byte: u8, to: &mut [u8], at: usize| {
            write_byte(byte, to, at) - usize::from(!wanted)
        };
        at = mark(*quoted, b'"', to, at);
        if !formulas.is_empty() {
            let span = self.itemsets[itemsets.start] as usize..self.itemsets[itemsets.end] as usize;
            let first = with_places!(self.keys, span, places => places.clone().next());
            at = mark(first.is_some_and(|first| formulas[first]), b'\'', to, at);
        }
        let nested = json && self.steps.is_some();
        at = mark(nested, b'[', to, at);
        for itemset in itemsets.clone() {
            if itemset > itemsets.start {
                at = if json {
                    write_byte(b',', to, at)
                } else {
                    write_text(STEP_SEPARATOR, to, at)
                };
            }
            at = mark(json, b'[', to, at);
            at = self.write_items(itemset, to, at);
            at = mark(json, b']', to, at);
        }
        at = mark(nested, b']', to, at);
        mark(*quoted, b'"', to, at)
    }

    #[inline(always)]
    fn write_items(&self, itemset: usize, to: &mut [u8], at: usize) -> usize {
        let span = self.itemsets[itemset] as usize..self.itemsets[itemset + 1] as usize;
        let last_separator = usize::from(!span.is_empty());
        with_places!(self.keys, span, places => self.labels.texts.write(places, to, at))
            - last_separator
    }
}

/// A dictionary's labels, escaped, each followed by a separator.
struct Labels {
    texts: Texts,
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
        let texts = Texts::new((0..labels.len()).map(text).collect());
        Self { texts, quoted, formulas }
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
