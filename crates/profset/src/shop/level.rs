//! A shop whose items are the categories of another.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, StringArray};
use profset_core::Item;

use super::{Catalog, Reading, Shop, followed_by};
use crate::{Control, Money, Result};

impl Shop {
    /// The same baskets with each product replaced by its category, if there are categories.
    pub(crate) fn at_category_level(&self, control: &Control) -> Result<Option<Self>> {
        let Self { baskets, catalog, .. } = self;
        let Some(categories) = &catalog.categories else { return Ok(None) };
        let (of_product, known) =
            (&categories.of_item[..baskets.product_count()], categories.labels.len());
        let rest: ArrayRef = Arc::new(StringArray::from_iter_values(
            of_product.contains(&None).then_some("(no category)"),
        ));
        let products = known + rest.len();
        let virtual_ids = catalog.ids.slice(of_product.len(), catalog.ids.len() - of_product.len());
        let ids = followed_by(&followed_by(&categories.labels, &rest)?, &virtual_ids)?;
        let numbers = self.category_numbers();

        let mut quantities = vec![Money::ZERO; ids.len()];
        let mut has_goods = vec![false; ids.len()];
        for (item, &category) in (0..).zip(&numbers) {
            quantities[category as usize] += catalog.quantities[item as usize];
            has_goods[category as usize] |= self.reading.suspects.binary_search(&item).is_err();
        }
        let suspects: Vec<_> = (0..products as u32).filter(|&it| !has_goods[it as usize]).collect();
        let fees = if catalog.fees.is_empty() { Vec::new() } else { suspects.clone() };

        Ok(Some(Self {
            baskets: baskets.renumbered(&numbers, (products, ids.len()), control)?,
            catalog: Catalog { ids, names: None, categories: None, quantities, fees },
            customers: self.customers.clone(),
            reading: Reading { suspects, is_by_category: true, ..self.reading.clone() },
            learnt: Default::default(),
            ..*self
        }))
    }

    /// The number of each item [at category level](Self::at_category_level), if there are categories.
    pub(crate) fn category_numbers(&self) -> Vec<Item> {
        let Some(categories) = &self.catalog.categories else { return Vec::new() };
        let (of_product, of_virtual) = categories.of_item.split_at(self.baskets.product_count());
        let known = categories.labels.len() as Item;
        let virtual_items =
            (known + Item::from(of_product.contains(&None))..).take(of_virtual.len());
        of_product.iter().map(|category| category.unwrap_or(known)).chain(virtual_items).collect()
    }
}
