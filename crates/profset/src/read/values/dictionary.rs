//! Numbers for the distinct cells of a column.

use std::hash::BuildHasher;

use foldhash::quality::RandomState;

use super::bits::places_where;
use super::span::Span;
use super::{Cell, Word, Words};

/// The number of a blank cell.
pub(crate) const BLANK: u32 = u32::MAX;

/// Gives each of `old` its new number. A blank stays one.
pub(crate) fn renumber(old: &mut [u32], numbers: &[u32]) {
    old.iter_mut().for_each(|old| *old = numbers.get(*old as usize).copied().unwrap_or(BLANK));
}

/// Distinct cells, numbered as they first come.
///
/// It is a table of its own because a library's cannot be asked for many keys at once, and one key
/// at a time waits for each cache miss in turn.
pub(crate) struct Dictionary {
    /// A blank, and then the word of each number.
    words: Vec<Word>,
    text: Vec<u8>,
    /// Zero, or a place in `words` with bits of its hash above it. There are none for as long as
    /// the words ascend, as the ids of receipts often do, or as long as `span` takes them.
    slots: Vec<u32>,
    hasher: RandomState,
    span: Span,
}

impl Default for Dictionary {
    fn default() -> Self {
        Self::for_rows(0)
    }
}

impl Dictionary {
    /// One for a column of so many rows, which may spend four bytes on each to be faster.
    pub fn for_rows(rows: usize) -> Self {
        let (text, slots, hasher) = Default::default();
        Self { words: vec![Word::BLANK], text, slots, hasher, span: Span::up_to(rows) }
    }

    pub fn len(&self) -> usize {
        self.words.len() - 1
    }

    #[inline]
    pub fn get(&self, number: u32) -> Cell<'_> {
        self.words[number.wrapping_add(1) as usize].cell(&self.text)
    }

    /// The number of a cell, which is `len()` before the call if it is new.
    #[inline]
    pub fn number(&mut self, cell: Cell<'_>) -> u32 {
        let text = if let Cell::Text(text) = cell { text } else { &[] };
        let word = Word::of(cell, text);
        self.reserve(1);
        self.find_or_add(word, self.hash(&word), text)
    }

    /// [`number`](Self::number) for many cells, several times faster.
    pub fn number_all(&mut self, cells: &Words<'_>) -> Vec<u32> {
        self.number_words(&cells.words, &cells.text)
    }

    /// Adds the cells of `other`, and gives their numbers here.
    pub fn absorb(&mut self, other: Self) -> Vec<u32> {
        let words: Vec<_> = other.words.into_iter().map(Word::reopened).collect();
        self.number_words(&words[1..], &other.text)
    }

    fn number_words(&mut self, words: &[Word], text: &[u8]) -> Vec<u32> {
        const BATCH: usize = 1024;
        let mut numbers = vec![BLANK; words.len()];
        let mut done = 0;
        if self.slots.is_empty() {
            done = if self.span.is_empty() { self.append(words, &mut numbers) } else { 0 };
            if done == words.len()
                || self.number_directly(&words[done..], &mut numbers[done..]).is_some()
            {
                return numbers;
            }
        }
        self.reserve(words.len().saturating_sub(self.len()));
        for (words, numbers) in words[done..].chunks(BATCH).zip(numbers[done..].chunks_mut(BATCH)) {
            self.reserve(words.len());
            // Most words are in their first slot, so all are tried there before any is searched for.
            let (slots, known, mask) = (&self.slots[..], &self.words[..], self.slots.len() - 1);
            let hashes: Vec<_> = words.iter().map(|word| self.hash(word)).collect();
            for (number, &hash) in numbers.iter_mut().zip(&hashes) {
                let place = slots[hash as usize & mask] ^ tag(hash, mask);
                *number = std::hint::select_unpredictable(place as usize <= mask, place, 0)
                    .wrapping_sub(1);
            }
            let differs =
                |(word, number): (&Word, &u32)| known[number.wrapping_add(1) as usize] != *word;
            for at in places_where(words.iter().zip(&*numbers).map(differs)) {
                let at = at as usize;
                numbers[at] = self.find_or_add(words[at], hashes[at], text);
            }
        }
        numbers
    }

    /// Numbers words up to the first that is below the last known, and says how many those are.
    fn append(&mut self, words: &[Word], numbers: &mut [u32]) -> usize {
        let mut last = self.words[self.len()].rank();
        for (at, (word, number)) in words.iter().zip(numbers).enumerate() {
            match word.rank() {
                0 => continue,
                rank if rank < last || word.is_long() => return at,
                rank if rank > last => {
                    last = rank;
                    self.words.push(*word);
                }
                _ => {}
            }
            *number = self.len() as u32 - 1;
        }
        words.len()
    }

    /// Numbers words by their slots in the span, if it takes them and all that are known.
    fn number_directly(&mut self, words: &[Word], numbers: &mut [u32]) -> Option<()> {
        let Self { span, words: known, .. } = self;
        if span.is_empty() {
            span.cover(known)?;
            (0..)
                .zip(&*known)
                .for_each(|(place, word)| span.slot(word).into_iter().for_each(|it| *it = place));
        }
        span.cover(words)?;
        for (number, word) in numbers.iter_mut().zip(words) {
            *number = span.slot(word).map_or(0, |place| *place).wrapping_sub(1);
        }
        for at in places_where(numbers.iter().map(|&number| number == BLANK)) {
            let word = &words[at as usize];
            let Some(place) = span.slot(word) else { continue };
            if *place == 0 {
                *place = known.len() as u32;
                known.push(*word);
            }
            numbers[at as usize] = *place - 1;
        }
        Some(())
    }

    #[inline(always)]
    fn hash(&self, word: &Word) -> u64 {
        self.hasher.hash_one(word.print())
    }

    #[inline(always)]
    fn find_or_add(&mut self, word: Word, hash: u64, text: &[u8]) -> u32 {
        if word.print() == (0, 0) {
            return BLANK;
        }
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        while self.slots[at] != 0 {
            let place = self.slots[at] ^ tag(hash, mask);
            if let Some(known) = self.words.get(place as usize)
                && known.print() == word.print()
                && (!word.is_long() || known.long(&self.text) == word.long(text))
            {
                return place - 1;
            }
            at = (at + 1) & mask;
        }
        self.slots[at] = tag(hash, mask) | self.words.len() as u32;
        self.words.push(word.moved(text, &mut self.text));
        self.len() as u32 - 1
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        if (self.words.len() + more) * 2 > self.slots.len() {
            self.grow(self.words.len() + more);
        }
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        // Room to spare costs a small table little, and saves it collisions and moves.
        let room = if len < 1 << 17 { len * 5 } else { len * 2 };
        (self.slots, self.span) = Default::default();
        self.slots = vec![0; room.next_power_of_two()];
        let mask = self.slots.len() - 1;
        for (place, word) in (0..).zip(&self.words).skip(1) {
            let hash = self.hash(word);
            let mut at = hash as usize & mask;
            while self.slots[at] != 0 {
                at = (at + 1) & mask;
            }
            self.slots[at] = tag(hash, mask) | place;
        }
    }
}

