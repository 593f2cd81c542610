//! The layout for many dense baskets over few items: each basket is a bit mask, and baskets that
//! agree on the remaining candidates merge into one with a weight. The cost of a node then follows
//! its items and not its baskets.
//!
//! The commonest candidate has the highest bit and rows are sorted, so the rows that agree on the
//! items above any bit are adjacent. A merged row keeps the lower bits that all its baskets have,
//! which is all that closedness needs.

use multiversion::multiversion;

use super::Kind;
use super::projection::{Column, END, Projection};
use super::walk::{Flow, Walk};
use crate::Item;
use crate::bits::set_in;

pub(super) const MAX_COLUMNS: usize = 64;

/// With fewer baskets, bitsets are too short to beat.
pub(super) const MIN_ROWS: u32 = 256;

/// Up to this many candidates, a table of every subset's count is cheaper than a search.
const TABLE_ITEMS: usize = 10;

#[derive(Clone, Copy, Default)]
struct Row {
    mask: u64,
    weight: u32,
}

type Counts = [u32; MAX_COLUMNS];

#[derive(Default)]
pub(super) struct Room {
    levels: Vec<Vec<Row>>,
    table: Vec<u32>,
}

/// The items by bit, from the highest down.
struct Items<'a>(&'a [Column]);

impl Items<'_> {
    #[inline(always)]
    fn at(&self, bit: u32) -> Item {
        self.0[63 - bit as usize].item
    }
}

/// Searches below the node that `projection` holds, which has `count` baskets.
pub(super) fn search(
    projection: &mut Projection,
    count: u32,
    walk: &mut Walk<'_>,
    room: &mut Room,
) -> Flow {
    room.levels.resize_with(MAX_COLUMNS + 1, Vec::new);
    let (top, below) = room.levels.split_at_mut(1);
    let rows = &mut top[0];
    projection.sort_candidates();
    projection.renumber(|projection, renumbered| {
        let mut masks = vec![0; count as usize + 1];
        let (mut len, mut mask) = (0, 0);
        for &old in projection.cells() {
            let local = renumbered[old as usize];
            mask |= u64::from(local != END).rotate_right(local);
            masks[len] = mask;
            len += usize::from((old == END) & (mask != 0));
            mask *= u64::from(old != END);
        }
        masks.truncate(len);
        masks.sort_unstable();
        let merged = masks.chunk_by(u64::eq);
        rows.clear();
        rows.extend(merged.map(|same| Row { mask: same[0], weight: same.len() as u32 }));
    });
    let mut counts = [0; MAX_COLUMNS];
    (0..).zip(&projection.columns).for_each(|(place, column)| counts[63 - place] = column.count);
    let highest = |bits: usize| !u64::MAX.checked_shr(bits as u32).unwrap_or(0);
    let candidates = highest(projection.candidates);
    let node = Node { candidates, passed: highest(projection.columns.len()) & !candidates };
    children(&Items(&projection.columns), rows, node, &counts, below, &mut room.table, walk)
}

#[derive(Clone, Copy)]
struct Node {
    candidates: u64,
    passed: u64,
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+bmi1+bmi2+popcnt+lzcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"
))]
fn children(
    items: &Items<'_>,
    mut rows: &mut [Row],
    mut node: Node,
    counts: &Counts,
    levels: &mut [Vec<Row>],
    table: &mut Vec<u32>,
    walk: &mut Walk<'_>,
) -> Flow {
    let Some((level, below)) = levels.split_first_mut() else { return Ok(()) };
    if walk.children_are_leaves() {
        let mut leaves = set_in(node.candidates);
        return leaves.try_for_each(|bit| walk.report_leaf(items.at(bit), counts[bit as usize]));
    }
    walk.check()?;
    if level.len() <= rows.len() {
        level.resize(rows.len() + 1, Row::default());
    }
    let mut child_counts = [0; MAX_COLUMNS];
    while node.candidates != 0 {
        let left = node.candidates.count_ones() as usize;
        if walk.kind == Kind::All && left <= TABLE_ITEMS && walk.wants_any_length(left) {
            return by_table(items, rows, node.candidates, table, walk);
        }
        let bit = node.candidates.trailing_zeros();
        node.candidates &= node.candidates - 1;
        let (kept, taken, shared) = split(rows, level, bit, node.candidates);
        rows = &mut rows[..kept];
        if walk.kind == Kind::All || shared & node.passed == 0 {
            let (child_rows, count) = (&mut level[..taken], counts[bit as usize]);
            let mark = walk.enter(items.at(bit));
            set_in(shared & node.candidates).for_each(|bit| walk.add_perfect(items.at(bit)));
            walk.report(count, false)?;
            let open = node.candidates & !shared;
            let candidates = frequent(child_rows, open, walk.min_count, &mut child_counts);
            if walk.wants_children(candidates.count_ones() as usize) {
                let child = Node { candidates, passed: node.passed };
                children(items, child_rows, child, &child_counts, below, table, walk)?;
            }
            walk.leave(mark);
        }
        node.passed |= 1 << bit;
    }
    Ok(())
}

