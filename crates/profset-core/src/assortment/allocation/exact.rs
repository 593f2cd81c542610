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

struct Set {
    len: u32,
    /// Its place among the shapes, once it has been drawn. Of a large basket's sets, few ever are.
    shape: Option<u32>,
    weight: f64,
}

struct Shape<const WORDS: usize> {
    items: Mask<WORDS>,
    /// The items that share a set with one of its items, and those that do with two.
    near: [Mask<WORDS>; 2],
}

/// Room to work on baskets with up to `64 * WORDS` items in sets.
#[derive(Default)]
pub(super) struct Exact<const WORDS: usize> {
    sets: Vec<Set>,
    shapes: Vec<Shape<WORDS>>,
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
        if push_forward(self, contents, max_states, chances) { Ok(()) } else { Err(self.steps) }
    }

    fn prepare(&mut self, contents: &Contents) {
        let item_count = contents.lines.len();
        let Self { sets, neighbours, holding, .. } = self;
        sets.clear();
        self.shapes.clear();
        neighbours.clear();
        neighbours.resize(item_count, Mask::EMPTY);
        holding.clear();
        holding.resize(item_count * contents.sets.len().div_ceil(BLOCK), Block::EMPTY);
        for (set, (members, &weight)) in contents.members.iter().zip(&contents.weights).enumerate()
        {
            for &item in members {
                let others = members.iter().filter(|&&other| other != item);
                others.for_each(|&other| neighbours[item as usize].insert(other as usize));
                holding[set / BLOCK * item_count + item as usize].insert(set % BLOCK);
            }
            sets.push(Set { len: members.len() as u32, shape: None, weight });
        }
        if self.remainders.len() <= item_count {
            self.remainders.resize_with(item_count + 1, Tally::default);
        }
        self.remainders[..=item_count].iter_mut().for_each(Tally::clear);
        (self.found, self.steps) = (0, 0);
    }

    /// Draws from the connected `items`, which remain with this `chance`.
    #[inline(always)]
    fn draw(&mut self, contents: &Contents, items: Mask<WORDS>, chance: f64, chances: &mut [f64]) {
        let chance = chance / self.find_longest(items);
        self.steps += self.longest.len() * (1 + WORDS / 2) + self.holding.len() / 16;
        let [_, two, three] = at_least(&self.neighbours, items);
        for place in 0..self.longest.len() {
            let set = self.longest[place] as usize;
            let Set { shape, weight, .. } = self.sets[set];
            let shape = shape.map_or_else(|| self.add_shape(contents, set), |shape| shape as usize);
            let Shape { items: drawn, near } = self.shapes[shape];
            chances[set] += chance * weight;
            // Dropping the items that lose their only neighbours makes most remainders states.
            let stranded = (near[0] - two) | (near[1] - three);
            self.reach(items - drawn - stranded, chance * weight);
        }
    }

    fn add_shape(&mut self, contents: &Contents, set: usize) -> usize {
        let mut items = Mask::EMPTY;
        contents.members[set].iter().for_each(|&item| items.insert(item as usize));
        self.sets[set].shape = Some(self.shapes.len() as u32);
        self.shapes.push(Shape { items, near: at_least(&self.neighbours, items) });
        self.shapes.len() - 1
    }

    /// Lists the longest sets within `items`, and returns their total weight.
    #[inline(always)]
    fn find_longest(&mut self, items: Mask<WORDS>) -> f64 {
        self.longest.clear();
        let item_count = self.neighbours.len();
        let gone = Mask::below(item_count) - items;
        let (mut len, mut total, items_left) = (0, 0.0, items.len() as u32);
        for (sets, first) in self.sets.chunks(BLOCK).zip((0..).step_by(BLOCK)) {
            if sets[sets.len() - 1].len > items_left {
                continue;
            }
            let holding = &self.holding[first / BLOCK * item_count..][..item_count];
            let mut whole = Block::below(sets.len());
            for item in gone.iter() {
                whole = whole - holding[item];
            }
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
    #[inline(always)]
    fn states_below(&self, len: usize) -> usize {
        let mut states = 0;
        for tally in &self.remainders[..len] {
            for &(items, _) in &tally.entries {
                states += usize::from(self.first_part(items) == items);
            }
        }
        states
    }

    /// The items that sets connect to the first of `items`. That is the best connected one, so few
    /// are left to look at.
    #[inline(always)]
    fn first_part(&self, items: Mask<WORDS>) -> Mask<WORDS> {
        let first = items.iter().next().unwrap_or(0);
        let mut part = (self.neighbours[first] & items) | Mask::only(first);
        loop {
            let before = part;
            for item in (items - part).iter() {
                let near = (self.neighbours[item] & items) | Mask::only(item);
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
    contents: &Contents,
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
                exact.draw(contents, items, chance, chances);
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
