//! The four stock classes of Reddy and Reddy (2013), and the customers of each.

mod customers;
mod thresholds;

pub use customers::{Buyer, Buyers, Ranking, buyers};
pub(super) use customers::{Scores, scores};
pub use thresholds::{usual_min_count, usual_min_utility};

use serde::{Deserialize, Serialize};

use super::search::Budget;
use super::top::{Best, keep_best};
use super::{ANY_UTILITY, Earner, Found, Query, Search, Sink, UNREACHABLE, jobs};
use crate::spread::Needs;
use crate::{Baskets, Control, Item, Money, Result, itemsets};

/// High or low utility, and high or low frequency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// Earns much and sells often.
    Huhf,
    /// Earns much and sells seldom.
    Hulf,
    /// Earns little and sells often.
    Luhf,
    /// Earns little and sells seldom.
    Lulf,
}

impl Class {
    /// In the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Huhf, Self::Hulf, Self::Luhf, Self::Lulf];

    /// `HUHF` and so on.
    pub fn name(self) -> &'static str {
        ["HUHF", "HULF", "LUHF", "LULF"][self as usize]
    }
}

/// What the utility threshold is compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Basis {
    /// An itemset's whole utility.
    #[default]
    Total,
    /// Its utility in each basket. It can then be in a high and a low class at once.
    Basket,
}

/// Where the classes part.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Split {
    /// What `min_utility` is compared with.
    pub basis: Basis,
    /// High utility starts here.
    pub min_utility: Money,
    /// High frequency starts here.
    pub min_count: u32,
    /// The most items in an itemset of each class; 0 leaves the class out.
    pub max_lens: [usize; 4],
    /// The itemsets that take part, at any count.
    pub itemsets: itemsets::Query,
}

impl Split {
    /// A search for a [`Classifier`].
    pub fn search<'a>(&self, baskets: &'a Baskets, control: &Control) -> Result<Search<'a>> {
        Search::new(baskets, &self.query(), control)
    }

    /// What a group needs for that search.
    pub fn needs(&self) -> Needs {
        self.query().needs()
    }

    fn query(&self) -> Query {
        let ([huhf, hulf, luhf, lulf], itemsets) = (self.max_lens, &self.itemsets);
        let max_len = itemsets.max_len.min(huhf.max(hulf).max(luhf).max(lulf));
        let min_count = if hulf.max(lulf) < itemsets.min_len { self.min_count } else { 1 };
        Query::new(ANY_UTILITY, itemsets::Query { max_len, ..itemsets.at(min_count) })
    }

    /// The items to classify, if their totals are all that it takes.
    fn single_items(&self, baskets: &Baskets) -> Option<Vec<Item>> {
        let wanted = self.query().itemsets;
        let plain = itemsets::Query {
            max_len: 1,
            without: wanted.without.clone(),
            ..itemsets::Query::frequent(wanted.min_count)
        };
        (self.basis == Basis::Total && wanted == plain).then(|| {
            let mut counts = baskets.overall().item_counts().to_vec();
            wanted.without.iter().for_each(|&item| counts[item as usize] = 0);
            (0..).zip(counts).filter(|it| it.1 >= wanted.min_count.max(1)).map(|it| it.0).collect()
        })
    }

    /// The least utility with which an itemset, or a superset, can be in a class.
    #[inline]
    fn bar(&self, len: usize, count: u32) -> Money {
        let [huhf, hulf, luhf, lulf] = self.max_lens;
        let (high, low) = match count >= self.min_count {
            true => (huhf.max(hulf), luhf.max(lulf)),
            false => (hulf, lulf),
        };
        match self.basis {
            _ if len > high.max(low) => UNREACHABLE,
            Basis::Total if len > low => self.min_utility,
            _ => ANY_UTILITY,
        }
    }

    /// The classes that an itemset is listed in.
    #[inline]
    fn classes(&self, found: &Found<'_>) -> impl Iterator<Item = Class> {
        let high = match self.basis {
            Basis::Total if found.utility >= self.min_utility => found.count,
            Basis::Total => 0,
            Basis::Basket => {
                found.holders.iter().filter(|held| held.utility >= self.min_utility).count() as u32
            }
        };
        let sides =
            [(high, Class::Huhf, Class::Hulf), (found.count - high, Class::Luhf, Class::Lulf)];
        (sides.into_iter())
            .filter(|&(count, ..)| count > 0)
            .map(|(count, often, seldom)| if count >= self.min_count { often } else { seldom })
            .filter(|&class| found.items.len() <= self.max_lens[class as usize])
    }
}

