//! Finding the places of bytes 64 at a time.

use multiversion::multiversion;
use wide::u8x16;

/// The places of the tests that hold.
///
/// No branch and no address here depends on a test. So where the tests look things up all over
/// memory, their cache misses overlap, and the caller finds the few that it acts on in cache.
#[inline(always)]
pub(crate) fn places_where(tests: impl Iterator<Item = bool>) -> Vec<u32> {
    places_of_ones(&tests.map(u8::from).collect::<Vec<_>>())
}

/// The places of the bytes that are one.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub(crate) fn places_of_ones(flags: &[u8]) -> Vec<u32> {
    let (mut all, (blocks, last)) = (Vec::with_capacity(flags.len() + 8), blocks(flags));
    for (base, block) in (0u32..).step_by(64).zip(blocks.iter().chain([&last])) {
        add_ones::<8>(&mut all, places(block, 1), |bit| base + bit);
    }
    all
}

/// The whole blocks of some bytes, and the rest with zeros after it.
#[inline(always)]
pub(crate) fn blocks(bytes: &[u8]) -> (&[[u8; 64]], [u8; 64]) {
    let ((blocks, rest), mut last) = (bytes.as_chunks(), [0; 64]);
    last[..rest.len()].copy_from_slice(rest);
    (blocks, last)
}

/// A bit for each place of `byte`.
#[inline(always)]
pub(crate) fn places(block: &[u8; 64], byte: u8) -> u64 {
    let (lanes, wanted) = (block.as_chunks::<16>().0, u8x16::splat(byte));
    let bits = |lane: usize| u64::from(u8x16::from_array(lanes[lane]).simd_eq(wanted).to_bitmask());
    bits(0) | bits(1) << 16 | bits(2) << 32 | bits(3) << 48
}

/// Adds a value for each bit that is set. They are written `N` at a time and the excess is cut off,
/// because a loop over just these bits ends where no processor expects it.
#[inline(always)]
pub(crate) fn add_ones<const N: usize>(
    to: &mut Vec<u32>,
    mut bits: u64,
    value: impl Fn(u32) -> u32,
) {
    let len = to.len() + bits.count_ones() as usize;
    loop {
        to.extend((0..N).map(|_| {
            let lowest = bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
            value(lowest)
        }));
        if bits == 0 {
            return to.truncate(len);
        }
    }
}
