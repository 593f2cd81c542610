//! What is left to decide at one node of the search.

use std::ops::Range;

use hashbrown::HashTable;

use crate::assortment::{Limits, Span};
use crate::mix;
use crate::{Item, Lists};

/// The undecided items of one category, or those of none.
#[derive(Clone, Debug)]
pub(super) struct Group {
    /// The same at every node.
    pub id: u32,
    pub places: Range<usize>,
    pub count: Span,
    /// Whether its first pick counts towards [`Problem::opened`].
    pub optional: bool,
}

/// Decisions on a problem's items and groups.
#[derive(Clone)]
pub(super) struct Decisions {
    /// In, out or still open.
    pub items: Vec<Option<bool>>,
    /// Optional groups that must have a pick.
    pub opened: Vec<usize>,
}

/// Items are known by their place, and lie group by group.
#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub items: Vec<Item>,
    /// What each adds by itself, together with the items already taken.
    pub values: Vec<f64>,
    pub needs: Vec<i64>,
    pub group_of: Vec<u32>,
    pub groups: Vec<Group>,
    pub sets: Lists<u32>,
    pub weights: Vec<f64>,
    pub size: Span,
    /// How many optional groups have a pick.
    pub opened: Span,
    /// The space left, while it can run out.
    pub room: Option<i64>,
    /// The items decided in, and their worth.
    pub taken: Vec<Item>,
    pub earned: f64,
}

