//! The layout for few or dense baskets: one bit for each basket and item, where a count is an AND
//! and a population count.

use multiversion::multiversion;

use super::Kind;
use super::projection::{Column, END, Projection};
use super::walk::{Flow, Walk};

/// Bitsets longer than this many words are padded to a multiple of it, for whole vectors.
const VECTOR: usize = 4;

#[derive(Default)]
pub(super) struct Room {
    bits: Vec<u64>,
    levels: Vec<Level>,
}

/// One node on the way down.
#[derive(Default)]
struct Level {
    baskets: Vec<u64>,
    /// The passed items, where they are watched, then the candidates, rarest first.
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    column: u32,
    count: u32,
}

/// The bitsets of the node where this layout took over. They are never rewritten, so they stay in
/// the cache. `WORDS` is their length, or 0 where that is known only at run time.
struct Matrix<'a, const WORDS: usize> {
    bits: &'a [u64],
    words: usize,
    columns: &'a [Column],
}

impl<const WORDS: usize> Matrix<'_, WORDS> {
    #[inline(always)]
    fn words(&self) -> usize {
        if WORDS == 0 { self.words } else { WORDS }
    }

    #[inline(always)]
    fn bits(&self, entry: Entry) -> &[u64] {
        &self.bits[(entry.column as usize + 1) * self.words()..][..self.words()]
    }
}

/// Searches below the node that `projection` holds, which has `count` baskets.
pub(super) fn search(
    projection: &mut Projection,
    count: u32,
    walk: &mut Walk<'_>,
    room: &mut Room,
) -> Flow {
    let words = match (count as usize).div_ceil(64) {
        words @ ..=2 => words,
        words => words.next_multiple_of(VECTOR),
    };
    room.bits.clear();
    room.bits.resize((projection.columns.len() + 1) * words, 0);
    projection.renumber(|projection, renumbered| {
        // Dropped items land in the first bitset, which nothing reads.
        let mut row = 0;
        for &old in projection.cells() {
            room.bits[renumbered[old as usize] as usize * words + row / 64] |= 1 << (row % 64);
            row += usize::from(old == END);
        }
    });

    let (columns, candidates) = (&projection.columns[..], projection.candidates);
    let depth = candidates.min(count as usize) + 2;
    if room.levels.len() < depth {
        room.levels.resize_with(depth, Level::default);
    }
    let (top, below) = room.levels.split_at_mut(1);
    let Level { baskets, entries } = &mut top[0];
    baskets.clear();
    baskets.resize(words, u64::MAX);
    entries.clear();
    let order = (candidates..columns.len()).chain((0..candidates).rev());
    entries
        .extend(order.map(|column| Entry { column: column as u32, count: columns[column].count }));
    let passed = columns.len() - candidates;
    entries[passed..].sort_unstable_by_key(|entry| (entry.count, entry.column));

    let bits = &room.bits[..];
    match words {
        1 => children(&Matrix::<1> { bits, words, columns }, baskets, entries, passed, below, walk),
        2 => children(&Matrix::<2> { bits, words, columns }, baskets, entries, passed, below, walk),
        4 => children(&Matrix::<4> { bits, words, columns }, baskets, entries, passed, below, walk),
        _ => children(&Matrix::<0> { bits, words, columns }, baskets, entries, passed, below, walk),
    }
}

/// Searches the children of a node whose first `passed` entries are no candidates.
#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512vpopcntdq+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt",
    "x86_64+popcnt"
))]
fn children<const WORDS: usize>(
    matrix: &Matrix<'_, WORDS>,
    parent: &[u64],
    entries: &[Entry],
    passed: usize,
    levels: &mut [Level],
    walk: &mut Walk<'_>,
) -> Flow {
    let Some((level, below)) = levels.split_first_mut() else { return Ok(()) };
    let (words, min_count, kind) = (matrix.words(), walk.min_count, walk.kind);
    let item = |entry: Entry| matrix.columns[entry.column as usize].item;
    if walk.children_are_leaves() {
        return entries.iter().try_for_each(|&entry| walk.report_leaf(item(entry), entry.count));
    }
    walk.check()?;
    if level.baskets.len() < words {
        level.baskets.resize(words, 0);
    }
    if level.entries.len() < entries.len() {
        level.entries.resize(entries.len(), Entry::default());
    }
    let (baskets, found) = (&mut level.baskets[..words], &mut level.entries[..entries.len()]);

    let mut open = entries.len();
    if kind == Kind::Maximal {
        // The commonest candidates that are frequent together leave one itemset to try between them.
        baskets.copy_from_slice(parent);
        let mut count = 0;
        while open > passed
            && let together = common(baskets, matrix.bits(entries[open - 1]))
            && together >= min_count
        {
            (open, count) = (open - 1, together);
            baskets.iter_mut().zip(matrix.bits(entries[open])).for_each(|(both, own)| *both &= own);
        }
        let (others, together) = entries.split_at(open);
        let mut extendable = false;
        for &entry in others.iter().rev() {
            extendable = extendable || common(baskets, matrix.bits(entry)) >= min_count;
        }
        let mark = walk.enter(item(together[0]));
        together[1..].iter().for_each(|&entry| walk.add_perfect(item(entry)));
        walk.report(count, extendable)?;
        walk.leave(mark);
    }

    'candidates: for (place, &added) in entries[..open].iter().enumerate().skip(passed) {
        let later = &entries[place + 1..];
        if later.is_empty() && kind == Kind::All {
            return walk.report_leaf(item(added), added.count);
        }
        for ((both, parent), own) in baskets.iter_mut().zip(parent).zip(matrix.bits(added)) {
            *both = parent & own;
        }
        let mut len = 0;
        if kind != Kind::All {
            for &entry in &entries[..place] {
                let count = common(baskets, matrix.bits(entry));
                if count == added.count {
                    continue 'candidates;
                }
                found[len] = Entry { count, ..entry };
                len += usize::from(count >= min_count);
            }
        }
        let still_passed = len;
        let mark = walk.enter(item(added));
        for &entry in later {
            let count = common(baskets, matrix.bits(entry));
            if count == added.count {
                walk.add_perfect(item(entry));
            } else {
                found[len] = Entry { count, ..entry };
                len += usize::from(count >= min_count);
            }
        }
        walk.report(added.count, len > 0)?;
        let candidates = len - still_passed;
        if walk.wants_children(candidates) {
            if candidates > 3 {
                found[still_passed..len].sort_unstable_by_key(|entry| (entry.count, entry.column));
            }
            children(matrix, baskets, &found[..len], still_passed, below, walk)?;
        }
        walk.leave(mark);
    }
    Ok(())
}

#[inline(always)]
fn common(a: &[u64], b: &[u64]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u64::from((a & b).count_ones())).sum::<u64>() as u32
}
