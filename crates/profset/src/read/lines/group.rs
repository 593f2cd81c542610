//! Dealing lines into their baskets.

use std::ops::Range;
use std::sync::Arc;

use profset_core::{Customer, Time};
use rayon::prelude::*;

use super::amounts::Amounts;
use super::store::{IGNORED, Lines, Store};
use crate::read::build::Entries;
use crate::shop::{Ledger, Reason};
use crate::{Control, Money, Result};

/// The place of a basket that is not analysed.
pub(crate) const LEFT_OUT: u32 = u32::MAX;

/// Where rows are in no order, each thread that deals looks at all of them.
const MOST_DEALERS: usize = 8;

/// Gives each basket its place in the shop, and says which customers have one. A place is that of a
/// basket that `stays`, or of all those of a customer. Leaves the customer and time of each place.
pub(crate) fn places(
    (customers, times): (&mut Vec<Customer>, &mut Vec<Time>),
    customer_count: usize,
    by_customer: bool,
    stays: impl Fn(usize) -> bool,
) -> (Vec<u32>, Vec<bool>) {
    let (mut of_customer, mut count) = (vec![LEFT_OUT; customer_count + 1], 0);
    let len = customers.len();
    let place = |basket: usize| {
        let own = &mut of_customer[customer_count.min(customers[basket] as usize)];
        if !stays(basket) {
            return LEFT_OUT;
        }
        if !by_customer || *own == LEFT_OUT {
            // No basket comes before its place, so none is written over too soon.
            (customers[count], times[count], *own) =
                (customers[basket], times[basket], count as u32);
            count += 1;
        }
        *own
    };
    let places = (0..len).map(place).collect();
    customers.truncate(count);
    times.truncate(if by_customer { 0 } else { count });
    (places, of_customer[..customer_count].iter().map(|&place| place != LEFT_OUT).collect())
}

impl Store {
    /// Takes out the lines of excluded baskets and of ignored items, and enters them in `aside`.
    pub fn set_aside(
        &mut self,
        exclusions: &[Option<Reason>],
        aside: &mut Ledger,
        control: &Control,
    ) -> Result<()> {
        if exclusions.iter().all(Option::is_none) && !self.items[0].contains(&IGNORED) {
            return Ok(());
        }
        for lines in &mut self.blocks {
            control.check()?;
            let mut gone = Vec::new();
            for (basket, run) in lines.runs() {
                for line in run {
                    let item = self.items[lines.thread][lines.listings[line] as usize];
                    let ignored = (item == IGNORED).then_some(Reason::IgnoredItem);
                    let Some(reason) = exclusions[basket as usize].or(ignored) else { continue };
                    aside.add(reason, 1, lines.utilities.get(line));
                    if ignored.is_none() {
                        self.quantities[item as usize] -= lines.quantities.get(line);
                    }
                    gone.push(line as u32);
                }
            }
            lines.remove(&gone);
        }
        Ok(())
    }

    /// How many lines each of `count` baskets has. From here on, only utilities are needed.
    pub fn close(&mut self, count: usize) -> Vec<u32> {
        let mut lens = vec![0; count];
        for lines in &mut self.blocks {
            (lines.quantities, lines.revenues) = (Amounts::Ones, None);
            for (basket, run) in lines.runs() {
                lens.get_mut(basket as usize).into_iter().for_each(|len| *len += run.len() as u32);
            }
        }
        lens
    }

