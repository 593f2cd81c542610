//! Numbers for the distinct combinations of some cells.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use profset_core::Lists;

use super::Cell;

/// Never a byte of UTF-8.
const TEXT_END: u8 = 0xff;

/// Distinct tuples of cells, numbered as they first come.
#[derive(Default)]
pub(crate) struct Tuples {
    keys: Lists<u8>,
    /// Each tuple's number, and enough of its hash to grow without reading the keys.
    table: HashTable<(u32, u32)>,
    hasher: RandomState,
    key: Vec<u8>,
    uses: Vec<u64>,
}

impl Tuples {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// The number of a tuple, which is `len()` before the call if it is new.
    #[inline]
    pub fn number<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) -> u32 {
        let key = &mut self.key;
        key.clear();
        for cell in cells {
            let (tag, bits) = match cell {
                Cell::Blank => {
                    key.push(TEXT_END);
                    continue;
                }
                Cell::Text(text) => {
                    key.extend_from_slice(text);
                    key.push(TEXT_END);
                    continue;
                }
                Cell::Int(number) => (0xfe, number),
                Cell::Float(number) => (0xfd, number.to_bits() as i64),
                Cell::Time(time) => (0xfc, time),
            };
            let mut bytes = [tag; 9];
            bytes[1..].copy_from_slice(&bits.to_le_bytes());
            key.extend_from_slice(&bytes);
        }
        self.number_of_key()
    }

    /// As [`number`](Self::number), and counts a use of the tuple.
    #[inline]
    pub fn count<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) -> u32 {
        let number = self.number(cells);
        self.add_uses(number, 1);
        number
    }

    #[inline]
    fn add_uses(&mut self, number: u32, uses: u64) {
        match self.uses.get_mut(number as usize) {
            Some(known) => *known += uses,
            None => self.uses.push(uses),
        }
    }

    /// How often a tuple was [counted](Self::count).
    pub fn uses(&self, number: u32) -> u64 {
        self.uses[number as usize]
    }

    /// Adds the counted tuples of `other`, and returns their numbers here.
    pub fn absorb(&mut self, other: &Self) -> Vec<u32> {
        let absorb = |(key, &uses): (&[u8], _)| {
            key.clone_into(&mut self.key);
            let number = self.number_of_key();
            self.add_uses(number, uses);
            number
        };
        other.keys.iter().zip(&other.uses).map(absorb).collect()
    }

    #[inline]
    fn number_of_key(&mut self) -> u32 {
        let Self { keys, table, hasher, key, .. } = self;
        let hash = hasher.hash_one(&key[..]) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_same =
            |&(number, known): &(u32, u32)| known == hash && keys[number as usize] == **key;
        match table.entry(spread(hash), is_same, |&(_, hash)| spread(hash)) {
            Entry::Occupied(known) => known.get().0,
            Entry::Vacant(free) => {
                free.insert((keys.len() as u32, hash));
                keys.push(key.iter().copied());
                keys.len() as u32 - 1
            }
        }
    }

    /// The cells of a tuple.
    pub fn get(&self, number: u32) -> impl Iterator<Item = Cell<'_>> + Clone {
        let mut key = &self.keys[number as usize];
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
