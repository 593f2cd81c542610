//! The rules of one itemset.

use super::{Cells, RuleSearch};
use crate::chance::{Judge, Level};
use crate::{Control, Item, Result};

/// Splits are handed on once there are this many.
const BATCH: usize = 1024;

/// One rule of an itemset.
#[derive(Clone, Copy, Debug, Default)]
pub struct Split {
    /// Bit `i` is set if the itemset's item `i` is in the consequent.
    pub consequent: u64,
    /// Baskets with the antecedent.
    pub antecedent_count: u32,
    /// Baskets with the consequent.
    pub consequent_count: u32,
}

impl Split {
    /// The antecedent and the consequent, ascending.
    pub fn sides(self, items: &[Item]) -> [Vec<Item>; 2] {
        [!self.consequent, self.consequent].map(|mask| {
            let chosen = (0..items.len()).filter(|place| mask >> place & 1 == 1);
            let mut side: Vec<_> = chosen.map(|place| items[place]).collect();
            side.sort_unstable();
            side
        })
    }

    /// The table of a rule in `both` of `baskets` baskets.
    #[inline]
    pub fn cells(self, both: u32, baskets: u32) -> Cells {
        Cells {
            both,
            antecedent: self.antecedent_count,
            consequent: self.consequent_count,
            baskets,
        }
    }
}

/// Finds the wanted splits of one itemset after another, on one thread.
pub struct Splitter<'a> {
    search: &'a RuleSearch<'a>,
    judge: Judge<'a>,
    item_counts: &'a [u32],
    /// By itemset length, where only sound rules are wanted.
    levels: Vec<Level>,
    /// The places of the items that the query puts on each side.
    in_antecedent: u64,
    in_consequent: u64,
    /// Whether anything but confidence and lengths can rule a split out.
    has_filters: bool,
    count: u32,
    /// The greatest count of an antecedent that is confident enough.
    max_antecedent_count: u32,
    /// Leaving out an item from this place on does not change the count.
    optional_from: usize,
    splits: Vec<Split>,
}

/// Some places of the current itemset, and the key of their items.
#[derive(Clone, Copy)]
struct Subset {
    mask: u64,
    key: u64,
}

