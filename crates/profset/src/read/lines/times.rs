//! The times of rows, and what they show of the order of day and month.

use crate::read::DateOrder;
use crate::read::plan::{Plan, Role};
use crate::read::source::{Block, Table};
use crate::read::values::date::{self, Stamp};
use crate::read::values::{Cell, short_text};
use crate::{Error, Result};

/// The dates that one thread has read lately. Reading one is slow, and years have few of them.
/// Each has its text, a number for its length and whether a clock follows, and its stamp.
pub(crate) struct Calendar(Vec<(u128, usize, Stamp)>);

const REMEMBERED: usize = 4096;

impl Default for Calendar {
    fn default() -> Self {
        Self(vec![(0, 0, Stamp::MISSING); REMEMBERED])
    }
}

impl Calendar {
    /// The times of some rows, which must come after those of earlier calls.
    pub fn stamps(
        &mut self,
        rows: &[u32],
        block: &Block<'_>,
        table: &Table,
        plan: &Plan,
    ) -> Result<(Vec<Stamp>, DateClues)> {
        let (mut clues, mut failure) = (DateClues::default(), None);
        let mut columns = plan.roles.all(Role::Time).map(|column| block.column(column));
        let (Some(days), clocks) = (columns.next(), columns.next()) else {
            return Ok((vec![Stamp::MISSING; rows.len()], clues));
        };
        let (mut last, text) = (([Cell::Blank; 2], Stamp::MISSING), days.text());
        let mut read = |row: usize| {
            let cells = [days.get(row), clocks.map_or(Cell::Blank, |it| it.get(row))];
            if cells != last.0 && failure.is_none() {
                let stamp = clues.read(cells, block, row, table, plan);
                last = (cells, stamp.map_err(|error| failure = Some(error)).unwrap_or_default());
            }
            last.1
        };
        let read: &mut dyn FnMut(usize) -> Stamp = &mut read;
        let stamps = days.map(
            rows.iter().map(|&row| row as usize),
            #[inline(always)]
            |row, day| {
                let (date, clock) = match (day, clocks.map(|it| it.get(row))) {
                    (Cell::Time(time), None) => {
                        return Stamp::known(time).unwrap_or_else(|| read(row));
                    }
                    (Cell::Text(day), None) => date::split_clock(day),
                    (Cell::Text(day), Some(Cell::Text(clock))) => match date::split_clock(clock) {
                        ([], seconds) => (day, seconds),
                        _ => return read(row),
                    },
                    _ => return read(row),
                };
                let (key, form) =
                    (short_text(date, text), 1 + 2 * date.len() + usize::from(clock.is_some()));
                let hash = (key as u64 ^ ((key >> 64) as u64).rotate_left(29))
                    .wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let known = &mut self.0[(hash >> (64 - REMEMBERED.ilog2())) as usize];
                if (known.0, known.1) == (key, form) {
                    return clock.map_or(known.2, |clock| known.2.later(clock));
                }
                let stamp = read(row);
                if date.len() <= 16 && (clock.is_none() || !date.contains(&b':')) {
                    *known = (key, form, if clock.is_some() { stamp.at(0) } else { stamp });
                }
                stamp
            },
        );
        failure.map_or(Ok((stamps, clues)), Err)
    }
}

/// The first dates that tell whether day or month comes first, each with its place.
#[derive(Default)]
pub(crate) struct DateClues {
    day_first: Option<String>,
    month_first: Option<String>,
    either: Option<String>,
    /// The first that cannot start with its year.
    year_last: Option<String>,
    /// A bit for each number that a date starts with, and for each that one ends with.
    ends: [u32; 2],
}

impl DateClues {
    /// Adds the clues of later rows.
    pub fn absorb(&mut self, later: Self) {
        self.day_first = self.day_first.take().or(later.day_first);
        self.month_first = self.month_first.take().or(later.month_first);
        self.either = self.either.take().or(later.either);
        self.year_last = self.year_last.take().or(later.year_last);
        self.ends = [0, 1].map(|end| self.ends[end] | later.ends[end]);
    }

    fn read(
        &mut self,
        [day, clock]: [Cell<'_>; 2],
        block: &Block<'_>,
        row: usize,
        table: &Table,
        plan: &Plan,
    ) -> Result<Stamp> {
        let column = |at: usize| plan.roles.all(Role::Time).nth(at).unwrap_or(0);
        let fault = |at, cell: Cell, kind| {
            let problem = format!(
                "{} is not {kind}; correct it, or pass another --time or --ignore-column",
                cell.quoted()
            );
            table.fault(block, row, column(at), &problem)
        };
        let mut stamp =
            date::stamp(day, plan.time_numbers).ok_or_else(|| fault(0, day, "a date"))?;
        if !clock.is_missing() {
            stamp = stamp
                .at(date::clock(&clock.text()).ok_or_else(|| fault(1, clock, "a time of day"))?);
        }
        if stamp.is_open() {
            let told = || {
                format!("{}, column {}: {}", block.place(row), table.label(column(0)), day.quoted())
            };
            let ([first, _, last], text) = (stamp.numbers(), day.text());
            let year = text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).nth(2);
            if stamp.resolve(DateOrder::YearFirst).is_none() || year.is_some_and(|it| it.len() > 2)
            {
                self.year_last.get_or_insert_with(told);
            }
            self.ends = [self.ends[0] | 1 << first, self.ends[1] | 1 << (last % 100).min(31)];
            let clue =
                match (stamp.resolve(DateOrder::DayFirst), stamp.resolve(DateOrder::MonthFirst)) {
                    (_, None) => &mut self.day_first,
                    (None, _) => &mut self.month_first,
                    (one, other) if one != other => &mut self.either,
                    _ => return Ok(stamp),
                };
            clue.get_or_insert_with(told);
        }
        Ok(stamp)
    }

    /// The order of the whole column, if any date depends on one.
    pub fn order(&self, given: Option<DateOrder>) -> Result<Option<DateOrder>> {
        let refuse = |message| Err(Error::Input(message));
        let misfit =
            |clue| refuse(format!("{clue} is no date in the order that --date-order gives"));
        // Receipts have more days than years.
        let [firsts, lasts] = self.ends.map(u32::count_ones);
        let may_lead = self.year_last.is_none() && lasts > firsts.max(2);
        match (given, &self.day_first, &self.month_first, &self.either) {
            (Some(DateOrder::YearFirst), ..) => self.year_last.as_ref().map_or(Ok(given), misfit),
            (None, Some(clue), ..) | (None, .., Some(clue)) if may_lead => refuse(format!(
                "{clue} may start with its year; pass --date-order year-first, day-first or month-first"
            )),
            (_, Some(day), Some(month), _) => refuse(format!(
                "{day} has the day first, but {month} has the month first; write all dates one way"
            )),
            (Some(DateOrder::MonthFirst), Some(clue), ..)
            | (Some(DateOrder::DayFirst), _, Some(clue), _) => misfit(clue),
            (Some(order), ..) => Ok(Some(order)),
            (_, Some(_), ..) => Ok(Some(DateOrder::DayFirst)),
            (_, _, Some(_), _) => Ok(Some(DateOrder::MonthFirst)),
            (.., Some(clue)) => refuse(format!(
                "{clue} may have the day or the month first, and no other date shows which; pass \
                 --date-order day-first or --date-order month-first"
            )),
            _ => Ok(None),
        }
    }
}
