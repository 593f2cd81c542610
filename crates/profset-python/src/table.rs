//! A result, and its ways into Python.

use std::path::PathBuf;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use profset::write::{display_rows, render};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyFrozenSet, PyList};
use pyo3_arrow::PyTable;

use crate::errors::{exception, internal};
use crate::labels::objects;
use crate::running::Runner;

#[pyclass(frozen, module = "profset._native")]
pub(crate) struct Table {
    pub table: profset::Table,
    pub runner: Runner,
}

#[pymethods]
impl Table {
    fn __len__(&self) -> usize {
        self.table.len()
    }

    /// The summary as JSON.
    fn summary(&self) -> PyResult<String> {
        serde_json::to_string(self.table.summary()).map_err(internal)
    }

    fn column_names(&self) -> Vec<String> {
        self.table.schema().fields().iter().map(|field| field.name().clone()).collect()
    }

    /// An object with the Arrow stream interface, with or without dictionaries.
    fn arrow(&self, py: Python<'_>, plain: bool) -> PyResult<PyTable> {
        let table = if plain { &self.runner.run(py, |_| self.table.plain())? } else { &self.table };
        PyTable::try_new(table.batches().to_vec(), table.schema())
    }

    fn write(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.runner.run(py, |control| self.table.write(&path, control))
    }

    /// The first rows, aligned.
    fn render(&self, rows: usize) -> PyResult<String> {
        Ok(render(&self.table.head(rows).map_err(exception)?))
    }

    /// The first rows for reading: each column's name, whether it is a number, and its cells.
    fn display(&self, rows: usize) -> PyResult<Vec<(String, bool, Vec<String>)>> {
        let columns = display_rows(&self.table.head(rows).map_err(exception)?);
        Ok(columns
            .into_iter()
            .map(|column| (column.name, column.is_number, column.cells))
            .collect())
    }

    /// A column of numbers as a NumPy type and its bytes, with NaN for null; else `None`.
    fn numbers<'py>(
        &self,
        py: Python<'py>,
        column: usize,
    ) -> PyResult<Option<(&'static str, Bound<'py, PyByteArray>)>> {
        let has_nulls = self.chunks(column).any(|chunk| chunk.null_count() > 0);
        let dtype = match self.table.schema().field(column).data_type() {
            DataType::Float64 => "float64",
            DataType::Int64 if !has_nulls => "int64",
            _ => return Ok(None),
        };
        let bytes = PyByteArray::new_with(py, 8 * self.table.len(), |bytes| {
            let (mut slots, _) = bytes.as_chunks_mut::<8>();
            for chunk in self.chunks(column) {
                let own = slots.split_off_mut(..chunk.len()).unwrap_or_default();
                let values = match chunk.as_primitive_opt::<Float64Type>() {
                    Some(floats) => floats.values().inner(),
                    None => chunk.as_primitive::<Int64Type>().values().inner(),
                };
                own.as_flattened_mut().copy_from_slice(values);
                let nulls = (0..chunk.len()).filter(|&row| has_nulls && chunk.is_null(row));
                nulls.for_each(|row| own[row] = f64::NAN.to_ne_bytes());
            }
            Ok(())
        })?;
        Ok(Some((dtype, bytes)))
    }

    /// A column as Python objects, where an itemset is a list. Given `members`, it is a frozenset
    /// of the members that its integer items stand for.
    #[pyo3(signature = (column, members = None))]
    fn objects<'py>(
        &self,
        py: Python<'py>,
        column: usize,
        members: Option<Vec<Bound<'py, PyAny>>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let mut converter = Converter { py, members, labels: None };
        let mut all = Vec::with_capacity(self.table.len());
        for chunk in self.chunks(column) {
            py.check_signals()?;
            all.extend(converter.convert(chunk)?);
        }
        Ok(all)
    }
}

impl Table {
    fn chunks(&self, column: usize) -> impl Iterator<Item = &ArrayRef> {
        self.table.batches().iter().map(move |batch| batch.column(column))
    }
}

struct Converter<'py> {
    py: Python<'py>,
    members: Option<Vec<Bound<'py, PyAny>>>,
    /// The objects of the dictionary, which a column's chunks share.
    labels: Option<Vec<Bound<'py, PyAny>>>,
}

impl<'py> Converter<'py> {
    fn convert(&mut self, column: &ArrayRef) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let py = self.py;
        if let Some(list) = column.as_list_opt::<i32>() {
            let values = self.convert(list.values())?;
            let group = |span: &[i32]| {
                let own = &values[span[0] as usize..span[1] as usize];
                match self.members {
                    Some(_) => PyFrozenSet::new(py, own).map(Bound::into_any),
                    None => PyList::new(py, own).map(Bound::into_any),
                }
            };
            return list.value_offsets().windows(2).map(group).collect();
        }
        let Some(items) = column.as_any_dictionary_opt().filter(|items| !items.is_empty()) else {
            return objects(py, column);
        };
        let labels = match &mut self.labels {
            Some(labels) => labels,
            none => {
                let mut labels = objects(py, items.values())?;
                if let Some(members) = &self.members {
                    for label in &mut labels {
                        *label = members[label.extract::<usize>()?].clone();
                    }
                }
                none.insert(labels)
            }
        };
        Ok(items.normalized_keys().into_iter().map(|key| labels[key].clone()).collect())
    }
}
