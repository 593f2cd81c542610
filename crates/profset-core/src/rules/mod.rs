//! Association rules: each splits a frequent itemset into an antecedent and a consequent.

mod cells;
mod counts;
mod instead;
pub(crate) mod jobs;
#[cfg(feature = "oracles")]
pub mod oracle;
mod search;
mod short_list;
mod sound;
mod splits;
mod variety;

pub use cells::Cells;
pub use instead::bought_instead;
pub use jobs::subsets_elsewhere;
pub use search::{RuleSearch, count_here, fits};
pub use short_list::{ShortList, short_list};
pub(crate) use sound::SoundSearch;
pub use splits::{Split, Splitter};
pub use variety::{filled, varied};

use serde::{Deserialize, Serialize};

use crate::itemsets::{Kind, Query};
use crate::spread::Needs;
use crate::{Item, Share};

/// The most items that a query may name. Every subset of them has to be counted.
pub const MAX_NAMED_ITEMS: usize = 12;

/// Which rules are wanted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RuleQuery {
    /// The itemsets to split. Their kind is ignored.
    pub itemsets: Query,
    /// The least confidence.
    pub min_confidence: Share,
    /// The least plain lift.
    pub min_lift: f64,
    /// The greatest plain lift.
    pub max_lift: f64,
    /// Items that the antecedent holds.
    pub antecedent: Vec<Item>,
    /// Items that the consequent holds.
    pub consequent: Vec<Item>,
    /// The most items in the antecedent.
    pub max_antecedent: usize,
    /// The most items in the consequent.
    pub max_consequent: usize,
    /// Leave out a rule if a smaller antecedent gives the same consequent with as much confidence.
    pub non_redundant: bool,
    /// Keep only [sound](crate::chance::Judge::sound) rules.
    pub sound: bool,
}

impl RuleQuery {
    /// Every rule from these itemsets.
    pub fn new(itemsets: Query) -> Self {
        Self {
            itemsets,
            min_confidence: Share::default(),
            min_lift: 0.0,
            max_lift: f64::INFINITY,
            antecedent: Vec::new(),
            consequent: Vec::new(),
            max_antecedent: usize::MAX,
            max_consequent: usize::MAX,
            non_redundant: false,
            sound: false,
        }
    }

    /// The same query at another threshold.
    pub fn at(&self, min_count: u32) -> Self {
        Self { itemsets: self.itemsets.at(min_count), ..self.clone() }
    }

    /// Every item that a rule must hold, ascending.
    pub fn named_items(&self) -> Vec<Item> {
        let mut items =
            [&self.itemsets.containing[..], &self.antecedent, &self.consequent].concat();
        items.sort_unstable();
        items.dedup();
        items
    }

    /// What a group needs to find these rules, and if `is_detailed` to judge and value them.
    pub fn needs(&self, is_detailed: bool) -> Needs {
        Needs::of(&self.mined()).with(is_detailed, is_detailed)
    }

    /// The itemsets to mine. Short ones are among them even where no rule is made of them, for
    /// their counts.
    fn mined(&self) -> Query {
        Query {
            kind: Kind::All,
            min_len: 1,
            max_len: self.max_len(),
            containing: self.named_items(),
            ..self.itemsets.clone()
        }
    }

    fn max_len(&self) -> usize {
        self.itemsets.max_len.min(self.max_antecedent.saturating_add(self.max_consequent))
    }

    fn allows_lift(&self, cells: Cells) -> bool {
        (self.min_lift..=self.max_lift).contains(&cells.lift())
    }
}

/// A rule, with the count that chance would give it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JudgedRule {
    /// Ascending.
    pub antecedent: Vec<Item>,
    /// Ascending.
    pub consequent: Vec<Item>,
    /// The counts.
    pub cells: Cells,
    /// The baskets expected among those of like size.
    pub expected: f64,
}

impl JudgedRule {
    /// The baskets above expectation.
    pub fn excess(&self) -> f64 {
        f64::from(self.cells.both) - self.expected
    }

    /// Both sides, ascending.
    pub fn items(&self) -> Vec<Item> {
        let mut items = [&self.antecedent[..], &self.consequent].concat();
        items.sort_unstable();
        items
    }
}
