//! The projection with time limits: every visit at which a pattern can end.

use super::search::{Projection, Setting};
use super::tally::{Extension, Tally, key};
use super::timing::End;
use crate::{Customer, Item};

#[derive(Default)]
pub(super) struct Occurrences {
    extensions: Vec<Extension>,
    /// For each extension, its ends by customer and time.
    ends: Vec<(Customer, End)>,
    /// The visits at which the next item can be, and from which of their items on it joins a step.
    chances: Vec<(Customer, End, Option<u32>)>,
    touched: Vec<usize>,
}

impl Projection for Occurrences {
    fn root(setting: &Setting<'_>, customers: &[Customer]) -> Self {
        let mut root = Self::default();
        for &customer in customers {
            let visits = 0..setting.histories.of(customer).len();
            root.chances.extend(visits.map(|visit| (customer, End::at(visit), None)));
        }
        let mut tally = Tally::default();
        tally.make_room(setting.histories.item_counts().len());
        root.extend(setting, false, &mut tally);
        Self { chances: Vec::new(), ..root }
    }

    fn project(
        &mut self,
        (parent, by): (&Self, &Extension),
        setting: &Setting<'_>,
        counts_only: bool,
        tally: &mut Tally,
    ) {
        self.chances.clear();
        for own in parent.ends[by.span.clone()].chunk_by(|a, b| a.0 == b.0) {
            let (customer, ends) = (own[0].0, own.iter().map(|&(_, end)| end));
            let history = setting.histories.of(customer);
            self.chances.extend(ends.clone().map(|end| {
                let later = history.items(end.visit).partition_point(|&item| item <= by.item);
                (customer, end, Some(later as u32))
            }));
            let follows = |end, _| self.chances.push((customer, end, None));
            setting.timing.after(history.times, ends, follows);
        }
        self.extend(setting, counts_only, tally);
    }

    fn extensions(&self) -> &[Extension] {
        &self.extensions
    }

    fn customers(&self, of: &Extension) -> impl Iterator<Item = Customer> + Clone {
        self.ends[of.span.clone()].chunk_by(|a, b| a.0 == b.0).map(|own| own[0].0)
    }

    /// An item that is too far off now may come within reach a step later.
    fn may_reach(&self, _: Item) -> bool {
        true
    }
}

impl Occurrences {
    /// Finds the frequent extensions among `chances`, and where they end.
    fn extend(&mut self, setting: &Setting<'_>, counts_only: bool, tally: &mut Tally) {
        let keys = |&(customer, end, joins): &(Customer, End, Option<u32>)| {
            let items = &setting.histories.of(customer).items(end.visit);
            items[joins.unwrap_or(0) as usize..].iter().map(move |&item| key(item, joins.is_some()))
        };
        self.touched.clear();
        for chance in &self.chances {
            for key in keys(chance) {
                if tally.places[key] == 0 {
                    self.touched.push(key);
                }
                tally.places[key] += 1;
                tally.counts[key] += u32::from(tally.stamps[key] != chance.0 + 1);
                tally.stamps[key] = chance.0 + 1;
            }
        }
        self.touched.retain(|&key| {
            let is_frequent = tally.counts[key] >= setting.min_count;
            if !is_frequent {
                tally.clear(key);
            }
            is_frequent
        });
        self.touched.sort_unstable();

        self.extensions.clear();
        let mut total = 0;
        for &key in &self.touched {
            let (item, joins, count) = ((key / 2) as Item, key % 2 == 1, tally.counts[key]);
            let span = total..total + std::mem::replace(&mut tally.places[key], total);
            total = span.end;
            self.extensions.push(Extension { item, local: item, joins, count, span });
        }
        if !counts_only && total > 0 {
            self.ends.resize(total, Default::default());
            for chance in &self.chances {
                for key in keys(chance).filter(|&key| tally.counts[key] > 0) {
                    self.ends[tally.places[key]] = (chance.0, chance.1);
                    tally.places[key] += 1;
                }
            }
        }
        self.touched.iter().for_each(|&key| tally.clear(key));
    }
}