/// Takes itemsets with their classes.
pub trait Members {
    /// Takes an itemset of one class.
    fn member(&mut self, class: Class, found: Found<'_>) -> Result<()>;
}

/// Sorts what a [search](Split::search) finds into classes.
pub struct Classifier<'a, M> {
    split: &'a Split,
    limit: &'a Limit,
    unshared: u64,
    /// The itemsets of each class so far.
    pub sizes: [u64; 4],
    /// Where they go.
    pub members: M,
}

impl<'a, M> Classifier<'a, M> {
    /// A classifier that fails once all that share `limit` have passed it together.
    pub fn new(split: &'a Split, limit: &'a Limit, members: M) -> Self {
        Self { split, limit, unshared: 0, sizes: [0; 4], members }
    }
}

impl<M: Members> Sink for Classifier<'_, M> {
    const BY_BASKET: bool = true;

    #[inline]
    fn itemset(&mut self, found: Found<'_>) -> Result<()> {
        self.split.classes(&found).try_for_each(|class| {
            self.sizes[class as usize] += 1;
            self.unshared += 1;
            self.members.member(class, found)
        })
    }

    #[inline]
    fn bar(&self, len: usize, count: u32) -> Money {
        self.split.bar(len, count)
    }

    fn spend(&mut self, _: u64) -> Result<()> {
        self.limit.0.spend(std::mem::take(&mut self.unshared))
    }
}

/// The most itemsets that the classes may hold together.
pub struct Limit(Budget);

impl Limit {
    /// A limit of which nothing is used yet.
    pub fn new(itemsets: u64) -> Self {
        Self(Budget::new(itemsets))
    }

    /// Whether a search failed for passing it.
    pub fn is_passed(&self) -> bool {
        self.0.is_passed()
    }

    /// Runs a search with a limit of its own, and gives `None` if it fails for passing that.
    pub fn within<T>(itemsets: u64, search: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        let limit = Self::new(itemsets);
        let outcome = search(&limit);
        if limit.is_passed() { Ok(None) } else { outcome.map(Some) }
    }

    /// Uses up the classes that were found elsewhere, where `None` is too many.
    fn admit(&self, sizes: Option<[u64; 4]>) -> Result<[u64; 4]> {
        self.0.allow(sizes.map_or(u64::MAX, |sizes| sizes.iter().sum()))?;
        Ok(sizes.unwrap_or_default())
    }
}

/// Runs a whole search, and returns the size of each class and each thread's members.
fn classify<M: Members + Send>(
    baskets: &Baskets,
    (split, limit): (&Split, &Limit),
    members: impl Fn() -> M + Sync,
    control: &Control,
) -> Result<([u64; 4], Vec<M>)> {
    let search = split.search(baskets, control)?;
    let all = search.run_all(|| Classifier::new(split, limit, members()), control)?;
    let sizes = std::array::from_fn(|class| all.iter().map(|one| one.sizes[class]).sum());
    Ok((sizes, all.into_iter().map(|one| one.members).collect()))
}

/// The size of each class, and its `len` best earners.
pub fn best_of_each(
    baskets: &Baskets,
    split: &Split,
    limit: &Limit,
    len: usize,
    control: &Control,
) -> Result<([u64; 4], [Vec<Earner>; 4])> {
    let members = || Class::ALL.map(|_| Best::new(len));
    if let Some(items) = split.single_items(baskets) {
        let (counts, utilities) =
            (baskets.overall().item_counts(), baskets.overall().item_utilities());
        let mut all = Classifier::new(split, limit, members());
        for item in items {
            let (count, utility) = (counts[item as usize], utilities[item as usize]);
            all.itemset(Found { items: &[item], count, utility, holders: &[] })?;
        }
        all.spend(0)?;
        return Ok((all.sizes, all.members.map(Best::into_vec)));
    }
    if baskets.is_elsewhere() {
        let job = jobs::BestOfEach { split: split.clone(), limit: limit.0.limit(), len };
        let (sizes, lists) = baskets.ask(&job, control)?.unzip();
        return Ok((limit.admit(sizes)?, lists.unwrap_or_default().map(|list| list.0)));
    }
    let (sizes, threads) = classify(baskets, (split, limit), members, control)?;
    let mut lists: [Vec<Earner>; 4] = Default::default();
    for best in threads {
        lists.iter_mut().zip(best).for_each(|(list, best)| list.extend(best.into_vec()));
    }
    lists.iter_mut().for_each(|list| keep_best(list, len));
    Ok((sizes, lists))
}

impl Members for [Best; 4] {
    #[inline]
    fn member(&mut self, class: Class, found: Found<'_>) -> Result<()> {
        self[class as usize].offer(found);
        Ok(())
    }
}
