//! What to offer next, for a cart or a customer.

use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};

/// The options of `recommend`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset recommend receipts.csv --for-customers --top 3")]
pub struct RecommendOptions {
    /// Carts that a program gives, as ids or names.
    #[arg(skip)]
    pub carts_given: Option<Vec<Vec<String>>>,
}

impl Analysis for RecommendOptions {
    fn run(&self, _: &Shop, _: &mut Rows<'_>, _: &Control) -> Result<Summary> {
        Err(Error::Usage("`recommend` is not built yet".into()))
    }
}
