//! A node's problem with fractions of items allowed, whose prices split each set among its items.

use foldhash::HashMap;

use super::claims::Claims;
use super::greedy::{Priced, Thresholds};
use super::lp::{Lp, Row};
use super::problem::{Group, Problem};
use crate::assortment::Span;
use crate::mix;

/// The levels and prices of a relaxation by name, for the next node to start from.
#[derive(Default)]
pub(super) struct Start(HashMap<u64, f64>);

/// What a level or price belongs to. With a number it makes a name.
#[derive(Clone, Copy)]
enum Kind {
    Item,
    Set,
    Group,
    Claim,
    Loss,
    Opens,
    Fills,
    Uses,
    Opened,
    Count,
    Size,
    Space,
}

/// The columns are the items, the sets and, where some are optional, the groups.
pub(super) struct Relaxation<'a> {
    problem: &'a Problem,
    lp: Lp,
    column_keys: Vec<u64>,
    row_keys: Vec<u64>,
    /// The bound prices these first rows, and meets the others exactly.
    priced_rows: usize,
    /// For each item, about how much hangs on its sets.
    stakes: Vec<f64>,
    start: &'a Start,
}

/// An upper bound on the objective that is linear in the items.
pub(super) struct Split {
    pub scores: Vec<f64>,
    /// What using each group adds, where some are optional.
    pub group_scores: Vec<f64>,
    pub constant: f64,
}

impl<'a> Relaxation<'a> {
    /// `None` if no pick fits the shelf.
    pub fn new(problem: &'a Problem, start: &'a Start) -> Option<Self> {
        let (lp, column_keys, row_keys) = Default::default();
        let stakes = vec![0.0; problem.len()];
        let mut new = Self { problem, lp, column_keys, row_keys, priced_rows: 0, stakes, start };
        for (&item, &value) in problem.items.iter().zip(&problem.values) {
            new.column(Kind::Item, item.into(), value, 0.0);
        }
        new.add_sets();
        new.priced_rows = new.lp.rows.len();
        let priced = Priced::new(problem, &problem.groups, new.split().scores)?;
        let thresholds = Thresholds::new(problem, &priced.scores, &priced.picked);
        if start.0.is_empty() {
            let (items, sets) = new.lp.levels.split_at_mut(problem.len());
            items.iter_mut().zip(&priced.picked).for_each(|(level, &is_in)| *level = is_in.into());
            for (level, set) in sets.iter_mut().zip(problem.sets.iter()) {
                *level = set.iter().all(|&place| priced.picked[place as usize]).into();
            }
        }
        let scale = new.usual_scale(&priced, &thresholds);
        if problem.has_optional_groups() {
            new.add_optional_groups(scale, &priced, &thresholds);
        }
        if problem.caps_groups() {
            new.priced_rows = new.lp.rows.len();
        }
        new.add_limits(scale, &thresholds, priced.space_price);
        Some(new)
    }

    fn column(&mut self, kind: Kind, number: u64, gain: f64, level: f64) -> u32 {
        let key = mix(mix(0, kind as u64), number);
        self.column_keys.push(key);
        self.lp.gains.push(gain);
        self.lp.levels.push(self.start.0.get(&key).copied().unwrap_or(level));
        self.lp.gains.len() as u32 - 1
    }

    fn row(
        &mut self,
        name: (Kind, u64),
        terms: impl IntoIterator<Item = (u32, f32)>,
        row: Row,
        price: f64,
    ) {
        let key = mix(mix(0, name.0 as u64), name.1);
        let price = self.start.0.get(&key).copied().unwrap_or(price);
        let has_limit = if price > 0.0 { row.max } else { row.min }.is_finite();
        self.row_keys.push(key);
        self.lp.terms.push(terms);
        self.lp.rows.push(row);
        self.lp.prices.push(if has_limit { price } else { 0.0 });
    }

    fn add_sets(&mut self) {
        let problem = self.problem;
        for (set, &weight) in problem.sets.iter().zip(&problem.weights) {
            let key =
                set.iter().fold(0, |key, &place| mix(key, problem.items[place as usize].into()));
            let level = set.iter().map(|&place| self.lp.levels[place as usize]).fold(1.0, f64::min);
            let column = self.column(Kind::Set, key, weight, level);
            if weight < 0.0 {
                // A loss is due once all its items are in.
                let terms = set.iter().map(|&place| (place, 1.0)).chain([(column, -1.0)]);
                let row = at_most(set.len() as f64 - 1.0, -weight / 2.0);
                self.row((Kind::Loss, key), terms, row, 0.0);
                set.iter().for_each(|&place| self.stakes[place as usize] += row.scale);
            }
        }
        let claims = Claims::new(problem);
        let share =
            |&set: &u32| problem.weights[set as usize] / problem.sets[set as usize].len() as f64;
        for ((sets, &place), &key) in claims.sets.iter().zip(&claims.places).zip(&claims.keys) {
            let share = sets.iter().map(share).fold(0.0, f64::max);
            let terms = sets.iter().map(|&set| (problem.len() as u32 + set, 1.0));
            self.row((Kind::Claim, key), terms.chain([(place, -1.0)]), at_most(0.0, share), share);
            self.stakes[place as usize] += share;
        }
    }

