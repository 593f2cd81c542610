//! Putting rows best first.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    ArrayRef, DictionaryArray, PrimitiveArray, RecordBatch, UInt32Array, downcast_dictionary_array,
    types::ArrowDictionaryKeyType,
};
use arrow_buffer::{ArrowNativeType, OffsetBuffer};
use arrow_ord::ord::{DynComparator, make_comparator};
use arrow_schema::{DataType, Schema, SortOptions};

use super::columns::{self, NAMES_SUFFIX};
use crate::text::did_you_mean;
use crate::{Error, Result};

/// The column to sort by, and its direction.
#[derive(Clone, Copy)]
pub(crate) struct Order {
    pub column: usize,
    pub options: SortOptions,
}

impl Order {
    /// Best first: high numbers before low ones, except where less is better, and text from A.
    pub(crate) fn by(name: &str, schema: &Schema) -> Result<Self> {
        const LESS_IS_BETTER: [&str; 9] = [
            "p_value",
            "adjusted_p_value",
            "rank",
            "size",
            "cost",
            "item",
            "customer",
            "category",
            "cart",
        ];
        let name = name.trim().to_lowercase().replace('-', "_");
        let names = || schema.fields().iter().map(|field| field.name().as_str());
        let Some((column, field)) = schema.column_with_name(&name) else {
            let (all, hint) = (Vec::from_iter(names()).join(", "), did_you_mean(&name, names()));
            return Err(Error::Usage(format!("--sort takes one of {all}, not {name:?}{hint}")));
        };
        let descending = field.data_type().is_numeric() && !LESS_IS_BETTER.contains(&&*name);
        Ok(Self { column, options: SortOptions { descending, nulls_first: false } })
    }

    /// The best `limit` rows in order. Ties keep the order of `batch`.
    pub(super) fn best(self, batch: &RecordBatch, limit: usize) -> Result<RecordBatch> {
        take_best(batch, vec![self.comparator(batch)?], limit)
    }

    /// The best `limit` rows of a search, the same whatever order it found them in: items ascend
    /// within an itemset, and ties go to the shorter and then the lower itemset.
    pub(super) fn best_found(self, batch: &RecordBatch, limit: usize) -> Result<RecordBatch> {
        let batch = with_ascending_items(batch)?;
        let mut comparators = vec![self.comparator(&batch)?];
        for (field, column) in batch.schema_ref().fields().iter().zip(batch.columns()) {
            if matches!(field.data_type(), DataType::List(_))
                && !field.name().ends_with(NAMES_SUFFIX)
            {
                comparators.push(pattern_comparator(column)?);
            }
        }
        take_best(&batch, comparators, limit)
    }

    /// The rows of `batch` that are no worse than the last row of `best`.
    pub(super) fn rivals(self, batch: &RecordBatch, best: &RecordBatch) -> Result<RecordBatch> {
        let (found, kept) = (batch.column(self.column), best.column(self.column));
        let compare = make_comparator(found, kept, self.options).map_err(Error::internal)?;
        let rivals = (0..found.len()).filter(|&row| compare(row, kept.len() - 1).is_le());
        take(batch, rivals.map(|row| row as u32).collect())
    }

    fn comparator(self, batch: &RecordBatch) -> Result<DynComparator> {
        let column = batch.column(self.column);
        make_comparator(column, column, self.options).map_err(Error::internal)
    }
}

/// Batches of one schema as one.
pub(crate) fn joined(batches: &[RecordBatch]) -> Result<RecordBatch> {
    arrow_select::concat::concat_batches(batches[0].schema_ref(), batches).map_err(Error::internal)
}

fn take(batch: &RecordBatch, rows: Vec<u32>) -> Result<RecordBatch> {
    arrow_select::take::take_record_batch(batch, &UInt32Array::from(rows)).map_err(Error::internal)
}

fn take_best(batch: &RecordBatch, keys: Vec<DynComparator>, limit: usize) -> Result<RecordBatch> {
    let compare = |&a: &u32, &b: &u32| {
        let mut orders = keys.iter().map(|key| key(a as usize, b as usize));
        orders.find(|order| order.is_ne()).unwrap_or(a.cmp(&b))
    };
    let mut rows = Vec::from_iter(0..batch.num_rows() as u32);
    if limit < rows.len() {
        rows.select_nth_unstable_by(limit, compare);
        rows.truncate(limit);
    }
    rows.sort_unstable_by(compare);
    take(batch, rows)
}

/// Compares itemsets, or sequences of them, by length and then by item number.
fn pattern_comparator(column: &ArrayRef) -> Result<DynComparator> {
    let Some(list) = column.as_list_opt::<i32>() else {
        let keys = column.as_any_dictionary_opt().map_or(column.as_ref(), |items| items.keys());
        return make_comparator(keys, keys, SortOptions::default()).map_err(Error::internal);
    };
    let (offsets, inner) = (list.offsets().clone(), pattern_comparator(list.values())?);
    Ok(Box::new(move |a, b| {
        let [a, b] = [a, b].map(|row| offsets[row] as usize..offsets[row + 1] as usize);
        a.len().cmp(&b.len()).then_with(|| {
            a.zip(b).map(|(a, b)| inner(a, b)).find(|o| o.is_ne()).unwrap_or(Ordering::Equal)
        })
    }))
}

/// The same rows, with the items of each itemset in the order of their numbers.
pub(crate) fn with_ascending_items(batch: &RecordBatch) -> Result<RecordBatch> {
    let columns = batch.columns().iter().map(ascending).collect::<Result<_>>()?;
    RecordBatch::try_new(batch.schema(), columns).map_err(Error::internal)
}

fn ascending(column: &ArrayRef) -> Result<ArrayRef> {
    fn sorted<K: ArrowDictionaryKeyType>(
        offsets: &OffsetBuffer<i32>,
        items: &DictionaryArray<K>,
    ) -> Result<ArrayRef> {
        let mut keys = items.keys().values().to_vec();
        for span in offsets.windows(2) {
            keys[span[0] as usize..span[1] as usize].sort_unstable_by_key(|key| key.as_usize());
        }
        let keys = PrimitiveArray::<K>::new(keys.into(), None);
        let items = DictionaryArray::try_new(keys, items.values().clone());
        columns::list(offsets.clone(), Arc::new(items.map_err(Error::internal)?))
    }
    let Some(list) = column.as_list_opt::<i32>() else { return Ok(column.clone()) };
    let items = list.values().as_ref();
    downcast_dictionary_array!(
        items => sorted(list.offsets(), items),
        DataType::List(_) => columns::list(list.offsets().clone(), ascending(list.values())?),
        _ => Ok(column.clone()),
    )
}