impl Problem {
    /// The whole problem, unless the limits plainly cannot be met.
    pub fn new(
        values: &[f64],
        sets: &Lists<Item>,
        weights: &[f64],
        limits: &Limits,
    ) -> Option<Self> {
        let by_category =
            limits.categories != Span::ANY || limits.per_category.iter().any(|&s| s != Span::ANY);
        let mut counts = if by_category { limits.reachable_per_category() } else { Vec::new() };
        let loose = counts.len();
        counts.push(Span::ANY);
        let group = |item: usize| limits.category_of[item].map_or(loose, |c| loose.min(c as usize));
        let members =
            Lists::grouped(counts.len(), (0..values.len()).map(|i| (group(i), i as Item)));
        let items = members.values().to_vec();
        let mut place_of = vec![0; items.len()];
        (0..).zip(&items).for_each(|(place, &item)| place_of[item as usize] = place);
        let mut placed = Lists::default();
        for set in sets.iter() {
            placed.push(set.iter().map(|&item| place_of[item as usize])).sort_unstable();
        }
        let need = |&item: &Item| limits.shelf.as_ref().map_or(0, |s| s.needs[item as usize].0);
        let groups = counts.iter().enumerate().map(|(id, &count)| Group {
            id: id as u32,
            places: members.span(id),
            count,
            optional: id < loose,
        });
        let whole = Self {
            values: items.iter().map(|&item| values[item as usize]).collect(),
            needs: items.iter().map(need).collect(),
            group_of: items.iter().map(|&item| group(item as usize) as u32).collect(),
            groups: groups.collect(),
            items,
            sets: placed,
            weights: weights.to_vec(),
            size: limits.size,
            opened: limits.categories,
            room: limits.shelf.as_ref().map(|shelf| shelf.room.0),
            taken: Vec::new(),
            earned: 0.0,
        };
        let mut decisions = whole.undecided();
        for (items, verdict) in [(&limits.exclude, false), (&limits.include, true)] {
            for &item in items {
                let before = decisions.items[place_of[item as usize] as usize].replace(verdict);
                if before == Some(!verdict) {
                    return None;
                }
            }
        }
        whole.after(decisions)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// A measure of the work of one pass over the problem.
    pub fn bulk(&self) -> u64 {
        (self.len() + self.sets.values().len()) as u64 + 16
    }

    pub fn has_optional_groups(&self) -> bool {
        self.opened != Span::ANY
    }

    /// Whether some optional groups must go unused, which no greedy pick can see to.
    pub fn caps_groups(&self) -> bool {
        self.opened.max < usize::MAX
    }

    /// Whether the limit on size says more than those on the groups.
    pub fn size_binds(&self) -> bool {
        let counts = || self.groups.iter().map(|group| group.count);
        self.size.min > counts().map(|count| count.min).sum()
            || self.size.max < counts().map(|count| count.max).sum()
    }

    pub fn undecided(&self) -> Decisions {
        Decisions { items: vec![None; self.len()], opened: Vec::new() }
    }

    /// The items taken and those marked.
    pub fn items_with(&self, picked: &[bool]) -> Vec<Item> {
        let items = self.items.iter().zip(picked).filter(|(_, picked)| **picked);
        items.map(|(item, _)| item).chain(&self.taken).copied().collect()
    }

    /// The worth of the items taken and those marked.
    pub fn worth(&self, picked: &[bool]) -> f64 {
        let own = self.values.iter().zip(picked).filter(|(_, picked)| **picked).map(|(v, _)| v);
        let sets = self.sets.iter().zip(&self.weights);
        let sets = sets.filter(|(set, _)| set.iter().all(|&place| picked[place as usize]));
        self.earned + own.chain(sets.map(|(_, weight)| weight)).sum::<f64>()
    }

    /// What is left after `decisions` and all that they force, unless they break a limit.
    pub fn after(&self, mut decisions: Decisions) -> Option<Self> {
        let mut next = loop {
            let next = self.limits_after(&decisions)?;
            if !self.force(&next, &mut decisions.items) {
                break next;
            }
        };
        let mut place_of = vec![u32::MAX; self.len()];
        for (before, mut group) in self.groups.iter().zip(std::mem::take(&mut next.groups)) {
            let start = next.len();
            for place in before.places.clone() {
                match decisions.items[place] {
                    Some(true) => {
                        next.taken.push(self.items[place]);
                        next.earned += self.values[place];
                    }
                    Some(false) => {}
                    None => {
                        place_of[place] = next.len() as u32;
                        next.items.push(self.items[place]);
                        next.values.push(self.values[place]);
                        next.needs.push(self.needs[place]);
                        next.group_of.push(next.groups.len() as u32);
                    }
                }
            }
            group.places = start..next.len();
            next.groups.extend((start < next.len()).then_some(group));
        }
        next.taken.extend(&self.taken);
        // Space that no choice of items can fill would only loosen the bound.
        let unit = next.needs.iter().fold(0, |unit, &need| common_divisor(need, unit));
        let room = next.room.filter(|&room| room < next.needs.iter().sum());
        next.room = room.map(|room| room - room % unit);

        let (mut known, mut rest) = (HashTable::<usize>::new(), Vec::new());
        for (set, &weight) in self.sets.iter().zip(&self.weights) {
            if set.iter().all(|&place| decisions.items[place as usize] != Some(false)) {
                rest.clear();
                rest.extend(set.iter().map(|&p| place_of[p as usize]).filter(|&p| p != u32::MAX));
                next.add_set(&rest, weight, &mut known);
            }
        }
        Some(next)
    }

    /// A problem with the limits that remain and no items yet. Groups keep their numbers, and
    /// their `places` only tell how many items they have.
    fn limits_after(&self, decisions: &Decisions) -> Option<Self> {
        let mut groups = self.groups.clone();
        decisions.opened.iter().for_each(|&group| groups[group].count.min = 1);
        let (mut taken, mut opened, mut room) = (0, 0, self.room);
        for group in &mut groups {
            let verdicts = &decisions.items[group.places.clone()];
            let count = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
            let (ins, open) = (count(Some(true)), count(None));
            if let Some(room) = &mut room {
                let needs = self.needs[group.places.clone()].iter().zip(verdicts);
                *room -=
                    needs.filter(|(_, v)| **v == Some(true)).map(|(need, _)| need).sum::<i64>();
            }
            if group.optional && (ins > 0 || group.count.min > 0) {
                group.optional = false;
                opened += 1;
            }
            taken += ins;
            group.count = group.count.less(ins)?.and(Span { min: 0, max: open });
            group.places = 0..open;
        }
        let (size, mut opened) = (self.size.less(taken)?, self.opened.less(opened)?);
        let owed: usize = groups.iter().map(|group| group.count.min).sum();
        let spare = size.max.checked_sub(owed)?.checked_sub(opened.min)?;
        let (mut most, mut optional) = (0, Vec::new());
        for Group { count, optional: is_optional, .. } in &mut groups {
            count.max = count.max.min(count.min.saturating_add(spare + opened.min));
            if count.min > count.max {
                return None;
            }
            if *is_optional { optional.push(count.max) } else { most += count.max }
        }
        optional.retain(|&max| max > 0);
        if opened.min > opened.max.min(optional.len()) || room.is_some_and(|room| room < 0) {
            return None;
        }
        if opened.max < optional.len().min(size.max - owed) {
            optional.select_nth_unstable_by(opened.max, |a, b| b.cmp(a));
            optional.truncate(opened.max);
        } else {
            opened.max = usize::MAX;
        }
        let size = size.and(Span { min: owed, max: most + optional.iter().sum::<usize>() });
        groups.iter_mut().for_each(|group| group.optional &= opened != Span::ANY);
        (size.min <= size.max).then(|| Self {
            items: Vec::new(),
            values: Vec::new(),
            needs: Vec::new(),
            group_of: Vec::new(),
            groups,
            sets: Lists::default(),
            weights: Vec::new(),
            size,
            opened,
            room,
            taken: Vec::new(),
            earned: self.earned,
        })
    }

    /// Decides the items that the limits of `next` leave no choice about, and says if there were any.
    fn force(&self, next: &Self, verdicts: &mut [Option<bool>]) -> bool {
        let mut any = false;
        for (before, group) in self.groups.iter().zip(&next.groups) {
            let shut = group.count.max == 0 || (group.optional && next.opened.max == 0);
            let needed = group.count.min == group.places.len();
            if !shut && !needed && next.room.is_none() {
                continue;
            }
            for place in before.places.clone() {
                let too_big = next.room.is_some_and(|room| self.needs[place] > room);
                if verdicts[place].is_none() && (shut || needed || too_big) {
                    verdicts[place] = Some(needed);
                    any = true;
                }
            }
        }
        any
    }

    fn add_set(&mut self, set: &[u32], weight: f64, known: &mut HashTable<usize>) {
        let group = |place: u32| self.group_of[place as usize] as usize;
        let mut by_group = set.chunk_by(|&a, &b| group(a) == group(b));
        match set {
            [] => self.earned += weight,
            &[place] => self.values[place as usize] += weight,
            _ if set.len() > self.size.max => {}
            _ if by_group.any(|part| part.len() > self.groups[group(part[0])].count.max) => {}
            _ => {
                let hash = |set: &[u32]| set.iter().fold(0, |hash, &place| mix(hash, place.into()));
                if let Some(&same) = known.find(hash(set), |&other| &self.sets[other] == set) {
                    return self.weights[same] += weight;
                }
                known.insert_unique(hash(set), self.sets.len(), |&other| hash(&self.sets[other]));
                self.sets.push(set.iter().copied());
                self.weights.push(weight);
            }
        }
    }
}

fn common_divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
