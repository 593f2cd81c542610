//! How many products to carry.

use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};

/// The options of `curve`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset curve receipts.csv --handling-cost 40")]
pub struct CurveOptions {}

impl Analysis for CurveOptions {
    fn run(&self, _: &Shop, _: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`curve` is not built yet".into()))
    }
}
