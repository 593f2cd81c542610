//! The two groups of baskets, and the columns that compare them.

use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray};
use foldhash::HashSet;
use profset_core::compare::{Difference, Groups};
use profset_core::{Item, Lists, NO_TIME, Time};
use serde_json::json;

use crate::analysis::sequences::date_text;
use crate::read::{DAY, Numbers, moment};
use crate::table::cell_text;
use crate::table::columns::{self, Column};
use crate::text::{counted, did_you_mean, folded, thousands};
use crate::{Control, Error, Money, Result, Shop, Summary};

/// Side `a` is what side `b` is measured against.
pub(super) struct Sides<'a> {
    pub shop: &'a Shop,
    pub groups: Groups,
    /// What each side's sums are divided by before they are compared.
    units: [f64; 2],
}

impl<'a> Sides<'a> {
    /// The `named` values of a column, or its two commonest.
    pub(super) fn by(
        shop: &'a Shop,
        column: &str,
        named: &[String],
        summary: &mut Summary,
        control: &Control,
    ) -> Result<Self> {
        let (labels, values) = shop.basket_groups(column, control)?;
        if labels.len() < 2 {
            return Err(Error::Input(format!(
                "{column} has {}, and --by needs two groups; pass another column",
                counted(labels.len(), "value")
            )));
        }
        let (all, name) = (0..labels.len() as u32, |value| cell_text(&labels, value as usize));
        let find = |label: &String| {
            let exact = all.clone().find(|&value| name(value) == *label);
            exact
                .or_else(|| all.clone().find(|&value| folded(&name(value)) == folded(label)))
                .ok_or_else(|| {
                    let hint = did_you_mean(label, all.clone().map(name));
                    Error::Input(format!("--group: no basket has {label:?} as its {column}{hint}"))
                })
        };
        let (a, b) = match named.iter().map(find).collect::<Result<Vec<_>>>()?[..] {
            [] => {
                let [a, b] = two_commonest(&labels, &values);
                summary.note((labels.len() > 2).then(|| {
                    let all = thousands(labels.len());
                    format!(
                        "Took the two commonest of {all} values of {column}; --group names others."
                    )
                }));
                (Some(a), b)
            }
            [b] => (None, b),
            [a, b] if a != b => (Some(a), b),
            _ => return Err(Error::Usage("--group takes one value, or two different ones".into())),
        };
        let groups = Groups::new(&shop.baskets, |basket| match values[basket]? {
            value if value == b => Some(1),
            value => a.is_none_or(|a| a == value).then_some(0),
        });
        let blank = values.iter().filter(|value| value.is_none()).count();
        summary.note(
            (blank > 0)
                .then(|| format!("Left out for a blank {column}: {}.", counted(blank, "basket"))),
        );
        let sides = Self { shop, units: groups.sizes().map(f64::from), groups };
        sides.describe([a.map_or("the rest".into(), name), name(b)], "basket", summary);
        Ok(sides)
    }

