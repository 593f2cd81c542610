//! Whether an item can be added to a pattern without losing a customer.

use super::histories::History;
use super::search::Setting;
use super::timing::End;
use super::{Pattern, Timing};
use crate::{Customer, Item, Time};

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Closed,
    /// Not closed, though a pattern that grows from it may be.
    Open,
    /// Neither it nor any that grows from it is closed.
    Barren,
}

/// A place for another item: `2i` is a new step before step `i`, and `2i + 1` is within step `i`.
type Slot = usize;

#[derive(Default)]
pub(super) struct Closure {
    /// The additions that every customer so far allows, by slot.
    additions: Vec<(Slot, Item)>,
    /// For each number of first steps, the fewest visits that they take up; likewise of last steps.
    earliest: Vec<u32>,
    latest: Vec<u32>,
    /// With time limits: for each number of first steps and each visit that can come next, the
    /// visit they begin at.
    forward: Vec<u32>,
    /// The same from the other end, with visits numbered from the last.
    backward: Vec<u32>,
    /// The ends of the whole pattern in the history last traced.
    ends: Vec<End>,
    room: Vec<End>,
    /// For each item, the last `stamp` at which it was met.
    stamps: Vec<u64>,
    stamp: u64,
}

impl Closure {
    pub(super) fn judge(
        &mut self,
        setting: &Setting<'_>,
        pattern: &Pattern,
        customers: impl Iterator<Item = Customer> + Clone,
    ) -> Verdict {
        let histories = customers.map(|customer| setting.histories.of(customer));
        if setting.timing == Timing::ANY
            && let (Some(history), None) = (histories.clone().next(), histories.clone().nth(1))
        {
            return of_one_customer(pattern, history);
        }
        // The fewer additions to begin with, the less there is to rule out.
        let shortest = histories.clone().take(8).min_by_key(|history| history.lines().len());
        self.additions.clear();
        self.stamps.resize(setting.histories.item_counts().len(), 0);
        for (place, history) in shortest.into_iter().chain(histories.clone()).enumerate() {
            self.narrow(setting.timing, pattern, history, place == 0);
            if self.additions.is_empty() {
                return Verdict::Closed;
            }
        }
        // The search itself adds items at the end. Any other addition that leaves every end as it
        // is can be made to all the patterns that grow from this one.
        self.additions.sort_unstable();
        let last = (2 * pattern.starts().len() - 1, pattern.items()[pattern.items().len() - 1]);
        for place in 0..self.additions.partition_point(|&addition| addition < last) {
            let longer = with(pattern, self.additions[place]);
            let mut keeps_ends = |history| {
                self.find_ends(setting.timing, pattern, history);
                std::mem::swap(&mut self.ends, &mut self.room);
                self.find_ends(setting.timing, &longer, history);
                let has_window = setting.timing.window < Time::MAX;
                let state = |end: &End| (end.visit, has_window.then_some(end.first));
                self.ends.iter().map(state).eq(self.room.iter().map(state))
            };
            if histories.clone().all(&mut keeps_ends) {
                return Verdict::Barren;
            }
        }
        Verdict::Open
    }

    /// Keeps the additions that `history` allows, or if it `is_first`, lists them.
    fn narrow(&mut self, timing: Timing, pattern: &Pattern, history: History<'_>, is_first: bool) {
        let (steps, len) = (pattern.starts().len(), history.len() as usize);
        let is_timed = timing != Timing::ANY;
        self.earliest.clear();
        self.earliest.extend(greedy(pattern.steps(), history, false));
        self.latest.clear();
        self.latest.extend(greedy(pattern.steps().rev(), history, true));
        if is_timed {
            self.trace::<true>(timing, pattern, history);
            self.trace::<false>(timing, pattern, history);
        }
        let Self { additions, forward, backward, earliest, latest, stamps, stamp, .. } = self;
        let (forward, backward) = (&*forward, &*backward);
        let own = |slot: Slot| if slot % 2 == 1 { pattern.step(slot / 2) } else { &[] };
        let visits = |slot: Slot| {
            let (before, after) = (slot / 2, steps - slot.div_ceil(2));
            let is_in_time = move |visit: usize| {
                let first = forward[before * len + visit];
                let last = backward[after * len + len - 1 - visit];
                let span =
                    || history.times[len - 1 - last as usize] - history.times[first as usize];
                first != UNREACHED && last != UNREACHED && span() <= timing.window
            };
            (earliest[before]..len as u32 - latest[after]).filter(move |&visit| {
                (!is_timed || is_in_time(visit as usize)) && history.holds(visit, own(slot))
            })
        };
        if is_first {
            for slot in 0..=2 * steps {
                *stamp += 1;
                own(slot).iter().for_each(|&item| stamps[item as usize] = *stamp);
                for &item in visits(slot).flat_map(|visit| history.items(visit)) {
                    if std::mem::replace(&mut stamps[item as usize], *stamp) != *stamp {
                        additions.push((slot, item));
                    }
                }
            }
            return;
        }
        let (mut next, mut kept) = (0, 0);
        while let Some(&(slot, item)) = additions.get(next) {
            let end = next + additions[next..].partition_point(|addition| addition.0 == slot);
            *stamp += 1;
            if end - next > 1 {
                for visit in visits(slot) {
                    history.items(visit).iter().for_each(|&item| stamps[item as usize] = *stamp);
                }
            } else if visits(slot).any(|visit| history.holds(visit, &[item])) {
                stamps[item as usize] = *stamp;
            }
            for place in std::mem::replace(&mut next, end)..end {
                additions[kept] = additions[place];
                kept += usize::from(stamps[additions[place].1 as usize] == *stamp);
            }
        }
        additions.truncate(kept);
    }

