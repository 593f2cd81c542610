//! What differs between stores, segments or periods, and whether a promotion paid.

use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};

/// The options of `compare`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset compare receipts.csv --by store")]
pub struct CompareOptions {}

impl Analysis for CompareOptions {
    fn run(&self, _: &Shop, _: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`compare` is not built yet".into()))
    }
}