impl<'a> Splitter<'a> {
    pub(super) fn new(search: &'a RuleSearch<'a>) -> Self {
        let RuleSearch { chance, query, named, .. } = search;
        let places = |side: &[Item]| {
            (0..named.len()).fold(0, |mask, i| mask | u64::from(side.contains(&named[i])) << i)
        };
        let lift_is_limited = query.min_lift > 0.0 || query.max_lift < f64::INFINITY;
        Self {
            search,
            judge: chance.judge(),
            item_counts: chance.baskets().overall().item_counts(),
            levels: (0..=64).filter(|_| query.sound).map(|len| chance.level(len)).collect(),
            in_antecedent: places(&query.antecedent),
            in_consequent: places(&query.consequent),
            has_filters: lift_is_limited || query.non_redundant || query.sound,
            count: 0,
            max_antecedent_count: 0,
            optional_from: 0,
            splits: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn start_family(&mut self, count: u32, base_len: usize) {
        self.optional_from = base_len;
        if count != self.count {
            self.count = count;
            self.max_antecedent_count = self.search.query.min_confidence.greatest_whole_for(count);
        }
    }

    #[inline]
    pub(super) fn split(
        &mut self,
        items: &[Item],
        control: &Control,
        visit: &mut impl FnMut(&[Split]) -> Result<()>,
    ) -> Result<()> {
        let counts = &self.search.counts;
        let whole = Subset { mask: u64::MAX >> (64 - items.len()), key: counts.key_of_all(items) };
        let free = whole.mask & !self.in_antecedent & !self.in_consequent;
        if self.in_consequent == 0 {
            self.grow(items, whole, Subset { mask: 0, key: 0 }, free, control, visit)?;
        } else if self.in_antecedent & self.in_consequent == 0 {
            // All but the last named item start the consequent, and that one is its only next step.
            let last = 1 << self.in_consequent.ilog2();
            let start = self.subset(items, self.in_consequent ^ last);
            if self.try_moving(items, whole, start, last) != 0 {
                let start = self.subset(items, self.in_consequent);
                self.grow(items, whole, start, free, control, visit)?;
            }
        }
        self.hand_on(control, visit)
    }

    /// Tries every consequent that adds some of `free` to `from`. Confidence only falls as the
    /// consequent grows, so an item that fails is not tried again below.
    #[inline]
    fn grow(
        &mut self,
        items: &[Item],
        whole: Subset,
        from: Subset,
        free: u64,
        control: &Control,
        visit: &mut impl FnMut(&[Split]) -> Result<()>,
    ) -> Result<()> {
        let mut confident = self.try_moving(items, whole, from, free);
        if from.mask.count_ones() as usize + 2 > self.search.query.max_consequent {
            return Ok(());
        }
        if self.splits.len() >= BATCH || confident.count_ones() > 8 {
            self.hand_on(control, visit)?;
        }
        while confident.count_ones() > 1 {
            let place = confident.trailing_zeros() as usize;
            confident &= confident - 1;
            let key = from.key.wrapping_add(self.search.counts.key(items[place]));
            self.grow(
                items,
                whole,
                Subset { mask: from.mask | 1 << place, key },
                confident,
                control,
                visit,
            )?;
        }
        Ok(())
    }

    /// Keeps the wanted rules whose consequent is `from` and one item of `free`. Returns the items
    /// of `free` that give enough confidence.
    #[inline(always)]
    fn try_moving(&mut self, items: &[Item], whole: Subset, from: Subset, free: u64) -> u64 {
        let RuleSearch { counts, query, .. } = self.search;
        let moved = from.mask.count_ones() as usize + 1;
        if moved >= items.len() || moved > query.max_consequent {
            return 0;
        }
        let rest = Subset { mask: whole.mask ^ from.mask, key: whole.key.wrapping_sub(from.key) };
        let without = |place: usize| Subset {
            mask: rest.mask ^ 1 << place,
            key: rest.key.wrapping_sub(counts.key(items[place])),
        };
        let in_base = !(u64::MAX << self.optional_from);
        if items.len() - moved > 1 {
            places(free & in_base).for_each(|place| counts.touch(without(place).key));
        }
        let mut confident = 0;
        for place in places(free) {
            let antecedent = without(place);
            let antecedent_count = match antecedent.mask & in_base == in_base {
                true => self.count,
                false => self.count_of(items, antecedent),
            };
            if antecedent_count > self.max_antecedent_count {
                continue;
            }
            confident |= 1 << place;
            if items.len() - moved <= query.max_antecedent {
                let consequent = Subset {
                    mask: whole.mask ^ antecedent.mask,
                    key: whole.key.wrapping_sub(antecedent.key),
                };
                let consequent_count = self.count_of(items, consequent);
                let split =
                    Split { consequent: consequent.mask, antecedent_count, consequent_count };
                if !self.has_filters || self.passes_filters(items, split, antecedent, consequent) {
                    self.splits.push(split);
                }
            }
        }
        confident
    }

    #[inline]
    fn hand_on(
        &mut self,
        control: &Control,
        visit: &mut impl FnMut(&[Split]) -> Result<()>,
    ) -> Result<()> {
        if !self.splits.is_empty() {
            visit(&self.splits)?;
            self.splits.clear();
        }
        control.check()
    }

    fn subset(&self, items: &[Item], mask: u64) -> Subset {
        let add = |key: u64, place: usize| key.wrapping_add(self.search.counts.key(items[place]));
        Subset { mask, key: places(mask).fold(0, add) }
    }

    #[inline(always)]
    fn count_of(&self, items: &[Item], subset: Subset) -> u32 {
        if subset.mask & (subset.mask - 1) == 0 {
            self.item_counts[items[subset.mask.trailing_zeros() as usize] as usize]
        } else {
            self.search.counts.get(subset.key)
        }
    }

    #[inline(never)]
    fn passes_filters(
        &mut self,
        items: &[Item],
        split: Split,
        antecedent: Subset,
        consequent: Subset,
    ) -> bool {
        let RuleSearch { chance, query, .. } = self.search;
        if !query
            .allows_lift(split.cells(self.count, chance.baskets().overall().basket_count() as u32))
        {
            return false;
        }
        // The counts of the rule from a part of the antecedent.
        let simpler = |mask: u64| {
            let part = self.subset(items, mask);
            let both =
                Subset { mask: mask | consequent.mask, key: part.key.wrapping_add(consequent.key) };
            (self.count_of(items, both), self.count_of(items, part))
        };
        let one_less = places(antecedent.mask).map(|place| antecedent.mask ^ 1 << place);
        let one_less = one_less.filter(|&mask| mask != 0);
        if query.non_redundant {
            let as_confident = |(both, part): (u32, u32)| {
                u64::from(both) * u64::from(split.antecedent_count)
                    >= u64::from(self.count) * u64::from(part)
            };
            let next = |mask: &u64| Some((mask - 1) & antecedent.mask).filter(|&mask| mask != 0);
            let all_parts = std::iter::successors(next(&antecedent.mask), next);
            if one_less.clone().chain(all_parts).map(simpler).any(as_confident) {
                return false;
            }
        }
        if query.sound {
            // The judge tests this too, but from the baskets, which costs far more.
            let adds = |(both, part): (u32, u32)| {
                let expected =
                    f64::from(split.antecedent_count) * (f64::from(both) / f64::from(part));
                self.levels[items.len()].is_above(self.count, expected)
            };
            if !one_less.map(simpler).all(adds) {
                return false;
            }
            if let &[a, c] = items {
                return self.judge.sound(&[a], &[c], self.count).is_some();
            }
            let [antecedent, consequent] = split.sides(items);
            return self.judge.sound(&antecedent, &consequent, self.count).is_some();
        }
        true
    }
}

#[inline(always)]
fn places(mask: u64) -> impl Iterator<Item = usize> + Clone {
    crate::bits::set_in(mask).map(|bit| bit as usize)
}
