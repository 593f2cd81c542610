//! Which row of a text file names its columns, if any does.

use foldhash::HashSet;

use super::grid::{Grid, Row};
use crate::read::ReadOptions;
use crate::read::values::{
    Cell, date, is_binary, names,
    number::{is_unit, number},
};

/// A header is looked for among this many rows.
const FIRST_ROWS: usize = 40;

#[derive(Clone, Debug)]
pub(crate) struct Header {
    /// Titles and blank rows before the header, or before the data.
    pub rows_above: usize,
    /// Whether a row names the columns. If none does, each name is blank.
    pub is_named: bool,
    pub names: Vec<String>,
    /// Whether a row of units follows the names.
    pub has_units: bool,
    /// How many of the names are those of a known role.
    pub known_names: usize,
}

/// The header of a file that starts with `head`, unless it has no value at all.
pub(crate) fn find(head: &Grid, options: &ReadOptions) -> Option<Header> {
    let rows = &head.rows[..head.rows.len().min(1000)];
    let first = rows.iter().position(|row| head.filled(row).next().is_some())?;
    let given = options.column_names();
    let known = |at: usize| {
        let words = head.filled(&rows[at]).take(200).filter(|&cell| !is_value(cell));
        let words: HashSet<_> = words.map(|cell| names::plain(&cell.text())).collect();
        words.iter().filter(|&word| names::meaning(word).is_some() || given.contains(word)).count()
    };
    let (at, is_named) = match options.header_line {
        Some(0) => (first, false),
        Some(line) => (rows.iter().position(|row| head.line(row) >= line.into())?, true),
        None => match (first..rows.len().min(FIRST_ROWS)).rev().max_by_key(|&at| known(at)) {
            Some(best) if known(best) >= 2 => (best, true),
            _ => {
                let at = first + title_rows(head, &rows[first..]);
                let is_header = |at| is_header(head, &rows[at..], known(at) > 0);
                // Names of groups of columns, or a title, leave gaps in a row as wide as the header.
                let is_group_row = rows.get(at + 2).is_some()
                    && rows[at].len() == rows[at + 1].len()
                    && head.filled(&rows[at]).count() < head.filled(&rows[at + 1]).count()
                    && !head
                        .filled(&rows[at + 1])
                        .any(|cell| is_value(cell) || is_binary(cell, None))
                    && !recurs(head, head.filled(&rows[at]), &rows[at + 1..]);
                if is_group_row && is_header(at + 1) { (at + 1, true) } else { (at, is_header(at)) }
            }
        },
    };
    let width = rows[at..].iter().map(|row| row.len()).max().unwrap_or(0);
    let names = match is_named {
        true => head.cells(&rows[at]).map(|cell| cell.text().into_owned()).collect(),
        false => vec![String::new(); width],
    };
    Some(Header {
        rows_above: at,
        is_named,
        names,
        has_units: is_named && starts_with_units(head, &rows[at + 1..]),
        known_names: if is_named { known(at) } else { 0 },
    })
}

fn is_value(cell: Cell<'_>) -> bool {
    matches!(cell, Cell::Text(text) if text.iter().any(u8::is_ascii_digit))
        && (number(cell, None) != Err(super::BadNumber::NotANumber)
            || date::stamp(cell, date::Numbers::Dates).is_some())
}

/// Whether any of `cells` comes again in `rows`, in a row that is no copy of theirs.
fn recurs<'a>(head: &Grid, cells: impl Iterator<Item = Cell<'a>>, rows: &[Row]) -> bool {
    let key = |cell: Cell| cell.text().to_lowercase();
    let cells: HashSet<_> = cells.filter(|&cell| !is_value(cell)).map(key).collect();
    rows.iter().take(1 + 20_000 / rows.first().map_or(1, |row| row.len())).any(|row| {
        let again = head.filled(row).filter(|&cell| cells.contains(&key(cell))).count();
        again > 0 && (again < cells.len() || again == 1)
    })
}

/// Whether the first of `rows` has only units, which no other row has.
fn starts_with_units(head: &Grid, rows: &[Row]) -> bool {
    let [first, below @ ..] = rows else { return false };
    let units: Vec<_> = head.filled(first).take(200).collect();
    let has_one = |row: &Row| {
        (0..).zip(head.cells(first)).any(|(at, it)| !it.is_blank() && head.cell(row, at) == it)
    };
    (units.len() > 1 || units == [Cell::Text(b"-")])
        && units.into_iter().all(is_unit)
        && !below.is_empty()
        && !below.iter().any(has_one)
}

