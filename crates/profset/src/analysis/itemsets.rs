//! What is bought together.

use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};

/// The options of `itemsets`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset itemsets receipts.csv --min-support 1% --kind closed")]
pub struct ItemsetsOptions {}

impl Analysis for ItemsetsOptions {
    fn run(&self, _: &Shop, _: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`itemsets` is not built yet".into()))
    }
}
