//! A block's column of money or quantities, in as few bits as it allows.

use multiversion::multiversion;

use super::store::remove;
use crate::Money;

#[derive(Default)]
pub(crate) enum Amounts {
    #[default]
    Ones,
    /// Multiples of a step.
    Short(Vec<i16>, i64),
    Narrow(Vec<i32>, i64),
    Wide(Vec<Money>),
}

/// A float under 2^51 that is added to this is rounded, and stands in the low bits of the sum.
/// Unlike `as`, that suits vector instructions.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// The nearest count of ticks.
#[inline(always)]
fn ticks(value: f64) -> f64 {
    let ticks = value * Money::ONE.0 as f64;
    (ticks + 0.5f64.copysign(ticks)).trunc()
}

/// The nearest amount, if that is within range, or zero for NaN.
pub(super) fn nearest(value: f64) -> Option<Money> {
    (value.is_nan() || value.abs() < 4e14).then(|| Money(ticks(value) as i64))
}

impl Amounts {
    /// The [`nearest`] amounts to values that are within its range.
    pub fn new(values: &[f64]) -> Self {
        narrowest(values)
    }

    #[inline(always)]
    pub fn get(&self, line: usize) -> Money {
        match self {
            Self::Ones => Money::ONE,
            Self::Short(steps, step) => Money(i64::from(steps[line]) * step),
            Self::Narrow(steps, step) => Money(i64::from(steps[line]) * step),
            Self::Wide(amounts) => amounts[line],
        }
    }

    /// Gives `take` each of `others` with an amount, from the line `first` on.
    #[inline(always)]
    pub fn zip<T>(
        &self,
        first: usize,
        others: impl Iterator<Item = T>,
        mut take: impl FnMut(T, i64),
    ) {
        match self {
            Self::Ones => others.for_each(|other| take(other, Money::ONE.0)),
            &Self::Short(ref steps, step) => {
                others
                    .zip(&steps[first..])
                    .for_each(|(other, &it)| take(other, i64::from(it) * step));
            }
            &Self::Narrow(ref steps, step) => {
                others
                    .zip(&steps[first..])
                    .for_each(|(other, &it)| take(other, i64::from(it) * step));
            }
            Self::Wide(amounts) => {
                others.zip(&amounts[first..]).for_each(|(other, it)| take(other, it.0))
            }
        }
    }

    /// The sum of `len` amounts, which may have wrapped, and that of their sizes.
    pub fn sums(&self, len: usize) -> (Money, u128) {
        fn of_steps<T: Copy + Into<i32>>(steps: &[T], step: i64) -> (Money, u128) {
            let sum: i64 = steps.iter().map(|&it| i64::from(it.into())).sum();
            let size: u64 = steps.iter().map(|&it| u64::from(it.into().unsigned_abs())).sum();
            (Money(sum.wrapping_mul(step)), u128::from(size) * step as u128)
        }
        match self {
            Self::Ones => of_steps(&[1], len as i64 * Money::ONE.0),
            Self::Short(steps, step) => of_steps(steps, *step),
            Self::Narrow(steps, step) => of_steps(steps, *step),
            Self::Wide(amounts) => amounts.iter().fold((Money::ZERO, 0), |(sum, size), it| {
                (Money(sum.0.wrapping_add(it.0)), size + u128::from(it.0.unsigned_abs()))
            }),
        }
    }

    /// Changes one of `len` amounts.
    pub fn set(&mut self, line: usize, amount: Money, len: usize) {
        fn put<T: TryFrom<i64>>(slot: &mut T, amount: Money, step: i64) -> bool {
            let steps = T::try_from(amount.0 / step).ok().filter(|_| amount.0 % step == 0);
            steps.map(|steps| *slot = steps).is_some()
        }
        let fits = match self {
            Self::Ones => amount == Money::ONE,
            Self::Short(steps, step) => put(&mut steps[line], amount, *step),
            Self::Narrow(steps, step) => put(&mut steps[line], amount, *step),
            Self::Wide(amounts) => put(&mut amounts[line].0, amount, 1),
        };
        if !fits {
            let all = (0..len).map(|at| if at == line { amount } else { self.get(at) });
            let narrow: Result<_, _> = all.clone().map(|it| i32::try_from(it.0)).collect();
            *self = narrow.map_or_else(|_| Self::Wide(all.collect()), |it| Self::Narrow(it, 1));
        }
    }

    pub fn remove(&mut self, lines: &[u32]) {
        match self {
            Self::Ones => {}
            Self::Short(steps, _) => remove(steps, lines),
            Self::Narrow(steps, _) => remove(steps, lines),
            Self::Wide(amounts) => remove(amounts, lines),
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn narrowest(values: &[f64]) -> Amounts {
    if values.iter().all(|&value| value == 1.0) {
        return Amounts::Ones;
    }
    let mut steps = vec![0; values.len()];
    'steps: for step in [Money::ONE.0, 100, 1] {
        let (size, inverse) = (step as f64, 1.0 / step as f64);
        for (steps, values) in steps.chunks_mut(256).zip(values.chunks(256)) {
            let mut misfits = 0;
            for (slot, &value) in steps.iter_mut().zip(values) {
                *slot = (ticks(value) * inverse + ROUNDER).to_bits() as i32;
                misfits |= u32::from(f64::from(*slot) * size != ticks(value));
            }
            if misfits != 0 {
                continue 'steps;
            }
        }
        if steps.iter().fold(0, |bits, it| bits | it.unsigned_abs()) >= 1 << 15 {
            return Amounts::Narrow(steps, step);
        }
        let mut short = vec![0; steps.len()];
        short.iter_mut().zip(&steps).for_each(|(short, &it)| *short = it as i16);
        return Amounts::Short(short, step);
    }
    Amounts::Wide(values.iter().map(|&value| Money(ticks(value) as i64)).collect())
}

#[test]
fn amounts_keep_their_value_in_any_width() {
    for values in [[1.0, 1.0], [-3.0, 32_768.0], [0.07, -327.68], [0.00005, 2.5], [-0.01, 3e14]] {
        let (mut amounts, expected) =
            (Amounts::new(&values), values.map(|it| nearest(it).unwrap()));
        assert_eq!([0, 1].map(|line| amounts.get(line)), expected);
        assert_eq!(amounts.sums(2).0, expected[0] + expected[1]);
        for amount in [Money(3), Money(1 << 40)] {
            amounts.set(0, amount, 2);
            assert_eq!([0, 1].map(|line| amounts.get(line)), [amount, expected[1]]);
        }
    }
}
