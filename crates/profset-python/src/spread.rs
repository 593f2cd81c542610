//! A cluster that a Python object drives, and the calls for its workers.

use std::sync::Arc;

use arrow_array::RecordBatch;
use clap::ValueEnum;
use profset::spread::{self, Cluster, Column, ColumnKind, Piece, Pieces};
use profset::{Error, Result};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use pyo3_arrow::PyTable;

use crate::errors::{UsageError, internal};
use crate::input::batches;
use crate::keywords;
use crate::running::{Desk, Runner};
use crate::shop::{Tables, read_options, threads};
use crate::table::Table;

/// Has a method for each of [`Cluster`]'s.
struct Driver {
    object: Arc<Py<PyAny>>,
    desk: Desk,
}

type Object = Py<PyAny>;

impl Driver {
    fn call<A, T>(
        &self,
        method: &'static str,
        arguments: impl FnOnce(Python<'_>) -> A + Send + 'static,
        convert: impl FnOnce(Bound<'_, PyAny>) -> PyResult<T> + Send + 'static,
    ) -> Result<T>
    where
        A: for<'py> PyCallArgs<'py>,
        T: Send + 'static,
    {
        let object = self.object.clone();
        self.desk.ask(move |py| convert(object.bind(py).call_method1(method, arguments(py))?))
    }
}

fn held(pieces: Bound<'_, PyAny>) -> PyResult<Pieces> {
    Ok(Arc::new(pieces.unbind()))
}

fn object(pieces: &Pieces) -> Result<Arc<Object>> {
    pieces.clone().downcast().map_err(|_| Error::internal("pieces of another cluster"))
}

impl Cluster for Driver {
    fn sample(&self, rows: usize) -> Result<Vec<RecordBatch>> {
        self.call("sample", move |_| (rows,), |table| Ok(batches(table.extract()?)))
    }

    fn count(&self) -> Result<u64> {
        self.call("count", |_| (), |count| count.extract())
    }

    fn scan(&self, columns: Vec<usize>, step: Vec<u8>) -> Result<Pieces> {
        self.call("scan", |_| (columns, step), held)
    }

    fn work(&self, pieces: &Pieces, step: Vec<u8>) -> Result<Pieces> {
        let pieces = object(pieces)?;
        self.call("work", move |py| (pieces.clone_ref(py), step), held)
    }

    fn deal(&self, pieces: &[&Pieces], keys: u32) -> Result<Pieces> {
        let all = pieces.iter().map(|pieces| object(pieces)).collect::<Result<Vec<_>>>()?;
        self.call(
            "deal",
            move |py| (Vec::from_iter(all.iter().map(|it| it.clone_ref(py))), keys),
            held,
        )
    }

    fn keep(&self, pieces: &Pieces) -> Result<Pieces> {
        let pieces = object(pieces)?;
        self.call("keep", move |py| (pieces.clone_ref(py),), held)
    }

    fn side(&self, pieces: &Pieces, below_zero: bool) -> Result<Pieces> {
        let pieces = object(pieces)?;
        self.call("side", move |py| (pieces.clone_ref(py), below_zero), held)
    }

    fn collect(&self, pieces: &Pieces) -> Result<Vec<Vec<u8>>> {
        let pieces = object(pieces)?;
        let copied = |all: Bound<'_, PyAny>| {
            Ok(all.extract::<Vec<PyBackedBytes>>()?.iter().map(|bytes| bytes.to_vec()).collect())
        };
        self.call("collect", move |py| (pieces.clone_ref(py),), copied)
    }

    fn give_rows(&self, pieces: &Pieces, step: Vec<u8>, sort: Option<(usize, bool)>) -> Result<()> {
        let pieces = object(pieces)?;
        self.call("give_rows", move |py| (pieces.clone_ref(py), step, sort), |_| Ok(()))
    }
}

#[pyclass(frozen, module = "profset._native")]
pub(crate) struct SpreadShop {
    shop: spread::SpreadShop,
    driver: Arc<Driver>,
}

/// Spark shows its own progress.
fn runner(thread_count: Option<i64>) -> PyResult<Runner> {
    Ok(Runner { threads: threads(thread_count)?, quiet: true })
}

#[pymethods]
impl SpreadShop {
    /// Each of the `columns` is a name, a [`ColumnKind`] and the name of a type.
    #[new]
    fn new(
        py: Python<'_>,
        cluster: Object,
        columns: Vec<(String, String, String)>,
        keywords: &Bound<'_, PyDict>,
        tables: Tables<'_>,
        parts: Option<i64>,
    ) -> PyResult<Self> {
        let column = |(name, kind, type_name): (String, String, String)| {
            Ok(Column {
                name,
                kind: ColumnKind::from_str(&kind, false).map_err(UsageError::new_err)?,
                type_name,
            })
        };
        let columns = columns.into_iter().map(column).collect::<PyResult<Vec<_>>>()?;
        let (options, parts) =
            (read_options(keywords, tables)?, parts.map(|it| it.try_into().unwrap_or(0)));
        let driver = Arc::new(Driver { object: Arc::new(cluster), desk: Desk::default() });
        let shop = runner(None)?.run_at(py, &driver.desk, |control| {
            spread::SpreadShop::read(driver.clone(), &columns, (&options, parts), control)
        })?;
        Ok(Self { shop, driver })
    }

    fn notes(&self) -> Vec<String> {
        self.shop.reading_notes()
    }

    fn run(
        &self,
        py: Python<'_>,
        command: &str,
        keywords: &Bound<'_, PyDict>,
        thread_count: Option<i64>,
    ) -> PyResult<Table> {
        let (request, runner) = (keywords::request(command, keywords)?, runner(thread_count)?);
        let table =
            runner.run_at(py, &self.driver.desk, |control| self.shop.run(&request, control))?;
        Ok(Table { table, runner })
    }
}

#[pyfunction]
pub(crate) fn step_scan(py: Python<'_>, step: &[u8], lines: PyTable) -> PyResult<Vec<Piece>> {
    let lines = batches(lines);
    runner(Some(1))?.run(py, |_| spread::scan(step, &lines))
}

#[pyfunction]
pub(crate) fn step_work(
    py: Python<'_>,
    step: &[u8],
    key: u32,
    pieces: Vec<PyBackedBytes>,
    thread_count: i64,
) -> PyResult<Vec<Piece>> {
    let pieces: Vec<&[u8]> = pieces.iter().map(AsRef::as_ref).collect();
    runner(Some(thread_count))?.run(py, |control| spread::work(step, key, &pieces, control))
}

#[pyfunction]
pub(crate) fn step_rows(
    py: Python<'_>,
    step: &[u8],
    key: u32,
    pieces: Vec<PyBackedBytes>,
    thread_count: i64,
) -> PyResult<PyTable> {
    let pieces: Vec<&[u8]> = pieces.iter().map(AsRef::as_ref).collect();
    let rows =
        runner(Some(thread_count))?.run(py, |control| spread::rows(step, key, &pieces, control))?;
    let schema = rows.first().ok_or_else(|| internal("no batch"))?.schema();
    PyTable::try_new(rows, schema)
}
