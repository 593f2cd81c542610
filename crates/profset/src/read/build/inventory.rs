//! The items of an input: one label, name and category for each.

use std::cmp::Reverse;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, StringArray};
use arrow_schema::DataType;
use profset_core::Lists;

use super::{Entries, fees};
use crate::read::ReadOptions;
use crate::read::joins::{Products, join_key};
use crate::read::lines::IGNORED;
use crate::read::plan::Role;
use crate::read::values::{Cell, Dictionary, Labels, Matching, NO_LABEL, renumber};
use crate::shop::{Categories, Reading, followed_by};
use crate::table::cell_text;
use crate::text::{counted, did_you_mean};
use crate::{Catalog, Control, Error, Money, Result, Shop, UtilityKind};

/// One way in which the input writes an item, and how often.
#[derive(Clone, Copy, Default)]
pub(crate) struct Listing<'a> {
    pub id: Cell<'a>,
    pub name: Cell<'a>,
    pub category: Cell<'a>,
    pub uses: u64,
}

/// Every item of the input, in the order of the labels, whether or not it will be analysed.
pub(crate) struct Inventory {
    pub ids: ArrayRef,
    names: Option<ArrayRef>,
    categories: Option<Categories>,
    /// [`IGNORED`] for those that `--ignore` names.
    pub item_of_listing: Vec<u32>,
}

