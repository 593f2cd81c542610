//! From a block of cells to lines, following a plan. Blocks can be parsed in any order, anywhere.

use super::Job;
use super::amounts::Amounts;
use super::listings::Listings;
use super::store::{Credit, Lines};
use super::times::Calendar;
use super::valuing::{Fate, Values};
use super::visits::{Parties, Visits};
use crate::read::plan::{Items, Role};
use crate::read::source::Block;
use crate::read::values::BLANK;
use crate::read::{Returns, layouts};
use crate::shop::{Ledger, Reason};
use crate::{Error, Money, Result, UtilityKind};

/// A parsed block. Its lines and credits number their baskets by its visits.
pub(crate) struct Piece {
    pub lines: Lines,
    pub visits: Visits,
    pub tally: Tally,
}

/// What has been read, for the reconciliation.
#[derive(Default)]
pub(crate) struct Tally {
    pub rows: u64,
    pub utility: Money,
    /// The sizes of all amounts added up, which bounds any sum of them.
    pub size: u128,
    pub aside: Ledger,
}

impl Tally {
    /// Adds a sum of utilities, and the larger of its size and that of the quantities.
    fn add(&mut self, (utility, size): (Money, u128), quantity_size: u128) {
        self.utility.0 = self.utility.0.wrapping_add(utility.0);
        self.size += size.max(quantity_size);
    }
}

/// One thread's parser.
pub(crate) struct Parser<'a> {
    job: Job<'a>,
    parties: &'a Parties,
    thread: usize,
    pub listings: Listings,
    /// For each listing, the unit price and cost in the products table.
    listed: Vec<[f64; 2]>,
    calendar: Calendar,
}

impl<'a> Parser<'a> {
    pub fn new(job: Job<'a>, parties: &'a Parties, thread: usize) -> Self {
        let (listings, calendar) = Default::default();
        Self { job, parties, thread, listings, listed: Vec::new(), calendar }
    }

    pub fn parse(&mut self, block: &Block<'_>) -> Result<Piece> {
        let Job { table, plan, products, .. } = self.job;
        let visits = Visits::of(block, table, plan, (&mut self.calendar, self.parties))?;
        let (lines, units) = match plan.items {
            Items::Line => (self.of_lines(block, &visits.starts), None),
            _ => self.of_baskets(block).map(|(lines, units)| (lines, Some(units)))?,
        };
        if let Some(products) = products.filter(|products| products.has_amounts()) {
            let new = self.listed.len()..self.listings.len();
            self.listed.extend(new.map(|listing| products.amounts(self.listings.get(listing).id)));
        }
        let values = Values::of(block, self.job, &lines.listings, &self.listed, units)?;
        let aside = block.skipped.clone();
        let tally = Tally { rows: block.len() as u64 + aside.rows(), aside, ..Tally::default() };
        let mut piece = Piece { lines, visits, tally };
        self.file(&mut piece, values).map_err(|row| {
            Error::Input(format!(
                "{}: an amount is over 400 trillion; check the columns of money and quantity",
                block.place(row)
            ))
        })?;
        Ok(piece)
    }

    /// A line for each row.
    fn of_lines(&mut self, block: &Block<'_>, starts: &[u32]) -> Lines {
        let columns = [Role::Item, Role::Name, Role::Category]
            .map(|role| self.job.plan.roles.get(role).map(|column| block.column(column)));
        let mut lens = Vec::with_capacity(starts.len());
        lens.extend(starts.windows(2).map(|pair| (pair[1] - pair[0]) as u8));
        lens.extend(starts.last().map(|last| (block.len() as u32 - last) as u8));
        Lines {
            baskets: (0..starts.len() as u32).collect(),
            lens,
            listings: self.listings.of_rows(columns, block.len()),
            thread: self.thread,
            ..Lines::default()
        }
    }

    /// A line for each item of rows that are whole baskets, and its units.
    fn of_baskets(&mut self, block: &Block<'_>) -> Result<(Lines, Vec<f64>)> {
        let mut lines = Lines { thread: self.thread, ..Lines::default() };
        let (mut ids, mut units) = (Vec::new(), Vec::new());
        layouts::wide::each_item(block, self.job.table, self.job.plan, |row, item, quantity| {
            ids.push(self.listings.id(item));
            units.push(quantity);
            match lines.lens.last_mut().filter(|_| lines.baskets.last() == Some(&(row as u32))) {
                Some(len) if *len < u8::MAX => *len += 1,
                _ => {
                    lines.baskets.push(row as u32);
                    lines.lens.push(1);
                }
            }
        })?;
        lines.listings = self.listings.combine(ids, None, None);
        [&mut lines.baskets, &mut lines.listings].into_iter().for_each(Vec::shrink_to_fit);
        Ok((lines, units))
    }

    /// Gives the lines their amounts, and takes out the credits and what is set aside. Fails with
    /// the row of an amount that is out of range.
    fn file(&mut self, piece: &mut Piece, mut values: Values) -> Result<(), usize> {
        let (Piece { lines, visits, tally }, Job { plan, options, .. }) = (piece, self.job);
        let nets_returns = options.returns != Some(Returns::Ignore);
        let mut odd = values.odd(&lines.listings);
        // Only among receipt lines can a visit be lost, and there each is a run.
        let mut is_lost = vec![false; visits.starts.len()];
        for visit in visits.lost.iter().map(|&visit| visit as usize) {
            is_lost[visit] = true;
            odd[visits.starts[visit] as usize..][..lines.lens[visit].into()].fill(1);
        }
        let (mut gone, mut credits) = (Vec::new(), Vec::new());
        let mut runs = lines.runs().peekable();
        for line in memchr::memchr_iter(1, &odd) {
            while runs.next_if(|run| run.1.end <= line).is_some() {}
            let (basket, listing) = (runs.peek().map_or(0, |run| run.0), lines.listings[line]);
            let row = if let Items::Line = plan.items { line } else { basket as usize };
            let [quantity, utility, revenue] = values.amounts(line).ok_or(row)?;
            let fate = match (listing, is_lost[basket as usize]) {
                (BLANK, _) => Fate::Aside(Reason::NoItem),
                (_, true) => Fate::Aside(Reason::NoBasket),
                _ => values.fate(line, [quantity, revenue], nets_returns),
            };
            values.settle(line, matches!(fate, Fate::Purchase));
            match fate {
                Fate::Purchase => continue,
                Fate::Credit => {
                    credits.push(Credit { basket, listing, quantity, utility, revenue })
                }
                Fate::Aside(reason) => tally.aside.add(reason, 1, utility),
            }
            tally.add((utility, utility.0.unsigned_abs().into()), quantity.0.unsigned_abs().into());
            gone.push(line as u32);
        }
        drop(runs);
        lines.credits = credits;
        (lines.quantities, lines.utilities) =
            (Amounts::new(&values.quantities), Amounts::new(&values.utilities));
        lines.revenues = (plan.utility == UtilityKind::Profit && nets_returns)
            .then(|| Amounts::new(&values.revenues));
        self.listings.count(&lines.listings, &lines.quantities);
        lines.remove(&gone);
        let len = lines.listings.len();
        tally.add(lines.utilities.sums(len), lines.quantities.sums(len).1);
        Ok(())
    }
}
