//! Trying offers on baskets that the model has not seen.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::{Adviser, Model, Novelty, Offer, Wanted};
use crate::{Baskets, Control, Item, Lists, NO_TIME, Result, Time};

/// The share of the lines that the model learns from.
const LEARNT: f64 = 0.8;

const NOVELTIES: [Novelty; 3] = [Novelty::All, Novelty::New, Novelty::Repeat];
const METHODS: [Method; 3] = [Method::Model, Method::Popular, Method::Own];

/// Who makes the offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The [`Model`].
    Model,
    /// The items in the most baskets.
    Popular,
    /// The items in the most of the customer's own baskets.
    Own,
}

/// How one method did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The carts or customers tried.
    pub cases: u32,
    /// Those that took at least one offer.
    pub hits: u32,
    /// The offers made.
    pub offers: u64,
    /// The offers taken.
    pub taken: u64,
}

impl Outcome {
    fn of(offers: impl Iterator<Item = Item>, bought: &[Item]) -> Self {
        let (mut made, mut taken) = (0, 0);
        for item in offers {
            (made, taken) = (made + 1, taken + u64::from(bought.binary_search(&item).is_ok()));
        }
        Self { cases: 1, hits: u32::from(taken > 0), offers: made, taken }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            cases: self.cases + other.cases,
            hits: self.hits + other.hits,
            offers: self.offers + other.offers,
            taken: self.taken + other.taken,
        }
    }
}

/// How offers did on the held-out baskets.
#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The baskets learnt from, and those held out.
    pub baskets: [usize; 2],
    /// When the held-out baskets begin. `None` if they were drawn at random, for want of times.
    pub cut: Option<Time>,
    /// Finding one hidden item from the rest of its basket.
    pub carts: Vec<(Method, Outcome)>,
    /// Finding what a customer went on to buy. Empty without customers.
    pub customers: Vec<(Novelty, Method, Outcome)>,
}

/// Learns from the first four fifths of the lines, and tries the offers on the rest. `without` and
/// `dates` are as for [`Model::new`].
pub fn evaluate(
    baskets: &Baskets,
    (without, dates): (&[Item], bool),
    wanted: Wanted,
    seed: u64,
    control: &Control,
) -> Result<Evaluation> {
    let mut rng = Pcg64::seed_from_u64(seed);
    let (is_later, cut) = split(baskets, &mut rng);
    let [earlier, later] =
        [false, true].map(|side| baskets.filter(|basket| is_later[basket] == side));
    let model = Model::new(&earlier, without, dates, control)?;
    let mut is_product = vec![true; baskets.product_count()];
    is_product.resize(baskets.item_count(), false);
    without.iter().for_each(|&item| is_product[item as usize] = false);
    let mut popular = model.orders[0].clone();
    popular.sort_by_key(|&item| (!earlier.item_counts()[item as usize], item));

    let trial = Trial { earlier, later, model, popular, is_product, wanted, control };
    Ok(Evaluation {
        baskets: [trial.earlier.len(), trial.later.len()],
        cut,
        carts: trial.carts(&mut rng)?,
        customers: trial.customers()?,
    })
}

/// Which baskets are held out. Those of one time stay together.
fn split(baskets: &Baskets, rng: &mut Pcg64) -> (Vec<bool>, Option<Time>) {
    let differ = |times: &&[Time]| {
        let known = || times.iter().filter(|&&time| time != NO_TIME);
        known().min() != known().max()
    };
    let times = baskets.times().filter(differ);
    let keys = times.map(Vec::from).unwrap_or_else(|| {
        let mut places = Vec::from_iter(0..baskets.len() as Time);
        places.shuffle(rng);
        places
    });
    let mut order: Vec<_> =
        keys.iter().copied().zip(baskets.lists().iter().map(<[_]>::len)).collect();
    order.par_sort_unstable();
    let (mut lines, mut cut) = (0, Time::MAX);
    for same in order.chunk_by(|a, b| a.0 == b.0) {
        cut = same[0].0;
        if lines as f64 >= LEARNT * baskets.line_count() as f64 && cut != NO_TIME {
            break;
        }
        lines += same.iter().map(|basket| basket.1).sum::<usize>();
    }
    (keys.iter().map(|&key| key >= cut).collect(), times.map(|_| cut))
}

struct Trial<'a> {
    earlier: Baskets,
    later: Baskets,
    model: Model,
    popular: Vec<Item>,
    is_product: Vec<bool>,
    wanted: Wanted,
    control: &'a Control,
}

