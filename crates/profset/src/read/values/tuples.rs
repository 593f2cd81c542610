//! Numbers for the distinct combinations of some cells.

use super::{Cell, Dictionary};

/// Never a byte of UTF-8.
const TEXT_END: u8 = 0xff;

/// Distinct tuples of cells, numbered as they first come.
#[derive(Default)]
pub(crate) struct Tuples {
    /// The cells of each, end to end.
    keys: Dictionary,
    uses: Vec<u64>,
    key: Vec<u8>,
}

impl Tuples {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Counts a use of a tuple of one or more cells, and gives its number.
    pub fn count<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) -> u32 {
        let mut key = std::mem::take(&mut self.key);
        key.clear();
        for cell in cells {
            let (tag, bits) = match cell {
                Cell::Int(number) => (0xfe, Some(number)),
                Cell::Float(number) => (0xfd, Some(number.to_bits() as i64)),
                Cell::Time(time) => (0xfc, Some(time)),
                Cell::Blank => (TEXT_END, None),
                Cell::Text(text) => {
                    key.extend_from_slice(text);
                    (TEXT_END, None)
                }
            };
            key.push(tag);
            bits.inspect(|bits| key.extend(bits.to_le_bytes()));
        }
        let number = self.add(Cell::Text(&key), 1);
        self.key = key;
        number
    }

    fn add(&mut self, key: Cell<'_>, uses: u64) -> u32 {
        let number = self.keys.number(key);
        self.uses.resize(self.keys.len(), 0);
        self.uses[number as usize] += uses;
        number
    }

    /// How often a tuple was [counted](Self::count).
    pub fn uses(&self, number: u32) -> u64 {
        self.uses[number as usize]
    }

    /// Adds the tuples of `other`.
    pub fn absorb(&mut self, other: &Self) {
        (0..).zip(&other.uses).for_each(|(at, &uses)| _ = self.add(other.keys.get(at), uses));
    }

    /// The cells of a tuple.
    pub fn get(&self, number: u32) -> impl Iterator<Item = Cell<'_>> + Clone {
        let mut key = if let Cell::Text(key) = self.keys.get(number) { key } else { &[] };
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
    (0..200).for_each(|row| assert_eq!(all.count(tuple(row % 40)), row as u32 % 40));
    assert_eq!([39, 3].map(|len| more.count(tuple(len))), [0, 1]);
    all.absorb(&more);
    assert_eq!([all.uses(2), all.uses(3)], [5, 6]);
    (0..40).for_each(|len| assert_eq!(Vec::from_iter(all.get(len as u32)), tuple(len)));
}
