//! Returns and discounts set against the purchases that they undo. It needs all lines of a
//! customer, and no others.

use foldhash::HashMap;
use profset_core::{Customer, NO_TIME, NOBODY, Time};
use rayon::prelude::*;

use super::store::{Credit, IGNORED, Lines, Store};
use crate::shop::{Ledger, Reason};
use crate::{Control, Money, Result};

/// A credit, or a purchase that one may undo.
struct Event {
    /// A number for its item and its customer, or its basket if that has none.
    group: u32,
    /// Of a purchase, its block and its line there.
    line: Option<[u32; 2]>,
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
        self.line.is_some()
    }

    /// Within a basket, the values decide, so that the order of its lines does not matter.
    fn order(&self) -> (u32, bool, i64, Money, Money) {
        (self.basket, !self.is_purchase(), self.unit_price, self.quantity, self.utility)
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
    store: &mut Store,
    customers: &[Customer],
    times: &[Time],
    aside: &mut Ledger,
    control: &Control,
) -> Result<()> {
    let mut events = events(store, customers, aside, control)?;
    events.par_sort_unstable_by_key(|event| event.group);
    let settle = |mut aside: Ledger, group: &mut [Event]| {
        group.sort_unstable_by_key(Event::order);
        for basket in group.chunk_by_mut(|a, b| a.basket == b.basket) {
            discount(basket, &mut aside);
            cancel(basket, &mut aside);
        }
        if customers[group[0].basket as usize] != NOBODY {
            // Where the times do not tell, the basket that comes first in the input is the earlier.
            group.sort_unstable_by_key(|it| {
                let time = times[it.basket as usize];
                (time, time != NO_TIME && !it.is_purchase(), it.order())
            });
            cancel(group, &mut aside);
        }
        control.check().map(|()| aside)
    };
    let groups = events.par_chunk_by_mut(|a, b| a.group == b.group);
    let ledgers: Vec<_> = groups.try_fold(Ledger::default, settle).collect::<Result<_>>()?;
    ledgers.iter().for_each(|more| aside.absorb(more));
    let mut gone = vec![Vec::new(); store.blocks.len()];
    for event in events {
        if event.is_open_return() {
            aside.add(Reason::LoneReturn, u64::from(!event.is_touched), event.utility);
        } else if let Some([block, line]) = event.line.filter(|_| event.is_touched) {
            let (lines, line) = (&mut store.blocks[block as usize], line as usize);
            store.quantities[event.item as usize] += event.quantity - lines.quantities.get(line);
            if event.quantity == Money::ZERO {
                gone[block as usize].push(line as u32);
                aside.add(Reason::Returned, 1, Money::ZERO);
            } else {
                lines.quantities.set(line, event.quantity, lines.listings.len());
                lines.utilities.set(line, event.utility, lines.listings.len());
            }
        }
    }
    store.blocks.par_iter_mut().zip(gone).for_each(|(lines, mut gone)| {
        gone.sort_unstable();
        lines.remove(&gone);
    });
    Ok(())
}

/// The credits, and the purchases that share an item and a basket or customer with one.
fn events(
    store: &mut Store,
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
    let (mut events, mut wanted) = (Vec::new(), HashMap::default());
    for lines in &mut store.blocks {
        for credit in std::mem::take(&mut lines.credits) {
            let Credit { basket, listing, quantity, utility, revenue } = credit;
            let item = store.items[lines.thread][listing as usize];
            if item == IGNORED {
                aside.add(Reason::IgnoredItem, 1, utility);
                continue;
            }
            let next = wanted.len() as u32;
            let group = *wanted.entry((owner(basket), item)).or_insert(next);
            let unit_price = unit_price(revenue, quantity);
            events.push(Event {
                group,
                line: None,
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
    // A bit for each item that an owner has a credit for spares most lines the search.
    let bit = |item: u32| 1u32 << (item % 32);
    let most =
        wanted.keys().filter_map(|&((is_customer, owner), _)| is_customer.then_some(owner)).max();
    let mut of_customer = vec![0; most.map_or(0, |most| most as usize + 1)];
    let mut bits = vec![0; customers.len()];
    for &((is_customer, owner), item) in wanted.keys() {
        (if is_customer { &mut of_customer } else { &mut bits })[owner as usize] |= bit(item);
    }
    for (bits, &customer) in bits.iter_mut().zip(customers) {
        *bits |= of_customer.get(customer as usize).copied().unwrap_or(0);
    }
    let purchases = |(block, lines): (usize, &Lines)| {
        let (items, mut events) = (&store.items[lines.thread], Vec::new());
        let bits = |basket: u32| bits.get(basket as usize).copied().unwrap_or(0);
        for (basket, run) in lines.runs_where(|basket| bits(basket) != 0) {
            let bits = bits(basket);
            for line in run {
                let item = items[lines.listings[line] as usize];
                let group = (bits & bit(item) != 0).then(|| wanted.get(&(owner(basket), item)));
                let Some(Some(&group)) = group else { continue };
                let (quantity, utility) = (lines.quantities.get(line), lines.utilities.get(line));
                let unit_price = unit_price(
                    lines.revenues.as_ref().map_or(utility, |it| it.get(line)),
                    quantity,
                );
                events.push(Event {
                    group,
                    line: Some([block as u32, line as u32]),
                    basket,
                    item,
                    quantity,
                    utility,
                    unit_price,
                    is_touched: false,
                });
            }
        }
        events
    };
    events.par_extend(
        store
            .blocks
            .par_iter()
            .enumerate()
            .filter(|_| control.check().is_ok())
            .flat_map_iter(purchases),
    );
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
    if !group.iter().any(Event::is_open_return) || !group.iter().any(Event::is_purchase) {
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
