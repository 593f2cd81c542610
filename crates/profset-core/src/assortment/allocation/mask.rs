//! Sets of a basket's items as bits.

use std::ops::{BitAnd, BitOr, Sub};

/// A set of numbers below `64 * WORDS`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Mask<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Mask<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut mask = Self::EMPTY;
        members.into_iter().for_each(|member| mask.0[member / 64 % WORDS] |= 1 << (member % 64));
        mask
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The members, ascending.
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let place = self.0.iter().position(|&word| word != 0)?;
            let word = self.0[place];
            self.0[place] &= word - 1;
            Some(64 * place + word.trailing_zeros() as usize)
        })
    }

    pub fn hash(self) -> u64 {
        self.0.iter().fold(0, |hash, &word| super::mix(hash, word))
    }

    fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }
}

impl<const WORDS: usize> BitAnd for Mask<WORDS> {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl<const WORDS: usize> BitOr for Mask<WORDS> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl<const WORDS: usize> Sub for Mask<WORDS> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}
