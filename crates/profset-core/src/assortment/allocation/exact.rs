//! The exact chance that each set is drawn from a basket.
//!
//! Probability is pushed forward over the items that remain. Items that no set connects are drawn
//! independently, so a remainder splits into connected parts, the states, which many orders of
//! drawing share.

use super::contents::Contents;
use super::mask::Mask;
use super::tally::Tally;

/// Some of a basket's sets, which are looked through this many at a time.
type Block = Mask<4>;
const BLOCK: usize = 256;

struct Set<const WORDS: usize> {
    items: Mask<WORDS>,
    len: usize,
    weight: f64,
    /// The items that share a set with one of its items, and those that do with two.
    near: [Mask<WORDS>; 2],
}

/// Room to work on baskets with up to `64 * WORDS` items in sets.
#[derive(Default)]
pub(super) struct Exact<const WORDS: usize> {
    sets: Vec<Set<WORDS>>,
    /// For each item, the others that share a set with it.
    neighbours: Vec<Mask<WORDS>>,
    /// For each block and item, the sets that hold it.
    holding: Vec<Block>,
    /// The chance of each remainder, by its number of items.
    remainders: Vec<Tally<WORDS>>,
    /// How many remainders were found. Most are states.
    found: usize,
    steps: usize,
    longest: Vec<u32>,
}

impl<const WORDS: usize> Exact<WORDS> {
    /// Adds each set's chance to `chances`. Once it knows of more than `max_states` states it gives
    /// up part-way, and returns the steps that it has taken.
    pub fn run(
        &mut self,
        contents: &Contents,
        max_states: usize,
        chances: &mut [f64],
    ) -> Result<(), usize> {
        self.prepare(contents);
        if push_forward(self, max_states, chances) { Ok(()) } else { Err(self.steps) }
    }

    fn prepare(&mut self, contents: &Contents) {
        let item_count = contents.lines.len();
        let Self { sets, neighbours, holding, .. } = self;
        sets.clear();
        neighbours.clear();
        neighbours.resize(item_count, Mask::EMPTY);
        holding.clear();
        holding.resize(item_count * contents.sets.len().div_ceil(BLOCK), Block::EMPTY);
        for (set, (members, &weight)) in contents.members.iter().zip(&contents.weights).enumerate()
        {
            let items = Mask::of(members.iter().map(|&item| item as usize));
            for item in items.iter() {
                neighbours[item] = neighbours[item] | (items - Mask::of([item]));
                holding[set / BLOCK * item_count + item].insert(set % BLOCK);
            }
            sets.push(Set { items, len: members.len(), weight, near: [Mask::EMPTY; 2] });
        }
        sets.iter_mut().for_each(|set| set.near = at_least(neighbours, set.items));
        if self.remainders.len() <= item_count {
            self.remainders.resize_with(item_count + 1, Tally::default);
        }
        self.remainders[..=item_count].iter_mut().for_each(Tally::clear);
        (self.found, self.steps) = (0, 0);
    }

    /// Draws from the connected `items`, which remain with this `chance`.
    #[inline(always)]
    fn draw(&mut self, items: Mask<WORDS>, chance: f64, chances: &mut [f64]) {
        let chance = chance / self.find_longest(items);
        self.steps += self.longest.len() * (1 + WORDS / 2) + self.holding.len() / 16;
        let [_, two, three] = at_least(&self.neighbours, items);
        for place in 0..self.longest.len() {
            let set = self.longest[place] as usize;
            let Set { items: drawn, weight, near, .. } = self.sets[set];
            chances[set] += chance * weight;
            // Dropping the items that lose their only neighbours makes most remainders states.
            let stranded = (near[0] - two) | (near[1] - three);
            self.reach(items - drawn - stranded, chance * weight);
        }
    }

    /// Lists the longest sets within `items`, and returns their total weight.
    #[inline(always)]
    fn find_longest(&mut self, items: Mask<WORDS>) -> f64 {
        self.longest.clear();
        let item_count = self.neighbours.len();
        let gone = Mask::below(item_count) - items;
        let (mut len, mut total) = (0, 0.0);
        for (sets, first) in self.sets.chunks(BLOCK).zip((0..).step_by(BLOCK)) {
            if sets[sets.len() - 1].len > items.len() {
                continue;
            }
            let holding = &self.holding[first / BLOCK * item_count..][..item_count];
            let whole =
                gone.iter().fold(Block::below(sets.len()), |whole, item| whole - holding[item]);
            for place in whole.iter() {
                if sets[place].len < len {
                    return total;
                }
                len = sets[place].len;
                total += sets[place].weight;
                self.longest.push((first + place) as u32);
            }
        }
        total
    }

    /// Adds to the chance that `items` remain.
    #[inline(always)]
    fn reach(&mut self, items: Mask<WORDS>, chance: f64) {
        let len = items.len();
        if len >= 2 {
            self.found += usize::from(self.remainders[len].add(items, chance));
        }
    }

    /// How many remainders of fewer than `len` items are states.
    fn states_below(&self, len: usize) -> usize {
        let remainders = self.remainders[..len].iter().flat_map(|tally| &tally.entries);
        remainders.filter(|&&(items, _)| self.first_part(items) == items).count()
    }

    /// The items that sets connect to the first of `items`. That is the best connected one, so few
    /// are left to look at.
    #[inline(always)]
    fn first_part(&self, items: Mask<WORDS>) -> Mask<WORDS> {
        let first = items.iter().next().unwrap_or(0);
        let mut part = (self.neighbours[first] & items) | Mask::of([first]);
        loop {
            let before = part;
            for item in (items - part).iter() {
                let near = (self.neighbours[item] & items) | Mask::of([item]);
                part = part | if near.meets(part) { near } else { Mask::EMPTY };
            }
            if part == before || part == items {
                return part;
            }
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn push_forward<const WORDS: usize>(
    exact: &mut Exact<WORDS>,
    max_states: usize,
    chances: &mut [f64],
) -> bool {
    let item_count = exact.neighbours.len();
    exact.reach(Mask::below(item_count), 1.0);
    let (mut states, mut next_count) = (0, max_states + max_states / 5);
    for len in (2..=item_count).rev() {
        for place in 0..exact.remainders[len].entries.len() {
            let (items, chance) = exact.remainders[len].entries[place];
            let part = exact.first_part(items);
            if part == items {
                exact.draw(items, chance, chances);
                states += 1;
            } else {
                exact.reach(part, chance);
                exact.reach(items - part, chance);
            }
            if exact.found > next_count {
                if states + exact.states_below(len) > max_states {
                    return false;
                }
                next_count += next_count / 4;
            }
        }
    }
    true
}

/// The items with at least one, two and so on neighbours among `items`.
#[inline(always)]
fn at_least<const WORDS: usize, const COUNTS: usize>(
    neighbours: &[Mask<WORDS>],
    items: Mask<WORDS>,
) -> [Mask<WORDS>; COUNTS] {
    let mut counts = [Mask::EMPTY; COUNTS];
    for item in items.iter() {
        for count in (1..COUNTS).rev() {
            counts[count] = counts[count] | (counts[count - 1] & neighbours[item]);
        }
        counts[0] = counts[0] | neighbours[item];
    }
    counts
}
