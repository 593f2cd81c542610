//! The workers' side: what a step does to the pieces of one key.

use std::sync::Arc;

use arrow_array::{RecordBatch, UInt32Array};
use profset_core::spread::{Group, Merge, Needs, Outline, Slice, Task, Totals, decoded, encoded};
use profset_core::{Baskets, Customer, Time};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::listing::{Commission, Preview};
use crate::read::spread::{Findings, Numbering, Recipe, Routing};
use crate::table::{joined, wire, with_ascending_items};
use crate::{Control, Error, Result};

/// A key, and the bytes under it.
pub type Piece = (i32, Vec<u8>);

/// The answers that one task merges.
pub(super) const FAN_IN: u32 = 16;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
pub(super) enum Step {
    /// Lines, to the lines of each part.
    Deal(Routing),
    /// A part's lines, to the part with its own numbers, and below zero its findings.
    Read(Routing, Box<Recipe>),
    /// That, to the [`Part`].
    Renumber(Numbering),
    /// A part, to a slice for each group.
    Cut { source: Source, totals: Arc<Totals>, needs: Needs, groups: u32 },
    /// A part or a group, to its answer. Given each part's first customer, to their shares of it.
    Answer { source: Source, task: Task, firsts: Option<Vec<Customer>> },
    /// A part and its shares, to its answer.
    Complete { outline: Outline, totals: Arc<Totals>, task: Task },
    /// A part, to its number and the ids of its customers among those wanted.
    Name { wanted: Vec<Customer>, firsts: Vec<Customer> },
    /// A group, to its preview.
    Preview(Source, Commission),
    /// A group, to its rows.
    Rows(Source, Commission),
    /// Answers, to one.
    Merge(Merger),
}

/// Baskets that have the numbers of all the data.
#[derive(Serialize, Deserialize)]
pub(crate) struct Part {
    pub customer_ids: Option<Vec<u8>>,
    pub baskets: Slice,
}

/// How pieces become baskets.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Source {
    Part { outline: Outline, cutoff: Option<Time> },
    Group { outline: Outline, totals: Arc<Totals>, groups: u32 },
}

/// How answers become one.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Merger {
    Findings,
    Previews { keeps_rows: bool },
    Task(Task),
}

/// The last byte of a piece. A refusal travels as a piece, since a task that fails is run again.
#[derive(Clone, Copy)]
enum Tag {
    Data,
    Share,
    Input,
    Usage,
    TooLarge,
}

fn piece(key: i32, mut bytes: Vec<u8>, tag: Tag) -> Piece {
    bytes.push(tag as u8);
    (key, bytes)
}

/// The bytes of a piece, or the refusal that it carries.
pub(super) fn opened(piece: &[u8]) -> Result<&[u8]> {
    let (&tag, bytes) = piece.split_last().ok_or_else(|| Error::internal("an empty piece"))?;
    let text = || String::from_utf8_lossy(bytes).into_owned();
    match tag {
        _ if tag == Tag::Input as u8 => Err(Error::Input(text())),
        _ if tag == Tag::Usage as u8 => Err(Error::Usage(text())),
        _ if tag == Tag::TooLarge as u8 => Err(Error::TooLarge(text())),
        _ => Ok(bytes),
    }
}

/// Runs a step on some rows of the frame.
pub fn scan(step: &[u8], lines: &[RecordBatch]) -> Result<Vec<Piece>> {
    match Step::of(step)? {
        Step::Deal(routing) => dealt(&routing, &joined(lines)?, false),
        _ => Err(Error::internal("the step takes no lines")),
    }
}

/// Runs a step on the pieces of one key.
pub fn work(step: &[u8], key: u32, pieces: &[&[u8]], control: &Control) -> Result<Vec<Piece>> {
    let step = Step::of(step)?;
    let refusal_key = if matches!(step, Step::Read(..)) { -1 } else { 0 };
    let (message, tag) = match step.run(key, pieces, control) {
        Err(Error::Input(message)) => (message, Tag::Input),
        Err(Error::Usage(message)) => (message, Tag::Usage),
        Err(Error::TooLarge(message)) => (message, Tag::TooLarge),
        outcome => return outcome,
    };
    Ok(vec![piece(refusal_key, message.into(), tag)])
}

/// The rows that a step makes of the pieces of one key.
pub fn rows(
    step: &[u8],
    key: u32,
    pieces: &[&[u8]],
    control: &Control,
) -> Result<Vec<RecordBatch>> {
    let Step::Rows(source, commission) = Step::of(step)? else {
        return Err(Error::internal("the step gives no rows"));
    };
    let table =
        commission.all_rows(source.baskets(key, &all_opened(pieces)?, control)?, control)?;
    table.batches().iter().map(with_ascending_items).collect()
}

