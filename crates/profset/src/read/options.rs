//! The one definition of the reading options, for the command line, Python and saved files.

use std::path::PathBuf;

use arrow_array::RecordBatch;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::values::names;

/// How to read the input. Columns are given by name, or by position from 1.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Reading")]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ReadOptions {
    /// What one row is [default: found from the headers and values]
    #[arg(long)]
    pub layout: Option<Layout>,

    /// The column or columns that tell baskets apart [default: else customer and time]
    #[arg(long, value_name = "COL[,COL]")]
    pub basket: Vec<String>,

    /// The column of the item's id, or of its name if it has no id
    #[arg(long, value_name = "COL")]
    pub item: Option<String>,

    /// The column of the item's name
    #[arg(long, value_name = "COL")]
    pub name: Option<String>,

    /// The column of the item's category, in the input or in --products
    #[arg(long, value_name = "COL")]
    pub category: Option<String>,

    /// The column of the customer's id
    #[arg(long, value_name = "COL")]
    pub customer: Option<String>,

    /// The column of the date, and of the time of day if that is apart
    #[arg(long, value_name = "COL[,COL]")]
    pub time: Option<String>,

    /// The column of the units sold
    #[arg(long, value_name = "COL")]
    pub quantity: Option<String>,

    /// The column of the price of one unit
    #[arg(long, value_name = "COL")]
    pub unit_price: Option<String>,

    /// The column of the cost of one unit
    #[arg(long, value_name = "COL")]
    pub unit_cost: Option<String>,

    /// The column of the money taken for the whole line
    #[arg(long, value_name = "COL")]
    pub revenue: Option<String>,

    /// The column of the cost of the whole line
    #[arg(long, value_name = "COL")]
    pub cost: Option<String>,

    /// The column of the profit on the whole line
    #[arg(long, value_name = "COL")]
    pub profit: Option<String>,

    /// The column of an amount to take off the line's revenue
    #[arg(long, value_name = "COL")]
    pub discount: Option<String>,

    /// The column of a share to take off the line's revenue, as 0.1 or 10%
    #[arg(long, value_name = "COL")]
    pub discount_rate: Option<String>,

    /// A table joined on the item: name, category, price, cost, handling cost, shelf space
    #[arg(long, value_name = "FILE")]
    pub products: Option<PathBuf>,

    /// A table joined on the customer, for --virtual, --where and --by
    #[arg(long, value_name = "FILE")]
    pub customers: Option<PathBuf>,

    /// The products table in memory, in place of a file.
    #[arg(skip)]
    #[serde(skip)]
    pub products_table: Option<Vec<RecordBatch>>,

    /// The customers table in memory, in place of a file.
    #[arg(skip)]
    #[serde(skip)]
    pub customers_table: Option<Vec<RecordBatch>>,

    /// What to do with lines of negative quantity [default: net]
    #[arg(long)]
    pub returns: Option<Returns>,

    /// What counts as an item [default: item]
    #[arg(long)]
    pub level: Option<Level>,

    /// What counts as a basket [default: basket]
    #[arg(long)]
    pub unit: Option<Unit>,

    /// Add COL=value to each basket, as an item without utility; may be repeated
    #[arg(long = "virtual", id = "virtual", value_name = "COL")]
    #[serde(rename = "virtual")]
    pub virtual_columns: Vec<String>,

    /// Keep baskets that have this value; repeat it for other values or further columns
    #[arg(long = "where", id = "where", value_name = "COL=VALUE")]
    #[serde(rename = "where")]
    pub conditions: Vec<String>,

    /// Keep baskets from this date on, such as 2024-03-01
    #[arg(long, value_name = "DATE")]
    pub since: Option<String>,

    /// Keep baskets up to and including this date
    #[arg(long, value_name = "DATE")]
    pub until: Option<String>,

    /// Leave out this item, by id or name; may be repeated
    #[arg(long, value_name = "ITEM")]
    pub ignore: Vec<String>,

    /// Read the input as if it lacked this column; may be repeated
    #[arg(long, value_name = "COL")]
    pub ignore_column: Vec<String>,

    /// Keep items and categories apart that differ only in letter case
    #[arg(long)]
    pub case_sensitive: bool,

    /// Treat postage, fees and adjustments as products in short lists and advice
    #[arg(long)]
    pub keep_fees: bool,

    /// The sheet of a workbook, by name or position [default: the one with receipt lines]
    #[arg(long, value_name = "SHEET")]
    pub sheet: Option<String>,

    /// The line that names the columns, or 0 if none does [default: found]
    #[arg(long, value_name = "LINE")]
    pub header_line: Option<u32>,

    /// What separates the fields of a text file: one character, or `tab` [default: found]
    #[arg(long, value_name = "CHAR")]
    pub separator: Option<String>,

    /// The encoding of a text file, such as windows-1252 [default: found]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,

    /// The decimal mark of numbers in text [default: found]
    #[arg(long)]
    pub decimal: Option<DecimalMark>,

    /// How to read a date such as 01/02/2024 [default: found]
    #[arg(long)]
    pub date_order: Option<DateOrder>,
}

impl ReadOptions {
    /// The [plain](names::plain) names of the columns that say what a row is.
    pub(crate) fn column_names(&self) -> Vec<String> {
        let single = [&self.item, &self.customer, &self.time, &self.quantity, &self.revenue];
        let given = self.basket.iter().chain(single.into_iter().flatten());
        given.flat_map(|names| names.split(',')).map(names::plain).collect()
    }
}

/// What one row of the input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// A receipt line
    Lines,
    /// A basket, with its items in cells or in one list
    Baskets,
    /// A basket, with a column for each item
    Flags,
    /// A record, whose cells become the items column=value
    Attributes,
    /// A transaction with utilities, or a sequence
    Spmf,
}

/// What to do with returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Returns {
    /// Cancel the purchases that they undo
    Net,
    /// Set them aside
    Ignore,
}

/// What counts as an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// Each product
    Item,
    /// Each category
    Category,
}

/// What counts as a basket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    /// Each receipt
    Basket,
    /// All that a customer bought
    Customer,
}

/// What stands before the decimals of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DecimalMark {
    /// 1,234.50
    Point,
    /// 1.234,50
    Comma,
}

/// What comes first in a date that does not start with a year of four digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(clippy::enum_variant_names, reason = "they are the words of the option")]
pub enum DateOrder {
    /// 31/01/2024
    DayFirst,
    /// 01/31/2024
    MonthFirst,
    /// 24/01/31
    YearFirst,
}

/// A choice as it is typed on the command line.
pub(crate) fn word(choice: impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
