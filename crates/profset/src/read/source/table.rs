//! Files or frames with the same columns, as one table.

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Schema};

use super::block::Block;
use super::delimited::{Delimited, Shape};
use super::folders::Partition;
use super::parquet::Parquet;
use super::typed::label_type;
use crate::read::DecimalMark;
use crate::read::values::names;
use crate::text::{did_you_mean, folded, thousands};
use crate::{Error, Result};

const MAX_COLUMNS: usize = 100_000;

/// One file or frame.
#[derive(Clone, Debug)]
pub(crate) enum Part {
    Text(Delimited),
    Parquet(Parquet),
    /// With a name for messages, and at least one batch.
    Frame(&'static str, Vec<RecordBatch>),
}

#[derive(Clone, Debug)]
pub(crate) struct Heading {
    /// Blank where there is no header.
    pub name: String,
    /// The name as [`names::plain`] gives it.
    pub plain: String,
    pub label_type: DataType,
    pub holds_lists: bool,
    /// Whether it comes from the name of a folder, which may only say when the file was loaded.
    pub is_partition: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub columns: Vec<Heading>,
    pub shape: Shape,
    /// Each part, and the place in it of each column.
    pub(super) parts: Vec<(Part, Vec<u32>)>,
}

impl Part {
    /// Adds the columns that the names of its folders hold.
    pub(super) fn within(self, mut partitions: Vec<Partition>) -> Result<Self> {
        let own = self.headings();
        partitions
            .retain(|(name, _)| own.iter().all(|column| folded(&column.name) != folded(name)));
        let meaning = |name: &str| names::meaning(&names::plain(name)).map(|it| it.0);
        let is_lacking = |it: &&Partition| {
            meaning(&it.0).is_some()
                && own.iter().all(|column| meaning(&column.name) != meaning(&it.0))
        };
        match (self, partitions.iter().find(is_lacking)) {
            (Self::Parquet(mut file), _) => {
                file.partitions = partitions;
                Ok(Self::Parquet(file))
            }
            (part, Some((name, _))) => Err(Error::Input(format!(
                "{} has its {name} in the name of a folder; save it as Parquet, or with that column",
                part.name()
            ))),
            (part, None) => Ok(part),
        }
    }

    fn name(&self) -> &str {
        match self {
            Self::Text(text) => &text.document.name,
            Self::Parquet(parquet) => &parquet.document.name,
            Self::Frame(name, _) => name,
        }
    }

    fn headings(&self) -> Vec<Heading> {
        let heading = |name: &str, (label_type, holds_lists)| Heading {
            name: name.trim().into(),
            plain: names::plain(name),
            label_type,
            holds_lists,
            is_partition: false,
        };
        let typed = |schema: &Schema| {
            schema.fields().iter().map(|field| heading(field.name(), label_type(field))).collect()
        };
        match self {
            Self::Text(text) => text
                .header
                .names
                .iter()
                .map(|name| heading(name, (DataType::Utf8, false)))
                .collect(),
            Self::Parquet(parquet) => {
                let mut own: Vec<_> = typed(parquet.schema());
                let partition = |it: &Partition| Heading {
                    is_partition: true,
                    ..heading(&it.0, (DataType::Utf8, false))
                };
                own.extend(parquet.partitions.iter().map(partition));
                own
            }
            Self::Frame(_, batches) => typed(batches[0].schema_ref()),
        }
    }
}

impl Table {
    /// Joins parts, of which there is at least one, matching their columns by name.
    pub fn new(parts: Vec<Part>) -> Result<Self> {
        let (mut columns, first) = (parts[0].headings(), parts[0].name().to_owned());
        // pandas saves its index with some frames and not with others.
        let is_index = |column: &Heading| column.name.starts_with("__index_level_");
        if columns.iter().any(is_index)
            && !parts.iter().all(|it| it.headings().iter().any(is_index))
        {
            columns.retain(|column| !is_index(column));
        }
        if columns.len() > MAX_COLUMNS || columns.is_empty() {
            let (count, most) = (thousands(columns.len()), thousands(MAX_COLUMNS));
            return Err(Error::Input(format!(
                "{first} has {count} columns; 1 to {most} can be read"
            )));
        }
        let keys =
            |columns: &[Heading]| columns.iter().map(|c| folded(&c.name)).collect::<Vec<_>>();
        let wanted = keys(&columns);
        let mut placed = Vec::new();
        for part in parts {
            let headings = part.headings();
            let own = keys(&headings);
            let differs = |has: &str, lacks: &str, name: &str| {
                Error::Input(format!(
                    "{has} has a column {name:?} and {lacks} has not; inputs must have the same \
                     columns, and tables of products or customers go with --products or --customers"
                ))
            };
            let mut places: Vec<u32> = (0..wanted.len() as u32).collect();
            if own != wanted {
                let known: foldhash::HashMap<_, _> = own.iter().zip(0..).collect();
                for (at, key) in wanted.iter().enumerate().filter(|(_, key)| !key.is_empty()) {
                    let lacking = || differs(&first, part.name(), &columns[at].name);
                    places[at] = *known.get(key).ok_or_else(lacking)?;
                }
                let all: foldhash::HashSet<_> = wanted.iter().collect();
                let mut extra = own.iter().zip(&headings).filter(|(key, _)| !all.contains(key));
                if let Some((_, extra)) = extra.find(|it| !it.0.is_empty() && !is_index(it.1)) {
                    return Err(differs(part.name(), &first, &extra.name));
                }
            }
            for (column, own) in columns.iter_mut().zip(&places) {
                if headings
                    .get(*own as usize)
                    .is_some_and(|own| own.label_type != column.label_type)
                {
                    column.label_type = DataType::Utf8;
                }
            }
            placed.push((part, places));
        }
        Ok(Self { columns, shape: Shape::Ragged, parts: placed })
    }

