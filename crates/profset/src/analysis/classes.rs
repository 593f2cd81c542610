//! What is worth stocking deeply.

use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};

/// The options of `classes`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset classes receipts.csv --in-class HUHF")]
pub struct ClassesOptions {}

impl Analysis for ClassesOptions {
    fn run(&self, _: &Shop, _: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`classes` is not built yet".into()))
    }
}
