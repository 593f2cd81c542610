//! The searches for itemsets that a group can do by itself.

use serde::{Deserialize, Serialize};

use super::{Family, Itemsets, Query, Scratch, Search};
use crate::spread::{All, Job, Merge, Needs};
use crate::{Baskets, Control, Error, Item, Result};

#[derive(Serialize, Deserialize)]
pub(crate) struct Count {
    pub query: Query,
    pub limit: u128,
}

impl Job for Count {
    type Answer = Option<u128>;

    fn needs(&self) -> Option<Needs> {
        Some(Needs::of(&self.query))
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        Search::new(baskets, &self.query, control)?.count(self.limit, control)
    }

    fn trim(&self, count: &mut Self::Answer) {
        count.take_if(|count| *count > self.limit);
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Collect {
    pub query: Query,
    pub limit: u64,
}

impl Job for Collect {
    type Answer = Option<Itemsets>;

    fn needs(&self) -> Option<Needs> {
        Some(Needs::of(&self.query))
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        super::collect(baskets, &self.query, self.limit, control)
    }

    fn trim(&self, found: &mut Self::Answer) {
        found.take_if(|found| found.counts.len() as u64 > self.limit);
    }
}

impl Merge for Itemsets {
    fn merge(&mut self, other: Self) {
        self.items.append(&other.items);
        self.counts.extend(other.counts);
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FirstFound {
    pub query: Query,
    pub len: usize,
    pub max_count: u32,
}

impl Job for FirstFound {
    type Answer = All<(Vec<Item>, u32)>;

    fn needs(&self) -> Option<Needs> {
        Some(Needs::of(&self.query))
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        let mut found = Vec::new();
        let mut sink = |family: Family<'_>| {
            if family.count > self.max_count {
                return Ok(());
            }
            family.for_each(&mut Vec::new(), &mut |items| {
                found.push((items.to_vec(), family.count));
                if found.len() < self.len { Ok(()) } else { Err(Error::Cancelled) }
            })
        };
        let search = Search::new(baskets, &self.query, control)?;
        let mut scratch = Scratch::default();
        let _full = (0..search.parts())
            .try_for_each(|part| search.run(part, &mut scratch, &mut sink, control));
        control.check().map(|()| All(found))
    }

    fn trim(&self, All(found): &mut Self::Answer) {
        found.sort_unstable();
        found.truncate(self.len);
    }
}