    /// The period `START..END`, against one as long that ends where it starts.
    pub(super) fn during(shop: &'a Shop, range: &str, summary: &mut Summary) -> Result<Self> {
        let usage = || {
            Error::Usage(format!(
                "--during takes START..END, such as 2024-03-01..2024-03-14, not {range:?}"
            ))
        };
        let times = shop.baskets.times().filter(|_| shop.dated).ok_or_else(|| {
            Error::Input("--during needs a date column; name it with --time".into())
        })?;
        let (start, end) = range.split_once("..").ok_or_else(usage)?;
        let read =
            |text: &str| moment("--during", text.trim(), Numbers::Dates, shop.reading.date_order);
        let (start, end) = (read(start)?.0, read(end)?.1);
        if start > end {
            return Err(usage());
        }
        // Whole days back, so that hours are compared with the same hours.
        let shift = ((end - start) / DAY + 1) * DAY;
        let periods = [start - shift..=end - shift, start..=end];
        let side =
            |basket: usize| periods.iter().position(|period| period.contains(&times[basket]));
        let mut days = [HashSet::<Time>::default(), HashSet::default()];
        for (basket, time) in times.iter().enumerate() {
            side(basket).map(|side| days[side].insert(time.div_euclid(DAY)));
        }
        let span = |first: Time, last: Time| format!("{}..{}", date_text(first), date_text(last));
        let names = periods.each_ref().map(|period| span(*period.start(), *period.end()));
        if let Some(empty) = days.iter().rposition(HashSet::is_empty) {
            let known = || times.iter().copied().filter(|&time| time != NO_TIME);
            return Err(Error::Input(format!(
                "there is no basket in {}{}; the data covers {}, so pass --during within that, with days before it",
                names[empty],
                if empty == 0 { ", the period before" } else { "" },
                span(known().min().unwrap_or(0), known().max().unwrap_or(0)),
            )));
        }
        let groups = Groups::new(&shop.baskets, |basket| side(basket).map(|side| side as u8));
        let days = days.map(|days| days.len());
        let sides = Self { shop, groups, units: days.map(|days| days as f64) };
        sides.describe(names, "trading day", summary);
        summary.set("trading_days", json!({"a": days[0], "b": days[1]}));
        summary.note(
            (days[0] != days[1]).then(|| {
                format!("a has {} and b has {}.", counted(days[0], "trading day"), days[1])
            }),
        );
        let undated = times.iter().filter(|&&time| time == NO_TIME).count();
        summary.note(
            (undated > 0)
                .then(|| format!("Left out for want of a date: {}.", counted(undated, "basket"))),
        );
        Ok(sides)
    }

    fn describe(&self, [a, b]: [String; 2], unit: &str, summary: &mut Summary) {
        let [in_a, in_b] = self.groups.sizes();
        summary.set("a", &*a).set("b", &*b).set("per", unit);
        summary.set("baskets", json!({"a": in_a, "b": in_b})).note(format!(
            "a is {a} ({}) and b is {b} ({}). Changes are b less a; those in count and {} (utility) \
             are per {unit}.",
            counted(in_a, "basket"),
            thousands(in_b),
            self.shop.utility.name(),
        ));
    }

    /// From one side's sum to the other's, per unit.
    fn change(&self, [a, b]: [f64; 2]) -> f64 {
        b / self.units[1] - a / self.units[0]
    }

    pub(super) fn utility_change(&self, utilities: [Money; 2]) -> f64 {
        self.change(utilities.map(Money::to_f64))
    }

    fn support(&self, difference: &Difference, side: usize) -> f64 {
        f64::from(difference.counts[side]) / f64::from(self.groups.sizes()[side])
    }

    pub(super) fn support_change(&self, difference: &Difference) -> f64 {
        self.support(difference, 1) - self.support(difference, 0)
    }

    pub(super) fn columns(&self, sets: &Lists<Item>, found: &[Difference]) -> Result<Vec<Column>> {
        let measure = |name: &str, of: &dyn Fn(&Difference) -> f64| {
            columns::measures(name, found.iter().map(of))
        };
        let mut all = columns::itemsets("items", &self.shop.catalog, sets)?;
        for (side, name) in ["a", "b"].into_iter().enumerate() {
            all.push(columns::counts(
                &format!("count_{name}"),
                found.iter().map(|it| it.counts[side]),
            ));
            all.push(measure(&format!("support_{name}"), &|it| self.support(it, side)));
            all.push(measure(&format!("utility_{name}"), &|it| it.utilities[side].to_f64()));
        }
        let significant =
            BooleanArray::from_iter(found.iter().map(|it| Some(super::is_significant(it))));
        all.extend([
            measure("count_change", &|it| self.change(it.counts.map(f64::from))),
            measure("support_change", &|it| self.support_change(it)),
            measure("utility_change", &|it| self.utility_change(it.utilities)),
            measure("p_value", &|it| it.p_value),
            measure("adjusted_p_value", &|it| it.adjusted_p_value),
            ("significant".into(), Arc::new(significant) as ArrayRef),
        ]);
        Ok(all)
    }
}

/// In the order of their labels.
fn two_commonest(labels: &ArrayRef, values: &[Option<u32>]) -> [u32; 2] {
    let mut counts = vec![0u32; labels.len()];
    values.iter().flatten().for_each(|&value| counts[value as usize] += 1);
    let mut order = Vec::from_iter(0..labels.len() as u32);
    order.sort_by_key(|&value| !counts[value as usize]);
    [order[0].min(order[1]), order[0].max(order[1])]
}
