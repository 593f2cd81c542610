//! Deciding how to read a frame, and telling that to the machines that read its parts.

use std::path::{Path, PathBuf};

use arrow_array::{RecordBatch, new_null_array};
use arrow_schema::DataType;
use serde::{Deserialize, Serialize};

use super::{Findings, OwnPart, Routing};
use crate::read::plan::{Plan, Role};
use crate::read::source::Table;
use crate::read::{Layout, Origin, ReadOptions, refuse_rivals, word};
use crate::table::{batch, wire};
use crate::{Control, Error, Result};

/// The rows that the plan is made from: a few, or where they leave something open, many.
const SAMPLE_ROWS: [usize; 2] = [6_000, 300_000];

/// A column of a frame whose rows are elsewhere.
#[derive(Clone, Debug)]
pub struct Column {
    /// Its name.
    pub name: String,
    /// What it holds.
    pub kind: ColumnKind,
    /// Its type, as its user knows it.
    pub type_name: String,
}

/// The kinds of value that reading tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ColumnKind {
    /// Whole or decimal numbers.
    Number,
    /// Text, dates, times or truth values.
    Label,
    /// Lists of numbers or labels.
    List,
    /// Anything else, which arrives as nulls.
    Other,
}

/// A plan, with the sample that it was made from.
pub(crate) struct Planned {
    pub(super) origin: Origin,
    pub(super) table: Table,
    pub(super) plan: Plan,
    sample: Vec<RecordBatch>,
}

impl Planned {
    /// Checks the options against the `columns`, and only then takes a sample of so many rows.
    pub fn new(
        columns: &[Column],
        options: &ReadOptions,
        sample: impl Fn(usize) -> Result<Vec<RecordBatch>>,
        control: &Control,
    ) -> Result<Self> {
        let options = checked(columns, options.clone(), control)?;
        let [few, many] = SAMPLE_ROWS;
        let rows = sample(few)?;
        let is_whole = rows.iter().map(RecordBatch::num_rows).sum::<usize>() < few;
        let again = || Self::of_sample(sample(many)?, options.clone(), control);
        let mut planned = match Self::of_sample(rows, options.clone(), control) {
            Err(Error::Input(_)) if !is_whole => again()?,
            Ok(first) if !is_whole && first.unused_blanks().next().is_some() => {
                let second = again()?;
                // Every task gets the sample, so a larger one must be worth it.
                if second.plan.blank.len() < first.plan.blank.len() { second } else { first }
            }
            planned => planned?,
        };
        let doubts = Vec::from_iter(planned.unused_blanks().filter(|_| !is_whole).map(|name| {
            format!("{name} is not used, as its first rows are empty; name it in an option if later ones are not.")
        }));
        planned.plan.notes.extend(doubts);
        match planned.plan.items.layout() {
            Layout::Attributes => Err(unspread(Layout::Attributes)),
            _ => Ok(planned),
        }
    }

    fn of_sample(
        sample: Vec<RecordBatch>,
        options: ReadOptions,
        control: &Control,
    ) -> Result<Self> {
        let mut origin = Origin { options, ..Origin::default() };
        origin.note_files(&[]);
        let mut table = Table::of_batches("the frame", sample.clone())?;
        let plan = origin.plan(&mut table, control)?;
        Ok(Self { origin, table, plan, sample })
    }

    fn unused_blanks(&self) -> impl Iterator<Item = String> {
        let unused = self.plan.blank.iter().filter(|&&column| !self.plan.roles.uses(column));
        unused.map(|&column| self.table.label(column))
    }

    /// The places of the columns that are read, and how their rows find their part.
    pub fn routing(&self, parts: u32) -> (Vec<usize>, Routing) {
        (self.plan.columns(), Routing::new(&self.plan, parts))
    }

    /// Leaves out more items.
    pub fn ignore(&mut self, items: Vec<String>) {
        self.origin.options.ignore.extend(items);
    }

    pub fn recipe(&self) -> Result<Recipe> {
        let options = self.origin.options.clone();
        Ok(Recipe {
            sample: wire::packed(&self.sample)?,
            products: Joined::of(options.products.as_deref(), options.products_table.as_deref())?,
            customers: Joined::of(
                options.customers.as_deref(),
                options.customers_table.as_deref(),
            )?,
            options,
        })
    }
}

