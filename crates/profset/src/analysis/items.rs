//! What each product earns, alone and with its baskets.

use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};

/// The options of `items`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset items receipts.csv --sort basket_utility --top 20")]
pub struct ItemsOptions {}

impl Analysis for ItemsOptions {
    fn run(&self, _: &Shop, _: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`items` is not built yet".into()))
    }
}
