use std::ops::{Index, Range};

use serde::{Deserialize, Serialize};

use crate::parallel;

/// Many short lists in one allocation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lists<T> {
    starts: Vec<usize>,
    values: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], values: Vec::new() }
    }
}

impl<T> Lists<T> {
    /// List `i` is `values[starts[i]..starts[i + 1]]`.
    ///
    /// # Panics
    /// Unless `starts` runs from 0 to `values.len()`.
    pub fn from_parts(starts: Vec<usize>, values: Vec<T>) -> Self {
        assert_eq!((starts.first(), starts.last()), (Some(&0), Some(&values.len())));
        Self { starts, values }
    }

    /// No list yet, with room for this many lists and values.
    pub fn with_capacity(lists: usize, values: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Self { starts, values: Vec::with_capacity(values) }
    }

    /// The number of lists.
    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Whether there is no list.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where a list lies in [`values`](Self::values).
    #[inline]
    pub fn span(&self, list: usize) -> Range<usize> {
        self.starts[list]..self.starts[list + 1]
    }

    /// Where each list starts in [`values`](Self::values), and where the last one ends.
    pub fn starts(&self) -> &[usize] {
        &self.starts
    }

    /// The values of all lists, end to end.
    #[inline]
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Each list in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|span| &self.values[span[0]..span[1]])
    }

    /// Adds a list, and lends it for sorting.
    #[inline]
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) -> &mut [T] {
        let start = self.values.len();
        self.values.extend(list);
        self.starts.push(self.values.len());
        &mut self.values[start..]
    }

    /// Removes all lists and keeps the memory.
    pub fn clear(&mut self) {
        self.starts.truncate(1);
        self.values.clear();
    }
}

impl<T: Copy> Lists<T> {
    /// The numbers of some scattered `lists`, a few at a time, each few fetched into the cache.
    /// Their cache misses then overlap, where a loop over each list would meet them one by one.
    #[inline]
    pub fn fetched<'a>(&'a self, lists: &'a [u32]) -> impl Iterator<Item = &'a [u32]> {
        lists.chunks(32).inspect(|few| {
            for &list in *few {
                std::hint::black_box(self.values.get(self.starts[list as usize]).copied());
            }
        })
    }

    /// Adds a list made of two parts.
    #[inline]
    pub fn push_joined(&mut self, first: &[T], second: &[T]) {
        self.values.extend_from_slice(first);
        self.push(second.iter().copied());
    }

    /// Adds all lists of `other`.
    pub fn append(&mut self, other: &Self) {
        let shift = self.values.len();
        self.values.extend_from_slice(&other.values);
        self.starts.extend(other.starts[1..].iter().map(|start| start + shift));
    }
}

impl<T: Copy + Default> Lists<T> {
    /// Deals `(list, value)` pairs into `lists` lists, keeping their order within each.
    pub fn grouped(lists: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; lists + 2];
        pairs.clone().for_each(|(list, _)| starts[list + 2] += 1);
        for list in 2..starts.len() {
            starts[list] += starts[list - 1];
        }
        let mut values = vec![T::default(); starts[lists + 1]];
        pairs.for_each(|(list, value)| {
            values[starts[list + 1]] = value;
            starts[list + 1] += 1;
        });
        starts.pop();
        Self { starts, values }
    }
}

impl<T: Copy + Default + Send> Lists<T> {
    /// As [`grouped`](Self::grouped) for the `shares` end to end, with a thread for each.
    pub(crate) fn grouped_by_shares<P>(lists: usize, shares: Vec<P>) -> Self
    where
        P: Iterator<Item = (usize, T)> + Clone + Send,
    {
        let mut counts = vec![vec![0_u32; lists]; shares.len()];
        parallel::each_on_own_thread(shares.iter().cloned().zip(&mut counts), |(pairs, counts)| {
            pairs.for_each(|(list, _)| counts[list] += 1);
        });
        let len = counts.iter().flatten().map(|&count| count as usize).sum();
        let (mut starts, mut values) = (vec![0], vec![T::default(); len]);
        let mut slots: Vec<_> = shares.iter().map(|_| Vec::with_capacity(lists)).collect();
        let mut rest = &mut values[..];
        for list in 0..lists {
            for (slots, counts) in slots.iter_mut().zip(&counts) {
                let own = rest.split_off_mut(..counts[list] as usize);
                slots.push(own.unwrap_or_default().iter_mut());
            }
            starts.push(len - rest.len());
        }
        parallel::each_on_own_thread(shares.into_iter().zip(slots), |(pairs, mut slots)| {
            pairs.for_each(|(list, value)| {
                slots[list].next().into_iter().for_each(|to| *to = value)
            });
        });
        Self { starts, values }
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.values[self.span(list)]
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut all = Self::default();
        for list in lists {
            all.push(list);
        }
        all
    }
}
