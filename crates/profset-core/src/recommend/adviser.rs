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
    /// The items that vote most for it, the strongest first. There is none if it is only popular,
    /// or bought before.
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
    /// Items with what they are ranked by.
    ranked: Vec<(f32, Item)>,
    /// Each offer's place, from 1, while it is explained. Otherwise zero.
    ranks: Vec<u32>,
}

/// What turns the votes for a customer into shares of their next basket.
#[derive(Clone, Copy)]
struct Habit {
    visits: f32,
    lines_a_vote: f32,
}

impl Habit {
    fn score(self, votes: f32, own: f32) -> f32 {
        (own + IMAGINED_VISITS * (votes * self.lines_a_vote).min(1.0))
            / (self.visits + IMAGINED_VISITS)
    }
}

impl<'a> Adviser<'a> {
    /// An adviser on this model.
    pub fn new(model: &'a Model) -> Self {
        let standings = vec![Standing::default(); model.priors.len()];
        let (touched, voters, ranked) = Default::default();
        Self { model, ranks: vec![0; standings.len()], standings, touched, voters, ranked }
    }

    /// The best offers for a cart of distinct items, none of them in it.
    pub fn for_cart(&mut self, cart: &[Item], wanted: Wanted) -> Vec<Offer> {
        cart.iter().for_each(|&item| self.touch(item).bought = 1);
        self.voters.extend(cart.iter().map(|&item| (item, 1.0)));
        self.vote();
        let total = self.total_votes(Novelty::New);
        let offers = self.best(wanted, Novelty::New, |votes, _| votes / total);
        self.explained(offers)
    }

    /// The best offers for the customer whose baskets are `own`.
    pub fn for_customer(
        &mut self,
        history: (&Baskets, &[u32]),
        novelty: Novelty,
        wanted: Wanted,
    ) -> Vec<Offer> {
        let habit = self.hear(history);
        let offers = self.best(wanted, novelty, |votes, own| habit.score(votes, own));
        self.explained(offers)
    }

    /// A customer's offers of each of several novelties, from one vote and without reasons.
    pub(super) fn for_customer_by_novelty<const N: usize>(
        &mut self,
        history: (&Baskets, &[u32]),
        novelties: [Novelty; N],
        wanted: Wanted,
    ) -> [Vec<Offer>; N] {
        let habit = self.hear(history);
        let offers = novelties
            .map(|novelty| self.best(wanted, novelty, |votes, own| habit.score(votes, own)));
        self.forget();
        offers
    }

    /// Lets a customer's `own` baskets vote.
    fn hear(&mut self, (baskets, own): (&Baskets, &[u32])) -> Habit {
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
        let lines_a_vote = lines as f32 / own.len().max(1) as f32 / self.total_votes(Novelty::All);
        Habit { visits, lines_a_vote }
    }

    fn touch(&mut self, item: Item) -> &mut Standing {
        let standing = &mut self.standings[item as usize];
        if !std::mem::replace(&mut standing.is_touched, true) {
            self.touched.push(item);
        }
        standing
    }

    fn vote(&mut self) {
        let Self { model, standings, touched, voters, .. } = self;
        for &(voter, say) in &*voters {
            let (links, mut len) = (&model.links[voter as usize], touched.len());
            touched.resize(len + links.len(), 0);
            for link in links {
                let standing = &mut standings[link.item as usize];
                // Whether an item is new here is too irregular to branch on.
                touched[len] = link.item;
                len += usize::from(!std::mem::replace(&mut standing.is_touched, true));
                standing.votes += say * link.weight.max(0.0);
                standing.doubt = standing.doubt.max(-say * link.weight);
            }
            touched.truncate(len);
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
        let (mut votes, mut priors) = (0.0, 0.0);
        for &item in &self.touched {
            votes += if self.is_allowed(item, novelty) { self.votes(item) } else { 0.0 };
            priors += self.model.priors[item as usize];
        }
        votes + (self.model.prior_sum - priors).max(0.0)
    }

    /// Ranks by the `score` of an item's votes and own weight.
    fn best(
        &mut self,
        wanted: Wanted,
        novelty: Novelty,
        score: impl Fn(f32, f32) -> f32,
    ) -> Vec<Offer> {
        let by_utility = wanted.ranking == Ranking::Utility;
        let mut ranked = std::mem::take(&mut self.ranked);
        let order = self.model.orders[usize::from(by_utility)].iter();
        let popular = order.filter(|&&item| !self.standings[item as usize].is_touched);
        let candidates = self.touched.iter().chain(popular.take(wanted.top));
        let score =
            |item: Item| score(self.votes(item), self.standings[item as usize].own).min(1.0);
        let utility = |item: Item| score(item) * self.model.utilities[item as usize];
        // A score stops at 1, where the votes still tell the offers apart.
        let by_votes = |a: Item, b: Item| self.votes(b).total_cmp(&self.votes(a)).then(a.cmp(&b));
        let better =
            |a: &(f32, Item), b: &(f32, Item)| b.0.total_cmp(&a.0).then_with(|| by_votes(a.1, b.1));
        let mut least = f32::NEG_INFINITY;
        candidates.for_each(|&item| {
            let worth = if by_utility { utility(item) } else { score(item) };
            if worth < least || !self.is_allowed(item, novelty) {
                return;
            }
            ranked.push((worth, item));
            if ranked.len() / 3 > wanted.top {
                least = ranked.select_nth_unstable_by(wanted.top, better).1.0;
                ranked.truncate(wanted.top);
            }
        });
        ranked.sort_unstable_by(better);
        let offer = |(_, item): (f32, Item)| {
            let bought = self.standings[item as usize].bought;
            Offer { item, score: score(item), utility: utility(item), bought, reasons: [None; 2] }
        };
        let offers = ranked.drain(..).take(wanted.top).map(offer).collect();
        self.ranked = ranked;
        offers
    }

    /// Gives each new offer its strongest voters, and makes ready for the next cart or customer.
    fn explained(&mut self, mut offers: Vec<Offer>) -> Vec<Offer> {
        let new = (1..).zip(&offers).filter(|(_, offer)| offer.bought == 0);
        new.clone().for_each(|(rank, offer)| self.ranks[offer.item as usize] = rank);
        for &(item, say) in if new.count() > 0 { &self.voters[..] } else { &[] } {
            for link in &self.model.links[item as usize] {
                let rank = self.ranks[link.item as usize] as usize;
                let Some(offer) =
                    offers.get_mut(rank.wrapping_sub(1)).filter(|_| link.weight > 0.0)
                else {
                    continue;
                };
                let mut new =
                    Some(Reason { item, together: link.together, vote: say * link.weight });
                for kept in &mut offer.reasons {
                    if new.map(|reason| reason.vote) > kept.map(|reason| reason.vote) {
                        std::mem::swap(kept, &mut new);
                    }
                }
            }
        }
        offers.iter().for_each(|offer| self.ranks[offer.item as usize] = 0);
        self.forget();
        offers
    }

    fn forget(&mut self) {
        self.touched.drain(..).for_each(|item| self.standings[item as usize] = Standing::default());
        self.voters.clear();
    }
}
