//! Who buys each stock class.

use profset_core::utility::classes::{self, Buyers, Class, Ranking};

use super::classes::SplitOptions;
use super::options::{RowOptions, need_customers};
use crate::table::{batch, columns};
use crate::{Analysis, Control, Result, Rows, Shop, Summary};

/// What puts a customer first within a class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum RankBy {
    /// How many of the class's itemsets they bought, each within one basket
    #[default]
    Itemsets,
    /// The utility of all their baskets
    Utility,
}

/// The options of `customers`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Examples:\n  profset customers receipts.csv\n  \
    profset customers receipts.csv --in-class HULF --top 500 -o campaign.csv")]
pub struct CustomersOptions {
    /// Where the classes part.
    #[command(flatten)]
    pub split: SplitOptions,

    /// What puts a customer first; the other breaks ties [default: itemsets]
    #[arg(long)]
    pub rank_by: Option<RankBy>,

    /// Which rows to give. The classes share `--top` evenly, unless the rows are sorted.
    #[command(flatten)]
    pub rows: RowOptions,
}

impl Analysis for CustomersOptions {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        need_customers(shop, "`customers`")?;
        let mut plan = self.split.plan(shop, &self.rows, control)?;
        let by_utility = self.rank_by == Some(RankBy::Utility);
        let len = plan.top.filter(|_| self.rows.sort.is_none()).unwrap_or(usize::MAX);
        let ranking = Ranking { by_utility, len };
        let (sizes, Buyers { counts: buyers, mut lists }) = plan.search(control, |limit| {
            classes::buyers(&shop.baskets, &plan.split, limit, ranking, control)
        })?;
        let ids = shop.customer_ids(lists.iter_mut().flatten().map(|it| &mut it.customer))?;
        lists.iter_mut().for_each(|list| ranking.apply(list));
        plan.share_rows(&mut lists, buyers.map(|len| len as u64));

        let ranked = || {
            let lists = Class::ALL.into_iter().zip(&lists);
            lists.flat_map(|(class, list)| (1..).zip(list).map(move |(rank, b)| (class, rank, b)))
        };
        let mut all = vec![
            columns::texts("class", Vec::from_iter(ranked().map(|row| row.0.name()))),
            columns::counts("rank", ranked().map(|row| row.1)),
        ];
        all.push(columns::labels("customer", &ids, ranked().map(|row| Some(row.2.customer)))?);
        all.push(columns::counts("itemsets", ranked().map(|row| row.2.itemsets)));
        all.push(columns::amounts("utility", ranked().map(|row| row.2.utility)));
        rows.put(batch(all)?, &plan.row_options())?;

        plan.summary.set("rank_by", if by_utility { "utility" } else { "itemsets" });
        plan.summary.note(format!(
            "`itemsets` counts those of the class that a customer bought within one basket, and \
             `utility` is the {} of all their baskets. A customer can be in several classes.",
            shop.utility.name()
        ));
        Ok(plan.into_summary(sizes, Some(buyers)))
    }
}
