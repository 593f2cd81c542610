//! What one row of a table is, and where its items are.

use super::roles::{Guess, Role};
use crate::read::source::values_wander;
use crate::read::values::date::{self, Numbers};
use crate::read::values::names::{self, Meaning};
use crate::read::values::{Cell, flag, is_binary, list, number::number};
use crate::read::{DecimalMark, Layout};
use crate::{Error, Result};

/// Where a row's items are.
#[derive(Clone, Debug)]
pub(crate) enum Items {
    /// One, in the column of the item's role.
    Line,
    /// One in each cell but those of some columns.
    Cells { columns: Vec<usize> },
    /// A typed list, or text with a separator.
    List { column: usize, separator: char },
    /// The name of each column that is set.
    Flags { columns: Vec<usize> },
    /// `column=value` for each column, with the least number of each bin and then the greatest.
    Attributes { columns: Vec<(usize, Vec<f64>)> },
}

impl Items {
    pub fn layout(&self) -> Layout {
        match self {
            Self::Line => Layout::Lines,
            Self::Cells { .. } | Self::List { .. } => Layout::Baskets,
            Self::Flags { .. } => Layout::Flags,
            Self::Attributes { .. } => Layout::Attributes,
        }
    }

    pub fn columns(&self) -> Vec<usize> {
        match self {
            Self::Line => Vec::new(),
            Self::Cells { columns } | Self::Flags { columns } => columns.clone(),
            Self::List { column, .. } => vec![*column],
            Self::Attributes { columns } => columns.iter().map(|&(column, _)| column).collect(),
        }
    }
}

