//! A shop from baskets whose items are numbered already. There is nothing to net or to group.

use arrow_array::{Array, ArrayRef, Int64Array, StringArray};
use arrow_schema::DataType;
use profset_core::Lists;
use std::sync::Arc;

use super::numbered::{Numbered, Style};
use crate::read::build::{Entries, Inventory, Listing};
use crate::read::joins::Products;
use crate::read::lines::IGNORED;
use crate::read::plan::Role;
use crate::read::source::Typed;
use crate::read::values::Cell;
use crate::read::{Layout, ReadOptions, Unit};
use crate::shop::{Ledger, Reading, Reason};
use crate::{Control, Error, Money, Result, Shop, UtilityKind};

/// What such baskets are read with.
#[derive(Clone, Copy)]
pub(crate) struct Ready<'a> {
    pub products: Option<&'a Products>,
    pub options: &'a ReadOptions,
    pub control: &'a Control,
}

impl Ready<'_> {
    /// FIMI and SPMF text.
    pub fn numbered(self, all: Numbered, style: Style) -> Result<Shop> {
        let Numbered { ids, names, mut entries, mut customers, times, rows, blank_rows } = all;
        let by_customer = self.options.unit == Some(Unit::Customer) && style == Style::Sequences;
        if by_customer {
            let is_first =
                |step: usize| step == 0 || customers.get(step) != customers.get(step - 1);
            entries.starts = (0..entries.starts.len())
                .filter(|&it| is_first(it))
                .map(|it| entries.starts[it])
                .collect();
            customers.dedup();
        }
        let name = |id| names.get(id).map_or(Cell::Blank, |name| Cell::of_text(name.as_bytes()));
        let listings = ids.iter().map(|id| Listing {
            id: Cell::Int(*id),
            name: name(id),
            ..Listing::default()
        });
        let mut aside = Ledger::default();
        aside.add(Reason::Blank, blank_rows, Money::ZERO);
        let layout = if style == Style::Items { Layout::Baskets } else { Layout::Spmf };
        let reading = Reading::new(layout, rows + blank_rows, Money::ZERO, aside);
        let kind = if style == Style::Utilities { UtilityKind::Profit } else { UtilityKind::Units };
        let mut shop = self.shop(
            listings.collect(),
            &DataType::Int64,
            entries,
            kind,
            style == Style::Sequences,
            reading,
        )?;
        if style == Style::Sequences {
            shop.baskets = shop.baskets.with_customers(customers, rows as usize);
            shop.baskets = if by_customer { shop.baskets } else { shop.baskets.with_times(times) };
            shop.customers = Some(Arc::new(Int64Array::from_iter_values(0..rows as i64)));
        }
        Ok(shop)
    }

    /// Baskets in memory, whose values are places in `labels`.
    pub fn labelled(
        self,
        labels: &ArrayRef,
        baskets: &Lists<u32>,
        counts: Option<Vec<Money>>,
    ) -> Result<Shop> {
        let is_in_range =
            baskets.values().iter().max().is_none_or(|&most| (most as usize) < labels.len());
        let are_counts = |counts: &Vec<Money>| {
            counts.len() == baskets.values().len() && counts.iter().all(|it| it.0 >= 0)
        };
        if !is_in_range || !counts.as_ref().is_none_or(are_counts) {
            return Err(Error::Input(
                "each item of a basket needs a label, and any count must be 0 or more".into(),
            ));
        }
        let cells = Typed::new(labels)
            .map_err(|error| Error::Input(format!("cannot use the items: {error}")))?;
        let listings =
            (0..labels.len()).map(|at| Listing { id: cells.get(at), ..Listing::default() });
        let entries = Entries {
            starts: baskets.starts().to_vec(),
            items: baskets.values().to_vec(),
            utilities: counts,
            item_of_entry: None,
        };
        let reading =
            Reading::new(Layout::Baskets, baskets.len() as u64, Money::ZERO, Ledger::default());
        self.shop(
            listings.collect(),
            labels.data_type(),
            entries,
            UtilityKind::Units,
            false,
            reading,
        )
    }

    /// `kind` says whether the entries' utilities are quantities or money.
    fn shop(
        self,
        mut listings: Vec<Listing<'_>>,
        id_type: &DataType,
        mut entries: Entries,
        mut kind: UtilityKind,
        has_customers: bool,
        mut reading: Reading,
    ) -> Result<Shop> {
        self.refuse_column_options(has_customers)?;
        let is_counted = kind == UtilityKind::Units && entries.utilities.is_some();
        let amounts = entries.utilities.iter().flatten();
        Money::require_summable(amounts.map(|amount| u128::from(amount.0.unsigned_abs())).sum())?;
        if is_counted {
            entries.retain(|_, count| count > Money::ZERO);
        }
        let mut quantities = vec![Money::ZERO; listings.len()];
        match entries.utilities.as_ref().filter(|_| is_counted) {
            Some(counts) => entries
                .items
                .iter()
                .zip(counts)
                .for_each(|(&it, &count)| quantities[it as usize] += count),
            None => entries.items.iter().for_each(|&it| quantities[it as usize] += Money::ONE),
        }
        listings.iter_mut().zip(&quantities).for_each(|(it, quantity)| it.uses = quantity.0 as u64);
        let mut unpriced = vec![false; listings.len()];
        if let Some(products) =
            self.products.filter(|it| kind == UtilityKind::Units && it.roles.has(Role::UnitPrice))
        {
            kind = if products.roles.has(Role::UnitCost) {
                UtilityKind::Profit
            } else {
                UtilityKind::Revenue
            };
            let gain = |[price, cost]: [f64; 2]| {
                if kind == UtilityKind::Profit { price - cost } else { price }
            };
            let gains: Vec<_> = listings.iter().map(|it| gain(products.amounts(it.id))).collect();
            unpriced = gains.iter().map(|gain| gain.is_nan()).collect();
            let size = gains
                .iter()
                .zip(&quantities)
                .map(|(gain, units)| (gain.abs() * units.0 as f64) as u128);
            Money::require_summable(size.fold(0, u128::saturating_add))?;
            let worth = |(entry, &item): (usize, &u32)| {
                Money::from_f64(gains[item as usize] * entries.utility(entry).to_f64())
            };
            entries.utilities = Some(
                entries.items.iter().enumerate().map(|it| worth(it).unwrap_or_default()).collect(),
            );
        }
        reading.utility = entries
            .utilities
            .as_ref()
            .map_or(Money(entries.items.len() as i64 * Money::ONE.0), |it| {
                it.iter().copied().sum()
            });
        let is_blank: Vec<_> = listings.iter().map(|listing| listing.id.is_blank()).collect();
        let inventory = Inventory::new(
            listings,
            [id_type, &DataType::Utf8],
            self.products,
            self.options,
            &mut reading,
        )?;
        let reason = |listing: usize| match inventory.item_of_listing[listing] {
            _ if is_blank[listing] => Some(Reason::NoItem),
            IGNORED => Some(Reason::IgnoredItem),
            _ => unpriced[listing].then_some(Reason::NoAmount),
        };
        if (0..quantities.len()).any(|listing| reason(listing).is_some()) {
            // Their rows stay, as baskets with an item fewer.
            entries.retain(|it, utility| {
                reason(it as usize).inspect(|&it| reading.aside.add(it, 0, utility)).is_none()
            });
        }
        let mut sold = vec![Money::ZERO; inventory.len()];
        for (listing, quantity) in
            quantities.into_iter().enumerate().filter(|it| reason(it.0).is_none())
        {
            sold[inventory.item_of_listing[listing] as usize] += quantity;
        }
        entries.item_of_entry = Some(inventory.item_of_listing.clone());
        inventory.into_shop(
            entries,
            sold,
            Arc::new(StringArray::new_null(0)),
            reading,
            kind,
            self.control,
        )
    }

    fn refuse_column_options(self, has_customers: bool) -> Result<()> {
        let options = self.options;
        let of_products =
            |role| self.products.is_some_and(|it| it.roles.has(role) || role == Role::Cost);
        let given = Role::given(options)
            .map(|it| it.0)
            .filter(|&role| role == Role::Item || !of_products(role));
        let others = [
            ("--virtual", !options.virtual_columns.is_empty()),
            ("--where", !options.conditions.is_empty()),
            ("--since", options.since.is_some()),
            ("--until", options.until.is_some()),
            ("--ignore-column", !options.ignore_column.is_empty()),
            ("--unit customer", options.unit == Some(Unit::Customer) && !has_customers),
        ];
        match given.map(Role::option).chain(others.iter().filter(|it| it.1).map(|it| it.0)).next() {
            Some(option) => Err(Error::Input(format!(
                "{option} needs a column, and the input is only lists of items"
            ))),
            None => Ok(()),
        }
    }
}