/// The options with their layout settled, unless they name a column that is missing or unfit.
fn checked(columns: &[Column], mut options: ReadOptions, control: &Control) -> Result<ReadOptions> {
    refuse_rivals(&options)?;
    if let Some(layout @ (Layout::Attributes | Layout::Spmf)) = options.layout {
        return Err(unspread(layout));
    }
    let blank = columns.iter().map(|column| (&column.name, new_null_array(&DataType::Null, 0)));
    let table = Table::of_batches("the frame", vec![batch(blank)?])?;
    let origin = Origin { options: options.clone(), ..Origin::default() };
    let (products, customers) = (origin.products_table(control)?, origin.customers_table(control)?);
    let (plan, _) = Plan::given(&table, products.as_ref(), customers.as_ref(), &options)?;
    for &(role, column, _) in &plan.roles.0 {
        let Column { name, kind, type_name } = &columns[column];
        let wanted = match (role, kind) {
            (_, ColumnKind::Number) | (Role::Item, ColumnKind::List) => continue,
            _ if role >= Role::Quantity => "numbers",
            (_, ColumnKind::Label) => continue,
            _ => "text, numbers or dates",
        };
        return Err(Error::Input(format!(
            "the frame, column {name}: its type is {type_name}, and {} takes {wanted}; cast it, or \
             name another column",
            role.option()
        )));
    }
    // Rows come in no order, so the values cannot show that a row is a whole basket.
    let is_list = |column: &Column| column.kind == ColumnKind::List;
    let has_lists = match plan.roles.get(Role::Item) {
        Some(item) => is_list(&columns[item]),
        None => columns.iter().any(is_list),
    };
    options.layout = options.layout.or((!has_lists).then_some(Layout::Lines));
    Ok(options)
}

fn unspread(layout: Layout) -> Error {
    Error::Usage(format!("a cluster reads lines, baskets and flags, not {}", word(layout)))
}

/// All that another machine needs to come to the same plan.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recipe {
    options: ReadOptions,
    sample: Vec<u8>,
    products: Option<Joined>,
    customers: Option<Joined>,
}

impl Recipe {
    /// Reads the part of this number, from the columns of the plan.
    pub fn read(
        &self,
        (number, lines): (u32, RecordBatch),
        control: &Control,
    ) -> Result<(OwnPart, Findings)> {
        let folder = tempfile::tempdir().map_err(Error::io("cannot make a temporary folder"))?;
        let mut options = self.options.clone();
        let open = |joined: &Option<Joined>, name| match joined {
            Some(joined) => joined.opened(&folder.path().join(name)),
            None => Ok((None, None)),
        };
        (options.products, options.products_table) = open(&self.products, "products")?;
        (options.customers, options.customers_table) = open(&self.customers, "customers")?;
        let Planned { mut origin, plan, sample, .. } =
            Planned::of_sample(wire::unpacked(&self.sample)?, options, control)?;

        let (read, fields) = (plan.columns(), sample[0].schema_ref().fields().iter());
        let column = |at: usize| match read.binary_search(&at) {
            Ok(place) => lines.column(place).clone(),
            Err(_) => new_null_array(&DataType::Null, lines.num_rows()),
        };
        let lines = batch(fields.enumerate().map(|(at, field)| (field.name(), column(at))))?;
        let mut table = Table::of_batches("one part of the frame", vec![lines])?;
        (table.shape, origin.is_part) = (plan.shape, true);
        let (shop, _) = origin.job(&table, &plan, control).read()?;
        OwnPart::of(number, shop, &origin.options)
    }
}

/// A table of products or customers.
#[derive(Clone, Serialize, Deserialize)]
enum Joined {
    /// The name and the bytes.
    File(PathBuf, Vec<u8>),
    Batches(Vec<u8>),
}

impl Joined {
    fn of(file: Option<&Path>, batches: Option<&[RecordBatch]>) -> Result<Option<Self>> {
        Ok(match (file, batches) {
            (_, Some(batches)) => Some(Self::Batches(wire::packed(batches)?)),
            (Some(file), _) => {
                let bytes = std::fs::read(file);
                let bytes = bytes.map_err(Error::io(format!("cannot read {}", file.display())))?;
                Some(Self::File(file.file_name().unwrap_or_default().into(), bytes))
            }
            _ => None,
        })
    }

    /// As a file in a new `folder`, or as batches.
    fn opened(&self, folder: &Path) -> Result<(Option<PathBuf>, Option<Vec<RecordBatch>>)> {
        match self {
            Self::Batches(bytes) => Ok((None, Some(wire::unpacked(bytes)?))),
            Self::File(name, bytes) => {
                let file = folder.join(name);
                let written =
                    std::fs::create_dir(folder).and_then(|()| std::fs::write(&file, bytes));
                written.map_err(Error::io(format!("cannot write {}", file.display())))?;
                Ok((Some(file), None))
            }
        }
    }
}
