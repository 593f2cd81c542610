//! The projection without time limits: what is left of each history after a pattern's earliest end.
//!
//! An item that is rare after a pattern is rare after all that grow from it, so each projection is
//! a copy with fewer items than its parent.

use super::search::{Projection, Setting};
use super::tally::{Extension, Tally, key};
use crate::{Customer, Item};

/// A token is an item's local number, shifted past these flags.
const SHIFT: u32 = 4;
/// The first item of a visit.
const OPENS: u32 = 1;
/// It can start a new step of the pattern.
const FOLLOWS: u32 = 2;
/// It can join the pattern's last step.
const JOINS: u32 = 4;
/// The customer's last purchase of the item, so that counting these counts customers.
const LAST: u32 = 8;

/// A customer's tokens from some point on.
#[derive(Clone, Copy, Default)]
struct Suffix {
    start: u32,
    end: u32,
    customer: Customer,
}

#[derive(Default)]
pub(super) struct Suffixes {
    /// Only grows, so its end is left over from earlier uses. So is that of `suffixes`.
    tokens: Vec<u32>,
    histories: Vec<Suffix>,
    /// The item of each local number, ascending.
    items: Vec<Item>,
    extensions: Vec<Extension>,
    /// For each extension, what follows its first occurrence in each history.
    suffixes: Vec<Suffix>,
    /// Whether any visit has several items. Click streams and text have none.
    has_sets: bool,
}

impl Projection for Suffixes {
    fn root(setting: &Setting<'_>, customers: &[Customer]) -> Self {
        let mut root = Self::default();
        let mut locals = Vec::new();
        for (item, &count) in (0..).zip(setting.histories.item_counts()) {
            let is_frequent = count >= setting.min_count;
            locals.push(if is_frequent { (root.items.len() as u32) << SHIFT | FOLLOWS } else { 0 });
            root.items.extend(is_frequent.then_some(item));
        }
        let mut tally = Tally::default();
        tally.make_room(root.items.len());
        let mut len = 0;
        for (stamp, &customer) in (1..).zip(customers) {
            let (history, start) = (setting.histories.of(customer), len);
            root.tokens.resize(len + history.lines().len() + 1, 0);
            for visit in 0..history.len() {
                let first = len;
                for &item in history.items(visit) {
                    root.tokens[len] = locals[item as usize];
                    len += usize::from(locals[item as usize] != 0);
                }
                root.tokens[first] |= OPENS;
                root.has_sets |= len > first + 1;
            }
            for token in root.tokens[start..len].iter_mut().rev() {
                let key = key(*token >> SHIFT, false);
                let is_last = std::mem::replace(&mut tally.stamps[key], stamp) != stamp;
                tally.counts[key] += u32::from(is_last);
                *token |= LAST * u32::from(is_last);
            }
            root.histories.push(Suffix { start: start as u32, end: len as u32, customer });
        }
        tally.stamps.fill(0);
        for (local, &item) in (0..).zip(&root.items) {
            let count = tally.counts[key(local, false)];
            root.extensions.push(Extension { item, local, joins: false, count, span: 0..0 });
        }
        root.deliver::<false>(&mut tally);
        root.extensions.retain(|extension| extension.count >= setting.min_count);
        root
    }

    fn project(
        &mut self,
        (parent, by): (&Self, &Extension),
        setting: &Setting<'_>,
        counts_only: bool,
        tally: &mut Tally,
    ) {
        self.has_sets = parent.has_sets;
        match parent.has_sets {
            true => self.project_as::<true>(parent, by, setting.min_count, counts_only, tally),
            false => self.project_as::<false>(parent, by, setting.min_count, counts_only, tally),
        }
    }

    fn extensions(&self) -> &[Extension] {
        &self.extensions
    }

    fn customers(&self, of: &Extension) -> impl Iterator<Item = Customer> + Clone {
        self.suffixes[of.span.clone()].iter().map(|suffix| suffix.customer)
    }

    fn may_reach(&self, item: Item) -> bool {
        self.items.binary_search(&item).is_ok()
    }
}

impl Suffixes {
    /// Gives each token of a suffix of `by`, with [`FOLLOWS`] and [`JOINS`] as they are after `by`.
    #[inline(always)]
    fn walk<const SETS: bool>(&self, by: &Extension, of: Suffix, mut give: impl FnMut(u32, u32)) {
        let tokens = &self.tokens[of.start as usize..of.end as usize];
        if !SETS {
            return tokens.iter().for_each(|&token| give(token, FOLLOWS));
        }
        // The last step ends again wherever its last item recurs with the others before it.
        let needed = JOINS * u32::from(by.joins);
        let (mask, again) = (u32::MAX << SHIFT | needed, by.local << SHIFT | needed);
        let mut roles = JOINS;
        for &token in tokens {
            roles = std::hint::select_unpredictable(token & OPENS != 0, FOLLOWS, roles);
            give(token, roles);
            roles |= JOINS * u32::from(token & mask == again);
        }
    }

