//! Results that list everything past a threshold. They can be of any size, so where the baskets
//! are spread, the rows are made there too.

use profset_core::spread::Needs;
use serde::{Deserialize, Serialize};

use super::options::RowOptions;
use super::{classes, itemsets, rules, sequences, utility};
use crate::{Control, Result, Rows, Shop};

/// All that a group has to know to give its share of a result.
pub(crate) trait List: Sync {
    fn needs(&self) -> Needs;

    /// The column that puts the best rows first.
    fn best_by(&self) -> &'static str;

    /// Gives the rows that the baskets here have.
    fn stream(
        &self,
        shop: &Shop,
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()>;

    /// The number of those rows, or `None` past `limit`.
    fn count(&self, shop: &Shop, limit: u64, control: &Control) -> Result<Option<u64>>;
}

/// Any [`List`].
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Listing {
    Itemsets(itemsets::Listed),
    Rules(rules::Listed),
    Utility(utility::Listed),
    Classes(classes::Listed),
    Sequences(sequences::Listed),
}

impl Listing {
    pub fn list(&self) -> &dyn List {
        match self {
            Self::Itemsets(list) => list,
            Self::Rules(list) => list,
            Self::Utility(list) => list,
            Self::Classes(list) => list,
            Self::Sequences(list) => list,
        }
    }
}