impl Inventory {
    /// `types` are those of the ids and of the categories.
    pub fn new<'a>(
        mut listings: Vec<Listing<'a>>,
        mut types: [&'a DataType; 2],
        products: Option<&'a Products>,
        options: &ReadOptions,
        reading: &mut Reading,
    ) -> Result<Self> {
        if let Some(part) = &mut reading.part {
            part.take_listings(&listings);
        }
        if let Some(products) = products.filter(|it| it.is_used()) {
            let column = products.roles.get(Role::Category);
            types[1] = column.map_or(types[1], |it| &products.joined.table.columns[it].label_type);
            let warning = join(&mut listings, products);
            // A part may hold only items that the table lacks; the whole input is judged later.
            reading.warnings.extend(if reading.part.is_some() { None } else { warning? });
        }
        let matching = Matching::of_items(options.case_sensitive);
        let ids: Vec<_> = listings.iter().map(|it| (it.id, it.uses)).collect();
        let Labels { labels: ids, places: items, merged } = Labels::of(&ids, types[0], matching);
        reading.notes.extend(merge_note("item", &merged));
        let has =
            |cell: fn(&Listing<'a>) -> Cell<'a>| listings.iter().any(|it| !cell(it).is_blank());
        let (has_names, has_categories) = (has(|it| it.name), has(|it| it.category));
        let pairs = (0..)
            .zip(&items)
            .filter(|(_, item)| **item != NO_LABEL && (has_names || has_categories));
        let of_item =
            Lists::<u32>::grouped(ids.len(), pairs.map(|(at, &item)| (item as usize, at)));
        let listed = |at: u32| &listings[at as usize];
        let names = has_names.then(|| {
            let name = |(item, own): (usize, &[u32])| {
                let names = own.iter().map(|&at| listed(at)).filter(|it| !it.name.is_blank());
                let name =
                    commonest(names.map(|it| (Matching::AnyForm.key(it.name.text()), it.uses)));
                name.map_or_else(|| cell_text(&ids, item).into(), |(name, _)| name)
            };
            Arc::new(StringArray::from_iter_values(of_item.iter().enumerate().map(name)))
                as ArrayRef
        });
        let categories = has_categories.then(|| {
            let Labels { labels, places, merged } = category_labels(&listings, types[1], matching);
            reading.notes.extend(merge_note("category", &merged));
            let category = |own: &[u32]| {
                commonest(own.iter().map(|&at| (places[at as usize], listed(at).uses)).filter(|it| it.0 != NO_LABEL))
            };
            let chosen: Vec<_> = of_item.iter().map(category).collect();
            let mut torn = (0..chosen.len()).filter(|&item| chosen[item].is_some_and(|(_, rivals)| rivals));
            reading.notes.extend(torn.next().map(|first| {
                let (count, first) = (counted(1 + torn.count(), "item"), cell_text(&ids, first));
                format!("Filed under several categories, and given the commonest: {count}, such as {first:?}.")
            }));
            Categories { labels, of_item: chosen.iter().map(|it| it.map(|(place, _)| place)).collect() }
        });
        let mut item_of_listing = items;
        let is_ignored = ignored(&listings, &item_of_listing, ids.len(), options, reading);
        let is_out = |item: &&mut u32| is_ignored.get(**item as usize).is_none_or(|&it| it);
        item_of_listing.iter_mut().filter(is_out).for_each(|item| *item = IGNORED);
        Ok(Self { ids, names, categories, item_of_listing })
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// The shop of the items that were sold, and of the virtual items that follow them.
    pub fn into_shop(
        self,
        entries: Entries,
        mut quantities: Vec<Money>,
        virtual_labels: ArrayRef,
        mut reading: Reading,
        utility: UtilityKind,
        control: &Control,
    ) -> Result<Shop> {
        let is_sold: Vec<_> = quantities.iter().map(|&quantity| quantity > Money::ZERO).collect();
        let (ids, mut numbers) = kept_labels(&self.ids, &is_sold)?;
        let (products, count) = (ids.len(), ids.len() + virtual_labels.len());
        numbers.extend(products as u32..count as u32);
        quantities.retain(|&quantity| quantity > Money::ZERO);
        quantities.resize(count, Money::ZERO);
        let names =
            self.names.map(|names| Ok::<_, Error>(kept_labels(&names, &is_sold)?.0)).transpose()?;
        let categories = self.categories.map(|Categories { labels, of_item }| {
            let mut of_item: Vec<_> =
                of_item.into_iter().zip(&is_sold).filter(|it| *it.1).map(|it| it.0).collect();
            let mut is_used = vec![false; labels.len()];
            of_item.iter().flatten().for_each(|&category| is_used[category as usize] = true);
            let (labels, numbers) = kept_labels(&labels, &is_used)?;
            of_item
                .iter_mut()
                .flatten()
                .for_each(|category| *category = numbers[*category as usize]);
            of_item.resize(count, None);
            Ok::<_, Error>(Categories { labels, of_item })
        });
        let categories = categories.transpose()?.filter(|it| !it.labels.is_empty());
        let labels = names.as_ref().unwrap_or(&ids).as_string_opt::<i32>();
        if let Some(labels) = labels.filter(|_| reading.layout != crate::read::Layout::Attributes) {
            reading.suspects = (0..products as u32)
                .filter(|&it| fees::is_fee(labels.value(it as usize)))
                .collect();
        }
        let (ids, names) = (
            followed_by(&ids, &virtual_labels)?,
            names.map(|it| followed_by(&it, &virtual_labels)).transpose()?,
        );
        let catalog = Catalog { ids, names, categories, quantities, fees: Vec::new() };
        let baskets = entries.into_baskets(&numbers, count, control)?.with_product_count(products);
        let learnt = Default::default();
        Ok(Shop { baskets, catalog, customers: None, utility, dated: false, reading, learnt })
    }
}

/// Categories are far fewer than listings, so only the distinct ones are sorted.
fn category_labels(listings: &[Listing<'_>], source: &DataType, matching: Matching) -> Labels {
    let mut distinct = Dictionary::default();
    let mut places: Vec<_> = listings.iter().map(|it| distinct.number(it.category)).collect();
    let mut cells: Vec<_> = (0..distinct.len() as u32).map(|it| (distinct.get(it), 0)).collect();
    for (&place, listing) in places.iter().zip(listings) {
        cells.get_mut(place as usize).into_iter().for_each(|cell| cell.1 += listing.uses);
    }
    let labels = Labels::of(&cells, source, matching);
    renumber(&mut places, &labels.places);
    Labels { places, ..labels }
}

/// The labels that are kept, and the new number of each that is.
pub(crate) fn kept_labels(labels: &ArrayRef, is_kept: &[bool]) -> Result<(ArrayRef, Vec<u32>)> {
    let numbers =
        is_kept.iter().scan(0, |next, &it| Some(std::mem::replace(next, *next + u32::from(it))));
    let kept = arrow_select::filter::filter(labels, &BooleanArray::from(is_kept.to_vec()));
    Ok((kept.map_err(Error::internal)?, numbers.collect()))
}

/// Fills in names and categories, and tells of items that the table lacks.
fn join<'a>(listings: &mut [Listing<'a>], products: &'a Products) -> Result<Option<String>> {
    let mut unlisted = std::collections::BTreeSet::new();
    let mut is_any_listed = listings.is_empty();
    for listing in listings {
        let details = products.details(listing.id);
        is_any_listed |= details.is_some();
        unlisted.extend(details.is_none().then(|| listing.id.quoted()));
        let [name, category] = details.unwrap_or_default();
        listing.name = if products.roles.has(Role::Name) { name } else { listing.name };
        listing.category =
            if products.roles.has(Role::Category) { category } else { listing.category };
    }
    let (table, Some(first)) = (&products.joined.table, unlisted.first()) else { return Ok(None) };
    let (file, key) = (table.name(), table.label(products.joined.key));
    if !is_any_listed {
        return Err(Error::Input(format!(
            "{file} lists none of the items, such as {first}, in its column {key}; give the column of \
             ids the same name in both tables"
        )));
    }
    Ok(Some(format!(
        "{file} says nothing of {}, such as {first}.",
        counted(unlisted.len(), "item")
    )))
}

/// The value with the most uses, the least among equals, and whether there were others.
fn commonest<T: Ord + Clone>(mut values: impl Iterator<Item = (T, u64)>) -> Option<(T, bool)> {
    let first = values.next()?;
    let Some(second) = values.next() else { return Some((first.0, false)) };
    let mut values: Vec<_> = [first, second].into_iter().chain(values).collect();
    values.sort_unstable();
    let groups = values.chunk_by(|a, b| a.0 == b.0);
    let best = groups.min_by_key(|same| Reverse(same.iter().map(|it| it.1).sum::<u64>()))?;
    Some((best[0].0.clone(), best.len() < values.len()))
}

fn merge_note(noun: &str, merged: &[(String, String)]) -> Option<String> {
    let (from, into) = merged.first()?;
    let count = counted(merged.len(), &format!("{noun} spelling"));
    Some(format!(
        "Merged {count}, such as {from:?} into {into:?}; --case-sensitive keeps letter cases apart."
    ))
}

/// For each item, whether `--ignore` names it.
fn ignored(
    listings: &[Listing<'_>],
    items: &[u32],
    count: usize,
    options: &ReadOptions,
    reading: &mut Reading,
) -> Vec<bool> {
    let (matching, mut is_ignored) =
        (Matching::of_items(options.case_sensitive), vec![false; count]);
    let mut wanted: foldhash::HashMap<_, _> = options
        .ignore
        .iter()
        .map(|it| (join_key(Cell::of_text(it.as_bytes()), matching), false))
        .collect();
    for (listing, &item) in
        listings.iter().zip(items).filter(|it| !options.ignore.is_empty() && *it.1 != NO_LABEL)
    {
        for cell in [listing.id, listing.name].into_iter().filter(|cell| !cell.is_blank()) {
            if let Some(is_found) = wanted.get_mut(&join_key(cell, matching)) {
                (*is_found, is_ignored[item as usize]) = (true, true);
            }
        }
    }
    if reading.part.is_some() {
        return is_ignored;
    }
    // Saved options must still work on a month in which the item was not sold.
    for name in options
        .ignore
        .iter()
        .filter(|it| !wanted[&join_key(Cell::of_text(it.as_bytes()), matching)])
    {
        let hint =
            did_you_mean(name, listings.iter().flat_map(|it| [it.id.text(), it.name.text()]));
        let end = if hint.is_empty() { "." } else { "" };
        reading.warnings.push(format!("There is no item {name:?} to ignore{hint}{end}"));
    }
    is_ignored
}