    /// Fills `ends`.
    fn find_ends(&mut self, timing: Timing, pattern: &Pattern, history: History<'_>) {
        if timing != Timing::ANY {
            return self.trace::<false>(timing, pattern, history);
        }
        let last = pattern.starts().len() - 1;
        let from = greedy(pattern.steps().take(last), history, false).last().unwrap_or(0);
        let visits =
            (from..history.len()).filter(|&visit| history.holds(visit, pattern.step(last)));
        self.ends.clear();
        self.ends.extend(visits.map(End::at));
    }

    /// Fills `forward` or `backward`, and `ends`.
    fn trace<const BACK: bool>(&mut self, timing: Timing, pattern: &Pattern, history: History<'_>) {
        let (steps, len) = (pattern.starts().len(), history.len());
        let table = if BACK { &mut self.backward } else { &mut self.forward };
        table.clear();
        table.extend(0..len);
        table.resize((steps + 1) * len as usize, UNREACHED);
        for done in 0..steps {
            let step = pattern.step(if BACK { steps - 1 - done } else { done });
            let (reached, next) = table[done * len as usize..].split_at_mut(len as usize);
            let ends = (0..).zip(&*reached).map(|(visit, &first)| End { visit, first });
            self.ends.clear();
            self.ends.extend(ends.filter(|&End { visit, first }| {
                first != UNREACHED
                    && history.holds(if BACK { len - 1 - visit } else { visit }, step)
            }));
            let ends = self.ends.iter().copied();
            let mark = |end: End, _| next[end.visit as usize] = end.first;
            match BACK {
                true => timing.before(history.times, ends, mark),
                false => timing.after(history.times, ends, mark),
            }
        }
    }
}

/// Without time limits, the only closed pattern that one customer alone holds is their history.
fn of_one_customer(pattern: &Pattern, history: History<'_>) -> Verdict {
    let mut visits = (0..history.len()).map(|at| history.items(at)).filter(|it| !it.is_empty());
    let is_opening = history.lines().starts_with(pattern.items())
        && pattern.steps().all(|step| visits.next().is_some_and(|visit| visit.starts_with(step)));
    match is_opening {
        true if pattern.items().len() == history.lines().len() => Verdict::Closed,
        true => Verdict::Open,
        false => Verdict::Barren,
    }
}

/// How many visits none, one, two... of `steps` take up at least, from the first visit or the last.
fn greedy<'a>(
    steps: impl Iterator<Item = &'a [Item]>,
    history: History<'_>,
    from_last: bool,
) -> impl Iterator<Item = u32> {
    let len = history.len();
    let taken = steps.scan(0, move |taken, step| {
        let holds =
            |&visit: &u32| history.holds(if from_last { len - 1 - visit } else { visit }, step);
        *taken = (*taken..len).find(holds).map_or(len, |visit| visit + 1);
        Some(*taken)
    });
    std::iter::once(0).chain(taken)
}

fn with(pattern: &Pattern, (slot, item): (Slot, Item)) -> Pattern {
    let mut steps: Vec<Vec<Item>> = pattern.steps().map(Vec::from).collect();
    if slot % 2 == 0 {
        steps.insert(slot / 2, Vec::new());
    }
    steps[slot / 2].push(item);
    steps[slot / 2].sort_unstable();
    Pattern::of_steps(steps)
}
