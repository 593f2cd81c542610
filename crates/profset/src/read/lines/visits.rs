//! The runs of rows that share a basket, a customer, a time and facts.

use std::sync::Mutex;

use super::times::{Calendar, DateClues};
use crate::Result;
use crate::read::joins::join_key;
use crate::read::plan::{Items, Plan, Role};
use crate::read::source::{Block, Table, lock};
use crate::read::values::bits::{places_of_ones, places_where};
use crate::read::values::date::Stamp;
use crate::read::values::{BLANK, Cell, Dictionary, Matching, Word, Words, renumber};

/// The customers and stores that all threads have met. Their numbers are in no fixed order.
#[derive(Default)]
pub(crate) struct Parties {
    pub customers: Mutex<Dictionary>,
    stores: Mutex<Stores>,
}

#[derive(Default)]
struct Stores {
    spellings: Dictionary,
    /// What the spellings of one store share, and the number of that for each spelling.
    keys: Dictionary,
    of_spelling: Vec<u32>,
}

impl Stores {
    fn number_all(&mut self, cells: &Words<'_>) -> Vec<u32> {
        let mut numbers = self.spellings.number_all(cells);
        for new in self.of_spelling.len()..self.spellings.len() {
            let key = join_key(self.spellings.get(new as u32), Matching::AnyCase);
            self.of_spelling.push(self.keys.number(Cell::of_text(key.as_bytes())));
        }
        renumber(&mut numbers, &self.of_spelling);
        numbers
    }
}

/// The visits of a block. There are usually far fewer than rows, so the work that one thread must
/// do is done on these.
pub(crate) struct Visits {
    /// Each one's first row.
    pub starts: Vec<u32>,
    /// Their cells in each column of the basket.
    pub keys: Vec<Words<'static>>,
    /// Their numbers among the [`Parties`], or [`BLANK`].
    pub customers: Vec<u32>,
    pub stores: Vec<u32>,
    pub facts: Vec<Words<'static>>,
    pub stamps: Vec<Stamp>,
    pub dates: DateClues,
    /// Those that have no basket.
    pub lost: Vec<u32>,
}

impl Visits {
    pub fn of(
        block: &Block<'_>,
        table: &Table,
        plan: &Plan,
        (calendar, parties): (&mut Calendar, &Parties),
    ) -> Result<Self> {
        let (roles, is_lines) = (&plan.roles, matches!(plan.items, Items::Line));
        let keys = roles.all(Role::Basket).filter(|_| is_lines);
        let customer = roles.get(Role::Customer);
        let columns = keys.clone().chain(customer).chain(roles.all(Role::Time));
        let columns = columns.chain(plan.store).chain(plan.line_facts());
        let starts = is_lines.then(|| starts(block, columns)).flatten();
        let starts = starts.unwrap_or_else(|| (0..block.len() as u32).collect());

        let (stamps, dates) = calendar.stamps(&starts, block, table, plan)?;
        let ids = |column| block.column(column).words_at(&starts, true);
        let keys: Vec<_> = keys.map(|column| ids(column).into_owned()).collect();
        let nobody = || vec![BLANK; starts.len()];
        let customers =
            customer.map(ids).map_or_else(nobody, |it| lock(&parties.customers).number_all(&it));
        let stores =
            plan.store.map(ids).map_or_else(nobody, |it| lock(&parties.stores).number_all(&it));
        let mut lost = Vec::new();
        for cells in &keys {
            lost.extend(places_where(cells.words.iter().map(|&word| word == Word::BLANK)));
        }
        if is_lines && keys.is_empty() {
            lost.extend(places_where(customers.iter().map(|&customer| customer == BLANK)));
        }
        if is_lines && keys.is_empty() && roles.has(Role::Time) {
            lost.extend(places_where(stamps.iter().map(|&stamp| stamp == Stamp::MISSING)));
        }
        let facts = plan
            .line_facts()
            .map(|it| block.column(it).words_at(&starts, false).into_owned())
            .collect();
        Ok(Self { keys, customers, stores, facts, stamps, dates, lost, starts })
    }
}

/// The rows in which one of `columns` changes, unless most do.
fn starts(block: &Block<'_>, columns: impl Iterator<Item = usize>) -> Option<Vec<u32>> {
    let mut changed = vec![0; block.len()];
    // The length of a run must fit in a byte.
    changed.iter_mut().step_by(u8::MAX.into()).for_each(|changed| *changed = 1);
    for column in columns {
        block.column(column).mark_changes(&mut changed);
        let count: usize =
            changed.chunks(128).map(|rows| usize::from(rows.iter().sum::<u8>())).sum();
        if count * 4 > block.len() * 3 {
            return None;
        }
    }
    Some(places_of_ones(&changed))
}
