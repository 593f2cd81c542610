//! From parts that number their own items to one catalog for all.

use std::collections::BTreeMap;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, new_empty_array};
use arrow_schema::DataType;
use profset_core::spread::{Outline, Slice};
use profset_core::{Baskets, Customer, Item, NOBODY};
use serde::{Deserialize, Serialize};

use super::{Findings, Planned};
use crate::read::build::{Entries, Inventory, Listing};
use crate::read::lines::IGNORED;
use crate::read::values::{Cell, Labels, Matching};
use crate::read::{Level, Numbers, ReadOptions, describe};
use crate::shop::Reading;
use crate::spread::{Part, Site};
use crate::table::wire;
use crate::{Control, Error, Money, Result, Shop};

/// A part whose items and customers have its own numbers.
#[derive(Serialize, Deserialize)]
pub(crate) struct OwnPart {
    outline: Outline,
    baskets: Slice,
    /// Those of the products, and of the virtual items.
    keys: [Vec<String>; 2],
    customer_ids: Option<Vec<u8>>,
}

/// What all spellings of each label share.
fn keys(labels: &dyn Array, options: &ReadOptions) -> Result<Vec<String>> {
    let texts = arrow_cast::cast(labels, &DataType::Utf8).map_err(Error::internal)?;
    let (texts, matching) = (texts.as_string::<i32>(), Matching::of_items(options.case_sensitive));
    Ok(texts.iter().map(|text| matching.key(text.unwrap_or("").into()).into()).collect())
}

/// The keys of a shop's products, and of its virtual items.
fn item_keys(shop: &Shop, options: &ReadOptions) -> Result<[Vec<String>; 2]> {
    let mut products = keys(&shop.catalog.ids, options)?;
    let virtual_items = products.split_off(shop.baskets.product_count());
    Ok([products, virtual_items])
}

impl OwnPart {
    pub(super) fn of(number: u32, shop: Shop, options: &ReadOptions) -> Result<(Self, Findings)> {
        let keys = item_keys(&shop, options)?;
        let Shop { baskets, catalog, customers, reading, .. } = shop;
        let virtual_items = (baskets.product_count()..baskets.item_count())
            .map(|item| (catalog.name(item as Item), u64::from(baskets.item_counts()[item])));
        let findings = Findings {
            virtual_items: virtual_items.collect(),
            quantities: keys[0].iter().cloned().zip(catalog.quantities).collect(),
            customers: [(number, baskets.customer_count() as u64)].into(),
            rows: reading.rows,
            utility: reading.utility,
            aside: reading.aside,
            has_times: baskets.times().is_some(),
            date_orders: reading.date_order.into_iter().collect(),
            warnings: Some((number, reading.warnings)).filter(|it| !it.1.is_empty()),
            ..reading.part.unwrap_or_default()
        };
        let (outline, customer_ids) =
            (Outline::of(&baskets), customers.map(|ids| wire::packed_columns([ids])).transpose()?);
        let baskets = Slice::of_part(&baskets, outline, 0);
        Ok((Self { outline, baskets, keys, customer_ids }, findings))
    }
}

/// The numbers that items and customers have in all of the data.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Numbering {
    pub outline: Outline,
    /// Of the products, and of the virtual items, by their keys.
    items: [BTreeMap<String, Item>; 2],
    /// The first customer of each part, and the number of all.
    pub firsts: Vec<Customer>,
}

impl Numbering {
    pub fn applied(&self, number: u32, own: OwnPart, control: &Control) -> Result<Part> {
        let numbers = own.keys.iter().zip(&self.items);
        let numbers = numbers.flat_map(|(keys, all)| keys.iter().map(|key| all.get(key).copied()));
        let changed = || Error::Input("the frame changed while it was read; read it again".into());
        let numbers = numbers.collect::<Option<Vec<_>>>().ok_or_else(changed)?;
        let baskets = own.outline.baskets(vec![own.baskets], None, None)?;
        let [first, end] = [0, 1].map(|next| self.firsts[number as usize + next]);
        if baskets.customer_count() != (end - first) as usize {
            return Err(changed());
        }
        let baskets = baskets.renumbered(&numbers, self.outline.item_counts(), control)?;
        let baskets = Slice::of_part(&baskets, self.outline, first);
        Ok(Part { customer_ids: own.customer_ids, baskets })
    }
}

impl Planned {
    /// Ids of items that `--ignore` names in one part by a name that they lack in another.
    pub fn missed_ignores(&self, findings: &Findings) -> Result<Vec<String>> {
        if self.origin.options.ignore.is_empty() {
            return Ok(Vec::new());
        }
        let inventory = self.inventory(findings, &mut self.reading(findings))?;
        let mut is_ignored = vec![true; inventory.len()];
        let kept = inventory.item_of_listing.iter().filter(|&&item| item != IGNORED);
        kept.for_each(|&item| is_ignored[item as usize] = false);
        let keys = keys(&inventory.ids, &self.origin.options)?.into_iter().zip(is_ignored);
        let missed =
            keys.filter(|(key, is_ignored)| *is_ignored && findings.quantities.contains_key(key));
        Ok(missed.map(|(key, _)| key).collect())
    }

