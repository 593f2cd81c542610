//! Numbering Python objects that stand for items or ids, and the way back.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, Int64Array, StringArray};
use hashbrown::HashMap;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyString};
use pyo3::{IntoPyObjectExt, ffi};
use serde_json::Value;

/// Integers below this are numbered through a table instead of a hash.
const SMALL: u64 = 1 << 22;

/// Gives each distinct label a number, as it first comes.
#[derive(Default)]
pub(crate) struct Labels {
    /// One more than each small integer's number, so that zero means unseen.
    small: Vec<u32>,
    integers: HashMap<i64, u32>,
    texts: HashMap<String, u32>,
    seen: Vec<Result<i64, String>>,
}

impl Labels {
    /// The number of `label`, or `None` for a missing value.
    #[inline]
    pub(crate) fn number(&mut self, label: &Bound<'_, PyAny>) -> PyResult<Option<u32>> {
        if label.is_exact_instance_of::<PyInt>()
            && let Ok(integer) = label.extract()
        {
            Ok(Some(self.integer(integer)))
        } else if let Ok(text) = label.cast::<PyString>() {
            Ok(Some(self.text(text.to_str()?)))
        } else {
            self.other(label)
        }
    }

    /// Adds the numbers of a list's labels to `numbers`.
    #[inline]
    pub(crate) fn number_all(
        &mut self,
        list: &Bound<'_, PyList>,
        numbers: &mut Vec<u32>,
    ) -> PyResult<()> {
        for place in 0..list.len() {
            match integer_at(list, place) {
                Some(integer) => numbers.push(self.integer(integer)),
                None => numbers.extend(self.number(&list.get_item(place)?)?),
            }
        }
        Ok(())
    }

    /// NaN and NaT differ from themselves, and pandas.NA will not say. An array has no one answer.
    pub(crate) fn is_missing(value: &Bound<'_, PyAny>) -> bool {
        value.is_none() || value.ne(value).unwrap_or_else(|_| value.len().is_err())
    }

    #[cold]
    fn other(&mut self, label: &Bound<'_, PyAny>) -> PyResult<Option<u32>> {
        if Self::is_missing(label) {
            return Ok(None);
        }
        let whole =
            |float: f64| (float.fract() == 0.0 && float.abs() < 9e15).then_some(float as i64);
        let integer = match label.cast::<PyFloat>() {
            Ok(float) => whole(float.value()),
            Err(_) if label.is_instance_of::<PyBool>() => None,
            Err(_) => label.extract().ok(),
        };
        Ok(Some(match integer {
            Some(integer) => self.integer(integer),
            None => self.text(label.str()?.to_str()?),
        }))
    }

    #[inline]
    fn integer(&mut self, integer: i64) -> u32 {
        if let Some(&known @ 1..) = self.small.get(integer as usize) {
            return known - 1;
        }
        let next = self.seen.len() as u32;
        let number = if (integer as u64) < SMALL {
            self.small.resize(self.small.len().max(integer as usize + 1), 0);
            self.small[integer as usize] = next + 1;
            next
        } else {
            *self.integers.entry(integer).or_insert(next)
        };
        self.seen.extend((number == next).then_some(Ok(integer)));
        number
    }

    #[inline]
    fn text(&mut self, text: &str) -> u32 {
        *self.texts.entry_ref(text).or_insert_with(|| {
            self.seen.push(Err(text.to_owned()));
            self.seen.len() as u32 - 1
        })
    }

    /// The labels by number: integers if they all are, else text.
    pub(crate) fn finish(self) -> ArrayRef {
        if self.texts.is_empty() {
            return Arc::new(Int64Array::from_iter_values(self.seen.into_iter().flatten()));
        }
        let text = |label: Result<i64, String>| label.map_or_else(|text| text, |i| i.to_string());
        Arc::new(StringArray::from_iter_values(self.seen.into_iter().map(text)))
    }
}

/// A list's member, if it is a plain integer. The safe way makes five calls into Python where this
/// makes two, and took longer than mining the `retail` benchmark.
#[inline(always)]
#[allow(unsafe_code)]
fn integer_at(list: &Bound<'_, PyList>, place: usize) -> Option<i64> {
    let mut overflow = 0;
    // SAFETY: the GIL is held and no Python code runs here, so the borrowed member stays alive.
    unsafe {
        let member = ffi::PyList_GetItem(list.as_ptr(), place as isize);
        if member.is_null() {
            ffi::PyErr_Clear();
            return None;
        }
        let is_integer = ffi::PyLong_CheckExact(member) != 0;
        is_integer
            .then(|| ffi::PyLong_AsLongLongAndOverflow(member, &mut overflow))
            .filter(|_| overflow == 0)
    }
}

/// Each value of a column without lists as a Python object.
pub(crate) fn objects<'py>(
    py: Python<'py>,
    column: &dyn Array,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let object = |row| match profset::cell(column, row) {
        Value::String(text) => text.into_bound_py_any(py),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Number(number) => match number.as_i128() {
            Some(integer) => integer.into_bound_py_any(py),
            None => number.as_f64().into_bound_py_any(py),
        },
        _ => Ok(py.None().into_bound(py)),
    };
    (0..column.len()).map(object).collect()
}
