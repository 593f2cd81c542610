//! The tables of `--products` and `--customers`.

use std::path::Path;

use arrow_array::RecordBatch;
use foldhash::HashMap;

use super::plan::{BY_NAME, Guess, Role, Roles};
use super::source::{Block, Shape, Table};
use super::values::names::Meaning;
use super::values::number::{mark_shown, number};
use super::values::without_decimals;
use super::values::{Cell, Matching, Tuples};
use super::{DecimalMark, ReadOptions};
use crate::{Control, Error, Result};

/// A table to join, from its file or from memory.
pub(crate) fn open(
    name: &'static str,
    file: Option<&Path>,
    batches: Option<&Vec<RecordBatch>>,
    options: &ReadOptions,
    control: &Control,
) -> Result<Option<Table>> {
    // The input's sheet, separator and header say nothing of this file.
    let (item, customer) = (options.item.clone(), options.customer.clone());
    let own = ReadOptions { item, customer, ..ReadOptions::default() };
    let mut table = match (file, batches) {
        (_, Some(batches)) => Table::of_batches(name, batches.clone())?,
        (Some(file), _) => match Table::of_file(file, &own, control)? {
            table if table.is_named() => table,
            _ => Table::of_file(file, &ReadOptions { header_line: Some(1), ..own }, control)?,
        },
        _ => return Ok(None),
    };
    table.shape = Shape::Columns { least: 2.min(table.columns.len()), blank_rows_count: false };
    Ok(Some(table))
}

/// A table and the column that it is joined on.
#[derive(Clone, Debug)]
pub(crate) struct Joined {
    pub table: Table,
    pub key: usize,
    pub matching: Matching,
}

/// Some columns of a table, by its key.
pub(crate) struct Lookup {
    /// The distinct rows, each with its key first.
    rows: Tuples,
    /// For each key, its commonest row.
    by_key: HashMap<String, u32>,
    /// The same without leading zeros, which a spreadsheet may have dropped from either table.
    by_number: HashMap<String, u32>,
    matching: Matching,
    /// Pairs of different rows with one key.
    clashes: Vec<(u32, u32)>,
}

impl Joined {
    /// Joins on the column called `name`, or else the first of a fitting name, or else the first.
    pub fn new(
        table: &Table,
        name: Option<&str>,
        meanings: &[Meaning],
        matching: Matching,
    ) -> Self {
        let named = |wanted: &Meaning| {
            let rank = |at: usize| super::values::names::meaning(&table.columns[at].plain);
            let ranked = (0..table.columns.len()).filter_map(|at| Some((rank(at)?, at)));
            ranked.filter(|(it, _)| it.0 == *wanted).min_by_key(|(it, _)| it.1).map(|(_, at)| at)
        };
        let key =
            name.and_then(|name| table.find(name)).or_else(|| meanings.iter().find_map(named));
        Self { table: table.clone(), key: key.unwrap_or(0), matching }
    }

    /// Reads `columns`; one that is `None` is blank.
    pub fn lookup(&self, columns: &[Option<usize>], control: &Control) -> Result<Lookup> {
        let columns: Vec<_> = [Some(self.key)].iter().chain(columns).copied().collect();
        let work = |_: &mut (), block: &Block<'_>| {
            let mut rows = Tuples::default();
            let cells: Vec<_> =
                columns.iter().map(|it| it.map(|column| block.column(column))).collect();
            for row in 0..block.len() {
                rows.count(cells.iter().map(|it| it.map_or(Cell::Blank, |column| column.get(row))));
            }
            Ok(rows)
        };
        let (wanted, mut rows) =
            (columns.iter().flatten().copied().collect::<Vec<_>>(), Tuples::default());
        self.table.scan(
            &wanted,
            control,
            |_| (),
            work,
            |more| {
                rows.absorb(&more);
                Ok(())
            },
        )?;
        let (mut by_key, mut by_number, mut clashes) =
            (HashMap::default(), HashMap::default(), Vec::new());
        let has_values = |&row: &u32| rows.get(row).skip(1).any(|cell| !cell.is_missing());
        for row in (0..rows.len() as u32).filter(has_values) {
            let key = join_key(rows.first(row), self.matching);
            if key.starts_with('0') {
                by_number.entry(key.trim_start_matches('0').to_owned()).or_insert(row);
            }
            let best = by_key.entry(key).or_insert(row);
            clashes.extend((*best != row).then_some((*best, row)));
            if rows.uses(row) > rows.uses(*best) {
                *best = row;
            }
        }
        by_key.remove("");
        Ok(Lookup { rows, by_key, by_number, matching: self.matching, clashes })
    }
}

/// What an id is in any type: `17850`, `17850.0` and the number are one.
pub(crate) fn join_key(id: Cell<'_>, matching: Matching) -> String {
    without_decimals(matching.key(id.text())).into_owned()
}

impl Lookup {
    /// The row of an id.
    pub fn row(&self, id: Cell<'_>) -> Option<u32> {
        let key = join_key(id, self.matching);
        let loosely = || match key.strip_prefix('0') {
            _ if !key.bytes().all(|byte| byte.is_ascii_digit()) => None,
            Some(rest) => self.by_key.get(rest.trim_start_matches('0')),
            None => self.by_number.get(&key),
        };
        self.by_key.get(&key).or_else(loosely).copied()
    }

