//! Made-up receipts with known patterns.

use crate::write::{Destination, Format};
use crate::{Control, Error, Result, Summary};

/// The options of `sample`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset sample --lines 100000 -o receipts.csv")]
pub struct SampleOptions {}

impl SampleOptions {
    /// Writes the receipts.
    pub fn write(&self, _: Format, _: &mut Destination, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`sample` is not built yet".into()))
    }
}
