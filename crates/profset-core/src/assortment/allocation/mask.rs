//! Sets of a basket's items as bits.
//!
//! Plain loops stand where closures might: one that is not inlined loses the caller's instruction set.

use std::ops::{BitAnd, BitOr, Sub};

/// A set of numbers below `64 * WORDS`.
#[derive(Clone, Copy, Eq)]
pub(super) struct Mask<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Mask<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn only(member: usize) -> Self {
        let mut mask = Self::EMPTY;
        mask.insert(member);
        mask
    }

    /// All numbers below `end`.
    #[inline(always)]
    pub fn below(end: usize) -> Self {
        let mut mask = Self::EMPTY;
        for word in 0..WORDS {
            let bits = end.saturating_sub(64 * word).min(64) as u32;
            mask.0[word] = u64::MAX.unbounded_shr(64 - bits);
        }
        mask
    }

    #[inline(always)]
    pub fn insert(&mut self, member: usize) {
        self.0[member / 64 % WORDS] |= 1 << (member % 64);
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        let mut len = 0;
        for word in self.0 {
            len += word.count_ones() as usize;
        }
        len
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The members, ascending.
    #[inline(always)]
    pub fn iter(&self) -> Members<'_, WORDS> {
        Members { words: &self.0, place: 0, word: self.0[0] }
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        let mut hash = 0;
        for word in self.0 {
            hash = crate::mix(hash, word);
        }
        hash
    }
}

pub(super) struct Members<'a, const WORDS: usize> {
    words: &'a [u64; WORDS],
    place: usize,
    /// What is left of the word at `place`.
    word: u64,
}

impl<const WORDS: usize> Iterator for Members<'_, WORDS> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.place += 1;
            self.word = *self.words.get(self.place)?;
        }
        let member = 64 * self.place + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(member)
    }
}

impl<const WORDS: usize> PartialEq for Mask<WORDS> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let mut differing = 0;
        for word in 0..WORDS {
            differing |= self.0[word] ^ other.0[word];
        }
        differing == 0
    }
}

macro_rules! word_by_word {
    ($operator:ident, $method:ident, |$a:ident, $b:ident| $joined:expr) => {
        impl<const WORDS: usize> $operator for Mask<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for word in 0..WORDS {
                    let ($a, $b) = (self.0[word], other.0[word]);
                    self.0[word] = $joined;
                }
                self
            }
        }
    };
}

word_by_word!(BitAnd, bitand, |a, b| a & b);
word_by_word!(BitOr, bitor, |a, b| a | b);
word_by_word!(Sub, sub, |a, b| a & !b);
