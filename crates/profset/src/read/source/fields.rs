//! Where the fields of delimited text end, found 64 bytes at a time.
//!
//! The `csv` crate alone takes longer than Polars' whole read, and `simd-csv` joins rows at a stray
//! inch mark. The tests hold this to `csv`.

use wide::u8x16;

/// The ends of the fields of some text.
#[derive(Default)]
pub(crate) struct Fields {
    /// The place of the separator or line feed after each field.
    pub ends: Vec<u32>,
    /// For each row, how many fields there are up to its end.
    pub rows: Vec<u32>,
    /// The places of the second halves of doubled quotes.
    pub doubled: Vec<u32>,
    /// Whether the text ends inside quotes.
    pub unclosed: bool,
}

/// Splits `text`. A quote opens a field only at its start, spaces aside; elsewhere it is a letter.
pub(crate) fn split(text: &[u8], separator: u8) -> Fields {
    let mut fields = Fields { ends: Vec::with_capacity(text.len() / 4), ..Fields::default() };
    let (blocks, rest) = text.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    // The state after the previous block: all ones inside quotes, and its last byte's kind.
    let (mut inside_before, mut after_end, mut after_quote) = (0u64, 1u64, 0u64);
    for (base, block) in (0u32..).step_by(64).zip(blocks.iter().chain([&last])) {
        let feeds = places(block, b'\n');
        let breaks = places(block, separator) | feeds;
        let mut quotes = places(block, b'"');
        let mut inside = inside_before;
        if quotes != 0 {
            let mut may_open = breaks << 1 | after_end;
            loop {
                inside = running_parity(quotes) ^ inside_before;
                let odd = quotes & inside & !(may_open | quotes << 1 | after_quote);
                if odd == 0 {
                    break;
                }
                let (bit, at) = (odd & odd.wrapping_neg(), base + odd.trailing_zeros());
                match text[..at as usize].iter().rfind(|&&byte| byte != b' ') {
                    Some(&before) if before != separator && before != b'\n' => quotes ^= bit,
                    _ => may_open |= bit,
                }
            }
            let doubled = quotes & inside & (quotes << 1 | after_quote);
            fields.doubled.extend(ones(doubled).map(|bit| base + bit));
        }
        let ends = breaks & !inside;
        let before = fields.ends.len() as u32;
        let through = |bit: u32| before + (ends << (63 - bit)).count_ones();
        fields.rows.extend(ones(feeds & !inside).map(through));
        fields.ends.extend(ones(ends).map(|bit| base + bit));
        (inside_before, after_end) = ((inside as i64 >> 63) as u64, breaks >> 63);
        after_quote = quotes >> 63;
    }
    fields.unclosed = inside_before != 0;
    fields
}

/// The length of the whole rows at the start of `text`, if there are any.
pub(crate) fn last_row_end(text: &[u8], separator: Option<u8>) -> Option<usize> {
    let end = memchr::memrchr(b'\n', text)? + 1;
    match separator {
        Some(separator) if memchr::memchr_iter(b'"', &text[..end]).count() % 2 == 1 => {
            let fields = split(&text[..end], separator);
            fields.rows.last().map(|&count| fields.ends[count as usize - 1] as usize + 1)
        }
        _ => Some(end),
    }
}

/// A bit for each place of `byte`.
#[inline(always)]
fn places(block: &[u8; 64], byte: u8) -> u64 {
    let (lanes, wanted) = (block.as_chunks::<16>().0, u8x16::splat(byte));
    let bits = |lane: usize| u64::from(u8x16::from_array(lanes[lane]).simd_eq(wanted).to_bitmask());
    bits(0) | bits(1) << 16 | bits(2) << 32 | bits(3) << 48
}

/// Each bit becomes the parity of the bits up to it.
#[inline(always)]
fn running_parity(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(bits, |bits, shift| bits ^ bits << shift)
}

#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    (0..bits.count_ones()).map(move |_| {
        let lowest = bits.trailing_zeros();
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
