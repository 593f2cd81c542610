//! The native part of the Python package: conversions, exceptions and releasing the GIL. The typed
//! API around it is in python/profset.

mod errors;
mod input;
mod keywords;
mod labels;
mod running;
mod shop;
mod spread;
mod table;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: profset_cli::Allocator = profset_cli::Allocator;

/// Runs the command line and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, args: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| profset_cli::run(args))
}

/// Text with its control characters spelled out.
#[pyfunction]
fn printable(text: &str) -> String {
    profset::printable(text).into()
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::input::Source;
    #[pymodule_export]
    use super::keywords::describe;
    #[pymodule_export]
    use super::shop::{Shop, rules_of_itemsets, sample};
    #[pymodule_export]
    use super::spread::{SpreadShop, step_rows, step_scan, step_work};
    #[pymodule_export]
    use super::table::Table;
    #[pymodule_export]
    use super::{main, printable};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
