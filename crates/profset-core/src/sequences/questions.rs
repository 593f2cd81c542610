//! Questions about sequences, wherever the histories are.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Due, Histories, LastStep, Pattern, Query, Timing, jobs};
use crate::{Control, Item, Result, Time};

/// The number of patterns that meet `query`, or `None` if there are more than `limit`.
pub fn count(
    histories: &Histories,
    query: &Query,
    limit: u64,
    control: &Control,
) -> Result<Option<u64>> {
    let count = histories.ask(jobs::Count { query: query.clone(), limit }, control)?;
    Ok(count.filter(|&count| count <= limit))
}

/// The first `len` patterns that a search finds, with their counts.
pub fn first_found(
    histories: &Histories,
    query: &Query,
    len: usize,
    control: &Control,
) -> Result<Vec<(Pattern, u32)>> {
    Ok(histories.ask(jobs::FirstFound { query: query.clone(), len }, control)?.0)
}

/// The [last step](super::Tracer::last_step) of each pattern.
pub fn last_steps(
    histories: &Histories,
    timing: Timing,
    patterns: Vec<Pattern>,
    control: &Control,
) -> Result<Vec<Option<LastStep>>> {
    let mut steps = vec![None; patterns.len()];
    let lasts = patterns.iter().filter_map(|pattern| Some(pattern.steps().next_back()?.to_vec()));
    let buyers = StepBuyers::of(histories, lasts, control)?;
    let job = jobs::LastSteps { timing, patterns: patterns.clone() };
    for (at, step) in histories.ask(job, control)?.0 {
        steps[at] = Some(buyers.corrected(&patterns[at], step));
    }
    Ok(steps)
}

/// The customers who are [due](super::Tracer::due), each with the place of the pattern.
pub fn who_is_due(
    histories: &Histories,
    timing: Timing,
    (patterns, now): (Vec<Pattern>, Time),
    control: &Control,
) -> Result<Vec<(Due, u32)>> {
    Ok(histories.ask(jobs::WhoIsDue { timing, patterns, now }, control)?.0)
}

/// Everyone who bought each of some steps. A group has only those who bought one of its items too.
/// It is empty where all the histories are here.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StepBuyers(BTreeMap<Vec<Item>, u32>);

impl StepBuyers {
    /// For the last step of every pattern that meets `query`.
    pub fn for_query(histories: &Histories, query: &Query, control: &Control) -> Result<Self> {
        let steps = histories.ask(jobs::LastItemsets { query: query.clone() }, control)?;
        Self::of(histories, steps.0.into_iter(), control)
    }

    fn of(
        histories: &Histories,
        steps: impl Iterator<Item = Vec<Item>>,
        control: &Control,
    ) -> Result<Self> {
        if histories.elsewhere.is_none() {
            return Ok(Self::default());
        }
        let (single, longer): (Vec<_>, Vec<_>) = steps.partition(|step| step.len() == 1);
        let of_item = |step: Vec<Item>| (histories.item_counts()[step[0] as usize], step);
        let counts = match longer.is_empty() {
            true => Vec::new(),
            false => histories.ask(jobs::StepBuyers(longer.clone()), control)?,
        };
        let all = single.into_iter().map(of_item).chain(counts.into_iter().zip(longer));
        Ok(Self(all.map(|(count, step)| (step, count)).collect()))
    }

    /// A last step that was traced in a group, with all its buyers.
    pub fn corrected(&self, pattern: &Pattern, last: LastStep) -> LastStep {
        let buyers = pattern.steps().next_back().and_then(|step| self.0.get(step));
        LastStep { buyers: buyers.copied().unwrap_or(last.buyers), ..last }
    }
}
