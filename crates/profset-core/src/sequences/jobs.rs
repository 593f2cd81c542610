//! The work on histories that a part or a group can do by itself.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::follow_ups::{above_popularity, workload};
use super::popularity::{PERIODS, Popularity};
use super::{Due, FollowUp, Histories, LastStep, Pattern, Query, Scratch, Search, Timing, Tracer};
use crate::parallel::{self, Emit};
use crate::spread::{All, Job, Merge, Needs};
use crate::{Baskets, Control, Customer, Error, Item, Moments, Result, Time};

/// As [`Job`], for histories.
pub(crate) trait HistoryJob: Serialize + DeserializeOwned + 'static {
    type Answer: Merge + Serialize + DeserializeOwned;

    /// The rarest items that it needs in a group, unless it runs on the parts.
    fn min_count(&self) -> Option<u32> {
        None
    }

    fn run(&self, histories: &Histories, control: &Control) -> Result<Self::Answer>;

    fn trim(&self, _: &mut Self::Answer) {}

    /// Gives the customers in an answer their overall numbers.
    fn renumber(_: &mut Self::Answer, _overall: impl Fn(Customer) -> Customer) {}
}

impl Histories {
    /// Runs a job on all of the histories, wherever they are.
    pub(super) fn ask<J: HistoryJob>(&self, job: J, control: &Control) -> Result<J::Answer> {
        match &self.elsewhere {
            Some((baskets, without)) => {
                baskets.ask(&Ask { job, without: without.clone() }, control)
            }
            None => job.run(self, control),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Ask<J> {
    job: J,
    without: Vec<Item>,
}

impl<J: HistoryJob> Job for Ask<J> {
    type Answer = J::Answer;

    fn needs(&self) -> Option<Needs> {
        self.job.min_count().map(Needs::of_histories)
    }

    fn run(&self, baskets: &Baskets, control: &Control) -> Result<J::Answer> {
        let mut answer =
            self.job.run(&Histories::new(baskets, &self.without, control)?, control)?;
        J::renumber(&mut answer, |own| baskets.overall_customer(own));
        Ok(answer)
    }

    fn trim(&self, answer: &mut J::Answer) {
        self.job.trim(answer);
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Census;

impl HistoryJob for Census {
    type Answer = ([usize; 3], Vec<u32>);

    fn run(&self, all: &Histories, _: &Control) -> Result<Self::Answer> {
        let census = [all.customer_count(), all.returning_count(), all.unlinked_count()];
        Ok((census, all.item_counts().to_vec()))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct VisitTimes;

impl HistoryJob for VisitTimes {
    type Answer = Moments;

    fn run(&self, histories: &Histories, _: &Control) -> Result<Moments> {
        Ok(Moments::of(histories.times()))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Workload;

impl HistoryJob for Workload {
    type Answer = (Vec<u64>, u64);

    fn run(&self, histories: &Histories, control: &Control) -> Result<Self::Answer> {
        workload(histories, control)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PeriodLines(pub(super) Popularity);

impl HistoryJob for PeriodLines {
    type Answer = Vec<[u32; PERIODS]>;

    fn run(&self, histories: &Histories, _: &Control) -> Result<Self::Answer> {
        Ok(self.0.lines(histories))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct AbovePopularity {
    pub(super) query: Query,
    pub(super) products: usize,
    pub(super) popularity: Popularity,
}

impl HistoryJob for AbovePopularity {
    type Answer = All<FollowUp>;

    /// Rare items count too, as shopping that could have been the later item.
    fn min_count(&self) -> Option<u32> {
        Some(1)
    }

    fn run(&self, histories: &Histories, control: &Control) -> Result<Self::Answer> {
        above_popularity(histories, self, control).map(All)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Count {
    pub query: Query,
    pub limit: u64,
}

impl HistoryJob for Count {
    type Answer = Option<u64>;

    fn min_count(&self) -> Option<u32> {
        Some(self.query.min_count)
    }

    fn run(&self, histories: &Histories, control: &Control) -> Result<Self::Answer> {
        Search::new(histories, &self.query, control)?.count(self.limit, control)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FirstFound {
    pub query: Query,
    pub len: usize,
}

impl HistoryJob for FirstFound {
    type Answer = All<(Pattern, u32)>;

    fn min_count(&self) -> Option<u32> {
        Some(self.query.min_count)
    }

    fn run(&self, histories: &Histories, control: &Control) -> Result<Self::Answer> {
        const PIECE: usize = 1024;
        let (search, mut found) = (Search::new(histories, &self.query, control)?, Vec::new());
        let work = |scratch: &mut Scratch, part: usize, emit: &mut Emit<'_, Vec<_>>| {
            let mut piece = Vec::new();
            let mut keep = |pattern: &Pattern, count| {
                piece.push((pattern.clone(), count));
                if piece.len() < PIECE.min(self.len) {
                    return Ok(());
                }
                emit(std::mem::take(&mut piece), PIECE.min(self.len))
            };
            search.run(part, scratch, &mut keep, control)?;
            let len = piece.len();
            emit(piece, len)
        };
        let keep = |piece: Vec<_>| {
            found.extend(piece.into_iter().take(self.len - found.len()));
            if found.len() < self.len { Ok(()) } else { Err(Error::Cancelled) }
        };
        let outcome =
            parallel::in_order(search.parts(), self.len, control, Scratch::default, work, keep);
        if found.len() < self.len { outcome.map(|()| All(found)) } else { Ok(All(found)) }
    }

    /// Each first item's patterns come from one group, in the order of a search.
    fn trim(&self, All(found): &mut Self::Answer) {
        found.sort_by_key(|(pattern, _)| pattern.items()[0]);
        found.truncate(self.len);
    }
}

/// The distinct last steps of the patterns that have more than one.
#[derive(Serialize, Deserialize)]
pub(crate) struct LastItemsets {
    pub query: Query,
}

impl HistoryJob for LastItemsets {
    type Answer = All<Vec<Item>>;

    fn min_count(&self) -> Option<u32> {
        Some(self.query.min_count)
    }

    fn run(&self, histories: &Histories, control: &Control) -> Result<Self::Answer> {
        let mut steps = BTreeSet::<Vec<Item>>::new();
        let (search, mut scratch) =
            (Search::new(histories, &self.query, control)?, Scratch::default());
        let mut keep = |pattern: &Pattern, _| {
            let last = pattern.steps().skip(1).next_back();
            steps.extend(last.filter(|&last| !steps.contains(last)).map(<[_]>::to_vec));
            Ok(())
        };
        (0..search.parts())
            .try_for_each(|part| search.run(part, &mut scratch, &mut keep, control))?;
        Ok(All(steps.into_iter().collect()))
    }

    fn trim(&self, All(steps): &mut Self::Answer) {
        steps.sort_unstable();
        steps.dedup();
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StepBuyers(pub Vec<Vec<Item>>);

impl HistoryJob for StepBuyers {
    type Answer = Vec<u32>;

    fn run(&self, histories: &Histories, control: &Control) -> Result<Self::Answer> {
        let tracer = Tracer::new(histories, Timing::ANY);
        self.0.iter().map(|step| control.check().map(|()| tracer.buyers(step))).collect()
    }
}

/// The patterns that start here, with their places.
fn owned<'a>(
    histories: &'a Histories,
    patterns: &'a [Pattern],
) -> impl Iterator<Item = (usize, &'a Pattern)> {
    patterns.iter().enumerate().filter(|(_, pattern)| histories.owns(pattern.items()[0]))
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LastSteps {
    pub timing: Timing,
    pub patterns: Vec<Pattern>,
}

impl HistoryJob for LastSteps {
    type Answer = All<(usize, LastStep)>;

    fn min_count(&self) -> Option<u32> {
        Some(1)
    }

    fn run(&self, histories: &Histories, control: &Control) -> Result<Self::Answer> {
        // Patterns with one first step share the work on it.
        let mut patterns = Vec::from_iter(owned(histories, &self.patterns));
        patterns.sort_by(|a, b| a.1.steps().cmp(b.1.steps()));
        let trace = |alike: &[(usize, &Pattern)]| {
            let mut tracer = Tracer::for_alike(histories, self.timing, alike.iter().map(|it| it.1));
            let mut steps = Vec::new();
            for &(at, pattern) in alike {
                control.check()?;
                steps.extend(tracer.last_step(pattern).map(|step| (at, step)));
            }
            Ok(steps)
        };
        let alike =
            Vec::from_iter(patterns.chunk_by(|a, b| a.1.steps().next() == b.1.steps().next()));
        Ok(All(alike
            .into_par_iter()
            .with_max_len(1)
            .map(trace)
            .collect::<Result<Vec<_>>>()?
            .concat()))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct WhoIsDue {
    pub timing: Timing,
    pub patterns: Vec<Pattern>,
    pub now: Time,
}

impl HistoryJob for WhoIsDue {
    type Answer = All<(Due, u32)>;

    fn min_count(&self) -> Option<u32> {
        Some(1)
    }

    fn run(&self, histories: &Histories, control: &Control) -> Result<Self::Answer> {
        /// The memory that a row needs on its way out.
        const BYTES_A_ROW: u64 = 300;
        let (mut tracer, mut waiting) = (Tracer::new(histories, self.timing), Vec::new());
        control.begin("finding who is due", self.patterns.len() as u64);
        for (at, pattern) in owned(histories, &self.patterns) {
            let room = waiting.capacity();
            waiting.extend(tracer.due(pattern, self.now).into_iter().map(|due| (due, at as u32)));
            if waiting.capacity() > room {
                control.require_memory(waiting.len() as u64 * BYTES_A_ROW, "listing who is due")?;
            }
            control.advance(1)?;
        }
        Ok(All(waiting))
    }

    fn renumber(All(waiting): &mut Self::Answer, overall: impl Fn(Customer) -> Customer) {
        waiting.iter_mut().for_each(|(due, _)| due.customer = overall(due.customer));
    }
}
