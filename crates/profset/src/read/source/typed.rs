//! Arrow's many types as the few that reading tells apart.

use std::sync::{Arc, OnceLock};

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_array::timezone::Tz;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, BooleanArray, Float64Array, Int64Array, LargeListArray, StringArray};
use arrow_buffer::ScalarBuffer;
use arrow_cast::{CastOptions, cast, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field, TimeUnit};
use chrono::{DateTime, Offset, TimeZone};

use crate::Error;
use crate::read::values::date::DAY;
use crate::read::values::{BLANK, Cell, Word};

#[derive(Clone)]
pub(crate) enum Typed {
    Blank,
    Texts(StringArray),
    Ints(Int64Array),
    Floats(Float64Array),
    Bools(BooleanArray),
    /// Seconds on the local clock.
    Times(Int64Array),
    Lists(LargeListArray, Box<Typed>),
    /// Each row's place among some values, or `BLANK`.
    Coded(ScalarBuffer<u32>, Arc<Coding>),
}

/// The values that codes stand for.
pub(crate) struct Coding {
    pub values: Typed,
    /// The same as ids, once they have been asked for.
    pub(super) ids: OnceLock<Vec<Word>>,
}

impl Coding {
    pub(super) fn new(values: &dyn Array) -> Result<Arc<Self>, ArrowError> {
        Ok(Arc::new(Self { values: Typed::new(values)?, ids: OnceLock::new() }))
    }
}

impl Typed {
    /// A column of a batch of `file`.
    pub fn of_column(file: &str, batch: &RecordBatch, place: usize) -> crate::Result<Self> {
        Self::new(batch.column(place)).map_err(|error| {
            let name = batch.schema_ref().field(place).name();
            Error::Input(format!("{file}, column {name}: {error}; use --ignore-column"))
        })
    }

    pub fn new(array: &dyn Array) -> Result<Self, ArrowError> {
        let strict = CastOptions { safe: false, ..CastOptions::default() };
        let ints = || cast_with_options(array, &DataType::Int64, &strict);
        let ints = || ints().map(|ints| ints.as_primitive::<Int64Type>().clone());
        let texts = || {
            let texts = cast_with_options(array, &DataType::Utf8, &strict)?;
            Ok::<_, ArrowError>(Self::Texts(texts.as_string().clone()))
        };
        Ok(match array.data_type() {
            DataType::Null => Self::Blank,
            DataType::Boolean => Self::Bools(array.as_boolean().clone()),
            DataType::Dictionary(_, values) => Self::new(&cast(array, values)?)?,
            DataType::List(item)
            | DataType::LargeList(item)
            | DataType::ListView(item)
            | DataType::LargeListView(item)
            | DataType::FixedSizeList(item, _) => {
                let lists =
                    cast(array, &DataType::LargeList(item.clone()))?.as_list::<i64>().clone();
                // A slice of lists still has all the values of the whole.
                let (start, end) = (lists.offsets()[0], lists.offsets()[lists.len()]);
                let values = lists.values().slice(start as usize, (end - start) as usize);
                Self::Lists(lists, Box::new(Self::new(&values)?))
            }
            DataType::Date32 => Self::Times(ints()?.unary(|days| days * DAY)),
            DataType::Date64 => Self::Times(ints()?.unary(|millis| millis.div_euclid(1000))),
            DataType::Timestamp(unit, zone) => {
                let times: Int64Array = match unit {
                    TimeUnit::Second => ints()?,
                    TimeUnit::Millisecond => ints()?.unary(|time| time.div_euclid(1_000)),
                    TimeUnit::Microsecond => ints()?.unary(|time| time.div_euclid(1_000_000)),
                    TimeUnit::Nanosecond => ints()?.unary(|time| time.div_euclid(1_000_000_000)),
                };
                Self::Times(match zone {
                    Some(zone) => on_local_clock(&times, zone.parse()?),
                    None => times,
                })
            }
            // Whole numbers too large for 64 bits are ids, which text keeps exact.
            DataType::Decimal128(_, 0) => ints().map(Self::Ints).or_else(|_| texts())?,
            whole if whole.is_integer() => ints().map(Self::Ints).or_else(|_| texts())?,
            DataType::Float32 => {
                // By way of its shortest decimal, so that 19999.99 does not become 19999.9902.
                let floats = cast(&cast(array, &DataType::Utf8)?, &DataType::Float64)?;
                Self::Floats(floats.as_primitive::<Float64Type>().clone())
            }
            number if number.is_numeric() => {
                Self::Floats(cast(array, &DataType::Float64)?.as_primitive::<Float64Type>().clone())
            }
            DataType::FixedSizeBinary(_) => {
                let hex = |row| arrow_cast::display::array_value_to_string(array, row).ok();
                Self::Texts((0..array.len()).map(hex).collect())
            }
            _ => texts()?,
        })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Blank => 0,
            Self::Texts(texts) => texts.len(),
            Self::Ints(values) | Self::Times(values) => values.len(),
            Self::Floats(floats) => floats.len(),
            Self::Bools(bools) => bools.len(),
            Self::Lists(lists, _) => lists.len(),
            Self::Coded(codes, _) => codes.len(),
        }
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Cell<'_> {
        let (values, place) = match self {
            Self::Coded(codes, coding) => (&coding.values, codes[row] as usize),
            _ => (self, row),
        };
        values.uncoded(place)
    }

    /// [`get`](Self::get) for a column without codes, where a row of `BLANK` is a blank.
    #[inline(always)]
    pub fn uncoded(&self, row: usize) -> Cell<'_> {
        match self {
            _ if row == BLANK as usize => Cell::Blank,
            Self::Ints(ints) if ints.is_valid(row) => Cell::Int(ints.value(row)),
            Self::Texts(texts) if texts.is_valid(row) => Cell::of_text(texts.value(row).as_bytes()),
            Self::Floats(floats) if floats.is_valid(row) && !floats.value(row).is_nan() => {
                Cell::Float(floats.value(row))
            }
            Self::Times(times) if times.is_valid(row) => Cell::Time(times.value(row)),
            Self::Bools(bools) if bools.is_valid(row) => {
                Cell::Text(if bools.value(row) { b"true" } else { b"false" })
            }
            _ => Cell::Blank,
        }
    }

    /// The cells of a row's list; none unless the column holds lists.
    pub fn list(&self, row: usize) -> impl Iterator<Item = Cell<'_>> {
        let (span, values) = match self {
            Self::Lists(lists, values) if lists.is_valid(row) => {
                let at = |row: usize| (lists.offsets()[row] - lists.offsets()[0]) as usize;
                (at(row)..at(row + 1), &**values)
            }
            _ => (0..0, self),
        };
        span.map(|place| values.get(place))
    }
}

fn on_local_clock(times: &Int64Array, zone: Tz) -> Int64Array {
    times.unary_opt(|time| {
        let utc = DateTime::from_timestamp(time, 0)?.naive_utc();
        Some(time + i64::from(zone.offset_from_utc_datetime(&utc).fix().local_minus_utc()))
    })
}

/// The type of the labels in a column, within any lists and dictionaries, and whether it has lists.
pub(crate) fn label_type(field: &Field) -> (DataType, bool) {
    match field.data_type() {
        DataType::Dictionary(_, values) => ((**values).clone(), false),
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::ListView(item)
        | DataType::LargeListView(item)
        | DataType::FixedSizeList(item, _) => (label_type(item).0, true),
        other => (other.clone(), false),
    }
}