/// Copies the rows that have `bit` to `child`, and merges the neighbours in `rows` that agree on
/// `later`. Returns the lengths of both, and the bits that all copied rows share.
#[inline(always)]
fn split(rows: &mut [Row], child: &mut [Row], bit: u32, later: u64) -> (usize, usize, u64) {
    let (mut kept, mut taken, mut shared) = (0, 0, u64::MAX);
    let mut open = Row { weight: 0, ..rows[0] };
    for place in 0..rows.len() {
        let row = rows[place];
        let has = row.mask >> bit & 1;
        child[taken] = row;
        taken += has as usize;
        shared &= row.mask | has.wrapping_sub(1);

        let differs = (row.mask ^ open.mask) & later != 0;
        kept += usize::from(differs);
        let restart = 0u64.wrapping_sub(differs.into());
        open.mask = row.mask & (open.mask | restart);
        open.weight = row.weight + (open.weight & !restart as u32);
        rows[kept] = open;
    }
    (kept + 1, taken, shared)
}

/// The bits of `open` that at least `min_count` baskets have, with their `counts`.
#[inline(always)]
fn frequent(rows: &[Row], open: u64, min_count: u32, counts: &mut Counts) -> u64 {
    const LANES: usize = 16;
    let mut frequent = 0;
    for (group, counts) in counts.chunks_exact_mut(LANES).enumerate() {
        let shift = group * LANES;
        if (open >> shift) as u16 == 0 {
            continue;
        }
        let mut sums = [0; LANES];
        for row in rows {
            let mask = (row.mask >> shift) as u32;
            for (lane, sum) in sums.iter_mut().enumerate() {
                *sum += row.weight & 0u32.wrapping_sub(mask >> lane & 1);
            }
        }
        counts.copy_from_slice(&sums);
        let reached =
            (0..LANES).fold(0, |all, lane| all | u32::from(sums[lane] >= min_count) << lane);
        frequent |= u64::from(reached) << shift;
    }
    frequent & open
}

/// Reports every frequent subset of `candidates`, from a table of all their counts.
#[inline(always)]
fn by_table(
    items: &Items<'_>,
    rows: &[Row],
    candidates: u64,
    table: &mut Vec<u32>,
    walk: &mut Walk<'_>,
) -> Flow {
    let (mut places, mut names) = ([0; TABLE_ITEMS], [0; TABLE_ITEMS]);
    let len = candidates.count_ones() as usize;
    for (digit, bit) in set_in(candidates).enumerate() {
        (places[len - 1 - digit], names[len - 1 - digit]) = (bit, items.at(bit));
    }
    table.clear();
    table.resize((1 << len).max(8), 0);
    for rows in rows.chunks(8) {
        let masks: [u64; 8] = std::array::from_fn(|row| rows.get(row).map_or(0, |row| row.mask));
        let mut subsets = [0; 8];
        for (digit, place) in places[..len].iter().enumerate() {
            (0..8).for_each(|row| subsets[row] |= (masks[row] >> place & 1) << digit);
        }
        rows.iter().zip(subsets).for_each(|(row, subset)| table[subset as usize] += row.weight);
    }
    add_supersets(table);
    if walk.only_counts {
        table[0] = 0;
        return walk.tally(table.iter().map(|&count| u32::from(count >= walk.min_count)).sum());
    }
    report_subsets(table, &names, 0, (1 << len) - 1, walk)
}

/// Turns the baskets that equal each subset into the baskets that hold it.
#[inline(always)]
fn add_supersets(table: &mut [u32]) {
    let (blocks, _) = table.as_chunks_mut::<8>();
    for block in blocks.iter_mut() {
        for step in [1, 2, 4] {
            let above: [u32; 8] =
                std::array::from_fn(|i| if i & step == 0 { block[i | step] } else { 0 });
            (0..8).for_each(|i| block[i] += above[i]);
        }
    }
    let mut step = 1;
    while step < blocks.len() {
        for low in (0..blocks.len() / 2).map(|pair| (pair & !(step - 1)) + pair) {
            let above = blocks[low + step];
            (0..8).for_each(|i| blocks[low][i] += above[i]);
        }
        step *= 2;
    }
}

/// Reports the frequent supersets of `subset` that add some of the digits in `open`.
fn report_subsets(
    table: &[u32],
    names: &[Item; TABLE_ITEMS],
    subset: usize,
    open: u64,
    walk: &mut Walk<'_>,
) -> Flow {
    let mut earlier = 0;
    for digit in set_in(open) {
        let (subset, count) = (subset | 1 << digit, table[subset | 1 << digit]);
        if count < walk.min_count {
            continue;
        }
        let mark = walk.enter(names[digit as usize]);
        let mut candidates = 0;
        for other in set_in(earlier) {
            let both = table[subset | 1 << other];
            if both == count {
                walk.add_perfect(names[other as usize]);
            } else {
                candidates |= u64::from(both >= walk.min_count) << other;
            }
        }
        walk.report(count, false)?;
        if candidates != 0 {
            report_subsets(table, names, subset, candidates, walk)?;
        }
        walk.leave(mark);
        earlier |= 1 << digit;
    }
    Ok(())
}
