//! Times the utility search beside UMining, FUM and FUFM, written literally, on seeded baskets that
//! are small enough for them.
//!
//! `cargo run --release --example baselines`

use std::collections::BTreeMap;
use std::time::Instant;

use profset_core::utility::classes::{self, Basis, Class, Limit, Split};
use profset_core::utility::oracle::{self, Sets};
use profset_core::utility::{self, Earner, Query};
use profset_core::{Baskets, Control, Item, Money, Result, itemsets};
use rand::{RngExt, SeedableRng};

const BASKETS: usize = 2_000;
const ITEMS: usize = 16;
const MIN_COUNT: u32 = 20;

fn main() -> Result<()> {
    let (baskets, control) = (made_up()?, Control::default());
    let every = itemsets::Query::frequent(1);
    println!("| Baseline | Minimum utility | Itemsets | Missed | Baseline s | profset s | Ratio |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for least in [12_000, 3_000].map(Money::whole) {
        let ours = || {
            let query = Query::new(least, every.clone());
            Ok(utility::top(&baskets, &query, usize::MAX, u64::MAX, &control)?.unwrap_or_default())
        };
        compare("UMining", least, || oracle::umining(&baskets, least, usize::MAX), ours)?;
    }
    for least in [70, 40].map(Money::whole) {
        let high = |rare_len| {
            let max_lens = [usize::MAX, rare_len, 0, 0];
            let (basis, itemsets, limit) = (Basis::Basket, every.clone(), Limit::new(u64::MAX));
            let split =
                Split { basis, min_utility: least, min_count: MIN_COUNT, max_lens, itemsets };
            let (_, lists) = classes::best_of_each(&baskets, &split, &limit, usize::MAX, &control)?;
            Ok([Class::Huhf, Class::Hulf].map(|class| &lists[class as usize][..]).concat())
        };
        let passes = |utility| utility >= least;
        compare("FUM", least, || oracle::fum(&baskets, passes), || high(usize::MAX))?;
        compare("FUFM", least, || oracle::fufm(&baskets, MIN_COUNT, passes), || high(0))?;
    }
    Ok(())
}

fn compare(
    name: &str,
    least: Money,
    baseline: impl Fn() -> Sets,
    ours: impl Fn() -> Result<Vec<Earner>>,
) -> Result<()> {
    let start = Instant::now();
    let theirs = baseline();
    let slow = start.elapsed().as_secs_f64();
    let ours = ours()?;
    let fast = start.elapsed().as_secs_f64() - slow;
    let ours = Sets::from_iter(ours.into_iter().map(|set| set.items));
    assert!(theirs.is_subset(&ours), "{name} found an itemset that profset did not");
    let (found, missed, ratio) = (ours.len(), ours.len() - theirs.len(), slow / fast);
    println!("| {name} | {least} | {found} | {missed} | {slow:.3} | {fast:.4} | {ratio:.0}× |");
    Ok(())
}

/// Up to ten lines a basket, with low item numbers the commonest and no losses.
fn made_up() -> Result<Baskets> {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let prices: Vec<i32> = (0..ITEMS).map(|_| random.random_range(1..=10)).collect();
    let basket = |_| {
        let lines = (0..random.random_range(1..=10)).map(|_| {
            let item = (random.random::<f64>().powi(2) * ITEMS as f64) as usize;
            (item as Item, Money::whole(prices[item] * random.random_range(1..=5)))
        });
        BTreeMap::from_iter(lines)
    };
    let all: Vec<_> = (0..BASKETS).map(basket).collect();
    let items = all.iter().map(|basket| basket.keys().copied()).collect();
    Baskets::new(items, ITEMS)?
        .with_utilities(all.into_iter().flat_map(BTreeMap::into_values).collect())
}
