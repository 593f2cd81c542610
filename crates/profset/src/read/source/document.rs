//! One file's bytes, and its text in chunks of whole lines.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::str::Utf8Chunk;

use bytes::Bytes;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::fields;
use crate::{Control, Error, Result};

/// Small enough to stay in a core's cache while it is parsed.
pub(crate) const CHUNK_BYTES: usize = 256 << 10;
const MAX_LINE_BYTES: usize = 16 << 20;
/// Any file may unpack to this size, and a larger one to `MAX_PACKING` times its own.
pub(crate) const MAX_UNPACKED_BYTES: u64 = 2 << 30;
const MAX_PACKING: u64 = 100;

/// A file that can be read again and again.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub name: String,
    pub content: Content,
    pub size: u64,
    /// Found from the text unless it is given.
    pub encoding: Option<&'static Encoding>,
    /// Lines of the original that a converted text lacks at its start.
    pub lines_before: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    File(PathBuf),
    Memory(Bytes),
}

impl Document {
    /// A file, or all that a pipe or standard input holds.
    pub fn open(path: &Path, control: &Control) -> Result<Self> {
        if path == Path::new("-") {
            return Self::drained("standard input".into(), io::stdin().lock(), control);
        }
        let name = path.display().to_string();
        let failed = || Error::io(format!("cannot read {name}"));
        let file = File::open(path).map_err(failed())?;
        let facts = file.metadata().map_err(failed())?;
        if !facts.is_file() {
            return Self::drained(name, file, control);
        }
        let content = Content::File(std::path::absolute(path).map_err(failed())?);
        Ok(Self { name, content, size: facts.len(), encoding: None, lines_before: 0 })
    }

    pub fn in_memory(name: String, bytes: Vec<u8>) -> Self {
        let size = bytes.len() as u64;
        Self { name, content: Content::Memory(bytes.into()), size, encoding: None, lines_before: 0 }
    }

    fn drained(name: String, mut pipe: impl Read, control: &Control) -> Result<Self> {
        let mut bytes = Vec::new();
        loop {
            control.check()?;
            if bytes.capacity() - bytes.len() < CHUNK_BYTES {
                control
                    .require_memory(bytes.len() as u64, "holding a pipe (name a file instead)")?;
            }
            let read = pipe.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut bytes);
            if read.map_err(Error::io(format!("cannot read {name}")))? == 0 {
                return Ok(Self::in_memory(name, bytes));
            }
        }
    }

    pub fn failed(&self) -> impl FnOnce(io::Error) -> Error + use<> {
        Error::io(format!("cannot read {}", self.name))
    }

    /// The bytes as they are stored.
    pub fn raw(&self) -> Result<Box<dyn Read + Send>> {
        Ok(match &self.content {
            Content::File(path) => Box::new(File::open(path).map_err(self.failed())?),
            Content::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
        })
    }

    /// The first bytes, which tell the format.
    pub fn magic(&self) -> Result<Vec<u8>> {
        let mut magic = Vec::new();
        self.raw()?.take(8).read_to_end(&mut magic).map_err(self.failed())?;
        Ok(magic)
    }

    /// The text as UTF-8, about `size` bytes at a time. With a `separator`, no chunk ends inside
    /// a quoted field.
    pub fn chunks(&self, size: usize, separator: Option<u8>) -> Result<Chunks<'_>> {
        let mut bytes = self.raw()?;
        if self.magic()?.starts_with(b"\x1f\x8b") {
            bytes = Box::new(MultiGzDecoder::new(bytes));
        }
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(self.encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
        let reader = Some(Box::new(decoder.build(bytes)) as Box<dyn Read + Send>);
        let (rest, line) = (Vec::new(), self.lines_before + 1);
        Ok(Chunks {
            document: self,
            reader,
            size,
            separator,
            rest,
            line,
            read: 0,
            legacy: None,
            has_utf8: false,
        })
    }
}

/// Whole lines of UTF-8, each ending in a line feed.
pub(crate) struct Chunk {
    pub text: Vec<u8>,
    pub first_line: u64,
    pub is_last: bool,
    /// Whether the file had no line feed of its own at this end.
    pub is_unfinished: bool,
}

pub(crate) struct Chunks<'a> {
    document: &'a Document,
    reader: Option<Box<dyn Read + Send>>,
    size: usize,
    separator: Option<u8>,
    rest: Vec<u8>,
    line: u64,
    read: u64,
    /// The encoding that was guessed once the text proved not to be UTF-8.
    pub legacy: Option<&'static Encoding>,
    /// Whether any chunk has been UTF-8 that is not ASCII.
    has_utf8: bool,
}