    /// The first file, for messages.
    pub fn name(&self) -> &str {
        self.parts[0].0.name()
    }

    pub fn format(&self) -> String {
        match &self.parts[0].0 {
            Part::Text(text) => text.format.clone(),
            Part::Parquet(_) => "Parquet".into(),
            Part::Frame(..) => "a table in memory".into(),
        }
    }

    /// How many rows its Parquet files and frames have. Those of text are not known.
    pub fn typed_rows(&self) -> usize {
        let rows = |part: &Part| match part {
            Part::Text(_) => 0,
            Part::Parquet(file) => file.rows(),
            Part::Frame(_, batches) => batches.iter().map(RecordBatch::num_rows).sum(),
        };
        self.parts.iter().map(|(part, _)| rows(part)).fold(0, usize::saturating_add)
    }

    pub fn is_named(&self) -> bool {
        !matches!(&self.parts[0].0, Part::Text(text) if !text.header.is_named)
    }

    /// The mark to assume where no number proves one. Other separators go with either.
    pub fn usual_mark(&self) -> Option<DecimalMark> {
        let is_open = |part: &Part| matches!(part, Part::Text(text) if text.separator != b',');
        (!self.parts.iter().any(|(part, _)| is_open(part))).then_some(DecimalMark::Point)
    }

    /// A column as an option would name it.
    pub fn label(&self, column: usize) -> String {
        let name = &self.columns[column].name;
        if self.find(name) == Some(column) { name.clone() } else { (column + 1).to_string() }
    }

    /// The column with a name or, failing that, at a position from 1.
    pub fn find(&self, wanted: &str) -> Option<usize> {
        let (wanted, columns) = (wanted.trim(), || self.columns.iter());
        let exact = columns().position(|column| column.name == wanted && !wanted.is_empty());
        let by_place =
            || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < self.columns.len());
        exact.or_else(by_place).or_else(|| {
            let letters = |name: &str| folded(name).replace([' ', '_', '-'], "");
            let key = letters(wanted);
            columns().position(|column| !key.is_empty() && letters(&column.name) == key)
        })
    }

    /// As [`find`](Self::find), for the value of an option.
    pub fn require(&self, option: &str, wanted: &str) -> Result<usize> {
        self.find(wanted).ok_or_else(|| {
            let hint = did_you_mean(wanted, self.columns.iter().map(|column| &column.name));
            let hint = if hint.is_empty() { format!("; {}", self.listing()) } else { hint };
            Error::Input(format!("{} has no column {wanted:?} for {option}{hint}", self.name()))
        })
    }

    /// The columns that there are, for a message.
    pub fn listing(&self) -> String {
        if !self.is_named() {
            return format!("it has no header, so its columns are 1 to {}", self.columns.len());
        }
        let names: Vec<_> = (0..self.columns.len().min(25)).map(|at| self.label(at)).collect();
        let more = if names.len() < self.columns.len() { ", ..." } else { "" };
        format!("its columns are {}{more}", names.join(", "))
    }

    /// The error for a cell.
    pub fn fault(&self, block: &Block<'_>, row: usize, column: usize, problem: &str) -> Error {
        Error::Input(format!("{}, column {}: {problem}", block.place(row), self.label(column)))
    }
}
