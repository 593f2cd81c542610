//! FIMI and SPMF text: items that are numbers already, with utilities or in sequences.

use foldhash::HashMap;
use profset_core::{Customer, Time};

use crate::read::build::Entries;
use crate::read::source::{CHUNK_BYTES, Chunk, Document, pipeline};
use crate::read::values::Cell;
use crate::{Control, Error, Money, Result};

/// What the lines of a file hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    /// `1 2 3`
    Items,
    /// `1 2 3:60:10 20 30`
    Utilities,
    /// `1 2 -1 3 -1 -2`
    Sequences,
}

impl Style {
    /// The style of a file that starts with `head`, unless it is no such file.
    pub fn of(head: &[u8]) -> Option<Self> {
        let lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let mut lines = lines.filter(|line| !line.is_empty() && !is_comment(line)).take(20);
        let only = |line: &[u8], others: &[u8]| {
            line.iter().all(|b| b.is_ascii_digit() || b" \t".contains(b) || others.contains(b))
        };
        let first = lines.next()?;
        if first.ends_with(b"-2") && only(first, b"-<>") && first.contains(&b' ') {
            Some(Self::Sequences)
        } else if first.iter().filter(|&&byte| byte == b':').count() == 2 && only(first, b":-.") {
            Some(Self::Utilities)
        } else {
            (only(first, b"") && lines.all(|line| !line.contains(&b','))).then_some(Self::Items)
        }
    }
}

fn is_comment(line: &[u8]) -> bool {
    matches!(line.first(), Some(b'#' | b'%' | b'@'))
}

/// Files of one style, with their items numbered as they first come.
#[derive(Default)]
pub(crate) struct Numbered {
    pub ids: Vec<i64>,
    pub names: HashMap<i64, String>,
    pub entries: Entries,
    /// For sequences, each step's sequence and time.
    pub customers: Vec<Customer>,
    pub times: Vec<Time>,
    pub rows: u64,
    pub blank_rows: u64,
}

/// One chunk, with its items as they are written.
#[derive(Default)]
struct Piece {
    ids: Vec<i64>,
    utilities: Vec<Money>,
    ends: Vec<usize>,
    steps: Vec<(Customer, Time)>,
    names: Vec<(i64, String)>,
    rows: u32,
    blank_rows: u64,
}

pub(crate) fn read(documents: &[Document], style: Style, control: &Control) -> Result<Numbered> {
    const SMALL_IDS: i64 = 1 << 22;
    let mut all = Numbered::default();
    let mut utilities = Vec::new();
    // One more than the number of each id, so that zero means unseen.
    let (mut small, mut large) = (Vec::new(), HashMap::default());
    let mut gather = |piece: Piece| {
        let (entries, ids) = (&mut all.entries, &mut all.ids);
        control.require_memory(growth(&entries.items, piece.ids.len()) * 3, "reading the input")?;
        entries.starts.extend(piece.ends.iter().map(|end| entries.items.len() + end));
        entries.items.extend(piece.ids.iter().map(|&id| {
            let number: &mut u32 = if id < SMALL_IDS {
                if id as usize >= small.len() {
                    small.resize((id as usize + 1).next_power_of_two(), 0);
                }
                &mut small[id as usize]
            } else {
                large.entry(id).or_default()
            };
            if *number == 0 {
                ids.push(id);
                *number = ids.len() as u32;
            }
            *number - 1
        }));
        utilities.extend_from_slice(&piece.utilities);
        all.customers.extend(piece.steps.iter().map(|step| all.rows as Customer + step.0));
        all.times.extend(piece.steps.iter().map(|step| step.1));
        all.names.extend(piece.names);
        all.rows += u64::from(piece.rows);
        all.blank_rows += piece.blank_rows;
        Ok(())
    };
    for document in documents {
        let work = |_: &mut (), chunk: Chunk| parse(&chunk, style, &document.name);
        pipeline(document.chunks(CHUNK_BYTES / 2, None)?, control, |_| (), work, &mut gather)?;
    }
    all.entries.utilities = (style == Style::Utilities).then_some(utilities);
    Ok(all)
}

/// The bytes that `more` values make a vector ask for.
fn growth(values: &Vec<u32>, more: usize) -> u64 {
    if values.len() + more > values.capacity() { 4 * values.capacity() as u64 } else { 0 }
}

fn parse(chunk: &Chunk, style: Style, file: &str) -> Result<Piece> {
    let mut piece = Piece { ids: Vec::with_capacity(chunk.text.len() / 3), ..Piece::default() };
    let mut start = 0;
    for (number, end) in (chunk.first_line..).zip(memchr::memchr_iter(b'\n', &chunk.text)) {
        let line = chunk.text[start..end].trim_ascii();
        // The words may look past the end of their line, which saves a test for each digit.
        let words = Words { text: &chunk.text, at: start };
        start = end + 1;
        if line.is_empty() {
            piece.blank_rows += 1;
        } else if is_comment(line) {
            piece.names.extend(item_name(line));
        } else {
            let at_line = |problem| Error::Input(format!("{file}, line {number}: {problem}"));
            piece.add(words, style).map_err(at_line)?;
        }
    }
    Ok(piece)
}

