//! `sample`, `items`, workbooks and the report. tests/test_report.py drives the page in a browser.

#[path = "../common/mod.rs"]
mod common;
mod items;
mod page;
mod sample;