    fn project_as<const SETS: bool>(
        &mut self,
        parent: &Self,
        by: &Extension,
        min_count: u32,
        counts_only: bool,
        tally: &mut Tally,
    ) {
        let suffixes = &parent.suffixes[by.span.clone()];
        let (counts, stamps, mut scanned) = (&mut tally.counts[..], &mut tally.stamps[..], 0);
        for (stamp, &suffix) in (1..).zip(suffixes) {
            scanned += (suffix.end - suffix.start) as usize;
            parent.walk::<SETS>(by, suffix, |token, roles| {
                let key = key(token >> SHIFT, false);
                counts[key] += (token / LAST) & (roles / FOLLOWS) & 1;
                if roles & JOINS != 0 {
                    counts[key + 1] += u32::from(stamps[key + 1] != stamp);
                    stamps[key + 1] = stamp;
                }
            });
        }

        self.extensions.clear();
        let mut harvest = |local: u32| {
            for &joins in &[false, true][..1 + usize::from(SETS)] {
                let count = std::mem::take(&mut counts[key(local, joins)]);
                if count >= min_count {
                    let item = parent.items[local as usize];
                    self.extensions.push(Extension { item, local, joins, count, span: 0..0 });
                }
            }
            if SETS {
                stamps[key(local, true)] = 0;
            }
        };
        if scanned < parent.items.len() {
            for &suffix in suffixes {
                parent.walk::<false>(by, suffix, |token, _| harvest(token >> SHIFT));
            }
            self.extensions.sort_unstable_by_key(|found| key(found.local, found.joins));
        } else {
            (0..parent.items.len() as u32).for_each(harvest);
        }
        self.items.clear();
        self.items.extend(self.extensions.iter().map(|extension| extension.item));
        self.items.dedup();
        if !counts_only && !self.extensions.is_empty() {
            grow(&mut self.tokens, scanned + 1);
            self.copy::<SETS>(parent, by, &mut tally.counts);
            self.deliver::<SETS>(tally);
        }
    }

    /// Copies the tokens that can still extend the pattern, under new local numbers.
    fn copy<const SETS: bool>(&mut self, parent: &Self, by: &Extension, renamed: &mut [u32]) {
        for (local, same) in (0..).zip(self.extensions.chunk_by(|a, b| a.item == b.item)) {
            let roles = same.iter().map(|found| if found.joins { JOINS } else { FOLLOWS });
            renamed[same[0].local as usize] = local << SHIFT | roles.sum::<u32>();
        }
        self.histories.clear();
        let (tokens, mut len) = (&mut self.tokens[..], 0);
        for &suffix in &parent.suffixes[by.span.clone()] {
            let (start, mut opens) = (len as u32, 0);
            parent.walk::<SETS>(by, suffix, |token, roles| {
                let new = renamed[(token >> SHIFT) as usize];
                let is_kept = new & roles != 0;
                opens |= token & OPENS;
                tokens[len] = new & (u32::MAX << SHIFT | roles) | token & LAST | opens;
                len += usize::from(is_kept);
                opens &= u32::from(SETS && !is_kept);
            });
            self.histories.push(Suffix { start, end: len as u32, ..suffix });
        }
        for (local, same) in (0..).zip(self.extensions.chunk_by_mut(|a, b| a.item == b.item)) {
            renamed[same[0].local as usize] = 0;
            same.iter_mut().for_each(|extension| extension.local = local);
        }
    }

    /// Deals each history out to the extensions that occur in it.
    fn deliver<const SETS: bool>(&mut self, tally: &mut Tally) {
        // Writing first and advancing only for a new customer avoids a branch, but needs a spare
        // place after each list.
        let mut total = 0;
        for extension in &mut self.extensions {
            extension.span = total..total + extension.count as usize;
            tally.places[key(extension.local, extension.joins)] = total;
            total = extension.span.end + 1;
        }
        grow(&mut self.suffixes, total);
        let (stamps, places) = (&mut tally.stamps[..], &mut tally.places[..]);
        let suffixes = &mut self.suffixes[..];
        for (stamp, &history) in (1..).zip(&self.histories) {
            let tokens = &self.tokens[history.start as usize..history.end as usize];
            for (start, &token) in (history.start + 1..).zip(tokens) {
                let mut deal = |key: usize| {
                    suffixes[places[key]] = Suffix { start, ..history };
                    places[key] += usize::from(stamps[key] != stamp);
                    stamps[key] = stamp;
                };
                if !SETS || token & FOLLOWS != 0 {
                    deal(key(token >> SHIFT, false));
                }
                if SETS && token & JOINS != 0 {
                    deal(key(token >> SHIFT, true));
                }
            }
        }
        self.extensions.iter().for_each(|done| tally.clear(key(done.local, done.joins)));
    }
}

fn grow<T: Clone + Default>(values: &mut Vec<T>, len: usize) {
    values.resize(len.max(values.len()), T::default());
}