/// The name in SPMF's `@ITEM=7=apple`.
fn item_name(line: &[u8]) -> Option<(i64, String)> {
    let (id, name) = str::from_utf8(line.strip_prefix(b"@ITEM=")?).ok()?.split_once('=')?;
    Some((id.parse().ok()?, name.to_owned()))
}

impl Piece {
    fn add(&mut self, mut words: Words<'_>, style: Style) -> Result<(), String> {
        let (start, mut time) = (self.ids.len(), 0);
        loop {
            words.each_whole(|id| self.ids.push(id));
            match (words.word(), style) {
                (b"", Style::Items) => break self.ends.push(self.ids.len()),
                (b":", Style::Utilities) => break self.add_utilities(words, start)?,
                (b"", Style::Utilities) => return Err("expected items:total:utilities".into()),
                (word @ (b"-1" | b"-2" | b""), Style::Sequences) => {
                    if self.ids.len() > self.ends.last().copied().unwrap_or(0) {
                        self.ends.push(self.ids.len());
                        self.steps.push((self.rows, time));
                        time += 1;
                    }
                    match word {
                        b"-1" => {}
                        b"-2" if words.word().is_empty() => break,
                        _ => return Err("a sequence must end its line with -2".into()),
                    }
                }
                ([b'<', step @ .., b'>'], Style::Sequences)
                    if let Some(step) = parsed::<u32>(step) =>
                {
                    time = step.into();
                }
                (word, _) => {
                    return Err(format!(
                        "{} is not an item's number; for items that are words, pass --separator ' '",
                        Cell::Text(word).quoted()
                    ));
                }
            }
        }
        self.rows += 1;
        Ok(())
    }

    fn add_utilities(&mut self, mut words: Words<'_>, start: usize) -> Result<(), String> {
        // The total is not used: with losses, writers disagree on what it is.
        if parsed::<f64>(words.word()).is_none() || words.word() != b":" {
            return Err("expected items:total:utilities".into());
        }
        loop {
            // An amount out of range stays large enough for the total to be refused.
            words
                .each_whole(|units| self.utilities.push(Money(units.saturating_mul(Money::ONE.0))));
            match words.word() {
                b"" => break,
                word => self.utilities.push(
                    parsed(word)
                        .ok_or_else(|| format!("{} is no utility", Cell::Text(word).quoted()))?,
                ),
            }
        }
        self.ends.push(self.ids.len());
        if self.utilities.len() != self.ids.len() {
            let (items, utilities) = (self.ids.len() - start, self.utilities.len() - start);
            return Err(format!("it has {items} items and {utilities} utilities"));
        }
        Ok(())
    }
}

fn parsed<T: std::str::FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}

/// A place in text that ends with a line feed. It never passes one.
struct Words<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Words<'a> {
    /// Takes whole numbers for as long as they come.
    #[inline(always)]
    fn each_whole(&mut self, mut take: impl FnMut(i64)) {
        loop {
            let (value, digits) = leading_digits(&self.text[self.at..]);
            match self.text[self.at + digits] {
                b' ' | b'\t' | b'\r' => self.at += digits + 1,
                b'\n' | b':' if digits > 0 => self.at += digits,
                _ => return,
            }
            if digits > 0 {
                take(value);
            }
        }
    }

    /// The next word or colon, or nothing at the end of the line.
    #[inline]
    fn word(&mut self) -> &'a [u8] {
        let is_space = |byte: &u8| matches!(byte, b' ' | b'\t' | b'\r');
        self.at += self.text[self.at..].iter().take_while(|byte| is_space(byte)).count();
        let rest = &self.text[self.at..];
        let end = rest.iter().position(|byte| is_space(byte) || matches!(byte, b'\n' | b':'));
        let len = if rest[0] == b':' { 1 } else { end.unwrap_or(0) };
        self.at += len;
        &rest[..len]
    }
}

/// The number at the start of `text` and its length, of at most 18 digits.
#[inline(always)]
fn leading_digits(text: &[u8]) -> (i64, usize) {
    // Eight bytes at once: a loop would mispredict the end of nearly every number.
    if let Some(&bytes) = text.first_chunk() {
        let values = u64::from_le_bytes(bytes) ^ 0x3030_3030_3030_3030;
        let others = (values.wrapping_add(0x7676_7676_7676_7676) | values) & 0x8080_8080_8080_8080;
        let digits = others.trailing_zeros() / 8;
        if digits < 8 {
            let values = values << 8 << (56 - 8 * digits);
            let pairs = (values.wrapping_mul(10) + (values >> 8)) & 0x00ff_00ff_00ff_00ff;
            let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
            return ((fours.wrapping_mul(10_000) + (fours >> 32)) as u32 as i64, digits as usize);
        }
    }
    let digits = text.iter().take(18).take_while(|byte| byte.is_ascii_digit());
    digits.fold((0, 0), |(value, len), byte| (value * 10 + i64::from(byte - b'0'), len + 1))
}