/// The bits of a hash that a slot has room for.
#[inline(always)]
fn tag(hash: u64, mask: usize) -> u32 {
    (hash >> 32) as u32 & !(mask as u32)
}

#[test]
fn cells_are_numbered_as_they_first_come() {
    let text: Vec<u8> = (0..60).map(|at| b'a' + at % 7).collect();
    let mixed = (0..3000).map(|at: usize| match at % 5 {
        0 => Cell::Blank,
        1 => Cell::Int(at as i64 % 700 - 9),
        2 => Cell::Time(at as i64 % 11),
        _ => Cell::Text(&text[at % 13..][..1 + at % 41]),
    });
    let close = (0..2000)
        .map(|at| if at % 9 == 0 { Cell::Blank } else { Cell::Int(at * 7 % (at + 5) - at / 2) });
    let cells: Vec<_> = (0..900).map(|at| Cell::Int(at / 2)).chain(close).chain(mixed).collect();
    let mut distinct = vec![Cell::Blank];
    let expected = cells.iter().map(|cell| {
        distinct.extend(Some(*cell).filter(|cell| !distinct.contains(cell)));
        (distinct.iter().position(|it| it == cell).unwrap() as u32).wrapping_sub(1)
    });
    let expected: Vec<_> = expected.collect();

    let (mut many, mut single) = (Dictionary::for_rows(9000), Dictionary::default());
    let words = |cells: &[Cell]| {
        let words = cells.iter().map(|&cell| Word::of(cell, &text)).collect();
        Words { words, text: text[..].into() }.into_owned()
    };
    let numbers: Vec<_> = cells.chunks(501).flat_map(|it| many.number_all(&words(it))).collect();
    assert_eq!(numbers, expected);
    assert_eq!(Vec::from_iter(cells.iter().map(|&cell| single.number(cell))), expected);
    assert_eq!(Vec::from_iter(numbers.iter().map(|&number| many.get(number))), cells);
    assert_eq!(many.absorb(single), Vec::from_iter(0..distinct.len() as u32 - 1));
}
