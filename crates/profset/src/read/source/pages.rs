//! The usual columns of Parquet, decoded from their pages.
//!
//! The `parquet` crate finds and decompresses the pages. Its own decoder looks up every code of a
//! number, which alone takes most of the time that Polars needs; this one keeps the codes. The
//! tests hold it to the crate's writer.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, Float64Array, Int32Array, Int64Array, StringArray};
use arrow_array::{TimestampSecondArray, UInt32Array};
use arrow_buffer::OffsetBuffer;
use arrow_schema::DataType;
use bytes::{Buf, Bytes};
use parquet::basic::{Encoding, Type};
use parquet::column::page::{Page, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;

use super::hybrid::Hybrid;
use super::{Coding, Typed};
use crate::read::values::BLANK;
use crate::read::values::date::DAY;

/// One column of one row group.
pub(super) struct Pages {
    pages: Box<dyn PageReader>,
    form: Form,
    is_optional: bool,
    dictionary: (ArrayRef, Arc<Coding>),
    /// Of the current page: its rows left, which of them are not null, and their values.
    left: usize,
    levels: Option<Hybrid>,
    values: Values,
}

enum Values {
    Codes(Hybrid),
    Plain(Bytes),
}

/// How values are stored, and what they mean.
pub(super) struct Form(Type, DataType);

impl Form {
    /// That of a column that [`Pages`] can decode.
    pub fn of(chunk: &ColumnChunkMetaData, meaning: &DataType) -> Option<Self> {
        use DataType::*;
        let meaning = if let Dictionary(_, values) = meaning { values } else { meaning };
        let is_usual = matches!(
            (chunk.column_type(), meaning),
            (Type::INT32, Int8 | Int16 | Int32 | Date32)
                | (Type::INT64, Int64 | Timestamp(..))
                | (Type::INT96, Timestamp(..))
                | (Type::DOUBLE, Float64)
                | (Type::BYTE_ARRAY, Utf8 | LargeUtf8 | Utf8View)
        );
        // Java's writer lists the old bit packing for the levels that a column does not have.
        #[allow(deprecated)]
        let is_known = |it| {
            is_coded(it) || matches!(it, Encoding::PLAIN | Encoding::RLE | Encoding::BIT_PACKED)
        };
        let has_levels = match chunk.column_descr().max_def_level() {
            0 => true,
            most => most == 1 && chunk.encodings().any(|it| it == Encoding::RLE),
        };
        (is_usual && has_levels && chunk.encodings().all(is_known))
            .then(|| Self(chunk.column_type(), meaning.clone()))
    }

    /// Takes `count` values off the start of `bytes`.
    fn plain(&self, bytes: &mut Bytes, count: usize) -> Result<ArrayRef> {
        fn fixed<const N: usize, T>(
            bytes: &mut Bytes,
            count: usize,
            value: impl Fn([u8; N]) -> T,
        ) -> Result<Vec<T>> {
            Ok(split(bytes, count * N)?.as_chunks().0.iter().map(|&it| value(it)).collect())
        }
        let stored: ArrayRef = match self {
            Self(Type::INT32, _) => {
                Arc::new(Int32Array::from(fixed(bytes, count, i32::from_le_bytes)?))
            }
            Self(Type::INT64, _) => {
                Arc::new(Int64Array::from(fixed(bytes, count, i64::from_le_bytes)?))
            }
            Self(Type::DOUBLE, _) => {
                Arc::new(Float64Array::from(fixed(bytes, count, f64::from_le_bytes)?))
            }
            Self(Type::INT96, DataType::Timestamp(_, zone)) => {
                const JULIAN_DAY_OF_1970: i64 = 2_440_588;
                let seconds = fixed(bytes, count, |[nanos @ .., a, b, c, d]: [u8; 12]| {
                    let day = i64::from(i32::from_le_bytes([a, b, c, d])) - JULIAN_DAY_OF_1970;
                    day * DAY + i64::from_le_bytes(nanos).div_euclid(1_000_000_000)
                });
                return Ok(Arc::new(
                    TimestampSecondArray::from(seconds?).with_timezone_opt(zone.clone()),
                ));
            }
            _ => {
                let (mut rest, mut text, mut ends) = (&bytes[..], Vec::new(), vec![0]);
                for _ in 0..count {
                    let len = rest.try_get_u32_le().map_err(|_| short())? as usize;
                    text.extend_from_slice(rest.split_off(..len).ok_or_else(short)?);
                    ends.push(text.len() as i32);
                }
                bytes.advance(bytes.len() - rest.len());
                let offsets = OffsetBuffer::new(ends.into());
                return Ok(Arc::new(StringArray::try_new(offsets, text.into(), None)?));
            }
        };
        Ok(arrow_cast::cast(&stored, &self.1)?)
    }
}

impl Pages {
    pub fn new(pages: Box<dyn PageReader>, form: Form, is_optional: bool) -> Result<Self> {
        let none = form.plain(&mut Bytes::new(), 0)?;
        let dictionary = (none.clone(), Coding::new(&none)?);
        let values = Values::Plain(Bytes::new());
        Ok(Self { pages, form, is_optional, dictionary, left: 0, levels: None, values })
    }

    /// The next `rows` rows.
    pub fn read(&mut self, rows: usize) -> Result<Typed> {
        let (mut codes, mut plain, mut levels, mut done) =
            (Hybrid::room(rows), Vec::new(), Vec::new(), 0);
        while done < rows {
            while self.left == 0 {
                self.turn_page()?;
            }
            let len = self.left.min(rows - done);
            let mut count = len;
            if let Some(more) = &mut self.levels {
                levels.resize(done, 1);
                more.read(len, &mut levels).ok_or_else(short)?;
                count = levels[done..].iter().sum::<u32>() as usize;
            }
            match &mut self.values {
                Values::Codes(more) => more.read(count, &mut codes).ok_or_else(short)?,
                Values::Plain(bytes) => {
                    plain.extend(looked_up(&self.dictionary.0, &mut codes)?);
                    plain.push(self.form.plain(bytes, count)?);
                }
            }
            (done, self.left) = (done + len, self.left - len);
        }
        let values = if plain.is_empty() {
            check(&codes, &self.dictionary.0)?;
            self.dictionary.1.clone()
        } else {
            plain.extend(looked_up(&self.dictionary.0, &mut codes)?);
            let all =
                arrow_select::concat::concat(&plain.iter().map(|it| &**it).collect::<Vec<_>>())?;
            if all.len() == rows {
                return Ok(Typed::new(&all)?);
            }
            codes.extend(0..all.len() as u32);
            Coding::new(&all)?
        };
        if codes.len() < rows {
            codes.push(BLANK);
            levels.resize(rows, 1);
            let mut next = 0;
            for level in &mut levels {
                let code = codes[next] | level.wrapping_sub(1);
                next += std::mem::replace(level, code) as usize;
            }
            codes = levels;
        }
        Ok(Typed::Coded(codes.into(), values))
    }

    fn turn_page(&mut self) -> Result<()> {
        let page = self.pages.get_next_page()?.ok_or_else(short)?;
        let (mut bytes, count) = (page.buffer().clone(), page.num_values() as usize);
        let levels = match page {
            Page::DictionaryPage { .. } if self.dictionary.0.is_empty() => {
                let values = self.form.plain(&mut bytes, count)?;
                self.dictionary = (values.clone(), Coding::new(&values)?);
                return Ok(());
            }
            Page::DataPage { .. } if !self.is_optional => Bytes::new(),
            Page::DataPage { def_level_encoding: Encoding::RLE, .. } => {
                let len = bytes.try_get_u32_le().map_err(|_| short())?;
                split(&mut bytes, len as usize)?
            }
            Page::DataPageV2 { rep_levels_byte_len, def_levels_byte_len, .. } => {
                split(&mut bytes, rep_levels_byte_len as usize)?;
                split(&mut bytes, def_levels_byte_len as usize)?
            }
            _ => return Err(damage("a page is of an unexpected kind")),
        };
        self.left = count;
        self.levels =
            Hybrid::new(levels, 1).filter(|it| self.is_optional && !it.starts_with_ones(count));
        self.values = match page.encoding() {
            Encoding::PLAIN => Values::Plain(bytes),
            encoding => {
                let width = bytes.try_get_u8().unwrap_or(0);
                let codes = Hybrid::new(bytes, width).filter(|_| is_coded(encoding));
                Values::Codes(codes.ok_or_else(|| damage("a page has an unexpected encoding"))?)
            }
        };
        Ok(())
    }
}

fn is_coded(encoding: Encoding) -> bool {
    matches!(encoding, Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY)
}

/// The values of any `codes`, which it empties.
fn looked_up(dictionary: &ArrayRef, codes: &mut Vec<u32>) -> Result<Option<ArrayRef>> {
    check(codes, dictionary)?;
    let codes = Some(UInt32Array::from(std::mem::take(codes))).filter(|it| !it.is_empty());
    Ok(codes.map(|codes| arrow_select::take::take(dictionary, &codes, None)).transpose()?)
}

fn check(codes: &[u32], dictionary: &ArrayRef) -> Result<()> {
    let len = dictionary.len() as u32;
    match codes.iter().fold(0, |any, &code| any | u32::from(code >= len)) == 0 {
        true => Ok(()),
        false => Err(damage("a code is not in its dictionary")),
    }
}

fn split(bytes: &mut Bytes, len: usize) -> Result<Bytes> {
    if len <= bytes.len() { Ok(bytes.split_to(len)) } else { Err(short()) }
}

fn short() -> ParquetError {
    damage("a column ends too soon")
}

fn damage(what: &str) -> ParquetError {
    ParquetError::General(what.into())
}
