//! A job as bytes, which any machine can run.

use std::any::type_name;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Merge, Needs};
use crate::{Baskets, Control, Customer, Error, Result};

/// A question that each part, or each group, can answer for itself.
pub(crate) trait Job: Serialize + DeserializeOwned + 'static {
    type Answer: Merge + Serialize + DeserializeOwned;

    /// Whether the groups' answers are about customers, and so go to the parts to be completed.
    const ENDS_ON_PARTS: bool = false;

    /// What it needs of a group, unless it runs on the parts.
    fn needs(&self) -> Option<Needs> {
        None
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<Self::Answer>;

    /// Drops from a merged answer what cannot be part of the final one.
    fn trim(&self, _: &mut Self::Answer) {}

    /// Each part's share of a group's answer, given the first customer of each.
    fn divide(&self, answer: Self::Answer, _firsts: &[Customer]) -> Vec<Self::Answer> {
        vec![answer]
    }

    /// A part's answer, from its share of all the groups'.
    fn complete(&self, share: Self::Answer, _part: &Baskets) -> Self::Answer {
        share
    }
}

/// A value as bytes, for another process of the same version.
pub fn encoded(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(Error::internal)
}

/// The reverse of [`encoded`].
pub fn decoded<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(Error::internal)
}

pub(super) fn merged<J: Job>(job: &J, answers: &[impl AsRef<[u8]>]) -> Result<Option<J::Answer>> {
    let Some((first, others)) = answers.split_first() else { return Ok(None) };
    let mut all: J::Answer = decoded(first.as_ref())?;
    for other in others {
        all.merge(decoded(other.as_ref())?);
    }
    job.trim(&mut all);
    Ok(Some(all))
}

/// A question for every part or every group. Its answers are bytes too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    name: String,
    job: Vec<u8>,
    /// What it needs of a group, unless it runs on the parts.
    pub needs: Option<Needs>,
    /// Whether each group's answer is to be [divided](Self::divide) among the parts.
    pub ends_on_parts: bool,
}

impl Task {
    pub(super) fn of<J: Job>(job: &J) -> Result<Self> {
        let (name, needs) = (type_name::<J>().into(), job.needs());
        Ok(Self { name, job: encoded(job)?, needs, ends_on_parts: J::ENDS_ON_PARTS })
    }

    /// The answer of one part or group.
    pub fn run(&self, baskets: &Baskets, control: &Control) -> Result<Vec<u8>> {
        self.job()?.answer(baskets, control)
    }

    /// Several answers as one.
    pub fn merge(&self, answers: &[&[u8]]) -> Result<Vec<u8>> {
        self.job()?.merge(answers, None)
    }

    /// Each part's share of a group's answer, given the first customer of each.
    pub fn divide(&self, answer: &[u8], firsts: &[Customer]) -> Result<Vec<Vec<u8>>> {
        self.job()?.shares(answer, firsts)
    }

    /// A part's answer, from its shares of the groups'.
    pub fn complete(&self, shares: &[&[u8]], part: &Baskets) -> Result<Vec<u8>> {
        self.job()?.merge(shares, Some(part))
    }

    fn job(&self) -> Result<Box<dyn AnyJob>> {
        use crate::{assortment, chance, items, itemsets, moments, rules, sequences, utility};
        macro_rules! one_of {
            ($($job:ty,)*) => {$(
                if self.name == type_name::<$job>() {
                    return Ok(Box::new(decoded::<$job>(&self.job)?));
                }
            )*};
        }
        one_of!(
            super::totals::AddUp,
            moments::BasketTimes,
            items::Utilities,
            items::Peaks,
            items::Buyers,
            chance::Learn,
            itemsets::jobs::Count,
            itemsets::jobs::Collect,
            itemsets::jobs::FirstFound,
            rules::jobs::Subsets,
            rules::jobs::Count,
            rules::jobs::Sound,
            rules::jobs::Instead,
            utility::jobs::Count,
            utility::jobs::Top,
            utility::jobs::Wholes,
            utility::jobs::BestOfEach,
            utility::jobs::Buyers,
            assortment::Allocate,
            assortment::holdout::Score,
            sequences::jobs::Ask<sequences::jobs::Census>,
            sequences::jobs::Ask<sequences::jobs::VisitTimes>,
            sequences::jobs::Ask<sequences::jobs::Workload>,
            sequences::jobs::Ask<sequences::jobs::PeriodLines>,
            sequences::jobs::Ask<sequences::jobs::AbovePopularity>,
            sequences::jobs::Ask<sequences::jobs::Count>,
            sequences::jobs::Ask<sequences::jobs::FirstFound>,
            sequences::jobs::Ask<sequences::jobs::LastItemsets>,
            sequences::jobs::Ask<sequences::jobs::StepBuyers>,
            sequences::jobs::Ask<sequences::jobs::LastSteps>,
            sequences::jobs::Ask<sequences::jobs::WhoIsDue>,
        );
        Err(Error::internal(format!("no job is called {}", self.name)))
    }
}

/// A job without its types.
trait AnyJob {
    fn answer(&self, baskets: &Baskets, control: &Control) -> Result<Vec<u8>>;
    fn merge(&self, answers: &[&[u8]], part: Option<&Baskets>) -> Result<Vec<u8>>;
    fn shares(&self, answer: &[u8], firsts: &[Customer]) -> Result<Vec<Vec<u8>>>;
}

impl<J: Job> AnyJob for J {
    fn answer(&self, baskets: &Baskets, control: &Control) -> Result<Vec<u8>> {
        encoded(&self.run(baskets, control)?)
    }

    fn merge(&self, answers: &[&[u8]], part: Option<&Baskets>) -> Result<Vec<u8>> {
        let all = merged(self, answers)?.ok_or_else(|| Error::internal("nothing to merge"))?;
        encoded(&match part {
            Some(part) => self.complete(all, part),
            None => all,
        })
    }

    fn shares(&self, answer: &[u8], firsts: &[Customer]) -> Result<Vec<Vec<u8>>> {
        self.divide(decoded(answer)?, firsts).iter().map(encoded).collect()
    }
}
