//! The rows and the utility of an input that are not analysed, by reason.

use std::collections::BTreeMap;

use crate::Money;
use crate::text::thousands;

/// Why rows or money are set aside.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub(crate) enum Reason {
    Title,
    Blank,
    RepeatedHeader,
    Totals,
    Note,
    NoItem,
    NoBasket,
    NoQuantity,
    NoAmount,
    NoCost,
    ZeroQuantity,
    IgnoredReturn,
    Return,
    Returned,
    RefundDifference,
    LoneReturn,
    LoneDiscount,
    IgnoredItem,
    Where,
    Period,
    NoCustomer,
}

impl Reason {
    pub fn text(self) -> &'static str {
        match self {
            Self::Title => "title rows",
            Self::Blank => "blank rows",
            Self::RepeatedHeader => "repeated headers",
            Self::Totals => "totals rows",
            Self::Note => "notes between rows",
            Self::NoItem => "lines without an item",
            Self::NoBasket => "lines without a basket",
            Self::NoQuantity => "lines without a quantity",
            Self::NoAmount => "lines without a price or amount",
            Self::NoCost => "lines without a cost",
            Self::ZeroQuantity => "lines of zero quantity",
            Self::IgnoredReturn => "returns, ignored",
            Self::Return => "returns that cancel a purchase",
            Self::Returned => "purchases that were returned",
            Self::RefundDifference => "refunds that differ from their purchase",
            Self::LoneReturn => "returns without a purchase",
            Self::LoneDiscount => "discounts without a purchase",
            Self::IgnoredItem => "ignored items",
            Self::Where => "outside --where",
            Self::Period => "outside --since and --until",
            Self::NoCustomer => "without a customer",
        }
    }
}

/// Rows and utility for each reason. Money may be set aside from a row that stays.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Ledger(BTreeMap<Reason, (u64, Money)>);

impl Ledger {
    pub fn add(&mut self, reason: Reason, rows: u64, utility: Money) {
        if rows > 0 || utility != Money::ZERO {
            let entry = self.0.entry(reason).or_default();
            // An input whose sums could wrap is refused before they are used.
            *entry = (entry.0 + rows, Money(entry.1.0.wrapping_add(utility.0)));
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        other.entries().for_each(|(reason, rows, utility)| self.add(reason, rows, utility));
    }

    /// Where a row is a whole basket, its lines are no rows: counts the baskets left out instead.
    pub fn recount_as_baskets(&mut self, exclusions: &[Option<Reason>]) {
        self.0.range_mut(Reason::NoItem..).for_each(|(_, entry)| entry.0 = 0);
        exclusions.iter().flatten().for_each(|&reason| self.add(reason, 1, Money::ZERO));
    }

    pub fn entries(&self) -> impl Iterator<Item = (Reason, u64, Money)> {
        self.0.iter().map(|(&reason, &(rows, utility))| (reason, rows, utility))
    }

    pub fn rows(&self) -> u64 {
        self.0.values().map(|entry| entry.0).sum()
    }

    pub fn rows_of(&self, reason: Reason) -> u64 {
        self.0.get(&reason).map_or(0, |entry| entry.0)
    }

    /// Such as `returns, ignored (1,200); totals rows (1)`. Blank rows are not worth telling.
    pub fn listing(&self) -> Option<String> {
        let entry = |(reason, rows, _): (Reason, u64, Money)| match rows {
            0 => reason.text().to_owned(),
            rows => format!("{} ({})", reason.text(), thousands(rows)),
        };
        let entries: Vec<_> =
            self.entries().filter(|it| it.0 != Reason::Blank).map(entry).collect();
        (!entries.is_empty()).then(|| entries.join("; "))
    }
}
