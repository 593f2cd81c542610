//! Parsed lines, kept narrow: they are most of the memory that reading takes.

use crate::Money;

/// The item of a line that has been cancelled.
pub(crate) const CANCELLED: u32 = u32::MAX;
/// The item of a line that `--ignore` leaves out.
pub(crate) const IGNORED: u32 = u32::MAX - 1;

/// The purchases of one block.
#[derive(Default)]
pub(crate) struct Lines {
    pub baskets: Vec<u32>,
    pub items: Vec<u32>,
    pub quantities: Amounts,
    pub utilities: Amounts,
    /// Only where it differs from the utility and returns need it.
    pub revenues: Option<Amounts>,
    /// The block's returns and discounts.
    pub credits: Vec<Credit>,
    /// The thread that parsed them, whose numbers the items have at first.
    pub thread: usize,
}

/// A return or a discount.
#[derive(Clone, Copy)]
pub(crate) struct Credit {
    /// How many purchases of its block come before it.
    pub place: u32,
    pub basket: u32,
    pub item: u32,
    pub quantity: Money,
    pub utility: Money,
    pub revenue: Money,
}

/// A column of amounts, in 32 bits each where they allow it.
#[derive(Default)]
pub(crate) enum Amounts {
    #[default]
    Ones,
    /// Multiples of a step.
    Narrow(Vec<i32>, i64),
    Wide(Vec<Money>),
}

impl Amounts {
    pub fn new(amounts: &[Money]) -> Self {
        fn narrow<const STEP: i64>(amounts: &[Money]) -> Option<Amounts> {
            let steps = |amount: &Money| (amount.0 / STEP) as i32;
            let fits = amounts.iter().all(|amount| i64::from(steps(amount)) * STEP == amount.0);
            fits.then(|| Amounts::Narrow(amounts.iter().map(steps).collect(), STEP))
        }
        if amounts.iter().all(|&amount| amount == Money::ONE) {
            return Self::Ones;
        }
        let narrow = narrow::<1>(amounts).or_else(|| narrow::<100>(amounts));
        narrow.unwrap_or_else(|| Self::Wide(amounts.to_vec()))
    }

    #[inline(always)]
    pub fn get(&self, line: usize) -> Money {
        match self {
            Self::Ones => Money::ONE,
            Self::Narrow(steps, step) => Money(i64::from(steps[line]) * step),
            Self::Wide(amounts) => amounts[line],
        }
    }

    /// Changes one of `len` amounts.
    pub fn set(&mut self, line: usize, amount: Money, len: usize) {
        match self {
            Self::Wide(amounts) => amounts[line] = amount,
            Self::Narrow(steps, step)
                if i64::from((amount.0 / *step) as i32) * *step == amount.0 =>
            {
                steps[line] = (amount.0 / *step) as i32;
            }
            _ => {
                let value = |at| if at == line { amount } else { self.get(at) };
                *self = Self::Wide((0..len).map(value).collect());
            }
        }
    }
}
