//! Python's data as the reader's input.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type, TimestampSecondType, UInt32Type};
use arrow_array::{
    Array, ArrayRef, DictionaryArray, Float64Array, LargeListArray, RecordBatch, UInt32Array,
};
use arrow_buffer::OffsetBuffer;
use arrow_schema::Field;
use profset::read::Lists;
use profset::{Input, Money};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFrozenSet, PyList, PySet, PyString, PyTuple};
use pyo3_arrow::{PyArray, PyChunkedArray, PyTable};

use crate::errors::{InputError, internal};
use crate::labels::Labels;

/// Input that waits to be read, once.
#[pyclass(frozen, module = "profset._native")]
pub(crate) struct Source(Mutex<Option<Input>>);

impl From<Input> for Source {
    fn from(input: Input) -> Self {
        Self(Mutex::new(Some(input)))
    }
}

impl Source {
    pub(crate) fn take(&self) -> PyResult<Input> {
        self.0.lock().map_err(internal)?.take().ok_or_else(|| internal("a source read twice"))
    }

    pub(crate) fn take_batches(&self) -> PyResult<Vec<RecordBatch>> {
        match self.take()? {
            Input::Arrow(batches) => Ok(batches),
            _ => Err(PyTypeError::new_err("products and customers take a path or a frame")),
        }
    }
}

/// At least one batch.
pub(crate) fn batches(stream: PyTable) -> Vec<RecordBatch> {
    let (mut batches, schema) = stream.into_inner();
    batches.extend(batches.is_empty().then(|| RecordBatch::new_empty(schema)));
    batches
}

#[pymethods]
impl Source {
    #[staticmethod]
    fn paths(paths: Vec<PathBuf>) -> Self {
        Input::Paths(paths).into()
    }

    #[staticmethod]
    fn stream(stream: PyTable) -> Self {
        Input::Arrow(batches(stream)).into()
    }