impl Step {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        encoded(&(VERSION, self))
    }

    fn of(bytes: &[u8]) -> Result<Self> {
        match decoded::<&str>(bytes)? {
            VERSION => Ok(decoded::<(&str, Self)>(bytes)?.1),
            other => Err(Error::Usage(format!(
                "the driver has profset {other} and a worker has {VERSION}; install one version on all"
            ))),
        }
    }

    fn run(self, key: u32, pieces: &[&[u8]], control: &Control) -> Result<Vec<Piece>> {
        let data = all_opened(pieces)?;
        let answer = |bytes| Ok(vec![piece((key / FAN_IN) as i32, bytes, Tag::Data)]);
        let lines = || {
            joined(&data.iter().map(|it| wire::unpacked(it)).collect::<Result<Vec<_>>>()?.concat())
        };
        match self {
            Self::Deal(routing) => dealt(&routing, &lines()?, true),
            Self::Read(routing, recipe) => {
                let (own, findings) = recipe.read((key, routing.ordered(lines()?)?), control)?;
                let findings = piece(-1 - (key / FAN_IN) as i32, encoded(&findings)?, Tag::Data);
                Ok(vec![piece(key as i32, encoded(&own)?, Tag::Data), findings])
            }
            Self::Renumber(numbering) => {
                let part = numbering.applied(key, decoded(data[0])?, control)?;
                Ok(vec![piece(key as i32, encoded(&part)?, Tag::Data)])
            }
            Self::Cut { source, totals, needs, groups } => {
                let slices = Slice::for_groups(
                    &source.baskets(key, &data, control)?,
                    &totals,
                    needs,
                    groups,
                );
                (0..).zip(slices).map(|(to, it)| Ok(piece(to, encoded(&it)?, Tag::Data))).collect()
            }
            Self::Answer { source, task, firsts } => {
                let whole = task.run(&source.baskets(key, &data, control)?, control)?;
                let Some(firsts) = firsts else { return answer(whole) };
                let shares = (0..).zip(task.divide(&whole, &firsts)?);
                Ok(shares.map(|(to, share)| piece(to, share, Tag::Share)).collect())
            }
            Self::Complete { outline, totals, task } => {
                let tagged = |tag: Tag| {
                    let all =
                        pieces.iter().zip(&data).filter(|it| it.0.last() == Some(&(tag as u8)));
                    all.map(|it| *it.1).collect::<Vec<_>>()
                };
                let part =
                    outline.baskets(slices_of_parts(&tagged(Tag::Data))?, Some(totals), None)?;
                match tagged(Tag::Share) {
                    none if none.is_empty() => Ok(Vec::new()),
                    shares => answer(task.complete(&shares, &part)?),
                }
            }
            Self::Name { wanted, firsts } => {
                let (first, end) = (firsts[key as usize], firsts[key as usize + 1]);
                let own = wanted.iter().filter(|it| (first..end).contains(it)).map(|it| it - first);
                let Some(ids) = decoded::<Option<&[u8]>>(data[0])? else { return Ok(Vec::new()) };
                let (ids, own) = (wire::unpacked_columns(ids)?, UInt32Array::from_iter_values(own));
                let ids = arrow_select::take::take(&ids[0], &own, None).map_err(Error::internal)?;
                answer(encoded(&(key, wire::packed_columns([ids])?))?)
            }
            Self::Preview(source, commission) => answer(encoded(
                &commission.preview(source.baskets(key, &data, control)?, control)?,
            )?),
            Self::Merge(merger) => answer(merger.merged(&data)?),
            Self::Rows(..) => Err(Error::internal("the step gives no pieces")),
        }
    }
}

fn all_opened<'a>(pieces: &[&'a [u8]]) -> Result<Vec<&'a [u8]>> {
    pieces.iter().map(|piece| opened(piece)).collect()
}

fn dealt(routing: &Routing, lines: &RecordBatch, second: bool) -> Result<Vec<Piece>> {
    let parts = routing.deal(lines, second)?.into_iter();
    parts.map(|(to, lines)| Ok(piece(to as i32, wire::packed(&[lines])?, Tag::Data))).collect()
}

fn slices_of_parts(data: &[&[u8]]) -> Result<Vec<Slice>> {
    data.iter().map(|bytes| Ok(decoded::<Part>(bytes)?.baskets)).collect()
}

impl Source {
    fn baskets(self, key: u32, data: &[&[u8]], control: &Control) -> Result<Baskets> {
        match self {
            Self::Part { outline, cutoff } => {
                let part = outline.baskets(slices_of_parts(data)?, None, None)?;
                match cutoff {
                    Some(cutoff) => part.before(cutoff, control),
                    None => Ok(part),
                }
            }
            Self::Group { outline, totals, groups } => {
                // In an order of their own, so that a task that is run again gives the same rows.
                let mut data = data.to_vec();
                data.sort_unstable();
                let slices = data.into_iter().map(decoded).collect::<Result<_>>()?;
                let group = Group::new(&totals, key, groups);
                outline.baskets(slices, Some(totals), Some(group))
            }
        }
    }
}

impl Merger {
    pub fn merged(&self, answers: &[impl AsRef<[u8]>]) -> Result<Vec<u8>> {
        fn fold<T: Serialize + DeserializeOwned>(
            answers: &[&[u8]],
            merge: impl Fn(&mut T, T),
        ) -> Result<Vec<u8>> {
            let (first, others) =
                answers.split_first().ok_or_else(|| Error::internal("no answer"))?;
            let mut all = decoded(first)?;
            others
                .iter()
                .try_for_each(|other| decoded(other).map(|other| merge(&mut all, other)))?;
            encoded(&all)
        }
        let answers: Vec<_> = answers.iter().map(AsRef::as_ref).collect();
        match *self {
            Self::Findings => fold(&answers, Findings::merge),
            Self::Previews { keeps_rows } => {
                fold(&answers, |all: &mut Preview, other| all.absorb(other, keeps_rows))
            }
            Self::Task(ref task) => task.merge(&answers),
        }
    }
}
