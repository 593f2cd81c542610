//! Which basket each row belongs to, and that basket's customer, time and facts.

use profset_core::NOBODY;

use crate::read::DateOrder;
use crate::read::plan::{Items, Plan, Role};
use crate::read::source::{Block, Column, Table};
use crate::read::values::date::{self, Stamp};
use crate::read::values::{Cell, Tuples};
use crate::{Error, Result};

/// The distinct combinations of basket, customer, time and facts in a block. There are far fewer
/// than rows, so the work that one thread must do is done on these.
pub(crate) struct Visits {
    /// Of the [`visit_columns`].
    cells: Tuples,
    /// Each visit's number in `cells`, and its time.
    visits: Vec<(u32, Stamp)>,
    dates: DateClues,
}

impl Visits {
    /// The visit of a row that has no basket.
    pub const NONE: u32 = u32::MAX;

    /// Also gives each row's visit.
    pub fn of(block: &Block<'_>, table: &Table, plan: &Plan) -> Result<(Self, Vec<u32>)> {
        let roles = &plan.roles;
        let (is_lines, times) =
            (matches!(plan.items, Items::Line), roles.all(Role::Time).collect::<Vec<_>>());
        let baskets: Vec<_> = roles.all(Role::Basket).filter(|_| is_lines).collect();
        let places = visit_columns(plan).0;
        let columns: Vec<_> =
            places.iter().map(|it| it.map(|column| block.column(column))).collect();

        let mut changed = vec![!is_lines; block.len()];
        changed.iter_mut().take(1).for_each(|first| *first = true);
        columns.iter().flatten().filter(|_| is_lines).for_each(|it| it.mark_changes(&mut changed));
        let cell = |column: &Option<_>, row| column.map_or(Cell::Blank, |it| Column::get(it, row));
        let changes = (0..block.len()).filter(|&row| changed[row]);
        let mut all =
            Self { cells: Tuples::default(), visits: Vec::new(), dates: DateClues::default() };
        let tuples = changes.map(|row| columns.iter().map(move |column| cell(column, row)));
        let mut tuples = all.cells.count_all(tuples).into_iter();

        let (mut of_row, mut visit) = (Vec::with_capacity(block.len()), Self::NONE);
        // For each tuple of cells, its visit among lines, and its time.
        let mut known: Vec<(u32, Stamp)> = Vec::new();
        let mut last_time = ([Cell::Blank; 2], Stamp::MISSING);
        for (row, &changed) in changed.iter().enumerate() {
            if changed && let Some(tuple) = tuples.next() {
                let cell = |column: &Option<_>| cell(column, row);
                if tuple as usize == known.len() {
                    let time = [0, 1].map(|at| cell(&times.get(at).map(|&it| block.column(it))));
                    if time != last_time.0 {
                        last_time = (time, all.dates.read(time, block, row, table, plan)?);
                    }
                    let has_basket = match baskets[..] {
                        [] => {
                            !cell(&columns[0]).is_missing()
                                && (times.is_empty() || last_time.1 != Stamp::MISSING)
                        }
                        _ => baskets.iter().all(|&it| !block.column(it).get(row).is_missing()),
                    };
                    known.push((
                        if has_basket { all.visits.len() as u32 } else { Self::NONE },
                        last_time.1,
                    ));
                    all.visits.extend((has_basket && is_lines).then_some((tuple, last_time.1)));
                }
                visit = known[tuple as usize].0;
                if !is_lines {
                    visit = row as u32;
                    all.visits.push((tuple, known[tuple as usize].1));
                }
            }
            of_row.push(visit);
        }
        Ok((all, of_row))
    }
}

/// The distinct columns that tell visits apart, and the place among them of the customer, the store,
/// each fact, each column of the basket and each of the time.
fn visit_columns(plan: &Plan) -> (Vec<Option<usize>>, Vec<usize>) {
    let baskets = plan.roles.all(Role::Basket).filter(|_| matches!(plan.items, Items::Line));
    let others = plan.line_facts().chain(baskets).chain(plan.roles.all(Role::Time)).map(Some);
    let mut distinct = Vec::new();
    let place = |column| {
        distinct.iter().position(|&known| known == column).unwrap_or_else(|| {
            distinct.push(column);
            distinct.len() - 1
        })
    };
    let places =
        [plan.roles.get(Role::Customer), plan.store].into_iter().chain(others).map(place).collect();
    (distinct, places)
}

/// The first dates that tell whether day or month comes first, each with its place.
#[derive(Default)]
pub(crate) struct DateClues {
    day_first: Option<String>,
    month_first: Option<String>,
    either: Option<String>,
}

