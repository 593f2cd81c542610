//! A listing from groups. A short one is brought here and put in order; a long one stays there.

use arrow_array::new_empty_array;
use arrow_schema::DataType;
use profset_core::Baskets;
use profset_core::spread::{Merge, decoded};
use serde::{Deserialize, Serialize};

use super::Site;
use super::step::{Merger, Step};
use crate::analysis::listing::Listing;
use crate::read::Layout;
use crate::shop::Reading;
use crate::table::{Order, RowOptions, SORTED_UP_TO, Stream, wire};
use crate::{
    Analysis, Catalog, Control, Error, Money, Result, Rows, Shop, Summary, Table, UtilityKind,
};

impl Site {
    /// Gives the rows of a listing of `shop`, whose baskets are at this site.
    pub fn list(
        &self,
        shop: &Shop,
        listing: Listing,
        options: &RowOptions,
        rows: &mut Rows<'_>,
        control: &Control,
    ) -> Result<()> {
        let (needs, best_by) = (listing.list().needs(), listing.list().best_by());
        let commission = Commission::new(shop, listing, options.clone())?;
        // A trial on no baskets gives the columns, and refuses a wrong option before any job.
        let nothing = commission.shop(self.outline.baskets(Vec::new(), None, None)?)?;
        let empty = commission.rows(&nothing, options, control)?.batches()[0].clone();

        let (groups, source) = self.groups(needs)?;
        let previews =
            self.steps.work(&groups, &Step::Preview(source.clone(), commission.clone()))?;
        let merger = Merger::Previews { keeps_rows: options.top.is_some() };
        let previews = self.steps.gather(previews, self.part_count(), &merger)?;
        let Preview { count, batches } = decoded(&merger.merged(&previews)?)?;
        let count = count.filter(|&count| count <= options.row_limit() || options.top.is_some());
        let count = count.ok_or_else(|| options.too_many_rows())?;
        if let Some(batches) = batches {
            let options = &RowOptions { max_rows: Some(u64::MAX), ..options.clone() };
            let stream = Stream { empty: empty.clone(), best_by, options, parts: batches.len() };
            return rows.stream(
                stream,
                || (),
                |(), at, emit| emit(wire::unpacked_rows(&batches[at], &empty)?),
            );
        }
        let sort = options.sort.as_deref().map(|name| Order::by(name, empty.schema_ref()));
        let sort = sort.transpose()?.map(|order| (order.column, order.options.descending));
        self.steps.0.give_rows(&groups, Step::Rows(source, commission).bytes()?, sort)?;
        rows.put_elsewhere(&empty, count)
    }
}

/// A listing, with what a worker needs of the shop to make its rows.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Commission {
    listing: Listing,
    options: RowOptions,
    /// The items' ids, and their names if they have any.
    labels: Vec<u8>,
    has_customers: bool,
    utility: UtilityKind,
    dated: bool,
}

impl Commission {
    fn new(shop: &Shop, listing: Listing, options: RowOptions) -> Result<Self> {
        let Shop { catalog, customers, utility, dated, .. } = shop;
        let labels =
            wire::packed_columns([catalog.ids.clone()].into_iter().chain(catalog.names.clone()))?;
        let (has_customers, utility, dated) = (customers.is_some(), *utility, *dated);
        Ok(Self { listing, options, labels, has_customers, utility, dated })
    }

    fn shop(&self, baskets: Baskets) -> Result<Shop> {
        let mut labels = wire::unpacked_columns(&self.labels)?;
        let (ids, names) = (labels.remove(0), labels.pop());
        Ok(Shop {
            baskets,
            catalog: Catalog { ids, names, categories: None, quantities: vec![], fees: vec![] },
            customers: self.has_customers.then(|| new_empty_array(&DataType::Null)),
            utility: self.utility,
            dated: self.dated,
            reading: Reading::new(Layout::Lines, 0, Money::ZERO, Default::default()),
            learnt: Default::default(),
        })
    }

    fn rows(&self, shop: &Shop, options: &RowOptions, control: &Control) -> Result<Table> {
        struct Streamed<'a>(&'a Listing, &'a RowOptions);
        impl Analysis for Streamed<'_> {
            fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
                self.0.list().stream(shop, self.1, rows, control).map(|()| Summary::default())
            }
        }
        shop.run(&Streamed(&self.listing, options), control)
    }

    /// All of a group's rows.
    pub fn all_rows(&self, group: Baskets, control: &Control) -> Result<Table> {
        let options = RowOptions { max_rows: Some(u64::MAX), ..RowOptions::default() };
        self.rows(&self.shop(group)?, &options, control)
    }

    /// A group's best rows or, without `--top`, all of them if they are few.
    pub fn preview(&self, group: Baskets, control: &Control) -> Result<Preview> {
        let (shop, limit) = (self.shop(group)?, self.options.row_limit());
        let most = if self.options.top.is_some() { limit } else { limit.min(SORTED_UP_TO as u64) };
        match self.rows(
            &shop,
            &RowOptions { max_rows: Some(most), ..self.options.clone() },
            control,
        ) {
            Ok(table) => {
                let batches =
                    table.batches().iter().map(wire::packed_rows).collect::<Result<_>>()?;
                Ok(Preview { count: Some(table.len() as u64), batches: Some(batches) })
            }
            Err(Error::TooLarge(_)) if self.options.top.is_none() => Ok(Preview {
                count: self.listing.list().count(&shop, limit, control)?,
                batches: None,
            }),
            Err(error) => Err(error),
        }
    }
}

/// How many rows some groups have, unless they pass the limit, and the rows if they are few.
#[derive(Serialize, Deserialize)]
pub(super) struct Preview {
    count: Option<u64>,
    batches: Option<Vec<Vec<u8>>>,
}

impl Preview {
    pub fn absorb(&mut self, other: Self, keeps_rows: bool) {
        self.count.merge(other.count);
        let is_few = keeps_rows || self.count.is_some_and(|count| count <= SORTED_UP_TO as u64);
        let both = self.batches.take().zip(other.batches).filter(|_| is_few);
        self.batches = both.map(|(own, other)| own.into_iter().chain(other).collect());
    }
}
