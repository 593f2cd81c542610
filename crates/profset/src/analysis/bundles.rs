//! What should be offered with what.

use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};

/// The options of `bundles`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset bundles receipts.csv --top 20")]
pub struct BundlesOptions {}

impl Analysis for BundlesOptions {
    fn run(&self, _: &Shop, _: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`bundles` is not built yet".into()))
    }
}
