//! Returns and discounts set against the purchases that they undo. It needs all lines of a
//! customer, and no others.

use foldhash::{HashMap, HashSet};
use profset_core::{Customer, NO_TIME, NOBODY, Time};
use rayon::prelude::*;

use super::store::{CANCELLED, IGNORED, Lines};
use crate::shop::{Ledger, Reason};
use crate::{Control, Money, Result};

/// A credit, or a purchase that one may undo.
struct Event {
    block: u32,
    /// Odd for a purchase, whose line is half of it; a credit lies between its neighbours.
    place: u32,
    basket: u32,
    item: u32,
    /// Of a return, the units that have found no purchase yet, below zero.
    quantity: Money,
    /// Of a return, the part that goes with those units.
    utility: Money,
    unit_price: i64,
    is_touched: bool,
}

impl Event {
    fn is_purchase(&self) -> bool {
        self.place % 2 == 1
    }

    fn is_open_return(&self) -> bool {
        self.quantity < Money::ZERO
    }

    /// Removes `units` of its quantity's size, and gives their share of the utility.
    fn take(&mut self, units: i64) -> Money {
        let taken = share(self.utility, units, self.quantity.0.abs());
        self.quantity.0 -= units * self.quantity.0.signum();
        self.utility -= taken;
        self.is_touched = true;
        taken
    }
}

fn share(amount: Money, part: i64, whole: i64) -> Money {
    Money((i128::from(amount.0) * i128::from(part) / i128::from(whole)) as i64)
}

/// Lowers or cancels purchases, and enters in `aside` all that leaves the analysis.
pub(crate) fn net(
    blocks: &mut [Lines],
    customers: &[Customer],
    times: &[Time],
    aside: &mut Ledger,
    control: &Control,
) -> Result<()> {
    let mut events = events(blocks, customers, aside, control)?;
    events.par_sort_unstable_by_key(|it| (it.basket, it.item, it.block, it.place));
    for group in events.chunk_by_mut(|a, b| (a.basket, a.item) == (b.basket, b.item)) {
        control.check()?;
        group.sort_by_key(|event| !event.is_purchase());
        discount(group, aside);
        cancel(group, aside);
    }
    let customer = |event: &Event| customers[event.basket as usize];
    // Without a time, the order of the input tells what came earlier.
    let time = |event: &Event| Some(times[event.basket as usize]).filter(|&time| time != NO_TIME);
    events.par_sort_by_key(|it| {
        (
            customer(it),
            it.item,
            time(it),
            time(it).is_some() && !it.is_purchase(),
            it.block,
            it.place,
        )
    });
    for group in events.chunk_by_mut(|a, b| (customer(a), a.item) == (customer(b), b.item)) {
        control.check()?;
        if customer(&group[0]) != NOBODY {
            cancel(group, aside);
        }
    }
    for event in events {
        if event.is_open_return() {
            aside.add(Reason::LoneReturn, u64::from(!event.is_touched), event.utility);
        } else if event.is_purchase() && event.is_touched {
            let (lines, line) = (&mut blocks[event.block as usize], event.place as usize / 2);
            lines.quantities.set(line, event.quantity, lines.items.len());
            lines.utilities.set(line, event.utility, lines.items.len());
            if event.quantity == Money::ZERO {
                lines.items[line] = CANCELLED;
                aside.add(Reason::Returned, 1, Money::ZERO);
            }
        }
    }
    Ok(())
}