impl Trial<'_> {
    fn products(&self, items: &[Item]) -> impl Iterator<Item = Item> {
        items.iter().copied().filter(|&item| self.is_product[item as usize])
    }

    /// Sums the outcomes of `N` methods over all cases.
    fn sum<const N: usize>(
        &self,
        cases: usize,
        try_one: impl Fn(&mut Adviser<'_>, usize) -> [Outcome; N] + Sync,
    ) -> Result<[Outcome; N]> {
        self.control.begin("trying offers", cases as u64);
        let tried = (0..cases).into_par_iter().with_min_len(256).map_init(
            || Adviser::new(&self.model),
            |adviser, case| self.control.advance(1).map(|()| try_one(adviser, case)),
        );
        let none = || [Outcome::default(); N];
        tried.try_reduce(none, |a, b| Ok(std::array::from_fn(|method| a[method].plus(b[method]))))
    }

    fn carts(&self, rng: &mut Pcg64) -> Result<Vec<(Method, Outcome)>> {
        let hide = |items: &'_ [Item]| {
            let count = Some(self.products(items).count()).filter(|&count| count > 1)?;
            self.products(items).nth(rng.random_range(0..count))
        };
        let hidden: Vec<_> = self.later.lists().iter().map(hide).collect();
        let outcomes = self.sum(hidden.len(), |adviser, basket| {
            let Some(hidden) = hidden[basket] else { return Default::default() };
            let mut cart = self.later.items(basket).to_vec();
            cart.retain(|&item| item != hidden);
            let popular = self.popular.iter().copied().filter(|i| cart.binary_search(i).is_err());
            [
                Outcome::of(items_of(adviser.for_cart(&cart, self.wanted)), &[hidden]),
                Outcome::of(popular.take(self.wanted.top), &[hidden]),
            ]
        })?;
        Ok([Method::Model, Method::Popular].into_iter().zip(outcomes).collect())
    }

    fn customers(&self) -> Result<Vec<(Novelty, Method, Outcome)>> {
        let [before, after] = [&self.earlier, &self.later].map(super::baskets_by_customer);
        let outcomes = self.sum(before.len(), |adviser, customer| {
            self.customer(adviser, [&before, &after].map(|own: &Lists<u32>| &own[customer]))
        })?;
        let trials =
            NOVELTIES.into_iter().flat_map(|novelty| METHODS.map(|method| (novelty, method)));
        let tried = trials.zip(outcomes).filter(|(_, outcome)| outcome.offers > 0);
        Ok(tried.map(|((novelty, method), outcome)| (novelty, method, outcome)).collect())
    }

    /// The outcome of each of the [`METHODS`] for each of the [`NOVELTIES`] in turn.
    fn customer(&self, adviser: &mut Adviser<'_>, [before, after]: [&[u32]; 2]) -> [Outcome; 9] {
        if before.is_empty() || after.is_empty() {
            return Default::default();
        }
        let lines = |baskets: &Baskets, own: &[u32]| {
            let items =
                own.iter().flat_map(|&basket| self.products(baskets.items(basket as usize)));
            let mut lines = Vec::from_iter(items);
            lines.sort_unstable();
            lines
        };
        let (known, bought) = (lines(&self.earlier, before), lines(&self.later, after));
        let mut own = Vec::from_iter(known.chunk_by(Item::eq));
        own.sort_by_key(|same| !self.earlier.item_counts()[same[0] as usize]);
        let of_own = |own: &[&[Item]]| {
            Outcome::of(own.iter().map(|same| same[0]).take(self.wanted.top), &bought)
        };
        let own_popular = of_own(&own);
        own.sort_by_key(|same| !same.len());
        let of_popular = |only_new: bool| {
            let allowed = |item: &Item| !only_new || known.binary_search(item).is_err();
            Outcome::of(self.popular.iter().copied().filter(allowed).take(self.wanted.top), &bought)
        };
        let offers =
            adviser.for_customer_by_novelty((&self.earlier, before), NOVELTIES, self.wanted);
        let [all, new, repeat] = offers.map(|offers| Outcome::of(items_of(offers), &bought));
        let (own, none) = (of_own(&own), of_own(&[]));
        [all, of_popular(false), own, new, of_popular(true), none, repeat, own_popular, own]
    }
}

fn items_of(offers: Vec<Offer>) -> impl Iterator<Item = Item> {
    offers.into_iter().map(|offer| offer.item)
}
