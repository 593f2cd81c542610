//! Scoring and ranking offers.

use super::Model;
use crate::{Baskets, Item, NO_TIME};

/// The most items of a customer's history that vote.
const VOTERS: usize = 100;

/// The say of an item in all of a customer's baskets, where an item in a cart has 1.
const SAY: f32 = 0.07;

/// Added to the weight of each of a customer's visits, because habits outlast fashions.
const STEADY: f64 = 6.0;

/// Visits of their usual size that the votes fill, on top of a customer's own.
const IMAGINED_VISITS: f32 = 8.0;

/// What puts one offer before another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranking {
    /// How likely it is to be bought.
    Score,
    /// That times the mean utility of a line.
    Utility,
}

/// Which items a customer may be offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Novelty {
    /// Any.
    All,
    /// Those they never bought.
    New,
    /// Those they have bought.
    Repeat,
}

/// How many offers are wanted, and in what order.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    /// The most offers.
    pub top: usize,
    /// Their order.
    pub ranking: Ranking,
}

/// An item to offer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer {
    /// The item.
    pub item: Item,
    /// For a cart, its share of all votes; for a customer, of their next basket. From 0 to 1.
    pub score: f32,
    /// The score times the mean utility of one of its lines.
    pub utility: f32,
    /// The customer's baskets that hold it.
    pub bought: u32,
    /// The items that vote most for it, the strongest first. There is none if it is only popular.
    pub reasons: [Option<Reason>; 2],
}

/// An item that votes for an offer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reason {
    /// The item, from the cart or the customer's history.
    pub item: Item,
    /// The baskets that hold it and the offer.
    pub together: u32,
    vote: f32,
}

/// All that is known of an item for the present cart or customer.
#[derive(Clone, Copy, Default)]
struct Standing {
    is_touched: bool,
    /// The baskets that hold it, and their weight.
    bought: u32,
    own: f32,
    votes: f32,
    /// The share of its popularity that the cart speaks against.
    doubt: f32,
}

/// Answers carts and customers from a model, for one thread.
pub struct Adviser<'a> {
    model: &'a Model,
    /// Default between uses.
    standings: Vec<Standing>,
    touched: Vec<Item>,
    voters: Vec<(Item, f32)>,
}

impl<'a> Adviser<'a> {
    /// An adviser on this model.
    pub fn new(model: &'a Model) -> Self {
        let standings = vec![Standing::default(); model.priors.len()];
        Self { model, standings, touched: Vec::new(), voters: Vec::new() }
    }

    /// The best offers for a cart of distinct items, none of them in it.
    pub fn for_cart(&mut self, cart: &[Item], wanted: Wanted) -> Vec<Offer> {
        cart.iter().for_each(|&item| self.touch(item).bought = 1);
        self.voters.extend(cart.iter().map(|&item| (item, 1.0)));
        self.vote();
        let total = self.total_votes(Novelty::New);
        self.best(wanted, Novelty::New, |votes, _| votes / total)
    }

    /// The best offers for the customer whose baskets are `own`.
    pub fn for_customer(
        &mut self,
        (baskets, own): (&Baskets, &[u32]),
        novelty: Novelty,
        wanted: Wanted,
    ) -> Vec<Offer> {
        let (mut visits, mut lines) = (0.0, 0);
        for &basket in own {
            let time = baskets.times().map_or(NO_TIME, |times| times[basket as usize]);
            let weight = ((self.model.recency.weight(time) + STEADY) / (1.0 + STEADY)) as f32;
            for &item in baskets.items(basket as usize) {
                let standing = self.touch(item);
                (standing.bought, standing.own) = (standing.bought + 1, standing.own + weight);
                lines += 1;
            }
            visits += weight;
        }
        let voter = |&item: &Item| (item, self.standings[item as usize].own / visits * SAY);
        self.voters.extend(self.touched.iter().map(voter));
        self.voters.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.voters.truncate(VOTERS);
        self.vote();
        let per_vote = lines as f32 / own.len().max(1) as f32 / self.total_votes(Novelty::All);
        self.best(wanted, novelty, |votes, own| {
            (own + IMAGINED_VISITS * (votes * per_vote).min(1.0)) / (visits + IMAGINED_VISITS)
        })
    }

