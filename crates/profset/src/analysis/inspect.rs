//! Show how the input was read, and reconcile its total.

use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};

/// The options of `inspect`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset inspect receipts.csv --save shop.toml")]
pub struct InspectOptions {}

impl Analysis for InspectOptions {
    fn run(&self, _: &Shop, _: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`inspect` is not built yet".into()))
    }
}
