//! The best pick's worth against its size.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::{Budget, Limits, Model, Outcome, Span, select};
use crate::{Control, Error, Result};

/// Up to this many items, a curve has every size.
const EVERY_SIZE_UP_TO: usize = 300;

/// The best pick of one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Its number of items.
    pub size: usize,
    /// M(X) summed over its sets.
    pub revenue: f64,
    /// Its handling cost.
    pub cost: f64,
    /// By how much another pick's margin might exceed its own; 0 where it is proven best.
    pub gap: f64,
}

impl Point {
    /// Revenue less cost.
    pub fn margin(&self) -> f64 {
        self.revenue - self.cost
    }
}

/// The best picks of many sizes.
#[derive(Clone, Debug)]
pub struct Curve {
    /// By size: round ones, and those named below.
    pub points: Vec<Point>,
    /// The point of the highest margin, where handling costs give the curve a peak.
    pub best: Option<Point>,
    /// For each share asked for, the least size that keeps that much of what all items earn.
    pub keeping: Vec<Option<usize>>,
}

impl Curve {
    /// The curve from one item to all of them.
    pub fn new(model: &Model, shares: &[f64], budget: Budget, control: &Control) -> Result<Self> {
        let item_count = model.own.len();
        let sizes = round_sizes(item_count);
        control.begin("drawing the curve", sizes.len() as u64);
        let (next, rounds) = (AtomicUsize::new(0), budget.part(0.6));
        let threads = rayon::current_num_threads();
        let work = |_| {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let points = turns.take_while(|&turn| turn < sizes.len()).map(|turn| {
                // Time that one size leaves goes to the next; work is dealt out beforehand.
                let share = match rounds {
                    Budget::Until(_) => (threads as f64 / (sizes.len() - turn) as f64).min(1.0),
                    Budget::Work(_) => 1.0 / sizes.len() as f64,
                };
                control.advance(1)?;
                best(model, Span::exactly(sizes[turn]), rounds.part(share), control)
            });
            points.collect::<Result<Vec<_>>>()
        };
        let found: Vec<_> = (0..threads).into_par_iter().map(work).collect::<Result<_>>()?;
        let mut points: BTreeMap<_, _> = found.into_iter().flatten().map(|p| (p.size, p)).collect();

        let whole = points.get(&item_count).map_or(0.0, |all| all.revenue);
        let least =
            |&share: &f64| least_keeping(model, &points, share * whole, budget.part(0.1), control);
        let keeping: Vec<_> = shares.par_iter().map(least).collect::<Result<_>>()?;
        let has_costs = model.costs.iter().any(|&cost| cost != 0.0);
        let peak =
            has_costs.then(|| best(model, Span::ANY, budget.part(0.1), control)).transpose()?;
        points.extend(keeping.iter().chain([&peak]).flatten().map(|point| (point.size, *point)));
        let highest = points.values().min_by(|a, b| b.margin().total_cmp(&a.margin()));
        Ok(Self {
            best: highest.filter(|_| has_costs).copied(),
            keeping: keeping.iter().map(|point| point.map(|point| point.size)).collect(),
            points: points.into_values().collect(),
        })
    }
}

fn round_sizes(item_count: usize) -> Vec<usize> {
    if item_count <= EVERY_SIZE_UP_TO {
        return (1..=item_count).collect();
    }
    let steps = [20, 25, 30, 35, 40, 50, 60, 70, 80, 90, 100, 125, 150, 175];
    let round = (0..).flat_map(|power| steps.map(|step| step * 10_usize.pow(power)));
    (1..20).chain(round).take_while(|&size| size < item_count).chain([item_count]).collect()
}

fn best(model: &Model, size: Span, budget: Budget, control: &Control) -> Result<Point> {
    let limits = Limits { size, ..Limits::none(vec![None; model.own.len()], 0) };
    let Outcome::Found(found) = select(model, &limits, budget, control)? else {
        return Err(Error::internal("a size has no pick"));
    };
    let (margin, cost) = (found.pick.objective, model.cost(&found.pick));
    Ok(Point {
        size: found.pick.items().count(),
        revenue: margin + cost,
        cost,
        gap: found.bound - margin,
    })
}

/// The smallest pick that earns `wanted`, sought between the two points around it.
fn least_keeping(
    model: &Model,
    points: &BTreeMap<usize, Point>,
    wanted: f64,
    budget: Budget,
    control: &Control,
) -> Result<Option<Point>> {
    let keeps = |point: &Point| point.revenue >= wanted * (1.0 - 1e-12);
    let Some(mut enough) = points.values().copied().find(keeps).filter(|_| wanted > 0.0) else {
        return Ok(None);
    };
    let below = points.range(..enough.size).next_back();
    let mut short = below.map_or((0, 0.0), |(&size, point)| (size, point.revenue));
    while enough.size - short.0 > 1 {
        // The curve is nearly straight between two points.
        let along = (wanted - short.1) / (enough.revenue - short.1);
        let guess = short.0 + (along * (enough.size - short.0) as f64) as usize;
        let size = Span::exactly(guess.clamp(short.0 + 1, enough.size - 1));
        match best(model, size, budget.part(0.25), control)? {
            point if keeps(&point) => enough = point,
            point => short = (point.size, point.revenue),
        }
    }
    Ok(Some(enough))
}