impl Guess<'_> {
    /// Whether rows are receipt lines, once the roles of item and visit have been looked for.
    pub fn has_lines(&self, mark: Option<DecimalMark>) -> bool {
        let Some(item) = self.roles.get(Role::Item) else { return false };
        let is_word_flag =
            self.sample.filled(item).all(|cell| is_binary(cell, mark)) && self.usable.len() > 3;
        !self.table.columns[item].holds_lists
            && (self.roles.is_given(Role::Item) || !is_word_flag)
            && self.list_separator(item).is_none()
            && self
                .usable
                .iter()
                .filter(|&&it| names::is_item_slot(&self.table.columns[it].plain))
                .count()
                < 2
    }

    /// The separator of the lists in a column, if each row is a whole basket with such a list.
    fn list_separator(&self, column: usize) -> Option<char> {
        let key: Vec<_> = match self.roles.has(Role::Basket) {
            true => self.roles.all(Role::Basket).collect(),
            false => self.roles.all(Role::Customer).chain(self.roles.all(Role::Time)).collect(),
        };
        let has_amounts =
            [Meaning::Quantity, Meaning::UnitPrice].iter().any(|&it| self.first(it).is_some());
        let is_plural = self.named(Meaning::Items).contains(&column);
        if !is_plural && (has_amounts || self.roles.has(Role::Quantity))
            || !key.is_empty()
                && self.sample.distinct(&key) * 10 < self.sample.len * if is_plural { 5 } else { 9 }
        {
            return None;
        }
        let texts: Vec<_> = self.sample.filled(column).take(200).map(Cell::text).collect();
        let is_list = |separator: &char| {
            let lists = texts.iter().filter(|text| list::items(text, *separator).nth(1).is_some());
            let is_numbers =
                |text: &str| text.bytes().all(|byte| byte == b' ' || byte.is_ascii_digit());
            lists.count() * 4 > texts.len()
                && (*separator != ' ' || texts.iter().all(|it| is_numbers(it)))
        };
        ['|', ';', ',', ' '].into_iter().find(is_list).or((self.usable.len() == 1).then_some(','))
    }

    /// Where the items are in a table whose rows are whole baskets or records. `facts` are the
    /// columns of `--virtual` and `--where`.
    pub fn find_items(
        &mut self,
        layout: Option<Layout>,
        facts: &[usize],
        mark: Option<DecimalMark>,
    ) -> Result<Items> {
        let item = self.roles.get(Role::Item);
        // A column of flags may be called "card" or "date", like a role.
        let is_flags = |column: usize| self.sample.filled(column).all(|cell| is_binary(cell, mark));
        let chosen = std::mem::take(&mut self.roles.0).into_iter();
        self.roles.0 = chosen
            .filter(|&(role, column, why)| {
                matches!(role, Role::Basket | Role::Customer | Role::Time)
                    && (why == super::roles::GIVEN
                        || !is_flags(column) && !self.table.columns[column].holds_lists)
            })
            .collect();
        let is_free = |column: &usize| !self.roles.uses(*column) && !facts.contains(column);
        let mut columns: Vec<_> = self.usable.iter().copied().filter(is_free).collect();
        if columns.len() > 1 {
            let (first, last) = (columns[0], columns[columns.len() - 1]);
            let is_index = self.table.columns[last].plain == "indexlevel0";
            let ids = self.named(Meaning::Id);
            let is_id = |it: usize| (it == first || ids.contains(&it)) && self.is_row_id(it);
            columns.retain(|&it| !(is_id(it) || it == last && is_index));
        }
        let no_items = || {
            Error::Input(format!(
                "{} has no column left for items; {}",
                self.table.name(),
                self.table.listing()
            ))
        };
        let &first = columns.first().ok_or_else(no_items)?;
        if matches!(layout, None | Some(Layout::Baskets)) {
            let typed = item
                .into_iter()
                .chain(columns.iter().copied())
                .find(|&it| self.table.columns[it].holds_lists);
            let only = item.or((columns.len() == 1).then_some(first));
            let text = only.and_then(|column| Some((column, self.list_separator(column)?)));
            let forced = only.filter(|_| layout.is_some() && self.table.is_named());
            if let Some((column, separator)) =
                typed.map(|it| (it, ',')).or(text).or(forced.map(|it| (it, ',')))
            {
                return Ok(Items::List { column, separator });
            }
        }
        let is_slot = |column: &usize| names::is_item_slot(&self.table.columns[*column].plain);
        let slots: Vec<_> = columns.iter().copied().filter(is_slot).collect();
        let flags = self.flag_columns(&columns, layout.is_some(), mark);
        let layout = match layout {
            Some(layout) => layout,
            None if self.table.is_named() && flags.len() * 4 >= columns.len() * 3 => Layout::Flags,
            None if slots.len() >= 2 => Layout::Baskets,
            None => self.cells_or_attributes(&columns)?,
        };
        Ok(match layout {
            Layout::Flags => {
                let others = columns.iter().filter(|column| flags.binary_search(column).is_err());
                let others: Vec<_> = others.map(|&column| self.table.label(column)).collect();
                if !others.is_empty() {
                    let others = others[..others.len().min(10)].join(", ");
                    self.notes.push(format!(
                        "Not used, as they hold no flags: {others}. --virtual adds one."
                    ));
                }
                Items::Flags { columns: flags }
            }
            Layout::Attributes => Items::Attributes {
                columns: columns.into_iter().map(|it| (it, Vec::new())).collect(),
            },
            _ => Items::Cells { columns: if slots.len() >= 2 { slots } else { columns } },
        })
    }

    /// Columns of flags. Counts qualify only where most cells are empty, unless the user says.
    fn flag_columns(
        &self,
        columns: &[usize],
        is_given: bool,
        mark: Option<DecimalMark>,
    ) -> Vec<usize> {
        let (mut counts, mut binary, mut zeros) = (Vec::new(), Vec::new(), 0);
        for &column in columns {
            let values: Vec<_> =
                self.sample.cells(column).filter_map(|cell| flag(cell, mark)).collect();
            // A stray word among flags is a mistake to report, not a reason to drop the column.
            if values.len() * 4 >= self.sample.len * 3
                && (is_given || values.iter().all(|it| it.fract() == 0.0))
            {
                // Ages and incomes are whole numbers too, but large and never zero.
                let is_count = values.contains(&0.0) || values.iter().all(|&value| value <= 10.0);
                counts.extend((is_given || is_count).then_some(column));
                binary.extend(values.iter().all(|&value| value <= 1.0).then_some(column));
                zeros += values.iter().filter(|&&value| value == 0.0).count();
            }
        }
        // A table that says "no" in words gives no counts.
        let has_words = binary
            .iter()
            .any(|&it| self.sample.filled(it).take(5).any(|cell| number(cell, mark).is_err()));
        let has_slots =
            columns.iter().any(|&it| names::is_item_slot(&self.table.columns[it].plain))
                && columns
                    .first()
                    .is_some_and(|&first| self.sample.filled(first).count() == self.sample.len)
                && !columns
                    .iter()
                    .any(|&it| self.sample.filled(it).any(|cell| flag(cell, mark) == Some(0.0)));
        if is_given || !has_slots && !has_words && zeros * 10 >= counts.len() * self.sample.len * 3
        {
            counts
        } else {
            binary
        }
    }

    fn cells_or_attributes(&self, columns: &[usize]) -> Result<Layout> {
        let (table, sample) = (self.table, self.sample);
        let cells: Vec<Vec<_>> =
            columns.iter().take(50).map(|&it| sample.cells(it).take(500).collect()).collect();
        let blanks =
            cells.last().map_or(0, |last| last.iter().filter(|cell| cell.is_missing()).count());
        let is_ragged =
            blanks * 5 > cells[0].len() && cells[0].iter().all(|cell| !cell.is_missing());
        let is_numbered = columns.iter().all(|&it| table.columns[it].plain.parse::<u32>().is_ok());
        let is_number = |cell: &Cell| {
            number(*cell, Some(DecimalMark::Point)).is_ok_and(|it| it.is_nan() || it.fract() == 0.0)
        };
        let is_whole_numbers = cells.iter().flatten().all(is_number);
        let is_unnamed = !table.is_named() || is_numbered;
        if is_unnamed && (is_ragged || blanks > 0 && is_whole_numbers) || values_wander(&cells) {
            return Ok(Layout::Baskets);
        }
        let is_date =
            |cell: Cell| number(cell, None).is_err() && date::stamp(cell, Numbers::Dates).is_some();
        let is_line_like = self
            .usable
            .iter()
            .take(50)
            .any(|&it| self.comes_in_runs(it) || is_unnamed && self.mostly(it, is_date))
            || self
                .roles
                .get(Role::Basket)
                .is_some_and(|it| sample.distinct(&[it]) < sample.filled(it).count())
            || [Meaning::Quantity, Meaning::UnitPrice].iter().any(|&it| self.first(it).is_some());
        if is_line_like {
            return Err(Error::Input(format!(
                "{} looks like receipt lines, but its columns are not known; name them with --basket \
                 and --item, or say what a row is with --layout; {}",
                table.name(),
                table.listing()
            )));
        }
        let is_few = sample.len < 20 || is_whole_numbers || columns.len() == 1;
        Ok(if is_unnamed && is_few { Layout::Baskets } else { Layout::Attributes })
    }

    /// Whether a column is like the basket's id among lines: each value in one short run.
    pub fn comes_in_runs(&self, column: usize) -> bool {
        let cells: Vec<_> = self.sample.filled(column).collect();
        let runs = cells.chunk_by(|a, b| a == b).count();
        runs >= 2
            && runs * 6 <= cells.len() * 5
            && runs * 60 >= cells.len()
            && runs == self.sample.distinct(&[column])
            && cells.iter().all(|cell| cell.text().contains(|c: char| c.is_ascii_digit()))
    }

    /// Whether a column names or numbers the rows.
    fn is_row_id(&self, column: usize) -> bool {
        let (sample, heading) = (self.sample, &self.table.columns[column]);
        if sample.distinct(&[column]) < sample.len || heading.holds_lists {
            return false;
        }
        let meaning = names::meaning(&heading.plain).map(|(meaning, _)| meaning);
        let is_named_so = matches!(meaning, Some(Meaning::Id | Meaning::Name))
            || self.table.is_named()
                && (heading.name.is_empty() || heading.name.to_lowercase().ends_with("id"));
        // 1, 2, 3 or T100, T200, T300.
        let serial = |cell: Cell| {
            cell.text().trim_start_matches(|c: char| !c.is_ascii_digit()).parse::<i64>().ok()
        };
        let serials: Option<Vec<_>> = sample.cells(column).map(serial).collect();
        let is_steady = serials.is_some_and(|it| {
            it.len() >= 3 && it.windows(2).all(|pair| pair[1] - pair[0] == it[1] - it[0])
        });
        let is_text = self.mostly(column, |cell| number(cell, None).is_err());
        let others = || self.usable.iter().filter(|&&other| other != column).take(50);
        let first_cells: Vec<_> = sample.cells(column).take(50).collect();
        let recurs = others()
            .any(|&other| sample.cells(other).take(50).any(|cell| first_cells.contains(&cell)));
        is_named_so
            || is_steady && (!recurs || sample.len >= 20)
            || self.table.is_named()
                && is_text
                && !recurs
                && sample.len >= 20
                && !names::is_item_slot(&heading.plain)
    }
}
