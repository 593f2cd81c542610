//! How many products to carry.

use serde_json::Value;

use crate::Result;
use crate::report::ask::{Inquiry, Level, number};
use crate::report::content::{Chart, Kind, Listing, Section};
use crate::report::wording::{capital, many, percent, plural, whole};

const TITLE: &str = "Size of the range";

pub(super) fn section(
    inquiry: &mut Inquiry<'_>,
    level: &Level<'_>,
    handling_cost: Option<&str>,
    work_limit: u32,
) -> Result<Section> {
    let mut section = Section::new("range", TITLE);
    let (work, cost) =
        (work_limit.to_string(), handling_cost.map(|cost| format!("--handling-cost={cost}")));
    let words = ["curve", "--work-limit", &work].into_iter().chain(cost.as_deref());
    let Some(curve) = section.accept(inquiry.ask_in_words(level, TITLE, words)?) else {
        return Ok(section);
    };
    let (wording, nouns) = (&inquiry.wording, plural(level.noun));
    let (utility, all) = (wording.utility(), number(curve.fact("products")));
    if curve.len() < 3 {
        section.say(format!("There are too few {nouns} to compare ranges."));
        return Ok(section);
    }

    let keeping = curve.fact("keeping").as_array().into_iter().flatten();
    let keeping = keeping.filter_map(|kept| Some((number(&kept["share"]), kept["size"].as_f64()?)));
    let keeping: Vec<_> = keeping.collect();
    let mut chart = Chart::new(
        "curve",
        "range",
        format!("What each further {} adds", level.noun),
        format!(
            "For each size, the {utility} of the best range of that size, counting what sells together."
        ),
    );
    let best = curve.fact("best_size").as_f64();
    if let Some(best) = best {
        let text = format!(
            "After handling costs, the best {} of the {} leave the most: {}.",
            whole(best),
            many(all, level.noun),
            wording.amount(number(curve.fact("best_margin")))
        );
        chart.marks["Best size"] = best.into();
        section.say(&text);
        section.finding(format!("A range of {} pays best", many(best, level.noun)), text);
    } else if let [(share, size), .., (higher, larger)] = keeping[..] {
        let text = format!(
            "Of the {}, the best {} ({}) bring {} of the {utility}, and {} bring {}. The other {} are the place to look when space is short.",
            many(all, level.noun),
            whole(size),
            percent(size / all),
            percent(share),
            whole(larger),
            percent(higher),
            whole(all - larger),
        );
        for (share, size) in [(share, size), (higher, larger)] {
            chart.marks[percent(share)] = Value::from(size);
        }
        section.say(&text);
        if size < all / 2.0 {
            section.finding(
                format!(
                    "{} of the range brings {} of the {utility}",
                    capital(&percent(size / all)),
                    percent(share)
                ),
                text,
            );
        }
    }
    section.chart(chart);
    let columns = [
        curve.column("size", format!("{} carried", capital(&nouns)), Kind::Count),
        curve.column("revenue", wording.heading(), Kind::Amount),
        curve.column("cost", "Handling cost", Kind::Amount).only_if(best.is_some()),
        curve.column("margin", "Left after handling", Kind::Amount).only_if(best.is_some()),
        (curve
            .column("gap", "Possibly higher by", Kind::Amount)
            .only_if(curve.fact("status") != "optimal"))
        .hidden(),
    ];
    section.list(
        Listing::new("range", "The figures of the curve", "Smallest range first.", columns)
            .folded(),
    );
    if best.is_none() {
        section.aside(format!(
            "Carrying a {} counts as free here. Given its cost over the period (--handling-cost), the curve shows the best size.",
            level.noun
        ));
    }
    Ok(section)
}