    /// A table from each column's name, the form of its values, and the values.
    #[staticmethod]
    fn columns(columns: Vec<(String, String, Bound<'_, PyAny>)>) -> PyResult<Self> {
        let column = |(name, form, values): (String, String, Bound<'_, PyAny>)| {
            let values = match &*form {
                "buffer" => values.extract::<PyArray>()?.into_inner().0,
                "seconds" => seconds(values.extract()?),
                "stream" => joined(values.extract()?)?,
                _ => object_column(&values)?,
            };
            Ok((name, values))
        };
        let columns = columns.into_iter().map(column).collect::<PyResult<Vec<_>>>()?;
        let batch = RecordBatch::try_from_iter(columns);
        let batch =
            batch.map_err(|_| InputError::new_err("the table needs columns, all of one length"))?;
        Ok(Input::Arrow(vec![batch]).into())
    }

    #[staticmethod]
    fn lists(baskets: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (baskets, labels) = number_lists(baskets)?;
        Ok(Input::Baskets { labels, baskets, counts: None }.into())
    }

    /// Compressed sparse rows, as 64-bit starts, 32-bit columns and floats.
    #[staticmethod]
    fn matrix(
        starts: PyArray,
        columns: PyArray,
        counts: Option<PyArray>,
        labels: &Bound<'_, PyList>,
        width: usize,
    ) -> PyResult<Self> {
        if labels.len() != width {
            let given = labels.len();
            return Err(InputError::new_err(format!(
                "there are {given} labels for {width} columns"
            )));
        }
        let starts = starts.array().as_primitive::<Int64Type>().values();
        let starts: Vec<usize> = starts.iter().map(|&start| start as usize).collect();
        let len = starts.last().copied().unwrap_or(0);
        let columns = columns.array().as_primitive::<UInt32Type>().values()[..len].to_vec();
        let count = |&count: &f64| {
            let refusal =
                || InputError::new_err(format!("a cell is {count}; cells must be 0 or more"));
            Money::from_f64(count).filter(|_| count >= 0.0).ok_or_else(refusal)
        };
        let counts = counts.map(|all| {
            all.array().as_primitive::<Float64Type>().values()[..len].iter().map(count).collect()
        });
        let labels = labelled(labels.iter())?;
        let labels =
            arrow_select::take::take(labels.values(), labels.keys(), None).map_err(internal)?;
        let baskets = Lists::from_parts(starts, columns);
        Ok(Input::Baskets { labels, baskets, counts: counts.transpose()? }.into())
    }
}

/// Collections of labels as their numbers, and the labels by number. Missing values are padding.
pub(crate) fn number_lists(lists: &Bound<'_, PyAny>) -> PyResult<(Lists<u32>, ArrayRef)> {
    let (mut labels, mut starts, mut numbers) = (Labels::default(), vec![0], Vec::new());
    for list in lists.try_iter()? {
        let list = list?;
        if let Ok(list) = list.cast::<PyList>() {
            labels.number_all(list, &mut numbers)?;
        } else if let Ok(mut members) = list.try_iter()
            && !list.is_instance_of::<PyString>()
            && !list.is_instance_of::<PyBytes>()
            && !list.hasattr("keys")?
        {
            members.try_for_each(|label| labels.number(&label?).map(|it| numbers.extend(it)))?;
        } else if !list.is_none() {
            let (place, kind) = (starts.len() - 1, list.get_type().name()?);
            return Err(PyTypeError::new_err(format!(
                "basket {place} is a {kind}, not a list of items"
            )));
        }
        starts.push(numbers.len());
        if starts.len() % (1 << 16) == 0 {
            lists.py().check_signals()?;
        }
    }
    Ok((Lists::from_parts(starts, numbers), labels.finish()))
}

/// A column of Python objects: lists of labels, fractions, or labels.
fn object_column(values: &Bound<'_, PyAny>) -> PyResult<ArrayRef> {
    values.py().check_signals()?;
    let members = values.try_iter()?.collect::<PyResult<Vec<_>>>()?;
    let Some(first) = members.iter().find(|value| !Labels::is_missing(value)) else {
        return Ok(Arc::new(labelled(members.into_iter())?));
    };
    let is_collection = first.is_instance_of::<PyList>()
        || first.is_instance_of::<PyTuple>()
        || first.is_instance_of::<PySet>()
        || first.is_instance_of::<PyFrozenSet>()
        || first.getattr("ndim").is_ok_and(|ndim| ndim.eq(1).unwrap_or(false));
    if is_collection {
        let (lists, labels) = number_lists(values)?;
        let items = DictionaryArray::new(UInt32Array::from(lists.values().to_vec()), labels);
        let field = Arc::new(Field::new_list_field(items.data_type().clone(), true));
        let offsets = OffsetBuffer::from_lengths(lists.iter().map(<[u32]>::len));
        return Ok(Arc::new(LargeListArray::new(field, offsets, Arc::new(items), None)));
    }
    let number = |value: &Bound<'_, PyAny>| match Labels::is_missing(value) {
        true => Some(None),
        false => value.extract::<f64>().ok().map(Some),
    };
    let numbers: Option<Float64Array> = members.iter().map(number).collect();
    match numbers.filter(|numbers| numbers.iter().flatten().any(|number| number.fract() != 0.0)) {
        Some(fractions) => Ok(Arc::new(fractions)),
        None => Ok(Arc::new(labelled(members.into_iter())?)),
    }
}

fn labelled<'py>(
    values: impl Iterator<Item = Bound<'py, PyAny>>,
) -> PyResult<DictionaryArray<UInt32Type>> {
    let mut labels = Labels::default();
    let keys = values.map(|value| labels.number(&value)).collect::<PyResult<UInt32Array>>()?;
    Ok(DictionaryArray::new(keys, labels.finish()))
}

/// NumPy's times, where the least integer is no time.
fn seconds(values: PyArray) -> ArrayRef {
    let values = values.array().as_primitive::<Int64Type>();
    Arc::new(values.unary_opt::<_, TimestampSecondType>(|time| (time != i64::MIN).then_some(time)))
}

fn joined(column: PyChunkedArray) -> PyResult<ArrayRef> {
    match column.chunks() {
        [] => Ok(arrow_array::new_empty_array(column.data_type())),
        chunks => arrow_select::concat::concat(&Vec::from_iter(chunks.iter().map(AsRef::as_ref)))
            .map_err(internal),
    }
}
