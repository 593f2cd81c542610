//! The baskets of the whole input, with their customers, times and facts.

use super::times::DateClues;
use super::visits::Visits;
use crate::read::plan::{Items, Plan, Role};
use crate::read::source::Table;
use crate::read::values::bits::places_where;
use crate::read::values::date::Stamp;
use crate::read::values::{BLANK, Dictionary, Word, Words};
use crate::{Error, Result};

/// Baskets, numbered as they first come.
#[derive(Default)]
pub(crate) struct Register {
    /// For each column of the basket, its values and their combinations with the earlier columns.
    keys: Vec<(Dictionary, Dictionary)>,
    pub baskets: Vec<Basket>,
    /// For each fact of the lines, its values and the baskets that have them.
    pub facts: Vec<(Dictionary, Vec<(u32, u32)>)>,
    pub dates: DateClues,
    /// Baskets whose lines differ in customer, day or store.
    torn: Vec<u32>,
    /// The column in which the first of them does, and its id.
    first_torn: Option<(usize, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Basket {
    pub stamp: Stamp,
    /// [`BLANK`], which is also `NOBODY`, for none.
    pub customer: u32,
    store: u32,
}

impl Basket {
    /// Takes in another of its visits, and gives a column in which the two disagree.
    fn join(&mut self, other: Self, plan: &Plan) -> Option<usize> {
        // Some exports give an order's fields on its first line only.
        let differs = |old: &mut u32, new: u32| {
            *old = if *old == BLANK { new } else { *old };
            new != BLANK && new != *old
        };
        let other_customer = differs(&mut self.customer, other.customer);
        let other_store = differs(&mut self.store, other.store);
        let (early, late) = (other.stamp.min(self.stamp), other.stamp.max(self.stamp));
        self.stamp = early;
        if other_store {
            plan.store
        } else if late != Stamp::MISSING && late.is_another_visit(early) {
            plan.roles.get(Role::Time)
        } else {
            other_customer.then(|| plan.roles.get(Role::Customer))?
        }
    }
}

impl Register {
    pub fn new(table: &Table, plan: &Plan) -> Self {
        let key = |_| (Dictionary::for_rows(table.typed_rows()), Dictionary::default());
        let keys = (0..plan.roles.all(Role::Basket).count().max(1)).map(key).collect();
        Self { keys, ..Self::default() }
    }

    /// The basket of each visit, or [`BLANK`].
    pub fn enter(&mut self, visits: Visits, plan: &Plan) -> Vec<u32> {
        let Visits { customers, stores, .. } = &visits;
        let numbers = self.numbers(&visits, plan);
        // Fourfold, because room that is never written costs nothing, and each move does.
        if self.baskets.capacity() - self.baskets.len() < numbers.len() {
            self.baskets.reserve(numbers.len() + 3 * self.baskets.len().min(1 << 22));
        }
        let own = |at: usize| Basket {
            stamp: visits.stamps[at],
            customer: customers[at],
            store: stores[at],
        };
        let last = self.baskets.len().saturating_sub(1);
        let has_news = |(visit, &number): (usize, &u32)| {
            let (known, own) = (self.baskets.get(last.min(number as usize)), own(visit));
            let is_same = |it: &Basket| {
                (it.stamp == own.stamp) & (it.customer == own.customer) & (it.store == own.store)
            };
            (number as usize > last) | !known.is_some_and(is_same)
        };
        for visit in places_where(numbers.iter().enumerate().map(has_news)) {
            let visit = visit as usize;
            let (number, own) = (numbers[visit], own(visit));
            match self.baskets.get_mut(number as usize) {
                None if number == BLANK => {}
                None => self.baskets.push(own),
                Some(known) if *known == own => {}
                Some(known) => {
                    if let Some(column) = known.join(own, plan) {
                        self.torn.push(number);
                        self.first_torn
                            .get_or_insert_with(|| (column, visits.keys[0].cell(visit).quoted()));
                    }
                }
            }
        }
        self.facts.resize_with(visits.facts.len(), Default::default);
        for ((values, pairs), cells) in self.facts.iter_mut().zip(&visits.facts) {
            let more = numbers.iter().copied().zip(values.number_all(cells));
            pairs.extend(more.filter(|&(basket, value)| basket != BLANK && value != BLANK));
        }
        self.dates.absorb(visits.dates);
        numbers
    }

    fn numbers(&mut self, visits: &Visits, plan: &Plan) -> Vec<u32> {
        let customers = &visits.customers;
        if !matches!(plan.items, Items::Line) {
            return (self.baskets.len() as u32..).take(customers.len()).collect();
        }
        let pairs = |firsts: &[u32], seconds: Vec<i64>| {
            let mut words: Words =
                firsts.iter().zip(seconds).map(|(&a, b)| Word::pair(a, b)).collect();
            visits.lost.iter().for_each(|&visit| words.words[visit as usize] = Word::BLANK);
            words
        };
        let Some(first) = visits.keys.first() else {
            return self.keys[0]
                .1
                .number_all(&pairs(customers, visits.stamps.iter().map(|it| it.0).collect()));
        };
        let mut numbers = self.keys[0].0.number_all(first);
        for ((values, combinations), cells) in self.keys.iter_mut().zip(&visits.keys).skip(1) {
            let own = values.number_all(cells);
            numbers =
                combinations.number_all(&pairs(&numbers, own.into_iter().map(i64::from).collect()));
        }
        numbers
    }

    /// Refuses a guessed basket column whose ids are used again and again; else tells of any that are.
    pub fn check_torn(&mut self, table: &Table, plan: &Plan) -> Result<Option<String>> {
        self.keys = Vec::new();
        let mut torn = std::mem::take(&mut self.torn);
        let Some((other, example)) = self.first_torn.take() else { return Ok(None) };
        torn.sort_unstable();
        torn.dedup();
        let names: Vec<_> =
            plan.roles.all(Role::Basket).map(|column| table.label(column)).collect();
        let (name, other) = (names.join(","), table.label(other));
        let count = crate::text::counted(torn.len(), "value");
        let problem =
            format!("{count} of {name}, such as {example}, came with more than one {other}");
        let advice = format!("--basket \"{name},{other}\" keeps them apart");
        if !plan.roles.is_given(Role::Basket) && torn.len() * 50 > self.baskets.len() {
            let file = table.name();
            return Err(Error::Input(format!(
                "{file}: {problem}; {advice}, and --basket {name:?} joins them"
            )));
        }
        Ok(Some(format!("{problem}; each is one basket, and {advice}.")))
    }
}