/// Short rows that a blank row parts from the table, or that are marked as no part of it.
fn title_rows(head: &Grid, rows: &[Row]) -> usize {
    let filled = |row: &Row| head.filled(row).count();
    let is_marked = |row: &&Row| {
        let first = head.cell(row, 0).text();
        ["sep=", "```", "# "].iter().any(|mark| first.starts_with(mark))
    };
    let short = rows.iter().take(10).take_while(|row| filled(row) <= 2).count().min(rows.len() - 1);
    let parted =
        rows[..short].iter().rposition(|row| filled(row) == 0).map_or(0, |blank| blank + 1);
    let titles = rows[..parted].iter().flat_map(|row| head.filled(row));
    // A title has several words, and is no item of a later basket.
    if titles.clone().any(|cell| cell.text().contains(' '))
        && !recurs(head, titles, &rows[parted..])
    {
        return parted;
    }
    rows[..rows.len() - 1].iter().take_while(is_marked).count()
}

/// Whether the first of `rows` differs in kind from the others.
fn is_header(head: &Grid, rows: &[Row], has_known_name: bool) -> bool {
    let (first, below) = (&rows[0], &rows[1..]);
    let names: Vec<_> = head.filled(first).collect();
    let below_cells = || below.iter().flat_map(|row| head.filled(row).skip(1)).take(5000);
    let mostly = |is: &dyn Fn(Cell) -> bool| {
        below_cells().filter(|&cell| is(cell)).count() * 4 > below_cells().count() * 3
    };
    if names.len() > 1
        && !names[1..].iter().any(|&cell| is_binary(cell, None))
        && mostly(&|cell| is_binary(cell, None))
    {
        return true;
    }
    let numbered = |(place, cell): (usize, &Cell)| {
        let (text, start) = (cell.text(), usize::from(!names[0].text().ends_with('0')));
        text.trim_start_matches(|c: char| !c.is_ascii_digit()) == (place + start).to_string()
    };
    if names.iter().any(|&cell| is_value(cell)) {
        // pandas names the columns of padded baskets 0, 1, 2.
        return names.len() > 1 && names.iter().enumerate().all(numbered) && !mostly(&is_value);
    }
    if recurs(head, names.iter().copied(), below) {
        return false;
    }
    let is_slot = |cell: &&Cell| names::is_item_slot(&names::plain(&cell.text()));
    if has_known_name || names.iter().filter(is_slot).count() >= 2 {
        return true;
    }
    // Padded baskets have no header, and their items wander between the columns.
    let has_data = |row: &&Row| head.filled(row).next().is_some_and(|it| it != Cell::Text(b"```"));
    let rows = below.iter().filter(has_data);
    let columns: Vec<Vec<_>> = (0..first.len().min(50) as u32)
        .map(|place| rows.clone().map(|row| head.cell(row, place)).collect())
        .collect();
    names.len() > 1
        && names.len() + 1 >= first.len()
        && rows.clone().filter(|row| row.len() == first.len()).count() * 10 > rows.count() * 9
        && !values_wander(&columns)
}

/// Whether most words turn up in several columns, as items do and attributes do not.
pub(crate) fn values_wander(columns: &[Vec<Cell<'_>>]) -> bool {
    let mut homes = foldhash::HashMap::default();
    for (place, column) in columns.iter().enumerate() {
        for cell in column.iter().filter(|&&cell| !cell.is_missing() && !is_value(cell)) {
            let (home, wanders, uses) = homes.entry(cell.text()).or_insert((place, false, 0));
            (*wanders, *uses) = (*wanders || *home != place, *uses + 1);
        }
    }
    let repeated = homes.values().filter(|&&(_, _, uses)| uses > 1);
    let rows = columns.first().map_or(0, Vec::len);
    // A basket does not hold a word twice, but a record of ratings or answers does.
    let has_twins = |row: &usize| {
        let mut seen = HashSet::default();
        let mut words = columns.iter().map(|column| column[*row]);
        words.any(|cell| !cell.is_missing() && !is_value(cell) && !seen.insert(cell.text()))
    };
    repeated.clone().filter(|&&(_, wanders, _)| wanders).count() * 2 > repeated.count()
        && (0..rows).filter(has_twins).count() * 5 <= rows
}
