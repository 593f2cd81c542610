//! Numbers for the distinct combinations of some cells.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::Cell;

/// Never a byte of UTF-8.
const TEXT_END: u8 = 0xff;

/// A key of fewer bytes than this lies in its entry, so that finding it takes one cache miss.
const INLINE: usize = 24;

/// Keys are packed this many at a time before any is looked up. Reading a key straight after
/// writing it would stall, and keep the lookups' cache misses from overlapping.
const BATCH: usize = 64;

/// Distinct tuples of cells, numbered as they first come.
#[derive(Default)]
pub(crate) struct Tuples {
    table: HashTable<u32>,
    entries: Vec<Entry>,
    long_keys: Vec<u8>,
    hasher: RandomState,
    packed: Packed,
}

struct Entry {
    /// The key and its length in the last byte, or where it lies among the long keys and zero.
    key: [[u8; 8]; INLINE / 8],
    hash: u32,
    uses: u32,
}

impl Entry {
    #[inline(always)]
    fn word(&self, place: usize) -> u64 {
        u64::from_le_bytes(self.key[place])
    }

    #[inline(always)]
    fn key<'a>(&'a self, long_keys: &'a [u8]) -> &'a [u8] {
        let (start, end) = (self.word(0) as usize, self.word(1) as usize);
        match self.key.as_flattened() {
            [.., 0] => &long_keys[start..end],
            inline => &inline[..inline[INLINE - 1].into()],
        }
    }
}

/// Keys end to end, with room for a read of [`INLINE`] bytes after the last.
#[derive(Default)]
struct Packed(Vec<u8>);

impl Packed {
    /// Writes a key at `at`, and returns its end.
    #[inline(always)]
    fn put<'a>(&mut self, mut at: usize, cells: impl IntoIterator<Item = Cell<'a>>) -> usize {
        for cell in cells {
            let text = if let Cell::Text(text) = cell { text } else { &[] };
            if self.0.len() < at + text.len() + 2 * INLINE {
                self.0.resize(2 * (at + text.len() + INLINE), 0);
            }
            let to = &mut self.0[at..];
            let (tag, bits) = match cell {
                Cell::Int(number) => (0xfe, number),
                Cell::Float(number) => (0xfd, number.to_bits() as i64),
                Cell::Time(time) => (0xfc, time),
                Cell::Blank | Cell::Text(_) => {
                    copy_text(text, to);
                    to[text.len()] = TEXT_END;
                    at += text.len() + 1;
                    continue;
                }
            };
            to[0] = tag;
            to[1..9].copy_from_slice(&bits.to_le_bytes());
            at += 9;
        }
        at
    }
}

/// Ids are short, and two overlapping moves copy one faster than a call does.
#[inline(always)]
fn copy_text(text: &[u8], to: &mut [u8]) {
    #[inline(always)]
    fn both_ends<const N: usize>(text: &[u8], to: &mut [u8]) {
        to[..N].copy_from_slice(&text[..N]);
        to[text.len() - N..text.len()].copy_from_slice(&text[text.len() - N..]);
    }
    match text.len() {
        0 => {}
        4..8 => both_ends::<4>(text, to),
        8..=16 => both_ends::<8>(text, to),
        len => to[..len].copy_from_slice(text),
    }
}

