//! The projection for long histories of large visits, over few items and without time limits.
//!
//! Reading what is left of such a history is slow. Here a pattern looks up only the visits that hold
//! its last step, each of which has its items, and those of all later visits, as bits.

use std::sync::Arc;

use multiversion::multiversion;

use super::search::{Projection, Setting};
use super::tally::{Extension, Tally};
use crate::bits::set_in;
use crate::{Customer, Item};

const MOST_ITEMS: usize = 512;

/// With fewer customers, going through all the items for each pattern is most of the work.
const LEAST_COUNT: u32 = 100;

/// Each takes up to 192 bytes.
const MOST_VISITS: usize = 1 << 21;

/// The visits that have a frequent item, customer by customer.
#[derive(Default)]
struct Visits {
    /// The item of each local number, ascending.
    items: Vec<Item>,
    /// For each visit, [`width`] words with a bit for each of its items.
    held: Vec<u64>,
    /// The same for what the customer's later visits hold.
    later: Vec<u64>,
    /// For each item, a bit for each visit.
    of_item: Vec<Vec<u64>>,
}

/// The words that hold a bit for each of so many items.
fn width(items: usize) -> usize {
    items.div_ceil(64).next_power_of_two()
}

/// A customer who holds a pattern.
#[derive(Clone, Copy)]
struct Holder {
    customer: Customer,
    /// The visits after the pattern's earliest end.
    from: u32,
    end: u32,
}

#[derive(Default)]
pub(super) struct Grid {
    visits: Arc<Visits>,
    /// The last step, in local numbers.
    step: Vec<u32>,
    holders: Vec<Holder>,
    extensions: Vec<Extension>,
}

impl Grid {
    /// Whether it beats [`Suffixes`](super::suffixes::Suffixes). The bounds are from benchmarks.
    pub(super) fn suits(setting: &Setting<'_>, customers: &[Customer]) -> bool {
        let is_frequent = |&&count: &&u32| count >= setting.min_count;
        let counts = setting.histories.item_counts();
        let items = counts.iter().filter(is_frequent).count();
        if items > MOST_ITEMS || setting.min_count < LEAST_COUNT {
            return false;
        }
        let (mut lines, mut visits) = (0, 0);
        for history in customers.iter().map(|&customer| setting.histories.of(customer)) {
            let own = history.lines().iter().map(|&item| &counts[item as usize]);
            lines += own.filter(is_frequent).count();
            visits += history.len() as usize;
        }
        visits <= MOST_VISITS
            && 2 * lines >= 3 * visits
            && lines >= 15 * width(items) * customers.len()
    }

    /// For each word of a holder's visits, those at which the pattern ends once it is extended `by`
    /// an item.
    #[inline(always)]
    fn ends(&self, holder: Holder, by: &Extension) -> impl Iterator<Item = (usize, u64)> {
        let (from, end) = ((holder.from - u32::from(by.joins)) as usize, holder.end as usize);
        let (step, of_item) = (if by.joins { &self.step[..] } else { &[] }, &self.visits.of_item);
        let own = &of_item[by.local as usize];
        (from / 64..end.div_ceil(64)).map(
            #[inline(always)]
            move |word| {
                let all =
                    step.iter().fold(own[word], |all, &item| all & of_item[item as usize][word]);
                let (low, high) =
                    (from.saturating_sub(64 * word), (64 * word + 64).saturating_sub(end));
                (word, all & u64::MAX << low & u64::MAX >> high)
            },
        )
    }

    /// Lists the items that enough holders have after the last step, and within it.
    fn harvest(&mut self, counts: &Counts, min_count: u32) {
        let last = self.step.last().copied();
        self.extensions.clear();
        for (local, &item) in (0..).zip(&self.visits.items) {
            for joins in [false, true] {
                let count = counts[usize::from(joins)][local as usize];
                if count >= min_count && (!joins || last < Some(local)) {
                    self.extensions.push(Extension { item, local, joins, count, span: 0..0 });
                }
            }
        }
    }
}

