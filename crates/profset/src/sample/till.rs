//! Ringing up the receipts of one shift.

use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_distr::weighted::WeightedAliasIndex;
use rand_distr::{Distribution, Poisson};
use rand_pcg::Pcg64Mcg;

use super::calendar::Calendar;
use super::planted::{BUNDLES, FOLLOW_UP_SHARE, FOLLOW_UPS, PROMOTION, RIVALS};
use super::range::{self, Product, place};
use crate::{Error, Result};

pub(super) const STORES: [&str; 4] = ["North", "South", "East", "West"];

const LINES_PER_FOLLOW_UP: f64 = 420.0;
const LINES_PER_RETURN: f64 = 400.0;
const RETURN_DAYS: usize = 7;
const WITHOUT_CUSTOMER: f64 = 0.12;
/// The share of a customer's picks that go to one of their favourites.
const HABIT: f64 = 0.15;
const FAVOURITES: u64 = 5;

pub(super) struct Receipt {
    pub number: u64,
    pub second: u32,
    pub store: usize,
    pub customer: Option<u32>,
    lines: Range<usize>,
}

pub(super) struct Line {
    pub product: usize,
    pub quantity: i32,
    /// In cents.
    pub price: u32,
}

/// The receipts of a part of one day, in time order.
pub(super) struct Shift {
    pub day: usize,
    receipts: Vec<Receipt>,
    pub lines: Vec<Line>,
}

impl Shift {
    pub(super) fn receipts(&self) -> impl Iterator<Item = (&Receipt, &[Line])> + Clone {
        self.receipts.iter().map(|receipt| (receipt, &self.lines[receipt.lines.clone()]))
    }
}

/// A visit that another shift knows of: one end of a follow-up, or of a return.
#[derive(Clone, Copy)]
enum Errand {
    Buy(usize),
    /// With the day of the purchase, whose price is refunded.
    Return(usize, usize),
}

/// What a basic product does to a basket.
#[derive(Clone, Default)]
struct Ties {
    partners: Vec<usize>,
    partner_share: f64,
    rival: Option<usize>,
}

pub(super) struct Till {
    pub products: Vec<Product>,
    pub calendar: Calendar,
    seed: u64,
    customers: u32,
    usual_picks: WeightedAliasIndex<f64>,
    promotion_picks: WeightedAliasIndex<f64>,
    promoted: usize,
    ties: Vec<Ties>,
    follow_ups: [[usize; 2]; FOLLOW_UPS.len()],
}

impl Till {
    pub(super) fn new(lines: u64, products: usize, customers: u32, seed: u64) -> Result<Self> {
        let products = range::products(products);
        let picks = |boosts: &[(&str, f64)]| {
            let mut weights: Vec<_> = products.iter().map(|product| product.popularity).collect();
            boosts.iter().for_each(|&(name, boost)| weights[place(name)] *= boost);
            WeightedAliasIndex::new(weights).map_err(Error::internal)
        };
        let mut ties = vec![Ties::default(); range::basic_count()];
        for (lead, partners, share) in BUNDLES {
            ties[place(lead)].partners = partners.iter().map(|name| place(name)).collect();
            ties[place(lead)].partner_share = share;
        }
        for [a, b] in RIVALS.map(|names| names.map(place)) {
            (ties[a].rival, ties[b].rival) = (Some(b), Some(a));
        }
        Ok(Self {
            usual_picks: picks(&[])?,
            promotion_picks: picks(&[
                (PROMOTION.product, PROMOTION.boost),
                (PROMOTION.rival, PROMOTION.rival_boost),
            ])?,
            promoted: place(PROMOTION.product),
            follow_ups: FOLLOW_UPS.map(|(first, then, _)| [first, then].map(place)),
            calendar: Calendar::new(lines),
            products,
            seed,
            customers,
            ties,
        })
    }

    /// A shift's receipts, which depend on nothing but the options.
    pub(super) fn shift(&self, shift: usize) -> Result<Shift> {
        let mut random = self.random([0, shift as u64, 0]);
        let (day, numbers) = (self.calendar.day(shift), self.calendar.lines(shift));
        let wanted = (numbers.end - numbers.start) as usize;
        let mut errands = self.errands(shift)?.into_iter();
        let (mut receipts, mut lines, mut basket) = (Vec::new(), Vec::new(), Vec::new());
        while lines.len() < wanted {
            let (customer, errand) = match errands.next() {
                Some((customer, errand)) => (Some(customer), Some(errand)),
                None if random.random_bool(WITHOUT_CUSTOMER) => (None, None),
                None => (Some(self.customer(&mut random)), None),
            };
            let start = lines.len();
            if let Some(Errand::Return(product, bought)) = errand {
                lines.push(Line { product, quantity: -1, price: self.price(product, bought) });
            } else {
                basket.clear();
                if let Some(Errand::Buy(product)) = errand {
                    basket.push(product);
                }
                self.fill(&mut basket, customer, day, &mut random);
                let bought = basket.iter().take(wanted - start);
                lines.extend(bought.map(|&product| self.line(product, day, &mut random)));
            }
            let store = match customer {
                Some(customer) if random.random_bool(0.85) => customer as usize % STORES.len(),
                _ => random.random_range(0..STORES.len() as u32) as usize,
            };
            let second = random.random_range(self.calendar.seconds(shift));
            receipts.push(Receipt {
                number: 0,
                second,
                store,
                customer,
                lines: start..lines.len(),
            });
        }
        receipts.sort_by_key(|receipt| receipt.second);
        (numbers.start + 100_001..).zip(&mut receipts).for_each(|(n, receipt)| receipt.number = n);
        Ok(Shift { day, receipts, lines })
    }

