//! Why each item was picked: the tables of the paper.

use super::{Limits, Model, Pick, Selection};
use crate::{Item, Lists};

/// What an item brings to a pick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Earnings {
    /// The item.
    pub item: Item,
    /// M({item}).
    pub own: f64,
    /// M(X) summed over the larger sets that hold it and lie within the pick.
    pub cross: f64,
}

impl Earnings {
    /// What the pick would lose without the item.
    pub fn total(&self) -> f64 {
        self.own + self.cross
    }

    /// By what share this total exceeds the rival's, where that is positive.
    pub fn improvement_on(&self, rival: &Self) -> Option<f64> {
        (rival.total() > 0.0).then(|| self.total() / rival.total() - 1.0)
    }
}

/// The figures behind a selection.
pub struct Explanation<'a> {
    model: &'a Model,
    limits: &'a Limits,
    selection: &'a Selection,
    /// For each item, the sets that hold it and are otherwise picked.
    sets_of: Lists<u32>,
    picks: Vec<Earnings>,
}

impl<'a> Explanation<'a> {
    /// Explains what [`select`](super::select) found for `model` and `limits`.
    pub fn new(model: &'a Model, limits: &'a Limits, selection: &'a Selection) -> Self {
        let mut members = Vec::new();
        for (number, set) in (0..).zip(model.sets.iter()) {
            let mut missing = set.iter().filter(|&&item| !selection.pick.has[item as usize]);
            match (missing.next(), missing.next()) {
                (None, _) => members.extend(set.iter().map(|&item| (item as usize, number))),
                (Some(&item), None) => members.push((item as usize, number)),
                _ => {}
            }
        }
        let sets_of = Lists::grouped(model.own.len(), members.iter().copied());
        let mut new = Self { model, limits, selection, sets_of, picks: Vec::new() };
        new.picks = ranked(selection.pick.items().map(|item| new.earnings(item, None)));
        new
    }

    /// The picked items, highest total first.
    pub fn picks(&self) -> &[Earnings] {
        &self.picks
    }

    fn earnings(&self, item: Item, instead_of: Option<Item>) -> Earnings {
        let sets = self.sets_of[item as usize].iter().map(|&set| set as usize);
        let kept =
            sets.filter(|&set| instead_of.is_none_or(|i| !self.model.sets[set].contains(&i)));
        let cross = kept.fold(0.0, |sum, set| sum + self.model.values[set]);
        Earnings { item, own: self.model.own[item as usize], cross }
    }

    /// Items without a category share the place after the last one.
    fn category(&self, item: Item) -> usize {
        self.limits.category_of[item as usize]
            .map_or(self.limits.per_category.len(), |c| c as usize)
    }

    /// For each of [`picks`](Self::picks) that the baseline lacks, the item that only the baseline
    /// has and that it replaces, with what that would earn in its stead.
    pub fn replaced(&self) -> Vec<Option<Earnings>> {
        let Selection { pick, baseline, .. } = self.selection;
        let plain = |item: Item| self.model.plain[item as usize];
        let mut rivals: Vec<_> = baseline.items().filter(|&i| !pick.has[i as usize]).collect();
        rivals.sort_by(|&a, &b| plain(b).total_cmp(&plain(a)));
        let mut is_paired = vec![false; self.model.own.len()];
        let mut replaced = vec![None; self.picks.len()];
        for by_category in [true, false] {
            let key = |item| if by_category { self.category(item) } else { 0 };
            let mut queues = vec![Vec::new(); self.limits.per_category.len() + 1];
            let left = rivals.iter().rev().filter(|&&rival| !is_paired[rival as usize]);
            left.for_each(|&rival| queues[key(rival)].push(rival));
            for (&Earnings { item, .. }, replaced) in self.picks.iter().zip(&mut replaced) {
                let has_category = self.limits.category_of[item as usize].is_some();
                if replaced.is_none()
                    && !baseline.has[item as usize]
                    && (has_category || !by_category)
                    && let Some(rival) = queues[key(item)].pop()
                {
                    is_paired[rival as usize] = true;
                    *replaced = Some(self.earnings(rival, Some(item)));
                }
            }
        }
        replaced
    }

    /// For each category that has a pick, its weakest pick and the `count` other items that would
    /// earn most in its stead.
    pub fn runners_up(&self, count: usize) -> Vec<(Earnings, Vec<Earnings>)> {
        let mut weakest = vec![None; self.limits.per_category.len() + 1];
        self.picks.iter().for_each(|pick| weakest[self.category(pick.item)] = Some(pick.item));
        let mut rivals = vec![Vec::new(); weakest.len()];
        for (item, allowed) in (0..).zip(self.limits.allowed()) {
            let category = self.category(item);
            if allowed && !self.selection.pick.has[item as usize] && weakest[category].is_some() {
                rivals[category].push(self.earnings(item, weakest[category]));
            }
        }
        let picks = self.picks.iter().filter(|p| weakest[self.category(p.item)] == Some(p.item));
        let with_rivals = picks.map(|&pick| {
            let mut best = ranked(std::mem::take(&mut rivals[self.category(pick.item)]));
            best.truncate(count);
            (pick, best)
        });
        with_rivals.filter(|(_, best)| !best.is_empty()).collect()
    }

    /// The sets behind an item's cross-selling with their M(X), the largest gain or loss first.
    pub fn sets_behind(&self, item: Item) -> Vec<(&'a [Item], f64)> {
        let model = self.model;
        let sets = self.sets_of[item as usize].iter().map(|&set| set as usize);
        let mut sets: Vec<_> = sets.map(|set| (&model.sets[set], model.values[set])).collect();
        sets.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        sets
    }

    /// In how many categories the pick and the baseline differ, and in how many either has an item.
    pub fn differing_categories(&self) -> (usize, usize) {
        let Selection { pick: Pick { has: ours, .. }, baseline, .. } = self.selection;
        let categories = |marks: fn(bool, bool) -> bool| {
            let marked: Vec<_> =
                ours.iter().zip(&baseline.has).map(|(&a, &b)| marks(a, b)).collect();
            self.limits.count_by_category(&marked).into_iter().filter(|&count| count > 0).count()
        };
        (categories(|a, b| a != b), categories(|a, b| a || b))
    }
}

fn ranked(earnings: impl IntoIterator<Item = Earnings>) -> Vec<Earnings> {
    let mut earnings = Vec::from_iter(earnings);
    earnings.sort_by(|a, b| b.total().total_cmp(&a.total()));
    earnings
}
