//! Baskets on their way from one machine to another.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cut, Group, Needs, Scope, Totals};
use crate::chance::Census;
use crate::{Baskets, Customer, Item, Lists, Money, NOBODY, Result, Time};

/// Some baskets. A column that is not needed is empty.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Slice {
    items: Lists<Item>,
    utilities: Vec<Money>,
    /// By their numbers in all of the data.
    customers: Vec<Customer>,
    times: Vec<Time>,
    classes: Vec<u8>,
}

impl Slice {
    /// A whole part, whose customers are numbered from `first` on. Its baskets are put in an order
    /// that their contents decide, with each customer's together.
    pub fn of_part(baskets: &Baskets, outline: Outline, first: Customer) -> Self {
        let customer = |at: usize| match baskets.customers().map_or(NOBODY, |all| all[at]) {
            NOBODY => NOBODY,
            own => first + own,
        };
        let time = |at: usize| baskets.times().map_or(crate::NO_TIME, |all| all[at]);
        let mut order = Vec::from_iter(0..baskets.len());
        order.sort_unstable_by_key(|&at| {
            (customer(at), time(at), baskets.items(at), baskets.utilities(at))
        });
        let each = || order.iter().copied();
        Self {
            items: each().map(|at| baskets.items(at).iter().copied()).collect(),
            utilities: each().flat_map(|at| baskets.utilities(at)).copied().collect(),
            customers: each().filter(|_| outline.has_customers).map(customer).collect(),
            times: each().filter(|_| outline.has_times).map(time).collect(),
            classes: Vec::new(),
        }
    }

    /// What each of `groups` groups needs of a part.
    pub fn for_groups(part: &Baskets, totals: &Totals, needs: Needs, groups: u32) -> Vec<Self> {
        const RARE: u32 = u32::MAX;
        let mut places = Group::new(totals, 0, groups).places;
        for (place, &count) in places.iter_mut().zip(totals.item_counts()) {
            *place = if count < needs.min_count { RARE } else { *place };
        }
        let owners: Vec<u32> = places.iter().map(|place| place % groups).collect();
        let (classes, customers) = (Census::classes(part), part.customers().unwrap_or_default());
        let mut slices: Vec<Self> = (0..groups).map(|_| Self::default()).collect();
        let (mut firsts, mut takers, mut lines) = (vec![RARE; slices.len()], vec![], vec![]);
        let mut start = 0;
        while start < part.len() {
            // Baskets that go to the same groups: a customer's, or else one. Nobody's come last.
            let end = match needs.cut {
                Cut::Histories if customers[start] == NOBODY => break,
                Cut::Histories => {
                    start + customers[start..].partition_point(|&it| it == customers[start])
                }
                _ => start + 1,
            };
            let starts = part.lists().starts();
            for &item in &part.lists().values()[starts[start]..starts[end]] {
                let (place, owner) = (places[item as usize], owners[item as usize] as usize);
                if place < firsts[owner] && std::mem::replace(&mut firsts[owner], place) == RARE {
                    takers.push(owner);
                }
            }
            for basket in start..end {
                let own = part.items(basket).iter().zip(part.utilities(basket));
                lines.clear();
                lines.extend(own.map(|(&item, &utility)| (places[item as usize], item, utility)));
                lines.retain(|line| line.0 != RARE);
                for &taker in &takers {
                    let from = if needs.cut == Cut::Tails { firsts[taker] } else { 0 };
                    let (slice, kept) =
                        (&mut slices[taker], lines.iter().filter(|it| it.0 >= from));
                    slice.items.push(kept.clone().map(|line| line.1));
                    if needs.money {
                        slice.utilities.extend(kept.map(|line| line.2));
                    }
                    let customer = customers.get(basket).filter(|_| needs.customers);
                    slice.customers.extend(customer.map(|&own| part.overall_customer(own)));
                    let times = part.times().filter(|_| needs.cut == Cut::Histories);
                    slice.times.extend(times.map(|times| times[basket]));
                    slice.classes.push(classes[basket]);
                }
            }
            takers.drain(..).for_each(|taker| firsts[taker] = RARE);
            start = end;
        }
        slices
    }

    fn append(mut self, other: Self) -> Self {
        self.items.append(&other.items);
        self.utilities.extend(other.utilities);
        self.customers.extend(other.customers);
        self.times.extend(other.times);
        self.classes.extend(other.classes);
        self
    }
}

/// What all the baskets of some data have in common.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Outline {
    item_count: usize,
    product_count: usize,
    has_customers: bool,
    has_times: bool,
}

impl Outline {
    /// That of some baskets.
    pub fn of(baskets: &Baskets) -> Self {
        Self {
            item_count: baskets.item_count(),
            product_count: baskets.product_count(),
            has_customers: baskets.customers().is_some(),
            has_times: baskets.times().is_some(),
        }
    }

    /// The number of products, and that of all items.
    pub fn item_counts(self) -> (usize, usize) {
        (self.product_count, self.item_count)
    }

    /// The baskets of a part or of a group, from their slices.
    pub fn baskets(
        self,
        slices: Vec<Slice>,
        totals: Option<Arc<Totals>>,
        group: Option<Group>,
    ) -> Result<Baskets> {
        let Slice { items, utilities, mut customers, times, classes } =
            slices.into_iter().reduce(Slice::append).unwrap_or_default();
        let mut baskets =
            Baskets::new(items, self.item_count)?.with_product_count(self.product_count);
        if utilities.len() == baskets.line_count() {
            baskets = baskets.with_utilities(utilities)?;
        }
        let mut overall = customers.clone();
        overall.dedup();
        overall.sort_unstable();
        overall.dedup();
        overall.pop_if(|last| *last == NOBODY);
        for same in customers.chunk_by_mut(|a, b| a == b) {
            same.fill(overall.binary_search(&same[0]).map_or(NOBODY, |own| own as Customer));
        }
        if self.has_customers && customers.len() == baskets.len() {
            baskets = baskets.with_customers(customers, overall.len());
        }
        if self.has_times && times.len() == baskets.len() {
            baskets = baskets.with_times(times);
        }
        let group = group.map(Arc::new);
        baskets.scope = Scope { totals, elsewhere: None, group, classes, customers: overall };
        Ok(baskets)
    }
}
