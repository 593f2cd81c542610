//! Where the fields of delimited text end, found 64 bytes at a time.
//!
//! The `csv` crate alone takes longer than Polars' whole read, and `simd-csv` joins rows at a stray
//! inch mark. The tests hold this to `csv`.

use multiversion::multiversion;

use crate::read::values::bits::{add_ones, blocks, places};

/// The ends of the fields of some text.
pub(crate) struct Fields {
    /// `u32::MAX`, and then the place of the separator or line feed after each field.
    pub ends: Vec<u32>,
    /// Zero, and then for each row how many fields there are up to its end.
    pub rows: Vec<u32>,
    /// The places of the second halves of doubled quotes.
    pub doubled: Vec<u32>,
    /// Whether the text ends inside quotes.
    pub unclosed: bool,
    /// Whether any field holds a line feed.
    pub spans_lines: bool,
}

/// Splits `text`. A quote opens a field only at its start, spaces aside; elsewhere it is a letter.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
pub(crate) fn split(text: &[u8], separator: u8) -> Fields {
    let (mut all_ends, mut rows) =
        (Vec::with_capacity(text.len() / 3), Vec::with_capacity(text.len() / 32));
    all_ends.push(u32::MAX);
    rows.push(0);
    let (mut all_doubled, mut inner_feeds) = (Vec::new(), 0);
    let (blocks, last) = blocks(text);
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
            if doubled != 0 {
                add_ones::<1>(&mut all_doubled, doubled, |bit| base + bit);
            }
        }
        let ends = breaks & !inside;
        inner_feeds |= feeds & inside;
        let before = all_ends.len() as u32 - 1;
        let through = |bit: u32| before + ends.wrapping_shl(63u32.wrapping_sub(bit)).count_ones();
        add_ones::<2>(&mut rows, feeds & !inside, through);
        add_ones::<12>(&mut all_ends, ends, |bit| base + bit);
        (inside_before, after_end) = ((inside as i64 >> 63) as u64, breaks >> 63);
        after_quote = quotes >> 63;
    }
    let (unclosed, spans_lines) = (inside_before != 0, inner_feeds != 0);
    Fields { ends: all_ends, rows, doubled: all_doubled, unclosed, spans_lines }
}

/// The length of the whole rows at the start of `text`, if there are any.
pub(crate) fn last_row_end(text: &[u8], separator: Option<u8>) -> Option<usize> {
    let end = memchr::memrchr(b'\n', text)? + 1;
    match separator {
        Some(separator) if may_end_in_quotes(&text[..end], separator) => {
            let fields = split(&text[..end], separator);
            fields.rows[1..].last().map(|&count| fields.ends[count as usize] as usize + 1)
        }
        _ => Some(end),
    }
}

/// An inch mark evens out the count of quotes, so the last one must also look like a closing one.
fn may_end_in_quotes(lines: &[u8], separator: u8) -> bool {
    let Some(last) = memchr::memrchr(b'"', lines) else { return false };
    let is_break = |byte: &u8| [separator, b'\r', b'\n'].contains(byte);
    !is_break(&lines[last + 1])
        || lines[..last].last().is_none_or(is_break)
        || memchr::memchr_iter(b'"', lines).count() % 2 == 1
}

/// Each bit becomes the parity of the bits up to it.
#[inline(always)]
fn running_parity(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(bits, |bits, shift| bits ^ bits << shift)
}
