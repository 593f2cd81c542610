//! Options that mean the same in every analysis that has them.

use clap::ValueEnum;
use profset_core::Item;

use crate::{Error, Result, Share, Shop};

pub use crate::table::RowOptions;

/// How often a pattern must occur.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Frequency {
    /// Keep patterns in at least this share of the baskets, such as 0.01 or 1%
    #[arg(long, value_name = "SHARE", conflicts_with = "min_count")]
    pub min_support: Option<Share>,

    /// Keep patterns in at least this many baskets
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub min_count: Option<u32>,

    /// Keep patterns bought by at least this many different customers
    #[arg(long, value_name = "N")]
    pub min_customers: Option<u32>,
}

impl Frequency {
    /// The least count out of `total`, if the user gave a threshold. It is at least 1.
    pub(crate) fn min_count(&self, total: usize) -> Option<u32> {
        let by_share = self.min_support.map(|share| share.least_part_of(total as u64) as u32);
        by_share.max(self.min_count).map(|count| count.max(1))
    }

    /// The fewest customers, or 0.
    pub(crate) fn min_customers(&self, shop: &Shop) -> Result<u32> {
        self.min_customers
            .map_or(Ok(0), |least| need_customers(shop, "--min-customers").map(|()| least))
    }
}

/// Fails, for `purpose`, unless the data has customers.
pub(crate) fn need_customers(shop: &Shop, purpose: &str) -> Result<()> {
    match shop.customers {
        Some(_) => Ok(()),
        None => {
            Err(Error::Input(format!("{purpose} needs a customer column; name it with --customer")))
        }
    }
}

/// Which items a pattern holds, and how many.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Shape {
    /// Keep patterns of at least this many items
    #[arg(long, value_name = "N")]
    pub min_len: Option<usize>,

    /// Keep patterns of at most this many items
    #[arg(long, value_name = "N")]
    pub max_len: Option<usize>,

    /// Keep patterns that hold this item, by id or name; repeat it to require several
    #[arg(long, value_name = "ITEM")]
    pub containing: Vec<String>,
}

impl Shape {
    /// The least and greatest length, where the least is `usual_min` unless the user says.
    pub(crate) fn lengths(&self, usual_min: usize) -> Result<(usize, usize)> {
        let max = self.max_len.unwrap_or(usize::MAX);
        let min = self.min_len.unwrap_or(usual_min.min(max)).max(1);
        if min > max {
            return Err(Error::Usage(format!("--max-len is {max}, and must be at least {min}")));
        }
        Ok((min, max))
    }

    /// The items that a pattern must hold, ascending.
    pub(crate) fn required(&self, shop: &Shop) -> Result<Vec<Item>> {
        shop.catalog.find_all(&self.containing)
    }
}

/// The measures that were asked for or are sorted by, once each and in the order of their definition.
pub(crate) fn wanted_measures<M: ValueEnum + PartialEq>(asked: &[M], sort: Option<&str>) -> Vec<M> {
    let sort = sort.and_then(|name| M::from_str(name, true).ok());
    let is_wanted = |measure: &&M| asked.contains(measure) || sort.as_ref() == Some(measure);
    M::value_variants().iter().filter(is_wanted).cloned().collect()
}