    /// The shop of all `parts` together. `site` is to renumber them, and gives the machines that
    /// then hold them.
    pub fn into_shop(
        self,
        (findings, parts): (Findings, u32),
        site: impl FnOnce(Numbering) -> Result<Arc<Site>>,
        control: &Control,
    ) -> Result<Shop> {
        let mut shop = self.catalogued(&findings, control)?;
        let Self { mut origin, table, plan, .. } = self;
        origin.complete(&mut shop)?;

        let mut firsts = vec![0u64];
        for part in 0..parts {
            firsts.push(firsts[part as usize] + findings.customers.get(&part).unwrap_or(&0));
        }
        if firsts[parts as usize] >= NOBODY.into() {
            return Err(Error::TooLarge("the input has over 4 billion customers; split it".into()));
        }
        if let Some(column) = plan.roles.get(crate::read::plan::Role::Customer)
            && firsts[parts as usize] > 0
        {
            shop.customers = Some(new_empty_array(&table.columns[column].label_type));
            shop.baskets = shop.baskets.with_customers(Vec::new(), 0);
        }
        if findings.has_times {
            shop.baskets = shop.baskets.with_times(Vec::new());
            shop.dated = plan.time_numbers == Numbers::Dates;
        }

        let keys = item_keys(&shop, &origin.options)?;
        let mut numbers = Vec::from_iter(0..shop.baskets.item_count() as Item);
        if origin.options.level == Some(Level::Category) {
            numbers = shop.category_numbers();
        }
        let mut shop = shop.at_level(origin.options.level, control)?;
        let (outline, mut numbers) = (Outline::of(&shop.baskets), numbers.into_iter());
        let items = keys.map(|keys| keys.into_iter().zip(&mut numbers).collect());
        let firsts = firsts.into_iter().map(|first| first as Customer).collect();
        let site = site(Numbering { outline, items, firsts })?;
        shop.baskets = Baskets::elsewhere(outline, site.clone(), control)?;
        (origin.table, origin.site) = (Some((table, plan)), Some(site));
        shop.reading.origin = Arc::new(origin);
        Ok(shop)
    }

    /// A shop with every item and no basket. Refuses what no part could judge by itself.
    fn catalogued(&self, findings: &Findings, control: &Control) -> Result<Shop> {
        let Self { origin, table, plan, .. } = self;
        let mut reading = self.reading(findings);
        origin.job(table, plan, control).refuse_lost_rows(&reading)?;
        if findings.date_orders.len() > 1 {
            return Err(Error::Input(
                "some dates have the day first and others the month; write all dates one way"
                    .into(),
            ));
        }
        if let Some((cause, advice)) = findings.lacking.first_key_value() {
            reading.lacks(cause.clone(), advice.clone())?;
        }
        let warnings = findings.warnings.iter().flat_map(|(_, warnings)| warnings);
        reading.warnings.extend(warnings.map(|it| format!("In one part of the frame, {it}")));
        let inventory = self.inventory(findings, &mut reading)?;
        let sold = |key| findings.quantities.get(&key).copied().unwrap_or(Money::ZERO);
        let quantities = keys(&inventory.ids, &origin.options)?.into_iter().map(sold).collect();
        let virtual_items = self.virtual_labels(findings);
        describe(table, plan, &mut reading);
        inventory.into_shop(
            Entries::default(),
            quantities,
            virtual_items,
            reading,
            plan.utility,
            control,
        )
    }

    fn reading(&self, findings: &Findings) -> Reading {
        let Findings { rows, utility, ref aside, .. } = *findings;
        Reading::new(self.plan.items.layout(), rows, utility, aside.clone())
    }

    fn inventory(&self, findings: &Findings, reading: &mut Reading) -> Result<Inventory> {
        let listings = findings.listings.iter().map(|([id, name, category], &uses)| Listing {
            id: id.cell(),
            name: name.cell(),
            category: category.cell(),
            uses,
        });
        let (types, origin) = (self.plan.label_types(&self.table), &self.origin);
        Inventory::new(
            listings.collect(),
            types,
            origin.products.as_ref(),
            &origin.options,
            reading,
        )
    }

    fn virtual_labels(&self, findings: &Findings) -> ArrayRef {
        let cells = findings.virtual_items.iter();
        let cells: Vec<_> =
            cells.map(|(text, &uses)| (Cell::Text(text.as_bytes()), uses)).collect();
        let matching = Matching::of_items(self.origin.options.case_sensitive);
        Labels::of(&cells, &DataType::Utf8, matching).labels
    }
}