impl Chunks<'_> {
    fn read_chunk(&mut self) -> Result<Option<Chunk>> {
        let Some(mut reader) = self.reader.take() else { return Ok(None) };
        let name = &self.document.name;
        let (mut text, mut is_unfinished) = (std::mem::take(&mut self.rest), false);
        loop {
            let wanted = self.size.max(text.len());
            text.reserve_exact(wanted + 1);
            let read = reader.by_ref().take(wanted as u64).read_to_end(&mut text);
            let read = read.map_err(self.document.failed())?;
            self.read += read as u64;
            if self.read > MAX_UNPACKED_BYTES.max(MAX_PACKING * self.document.size) {
                return Err(Error::TooLarge(format!(
                    "{name} unpacks to over 2 GB and {MAX_PACKING} times its size; unpack it first"
                )));
            }
            if read < wanted && text.last().is_some_and(|&last| last != b'\n') {
                is_unfinished = !text.ends_with(b"\r");
                text.push(b'\n');
            }
            mend_line_ends(&mut text);
            if read < wanted {
                break;
            }
            if let Some(end) = fields::last_row_end(&text, self.separator) {
                self.rest = text.split_off(end);
                self.reader = Some(reader);
                break;
            }
            if text.len() > MAX_LINE_BYTES {
                return Err(Error::TooLarge(format!(
                    "{name}, line {}: the line is longer than 16 MB; look for an unclosed quote",
                    self.line
                )));
            }
        }
        let first_line = self.line;
        self.line += memchr::memchr_iter(b'\n', &text).count() as u64;
        let text = self.decoded(text, first_line)?;
        let is_last = self.reader.is_none();
        Ok((!text.is_empty()).then_some(Chunk { text, first_line, is_last, is_unfinished }))
    }

    fn decoded(&mut self, text: Vec<u8>, first_line: u64) -> Result<Vec<u8>> {
        let ascii = Encoding::ascii_valid_up_to(&text);
        let valid = ascii + Encoding::utf8_valid_up_to(&text[ascii..]);
        if ascii == text.len() || valid == text.len() && self.legacy.is_none() {
            self.has_utf8 |= ascii < valid;
            return Ok(text);
        }
        // Any one encoding would garble the other lines, and split their items in two.
        let lead = |it: Utf8Chunk<'_>| {
            let letters = it.valid().bytes().filter(|&byte| byte >= 0xc0).count();
            letters as i64 - it.invalid().len() as i64
        };
        if self.has_utf8 || text[ascii..].utf8_chunks().map(lead).sum::<i64>() > 0 {
            let odd = if valid < text.len() { valid } else { ascii };
            return Err(Error::Input(format!(
                "{}, line {}: the file mixes UTF-8 with another encoding; save it again, or name \
                 the right one with --encoding, such as utf-8 or gbk",
                self.document.name,
                first_line + memchr::memchr_iter(b'\n', &text[..odd]).count() as u64
            )));
        }
        let encoding = self.legacy.get_or_insert_with(|| {
            // The detector goes by letters, and takes a £ for a Polish Ł.
            let is_sign = |byte: &u8| matches!(byte, 0..=0x80 | 0x91..=0x97 | 0x99 | 0xa0 | 0xa3 | 0xa9 | 0xae | 0xb0);
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&text, true);
            match text.iter().all(is_sign) {
                true => encoding_rs::WINDOWS_1252,
                false => detector.guess(None, Utf8Detection::Deny),
            }
        });
        Ok(encoding.decode_without_bom_handling(&text).0.into_owned().into_bytes())
    }
}

impl Iterator for Chunks<'_> {
    type Item = Result<Chunk>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_chunk().transpose()
    }
}

/// Makes a line feed of each carriage return that no line feed follows.
fn mend_line_ends(text: &mut [u8]) {
    let is_alone = |byte: u8, next: u8| (byte == b'\r') & (next != b'\n');
    let Some(first) = memchr::memchr(b'\r', text) else { return };
    // One pass of vector instructions, where a search would stop at the end of each line.
    if text[first..]
        .iter()
        .zip(&text[first + 1..])
        .fold(false, |any, (&a, &b)| any | is_alone(a, b))
    {
        for at in first..text.len() - 1 {
            text[at] = if is_alone(text[at], text[at + 1]) { b'\n' } else { text[at] };
        }
    }
}
