//! When the made-up shop trades, and how busy it is.

use std::ops::Range;

use chrono::{Days, NaiveDate};

/// Twenty-six weeks from a Monday.
pub(super) const DAYS: usize = 182;
const FIRST_DAY: NaiveDate = NaiveDate::from_ymd_opt(2025, 1, 6).unwrap();
const TRADE_BY_WEEKDAY: [u64; 7] = [12, 12, 13, 14, 17, 20, 12];
const OPENS: u32 = 8 * 3600;
const OPEN_FOR: u64 = 13 * 3600;

/// The lines of a usual shift, at most.
const SHIFT_LINES: u64 = 16_384;

pub(super) fn date(day: usize) -> NaiveDate {
    FIRST_DAY + Days::new(day as u64)
}

/// Divides the days into shifts, each of which is made apart from the others.
pub(super) struct Calendar {
    lines: u64,
    pub shifts_a_day: usize,
}

impl Calendar {
    pub(super) fn new(lines: u64) -> Self {
        Self { lines, shifts_a_day: lines.div_ceil(DAYS as u64 * SHIFT_LINES) as usize }
    }

    pub(super) fn shifts(&self) -> usize {
        DAYS * self.shifts_a_day
    }

    pub(super) fn day(&self, shift: usize) -> usize {
        shift / self.shifts_a_day
    }

    /// The numbers of a shift's lines within the file.
    pub(super) fn lines(&self, shift: usize) -> Range<u64> {
        let all = self.trade_before(self.shifts());
        let first = |shift| (u128::from(self.lines) * self.trade_before(shift) / all) as u64;
        first(shift)..first(shift + 1)
    }

    /// A shift's seconds after midnight.
    pub(super) fn seconds(&self, shift: usize) -> Range<u32> {
        let start = |nth| OPENS + (OPEN_FOR * nth as u64 / self.shifts_a_day as u64) as u32;
        start(shift % self.shifts_a_day)..start(shift % self.shifts_a_day + 1)
    }

    fn trade_before(&self, shift: usize) -> u128 {
        let day = self.day(shift);
        let days: u64 = TRADE_BY_WEEKDAY.iter().cycle().take(day).sum();
        let today = TRADE_BY_WEEKDAY[day % 7] * (shift % self.shifts_a_day) as u64;
        u128::from(days * self.shifts_a_day as u64 + today)
    }
}
