//! From a table and its plan to a shop: parse, register the baskets, net, select and group.

mod amounts;
mod assemble;
mod group;
mod listings;
mod net;
mod parse;
mod register;
mod select;
mod store;
mod times;
mod valuing;
mod visits;

pub(crate) use select::{FactValues, moment};
pub(crate) use store::IGNORED;

use super::ReadOptions;
use super::joins::{Joined, Products};
use super::plan::Plan;
use super::source::{Table, lock};
use super::values::Dictionary;
use crate::{Control, Money, Result, Shop};
use listings::Listings;
use parse::{Parser, Piece, Tally};
use register::Register;
use store::Lines;
use visits::Parties;

/// How often, in lines, to ask whether there is memory for as many again.
const STRIDE: usize = 1 << 21;

/// All that reading a table takes.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub table: &'a Table,
    pub plan: &'a Plan,
    pub products: Option<&'a Products>,
    pub customers: Option<&'a Joined>,
    pub options: &'a ReadOptions,
    pub control: &'a Control,
    /// Whether the table is one part of the input, and other machines read the rest.
    pub is_part: bool,
}

/// Every line of the input.
struct Parsed {
    blocks: Vec<Lines>,
    register: Register,
    customers: Dictionary,
    /// Those of each thread.
    listings: Vec<Listings>,
    tally: Tally,
}

impl Job<'_> {
    /// Also gives the facts of the plan beyond those of the options, by the shop's baskets.
    pub fn read(self) -> Result<(Shop, Vec<FactValues>)> {
        self.assemble(self.parse()?)
    }

    fn parse(self) -> Result<Parsed> {
        let Self { table, plan, control, .. } = self;
        let (mut blocks, mut register, mut tally) =
            (Vec::new(), Register::new(table, plan), Tally::default());
        let (mut line_count, mut granted) = (0, STRIDE);
        let gather = |Piece { mut lines, visits, tally: more }| {
            let baskets = register.enter(visits, plan);
            let credits = lines.credits.iter_mut().map(|credit| &mut credit.basket);
            lines.baskets.iter_mut().chain(credits).for_each(|it| *it = baskets[*it as usize]);
            tally.size += more.size;
            Money::require_summable(tally.size)?;
            tally.rows += more.rows;
            tally.utility += more.utility;
            tally.aside.absorb(&more.aside);
            line_count += lines.listings.len();
            if line_count > granted {
                granted = line_count + STRIDE;
                // The tables of baskets may move to larger ones at any time.
                let need = STRIDE * 32 + register.baskets.len() * 24;
                control.require_memory(need as u64, "reading the input")?;
            }
            blocks.push(lines);
            Ok(())
        };
        let parties = Parties::default();
        let parser = |thread| Parser::new(self, &parties, thread);
        let parsers = table.scan(&plan.columns(), control, parser, Parser::parse, gather)?;
        let listings = parsers.into_iter().map(|it| it.listings).collect();
        let customers = std::mem::take(&mut *lock(&parties.customers));
        Ok(Parsed { blocks, register, customers, listings, tally })
    }
}
