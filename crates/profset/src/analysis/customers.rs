//! Who buys each stock class.

use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};

/// The options of `customers`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset customers receipts.csv -o campaign.xlsx")]
pub struct CustomersOptions {}

impl Analysis for CustomersOptions {
    fn run(&self, _: &Shop, _: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`customers` is not built yet".into()))
    }
}
