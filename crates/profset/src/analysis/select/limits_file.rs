//! The table of `--limits`: category, min, max.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use crate::read::open_table;
use crate::shop::Categories;
use crate::table::cell_text;
use crate::{Control, Error, ReadOptions, Result};

/// One category's limits; a blank cell leaves the general one.
pub(super) struct Listed {
    pub category: u32,
    pub name: String,
    pub min: Option<usize>,
    pub max: Option<usize>,
}

pub(super) fn read(path: &Path, categories: &Categories, control: &Control) -> Result<Vec<Listed>> {
    let table = open_table("the limits", Some(path), None, &ReadOptions::default(), control)?;
    let table = table.ok_or_else(|| Error::internal("the limits have no file"))?;
    let named = |names: &[&str]| names.iter().find_map(|name| table.find(name));
    let min = named(&["min", "minimum", "min_items", "at_least"]);
    let max = named(&["max", "maximum", "max_items", "at_most"]);
    let other = (0..table.columns.len()).find(|&column| ![min, max].contains(&Some(column)));
    // Without both, a third column might be the missing one under another name.
    let is_clear = min.and(max).is_some() || (min.or(max).is_some() && table.columns.len() == 2);
    let Some(key) = named(&["category"]).or(other).filter(|_| is_clear) else {
        let (name, listing) = (table.name(), table.listing());
        return Err(Error::Input(format!("{name} needs the header category,min,max; {listing}")));
    };
    let labels = (0..categories.labels.len()).map(|place| cell_text(&categories.labels, place));
    let exact: HashMap<_, _> = labels.zip(0..).collect();

    let (mut all, mut seen) = (Vec::new(), HashSet::default());
    let wanted: Vec<_> = [Some(key), min, max].into_iter().flatten().collect();
    table.scan(
        &wanted,
        control,
        |_| (),
        |(), block| {
            let count = |row, column: Option<usize>| {
                let Some(column) = column else { return Ok(None) };
                let cell = block.column(column).get(row);
                match cell.text().parse::<f64>() {
                    _ if cell.is_missing() => Ok(None),
                    Ok(count) if count >= 0.0 && count.fract() == 0.0 => {
                        Ok(Some(count.min(1e9) as usize))
                    }
                    _ => Err(table.fault(
                        block,
                        row,
                        column,
                        &format!("{} is no count of products", cell.quoted()),
                    )),
                }
            };
            let listed = |row| {
                let name = block.column(key).get(row).text().into_owned();
                let known = exact.get(&name).copied();
                let category = known.map_or_else(|| categories.find(&name), Ok);
                let category =
                    category.map_err(|error| table.fault(block, row, key, &error.to_string()))?;
                Ok(Listed { category, name, min: count(row, min)?, max: count(row, max)? })
            };
            (0..block.len()).map(listed).collect::<Result<Vec<_>>>()
        },
        |rows| {
            all.extend(rows);
            Ok(())
        },
    )?;
    match all.iter().find(|row| !seen.insert(row.category)) {
        Some(row) => {
            Err(Error::Input(format!("{} lists {:?} twice; keep one row", table.name(), row.name)))
        }
        None => Ok(all),
    }
}
