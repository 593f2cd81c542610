//! The kinds of column that results share.

use std::sync::Arc;

use arrow_array::types::{ArrowDictionaryKeyType, Int8Type, Int16Type, Int32Type};
use arrow_array::{
    Array, ArrayRef, DictionaryArray, Float64Array, Int64Array, ListArray, PrimitiveArray,
    StringArray, UInt32Array, new_null_array,
};
use arrow_buffer::{ArrowNativeType, NullBuffer, OffsetBuffer, ScalarBuffer};
use arrow_schema::{DataType, Field};
use profset_core::{Item, Lists};

use crate::{Catalog, Error, Money, Result};

/// A column and its name.
pub(crate) type Column = (String, ArrayRef);

/// What joins the name of a column of item ids to that of its twin with the items' names.
pub(crate) const NAMES_SUFFIX: &str = "_names";

/// Counts and ranks. Signed, so that users can subtract them.
pub(crate) fn counts(name: &str, values: impl IntoIterator<Item = u32>) -> Column {
    (name.into(), Arc::new(Int64Array::from_iter_values(values.into_iter().map(i64::from))))
}

/// Measures; NaN stands for undefined and becomes null.
pub(crate) fn measures(name: &str, values: impl IntoIterator<Item = f64>) -> Column {
    let values: Vec<f64> = values.into_iter().collect();
    let undefined = values.iter().fold(false, |any, value| any | !value.is_finite());
    let nulls = undefined.then(|| NullBuffer::from_iter(values.iter().map(|v| v.is_finite())));
    (name.into(), Arc::new(Float64Array::new(values.into(), nulls)))
}

/// Money and quantities.
pub(crate) fn amounts(name: &str, values: impl IntoIterator<Item = Money>) -> Column {
    measures(name, values.into_iter().map(Money::to_f64))
}

/// Words.
pub(crate) fn texts(name: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> Column {
    (name.into(), Arc::new(StringArray::from_iter_values(values)))
}

/// The labels at some places, such as the ids of customers, in their own type.
pub(crate) fn labels(
    name: &str,
    labels: &dyn Array,
    places: impl IntoIterator<Item = Option<u32>>,
) -> Result<Column> {
    let taken = arrow_select::take::take(labels, &UInt32Array::from_iter(places), None);
    Ok((name.into(), taken.map_err(Error::internal)?))
}

/// `item`, `name` and `category` for one item a row.
pub(crate) fn item_details(catalog: &Catalog, items: &[Item]) -> Result<Vec<Column>> {
    let places = || items.iter().map(|&item| Some(item));
    let names = labels("name", catalog.names.as_ref().unwrap_or(&catalog.ids), places())?;
    let categories = match &catalog.categories {
        Some(known) => {
            labels("category", &known.labels, items.iter().map(|&i| known.of_item[i as usize]))?
        }
        None => ("category".into(), new_null_array(&DataType::Utf8, items.len())),
    };
    Ok(vec![labels("item", &catalog.ids, places())?, names, categories])
}

/// A column of itemsets and, where items have names, its twin `{name}_names`.
pub(crate) fn itemsets(name: &str, catalog: &Catalog, sets: &Lists<Item>) -> Result<Vec<Column>> {
    fn narrowed<K: Key>(name: &str, catalog: &Catalog, sets: &Lists<Item>) -> Result<Vec<Column>> {
        let keys = sets.values().iter().map(|&item| K::Native::usize_as(item as usize)).collect();
        keyed_itemsets::<K>(name, catalog, offsets(sets.starts())?, keys)
    }
    with_key_type!(catalog, K => narrowed::<K>(name, catalog, sets))
}

/// [`itemsets`] from buffers that a search has filled. The twins share them.
pub(crate) fn keyed_itemsets<K: Key>(
    name: &str,
    catalog: &Catalog,
    offsets: OffsetBuffer<i32>,
    keys: ScalarBuffer<K::Native>,
) -> Result<Vec<Column>> {
    // `try_new` checks keys one by one, which took a ninth of a large search. This check vectorises.
    let in_range = K::all_below(&keys, catalog.ids.len());
    let column = |name: String, labels: &ArrayRef| {
        if !in_range || labels.len() != catalog.ids.len() {
            return Err(Error::internal("an item without a label"));
        }
        let keys = PrimitiveArray::<K>::new(keys.clone(), None);
        #[allow(unsafe_code)]
        // SAFETY: every key has just been found to be a place in `labels`.
        let items = unsafe { DictionaryArray::new_unchecked(keys, labels.clone()) };
        Ok((name, list(offsets.clone(), Arc::new(items))?))
    };
    let names = catalog.names.iter().map(|names| column(format!("{name}{NAMES_SUFFIX}"), names));
    std::iter::once(column(name.into(), &catalog.ids)).chain(names).collect()
}

/// Groups `values` into lists, as itemsets are grouped into sequences.
pub(crate) fn list(offsets: OffsetBuffer<i32>, values: ArrayRef) -> Result<ArrayRef> {
    let field = Arc::new(Field::new_list_field(values.data_type().clone(), true));
    Ok(Arc::new(ListArray::try_new(field, offsets, values, None).map_err(Error::internal)?))
}

/// [`Lists::starts`] for Arrow.
pub(crate) fn offsets(starts: &[usize]) -> Result<OffsetBuffer<i32>> {
    if starts.last().is_some_and(|&end| end > i32::MAX as usize) {
        return Err(Error::TooLarge("the result is too large to hold in one piece".into()));
    }
    Ok(OffsetBuffer::new(starts.iter().map(|&start| start as i32).collect()))
}

/// The integer type that numbers the items in a list column.
pub(crate) trait Key: ArrowDictionaryKeyType {
    /// Whether every key is from 0 to below `bound`.
    fn all_below(keys: &[Self::Native], bound: usize) -> bool;
}

macro_rules! impl_key {
    ($($key:ty),*) => {$(
        impl Key for $key {
            fn all_below(keys: &[Self::Native], bound: usize) -> bool {
                let Some(bound) = Self::Native::from_usize(bound) else { return false };
                keys.iter().fold(true, |all, &key| all & (key >= 0) & (key < bound))
            }
        }
    )*};
}
impl_key!(Int8Type, Int16Type, Int32Type);

/// Evaluates an expression with the narrowest [`Key`] for a catalog. Large results are bound by
/// the bytes written.
macro_rules! with_key_type {
    ($catalog:expr, $key:ident => $body:expr) => {
        match $catalog.ids.len() {
            0..0x80 => {
                type $key = arrow_array::types::Int8Type;
                $body
            }
            0x80..0x8000 => {
                type $key = arrow_array::types::Int16Type;
                $body
            }
            _ => {
                type $key = arrow_array::types::Int32Type;
                $body
            }
        }
    };
}
pub(crate) use with_key_type;
