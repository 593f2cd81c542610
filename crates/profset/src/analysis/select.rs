//! Which products go in the leaflet, the display or the range.

use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};

/// The options of `select`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset select receipts.csv --per-category 1")]
pub struct SelectOptions {}

impl Analysis for SelectOptions {
    fn run(&self, _: &Shop, _: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`select` is not built yet".into()))
    }
}