    fn touch(&mut self, item: Item) -> &mut Standing {
        let standing = &mut self.standings[item as usize];
        if !std::mem::replace(&mut standing.is_touched, true) {
            self.touched.push(item);
        }
        standing
    }

    fn vote(&mut self) {
        for place in 0..self.voters.len() {
            let (voter, say) = self.voters[place];
            for link in &self.model.links[voter as usize] {
                let standing = self.touch(link.item);
                standing.votes += say * link.weight.max(0.0);
                standing.doubt = standing.doubt.max(-say * link.weight);
            }
        }
    }

    fn votes(&self, item: Item) -> f32 {
        let Standing { votes, doubt, .. } = self.standings[item as usize];
        votes + self.model.priors[item as usize] * (1.0 - doubt)
    }

    fn is_allowed(&self, item: Item, novelty: Novelty) -> bool {
        let is_new = self.standings[item as usize].bought == 0;
        self.model.priors[item as usize] > 0.0
            && (novelty == Novelty::All || is_new == (novelty == Novelty::New))
    }

    /// The votes for all items that may be offered.
    fn total_votes(&self, novelty: Novelty) -> f32 {
        let allowed = self.touched.iter().filter(|&&item| self.is_allowed(item, novelty));
        let priors: f32 = self.touched.iter().map(|&item| self.model.priors[item as usize]).sum();
        allowed.map(|&item| self.votes(item)).sum::<f32>()
            + (self.model.prior_sum - priors).max(0.0)
    }

    /// Ranks by the `score` of an item's votes and own weight, and clears the standings.
    fn best(
        &mut self,
        wanted: Wanted,
        novelty: Novelty,
        score: impl Fn(f32, f32) -> f32,
    ) -> Vec<Offer> {
        let by_utility = wanted.ranking == Ranking::Utility;
        let order = self.model.orders[usize::from(by_utility)].iter();
        let popular = order.filter(|&&item| !self.standings[item as usize].is_touched);
        let candidates = self.touched.iter().chain(popular.take(wanted.top));
        let score =
            |item: Item| score(self.votes(item), self.standings[item as usize].own).min(1.0);
        let utility = |item: Item| score(item) * self.model.utilities[item as usize];
        let mut ranked: Vec<_> = (candidates.filter(|&&item| self.is_allowed(item, novelty)))
            .map(|&item| (if by_utility { utility(item) } else { score(item) }, item))
            .collect();
        let better = |a: &(f32, Item), b: &(f32, Item)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if ranked.len() > wanted.top {
            ranked.select_nth_unstable_by(wanted.top, better);
            ranked.truncate(wanted.top);
        }
        ranked.sort_unstable_by(better);
        let offer = |(_, item): (f32, Item)| {
            let bought = self.standings[item as usize].bought;
            Offer { item, score: score(item), utility: utility(item), bought, reasons: [None; 2] }
        };
        let mut offers: Vec<_> = ranked.into_iter().map(offer).collect();
        self.touched.drain(..).for_each(|item| self.standings[item as usize] = Standing::default());
        self.explain(&mut offers);
        offers
    }

    /// Gives each offer its strongest voters, and clears the voters.
    fn explain(&mut self, offers: &mut [Offer]) {
        // The standings are free now, and hold each offer's rank meanwhile.
        (1..).zip(&*offers).for_each(|(rank, o)| self.standings[o.item as usize].bought = rank);
        for (item, say) in self.voters.drain(..) {
            for link in self.model.links[item as usize].iter().filter(|link| link.weight > 0.0) {
                let rank = self.standings[link.item as usize].bought as usize;
                let Some(offer) = offers.get_mut(rank.wrapping_sub(1)) else { continue };
                let mut new =
                    Some(Reason { item, together: link.together, vote: say * link.weight });
                for kept in &mut offer.reasons {
                    if new.map(|reason| reason.vote) > kept.map(|reason| reason.vote) {
                        std::mem::swap(kept, &mut new);
                    }
                }
            }
        }
        offers.iter().for_each(|offer| self.standings[offer.item as usize].bought = 0);
    }
}
