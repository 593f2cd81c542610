//! From files and frames to a [`Shop`].
//!
//! `source` turns any format into blocks of cells, `plan` decides from the first rows what the
//! columns mean, `lines` parses, nets and groups, and `build` makes the catalog and the baskets.

mod build;
mod joins;
mod layouts;
mod lines;
mod options;
mod origin;
mod plan;
mod saved;
mod source;
pub(crate) mod spread;
mod values;

use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
pub use profset_core::Lists;

pub(crate) use joins::open as open_table;
pub(crate) use lines::moment;
pub(crate) use options::word;
pub use options::{DateOrder, DecimalMark, Layout, Level, ReadOptions, Returns, Unit};
pub(crate) use origin::Origin;
pub(crate) use source::Document;
pub(crate) use values::date::{DAY, Numbers};

use crate::shop::{Choice, Reading};
use crate::write::Destination;
use crate::{Control, Error, Money, Result, Shop};
use joins::{Joined, Products};
use layouts::numbered::{self, Style};
use layouts::ready::Ready;
use plan::{Items, Plan, Role, Roles};
use source::{Source, Table};
use values::Matching;
use values::names::Meaning;

/// Where receipts come from.
#[derive(Debug)]
pub enum Input {
    /// Files, folders, `-` for standard input, or a saved `.toml`.
    Paths(Vec<PathBuf>),
    /// A table in memory, in any layout. The batches share one schema.
    Arrow(Vec<RecordBatch>),
    /// Baskets whose items are numbered already.
    Baskets {
        /// The items' ids, in any order. A null is no item.
        labels: ArrayRef,
        /// Places in `labels`, in any order. A repeat is one more unit.
        baskets: Lists<u32>,
        /// The units of each value of `baskets`, or else one each. An item of zero is not there.
        counts: Option<Vec<Money>>,
    },
}

impl Input {
    /// Fails if `output` would replace a file that reading opens. Writing checks that too, but only
    /// once the reading is done.
    pub fn check_output(&self, options: &ReadOptions, output: &Destination) -> Result<()> {
        output.spare(&Origin::of(self, options)?.0.files)
    }
}

impl Shop {
    /// Reads receipts.
    pub fn read(input: Input, options: &ReadOptions, control: &Control) -> Result<Self> {
        control.begin("reading", 0);
        let (mut origin, data) = Origin::of(&input, options)?;
        let mut shop = match input {
            Input::Paths(_) => {
                match Source::open((&origin.paths, &data), &origin.options, control)? {
                    Source::Table(table) => origin.read_table(table, control)?,
                    Source::Numbered(documents, style) => {
                        let all = numbered::read(&documents, style, control)?;
                        let mut shop = origin.ready(control)?.numbered(all, style)?;
                        shop.reading.format =
                            if style == Style::Items { "FIMI text" } else { "SPMF text" }.into();
                        shop
                    }
                }
            }
            Input::Arrow(batches) => {
                origin.read_table(Table::of_batches("the table", batches)?, control)?
            }
            Input::Baskets { labels, baskets, counts } => {
                origin.ready(control)?.labelled(&labels, &baskets, counts)?
            }
        };
        origin.complete(&mut shop)?;
        let level = origin.options.level;
        shop.reading.origin = Arc::new(origin);
        shop.at_level(level, control)
    }

    fn at_level(self, level: Option<Level>, control: &Control) -> Result<Self> {
        if level != Some(Level::Category) {
            return Ok(self);
        }
        let lacking = "--level category needs a category column; name it with --category, or join one with --products";
        self.at_category_level(control)?.ok_or_else(|| Error::Input(lacking.into()))
    }
}

impl Origin {
    /// What is known before reading, and the files of data.
    fn of(input: &Input, options: &ReadOptions) -> Result<(Self, Vec<PathBuf>)> {
        let given = if let Input::Paths(paths) = input { paths.clone() } else { Vec::new() };
        let (paths, resolved) = saved::resolve(&given, options)?;
        refuse_rivals(&resolved)?;
        let data = if let Input::Paths(_) = input { source::files(&paths)? } else { Vec::new() };
        let given = (given, options.clone());
        let mut origin = Self { given, paths, options: resolved, ..Self::default() };
        origin.note_files(&data);
        Ok((origin, data))
    }

    /// What every shop needs once it is read. Refuses one without items.
    fn complete(&self, shop: &mut Shop) -> Result<()> {
        if let Some(products) = &self.products {
            shop.reading.choices.extend(choices(&products.joined.table, &products.roles, true));
        }
        if shop.baskets.product_count() == 0 {
            let name =
                self.paths.first().map_or("the input".into(), |path| path.display().to_string());
            let why = shop
                .reading
                .aside
                .listing()
                .map_or(String::new(), |it| format!("; set aside: {it}"));
            return Err(Error::Input(format!("{name} leaves no item to analyse{why}")));
        }
        if !self.options.keep_fees {
            shop.catalog.fees = shop.reading.suspects.clone();
        }
        Ok(())
    }

