//! From parsed lines to a shop.

use arrow_schema::DataType;
use profset_core::{NO_TIME, Time};

use super::group::{self, LEFT_OUT};
use super::listings::Listings;
use super::register::{Basket, Register};
use super::select::{self, FactValues};
use super::store::{Lines, Store};
use super::{Job, Parsed, net};
use crate::read::build::Inventory;
use crate::read::options::word;
use crate::read::plan::{Fact, Role};
use crate::read::values::date::{Numbers, Stamp};
use crate::read::values::{BLANK, Cell, Dictionary, Labels, Matching, NO_LABEL, renumber};
use crate::read::{DateOrder, Layout, Unit};
use crate::shop::{Reading, Reason};
use crate::text::{counted, thousands};
use crate::{Error, Money, Result, Shop};

impl Job<'_> {
    pub(super) fn assemble(self, parsed: Parsed) -> Result<(Shop, Vec<FactValues>)> {
        let Self { table, plan, options, control, .. } = self;
        let Parsed { blocks, mut register, customers, listings, tally } = parsed;
        let layout = plan.items.layout();
        let mut reading = Reading::new(layout, tally.rows, tally.utility, tally.aside);
        match self.is_part {
            true => reading.part = Some(Default::default()),
            false => self.refuse_lost_rows(&reading)?,
        }
        reading.warnings.extend(register.check_torn(table, plan)?);
        let order = register.dates.order(options.date_order)?;
        reading.notes.extend(
            order.map(|order| format!("Dates are read {}.", word(order).replace('-', " "))),
        );
        reading.date_order = order;
        let mut facts = self.facts(&mut register, &customers, &mut reading)?;

        let (inventory, (customers, customer_of_basket, times)) = rayon::join(
            || self.inventory(listings, blocks, &mut reading),
            || {
                self.customers_and_times(
                    register.baskets,
                    customers,
                    order.unwrap_or(DateOrder::DayFirst),
                )
            },
        );
        let (inventory, mut store) = inventory?;
        net::net(&mut store, &customer_of_basket, &times, &mut reading.aside, control)?;

        let further = facts.split_off(options.virtual_columns.len() + options.conditions.len());
        let conditions = facts.split_off(options.virtual_columns.len());
        let known_times = plan.roles.has(Role::Time).then_some((&times[..], plan.time_numbers));
        let by_customer = options.unit == Some(Unit::Customer);
        if by_customer && customers.is_none() {
            return Err(Error::Input(
                "--unit customer needs a customer column; name it with --customer".into(),
            ));
        }
        let exclusions = select::exclusions(
            &conditions,
            &customer_of_basket,
            known_times,
            options,
            &mut reading,
        )?;
        store.set_aside(&exclusions, &mut reading.aside, control)?;
        let lens = store.close(times.len());
        if layout != Layout::Lines {
            reading.aside.recount_as_baskets(&exclusions);
        }

        let stays = |basket: usize| {
            exclusions[basket].is_none() && (lens[basket] > 0 || layout != Layout::Lines)
        };
        let customer_count = customers.as_ref().map_or(0, |it| it.len());
        let (mut customer_of_basket, mut times) = (customer_of_basket, times);
        let (places, is_kept) = group::places(
            (&mut customer_of_basket, &mut times),
            customer_count,
            by_customer,
            stays,
        );
        let placed = |mut fact: FactValues| {
            fact.pairs.iter_mut().for_each(|pair| pair.0 = places[pair.0 as usize]);
            fact.pairs.retain(|pair| pair.0 != LEFT_OUT);
            fact
        };
        let (facts, further): (Vec<_>, Vec<_>) =
            (facts.into_iter().map(placed).collect(), further.into_iter().map(placed).collect());
        let (virtual_labels, extras) = self.virtual_items(&facts, inventory.len());
        let count = customer_of_basket.len();
        let (entries, quantities) = store.deal(lens, (places, count), &extras, control)?;
        let mut shop = inventory.into_shop(
            entries,
            quantities,
            virtual_labels,
            reading,
            plan.utility,
            control,
        )?;

        if let Some(labels) = customers {
            let (labels, numbers) = crate::read::build::kept_labels(&labels, &is_kept)?;
            renumber(&mut customer_of_basket, &numbers);
            if !labels.is_empty() {
                shop.baskets = shop.baskets.with_customers(customer_of_basket, labels.len());
                shop.customers = Some(labels);
            }
        }
        if times.iter().any(|&time| time != NO_TIME) {
            shop.baskets = shop.baskets.with_times(times);
            shop.dated = plan.time_numbers == Numbers::Dates;
        }
        if layout == Layout::Attributes {
            shop.baskets = shop.baskets.into_records();
        }
        Ok((shop, further))
    }

    /// Many lines without a basket or an amount mean a wrong guess, rather than a few bad rows.
    pub fn refuse_lost_rows(self, reading: &Reading) -> Result<()> {
        let roles = &self.plan.roles;
        let is_cost_given = roles.is_given(Role::Cost)
            || roles.is_given(Role::UnitCost)
            || self.options.unit_cost.is_some()
            || self.options.cost.is_some();
        for (reason, is_given, advice) in [
            (
                Reason::NoBasket,
                roles.is_given(Role::Basket),
                "fill it in on every line, or name the basket's columns with --basket to set those lines aside",
            ),
            (
                Reason::NoCost,
                is_cost_given,
                "name the column with --cost or --unit-cost to set those lines aside, or leave it out with --ignore-column to analyse revenue",
            ),
        ] {
            let rows = reading.aside.rows_of(reason);
            if !is_given && rows > 1 && rows * 4 > reading.rows {
                let (file, rows, all, what) = (
                    self.table.name(),
                    thousands(rows),
                    counted(reading.rows, "row"),
                    reason.text(),
                );
                return Err(Error::Input(format!("{file}: {rows} of {all} are {what}; {advice}")));
            }
        }
        Ok(())
    }

    /// Numbers the items by their labels.
    fn inventory(
        self,
        threads: Vec<Listings>,
        blocks: Vec<Lines>,
        reading: &mut Reading,
    ) -> Result<(Inventory, Store)> {
        let mut threads = threads.into_iter();
        let mut all = threads.next().unwrap_or_default();
        let mut items: Vec<_> = threads.map(|more| all.absorb(more)).collect();
        let types = self.plan.label_types(self.table);
        let mut listings = Vec::with_capacity(all.len());
        listings.extend(all.used().map(|listing| all.get(listing)));
        let inventory = Inventory::new(listings, types, self.products, self.options, reading)?;
        let (mut own, mut quantities) =
            (vec![BLANK; all.len()], vec![Money::ZERO; inventory.len()]);
        for (listing, &item) in all.used().zip(&inventory.item_of_listing) {
            own[listing] = item;
            quantities
                .get_mut(item as usize)
                .into_iter()
                .for_each(|sum| *sum += all.quantity(listing));
        }
        items.iter_mut().for_each(|items| renumber(items, &own));
        items.insert(0, own);
        Ok((inventory, Store { blocks, items, quantities }))
    }

    /// The customers' labels, and each basket's customer and time.
    fn customers_and_times(
        self,
        baskets: Vec<Basket>,
        all: Dictionary,
        order: DateOrder,
    ) -> (Option<arrow_array::ArrayRef>, Vec<u32>, Vec<Time>) {
        let mut last = (Stamp::MISSING, NO_TIME);
        let time = move |&Basket { stamp, .. }: &Basket| {
            if stamp != last.0 {
                last = (stamp, stamp.resolve(order).unwrap_or(NO_TIME));
            }
            last.1
        };
        let labels = |column: usize| {
            let cells: Vec<_> = (0..all.len() as u32).map(|it| (all.get(it), 1)).collect();
            Labels::of(&cells, &self.table.columns[column].label_type, Matching::Ids)
        };
        let (labels, (times, mut customers)): (_, (_, Vec<_>)) = rayon::join(
            || self.plan.roles.get(Role::Customer).map(labels),
            move || {
                (baskets.iter().map(time).collect(), baskets.iter().map(|it| it.customer).collect())
            },
        );
        labels.iter().for_each(|labels| renumber(&mut customers, &labels.places));
        (labels.map(|it| it.labels), customers, times)
    }

    fn facts(
        self,
        register: &mut Register,
        customers: &Dictionary,
        reading: &mut Reading,
    ) -> Result<Vec<FactValues>> {
        let mut of_lines = std::mem::take(&mut register.facts).into_iter();
        let values = |&fact: &Fact| {
            let name = fact.heading(self.table, self.customers).0;
            let (Fact::OfCustomers(column), Some(joined)) = (fact, self.customers) else {
                let (values, pairs) = of_lines.next().unwrap_or_default();
                return Ok(FactValues { name, values, pairs });
            };
            let (lookup, mut values) =
                (joined.lookup(&[Some(column)], self.control)?, Dictionary::default());
            let (mut of_customer, mut pairs) = (vec![None; customers.len()], Vec::new());
            for (basket, &Basket { customer, .. }) in (0..).zip(&register.baskets) {
                let Some(known) = of_customer.get_mut(customer as usize) else { continue };
                let value = || values.number(lookup.value(lookup.row(customers.get(customer)), 0));
                pairs.extend(
                    Some((basket, *known.get_or_insert_with(value))).filter(|it| it.1 != BLANK),
                );
            }
            if values.len() == 0 {
                let (file, key) = (joined.table.name(), joined.table.label(joined.key));
                let advice = format!("; its column {key} must hold the ids of --customer");
                reading.lacks(format!("{file} gives no customer a {name}"), advice)?;
            }
            Ok(FactValues { name, values, pairs })
        };
        self.plan.facts.iter().map(values).collect()
    }

    /// The labels `COL=value`, and the pairs of a basket and such an item, numbered from `first`.
    fn virtual_items(
        self,
        facts: &[FactValues],
        first: usize,
    ) -> (arrow_array::ArrayRef, Vec<(u32, u32)>) {
        let (mut texts, mut pairs) = (Dictionary::default(), Vec::new());
        for fact in facts {
            let mut numbers = vec![NO_LABEL; fact.values.len()];
            for &(basket, value) in &fact.pairs {
                if numbers[value as usize] == NO_LABEL {
                    let text = format!("{}={}", fact.name, fact.values.get(value).text());
                    numbers[value as usize] = texts.number(Cell::Text(text.as_bytes()));
                }
                pairs.push((basket, numbers[value as usize]));
            }
        }
        let mut cells: Vec<_> = (0..texts.len() as u32).map(|it| (texts.get(it), 0)).collect();
        pairs.iter().for_each(|pair| cells[pair.1 as usize].1 += 1);
        let labels =
            Labels::of(&cells, &DataType::Utf8, Matching::of_items(self.options.case_sensitive));
        pairs.iter_mut().for_each(|pair| pair.1 = first as u32 + labels.places[pair.1 as usize]);
        (labels.labels, pairs)
    }
}
