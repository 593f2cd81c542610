//! Where the classes part, for `classes` and `customers` alike.

use profset_core::itemsets::{self, Query};
use profset_core::utility::classes::{self, Basis, Class, Limit, Split};
use serde_json::{Value, json};

use super::advice;
use crate::analysis::options::{Frequency, RowOptions, Shape};
use crate::analysis::refusal::with_better_count;
use crate::analysis::utility::{MinUtility, keep_to_products, limits, summary};
use crate::text::{counted, thousands};
use crate::{Control, Error, Result, Shop, Summary};

/// What the utility threshold is compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ClassBasis {
    /// An itemset's whole utility
    #[default]
    Total,
    /// Its utility in each basket, so that it can be in a high and a low class
    Basket,
}

/// One of the four classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "UPPER")]
pub enum StockClass {
    /// High utility, high frequency
    Huhf,
    /// High utility, low frequency
    Hulf,
    /// Low utility, high frequency
    Luhf,
    /// Low utility, low frequency
    Lulf,
}

/// Where the classes part, and which itemsets they hold.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct SplitOptions {
    /// High utility starts here: an amount, or a percentage of all positive utility [default: chosen]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    pub min_utility: Option<MinUtility>,

    /// Where high frequency starts. Without any threshold, the result is a short list.
    #[command(flatten)]
    pub frequency: Frequency,

    /// What the utility threshold is compared with [default: total]
    #[arg(long)]
    pub basis: Option<ClassBasis>,

    /// Keep only this class; repeat it for several
    #[arg(long, value_name = "CLASS", value_delimiter = ',', ignore_case = true)]
    pub in_class: Vec<StockClass>,

    /// The most items in an itemset of the two rare classes [default: 2 for HULF, 1 for LULF]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_rare_len: Option<u32>,

    /// Which items an itemset holds.
    #[command(flatten)]
    pub shape: Shape,
}

/// A split with its thresholds settled.
pub(crate) struct Plan<'a> {
    shop: &'a Shop,
    options: &'a RowOptions,
    pub split: Split,
    /// The rows that the classes share, unless all are wanted.
    pub top: Option<usize>,
    pub summary: Summary,
}

impl SplitOptions {
    pub(crate) fn plan<'a>(
        &self,
        shop: &'a Shop,
        options: &'a RowOptions,
        control: &Control,
    ) -> Result<Plan<'a>> {
        let baskets = &shop.baskets;
        let given_utility = self.min_utility.map(|least| least.amount(shop));
        let given_count = self.frequency.min_count(baskets.overall().basket_count());
        let is_short = given_utility.is_none() && given_count.is_none();
        let mut summary = summary(shop, given_utility, given_count);
        let mut itemsets = limits(shop, &self.frequency, &self.shape, 1)?;
        if is_short {
            keep_to_products(shop, &mut itemsets, &mut summary);
        }
        let (basis, basis_name, where_earned) = match self.basis.unwrap_or_default() {
            ClassBasis::Total => (Basis::Total, "total", "in all"),
            ClassBasis::Basket => (Basis::Basket, "basket", "in a basket"),
        };
        control.begin("choosing thresholds", 0);
        let min_utility = given_utility
            .unwrap_or_else(|| classes::usual_min_utility(baskets, basis, &itemsets.without));
        let min_count = given_count
            .map_or_else(|| classes::usual_min_count(baskets, &itemsets, control), Ok)?;
        let [hulf, lulf] = [2, 1].map(|usual| self.max_rare_len.unwrap_or(usual) as usize);
        let mut max_lens =
            [usize::MAX, hulf, usize::MAX, lulf].map(|len| len.min(itemsets.max_len));
        for (class, len) in max_lens.iter_mut().enumerate() {
            if !self.in_class.is_empty() && self.in_class.iter().all(|&kept| kept as usize != class)
            {
                *len = 0;
            }
        }
        let top = (is_short || options.top.is_some()).then(|| options.short_list_len());

        let chosen =
            [("min_utility", given_utility.is_none()), ("min_count", given_count.is_none())];
        summary.set("min_utility", min_utility.to_f64()).set("min_count", min_count);
        summary.set("chosen", Value::from_iter(chosen.iter().filter(|c| c.1).map(|c| c.0)));
        summary.set("basis", basis_name).set("top", top);
        summary.set("max_rare_len", json!({"HULF": hulf, "LULF": lulf}));
        let [by_utility, by_count] = chosen.map(|(key, is_chosen)| match is_chosen {
            true => format!(" (chosen from the data; --{} sets it)", key.replace('_', "-")),
            false => String::new(),
        });
        summary.note(format!(
            "High utility is {} of {} or more {where_earned}{by_utility}. High frequency is {} or \
             more{by_count}. HULF is listed up to {} and LULF up to {} (--max-rare-len).",
            shop.utility.name(),
            thousands(min_utility),
            counted(min_count, "basket"),
            counted(hulf, "item"),
            counted(lulf, "item"),
        ));
        let split = Split { basis, min_utility, min_count, max_lens, itemsets };
        Ok(Plan { shop, options, split, top, summary })
    }
}