impl Projection for Grid {
    fn root(setting: &Setting<'_>, customers: &[Customer]) -> Self {
        let (mut visits, mut holders) = (Visits::default(), Vec::new());
        let mut locals = vec![None; setting.histories.item_counts().len()];
        for (item, &count) in (0..).zip(setting.histories.item_counts()) {
            if count >= setting.min_count {
                locals[item as usize] = Some(visits.items.len());
                visits.items.push(item);
            }
        }
        let most: u32 = customers.iter().map(|&it| setting.histories.of(it).len()).sum();
        visits.of_item = vec![vec![0; most.div_ceil(64) as usize]; visits.items.len()];
        let (width, mut counts, mut end) = (width(visits.items.len()), [[0; MOST_ITEMS]; 2], 0);
        let Visits { held, later, of_item, .. } = &mut visits;
        (*held, *later) = (vec![0; most as usize * width], vec![0; most as usize * width]);
        for &customer in customers {
            let (history, from) = (setting.histories.of(customer), end);
            for visit in 0..history.len() {
                let place = end;
                for local in history.items(visit).iter().filter_map(|&item| locals[item as usize]) {
                    held[place * width + local / 64] |= 1 << (local % 64);
                    of_item[local][place / 64] |= 1 << (place % 64);
                    end = place + 1;
                }
            }
            for word in 0..width {
                let mut seen = 0;
                for at in (from..end).rev().map(|visit| visit * width + word) {
                    (later[at], seen) = (seen, seen | held[at]);
                }
                set_in(seen).for_each(|bit| counts[0][64 * word + bit as usize] += 1);
            }
            holders.push(Holder { customer, from: from as u32, end: end as u32 });
        }
        let mut root = Self { visits: visits.into(), holders, ..Self::default() };
        root.harvest(&counts, setting.min_count);
        root
    }

    fn project(
        &mut self,
        (parent, by): (&Self, &Extension),
        setting: &Setting<'_>,
        _: bool,
        _: &mut Tally,
    ) {
        self.visits = parent.visits.clone();
        self.step.clear();
        self.step.extend(parent.step.iter().filter(|_| by.joins).chain([&by.local]));
        self.holders.clear();
        let follow = match width(self.visits.items.len()) {
            1 => follow::<1>,
            2 => follow::<2>,
            4 => follow::<4>,
            _ => follow::<8>,
        };
        let counts = follow(parent, by, &mut self.holders);
        self.harvest(&counts, setting.min_count);
    }

    fn extensions(&self) -> &[Extension] {
        &self.extensions
    }

    fn customers(&self, of: &Extension) -> impl Iterator<Item = Customer> + Clone {
        let holders = self.holders.iter().filter(|&&it| self.ends(it, of).any(|ends| ends.1 != 0));
        holders.map(|holder| holder.customer)
    }

    fn may_reach(&self, item: Item) -> bool {
        self.extensions.iter().any(|extension| extension.item == item)
    }
}

/// The holders who have each item after a pattern's last step, and within it.
type Counts = [[u32; MOST_ITEMS]; 2];

/// Finds the `holders` of an extension, and counts their items.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn follow<const WIDTH: usize>(parent: &Grid, by: &Extension, holders: &mut Vec<Holder>) -> Counts {
    let [held, later] =
        [&parent.visits.held, &parent.visits.later].map(|it| it.as_chunks::<WIDTH>().0);
    // Only an item that could have taken this one's place can join it.
    let may_be_joined =
        parent.extensions.iter().any(|it| it.joins == by.joins && it.local > by.local);
    let mut counts = [[0; MOST_ITEMS]; 2];
    for some in parent.holders.chunks(u8::MAX.into()) {
        // A byte for each item, by the item's bit within its own byte.
        let mut sums = [[[0_u64; WIDTH]; 8]; 2];
        for &holder in some {
            let (mut first, mut beside) = (usize::MAX, [0; WIDTH]);
            for (word, ends) in parent.ends(holder, by) {
                let own =
                    if ends == 0 { usize::MAX } else { 64 * word + ends.trailing_zeros() as usize };
                first = first.min(own);
                for bit in set_in(if may_be_joined { ends } else { 0 }) {
                    let items = &held[64 * word + bit as usize];
                    beside = std::array::from_fn(|at| beside[at] | items[at]);
                }
            }
            let Some(&after) = later.get(first) else { continue };
            holders.push(Holder { from: first as u32 + 1, ..holder });
            for (sums, items) in sums.iter_mut().zip([after, beside]) {
                for (bit, sums) in sums.iter_mut().enumerate() {
                    *sums =
                        std::array::from_fn(|at| sums[at] + (items[at] >> bit & (u64::MAX / 255)));
                }
            }
        }
        for (counts, sums) in counts.iter_mut().zip(&sums) {
            for (local, count) in counts[..64 * WIDTH].iter_mut().enumerate() {
                *count += u32::from(sums[local % 8][local / 64].to_le_bytes()[local / 8 % 8]);
            }
        }
    }
    counts
}
