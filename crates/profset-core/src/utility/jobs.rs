//! The searches by utility that a group can do by itself.

use serde::{Deserialize, Serialize};

use super::bundles::Lattice;
use super::classes::{self, Limit, Ranking, Split};
use super::top::keep_best;
use super::{Earner, Query, Search};
use crate::spread::{All, Job, Needs};
use crate::{Baskets, Control, Customer, Result};

#[derive(Serialize, Deserialize)]
pub(crate) struct Count {
    pub query: Query,
    pub limit: u64,
    pub steps: u64,
}

impl Job for Count {
    type Answer = Option<u64>;

    fn needs(&self) -> Option<Needs> {
        Some(self.query.needs())
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        Search::new(baskets, &self.query, control)?.count(self.limit, self.steps, control)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Top {
    pub query: Query,
    pub len: usize,
    pub steps: u64,
}

impl Job for Top {
    type Answer = Option<All<Earner>>;

    fn needs(&self) -> Option<Needs> {
        Some(self.query.needs())
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        Ok(super::top(baskets, &self.query, self.len, self.steps, control)?.map(All))
    }

    fn trim(&self, best: &mut Self::Answer) {
        best.iter_mut().for_each(|All(list)| keep_best(list, self.len));
    }
}

/// The itemsets that bundles are made of.
#[derive(Serialize, Deserialize)]
pub(crate) struct Wholes {
    pub query: Query,
    pub splits: u64,
}

impl Job for Wholes {
    type Answer = Option<Lattice>;

    fn needs(&self) -> Option<Needs> {
        Some(self.query.needs().with(true, true))
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        Lattice::of_wholes(baskets, &self.query, self.splits, control)
    }

    fn trim(&self, wholes: &mut Self::Answer) {
        wholes.take_if(|wholes| wholes.splits > self.splits);
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BestOfEach {
    pub split: Split,
    pub limit: u64,
    pub len: usize,
}

impl Job for BestOfEach {
    type Answer = Option<([u64; 4], [All<Earner>; 4])>;

    fn needs(&self) -> Option<Needs> {
        Some(self.split.needs())
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        let search =
            |limit: &_| classes::best_of_each(baskets, &self.split, limit, self.len, control);
        Ok(Limit::within(self.limit, search)?.map(|(sizes, lists)| (sizes, lists.map(All))))
    }

    fn trim(&self, best: &mut Self::Answer) {
        let lists = best.iter_mut().flat_map(|(_, lists)| lists);
        lists.for_each(|All(list)| keep_best(list, self.len));
    }
}

/// The groups score the customers, and the parts add up the scores of their own and rank them.
#[derive(Serialize, Deserialize)]
pub(crate) struct Buyers {
    pub split: Split,
    pub limit: u64,
    pub ranking: Ranking,
}

impl Job for Buyers {
    /// The sizes of the classes, and either the scores or the customers that they come to.
    type Answer = (Option<[u64; 4]>, (All<(Customer, [u32; 4])>, classes::Buyers));

    const ENDS_ON_PARTS: bool = true;

    fn needs(&self) -> Option<Needs> {
        Some(self.split.needs().with(true, true))
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer> {
        let search = |limit: &_| classes::scores(baskets, &self.split, limit, control);
        let (sizes, scores): (_, Option<classes::Scores>) =
            Limit::within(self.limit, search)?.unzip();
        Ok((sizes, (All(scores.unwrap_or_default()), Default::default())))
    }

    fn divide(&self, (sizes, (scores, _)): Self::Answer, firsts: &[Customer]) -> Vec<Self::Answer> {
        let mut shares: Vec<Self::Answer> =
            firsts.iter().map(|_| (Some([0; 4]), Default::default())).collect();
        shares[0].0 = sizes;
        for score in scores.0 {
            let (_, (All(scores), _)) =
                &mut shares[firsts.partition_point(|&first| first <= score.0) - 1];
            scores.push(score);
        }
        shares
    }

    fn complete(&self, (sizes, (scores, _)): Self::Answer, part: &Baskets) -> Self::Answer {
        (sizes, (All::default(), classes::Buyers::of(part, scores.0, self.ranking)))
    }
}
