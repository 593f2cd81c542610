//! The calls that do the work.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::ValueEnum;
use profset::analysis::rules::{GivenItemsets, Measure};
use profset::sample::SampleOptions;
use profset::write::{Destination, Format};
use profset::{ReadOptions, Request};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{UsageError, internal};
use crate::input::{Source, number_lists};
use crate::keywords;
use crate::running::Runner;
use crate::table::Table;

#[pyclass(frozen, module = "profset._native")]
pub(crate) struct Shop {
    shop: profset::Shop,
    runner: Runner,
}

pub(crate) fn threads(count: Option<i64>) -> PyResult<Option<NonZeroUsize>> {
    let positive = |count: i64| NonZeroUsize::new(count.try_into().ok()?);
    let refusal = || UsageError::new_err("threads must be 1 or more");
    count.map(|count| positive(count).ok_or_else(refusal)).transpose()
}

/// The products and the customers, where they are in memory.
pub(crate) type Tables<'py> = (Option<PyRef<'py, Source>>, Option<PyRef<'py, Source>>);

pub(crate) fn read_options(
    keywords: &Bound<'_, PyDict>,
    tables: Tables<'_>,
) -> PyResult<ReadOptions> {
    Ok(ReadOptions {
        products_table: tables.0.map(|table| table.take_batches()).transpose()?,
        customers_table: tables.1.map(|table| table.take_batches()).transpose()?,
        ..keywords::options("read", keywords)?
    })
}

#[pymethods]
impl Shop {
    #[new]
    fn new(
        py: Python<'_>,
        source: &Source,
        keywords: &Bound<'_, PyDict>,
        tables: Tables<'_>,
        thread_count: Option<i64>,
        quiet: bool,
    ) -> PyResult<Self> {
        let options = read_options(keywords, tables)?;
        let (input, runner) = (source.take()?, Runner { threads: threads(thread_count)?, quiet });
        let shop = runner.run(py, |control| profset::Shop::read(input, &options, control))?;
        Ok(Self { shop, runner })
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
        carts: Option<Vec<Bound<'_, PyAny>>>,
    ) -> PyResult<Table> {
        let mut request = keywords::request(command, keywords)?;
        if let (Request::Recommend(options), Some(carts)) = (&mut request, carts) {
            let carts = carts.iter().map(|cart| keywords::texts("carts", cart));
            options.carts_given = Some(carts.collect::<PyResult<_>>()?);
        }
        let runner = self.runner_on(thread_count)?;
        Ok(Table { table: runner.run(py, |control| self.shop.run(&request, control))?, runner })
    }

    /// Writes the report, and gives its summary as JSON.
    fn report(
        &self,
        py: Python<'_>,
        path: PathBuf,
        keywords: &Bound<'_, PyDict>,
        thread_count: Option<i64>,
    ) -> PyResult<String> {
        let options = keywords::options("report", keywords)?;
        let _thrift = profset_cli::Thrift::for_report(&self.shop);
        let summary = self
            .runner_on(thread_count)?
            .run(py, |control| self.shop.report(&options, &path, control))?;
        serde_json::to_string(&summary).map_err(internal)
    }
}

impl Shop {
    fn runner_on(&self, thread_count: Option<i64>) -> PyResult<Runner> {
        Ok(Runner { threads: threads(thread_count)?.or(self.runner.threads), ..self.runner })
    }
}

/// Writes made-up receipts, and gives their summary as JSON.
#[pyfunction]
pub(crate) fn sample(
    py: Python<'_>,
    path: PathBuf,
    keywords: &Bound<'_, PyDict>,
    thread_count: Option<i64>,
) -> PyResult<String> {
    let options: SampleOptions = keywords::options("sample", keywords)?;
    let summary = Runner { threads: threads(thread_count)?, quiet: false }.run(py, |control| {
        let (format, mut to) = (Format::of_path(&path)?, Destination::file(&path)?);
        let summary = options.write(format, &mut to, control)?;
        to.commit().map(|()| summary)
    })?;
    serde_json::to_string(&summary).map_err(internal)
}

/// The rules among itemsets that were mined before; see [`GivenItemsets::rules`].
#[pyfunction]
pub(crate) fn rules_of_itemsets(
    py: Python<'_>,
    itemsets: &Bound<'_, PyAny>,
    supports: Vec<f64>,
    filter: (String, f64, f64),
    measures: Vec<String>,
) -> PyResult<Table> {
    let measure = |name: &String| Measure::from_str(name, false).map_err(UsageError::new_err);
    let measures = measures.iter().map(measure).collect::<PyResult<Vec<_>>>()?;
    let (by, least, undefined) = (measure(&filter.0)?, filter.1, filter.2);
    let given = GivenItemsets { items: number_lists(itemsets)?.0, supports };
    let keep = |value: Option<f64>| value.unwrap_or(undefined) >= least;
    let runner = Runner::default();
    Ok(Table {
        table: runner.run(py, |control| given.rules(by, keep, &measures, control))?,
        runner,
    })
}