impl Tuples {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The number of a tuple of one or more cells, which is `len()` before the call if it is new.
    #[inline]
    pub fn number<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) -> u32 {
        let end = self.packed.put(0, cells);
        self.number_of_packed(0, end, 0)
    }

    /// As [`number`](Self::number), and counts a use of the tuple.
    #[inline]
    pub fn count<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) -> u32 {
        let end = self.packed.put(0, cells);
        self.number_of_packed(0, end, 1)
    }

    /// [`count`](Self::count) for many tuples, several times faster.
    #[inline(always)]
    pub fn count_all<'a, C: IntoIterator<Item = Cell<'a>>>(
        &mut self,
        mut tuples: impl Iterator<Item = C>,
    ) -> Vec<u32> {
        let mut numbers = Vec::with_capacity(tuples.size_hint().1.unwrap_or(0));
        loop {
            let (mut ends, mut len) = ([0; BATCH + 1], 0);
            for cells in tuples.by_ref().take(BATCH) {
                ends[len + 1] = self.packed.put(ends[len], cells);
                len += 1;
            }
            self.count_packed(&ends[..=len], &mut numbers);
            if len < BATCH {
                return numbers;
            }
        }
    }

    fn count_packed(&mut self, ends: &[usize], numbers: &mut Vec<u32>) {
        for key in ends.windows(2) {
            numbers.push(self.find_or_add(key[0], key[1], 1));
        }
    }

    /// How often a tuple was [counted](Self::count).
    pub fn uses(&self, number: u32) -> u64 {
        self.entries[number as usize].uses.into()
    }

    /// Adds the counted tuples of `other`, and returns their numbers here.
    pub fn absorb(&mut self, other: &Self) -> Vec<u32> {
        let absorb = |entry: &Entry| {
            let key = entry.key(&other.long_keys);
            self.packed.0.resize(self.packed.0.len().max(key.len() + INLINE), 0);
            self.packed.0[..key.len()].copy_from_slice(key);
            self.number_of_packed(0, key.len(), entry.uses)
        };
        other.entries.iter().map(absorb).collect()
    }

    #[inline(never)]
    fn number_of_packed(&mut self, start: usize, end: usize, uses: u32) -> u32 {
        self.find_or_add(start, end, uses)
    }

    #[inline(always)]
    fn find_or_add(&mut self, start: usize, end: usize, uses: u32) -> u32 {
        let Self { table, entries, long_keys, hasher, packed } = self;
        let (key, len) = (&packed.0[start..end], end - start);
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let (words, hash, known);
        if len < INLINE {
            let (bytes, _) = packed.0[start..start + INLINE].as_chunks::<8>();
            let kept =
                |word: usize| u64::MAX.unbounded_shr(8 * (8 * word + 8).saturating_sub(len) as u32);
            let word = |place: usize| u64::from_le_bytes(bytes[place]) & kept(place);
            words = [word(0), word(1), word(2) | (len as u64) << 56];
            hash = hasher.hash_one((words[0], words[1], words[2])) as u32;
            let is_same = |&number: &u32| {
                let entry = &entries[number as usize];
                (entry.word(0) == words[0])
                    & (entry.word(1) == words[1])
                    & (entry.word(2) == words[2])
            };
            known = table.find(spread(hash), is_same).copied();
        } else {
            hash = hasher.hash_one(key) as u32;
            known = table
                .find(spread(hash), |&number| entries[number as usize].key(long_keys) == key)
                .copied();
            words = [long_keys.len() as u64, (long_keys.len() + len) as u64, 0];
            long_keys.extend_from_slice(if known.is_none() { key } else { &[] });
        }
        let number = known.unwrap_or_else(|| {
            let number = entries.len() as u32;
            entries.push(Entry { key: words.map(u64::to_le_bytes), hash, uses: 0 });
            table
                .insert_unique(spread(hash), number, |&other| spread(entries[other as usize].hash));
            number
        });
        let total = &mut entries[number as usize].uses;
        *total = total.saturating_add(uses);
        number
    }

    /// The cells of a tuple.
    pub fn get(&self, number: u32) -> impl Iterator<Item = Cell<'_>> + Clone {
        let mut key = self.entries[number as usize].key(&self.long_keys);
        std::iter::from_fn(move || {
            let (&tag, rest) = key.split_first()?;
            if !(0xfc..TEXT_END).contains(&tag) {
                let (text, rest) = key.split_at(key.iter().position(|&byte| byte == TEXT_END)?);
                key = &rest[1..];
                return Some(if text.is_empty() { Cell::Blank } else { Cell::Text(text) });
            }
            let (&bytes, rest) = rest.split_first_chunk()?;
            key = rest;
            Some(match (tag, i64::from_le_bytes(bytes)) {
                (0xfe, number) => Cell::Int(number),
                (0xfd, bits) => Cell::Float(f64::from_bits(bits as u64)),
                (_, time) => Cell::Time(time),
            })
        })
    }

    /// The first cell of a tuple.
    pub fn first(&self, number: u32) -> Cell<'_> {
        self.get(number).next().unwrap_or_default()
    }
}

#[test]
fn tuples_of_any_length_come_back_as_they_went_in() {
    let text = [b'x'; 40];
    let tuple = |len: usize| [Cell::Text(&text[..=len]), Cell::Blank, Cell::Int(len as i64 % 2)];
    let (mut all, mut more) = (Tuples::default(), Tuples::default());
    let lens = || (0..200).map(|row| row % 40);
    assert_eq!(all.count_all(lens().map(tuple)), Vec::from_iter(lens().map(|len| len as u32)));
    assert_eq!([39, 3].map(|len| more.count(tuple(len))), [0, 1]);
    assert_eq!(all.absorb(&more), [39, 3]);
    assert_eq!([all.uses(2), all.uses(3)], [5, 6]);
    (0..40).for_each(|len| assert_eq!(Vec::from_iter(all.get(len as u32)), tuple(len)));
}
