//! Which visits can be the next step of a pattern.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Time;

/// Limits on the time between steps, all inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    /// The least time from one step to the next.
    pub min_gap: Time,
    /// The most time from one step to the next.
    pub max_gap: Time,
    /// The most time from the first step to the last.
    pub window: Time,
}

/// A visit at which a pattern can end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct End {
    pub visit: u32,
    /// The latest visit at which it can then begin, which leaves the most of the window.
    pub first: u32,
}

impl End {
    /// Where a first step ends.
    pub(super) fn at(visit: u32) -> Self {
        Self { visit, first: visit }
    }
}

impl Timing {
    /// No limit.
    pub const ANY: Self = Self { min_gap: 0, max_gap: Time::MAX, window: Time::MAX };

    /// The last moment at which a step can follow `end`.
    #[inline]
    pub(super) fn deadline(self, end: End, time: impl Fn(u32) -> Time) -> Time {
        let by_gap = time(end.visit).saturating_add(self.max_gap);
        by_gap.min(time(end.first).saturating_add(self.window))
    }

    /// Gives each visit that can follow one of the ascending `ends`, and the latest that it follows.
    #[inline]
    pub(super) fn after(
        self,
        times: &[Time],
        ends: impl Iterator<Item = End>,
        give: impl FnMut(End, u32),
    ) {
        self.step(times.len() as u32, |visit| times[visit as usize], ends, give);
    }

    /// [`after`](Self::after) with time running backwards, and visits numbered from the last.
    #[inline]
    pub(super) fn before(
        self,
        times: &[Time],
        ends: impl Iterator<Item = End>,
        give: impl FnMut(End, u32),
    ) {
        self.step(times.len() as u32, |visit| -times[times.len() - 1 - visit as usize], ends, give);
    }

    /// Adds the visits that can follow one of the ascending `visits`, as runs of neighbours.
    pub(super) fn runs_after(self, times: &[Time], visits: &[u32], runs: &mut Vec<Range<u32>>) {
        let mut run = 0..0;
        let ends = visits.iter().map(|&visit| End::at(visit));
        self.after(times, ends, |next, _| lengthen(&mut run, next.visit, runs));
        runs.push(run);
    }

    /// Adds the visits that one of the ascending `visits` can follow, as runs of neighbours.
    pub(super) fn runs_before(self, times: &[Time], visits: &[u32], runs: &mut Vec<Range<u32>>) {
        let (mut run, first, len) = (0..0, runs.len(), times.len() as u32);
        let ends = visits.iter().rev().map(|&visit| End::at(len - 1 - visit));
        self.before(times, ends, |next, _| lengthen(&mut run, next.visit, runs));
        runs.push(run);
        runs[first..].iter_mut().for_each(|run| *run = len - run.end..len - run.start);
    }

    #[inline(always)]
    fn step(
        self,
        visits: u32,
        time: impl Fn(u32) -> Time,
        ends: impl Iterator<Item = End>,
        mut give: impl FnMut(End, u32),
    ) {
        let opening = |end: End| time(end.visit).saturating_add(self.min_gap.max(1));
        let (mut ends, mut visit) = (ends.peekable(), 0);
        while let Some(end) = ends.next() {
            // A later end also begins later, so it takes over as soon as it may.
            let taken_over = ends.peek().map_or(Time::MAX, |&next| opening(next) - 1);
            let (from, to) = (opening(end), self.deadline(end, &time).min(taken_over));
            visit = visit.max(end.visit + 1);
            while visit < visits && time(visit) <= to {
                if time(visit) >= from {
                    give(End { visit, first: end.first }, end.visit);
                }
                visit += 1;
            }
        }
    }
}

/// Adds a visit to `run`, or ends that and starts the next.
#[inline(always)]
fn lengthen(run: &mut Range<u32>, visit: u32, ended: &mut Vec<Range<u32>>) {
    if visit != run.end {
        let last = std::mem::replace(run, visit..visit);
        ended.extend((!last.is_empty()).then_some(last));
    }
    run.end += 1;
}
