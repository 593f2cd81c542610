//! Parquet's runs of repeated or bit-packed numbers: dictionary codes, and which rows are null.

use bytes::{Buf, Bytes};
use multiversion::multiversion;

/// Numbers are packed in groups of this many.
const GROUP: usize = 8;
/// A run of up to this many is written without a loop, and its excess is written over later.
const SLACK: usize = 32;

pub(super) struct Hybrid {
    bytes: Bytes,
    width: usize,
    /// The numbers left in the current run, and the one that they repeat unless they are packed.
    run: (usize, Option<u32>),
    /// What the last read left of a group.
    spare: Vec<u32>,
}

impl Hybrid {
    /// Numbers of `width` bits, which is at most 32.
    pub fn new(bytes: Bytes, width: u8) -> Option<Self> {
        (width <= 32).then(|| Self { bytes, width: width.into(), run: (0, None), spare: vec![] })
    }

    /// An empty list that `count` numbers can be read into without a move.
    pub fn room(count: usize) -> Vec<u32> {
        Vec::with_capacity(count + SLACK)
    }

    /// Whether the first run has `count` ones or more.
    pub fn starts_with_ones(&self, count: usize) -> bool {
        matches!(next_run(&mut &self.bytes[..], self.width), Some((len, Some(1))) if len >= count)
    }

    /// Adds the next `count` numbers to `to`, unless the bytes end too soon.
    pub fn read(&mut self, count: usize, to: &mut Vec<u32>) -> Option<()> {
        let end = to.len() + count;
        to.append(&mut self.spare);
        let start = to.len();
        to.resize(end + SLACK, 0);
        let mut rest = &self.bytes[..];
        let filled = start + decode(&mut rest, self.width, &mut self.run, &mut to[start..])?;
        self.bytes.advance(self.bytes.len() - rest.len());
        self.spare.extend_from_slice(&to[end..filled]);
        to.truncate(end);
        Some(())
    }
}

/// Fills `to` up to its slack, or to the end of a group past that, and says how far.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn decode(
    bytes: &mut &[u8],
    width: usize,
    run: &mut (usize, Option<u32>),
    to: &mut [u32],
) -> Option<usize> {
    let (end, mut filled, width) = (to.len().saturating_sub(SLACK), 0, width.min(32));
    let (mut rest, (mut left, mut repeated)) = (*bytes, *run);
    while filled < end {
        if left == 0 {
            (left, repeated) = next_run(&mut rest, width)?;
        }
        let mut len = left.min(end - filled);
        if let Some(number) = repeated {
            to[filled..filled + SLACK].fill(number);
            if len > SLACK {
                to[filled..filled + len].fill(number);
            }
        } else {
            len = len.next_multiple_of(GROUP);
            for group in to[filled..filled + len].as_chunks_mut().0 {
                match rest.first_chunk() {
                    Some(window) => unpack(window, width, group),
                    None => unpack(&padded(rest, width)?, width, group),
                }
                rest = &rest[width.min(rest.len())..];
            }
        }
        (filled, left) = (filled + len, left - len);
    }
    (*bytes, *run) = (rest, (left, repeated));
    Some(filled)
}

#[inline(always)]
fn next_run(bytes: &mut &[u8], width: usize) -> Option<(usize, Option<u32>)> {
    let mut header = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte = *bytes.split_off_first()?;
        header |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
    }
    if header & 1 == 1 {
        return Some(((header >> 1).checked_mul(GROUP)?, None));
    }
    let number = match bytes.first_chunk() {
        Some(&four) => u32::from_le_bytes(four),
        None => u32::from_le_bytes(padded(bytes, width)?),
    };
    *bytes = bytes.get(width.div_ceil(8)..)?;
    Some((header >> 1, Some(number & ((1u64 << width) - 1) as u32)))
}

#[inline(always)]
fn unpack(window: &[u8; 40], width: usize, group: &mut [u32; GROUP]) {
    for (place, number) in group.iter_mut().enumerate() {
        let bit = place * width;
        let bytes = window[bit / 8 % 32..].first_chunk().copied().unwrap_or_default();
        *number = (u64::from_le_bytes(bytes) >> (bit % 8) & ((1 << width) - 1)) as u32;
    }
}

/// The last bytes of a page and then zeros. Some writers cut the last group short.
#[cold]
fn padded<const N: usize>(rest: &[u8], width: usize) -> Option<[u8; N]> {
    let window = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
    (width == 0 || !rest.is_empty()).then_some(window)
}
