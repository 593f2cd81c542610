//! Whole numbers that lie close together, as those of receipts do, each with a slot of its own.

use std::ops::RangeInclusive;

use super::Word;

#[derive(Default)]
pub(super) struct Span {
    /// The widest range of numbers that it takes.
    limit: usize,
    first: i64,
    /// Zero until they are written.
    slots: Vec<u32>,
}

impl Span {
    pub fn up_to(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Makes room for words, if all are blanks or whole numbers that come within the limit.
    pub fn cover(&mut self, words: &[Word]) -> Option<()> {
        let known = self.first..=self.first + (self.slots.len() as i64 - 1);
        let (mut least, mut most) =
            if self.is_empty() { (i64::MAX, i64::MIN) } else { known.clone().into_inner() };
        for word in words {
            match word.int() {
                Some(number) => (least, most) = (least.min(number), most.max(number)),
                None if *word == Word::BLANK => {}
                None => return None,
            }
        }
        if least > most || known == (least..=most) {
            return Some(());
        }
        let len = usize::try_from(most.checked_sub(least)?).ok().filter(|&len| len < self.limit)?;
        // With a margin, so that a span that creeps is seldom moved.
        let margin = len as i64 / 8;
        self.widen(least.checked_sub(margin)?..=most.checked_add(margin)?);
        Some(())
    }

    fn widen(&mut self, to: RangeInclusive<i64>) {
        let mut slots = vec![0; (to.end() - to.start()) as usize + 1];
        if !self.is_empty() {
            slots[(self.first - to.start()) as usize..][..self.slots.len()]
                .copy_from_slice(&self.slots);
        }
        (self.first, self.slots) = (*to.start(), slots);
    }

    /// The slot of a word that is covered, unless it is blank.
    #[inline(always)]
    pub fn slot(&mut self, word: &Word) -> Option<&mut u32> {
        self.slots.get_mut(word.int()?.wrapping_sub(self.first) as usize)
    }
}
