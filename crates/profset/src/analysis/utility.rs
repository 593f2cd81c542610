//! Which combinations earn most.

use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};

/// The options of `utility`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset utility receipts.csv --min-utility 0.5%")]
pub struct UtilityOptions {}

impl Analysis for UtilityOptions {
    fn run(&self, _: &Shop, _: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`utility` is not built yet".into()))
    }
}
