//! Sets of a basket's items as bits.

use std::ops::{BitAnd, BitOr, Sub};

/// A set of numbers below `64 * WORDS`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Mask<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Mask<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut mask = Self::EMPTY;
        members.into_iter().for_each(|member| mask.insert(member));
        mask
    }

    /// All numbers below `end`.
    #[inline(always)]
    pub fn below(end: usize) -> Self {
        let bits = |word: usize| end.saturating_sub(64 * word).min(64) as u32;
        Self(std::array::from_fn(|word| u64::MAX.unbounded_shr(64 - bits(word))))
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
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The members, ascending.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let (mut place, mut word) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                place += 1;
                word = *self.0.get(place)?;
            }
            let member = 64 * place + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(member)
        })
    }

    #[inline(always)]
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
