//! Putting the answers of parts or groups together.

use serde::{Deserialize, Serialize};

use crate::Money;

/// An answer that can take in another. The result does not depend on how the data was divided.
pub trait Merge {
    /// Numbers add up, place by place; `None` stands for too many, and stays.
    fn merge(&mut self, other: Self);
}

macro_rules! add_up {
    ($($number:ty),*) => {$(
        impl Merge for $number {
            #[inline]
            fn merge(&mut self, other: Self) {
                *self = self.saturating_add(other);
            }
        }
    )*};
}
add_up!(u32, u64, usize, u128, i64, i128);

impl Merge for Money {
    #[inline]
    fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
    }
}

impl<T: Merge> Merge for Option<T> {
    fn merge(&mut self, other: Self) {
        match (&mut *self, other) {
            (Some(own), Some(other)) => own.merge(other),
            _ => *self = None,
        }
    }
}

/// A shorter list counts as having zeros at its end.
impl<T: Merge> Merge for Vec<T> {
    fn merge(&mut self, other: Self) {
        let mut other = other.into_iter();
        self.iter_mut().zip(&mut other).for_each(|(own, other)| own.merge(other));
        self.extend(other);
    }
}

impl<T: Merge, const N: usize> Merge for [T; N] {
    #[inline]
    fn merge(&mut self, other: Self) {
        self.iter_mut().zip(other).for_each(|(own, other)| own.merge(other));
    }
}

impl<A: Merge, B: Merge> Merge for (A, B) {
    fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
        self.1.merge(other.1);
    }
}

/// Findings that are gathered rather than added up, in no particular order.
#[derive(Serialize, Deserialize)]
pub(crate) struct All<T>(pub Vec<T>);

impl<T> Default for All<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Merge for All<T> {
    fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}
