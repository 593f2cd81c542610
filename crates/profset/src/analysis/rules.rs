//! What leads to what.

use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};

/// The options of `rules`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(
    after_help = "Example:\n  profset rules receipts.csv --min-count 30 --min-confidence 0.5"
)]
pub struct RulesOptions {}

impl Analysis for RulesOptions {
    fn run(&self, _: &Shop, _: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`rules` is not built yet".into()))
    }
}
