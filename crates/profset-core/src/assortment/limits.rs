//! What a pick must respect.

use crate::{Item, Money};

/// A least and a greatest number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The least.
    pub min: usize,
    /// The greatest.
    pub max: usize,
}

impl Span {
    /// No limit.
    pub const ANY: Self = Self { min: 0, max: usize::MAX };

    /// `count` and no other.
    pub const fn exactly(count: usize) -> Self {
        Self { min: count, max: count }
    }

    /// Whether `count` lies within.
    pub fn holds(self, count: usize) -> bool {
        self.min <= count && count <= self.max
    }

    /// What both allow.
    pub fn and(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// What is left after `count`, unless that is already too many.
    pub(super) fn less(self, count: usize) -> Option<Self> {
        Some(Self { min: self.min.saturating_sub(count), max: self.max.checked_sub(count)? })
    }
}

/// Shelf space.
#[derive(Clone, Debug)]
pub struct Shelf {
    /// What each item takes; never negative.
    pub needs: Vec<Money>,
    /// What there is.
    pub room: Money,
}

/// The limits on a pick.
#[derive(Clone, Debug)]
pub struct Limits {
    /// How many items.
    pub size: Span,
    /// Each item's category. An item without one is under no category's limit.
    pub category_of: Vec<Option<u32>>,
    /// How many items of each category. One with fewer than its minimum gives all it has.
    pub per_category: Vec<Span>,
    /// How many categories have an item in the pick.
    pub categories: Span,
    /// Items that must be picked.
    pub include: Vec<Item>,
    /// Items that must not be.
    pub exclude: Vec<Item>,
    /// The space that the pick must fit.
    pub shelf: Option<Shelf>,
}

impl Limits {
    /// No limit on items of these categories, which are numbered below `category_count`.
    pub fn none(category_of: Vec<Option<u32>>, category_count: usize) -> Self {
        Self {
            size: Span::ANY,
            category_of,
            per_category: vec![Span::ANY; category_count],
            categories: Span::ANY,
            include: Vec::new(),
            exclude: Vec::new(),
            shelf: None,
        }
    }

    /// Whether each item may be picked.
    pub fn allowed(&self) -> Vec<bool> {
        let mut allowed = vec![true; self.category_of.len()];
        self.exclude.iter().for_each(|&item| allowed[item as usize] = false);
        allowed
    }

    /// How many of the marked items each category has.
    pub fn count_by_category(&self, marked: &[bool]) -> Vec<usize> {
        let mut counts = vec![0; self.per_category.len()];
        let categories = self.category_of.iter().zip(marked).filter(|(_, marked)| **marked);
        categories.filter_map(|(category, _)| *category).for_each(|c| counts[c as usize] += 1);
        counts
    }

    /// [`per_category`](Self::per_category), with no minimum above what the category has.
    pub(super) fn reachable_per_category(&self) -> Vec<Span> {
        let spans = self.per_category.iter().zip(self.count_by_category(&self.allowed()));
        spans.map(|(span, has)| Span { min: span.min.min(has), max: span.max }).collect()
    }

    /// Whether the marked items meet every limit.
    pub fn are_met_by(&self, picked: &[bool]) -> bool {
        let counts = self.count_by_category(picked);
        let fits = |shelf: &Shelf| {
            let needs = shelf.needs.iter().zip(picked).filter(|(_, picked)| **picked);
            needs.map(|(need, _)| *need).sum::<Money>() <= shelf.room
        };
        self.size.holds(picked.iter().filter(|&&picked| picked).count())
            && self.reachable_per_category().iter().zip(&counts).all(|(span, &n)| span.holds(n))
            && self.categories.holds(counts.iter().filter(|&&count| count > 0).count())
            && self.include.iter().all(|&item| picked[item as usize])
            && self.exclude.iter().all(|&item| !picked[item as usize])
            && self.shelf.as_ref().is_none_or(fits)
    }
}