    /// A row's value in one of the columns that were asked for.
    pub fn value(&self, row: Option<u32>, place: usize) -> Cell<'_> {
        row.and_then(|row| self.rows.get(row).nth(place + 1)).unwrap_or_default()
    }

    /// The number at `place` in each row, or NaN.
    pub fn numbers(
        &self,
        table: &Table,
        column: usize,
        place: usize,
        mark: Option<DecimalMark>,
    ) -> Result<Vec<f64>> {
        let cells = || (0..self.rows.len() as u32).map(|row| (row, self.value(Some(row), place)));
        let mark =
            mark.or_else(|| cells().find_map(|(_, cell)| mark_shown(cell))).or(table.usual_mark());
        let parse = |(row, cell)| {
            number(cell, mark).map_err(|bad| {
                let (file, name, item) =
                    (table.name(), table.label(column), self.rows.first(row).quoted());
                Error::Input(format!("{file}, column {name}, item {item}: {}", bad.explain(cell)))
            })
        };
        cells().map(parse).collect()
    }
}

/// What `--products` adds to the lines.
pub(crate) struct Products {
    pub joined: Joined,
    /// The columns that are used, because the lines lack them.
    pub roles: Roles,
    lookup: Lookup,
    prices: Vec<f64>,
    costs: Vec<f64>,
}

impl Products {
    /// `given` are the roles that options give it, and `lines` those that the lines have.
    pub fn read(
        table: &Table,
        given: Roles,
        lines: &Roles,
        item: Option<&str>,
        options: &ReadOptions,
        control: &Control,
    ) -> Result<Self> {
        let keys = [Meaning::ItemId, Meaning::Item, Meaning::Id, Meaning::ItemName, Meaning::Name];
        let joined = Joined::new(table, item, &keys, Matching::of_items(options.case_sensitive));
        let is_used =
            |&at: &usize| super::values::names::meaning(&table.columns[at].plain).is_some();
        let usable: Vec<_> = (0..table.columns.len()).filter(is_used).collect();
        let sample = table.sample(&usable, 5000, control)?;
        let has_any = |roles: &[Role]| roles.iter().any(|&role| lines.has(role));
        let elsewhere = [
            (Role::Name, has_any(&[Role::Name])),
            (Role::Category, has_any(&[Role::Category])),
            (Role::UnitPrice, has_any(&[Role::UnitPrice, Role::Revenue, Role::Profit])),
            (Role::UnitCost, has_any(&[Role::UnitCost, Role::Cost, Role::Profit])),
        ];
        let elsewhere: Vec<_> = elsewhere.iter().filter(|it| it.1).map(|it| it.0).collect();
        let mut guess = Guess {
            table,
            sample: &sample,
            usable: &usable,
            roles: given,
            elsewhere: &elsewhere,
            notes: Vec::new(),
        };
        guess.roles.set(Role::Item, joined.key, "the key of the join");
        guess.find_category();
        for (role, meanings) in [
            (Role::Name, &[Meaning::ItemName, Meaning::Name, Meaning::Item][..]),
            (Role::UnitPrice, &[Meaning::UnitPrice, Meaning::Price]),
            (Role::UnitCost, &[Meaning::UnitCost, Meaning::Cost]),
        ] {
            let column = meanings.iter().find_map(|&meaning| guess.first(meaning));
            guess.roles.set(role, column.filter(|_| guess.lacks(role)), BY_NAME);
        }
        let roles = guess.roles;
        let columns =
            [Role::Name, Role::Category, Role::UnitPrice, Role::UnitCost].map(|it| roles.get(it));
        let lookup = joined.lookup(&columns, control)?;
        let amounts = |place: usize| {
            let Some(column) = columns[place] else { return Ok(Vec::new()) };
            let amounts = lookup.numbers(table, column, place, options.decimal)?;
            let differ = |&&(a, b): &&(u32, u32)| {
                amounts[a as usize].to_bits() != amounts[b as usize].to_bits()
            };
            match lookup.clashes.iter().find(differ) {
                None => Ok(amounts),
                Some(&(row, _)) => Err(Error::Input(format!(
                    "{} lists {} twice, with different values of {}; keep one row",
                    table.name(),
                    lookup.rows.first(row).quoted(),
                    table.label(column)
                ))),
            }
        };
        Ok(Self { prices: amounts(2)?, costs: amounts(3)?, joined, roles, lookup })
    }

    /// An item's name and category, if the table lists it.
    pub fn details(&self, item: Cell<'_>) -> Option<[Cell<'_>; 2]> {
        self.lookup.row(item).map(|row| [0, 1].map(|place| self.lookup.value(Some(row), place)))
    }

    /// An item's unit price and unit cost, or NaN.
    pub fn amounts(&self, item: Cell<'_>) -> [f64; 2] {
        let row = self.lookup.row(item).map_or(usize::MAX, |row| row as usize);
        [&self.prices, &self.costs].map(|amounts| amounts.get(row).copied().unwrap_or(f64::NAN))
    }

    pub fn has_amounts(&self) -> bool {
        self.roles.has(Role::UnitPrice) || self.roles.has(Role::UnitCost)
    }

    /// Whether it gives the items anything.
    pub fn is_used(&self) -> bool {
        self.roles.0.len() > 1
    }
}
