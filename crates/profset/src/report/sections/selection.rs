//! The pick against the baseline, and how it did on later baskets.

use serde_json::Value;

use crate::Result;
use crate::analysis::select::LimitOptions;
use crate::report::ask::{Answer, Inquiry, Level, number};
use crate::report::content::{Chart, Column, Kind, Listing, Section};
use crate::report::wording::{many, percent, plural, whole};
use crate::text::counted;

const TITLE: &str = "What to feature";

/// A lead over the baseline below this share is no reason to change a habit.
const SMALL_LEAD: f64 = 0.01;

pub(super) fn section(
    inquiry: &mut Inquiry<'_>,
    level: &Level<'_>,
    limits: &LimitOptions,
    work_limit: u32,
) -> Result<Section> {
    let mut section = Section::new("selection", TITLE);
    let (work, limits) = (work_limit.to_string(), limits.command_words());
    let words =
        ["select", "--work-limit", &work].into_iter().chain(limits.iter().map(String::as_str));
    let Some(pick) = section.accept(inquiry.ask_in_words(level, TITLE, words)?) else {
        return Ok(section);
    };
    let (utility, nouns) = (inquiry.wording.utility(), plural(level.noun));
    if pick.is_empty() {
        section.say(format!("Within the limits, no {} adds any {utility}.", level.noun));
        return Ok(section);
    }
    let names = pick.fact("limits").as_array().into_iter().flatten().filter_map(Value::as_str);
    section.say(format!(
        "Which {nouns} belong in a leaflet, a display or a small store? The usual answer takes those \
         with the highest {utility} of their own: the baseline. This selection also counts what the \
         chosen {nouns} earn by being bought with each other. Its limit: {}.",
        Vec::from_iter(names).join(", ")
    ));
    let (title, outcome) = outcome(inquiry, level, &pick);
    let proof = match pick.fact("status") == "optimal" {
        true => "No other selection within the limit does better.".into(),
        false => format!(
            "The search stopped before it had proof; the best selection may earn {} more.",
            percent(number(pick.fact("gap")))
        ),
    };
    section.say(format!("{outcome} {proof}"));
    let verdict = verdict(pick.fact("holdout"), utility);
    section.finding(
        title,
        format!("{outcome} {}", verdict.as_deref().unwrap_or_default()).trim_end().into(),
    );

    let caption = format!("The {} that add most.", counted(pick.len().min(20), level.noun));
    section.chart(Chart::new("selection", "selection", "What each pick brings", caption));
    section.list(listing(inquiry, level, &pick));
    if let Some(windfall) = pick.fact("from_one_basket")["finding"].as_str() {
        section.aside(windfall);
    }
    match verdict {
        Some(verdict) => holdout(inquiry, pick.fact("holdout"), &verdict, &mut section),
        None if level.shop.dated => {
            section.aside("The receipts span too little time to check the selection on later ones.")
        }
        None => section
            .aside("With a date column (--time), the selection is also checked on later receipts."),
    }
    section.aside(
        "Receipts show what was bought together, not why. They cannot tell what customers would buy \
         in place of something that is left out.",
    );
    Ok(section)
}

/// A heading and a sentence on the pick against the baseline.
fn outcome(inquiry: &Inquiry<'_>, level: &Level<'_>, pick: &Answer) -> (String, String) {
    let Inquiry { wording, products, .. } = inquiry;
    let [ours, theirs, changes, cost] =
        ["objective", "baseline_objective", "picks_differing", "handling_cost"]
            .map(|key| number(pick.fact(key)));
    let net = if cost > 0.0 { " after handling costs" } else { "" };
    let earns = format!(
        "The best selection of {} accounts for {}{net}",
        counted(pick.len(), level.noun),
        wording.earned(ours)
    );
    if changes == 0.0 {
        let title = "Feature the top earners".into();
        return (title, format!("{earns}. Counting what sells together changes none of them."));
    }
    let lead = match theirs > 0.0 {
        true => format!("{} ({})", wording.amount(ours - theirs), percent(ours / theirs - 1.0)),
        false => wording.amount(ours - theirs),
    };
    let swaps = pick.fact("replacements").as_array().into_iter().flatten();
    let gain = |swap: &Value| number(&swap["pick"]["total"]) - number(&swap["replaces"]["total"]);
    let example = swaps.max_by(|a, b| gain(a).total_cmp(&gain(b))).map(|swap| {
        let [new, old] =
            ["pick", "replaces"].map(|side| products.named(&pick.placed(&swap[side]["item"])));
        format!(", such as {new} in place of {old}")
    });
    let holdout = pick.fact("holdout");
    let title = match holdout["verdict"].as_str() {
        _ if ours - theirs < SMALL_LEAD * theirs => {
            "Featuring the top earners is nearly the best choice"
        }
        Some("pick_better") if costs_own_earnings(holdout).is_none() => {
            "Feature what sells together, not just the top earners"
        }
        Some("pick_better") | None => "Consider featuring what sells together",
        Some(_) => "Featuring the top earners is the safe choice",
    };
    let text = format!(
        "{earns}, which is {lead} more than simply taking the top earners. It makes {}{}.",
        many(changes, "change"),
        example.unwrap_or_default()
    );
    (title.into(), text)
}

