//! The count of any subset of a frequent itemset, in one memory access.
//!
//! An itemset's key is the sum of its items' random keys, so leaving an item out is a subtraction.
//! The table keeps only 32 bits of each key and is still exact: every itemset that is looked up was
//! stored, along the same probes, and a build that meets two equal fingerprints on one probe path
//! starts over with other keys.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use crate::chance::{Chance, Holders};
use crate::itemsets::{Families, Family};
use crate::{Control, Error, Item, Result};

pub(super) struct SubsetCounts {
    keys: Vec<u64>,
    /// A fingerprint above a count, or 0.
    slots: Vec<AtomicU64>,
}

impl SubsetCounts {
    /// Holds every subset of `pieces` with 2 to `longest` items. Each family's base starts with the
    /// same `named` items; subsets that lack some were not mined, and are counted here. In a group,
    /// those that it does not lead must be [known](Chance::knowing).
    pub(super) fn new(
        chance: &Chance<'_>,
        pieces: &[Families],
        (named, longest): (&[Item], usize),
        control: &Control,
    ) -> Result<Self> {
        let itemsets: u64 = pieces.iter().map(Families::itemset_count).sum();
        let group = chance.baskets().group();
        let known = || chance.known().into_iter().flat_map(|known| known.iter());
        let foreign = || known().filter(|(set, _)| !group.is_some_and(|it| it.leads(set, named)));
        let slots = (2 * itemsets + 1).saturating_mul(1 << named.len());
        let slots = if longest < 2 { 0 } else { slots.saturating_add(2 * known().count() as u64) };
        control.require_memory(slots.saturating_mul(8), "indexing the itemsets")?;
        for seed in 0.. {
            control.begin("indexing itemsets", pieces.len() as u64);
            let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
            let table = Self {
                keys: (0..chance.baskets().item_count()).map(|_| rng.next_u64()).collect(),
                slots: (0..slots as usize)
                    .into_par_iter()
                    .with_min_len(1 << 16)
                    .map(|_| AtomicU64::new(0))
                    .collect(),
            };
            let fill = |piece: &Families| {
                let mut filler = Filler {
                    table: &table,
                    chance,
                    named: named.len(),
                    longest,
                    holders: Holders::default(),
                    entries: Vec::new(),
                };
                filler.fill(piece, control)
            };
            let store = |(set, count)| table.insert(table.key_of_all(set), count);
            let stored = foreign().filter(|_| slots > 0).try_for_each(store);
            match stored.and_then(|()| pieces.par_iter().filter(|_| slots > 0).try_for_each(fill)) {
                // Over a billion itemsets, every seed would clash.
                Err(Error::Internal(_)) if seed < 20 => {}
                outcome => return outcome.map(|()| table),
            }
        }
        unreachable!("the seeds do not run out")
    }

    #[inline(always)]
    pub(super) fn key(&self, item: Item) -> u64 {
        self.keys[item as usize]
    }

    #[inline(always)]
    pub(super) fn key_of_all(&self, items: &[Item]) -> u64 {
        items.iter().fold(0, |sum, &item| sum.wrapping_add(self.key(item)))
    }

    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        ((u128::from(key) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    /// Starts fetching a key's slot, so that the cache misses of several lookups overlap.
    #[inline(always)]
    pub(super) fn touch(&self, key: u64) {
        std::hint::black_box(self.slots[self.home(key)].load(Relaxed));
    }

    /// The count of a stored itemset.
    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> u32 {
        let mut slot = self.home(key);
        loop {
            let entry = self.slots[slot].load(Relaxed);
            debug_assert!(entry != 0, "an itemset that was not stored");
            if (entry >> 32) as u32 == key as u32 {
                return entry as u32;
            }
            slot = self.after(slot);
        }
    }

    fn insert(&self, key: u64, count: u32) -> Result<()> {
        let (mut slot, entry) = (self.home(key), key << 32 | u64::from(count));
        loop {
            let taken = match self.slots[slot].load(Relaxed) {
                0 => self.slots[slot].compare_exchange(0, entry, Relaxed, Relaxed),
                taken => Err(taken),
            };
            match taken {
                Ok(_) => return Ok(()),
                Err(other) if other >> 32 == entry >> 32 => {
                    return Err(Error::internal("keys clash"));
                }
                Err(_) => slot = self.after(slot),
            }
        }
    }
}

struct Filler<'a> {
    table: &'a SubsetCounts,
    chance: &'a Chance<'a>,
    named: usize,
    longest: usize,
    holders: Holders,
    /// Keys and counts that wait to be stored together.
    entries: Vec<(u64, u32)>,
}

impl Filler<'_> {
    fn fill(&mut self, piece: &Families, control: &Control) -> Result<()> {
        let (mut room, mut subset) = (Vec::new(), Vec::new());
        // One choice of named items at a time, so that neighbouring subsets share their baskets.
        for choice in 0..1usize << self.named {
            for family @ Family { count, .. } in piece.iter() {
                family.for_each(&mut room, &mut |items| {
                    if items.len() == self.named && self.chance.baskets().group().is_some() {
                        return Ok(());
                    }
                    if choice + 1 == 1 << self.named {
                        return self.add(items, Some(count), control);
                    }
                    let chosen = |place: &usize| *place >= self.named || choice >> place & 1 == 1;
                    subset.clear();
                    subset.extend((0..items.len()).filter(chosen).map(|place| items[place]));
                    self.add(&subset, None, control)
                })?;
            }
        }
        self.store()?;
        control.advance(1)
    }

    #[inline]
    fn add(&mut self, items: &[Item], count: Option<u32>, control: &Control) -> Result<()> {
        if (2..=self.longest).contains(&items.len()) {
            let find = || self.holders.of(self.chance.occurrences(), items).len() as u32;
            let count = count.unwrap_or_else(find);
            self.entries.push((self.table.key_of_all(items), count));
        }
        if self.entries.len() < 64 { Ok(()) } else { self.store().and(control.check()) }
    }

    fn store(&mut self) -> Result<()> {
        self.entries.iter().for_each(|&(key, _)| self.table.touch(key));
        self.entries.drain(..).try_for_each(|(key, count)| self.table.insert(key, count))
    }
}
