//! What is worth stocking deeply.

mod advice;
mod split;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrow_array::RecordBatch;
use profset_core::spread::Needs;
use profset_core::utility::classes::{self, Class, Classifier, Limit, Members, Split};
use profset_core::utility::{Found, Miner};
use profset_core::{Item, Lists};
use serde::{Deserialize, Serialize};

use super::listing::{List, Listing};
use super::options::RowOptions;
use crate::table::{BATCH_ROWS, EmitBatch, Stream, batch, columns};
use crate::{Analysis, Control, Money, Result, Rows, Shop, Summary};
pub use split::{ClassBasis, SplitOptions, StockClass};

const BEST_BY: &str = "utility";

/// The options of `classes`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Examples:\n  profset classes receipts.csv\n  \
    profset classes receipts.csv --min-utility 500 --min-count 30 --in-class HULF")]
pub struct ClassesOptions {
    /// Where the classes part.
    #[command(flatten)]
    pub split: SplitOptions,

    /// Which rows to give. The classes share `--top` evenly, unless the rows are sorted.
    #[command(flatten)]
    pub rows: RowOptions,
}

impl Analysis for ClassesOptions {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        let mut plan = self.split.plan(shop, &self.rows, control)?;
        let Some(top) = plan.top.filter(|_| self.rows.sort.is_none()) else {
            let sizes = plan.search(control, |limit| {
                stream(shop, (&plan.split, limit), &plan.row_options(), rows, control)
            })?;
            return Ok(plan.into_summary(sizes, None));
        };
        let (sizes, mut lists) = plan.search(control, |limit| {
            classes::best_of_each(&shop.baskets, &plan.split, limit, top, control)
        })?;
        plan.share_rows(&mut lists, sizes);
        let mut builder = Builder::default();
        for (class, list) in Class::ALL.into_iter().zip(lists) {
            list.iter().for_each(|set| builder.push(class, &set.items, set.count, set.utility));
        }
        rows.put(builder.into_batch(shop)?, &self.rows)?;
        Ok(plan.into_summary(sizes, None))
    }
}

/// Gives every member of the classes, and returns their sizes.
fn stream(
    shop: &Shop,
    (split, limit): (&Split, &Limit),
    options: &RowOptions,
    rows: &mut Rows<'_>,
    control: &Control,
) -> Result<[u64; 4]> {
    if let Some(site) = shop.site() {
        let (sizes, _) = classes::best_of_each(&shop.baskets, split, limit, 0, control)?;
        let listing = Listing::Classes(Listed { split: split.clone() });
        return site.list(shop, listing, options, rows, control).map(|()| sizes);
    }
    let search = split.search(&shop.baskets, control)?;
    let sizes: [AtomicU64; 4] = Default::default();
    let empty = Builder::default().into_batch(shop)?;
    let stream = Stream { empty, best_by: BEST_BY, options, parts: search.parts() };
    let run = |miner: &mut Miner<'_>, part, emit: &mut EmitBatch<'_>| {
        let batcher = Batcher { shop, builder: Builder::default(), emit };
        let mut classifier = Classifier::new(split, limit, batcher);
        miner.run(part, &mut classifier, control)?;
        for (size, more) in sizes.iter().zip(classifier.sizes) {
            size.fetch_add(more, Relaxed);
        }
        classifier.members.flush()
    };
    rows.stream(stream, || search.miner(), run)?;
    Ok(sizes.map(AtomicU64::into_inner))
}

struct Batcher<'a, 'b> {
    shop: &'a Shop,
    builder: Builder,
    emit: &'a mut EmitBatch<'b>,
}

impl Batcher<'_, '_> {
    fn flush(&mut self) -> Result<()> {
        (self.emit)(std::mem::take(&mut self.builder).into_batch(self.shop)?)
    }
}

impl Members for Batcher<'_, '_> {
    fn member(&mut self, class: Class, found: Found<'_>) -> Result<()> {
        self.builder.push(class, found.items, found.count, found.utility);
        if self.builder.rows.len() < BATCH_ROWS { Ok(()) } else { self.flush() }
    }
}

#[derive(Default)]
struct Builder {
    items: Lists<Item>,
    rows: Vec<(Class, Money, u32)>,
}

impl Builder {
    fn push(&mut self, class: Class, items: &[Item], count: u32, utility: Money) {
        self.items.push(items.iter().copied()).sort_unstable();
        self.rows.push((class, utility, count));
    }

    fn into_batch(self, shop: &Shop) -> Result<RecordBatch> {
        let mut all = columns::itemsets("items", &shop.catalog, &self.items)?;
        all.extend([
            columns::texts("class", self.rows.iter().map(|row| row.0.name())),
            columns::amounts("utility", self.rows.iter().map(|row| row.1)),
            columns::counts("count", self.rows.iter().map(|row| row.2)),
        ]);
        batch(all)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Listed {
    split: Split,
}

impl List for Listed {
    fn needs(&self) -> Needs {
        self.split.needs()
    }

    fn best_by(&self) -> &'static str {
        BEST_BY
    }

    fn stream(
        &self,
        shop: &Shop,
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        stream(shop, (&self.split, &Limit::new(u64::MAX)), options, rows, control).map(drop)
    }

    fn count(&self, shop: &Shop, limit: u64, control: &Control) -> Result<Option<u64>> {
        let search =
            |limit: &_| classes::best_of_each(&shop.baskets, &self.split, limit, 0, control);
        Ok(Limit::within(limit, search)?.map(|(sizes, _)| sizes.iter().sum()))
    }
}
