//! The lowest minimum count at which a search keeps within a number of itemsets.

use std::sync::Mutex;

use super::family::Holding;
use super::{Families, Family, Kind, Query, Search, Sink, threshold_within};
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
    if baskets.is_elsewhere() {
        let fits = |count| Ok(super::count(baskets, &query.at(count), limit, control)?.is_some());
        return first_to_fit(query.min_count, highest, fits);
    }
    Commonest::search(baskets, &query, (limit, false), control)?
        .count_from(query.min_count, highest)
}

/// Baskets that are elsewhere are asked count by count, so all must try the same counts.
fn first_to_fit(
    wanted: u32,
    highest: u32,
    mut fits: impl FnMut(u32) -> Result<bool>,
) -> Result<Option<u32>> {
    if fits(wanted)? { Ok(Some(wanted)) } else { threshold_within(wanted, highest, fits) }
}

/// The commonest itemsets of a query, down to the lowest count that keeps them within a limit.
pub(crate) struct Commonest {
    by_count: Vec<u64>,
    /// The itemsets in at least `least` baskets.
    total: u64,
    least: u32,
    limit: u64,
    /// Unless they are only counted: those itemsets, and some that `least` has since passed.
    pieces: Option<Vec<Families>>,
    /// The itemsets in `pieces`.
    held: u64,
    holding: Holding,
}

impl Commonest {
    /// Finds them in baskets that are here.
    pub(crate) fn new(
        baskets: &Baskets,
        query: &Query,
        limit: u64,
        control: &Control,
    ) -> Result<Self> {
        Self::search(baskets, query, (limit, true), control)
    }

    /// One search, whose minimum count rises whenever it has found more than `limit` itemsets.
    fn search(
        baskets: &Baskets,
        query: &Query,
        (limit, keeps): (u64, bool),
        control: &Control,
    ) -> Result<Self> {
        let least = query.min_count.max(1);
        let found = Mutex::new(Self {
            by_count: vec![0; baskets.overall().highest_count() as usize + 1],
            total: 0,
            least,
            limit: limit.min(u64::MAX / 4),
            pieces: keeps.then(Vec::new),
            held: 0,
            holding: Holding::default(),
        });
        let sink = || Riser { found: &found, least, unshared: Families::default(), control };
        let search = Search::new(baskets, query, control)?;
        control.begin("finding itemsets", 0);
        search.run_all(sink, Riser::share, control)?;
        found.into_inner().map_err(Error::internal)
    }

    /// What [`count_within`] gives for a minimum count that is no lower than the query's.
    pub(crate) fn count_from(&self, wanted: u32, highest: u32) -> Result<Option<u32>> {
        first_to_fit(wanted, highest, |count| Ok(count.max(1) >= self.least))
    }

    /// The itemsets at a count that [fits](Self::count_from), in no fixed order.
    pub(crate) fn at(&self, min_count: u32) -> Vec<Families> {
        self.pieces.iter().flatten().map(|piece| piece.at(min_count)).collect()
    }

    fn add(&mut self, piece: Families, control: &Control) -> Result<()> {
        for family in piece.iter() {
            if family.count >= self.least {
                let itemsets = family.size().min(u128::from(self.limit) + 1) as u64;
                self.by_count[family.count as usize] += itemsets;
                self.total += itemsets;
            }
            while self.total > self.limit {
                self.total -= self.by_count[self.least as usize];
                self.least += 1;
            }
        }
        let Some(pieces) = &mut self.pieces else { return Ok(()) };
        self.holding.add(&piece, control)?;
        self.held = self.held.saturating_add(piece.itemset_count());
        pieces.push(piece);
        if self.held > self.limit + self.limit / 4 {
            pieces.iter_mut().for_each(|piece| *piece = piece.at(self.least));
            pieces.retain(|piece| piece.itemset_count() > 0);
            self.held = self.total;
        }
        Ok(())
    }
}

/// One thread's view of what is found. It may lag, which costs only time.
struct Riser<'a> {
    found: &'a Mutex<Commonest>,
    least: u32,
    unshared: Families,
    control: &'a Control,
}

impl Riser<'_> {
    fn share(&mut self) -> Result<()> {
        let piece = self.unshared.take();
        let mut found = self.found.lock().map_err(Error::internal)?;
        found.add(piece, self.control)?;
        self.least = found.least;
        Ok(())
    }
}

impl Sink for Riser<'_> {
    fn least_count(&self) -> Option<u32> {
        Some(self.least)
    }

    fn family(&mut self, family: Family<'_>) -> Result<()> {
        if family.count >= self.least {
            self.unshared.push(family);
        }
        if self.unshared.itemset_count() < 2048 { Ok(()) } else { self.share() }
    }
}