/// By what share the pick's own earnings fell short on later baskets, if they clearly did.
fn costs_own_earnings(holdout: &Value) -> Option<f64> {
    let is_lower = holdout["plain_utility_is_lower"] == true;
    is_lower.then(|| -number(&holdout["plain_utility"]["change"]))
}

fn verdict(holdout: &Value, utility: &str) -> Option<String> {
    let behind = costs_own_earnings(holdout).map(|share| {
        format!(
            "when combinations count, but on their own {utility} alone its picks were {} behind.",
            percent(share)
        )
    });
    Some(match (holdout["verdict"].as_str()?, behind) {
        ("pick_better", None) => "On later receipts its lead held.".into(),
        ("pick_better", Some(behind)) => format!("On later receipts its lead held {behind}"),
        ("baseline_better", _) => "On later receipts, though, the top earners did better.".into(),
        ("same_pick", _) => "The earlier receipts alone also pointed to the top earners.".into(),
        (_, Some(behind)) => {
            format!("On later receipts it was level with the top earners {behind}")
        }
        _ => "On later receipts the top earners did as well: the difference was within chance."
            .into(),
    })
}

fn listing(inquiry: &Inquiry<'_>, level: &Level<'_>, pick: &Answer) -> Listing {
    let utility = inquiry.wording.utility();
    let columns = [
        pick.column("item", "Selected", Kind::Product),
        pick.column("category", "Category", Kind::Text).only_if(level.noun != "category"),
        (pick.column("own", "By itself", Kind::Amount))
            .meaning(format!("its {utility} where it is not part of a frequent combination.")),
        (pick.column("cross", "With other picks", Kind::Amount))
            .meaning(format!("the {utility} of the combinations that it forms with the rest of the selection.")),
        (pick.column("total", "Total", Kind::Amount))
            .meaning("what leaving it out would cost. Combinations count for each member, so do not add totals up."),
        pick.column("replaces", "In place of", Kind::Product).meaning("the baseline's choice that it pushes out."),
        (pick.column("improvement", "Gain", Kind::Share))
            .meaning("how much higher its total is than that choice's would be."),
    ];
    Listing::new("selection", "The selection", "Highest total first.", columns)
}

fn holdout(inquiry: &Inquiry<'_>, facts: &Value, verdict: &str, section: &mut Section) {
    let utility = inquiry.wording.utility();
    let measures = [
        ("objective", format!("{}, counting combinations", inquiry.wording.heading())),
        ("plain_utility", format!("Their own {utility} alone")),
        ("reach", "Baskets that hold at least one".into()),
    ];
    let figures = |key, label, kind| {
        Column::new(
            key,
            label,
            kind,
            measures.iter().map(|(measure, _)| facts[measure][key].clone()),
        )
    };
    let columns = [
        Column::new("measure", "Measure", Kind::Text, measures.iter().map(|(_, label)| label.as_str())),
        figures("pick", "Selection", Kind::Count),
        figures("baseline", "Baseline", Kind::Count),
        figures("change", "Difference", Kind::Change),
        figures("change_low", "At least", Kind::Change).meaning(
            "with “At most”, the range that the true difference lies in, with 95% confidence. If it spans zero, neither is clearly ahead.",
        ),
        figures("change_high", "At most", Kind::Change),
    ];
    let caption = format!(
        "Both were chosen again from the first {}, then scored on the last {}. {verdict}",
        counted(&facts["earlier_baskets"], "basket"),
        whole(number(&facts["later_baskets"]))
    );
    section.list(Listing::new("holdout", "Does it hold on later receipts?", caption, columns));
}
