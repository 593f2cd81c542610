//! The lowest minimum count at which a search keeps within a number of itemsets.

use std::sync::Mutex;

use super::{Family, Kind, Query, Search, Sink, threshold_within};
use crate::{Baskets, Control, Error, Result};

/// The query's own minimum count if it gives at most `limit` itemsets, or else a [low
/// one](threshold_within) up to `highest` that does.
pub fn count_within(
    baskets: &Baskets,
    query: &Query,
    (limit, highest): (u64, u32),
    control: &Control,
) -> Result<Option<u32>> {
    // Closed itemsets are found among all, and a least length would hide those passed on the way.
    let query = Query { kind: Kind::All, min_len: 1, ..query.clone() };
    let lowest = (!baskets.is_elsewhere()).then(|| lowest_count(baskets, &query, limit, control));
    let lowest = lowest.transpose()?;
    // Baskets that are elsewhere are asked count by count, so all must try the same counts.
    let fits = |count| match lowest {
        Some(lowest) => Ok(count >= lowest),
        None => Ok(super::count(baskets, &query.at(count), limit, control)?.is_some()),
    };
    match fits(query.min_count)? {
        true => Ok(Some(query.min_count)),
        false => threshold_within(query.min_count, highest, fits),
    }
}

/// One search, whose minimum count rises whenever it has found more than `limit` itemsets.
fn lowest_count(baskets: &Baskets, query: &Query, limit: u64, control: &Control) -> Result<u32> {
    let least = query.min_count.max(1);
    let by_count = vec![0; baskets.overall().highest_count() as usize + 1];
    let found = Mutex::new(Found { by_count, total: 0, least, limit: limit.min(u64::MAX / 4) });
    let sink = || Riser { found: &found, least, unshared: Vec::new() };
    control.begin("choosing a threshold", 0);
    Search::new(baskets, query, control)?.run_all(sink, Riser::share, control)?;
    let lowest = found.into_inner().map_err(Error::internal)?.least;
    Ok(if lowest == least { query.min_count } else { lowest })
}

struct Found {
    by_count: Vec<u64>,
    /// The itemsets in at least `least` baskets.
    total: u64,
    least: u32,
    limit: u64,
}

impl Found {
    fn add(&mut self, count: u32, itemsets: u128) {
        if count >= self.least {
            let itemsets = itemsets.min(u128::from(self.limit) + 1) as u64;
            self.by_count[count as usize] += itemsets;
            self.total += itemsets;
        }
        while self.total > self.limit {
            self.total -= self.by_count[self.least as usize];
            self.least += 1;
        }
    }
}

/// One thread's view of what is found. It may lag, which costs only time.
struct Riser<'a> {
    found: &'a Mutex<Found>,
    least: u32,
    unshared: Vec<(u32, u128)>,
}

impl Riser<'_> {
    fn share(&mut self) -> Result<()> {
        let mut found = self.found.lock().map_err(Error::internal)?;
        self.unshared.drain(..).for_each(|(count, itemsets)| found.add(count, itemsets));
        self.least = found.least;
        Ok(())
    }
}

impl Sink for Riser<'_> {
    fn least_count(&self) -> Option<u32> {
        Some(self.least)
    }

    fn family(&mut self, family: Family<'_>) -> Result<()> {
        self.unshared.push((family.count, family.size()));
        if self.unshared.len() < 1024 { Ok(()) } else { self.share() }
    }
}
