//! Every analysis on one page.

use std::path::Path;

use crate::{Control, Error, Result, Shop, Summary};

/// The options of `report`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset report receipts.csv -o report.html")]
pub struct ReportOptions {}

impl Shop {
    /// Writes the report as `.html` or `.xlsx`.
    pub fn report(&self, _: &ReportOptions, _: &Path, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`report` is not built yet".into()))
    }
}