    /// About how far the price of a limit may have to move.
    fn usual_scale(&self, priced: &Priced, thresholds: &Thresholds) -> f64 {
        let mut scale = self.stakes.iter().sum::<f64>() / self.problem.len() as f64;
        if self.problem.caps_groups() {
            let picked = || priced.scores.iter().zip(&priced.picked).filter(|(_, picked)| **picked);
            let surplus: f64 =
                picked().map(|(score, _)| (score - thresholds.size_price).abs()).sum();
            scale += surplus / picked().count().max(1) as f64 / 2.0;
        }
        scale.max(1e-6)
    }

    fn add_optional_groups(&mut self, scale: f64, priced: &Priced, thresholds: &Thresholds) {
        let problem = self.problem;
        let mut optional = Vec::new();
        for group in &problem.groups {
            let (id, is_used) =
                (group.id.into(), priced.picked[group.places.clone()].contains(&true));
            let used = self.column(Kind::Group, id, 0.0, is_used.into());
            if !group.optional {
                continue;
            }
            optional.push((used, 1.0));
            let items = |by: f32| group.places.clone().map(move |place| (place as u32, by));
            if problem.opened.min > 0 {
                let best =
                    priced.scores[group.places.clone()].iter().copied().fold(f64::MIN, f64::max);
                let price = (thresholds.size_price - best).clamp(0.0, thresholds.group_price);
                let terms = items(-1.0).chain([(used, 1.0)]);
                self.row((Kind::Uses, id), terms, at_most(0.0, scale), price);
            }
            if !problem.caps_groups() {
                continue;
            }
            let terms = items(1.0).chain([(used, -(group.count.max as f32))]);
            self.row((Kind::Fills, id), terms, at_most(0.0, scale), 0.0);
            for (place, _) in items(1.0).filter(|_| group.count.max > 1) {
                let name = (Kind::Opens, problem.items[place as usize].into());
                self.row(name, [(place, 1.0), (used, -1.0)], at_most(0.0, scale), 0.0);
            }
        }
        let items_a_group = problem.len() as f64 / problem.groups.len() as f64;
        let row = within(problem.opened, optional.len(), scale * items_a_group);
        self.row((Kind::Opened, 0), optional, row, -thresholds.group_price);
    }

    fn add_limits(&mut self, scale: f64, thresholds: &Thresholds, space_price: f64) {
        let problem = self.problem;
        let ones = |places: std::ops::Range<usize>| places.map(|place| (place as u32, 1.0));
        for (group, price) in problem.groups.iter().zip(&thresholds.prices) {
            if group.count.min > 0 || group.count.max < group.places.len().min(problem.size.max) {
                let row = within(group.count, group.places.len(), scale);
                let price = price - thresholds.size_price;
                self.row((Kind::Count, group.id.into()), ones(group.places.clone()), row, price);
            }
        }
        let has_own_row = |group: &Group| group.count.max < problem.size.max;
        if problem.size_binds() || !problem.groups.iter().all(has_own_row) {
            let row = within(problem.size, problem.len(), scale);
            self.row((Kind::Size, 0), ones(0..problem.len()), row, thresholds.size_price);
        }
        if let Some(room) = problem.room {
            let mean = problem.needs.iter().sum::<i64>() as f64 / problem.len() as f64;
            let terms = (0..).zip(&problem.needs).map(|(place, &need)| (place, need as f32));
            self.row((Kind::Space, 0), terms, at_most(room as f64, scale / mean), space_price);
        }
    }

    pub fn improve(&mut self, steps: usize) {
        self.lp.improve(steps);
    }

    /// The bound that the present prices give.
    pub fn split(&self) -> Split {
        let (mut scores, worth) = self.lp.net_gains(self.priced_rows);
        let unsplit: f64 = scores[self.problem.len()..].iter().map(|net| net.max(0.0)).sum();
        let group_scores = scores.split_off(self.problem.len() + self.problem.sets.len());
        scores.truncate(self.problem.len());
        Split { scores, group_scores, constant: self.problem.earned + worth + unsplit }
    }

    /// How much of each item is picked.
    pub fn levels(&self) -> &[f64] {
        &self.lp.levels[..self.problem.len()]
    }

    /// For each item, how much of the bound may go once it is decided.
    pub fn doubts(&self) -> Vec<f64> {
        let (items, sets) = self.lp.levels.split_at(self.problem.len());
        let mut unearned: Vec<_> = self.stakes.iter().map(|stake| stake / 100.0 + 1e-6).collect();
        for ((set, weight), level) in self.problem.sets.iter().zip(&self.problem.weights).zip(sets)
        {
            let product: f64 = set.iter().map(|&place| items[place as usize]).product();
            set.iter()
                .for_each(|&place| unearned[place as usize] += (weight * (level - product)).abs());
        }
        items
            .iter()
            .zip(unearned)
            .map(|(level, unearned)| level.min(1.0 - level) * unearned)
            .collect()
    }

    /// How much of each group is used, where some are optional.
    pub fn group_levels(&self) -> &[f64] {
        &self.lp.levels[self.problem.len() + self.problem.sets.len()..]
    }

    pub fn to_start(&self) -> Start {
        let keys = self.column_keys.iter().chain(&self.row_keys).copied();
        Start(keys.zip(self.lp.levels.iter().chain(&self.lp.prices).copied()).collect())
    }
}

fn at_most(max: f64, scale: f64) -> Row {
    Row { min: f64::NEG_INFINITY, max, scale }
}

fn within(span: Span, terms: usize, scale: f64) -> Row {
    Row { min: span.min as f64, max: span.max.min(terms) as f64, scale }
}