    fn products_table(&self, control: &Control) -> Result<Option<Table>> {
        let (file, batches) =
            (self.options.products.as_deref(), self.options.products_table.as_ref());
        joins::open("the products table", file, batches, &self.options, control)
    }

    fn customers_table(&self, control: &Control) -> Result<Option<Table>> {
        let (file, batches) =
            (self.options.customers.as_deref(), self.options.customers_table.as_ref());
        joins::open("the customers table", file, batches, &self.options, control)
    }

    fn read_table(&mut self, mut table: Table, control: &Control) -> Result<Shop> {
        let plan = self.plan(&mut table, control)?;
        let (mut shop, _) = self.job(&table, &plan, control).read()?;
        describe(&table, &plan, &mut shop.reading);
        self.table = Some((table, plan));
        Ok(shop)
    }

    /// Decides how to read `table`, and opens the tables that are joined to it.
    fn plan(&mut self, table: &mut Table, control: &Control) -> Result<Plan> {
        let options = &self.options;
        if options.layout == Some(Layout::Spmf) {
            return Err(Error::Input(format!(
                "{} is {}, not SPMF text",
                table.name(),
                table.format()
            )));
        }
        let (customers, products) = (self.customers_table(control)?, self.products_table(control)?);
        let (plan, products) =
            Plan::new(table, products.as_ref(), customers.as_ref(), options, control)?;
        let key = plan.roles.get(Role::Customer).map(|column| &table.columns[column].name[..]);
        if customers.is_some() && key.is_none() {
            return Err(Error::Input(
                "--customers needs a customer column; name it with --customer".into(),
            ));
        }
        self.customers = customers
            .map(|it| Joined::new(&it, key, &[Meaning::Customer, Meaning::Id], Matching::Ids));
        self.products = products;
        table.shape = plan.shape;
        Ok(plan)
    }

    fn ready<'a>(&'a mut self, control: &'a Control) -> Result<Ready<'a>> {
        if let Some(table) = self.products_table(control)? {
            let mut given = Roles::default();
            for (role, name) in Role::given(&self.options) {
                let role = if role == Role::Cost { Role::UnitCost } else { role };
                given.set(role, table.require(role.option(), name)?, plan::GIVEN);
            }
            self.products = Some(Products::read(
                &table,
                given,
                &Roles::default(),
                None,
                &self.options,
                control,
            )?);
        }
        Ok(Ready { products: self.products.as_ref(), options: &self.options, control })
    }
}

/// Tells how a table was read.
fn describe(table: &Table, plan: &Plan, reading: &mut Reading) {
    reading.format = table.format();
    reading.choices = choices(table, &plan.roles, false);
    if matches!(plan.items, Items::Line) && !plan.roles.has(Role::Basket) {
        let columns = plan.roles.all(Role::Customer).chain(plan.roles.all(Role::Time));
        let column = columns.map(|column| table.label(column)).collect::<Vec<_>>().join(",");
        let why = "there is no column of baskets".into();
        reading.choices.insert(0, Choice { role: "basket".into(), column, why });
    }
    let used = plan.columns();
    let is_unused =
        |column: &usize| used.binary_search(column).is_err() || plan.store == Some(*column);
    reading.unused =
        (0..table.columns.len()).filter(is_unused).take(100).map(|it| table.label(it)).collect();
    reading.warnings.splice(..0, plan.notes.iter().cloned());
    reading.notes.extend(
        (plan.mark == Some(DecimalMark::Comma)).then(|| "Numbers have a decimal comma.".into()),
    );
}

fn choices(table: &Table, roles: &Roles, is_joined: bool) -> Vec<Choice> {
    let choice = |same: &[(Role, usize, &str)]| {
        let (role, _, why) = same[0];
        let column = same.iter().map(|chosen| table.label(chosen.1)).collect::<Vec<_>>().join(",");
        let why = if is_joined { format!("in {}, {why}", table.name()) } else { why.into() };
        let role = if is_joined && role == Role::Item { "--products" } else { role.option() };
        Choice { role: role[2..].replace('-', "_"), column, why }
    };
    roles.0.chunk_by(|a, b| a.0 == b.0).map(choice).collect()
}

fn refuse_rivals(options: &ReadOptions) -> Result<()> {
    let is_given = |role| Role::given(options).any(|given| given.0 == role);
    for (one, other) in [(Role::UnitPrice, Role::Revenue), (Role::UnitCost, Role::Cost)] {
        if is_given(one) && is_given(other) {
            return Err(Error::Usage(format!(
                "give {} or {}, not both",
                one.option(),
                other.option()
            )));
        }
    }
    Ok(())
}
