//! Formats: from files and frames to blocks of cells.

mod arff;
mod block;
mod column;
mod delimited;
mod document;
mod fields;
mod folders;
mod grid;
mod header;
mod hybrid;
mod pages;
mod parquet;
mod pipeline;
mod sample;
mod scan;
mod separator;
mod table;
mod typed;
mod workbook;

use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;

pub(crate) use block::Block;
pub(crate) use column::Column;
pub(crate) use delimited::Shape;
pub(crate) use document::{CHUNK_BYTES, Chunk, Document};
pub(crate) use folders::files;
pub(crate) use header::values_wander;
pub(crate) use pipeline::{lock, pipeline};
pub(crate) use sample::Sample;
pub(crate) use table::Table;
pub(crate) use typed::{Coding, Typed};

use super::layouts::numbered::Style;
use super::values::number::BadNumber;
use super::{Layout, ReadOptions};
use crate::{Control, Error, Result};
use delimited::Delimited;
use table::Part;

/// Opened inputs.
pub(crate) enum Source {
    Table(Table),
    /// FIMI or SPMF text.
    Numbered(Vec<Document>, Style),
}

impl Source {
    /// `files` are those that the `given` paths come to.
    pub fn open(
        (given, files): (&[PathBuf], &[PathBuf]),
        options: &ReadOptions,
        control: &Control,
    ) -> Result<Self> {
        let (mut parts, mut numbered, mut style) = (Vec::new(), Vec::new(), None);
        for (path, partitions) in files.iter().zip(folders::partitions(given, files)) {
            match open_file(path, options, true, control)? {
                Ok(part) => parts.push(part.within(partitions)?),
                Err((document, own)) if *style.get_or_insert(own) == own => numbered.push(document),
                Err((document, _)) => return Err(other_format(&document)),
            }
        }
        match style {
            Some(style) if parts.is_empty() => Ok(Self::Numbered(numbered, style)),
            Some(_) => Err(other_format(&numbered[0])),
            None => Table::new(parts).map(Self::Table),
        }
    }
}

fn other_format(document: &Document) -> Error {
    Error::Input(format!(
        "{} has another format than the other inputs; read it apart",
        document.name
    ))
}

impl Table {
    /// A file that must be a table with a header, such as that of `--products`.
    pub fn of_file(path: &Path, options: &ReadOptions, control: &Control) -> Result<Self> {
        let part = open_file(path, options, false, control)?;
        Self::new(vec![part.map_err(|(document, _)| other_format(&document))?])
    }

    /// Batches of one schema; `name` stands for them in messages.
    pub fn of_batches(name: &'static str, batches: Vec<RecordBatch>) -> Result<Self> {
        let first = batches.first().ok_or_else(|| Error::Input(format!("{name} is empty")))?;
        if batches.iter().any(|batch| batch.num_columns() != first.num_columns()) {
            return Err(Error::Input(format!("the batches of {name} differ in their columns")));
        }
        Self::new(vec![Part::Frame(name, batches)])
    }
}

/// Tells the format by the content, because names are often wrong and a pipe has none.
fn open_file(
    path: &Path,
    options: &ReadOptions,
    may_be_numbered: bool,
    control: &Control,
) -> Result<Result<Part, (Document, Style)>> {
    let mut document = Document::open(path, control)?;
    let magic = document.magic()?;
    if magic.starts_with(b"PAR1") {
        return Ok(Ok(Part::Parquet(parquet::Parquet::open(document)?)));
    }
    if magic.starts_with(b"PK\x03\x04") || magic.starts_with(b"\xd0\xcf\x11\xe0") {
        return Ok(Ok(Part::Text(workbook::open(&document, options, control)?)));
    }
    if let Some(name) = &options.encoding {
        let unknown = || Error::Usage(format!("--encoding {name:?} is unknown; try windows-1252"));
        document.encoding =
            Some(encoding_rs::Encoding::for_label(name.as_bytes()).ok_or_else(unknown)?);
    }
    let head = document.chunks(16 << 10, None)?.next().transpose()?.map_or(Vec::new(), |c| c.text);
    let start = &head[..head.len().min(1024)];
    let controls = start.iter().filter(|&&byte| byte < 9 || (14..27).contains(&byte)).count();
    let is_markup = matches!(
        head.trim_ascii_start(),
        [b'{', b'"' | b'\n', ..] | [b'[', b'{' | b'[' | b'\n', ..] | [b'<', b'?' | b'!' | b'h', ..]
    );
    if controls * 20 > start.len() || is_markup {
        return Err(Error::Input(format!(
            "{} is not delimited text, a workbook, Parquet, ARFF, FIMI or SPMF; save it as CSV, or \
             pass --encoding if it is text such as utf-16le",
            document.name
        )));
    }
    if arff::is_arff(&head) {
        return Ok(Ok(Part::Text(arff::open(&document, control)?)));
    }
    let separator = options.separator.as_deref().map(separator::named).transpose()?;
    let has_columns = separator.is_some()
        || !options.column_names().is_empty()
        || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tsv"));
    let style = Style::of(&head).filter(|_| may_be_numbered);
    match (options.layout, style) {
        (Some(Layout::Spmf), style) if may_be_numbered => {
            Ok(Err((document, style.unwrap_or(Style::Utilities))))
        }
        (None | Some(Layout::Baskets), Some(style)) if !has_columns => Ok(Err((document, style))),
        _ => Ok(Ok(Part::Text(Delimited::open(document, separator, options)?))),
    }
}
