//! Which baskets are kept, and the facts that describe them.

use profset_core::{NO_TIME, NOBODY, Time};

use crate::read::joins::join_key;
use crate::read::values::date::{self, DAY, Numbers};
use crate::read::values::{Cell, Dictionary, Matching};
use crate::read::{DateOrder, ReadOptions, Unit};
use crate::shop::{Reading, Reason};
use crate::text::did_you_mean;
use crate::{Error, Result};

/// The values of one column, and the baskets that have each.
pub(crate) struct FactValues {
    pub name: String,
    pub values: Dictionary,
    pub pairs: Vec<(u32, u32)>,
}

impl FactValues {
    /// Each value with how often it occurs.
    pub fn cells(&self) -> Vec<(Cell<'_>, u64)> {
        let mut cells: Vec<_> =
            (0..self.values.len() as u32).map(|it| (self.values.get(it), 0)).collect();
        self.pairs.iter().for_each(|&(_, value)| cells[value as usize].1 += 1);
        cells
    }
}

/// For each basket, why it is left out. `conditions` has the facts of the `--where` options.
pub(crate) fn exclusions(
    conditions: &[FactValues],
    customers: &[u32],
    times: Option<(&[Time], Numbers)>,
    options: &ReadOptions,
    reading: &mut Reading,
) -> Result<Vec<Option<Reason>>> {
    let order = reading.date_order;
    let mut reasons = vec![None; customers.len()];
    let mut exclude = |reason, is_out: &dyn Fn(usize) -> bool| {
        for (basket, slot) in reasons.iter_mut().enumerate() {
            *slot = slot.or_else(|| is_out(basket).then_some(reason));
        }
    };
    let matching = Matching::of_items(options.case_sensitive);
    for fact in conditions {
        // Values of one column are alternatives.
        let same_column =
            conditions.iter().zip(&options.conditions).filter(|(it, _)| it.name == fact.name);
        let (cells, mut is_met) = (fact.cells(), vec![false; customers.len()]);
        for (_, condition) in same_column {
            let wanted = condition.split_once('=').map_or("", |(_, value)| value.trim());
            let key = join_key(Cell::of_text(wanted.as_bytes()), matching);
            let fits: Vec<_> =
                cells.iter().map(|&(cell, _)| join_key(cell, matching) == key).collect();
            if !fits.contains(&true) {
                let hint = did_you_mean(wanted, cells.iter().map(|(cell, _)| cell.text()));
                let name = &fact.name;
                reading.lacks(format!("--where: no basket has {wanted:?} as its {name}"), hint)?;
            }
            fact.pairs
                .iter()
                .for_each(|&(basket, value)| is_met[basket as usize] |= fits[value as usize]);
        }
        exclude(Reason::Where, &|basket| !is_met[basket]);
    }
    if options.since.is_some() || options.until.is_some() {
        let lacking =
            || Error::Input("--since and --until need a time column; name it with --time".into());
        let (times, numbers) = times.ok_or_else(lacking)?;
        let bound = |option, text: &Option<String>| {
            text.as_deref().map(|it| moment(option, it, numbers, order)).transpose()
        };
        let since = bound("--since", &options.since)?.map_or(NO_TIME + 1, |(first, _)| first);
        let until = bound("--until", &options.until)?.map_or(Time::MAX, |(_, last)| last);
        exclude(Reason::Period, &|basket| !(since..=until).contains(&times[basket]));
    }
    if options.unit == Some(Unit::Customer) {
        exclude(Reason::NoCustomer, &|basket| customers[basket] == NOBODY);
    }
    Ok(reasons)
}

/// The first and last second that an option's value stands for.
pub(crate) fn moment(
    option: &str,
    text: &str,
    numbers: Numbers,
    order: Option<DateOrder>,
) -> Result<(Time, Time)> {
    let stamp = date::stamp(Cell::of_text(text.as_bytes()), numbers);
    let read = |order| stamp?.resolve(order).filter(|&time| time != NO_TIME);
    let time = match (read(DateOrder::DayFirst), read(DateOrder::MonthFirst)) {
        _ if order == Some(DateOrder::YearFirst) => {
            stamp.filter(|it| !it.is_open()).and(order).and_then(read)
        }
        (Some(one), Some(other)) if one != other => order.and_then(read),
        (one, other) => one.or(other),
    };
    let example =
        if numbers == Numbers::Steps { "a whole number here" } else { "a date such as 2024-03-31" };
    let time =
        time.ok_or_else(|| Error::Usage(format!("{option} takes {example}, not {text:?}")))?;
    let is_day = numbers == Numbers::Dates && !text.contains(':') && time % DAY == 0;
    Ok((time, if is_day { time + DAY - 1 } else { time }))
}