    fn fill(
        &self,
        basket: &mut Vec<usize>,
        customer: Option<u32>,
        day: usize,
        random: &mut Pcg64Mcg,
    ) {
        let on_promotion = PROMOTION.days.contains(&day);
        let picks = if on_promotion { &self.promotion_picks } else { &self.usual_picks };
        // Most visits are small, and a few are the week's shopping.
        let most = if random.random_bool(0.18) { 17 } else { 6 };
        for _ in 0..random.random_range(1..=most) {
            let product = match customer {
                Some(customer) if random.random_bool(HABIT) => {
                    let favourite = [1, customer.into(), random.random_range(0..FAVOURITES)];
                    self.usual_picks.sample(&mut self.random(favourite))
                }
                _ => picks.sample(random),
            };
            // Each version of the range repeats the ties of the basic one.
            let basic = product % self.ties.len();
            let (ties, version) = (&self.ties[basic], product - basic);
            let holds_rival = ties.rival.is_some_and(|rival| basket.contains(&(version + rival)));
            if holds_rival || basket.contains(&product) {
                continue;
            }
            basket.push(product);
            if !ties.partners.is_empty() && random.random_bool(ties.partner_share) {
                for partner in ties.partners.iter().map(|partner| version + partner) {
                    if partner < self.products.len() && !basket.contains(&partner) {
                        basket.push(partner);
                    }
                }
            }
        }
    }

    /// The errands that start in a shift or end in it. Both shifts draw the same ones.
    fn errands(&self, shift: usize) -> Result<Vec<(u32, Errand)>> {
        let mut errands = Vec::new();
        let earlier = |days: usize| shift.checked_sub(days * self.calendar.shifts_a_day);
        for (kind, ((.., days), [first, then])) in
            (3..).zip(FOLLOW_UPS.into_iter().zip(self.follow_ups))
        {
            let rarity = LINES_PER_FOLLOW_UP * days.clone().count() as f64;
            for wait in days {
                let starting = self.linked(kind, shift, wait, rarity)?;
                errands.extend(starting.map(|(customer, _)| (customer, Errand::Buy(first))));
                let Some(start) = earlier(wait) else { continue };
                for (customer, mut random) in self.linked(kind, start, wait, rarity)? {
                    if random.random_bool(FOLLOW_UP_SHARE) {
                        errands.push((customer, Errand::Buy(then)));
                    }
                }
            }
        }
        let rarity = LINES_PER_RETURN * RETURN_DAYS as f64;
        for wait in 1..=RETURN_DAYS {
            for (customer, mut random) in self.linked(2, shift, wait, rarity)? {
                errands.push((customer, Errand::Buy(self.usual_picks.sample(&mut random))));
            }
            let Some(start) = earlier(wait) else { continue };
            for (customer, mut random) in self.linked(2, start, wait, rarity)? {
                let product = self.usual_picks.sample(&mut random);
                errands.push((customer, Errand::Return(product, self.calendar.day(start))));
            }
        }
        Ok(errands)
    }

    /// The customers of shift `start` who are due back after `wait` days, one in `rarity` lines,
    /// each with random numbers of their own.
    fn linked(
        &self,
        kind: u64,
        start: usize,
        wait: usize,
        rarity: f64,
    ) -> Result<impl Iterator<Item = (u32, Pcg64Mcg)>> {
        let mut random = self.random([kind, start as u64, wait as u64]);
        let count = match self.calendar.lines(start).count() {
            0 => 0.0,
            lines => {
                Poisson::new(lines as f64 / rarity).map_err(Error::internal)?.sample(&mut random)
            }
        };
        Ok((0..count as usize)
            .map(move |_| (self.customer(&mut random), Pcg64Mcg::from_rng(&mut random))))
    }

    /// Some customers come far more often than others.
    fn customer(&self, random: &mut Pcg64Mcg) -> u32 {
        // A prime above any number of customers scatters the regulars among the ids.
        const SCATTER: u64 = 4_294_967_311;
        let [a, b] = [(); 2].map(|()| random.random_range(0..self.customers));
        (u64::from(a.min(b)) * SCATTER % u64::from(self.customers)) as u32
    }

    fn line(&self, product: usize, day: usize, random: &mut Pcg64Mcg) -> Line {
        let price = self.price(product, day);
        let quantity = match random.random_range(0..100) {
            0..5 if price < 1000 => 3,
            5..22 if price < 1000 => 2,
            _ => 1,
        };
        Line { product, quantity, price }
    }

    fn price(&self, product: usize, day: usize) -> u32 {
        let reduced = product == self.promoted && PROMOTION.days.contains(&day);
        self.products[product].price * (100 - u32::from(reduced) * PROMOTION.percent_off) / 100
    }

    /// The random numbers for one purpose.
    fn random(&self, purpose: [u64; 3]) -> Pcg64Mcg {
        let mixed = purpose.iter().fold(self.seed, |state, part| {
            let state = state.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(*part);
            state ^ (state >> 29)
        });
        Pcg64Mcg::seed_from_u64(mixed)
    }
}
