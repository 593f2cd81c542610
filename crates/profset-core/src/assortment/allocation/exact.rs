//! The exact chance that each set is drawn from a basket.
//!
//! Probability is pushed forward over the items that remain. Items that no set connects are drawn
//! independently, so a remainder splits into connected parts, the states, which many orders of
//! drawing share.

use std::ops::Range;

use hashbrown::HashTable;

use super::family::Contents;
use super::mask::Mask;

/// A basket with more states than this is estimated.
pub(super) const MAX_STATES: usize = 50_000;

struct Remainder<const WORDS: usize> {
    items: Mask<WORDS>,
    chance: f64,
    /// Where its states lie in `Exact::parts`; empty if it is a state itself.
    parts: Range<u32>,
    is_state: bool,
}

/// Room to work on baskets with up to `64 * WORDS` items in sets.
#[derive(Default)]
pub(super) struct Exact<const WORDS: usize> {
    sets: Vec<Mask<WORDS>>,
    neighbours: Vec<Mask<WORDS>>,
    remainders: Vec<Remainder<WORDS>>,
    index: HashTable<u32>,
    by_len: Vec<Vec<u32>>,
    parts: Vec<u32>,
    states: usize,
}

impl<const WORDS: usize> Exact<WORDS> {
    /// Adds each set's chance to `chances`, or gives up part-way and returns false.
    pub fn run(&mut self, contents: &Contents, chances: &mut [f64]) -> bool {
        let item_count = contents.lines.len();
        self.prepare(contents);
        let levels: Vec<_> = contents.levels().collect();
        let mut longest = vec![0; self.sets.len() + 1];
        self.reach(Mask::of(0..item_count), 1.0);
        for len in (2..=item_count).rev() {
            while let Some(next) = self.by_len[len].pop() {
                let Remainder { items, chance, ref parts, is_state } =
                    self.remainders[next as usize];
                if !is_state {
                    for part in parts.clone() {
                        self.remainders[self.parts[part as usize] as usize].chance += chance;
                    }
                    continue;
                }
                let mut found = 0;
                for level in
                    levels.iter().filter(|level| contents.members[level.start].len() <= len)
                {
                    for (set, &members) in level.clone().zip(&self.sets[level.clone()]) {
                        longest[found] = set;
                        found += usize::from((members - items).is_empty());
                    }
                    if found > 0 {
                        break;
                    }
                }
                let total: f64 = longest[..found].iter().map(|&set| contents.weights[set]).sum();
                let chance = chance / total;
                for &set in &longest[..found] {
                    let drawn = chance * contents.weights[set];
                    chances[set] += drawn;
                    if len - contents.members[set].len() >= 2 {
                        self.reach(items - self.sets[set], drawn);
                    }
                }
                if self.states > MAX_STATES {
                    return false;
                }
            }
        }
        true
    }

    fn prepare(&mut self, contents: &Contents) {
        let item_count = contents.lines.len();
        self.sets.clear();
        self.neighbours.clear();
        self.neighbours.resize(item_count, Mask::EMPTY);
        for members in contents.members.iter() {
            let set = Mask::of(members.iter().map(|&item| item as usize));
            self.sets.push(set);
            for &item in members {
                self.neighbours[item as usize] = self.neighbours[item as usize] | set;
            }
        }
        // Clearing a table that one large basket has grown would slow every later one.
        if self.index.capacity() > 4096 {
            self.index = HashTable::new();
        }
        self.index.clear();
        self.remainders.clear();
        self.parts.clear();
        self.by_len.resize(item_count + 1, Vec::new());
        self.by_len.iter_mut().for_each(Vec::clear);
        self.states = 0;
    }

    /// Adds to the chance that `items` remain.
    #[inline]
    fn reach(&mut self, items: Mask<WORDS>, chance: f64) {
        let known = self.find(items).unwrap_or_else(|| self.split(items));
        self.remainders[known as usize].chance += chance;
    }

    #[inline]
    fn find(&self, items: Mask<WORDS>) -> Option<u32> {
        self.index
            .find(items.hash(), |&known| self.remainders[known as usize].items == items)
            .copied()
    }

    fn split(&mut self, items: Mask<WORDS>) -> u32 {
        let start = self.parts.len() as u32;
        let mut rest = items;
        while let Some(first) = rest.iter().next() {
            let part = self.connected(first, rest);
            if part == items {
                return self.add(items, start..start, true);
            }
            rest = rest - part;
            if part != Mask::of([first]) {
                let state = self.find(part).unwrap_or_else(|| self.add(part, start..start, true));
                self.parts.push(state);
            }
        }
        self.add(items, start..self.parts.len() as u32, false)
    }

    /// The items of `within` that sets connect to `first`. The first item is the best connected,
    /// so few are left to look at.
    fn connected(&self, first: usize, within: Mask<WORDS>) -> Mask<WORDS> {
        let mut part = self.neighbours[first] & within;
        loop {
            let before = part;
            for item in (within - part).iter() {
                let near = self.neighbours[item] & within;
                part = part | if near.meets(part) { near } else { Mask::EMPTY };
            }
            if part == before {
                return part;
            }
        }
    }

    fn add(&mut self, items: Mask<WORDS>, parts: Range<u32>, is_state: bool) -> u32 {
        let number = self.remainders.len() as u32;
        self.remainders.push(Remainder { items, chance: 0.0, parts, is_state });
        let hash = |&known: &u32| self.remainders[known as usize].items.hash();
        self.index.insert_unique(items.hash(), number, hash);
        self.by_len[items.len()].push(number);
        self.states += usize::from(is_state);
        number
    }
}
