//! Single cells of any column, for code that reads few of them.

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{Array, downcast_dictionary_array, downcast_integer_array};
use arrow_cast::display::array_value_to_string;
use arrow_schema::DataType;
use serde_json::Value;

/// A cell as JSON. Dates and other types that JSON lacks become text.
pub fn cell(column: &dyn Array, row: usize) -> Value {
    if column.is_null(row) {
        return Value::Null;
    }
    downcast_integer_array!(
        column => column.value(row).into(),
        DataType::Float64 => column.as_primitive::<Float64Type>().value(row).into(),
        DataType::Boolean => column.as_boolean().value(row).into(),
        DataType::Utf8 => column.as_string::<i32>().value(row).into(),
        DataType::Null => Value::Null,
        DataType::List(_) => {
            let list = column.as_list::<i32>();
            let span = list.value_offsets()[row]..list.value_offsets()[row + 1];
            span.map(|place| cell(list.values(), place as usize)).collect()
        }
        _ => downcast_dictionary_array!(
            column => column.key(row).map_or(Value::Null, |key| cell(column.values(), key)),
            _ => array_value_to_string(column, row).ok().into(),
        ),
    )
}

/// A label as plain text; null is empty.
pub(crate) fn cell_text(column: &dyn Array, row: usize) -> String {
    match cell(column, row) {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
