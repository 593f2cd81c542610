//! The items of rows that are whole baskets or records.

use crate::Result;
use crate::read::plan::{Items, Plan, bins};
use crate::read::source::{Block, Column, Table};
use crate::read::values::{Cell, flag, list};

/// Gives `take` each row's items, with their quantities, in any order.
pub(crate) fn each_item(
    block: &Block<'_>,
    table: &Table,
    plan: &Plan,
    mut take: impl FnMut(usize, Cell<'_>, f64),
) -> Result<()> {
    let mut take_cell = |row, cell: Cell<'_>| {
        if !cell.is_no_item() {
            take(row, cell, 1.0)
        }
    };
    match &plan.items {
        Items::Line => {}
        Items::Cells { columns } => {
            for row in 0..block.len() {
                let (width, named) = (block.width(row), table.columns.len());
                let own = columns.iter().copied().take_while(|&it| it < width || table.is_named());
                for column in own.chain(named..width) {
                    take_cell(row, block.column(column).get(row));
                }
            }
        }
        &Items::List { column, separator } => {
            let cells = block.column(column);
            for row in 0..block.len() {
                if let Column::Typed(typed) = cells {
                    typed.list(row).for_each(|cell| take_cell(row, cell));
                }
                match cells.get(row) {
                    cell @ Cell::Text(_) => list::items(&cell.text(), separator)
                        .for_each(|item| take_cell(row, Cell::of_text(item.as_bytes()))),
                    cell => take_cell(row, cell),
                }
            }
        }
        Items::Flags { columns } => {
            for &column in columns {
                let name = &table.columns[column].name;
                let position = name.is_empty().then(|| (column + 1).to_string());
                let item = Cell::Text(position.as_ref().unwrap_or(name).as_bytes());
                block.column(column).each_set(block.len(), |row, cell| {
                    match flag(cell, plan.mark) {
                        Some(0.0) => Ok(()),
                        Some(count) => {
                            take(row, item, count);
                            Ok(())
                        }
                        None => {
                            let problem = format!(
                                "{} is no flag or count; correct it, or use --ignore-column",
                                cell.quoted()
                            );
                            Err(table.fault(block, row, column, &problem))
                        }
                    }
                })?;
            }
        }
        Items::Attributes { columns } => {
            for (column, edges) in columns {
                let (cells, mut item) =
                    (block.column(*column), format!("{}=", table.label(*column)));
                let start = item.len();
                for row in 0..block.len() {
                    let cell = cells.get(row);
                    item.truncate(start);
                    match bins::any_number(cell, plan.mark).filter(|_| !edges.is_empty()) {
                        _ if cell.is_no_item() || cell == Cell::Text(b"?") => continue,
                        Some(value) if value.is_nan() => continue,
                        Some(value) => item += &bins::label(edges, value),
                        None => item += &cell.text(),
                    }
                    take(row, Cell::Text(item.as_bytes()), 1.0);
                }
            }
        }
    }
    Ok(())
}