impl Plan<'_> {
    /// Does `work`, a search for the classes, or refuses it with a threshold that fits.
    pub(crate) fn search<T>(
        &self,
        control: &Control,
        work: impl FnOnce(&Limit) -> Result<T>,
    ) -> Result<T> {
        // A row limit bounds the rows given. The itemsets that are only counted may be more.
        let most = self.options.row_limit().max(RowOptions::default().row_limit());
        let (baskets, limit) = (&self.shop.baskets, Limit::new(most));
        let too_many =
            || Error::TooLarge(format!("the classes hold more than {} itemsets", thousands(most)));
        let frequent = |count, limit| {
            let [huhf, _, luhf, _] = self.split.max_lens;
            let query = Query { max_len: huhf.max(luhf), ..self.split.itemsets.at(count) };
            Ok(query.max_len == 0 || itemsets::count(baskets, &query, limit, control)?.is_some())
        };
        let with_advice = |error| {
            with_better_count(
                error,
                (self.split.min_count, baskets.overall().basket_count()),
                self.options,
                frequent,
            )
        };
        let lists_every_frequent = self.split.max_lens[Class::Luhf as usize] > 0;
        if lists_every_frequent && !frequent(self.split.min_count, most)? {
            return Err(with_advice(too_many()));
        }
        let outcome = work(&limit);
        match outcome.map_err(|error| if limit.is_passed() { too_many() } else { error }) {
            Err(Error::TooLarge(cause)) => Err(Error::TooLarge(format!(
                "{cause}; try higher thresholds, a lower --max-rare-len or --max-len, or --in-class"
            ))),
            outcome => outcome,
        }
    }

    /// The summary, with the size and advice of each class.
    pub(crate) fn into_summary(
        mut self,
        sizes: [u64; 4],
        customers: Option<[usize; 4]>,
    ) -> Summary {
        let mut facts = Vec::new();
        for class in Class::ALL.into_iter().filter(|&class| self.split.max_lens[class as usize] > 0)
        {
            let (name, size, words) = (class.name(), sizes[class as usize], advice::of(class));
            let advice = format!("{} {}", words.stock, words.promotion);
            let mut fact = json!({
                "class": name,
                "name": words.name,
                "itemsets": size,
                "advice": advice,
                "stock": words.stock,
                "promotion": words.promotion,
            });
            let sentence = match customers.map(|all| all[class as usize]) {
                Some(buyers) => {
                    fact["customers"] = buyers.into();
                    format!(
                        "{} of {}. {}",
                        counted(buyers, "buyer"),
                        counted(size, "itemset"),
                        words.promotion
                    )
                }
                None => format!("{}. {advice}", counted(size, "itemset")),
            };
            self.summary.note(format!("{name} ({}): {sentence}", words.name));
            facts.push(fact);
        }
        self.summary.set("classes", facts);
        self.summary
    }

    /// Cuts each class's ranked list to its share of the rows. What one leaves goes to the others.
    pub(crate) fn share_rows<T>(&mut self, lists: &mut [Vec<T>; 4], sizes: [u64; 4]) {
        let Some(top) = self.top.filter(|_| self.options.sort.is_none()) else { return };
        let mut shares = [0; 4];
        let turns = (0..top).take_while(|&rank| lists.iter().any(|list| rank < list.len()));
        let turns = turns.flat_map(|rank| (0..4).map(move |class| (rank, class)));
        let taken = turns.filter(|&(rank, class)| rank < lists[class].len()).take(top);
        taken.for_each(|(_, class)| shares[class] += 1);
        lists.iter_mut().zip(shares).for_each(|(list, share)| list.truncate(share));
        let (shown, all) = (lists.iter().map(Vec::len).sum::<usize>(), sizes.iter().sum::<u64>());
        self.summary.note(((shown as u64) < all).then(|| {
            format!(
                "These are the best {} of {}, shared among the classes. --top gives more, \
                 --in-class one class, and a threshold all.",
                thousands(shown),
                counted(all, "row"),
            )
        }));
    }

    /// The options for rows that have not been [shared](Self::share_rows).
    pub(crate) fn row_options(&self) -> RowOptions {
        RowOptions { top: self.top.map(|top| top as u32), ..self.options.clone() }
    }
}
