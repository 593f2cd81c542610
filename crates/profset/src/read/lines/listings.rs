//! The ways in which the lines write their items: each id, name and category that came together.

use std::sync::Arc;

use foldhash::HashMap;

use super::amounts::Amounts;
use crate::Money;
use crate::read::build::Listing;
use crate::read::source::{Coding, Column};
use crate::read::values::{BLANK, Cell, Dictionary, renumber};

/// The listings that one thread has met, and perhaps some that only a column's dictionary has.
#[derive(Default)]
pub(crate) struct Listings {
    /// The ids, the names and the categories.
    columns: [Numbering; 3],
    /// Each listing's numbers in those.
    all: Vec<[u32; 3]>,
    /// For each id, its first listing and that one's name and category; few ids have others.
    /// Without names and categories, a listing is its id.
    firsts: Vec<[u32; 3]>,
    others: HashMap<[u32; 3], u32>,
    /// For each listing, its rows and the ticks of the units bought.
    totals: Vec<(u64, i64)>,
}

#[derive(Default)]
struct Numbering {
    cells: Dictionary,
    /// The values that the last block had codes for, and their numbers.
    coded: Option<(Arc<Coding>, Vec<u32>)>,
    /// The numbers of the words that stand for a missing value, among so many cells.
    nulls: (Vec<u32>, usize),
}

impl Numbering {
    fn number(&mut self, column: Column<'_>, len: usize) -> Vec<u32> {
        let mut numbers = self.number_cells(column, len);
        let (nulls, known) = &mut self.nulls;
        let new = std::mem::replace(known, self.cells.len()) as u32..self.cells.len() as u32;
        nulls.extend(new.filter(|&number| self.cells.get(number).is_no_item()));
        for null in nulls {
            numbers.iter_mut().for_each(|it| *it = if it == null { BLANK } else { *it });
        }
        numbers
    }

    fn number_cells(&mut self, column: Column<'_>, len: usize) -> Vec<u32> {
        let Some((codes, values)) = column.codes() else {
            return self.cells.number_all(&column.words(len));
        };
        self.coded.take_if(|known| !Arc::ptr_eq(&known.0, values));
        let (_, numbers) = self.coded.get_or_insert_with(|| {
            (
                values.clone(),
                self.cells.number_all(&Column::Typed(&values.values).words(values.values.len())),
            )
        });
        let mut codes = codes.to_vec();
        renumber(&mut codes, numbers);
        codes
    }
}

impl Listings {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    #[inline]
    pub fn get(&self, listing: usize) -> Listing<'_> {
        let cell = |at: usize| self.columns[at].cells.get(self.all[listing][at]);
        Listing { id: cell(0), name: cell(1), category: cell(2), uses: self.totals[listing].0 }
    }

    /// Those that a row has.
    pub fn used(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&listing| self.totals[listing].0 > 0)
    }

    pub fn quantity(&self, listing: usize) -> Money {
        Money(self.totals[listing].1)
    }

    /// The listing of each of `len` rows, or [`BLANK`], from their ids, names and categories.
    pub fn of_rows(&mut self, columns: [Option<Column<'_>>; 3], len: usize) -> Vec<u32> {
        let [ids, names, categories] =
            [0, 1, 2].map(|at| Some(self.columns[at].number(columns[at]?, len)));
        let mut ids = ids.unwrap_or_else(|| vec![BLANK; len]);
        if let Some(names) = names.as_ref().filter(|_| ids.contains(&BLANK)) {
            let [of_ids, of_names, _] = &mut self.columns;
            let lacking = ids.iter_mut().zip(names).filter(|(id, _)| **id == BLANK);
            lacking.for_each(|(id, &name)| *id = of_ids.cells.number(of_names.cells.get(name)));
        }
        self.combine(ids, names.as_deref(), categories.as_deref())
    }

    /// The number of an id, for [`combine`](Self::combine).
    #[inline]
    pub fn id(&mut self, id: Cell<'_>) -> u32 {
        self.columns[0].cells.number(id)
    }

    /// The listings of numbered ids, names and categories.
    pub fn combine(
        &mut self,
        mut ids: Vec<u32>,
        names: Option<&[u32]>,
        categories: Option<&[u32]>,
    ) -> Vec<u32> {
        let count = self.columns[0].cells.len();
        if names.or(categories).is_none() && self.firsts.is_empty() {
            self.all.extend((self.all.len() as u32..count as u32).map(|id| [id, BLANK, BLANK]));
        } else {
            self.firsts.resize(count, [BLANK; 3]);
            let blanks = vec![BLANK; if names.and(categories).is_none() { ids.len() } else { 0 }];
            let details = names.unwrap_or(&blanks).iter().zip(categories.unwrap_or(&blanks));
            for (id, (&name, &category)) in ids.iter_mut().zip(details) {
                *id = match self.firsts.get(*id as usize) {
                    Some(&[first, a, b]) if (first != BLANK) & (a == name) & (b == category) => {
                        first
                    }
                    Some(_) => self.find_or_add([*id, name, category]),
                    None => BLANK,
                };
            }
        }
        self.totals.resize(self.all.len(), (0, 0));
        ids
    }

    #[cold]
    fn find_or_add(&mut self, listing @ [id, name, category]: [u32; 3]) -> u32 {
        let mut add = || {
            self.all.push(listing);
            self.all.len() as u32 - 1
        };
        let first = &mut self.firsts[id as usize];
        if first[0] != BLANK {
            return *self.others.entry(listing).or_insert_with(add);
        }
        *first = [add(), name, category];
        first[0]
    }

    /// Counts rows with the units that they bought.
    pub fn count(&mut self, listings: &[u32], quantities: &Amounts) {
        let totals = &mut self.totals[..];
        quantities.zip(0, listings.iter(), |&listing, ticks| {
            if let Some((rows, sum)) = totals.get_mut(listing as usize) {
                // An input whose sums could wrap is refused before they are used.
                (*rows, *sum) = (*rows + 1, sum.wrapping_add(ticks));
            }
        });
    }

    /// Adds the listings of `other`, and gives their numbers here.
    pub fn absorb(&mut self, other: Self) -> Vec<u32> {
        let mut at = 0..;
        let [ids, names, categories] = other.columns.map(|column| {
            let at = at.next().unwrap_or(0);
            let numbers = self.columns[at].cells.absorb(column.cells);
            let mut own: Vec<_> = other.all.iter().map(|listing| listing[at]).collect();
            renumber(&mut own, &numbers);
            own
        });
        let has_details = !other.firsts.is_empty();
        let numbers =
            self.combine(ids, has_details.then_some(&names), has_details.then_some(&categories));
        for (&listing, (rows, ticks)) in numbers.iter().zip(other.totals) {
            let total = &mut self.totals[listing as usize];
            *total = (total.0 + rows, total.1 + ticks);
        }
        numbers
    }
}
