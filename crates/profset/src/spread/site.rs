//! The asking machine's side: which steps to run on which pieces.

use std::sync::{Arc, Mutex, OnceLock};

use arrow_array::{Array, ArrayRef};
use profset_core::spread::{Elsewhere, Needs, Outline, Task, Totals, decoded};
use profset_core::{Customer, Time};

use super::step::{FAN_IN, Merger, Source, Step, opened};
use super::{Cluster, Column, Pieces};
use crate::read::spread::{Findings, Numbering, Planned};
use crate::table::wire;
use crate::{Control, Error, ReadOptions, Result, Shop};

/// The most parts, which is enough for 100 billion lines.
const MAX_PARTS: u32 = 25_000;

/// Starting a task takes about as long as reading a million lines, and parts grow from that size.
fn usual_parts(lines: u64) -> u32 {
    let parts = (lines as f64 / 1e6).powf(0.7).ceil() as u64;
    parts.max(lines.div_ceil(4_000_000)).clamp(1, MAX_PARTS.into()) as u32
}

pub(super) fn read(
    cluster: Arc<dyn Cluster>,
    columns: &[Column],
    (options, parts): (&ReadOptions, Option<u32>),
    control: &Control,
) -> Result<Shop> {
    if parts.is_some_and(|parts| !(1..=MAX_PARTS).contains(&parts)) {
        return Err(Error::Usage(format!("parts must be from 1 to {MAX_PARTS}")));
    }
    let mut planned = Planned::new(columns, options, |rows| cluster.sample(rows), control)?;
    let parts = parts.map_or_else(|| cluster.count().map(usual_parts), Ok)?;
    let steps = Steps(cluster);
    let (mut own, mut findings) = steps.read(&planned, parts)?;
    let missed = planned.missed_ignores(&findings)?;
    if !missed.is_empty() {
        planned.ignore(missed);
        (own, findings) = steps.read(&planned, parts)?;
    }
    let site = |numbering: Numbering| {
        let (outline, firsts) = (numbering.outline, numbering.firsts.clone());
        let renumbered = steps.work(&steps.0.side(&own, false)?, &Step::Renumber(numbering))?;
        let (parts, (totals, groups)) = (steps.0.keep(&renumbered)?, Default::default());
        Ok(Arc::new(Site { steps, parts, firsts, outline, cutoff: None, totals, groups }))
    };
    planned.into_shop((findings, parts), site, control)
}

/// Runs steps on a cluster.
#[derive(Clone)]
pub(super) struct Steps(pub Arc<dyn Cluster>);

impl Steps {
    pub fn work(&self, pieces: &Pieces, step: &Step) -> Result<Pieces> {
        self.0.work(pieces, step.bytes()?)
    }

    /// The parts with their own numbers, and what they found.
    fn read(&self, planned: &Planned, parts: u32) -> Result<(Pieces, Findings)> {
        let (columns, routing) = planned.routing(parts);
        let lines = self.0.scan(columns, Step::Deal(routing.clone()).bytes()?)?;
        let mut lines = self.0.deal(&[&lines], parts)?;
        if routing.has_two_legs() && parts > 1 {
            lines = self.0.deal(&[&self.work(&lines, &Step::Deal(routing.clone()))?], parts)?;
        }
        let read = Step::Read(routing, Box::new(planned.recipe()?));
        let own = self.0.keep(&self.work(&lines, &read)?)?;
        let findings = self.gather(self.0.side(&own, true)?, parts, &Merger::Findings)?;
        Ok((own, decoded(&Merger::Findings.merged(&findings)?)?))
    }

    /// The answers of so many `sources`, merged on the cluster until they are few.
    pub fn gather(
        &self,
        mut answers: Pieces,
        mut sources: u32,
        merger: &Merger,
    ) -> Result<Vec<Vec<u8>>> {
        while sources > FAN_IN {
            sources = sources.div_ceil(FAN_IN);
            answers =
                self.work(&self.0.deal(&[&answers], sources)?, &Step::Merge(merger.clone()))?;
        }
        self.0.collect(&answers)?.iter().map(|piece| Ok(opened(piece)?.to_vec())).collect()
    }
}

/// Baskets in parts on a cluster.
pub(crate) struct Site {
    pub(super) steps: Steps,
    parts: Pieces,
    /// The first customer of each part, and the number of all.
    firsts: Vec<Customer>,
    pub(super) outline: Outline,
    /// Only the baskets before this count.
    cutoff: Option<Time>,
    totals: OnceLock<Arc<Totals>>,
    /// The groups that were gathered last, which the next task can often use.
    groups: Mutex<Option<(Needs, Pieces)>>,
}

impl std::fmt::Debug for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Site").field("parts", &self.part_count()).finish_non_exhaustive()
    }
}

