//! From files and frames to a [`Shop`].

use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::Int64Array;
use profset_core::{Baskets, Lists};

use crate::{Catalog, Control, Error, Money, Result, Shop, UtilityKind};

/// Where receipts come from.
#[derive(Debug)]
pub enum Input {
    /// Files, folders, `-` for standard input, or a saved `.toml`.
    Paths(Vec<PathBuf>),
}

/// How to read the input.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadOptions {}

impl Shop {
    /// Reads receipts.
    pub fn read(input: Input, _options: &ReadOptions, _control: &Control) -> Result<Self> {
        let Input::Paths(paths) = input;
        let mut text = String::new();
        let file = std::fs::File::open(&paths[0]).map_err(Error::io("cannot read"))?;
        flate2::read::MultiGzDecoder::new(file)
            .read_to_string(&mut text)
            .map_err(Error::io("cannot read"))?;
        let mut lists = Lists::default();
        for line in text.lines() {
            lists
                .push(line.split_ascii_whitespace().filter_map(|word| word.parse::<u32>().ok()))
                .sort_unstable();
        }
        let count = lists.values().iter().max().map_or(0, |&item| item as usize + 1);
        let catalog = Catalog {
            ids: Arc::new(Int64Array::from_iter_values(0..count as i64)),
            names: None,
            categories: None,
            quantities: vec![Money::ZERO; count],
            fees: Vec::new(),
        };
        let baskets = Baskets::new(lists, count)?;
        Ok(Self { baskets, catalog, customers: None, utility: UtilityKind::Units, dated: false })
    }
}
