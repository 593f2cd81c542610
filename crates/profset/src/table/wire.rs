//! Batches as bytes, for another machine.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, DictionaryArray, RecordBatch, downcast_dictionary_array};
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;

use super::{batch, columns};
use crate::{Error, Result};

/// Batches of one schema, of which there is at least one.
pub(crate) fn packed(batches: &[RecordBatch]) -> Result<Vec<u8>> {
    let write = || {
        let mut writer = StreamWriter::try_new(Vec::new(), batches[0].schema_ref())?;
        batches.iter().try_for_each(|batch| writer.write(batch))?;
        writer.into_inner()
    };
    write().map_err(Error::internal)
}

pub(crate) fn unpacked(bytes: &[u8]) -> Result<Vec<RecordBatch>> {
    StreamReader::try_new(bytes, None).and_then(Iterator::collect).map_err(Error::internal)
}

/// Columns of one length, of which there is at least one.
pub(crate) fn packed_columns(columns: impl IntoIterator<Item = ArrayRef>) -> Result<Vec<u8>> {
    packed(&[batch(columns.into_iter().map(|column| ("", column)))?])
}

pub(crate) fn unpacked_columns(bytes: &[u8]) -> Result<Vec<ArrayRef>> {
    Ok(unpacked(bytes)?.iter().flat_map(RecordBatch::columns).cloned().collect())
}

/// Rows of a result, without the labels of their items, which the other side has.
pub(crate) fn packed_rows(rows: &RecordBatch) -> Result<Vec<u8>> {
    fn keys(column: &ArrayRef) -> Result<ArrayRef> {
        match (column.as_list_opt::<i32>(), column.as_any_dictionary_opt()) {
            (Some(list), _) => columns::list(list.offsets().clone(), keys(list.values())?),
            (_, Some(items)) => Ok(items.keys().slice(0, items.len())),
            _ => Ok(column.clone()),
        }
    }
    packed_columns(rows.columns().iter().map(keys).collect::<Result<Vec<_>>>()?)
}

/// The reverse of [`packed_rows`], with the names and the labels of a batch `like` them.
pub(crate) fn unpacked_rows(bytes: &[u8], like: &RecordBatch) -> Result<RecordBatch> {
    fn labelled((column, like): (&ArrayRef, &ArrayRef)) -> Result<ArrayRef> {
        if let (Some(list), Some(like)) = (column.as_list_opt::<i32>(), like.as_list_opt::<i32>()) {
            return columns::list(
                list.offsets().clone(),
                labelled((list.values(), like.values()))?,
            );
        }
        fn with_keys<K: arrow_array::types::ArrowDictionaryKeyType>(
            like: &DictionaryArray<K>,
            keys: &ArrayRef,
        ) -> Result<ArrayRef> {
            let items =
                DictionaryArray::<K>::try_new(keys.as_primitive().clone(), like.values().clone());
            Ok(Arc::new(items.map_err(Error::internal)?))
        }
        let like = like.as_ref();
        downcast_dictionary_array!(like => with_keys(like, column), _ => Ok(column.clone()))
    }
    let columns = unpacked_columns(bytes)?;
    let columns = columns.iter().zip(like.columns()).map(labelled).collect::<Result<_>>()?;
    RecordBatch::try_new(like.schema(), columns).map_err(Error::internal)
}
