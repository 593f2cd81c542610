//! Every rule that meets a threshold.

use profset_core::chance::{Chance, Known};
use profset_core::rules::{self, RuleQuery, RuleSearch};
use profset_core::spread::Needs;
use serde::{Deserialize, Serialize};

use super::Measure;
use super::batches::Layout;
use crate::analysis::listing::{List, Listing};
use crate::analysis::options::RowOptions;
use crate::analysis::refusal::with_better_count;
use crate::text::thousands;
use crate::{Control, Error, Result, Rows, Shop};

/// The frequent itemsets that rules may be made from, unless `--max-rows` is higher.
const MAX_ITEMSETS: u64 = 100_000_000;

/// Gives the rules, or refuses them with a threshold that fits.
pub(super) fn rule(
    layout: &Layout<'_>,
    query: &RuleQuery,
    options: &RowOptions,
    rows: &mut Rows<'_>,
    control: &Control,
) -> Result<()> {
    give(layout, query, options, rows, control).map_err(|error| {
        let fits = |count, limit: u64| {
            rules::fits(layout.chance, &query.at(count), (limit, limit.max(1 << 20)), control)
        };
        let counts = (query.itemsets.min_count, layout.shop.baskets.overall().basket_count());
        with_better_count(error, counts, options, fits)
    })
}

fn give(
    layout: &Layout<'_>,
    query: &RuleQuery,
    options: &RowOptions,
    rows: &mut Rows<'_>,
    control: &Control,
) -> Result<()> {
    let (shop, max_itemsets) = (layout.shop, options.row_limit().max(MAX_ITEMSETS));
    let too_many = || {
        let limit = thousands(max_itemsets);
        Error::TooLarge(format!("the rules would come from more than {limit} itemsets"))
    };
    if let Some(site) = shop.site() {
        let is_detailed = query.sound || layout.needs() != [false; 3];
        let known =
            rules::subsets_elsewhere(&shop.baskets, query, max_itemsets, is_detailed, control)?;
        let (known, measures) = (known.ok_or_else(too_many)?, layout.measures.clone());
        let listed = Listed { query: query.clone(), measures, known, is_detailed };
        return site.list(shop, Listing::Rules(listed), options, rows, control);
    }
    let search = RuleSearch::new(layout.chance, query, max_itemsets, control)?;
    let search = search.ok_or_else(too_many)?;
    if search.exceeds(options.row_limit(), control)? {
        return Err(options.too_many_rows());
    }
    layout.stream(&search, best_by(query), options, rows, control)
}

fn best_by(query: &RuleQuery) -> &'static str {
    if query.sound { "excess" } else { "lift" }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Listed {
    query: RuleQuery,
    measures: Vec<Measure>,
    known: Known,
    is_detailed: bool,
}

impl List for Listed {
    fn needs(&self) -> Needs {
        self.query.needs(self.is_detailed)
    }

    fn best_by(&self) -> &'static str {
        best_by(&self.query)
    }

    fn stream(
        &self,
        shop: &Shop,
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        let chance = Chance::knowing(&shop.baskets, &self.known);
        let layout = Layout { shop, chance: &chance, measures: self.measures.clone() };
        give(&layout, &self.query, options, rows, control)
    }

    fn count(&self, shop: &Shop, limit: u64, control: &Control) -> Result<Option<u64>> {
        rules::count_here(&Chance::knowing(&shop.baskets, &self.known), &self.query, limit, control)
    }
}
