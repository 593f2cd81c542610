//! Cells in sixteen bytes each, which are quick to hash and to compare.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::fast::RandomState;

use super::Cell;

/// A cell. The last byte is the length of a short text, which the others hold, or else a kind.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(8))]
pub(crate) struct Word([u8; 16]);

const INT: u8 = 16;
const FLOAT: u8 = 17;
const TIME: u8 = 18;
const PAIR: u8 = 19;
/// The hash and length of a longer text, and then its place in the text of its [`Words`].
const LONG: u8 = 20;
/// The same after [`Word::moved`], so that no word still to be looked up is ever equal to it.
const MOVED: u8 = 21;

impl Word {
    pub const BLANK: Self = Self([0; 16]);

    #[inline(always)]
    fn new(bits: u128, last: u8) -> Self {
        Self((bits | u128::from(last) << 120).to_le_bytes())
    }

    /// `text` must hold the cell's text if that is long, and makes a short one faster if it does.
    #[inline(always)]
    pub fn of(cell: Cell<'_>, text: &[u8]) -> Self {
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);
        // High bytes first, so that words ascend as whole numbers do.
        let number = |bits: i64, kind| Self::new((bits as u64).swap_bytes().into(), kind);
        match cell {
            Cell::Blank => Self::BLANK,
            Cell::Int(value) => number(value, INT),
            Cell::Float(value) => number(value.to_bits() as i64, FLOAT),
            Cell::Time(value) => number(value, TIME),
            Cell::Text(own) if own.len() < 16 => Self::new(short_text(own, text), own.len() as u8),
            Cell::Text(own) => {
                let print = HASHER.hash_one(own) << 32 | own.len() as u64;
                Self::new((offset(own, text) as u128) << 64 | u128::from(print), LONG)
            }
        }
    }

    /// Two numbers as one key, which stands for no cell.
    #[inline(always)]
    pub fn pair(first: u32, second: i64) -> Self {
        Self::new(
            u128::from(first.swap_bytes()) | u128::from(second.swap_bytes() as u64) << 32,
            PAIR,
        )
    }

    #[inline(always)]
    fn halves(&self) -> (u64, u64) {
        let bits = u128::from_le_bytes(self.0);
        (bits as u64, (bits >> 64) as u64)
    }

    #[inline(always)]
    pub fn is_long(&self) -> bool {
        self.0[15] >= LONG
    }

    #[inline(always)]
    pub fn int(&self) -> Option<i64> {
        (self.0[15] == INT).then(|| self.halves().0.swap_bytes() as i64)
    }

    /// What equal cells share, wherever their text lies.
    #[inline(always)]
    pub fn print(&self) -> (u64, u64) {
        let (low, high) = self.halves();
        (low, if self.is_long() { 0 } else { high })
    }

    /// A rank in which ids that count up ascend, in digits too.
    #[inline(always)]
    pub fn rank(&self) -> u128 {
        u128::from_be_bytes(self.0).rotate_right(8)
    }

    /// The text of a long word.
    #[inline(always)]
    pub fn long<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        let (low, high) = self.halves();
        &text[(high << 8 >> 8) as usize..][..low as u32 as usize]
    }

    /// The same cell, with any long text copied from one buffer to the end of another.
    #[inline(always)]
    pub fn moved(self, from: &[u8], to: &mut Vec<u8>) -> Self {
        if !self.is_long() {
            return self;
        }
        let moved = Self::new((to.len() as u128) << 64 | u128::from(self.halves().0), MOVED);
        to.extend_from_slice(self.long(from));
        moved
    }

    /// The word as it is looked up, if it was [moved](Self::moved).
    pub fn reopened(mut self) -> Self {
        self.0[15] = self.0[15].min(LONG);
        self
    }

    #[inline]
    pub fn cell<'a>(&'a self, text: &'a [u8]) -> Cell<'a> {
        let number = self.halves().0.swap_bytes();
        match self.0[15] {
            0 | PAIR => Cell::Blank,
            INT => Cell::Int(number as i64),
            FLOAT => Cell::Float(f64::from_bits(number)),
            TIME => Cell::Time(number as i64),
            LONG.. => Cell::Text(self.long(text)),
            len => Cell::Text(&self.0[..len.into()]),
        }
    }
}

#[inline(always)]
fn offset(part: &[u8], whole: &[u8]) -> usize {
    part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr())
}

/// Up to sixteen bytes as a number. Where they lie within `text`, no branch depends on their count.
#[inline(always)]
pub(crate) fn short_text(own: &[u8], text: &[u8]) -> u128 {
    const MASKS: [u128; 17] = {
        let (mut masks, mut len) = ([0; 17], 1);
        while len <= 16 {
            masks[len] = u128::MAX >> (128 - 8 * len);
            len += 1;
        }
        masks
    };
    if let Some(&window) = text.get(offset(own, text)..).and_then(<[u8]>::first_chunk) {
        return u128::from_le_bytes(window) & MASKS[own.len().min(16)];
    }
    let own = &own[..own.len().min(16)];
    // Two reads that overlap.
    match (own.first_chunk().zip(own.last_chunk()), own.first_chunk().zip(own.last_chunk())) {
        (Some((&a, &b)), _) => {
            u128::from(u64::from_le_bytes(a))
                | u128::from(u64::from_le_bytes(b)) << (8 * (own.len() - 8))
        }
        (_, Some((&a, &b))) => {
            u128::from(u32::from_le_bytes(a))
                | u128::from(u32::from_le_bytes(b)) << (8 * (own.len() - 4))
        }
        _ => own.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)),
    }
}

/// Some cells of a column.
#[derive(Default)]
pub(crate) struct Words<'a> {
    pub words: Vec<Word>,
    /// Holds the long texts.
    pub text: Cow<'a, [u8]>,
}

impl Words<'_> {
    /// A copy that outlives its block.
    pub fn into_owned(self) -> Words<'static> {
        let Self { mut words, text } = self;
        let mut own = Vec::new();
        let long = words.iter_mut().filter(|word| word.is_long());
        long.for_each(|word| *word = word.moved(&text, &mut own).reopened());
        Words { words, text: own.into() }
    }

    pub fn cell(&self, place: usize) -> Cell<'_> {
        self.words[place].cell(&self.text)
    }
}

impl FromIterator<Word> for Words<'_> {
    /// Words of which none is long.
    fn from_iter<I: IntoIterator<Item = Word>>(words: I) -> Self {
        Self { words: words.into_iter().collect(), text: Cow::default() }
    }
}
