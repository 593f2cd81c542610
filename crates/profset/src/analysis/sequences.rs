//! What is bought later.

use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};

/// The options of `sequences`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset sequences receipts.csv --max-gap 30d")]
pub struct SequencesOptions {}

impl Analysis for SequencesOptions {
    fn run(&self, _: &Shop, _: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`sequences` is not built yet".into()))
    }
}