/// The credits, and the purchases that share an item and a basket or customer with one.
fn events(
    blocks: &mut [Lines],
    customers: &[Customer],
    aside: &mut Ledger,
    control: &Control,
) -> Result<Vec<Event>> {
    let unit_price = |revenue: Money, quantity: Money| {
        (revenue.to_f64() / quantity.to_f64() * 1e3).abs().round() as i64
    };
    // A basket without a customer stands for itself.
    let owner = |basket: u32| match customers[basket as usize] {
        NOBODY => (false, basket),
        customer => (true, customer),
    };
    let (mut events, mut wanted) = (Vec::new(), HashSet::default());
    let mut has_credit = vec![false; customers.len()];
    for (block, lines) in (0..).zip(blocks.iter_mut()) {
        for credit in std::mem::take(&mut lines.credits) {
            let super::store::Credit { place, basket, item, quantity, utility, revenue } = credit;
            if item == IGNORED {
                aside.add(Reason::IgnoredItem, 1, utility);
                continue;
            }
            wanted.insert((owner(basket), item));
            has_credit[basket as usize] = true;
            let (place, unit_price) = (2 * place, unit_price(revenue, quantity));
            events.push(Event {
                block,
                place,
                basket,
                item,
                quantity,
                utility,
                unit_price,
                is_touched: false,
            });
        }
    }
    if events.is_empty() {
        return Ok(events);
    }
    let owners: HashSet<_> = wanted.iter().map(|&(owner, _)| owner).collect();
    (0..).zip(&mut has_credit).for_each(|(basket, has)| *has = owners.contains(&owner(basket)));
    let purchases = blocks.par_iter().enumerate().flat_map_iter(|(block, lines)| {
        let all =
            lines.baskets.iter().zip(&lines.items).enumerate().filter(|_| control.check().is_ok());
        let all = all.filter(|&(_, (&basket, &item))| {
            has_credit[basket as usize] && wanted.contains(&(owner(basket), item))
        });
        all.map(move |(line, (&basket, &item))| {
            let (quantity, utility) = (lines.quantities.get(line), lines.utilities.get(line));
            let unit_price =
                unit_price(lines.revenues.as_ref().map_or(utility, |it| it.get(line)), quantity);
            let (block, place) = (block as u32, 2 * line as u32 + 1);
            Event { block, place, basket, item, quantity, utility, unit_price, is_touched: false }
        })
    });
    events.par_extend(purchases);
    control.check().map(|()| events)
}

/// Spreads the discounts of one item in one basket over its purchases, which come first.
fn discount(group: &mut [Event], aside: &mut Ledger) {
    let (purchases, credits) = group.split_at_mut(group.partition_point(Event::is_purchase));
    let (mut rows, mut left) = (0, Money::ZERO);
    for discount in credits.iter().filter(|credit| !credit.is_open_return()) {
        (rows, left) = (rows + 1, left + discount.utility);
    }
    if purchases.is_empty() {
        return aside.add(Reason::LoneDiscount, rows, left);
    }
    let mut units: i64 = purchases.iter().map(|purchase| purchase.quantity.0).sum();
    for purchase in purchases.iter_mut().filter(|_| rows > 0) {
        let part = share(left, purchase.quantity.0, units);
        (left, units) = (left - part, units - purchase.quantity.0);
        purchase.utility += part;
        purchase.is_touched = true;
    }
}

/// Sets each return against the purchases before it: those at its price first, latest first.
fn cancel(group: &mut [Event], aside: &mut Ledger) {
    if !group.iter().any(Event::is_open_return) {
        return;
    }
    let (mut all, mut by_price) = (Vec::new(), HashMap::<i64, Vec<usize>>::default());
    for at in 0..group.len() {
        if group[at].is_purchase() {
            all.push(at);
            by_price.entry(group[at].unit_price).or_default().push(at);
            continue;
        }
        for earlier in by_price.get_mut(&group[at].unit_price).into_iter().chain([&mut all]) {
            while let Some(&latest) = earlier.last().filter(|_| group[at].is_open_return()) {
                let units = group[latest].quantity.0.min(-group[at].quantity.0);
                if units == 0 {
                    earlier.pop();
                    continue;
                }
                let rows = u64::from(!group[at].is_touched);
                let (sold, refunded) = (group[latest].take(units), group[at].take(units));
                aside.add(Reason::Returned, 0, sold);
                aside.add(Reason::Return, rows, -sold);
                aside.add(Reason::RefundDifference, 0, sold + refunded);
            }
        }
    }
}
