//! Ranges for the numbers of attributes.

use crate::read::DecimalMark;
use crate::read::source::{Block, Table};
use crate::read::values::number::number;
use crate::{Control, Result};

const BINS: usize = 4;
/// A column with no more different numbers than this keeps them.
const FEW_VALUES: usize = 6;

/// Gives each column of many different numbers the edges of bins with about as many rows each.
pub(super) fn find(
    table: &Table,
    columns: &mut [(usize, Vec<f64>)],
    mark: Option<DecimalMark>,
    control: &Control,
) -> Result<()> {
    let wanted: Vec<_> = columns.iter().map(|&(column, _)| column).collect();
    let work = |_: &mut (), block: &Block<'_>| {
        let numbers = |&column: &usize| -> Option<Vec<f64>> {
            (0..block.len()).map(|row| any_number(block.column(column).get(row), mark)).collect()
        };
        Ok(wanted.iter().map(numbers).collect::<Vec<_>>())
    };
    let mut all = vec![Some(Vec::new()); wanted.len()];
    table.scan(
        &wanted,
        control,
        |_| (),
        work,
        |more| {
            for (all, more) in all.iter_mut().zip(more) {
                match (&mut *all, more) {
                    (Some(all), Some(more)) => {
                        all.extend(more.iter().filter(|it: &&f64| !it.is_nan()))
                    }
                    _ => *all = None,
                }
            }
            Ok(())
        },
    )?;
    for ((_, edges), values) in columns.iter_mut().zip(all) {
        control.check()?;
        let mut values: Vec<f64> = values.unwrap_or_default();
        values.sort_unstable_by(f64::total_cmp);
        if values.chunk_by(|a, b| a == b).nth(FEW_VALUES).is_some() {
            edges.extend((0..BINS).map(|bin| values[bin * values.len() / BINS]));
            edges.dedup();
            if let [least] = edges[..] {
                edges.push(values[values.partition_point(|&value| value <= least)]);
            }
            edges.push(values[values.len() - 1]);
        }
    }
    Ok(())
}

/// Bins only order their numbers, so a number may have either decimal mark.
pub(crate) fn any_number(
    cell: crate::read::values::Cell<'_>,
    mark: Option<DecimalMark>,
) -> Option<f64> {
    number(cell, mark).or_else(|_| number(cell, None)).ok()
}

/// Such as `[20, 35)`, or `[50, 71]` for the last bin.
pub(crate) fn label(edges: &[f64], value: f64) -> String {
    let last = edges.len() - 2;
    let bin = edges[1..=last].partition_point(|&edge| edge <= value);
    format!("[{}, {}{}", edges[bin], edges[bin + 1], if bin == last { ']' } else { ')' })
}
