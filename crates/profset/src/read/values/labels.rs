//! Labels in ascending order, with their spellings merged.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int64Array, StringArray};
use arrow_schema::DataType;
use rayon::slice::ParallelSliceMut;
use unicode_normalization::UnicodeNormalization;

use super::{Cell, short_text};
use crate::text::folded;

/// The place of a blank cell, which has no label.
pub(crate) const NO_LABEL: u32 = u32::MAX;

/// Which texts are the same label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Matching {
    /// Those of the same bytes, but for the `.0` that a float adds to a whole number.
    Ids,
    /// Those of any Unicode form.
    AnyForm,
    /// Those of any Unicode form and letter case.
    AnyCase,
}

impl Matching {
    pub fn of_items(case_sensitive: bool) -> Self {
        if case_sensitive { Self::AnyForm } else { Self::AnyCase }
    }

    /// What all spellings of a label share.
    pub fn key(self, text: Cow<'_, str>) -> Cow<'_, str> {
        let is_plain = |byte: u8| byte.is_ascii() && !byte.is_ascii_uppercase();
        match self {
            Self::Ids => without_decimals(text),
            Self::AnyForm if !text.is_ascii() => text.nfc().collect(),
            Self::AnyCase if !text.bytes().all(is_plain) => {
                folded(&text).replace('\u{a0}', " ").into()
            }
            _ => text,
        }
    }
}

/// `17850` for `17850.0`, and any other text as it is.
pub(crate) fn without_decimals(text: Cow<'_, str>) -> Cow<'_, str> {
    match text.strip_suffix(".0").filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit())) {
        Some(whole) => whole.to_owned().into(),
        None => text,
    }
}

pub(crate) struct Labels {
    /// Distinct and ascending.
    pub labels: ArrayRef,
    /// For each cell, its place in `labels` or [`NO_LABEL`].
    pub places: Vec<u32>,
    /// Each spelling that gave way, and the one that is shown.
    pub merged: Vec<(String, String)>,
}

impl Labels {
    /// Numbers cells, each with how often it occurs. Numbers keep the type `source`.
    pub fn of(cells: &[(Cell<'_>, u64)], source: &DataType, matching: Matching) -> Self {
        let all = |is: fn(&Cell) -> bool| cells.iter().all(|(cell, _)| cell.is_blank() || is(cell));
        let mut labels = if all(|cell| matches!(cell, Cell::Int(_))) && source.is_numeric() {
            let (values, places) = Self::of_numbers(cells, |number| number);
            Self { labels: Arc::new(Int64Array::from(values)), places, merged: Vec::new() }
        } else if all(|cell| matches!(cell, Cell::Float(_))) && source.is_numeric() {
            // Flipping the bits of negative floats makes them sort as integers do.
            let ordered = |bits: i64| bits ^ (((bits >> 63) as u64) >> 1) as i64;
            let (values, places) = Self::of_numbers(cells, ordered);
            let floats = values.into_iter().map(|bits| f64::from_bits(ordered(bits) as u64));
            Self {
                labels: Arc::new(Float64Array::from_iter_values(floats)),
                places,
                merged: vec![],
            }
        } else {
            Self::of_texts(cells, matching)
        };
        if (source.is_numeric() || *source == DataType::Date32)
            && let Ok(typed) = arrow_cast::cast(&labels.labels, source)
            && typed.null_count() == 0
        {
            labels.labels = typed;
        }
        labels
    }

    fn of_numbers(cells: &[(Cell<'_>, u64)], key: fn(i64) -> i64) -> (Vec<i64>, Vec<u32>) {
        let keyed = cells.iter().zip(0u32..).filter_map(|(&(cell, _), at)| match cell {
            Cell::Int(number) => Some((key(number), at)),
            Cell::Float(number) => Some((key(number.to_bits() as i64), at)),
            _ => None,
        });
        let mut keyed: Vec<_> = keyed.collect();
        keyed.par_sort_unstable_by_key(|&(key, _)| key);
        let (mut values, mut places) = (Vec::new(), vec![NO_LABEL; cells.len()]);
        for (key, at) in keyed {
            if values.last() != Some(&key) {
                values.push(key);
            }
            places[at as usize] = values.len() as u32 - 1;
        }
        (values, places)
    }

    fn of_texts(cells: &[(Cell<'_>, u64)], matching: Matching) -> Self {
        let texts: Vec<_> = cells.iter().map(|(cell, _)| cell.text()).collect();
        let keys: Vec<_> = texts.iter().map(|text| matching.key(Cow::Borrowed(text))).collect();
        let text = |at: u32| &*texts[at as usize];
        let key = |at: u32| &*keys[at as usize];
        // Most comparisons end within the first bytes, without following a pointer.
        let filled = (0..cells.len() as u32).filter(|&at| !key(at).is_empty());
        let mut order: Vec<_> = filled.map(|at| (first_bytes(key(at)), at)).collect();
        order.par_sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| (key(a.1), text(a.1)).cmp(&(key(b.1), text(b.1))))
        });
        let (mut groups, mut merged) = (Vec::new(), Vec::new());
        for group in order.chunk_by(|a, b| a.0 == b.0 && key(a.1) == key(b.1)) {
            let spellings = group.chunk_by(|a, b| text(a.1) == text(b.1));
            let uses = |same: &[(_, u32)]| same.iter().map(|e| cells[e.1 as usize].1).sum::<u64>();
            let commonest = spellings.clone().min_by_key(|same| Reverse(uses(same)));
            let shown = text(commonest.unwrap_or(group)[0].1);
            if group.len() > 1 {
                let others = spellings.map(|same| text(same[0].1)).filter(|&other| other != shown);
                merged.extend(others.map(|other| (other.to_owned(), shown.to_owned())));
            }
            let shown = match matching {
                Matching::Ids => shown.into(),
                _ => Matching::AnyForm.key(shown.into()),
            };
            groups.push((shown, group));
        }
        groups.sort_by(|a, b| a.0.cmp(&b.0));
        let mut places = vec![NO_LABEL; cells.len()];
        for (place, (_, group)) in (0..).zip(&groups) {
            group.iter().for_each(|&(_, at)| places[at as usize] = place);
        }
        let labels = Arc::new(StringArray::from_iter_values(groups.iter().map(|(text, _)| text)));
        Self { labels, places, merged }
    }
}

fn first_bytes(text: &str) -> (u64, u64) {
    let number = short_text(text.as_bytes(), &[]).swap_bytes();
    ((number >> 64) as u64, number as u64)
}