impl Site {
    /// There are as many groups.
    pub(super) fn part_count(&self) -> u32 {
        self.firsts.len() as u32 - 1
    }

    pub fn customer_count(&self) -> usize {
        self.firsts[self.firsts.len() - 1] as usize
    }

    fn totals(&self) -> Result<Arc<Totals>> {
        self.totals.get().cloned().ok_or_else(|| Error::internal("no totals yet"))
    }

    fn of_parts(&self) -> Source {
        Source::Part { outline: self.outline, cutoff: self.cutoff }
    }

    /// The pieces of groups that meet `needs`, and how they become baskets.
    pub(super) fn groups(&self, mut needs: Needs) -> Result<(Pieces, Source)> {
        let (totals, groups) = (self.totals()?, self.part_count());
        let source = Source::Group { outline: self.outline, totals: totals.clone(), groups };
        let mut last = self.groups.lock().map_err(Error::internal)?;
        match last.take() {
            Some((met, pieces)) if met.cover(needs) => {
                return Ok((last.insert((met, pieces)).1.clone(), source));
            }
            // A search for a threshold asks for one lower count after another.
            Some((met, _)) if met.cut == needs.cut => {
                let min_count = if met.min_count > needs.min_count { 1 } else { met.min_count };
                needs = Needs { min_count, ..needs.with(met.money, met.customers) };
            }
            _ => {}
        }
        let cut = Step::Cut { source: self.of_parts(), totals, needs, groups };
        let slices = self.steps.0.deal(&[&self.steps.work(&self.parts, &cut)?], groups)?;
        Ok((last.insert((needs, self.steps.0.keep(&slices)?)).1.clone(), source))
    }

    /// The ascending ids of some `customers`, who become places in them. `None` if there are none.
    pub fn customer_ids(&self, customers: Vec<&mut Customer>) -> Result<Option<ArrayRef>> {
        let mut wanted: Vec<_> = customers.iter().map(|customer| **customer).collect();
        wanted.sort_unstable();
        wanted.dedup();
        if wanted.is_empty() {
            return Ok(None);
        }
        let step = Step::Name { wanted: wanted.clone(), firsts: self.firsts.clone() };
        let answers = self.steps.0.collect(&self.steps.work(&self.parts, &step)?)?;
        let answers = answers.iter().map(|piece| decoded::<(u32, &[u8])>(opened(piece)?));
        let mut answers = answers.collect::<Result<Vec<_>>>()?;
        answers.sort_unstable();
        let ids = answers.iter().map(|(_, ids)| Ok(wire::unpacked_columns(ids)?.remove(0)));
        let ids = ids.collect::<Result<Vec<_>>>()?;
        let sorted = || {
            let ids = arrow_select::concat::concat(&Vec::from_iter(ids.iter().map(|it| &**it)))?;
            let order = arrow_ord::sort::sort_to_indices(&ids, None, None)?;
            Ok::<_, arrow_schema::ArrowError>((
                arrow_select::take::take(&ids, &order, None)?,
                order,
            ))
        };
        let (ids, order) = sorted().map_err(Error::internal)?;
        let mut places = vec![0; ids.len()];
        (0..).zip(order.values()).for_each(|(place, &at)| places[at as usize] = place);
        for customer in customers {
            *customer = places[wanted.partition_point(|other| other < customer)];
        }
        Ok(Some(ids))
    }
}

impl Elsewhere for Site {
    fn answers(&self, task: &Task) -> Result<Vec<Vec<u8>>> {
        let (pieces, source) = match task.needs {
            Some(needs) => self.groups(needs)?,
            None => (self.parts.clone(), self.of_parts()),
        };
        let (steps, count) = (&self.steps, self.part_count());
        let firsts = task.ends_on_parts.then(|| self.firsts[..count as usize].to_vec());
        let mut answers =
            steps.work(&pieces, &Step::Answer { source, task: task.clone(), firsts })?;
        if task.ends_on_parts {
            let complete = Step::Complete {
                outline: self.outline,
                totals: self.totals()?,
                task: task.clone(),
            };
            answers = steps.work(&steps.0.deal(&[&answers, &self.parts], count)?, &complete)?;
        }
        steps.gather(answers, count, &Merger::Task(task.clone()))
    }

    fn before(&self, cutoff: Time) -> Arc<dyn Elsewhere> {
        let (steps, parts, firsts) = (self.steps.clone(), self.parts.clone(), self.firsts.clone());
        let (outline, (totals, groups)) = (self.outline, Default::default());
        Arc::new(Self { steps, parts, firsts, outline, cutoff: Some(cutoff), totals, groups })
    }

    fn settle(&self, totals: Arc<Totals>) {
        self.totals.get_or_init(|| totals);
    }
}