    /// Makes `count` baskets, and gives the items' quantities. `places` says which of them each
    /// basket of the lines joins, and `extras` are further pairs of such a place and an item,
    /// without utility.
    pub fn deal(
        self,
        lens: Vec<u32>,
        (places, count): (Vec<u32>, usize),
        extras: &[(u32, u32)],
        control: &Control,
    ) -> Result<(Entries, Vec<Money>)> {
        // Shifted by one, so that each basket's next free entry ends as the start of the next basket.
        let mut starts = vec![0; count + 2];
        for (&place, len) in places.iter().zip(lens).filter(|(place, _)| **place != LEFT_OUT) {
            starts[place as usize + 2] += len as usize;
        }
        extras.iter().for_each(|&(place, _)| starts[place as usize + 2] += 1);
        let mut len = 0;
        for start in &mut starts {
            len += *start;
            *start = len;
        }
        let has_utilities = !extras.is_empty()
            || self.blocks.iter().any(|it| !matches!(it.utilities, Amounts::Ones));
        let placed = |mut lines: Lines| {
            let (mut least, mut most) = (LEFT_OUT, 0);
            for basket in &mut lines.baskets {
                *basket = places.get(*basket as usize).copied().unwrap_or(LEFT_OUT);
                (least, most) = (least.min(*basket), most.max(basket.wrapping_add(1)));
            }
            (least as usize..most as usize, Arc::new(lines))
        };
        let blocks: Vec<_> = self.blocks.into_par_iter().map(placed).collect();
        drop(places);
        control.require_memory(
            len as u64 * if has_utilities { 12 } else { 4 },
            "forming the baskets",
        )?;
        // Zeroed integers cost no memory until they are written, by when earlier blocks are freed.
        let (mut items, mut ticks) = (vec![0; len], vec![0; if has_utilities { len } else { 0 }]);

        let dealers = rayon::current_num_threads().min(MOST_DEALERS);
        let end = |dealer: usize| match len * dealer / dealers {
            _ if dealer == dealers => (count, len),
            entry => {
                let place = starts[1..].partition_point(|&start| start < entry);
                (place, starts[place + 1])
            }
        };
        let ends: Vec<_> = (0..=dealers).map(end).collect();
        let mut rest = (&mut starts[1..], &mut items[..], &mut ticks[..]);
        let share = |ends: &[(usize, usize)]| {
            let (own, len) = (ends[0].0..ends[1].0, ends[1].1 - ends[0].1);
            let has_own = |it: &&(Range<usize>, _)| it.0.start < own.end && own.start < it.0.end;
            let blocks: Vec<_> = blocks.iter().filter(has_own).map(|it| it.1.clone()).collect();
            let share = Share {
                firsts: ends[0],
                nexts: rest.0.split_off_mut(..own.len()).unwrap_or_default(),
                items: rest.1.split_off_mut(..len).unwrap_or_default(),
                ticks: rest.2.split_off_mut(..len).unwrap_or_default(),
            };
            (share, blocks)
        };
        let shares: Vec<_> = ends.windows(2).map(share).collect();
        drop(blocks);
        shares.into_par_iter().try_for_each(|(mut share, blocks)| {
            let fill =
                |it: Arc<Lines>| control.check().map(|()| share.fill(&it, &self.items[it.thread]));
            blocks.into_iter().try_for_each(fill)
        })?;
        for &(place, item) in extras {
            items[starts[place as usize + 1]] = item;
            starts[place as usize + 1] += 1;
        }
        starts.pop();
        let utilities = has_utilities.then(|| ticks.into_iter().map(Money).collect());
        Ok((Entries { starts, items, utilities, item_of_entry: None }, self.quantities))
    }
}

/// The baskets that one thread fills.
struct Share<'a> {
    /// The number of its first basket, and of its first entry.
    firsts: (usize, usize),
    /// Each basket's next free entry.
    nexts: &'a mut [usize],
    items: &'a mut [u32],
    /// Empty where every utility is one.
    ticks: &'a mut [i64],
}

impl Share<'_> {
    /// Takes its own of a block's lines. Each step is a loop apart and without a branch that is
    /// hard to guess, so that the cache misses of unsorted rows overlap.
    fn fill(&mut self, lines: &Lines, item_of_listing: &[u32]) {
        // A basket or entry to go to, a first line and a count.
        let own = |place: u32| (place as usize).wrapping_sub(self.firsts.0);
        let runs = lines.runs_where(|place| own(place) < self.nexts.len());
        let mut moves: Vec<_> =
            runs.map(|(place, run)| (own(place), run.start as u32, run.len() as u32)).collect();
        for (to, _, len) in &mut moves {
            let next = &mut self.nexts[*to];
            *to = *next - self.firsts.1;
            *next += *len as usize;
        }
        moves.dedup_by(|next, last| {
            let goes_on = (next.0 == last.0 + last.2 as usize) & (next.1 == last.1 + last.2);
            last.2 += if goes_on { next.2 } else { 0 };
            goes_on
        });
        for (to, from, len) in moves.into_iter().map(|it| (it.0, it.1 as usize, it.2 as usize)) {
            if len == 1 {
                self.items[to] = item_of_listing[lines.listings[from] as usize];
                self.ticks.get_mut(to).into_iter().for_each(|it| *it = lines.utilities.get(from).0);
                continue;
            }
            let items = self.items[to..to + len].iter_mut().zip(&lines.listings[from..]);
            items.for_each(|(item, &listing)| *item = item_of_listing[listing as usize]);
            let ticks = self.ticks.get_mut(to..to + len).unwrap_or_default();
            lines.utilities.zip(from, ticks.iter_mut(), |slot, ticks| *slot = ticks);
        }
    }
}