impl DateClues {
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
            let clue =
                match (stamp.resolve(DateOrder::DayFirst), stamp.resolve(DateOrder::MonthFirst)) {
                    (_, None) => &mut self.day_first,
                    (None, _) => &mut self.month_first,
                    (one, other) if one != other => &mut self.either,
                    _ => return Ok(stamp),
                };
            clue.get_or_insert_with(|| {
                format!("{}, column {}: {}", block.place(row), table.label(column(0)), day.quoted())
            });
        }
        Ok(stamp)
    }

    /// The order of the whole column, if any date depends on one.
    pub fn order(&self, given: Option<DateOrder>) -> Result<Option<DateOrder>> {
        let refuse = |message| Err(Error::Input(message));
        match (given, &self.day_first, &self.month_first, &self.either) {
            (_, Some(day), Some(month), _) => refuse(format!(
                "{day} has the day first, but {month} has the month first; write all dates one way"
            )),
            (Some(DateOrder::MonthFirst), Some(clue), ..)
            | (Some(DateOrder::DayFirst), _, Some(clue), _) => {
                refuse(format!("{clue} is no date in the order that --date-order gives"))
            }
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

/// The baskets of the whole input, numbered as they first come.
#[derive(Default)]
pub(crate) struct Register {
    keys: Tuples,
    stores: Tuples,
    store_of_basket: Vec<u32>,
    pub customers: Tuples,
    pub customer_of_basket: Vec<u32>,
    pub stamps: Vec<Stamp>,
    /// For each fact of the lines, its values and the baskets that have them.
    pub facts: Vec<(Tuples, Vec<(u32, u32)>)>,
    pub dates: DateClues,
    /// Baskets whose lines differ in customer, day or store, with the column in which they do.
    pub torn: Vec<(u32, usize)>,
}

impl Register {
    pub fn len(&self) -> usize {
        self.stamps.len()
    }

    /// The basket of each visit.
    pub fn enter(&mut self, visits: Visits, plan: &Plan) -> Vec<u32> {
        let Visits { cells, visits, dates } = visits;
        let DateClues { day_first, month_first, either } = std::mem::take(&mut self.dates);
        let (day_first, month_first) =
            (day_first.or(dates.day_first), month_first.or(dates.month_first));
        self.dates = DateClues { day_first, month_first, either: either.or(dates.either) };
        let (facts, keys) = (plan.line_facts().count(), plan.roles.all(Role::Basket).count());
        self.facts.resize_with(facts, Default::default);
        let (customer_column, time_column) =
            (plan.roles.get(Role::Customer), plan.roles.get(Role::Time));
        let (places, mut distinct, mut row) = (visit_columns(plan).1, Vec::new(), Vec::new());
        let enter = |(tuple, stamp): (u32, Stamp)| {
            row.clear();
            distinct.clear();
            distinct.extend(cells.get(tuple));
            row.extend(places.iter().take(2 + facts + keys).map(|&place| distinct[place]));
            let known = |all: &mut Tuples, cell: Cell| {
                if cell.is_missing() { NOBODY } else { all.number([cell]) }
            };
            let (customer, store) =
                (known(&mut self.customers, row[0]), known(&mut self.stores, row[1]));
            let basket = match plan.items {
                Items::Line if keys == 0 => {
                    self.keys.number([Cell::Int(customer.into()), Cell::Int(stamp.0)])
                }
                Items::Line => self.keys.number(row[2 + facts..].iter().copied()),
                _ => self.len() as u32,
            };
            let at = basket as usize;
            if at == self.len() {
                self.customer_of_basket.push(customer);
                self.store_of_basket.extend(plan.store.map(|_| store));
                self.stamps.push(stamp);
            } else {
                // Some exports give an order's fields on its first line only.
                let differs = |old: &mut u32, new: u32| {
                    *old = if *old == NOBODY { new } else { *old };
                    new != NOBODY && new != *old
                };
                let other_customer =
                    customer_column.filter(|_| differs(&mut self.customer_of_basket[at], customer));
                let other_store =
                    plan.store.filter(|_| differs(&mut self.store_of_basket[at], store));
                let (early, late) = (stamp.min(self.stamps[at]), stamp.max(self.stamps[at]));
                let other_day =
                    time_column.filter(|_| late != Stamp::MISSING && late.is_another_visit(early));
                self.stamps[at] = early;
                self.torn.extend(
                    other_store.or(other_day).or(other_customer).map(|column| (basket, column)),
                );
            }
            for ((values, pairs), &cell) in self.facts.iter_mut().zip(&row[2..]) {
                pairs.extend((!cell.is_blank()).then(|| (basket, values.count([cell]))));
            }
            basket
        };
        visits.into_iter().map(enter).collect()
    }

    /// Refuses a guessed basket column whose ids are used again and again; else tells of any that are.
    pub fn check_torn(&mut self, table: &Table, plan: &Plan) -> Result<Option<String>> {
        let keys = std::mem::take(&mut self.keys);
        let mut torn = std::mem::take(&mut self.torn);
        let Some(&(first, other)) = torn.first() else { return Ok(None) };
        torn.sort_unstable();
        torn.dedup_by_key(|&mut (basket, _)| basket);
        let names: Vec<_> =
            plan.roles.all(Role::Basket).map(|column| table.label(column)).collect();
        let (name, other, example) =
            (names.join(","), table.label(other), keys.first(first).quoted());
        let count = crate::text::counted(torn.len(), "value");
        let problem =
            format!("{count} of {name}, such as {example}, came with more than one {other}");
        let advice = format!("--basket \"{name},{other}\" keeps them apart");
        if !plan.roles.is_given(Role::Basket) && torn.len() * 50 > self.len() {
            let file = table.name();
            return Err(Error::Input(format!(
                "{file}: {problem}; {advice}, and --basket {name:?} joins them"
            )));
        }
        Ok(Some(format!("{problem}; each is one basket, and {advice}.")))
    }
}
