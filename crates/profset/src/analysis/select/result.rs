//! A selection as rows, facts and sentences.

use profset_core::assortment::{Earnings, Explanation, Limits, Model, Selection};
use profset_core::{Item, items};
use serde_json::{Value, json};

use super::model::money;
use crate::analysis::options::RowOptions;
use crate::table::columns::{item_details, labels, measures};
use crate::table::{batch, cell};
use crate::text::{counted, thousands};
use crate::{Catalog, Control, Result, Rows, Shop, Summary};

const RUNNERS_UP: usize = 3;
const SETS_BEHIND: usize = 5;

/// Puts a row for each pick, and starts the summary.
pub(super) fn put(
    shop: &Shop,
    model: &Model,
    limits: &Limits,
    selection: &Selection,
    rows: &mut Rows<'_>,
    options: &RowOptions,
) -> Result<Summary> {
    let catalog = &shop.catalog;
    let explanation = Explanation::new(model, limits, selection);
    let (picks, replaced) = (explanation.picks(), explanation.replaced());
    let rivals = || replaced.iter().map(|rival| rival.map(|rival| rival.item));
    let improvements =
        picks.iter().zip(&replaced).map(|(pick, rival)| pick.improvement_on(&(*rival)?));
    let mut columns = item_details(catalog, &Vec::from_iter(picks.iter().map(|pick| pick.item)))?;
    columns.extend([
        measures("own", picks.iter().map(|pick| pick.own)),
        measures("cross", picks.iter().map(|pick| pick.cross)),
        measures("total", picks.iter().map(Earnings::total)),
        labels("replaces", &catalog.ids, rivals())?,
    ]);
    if let Some(names) = &catalog.names {
        columns.push(labels("replaces_name", names, rivals())?);
    }
    columns.push(measures("improvement", improvements.map(|share| share.unwrap_or(f64::NAN))));
    rows.put(batch(columns)?, options)?;

    let mut summary = Summary::default();
    describe(shop, model, selection, &mut summary);
    let (differing, categories) = explanation.differing_categories();
    let share = (categories > 0).then(|| differing as f64 / categories as f64);
    summary.set("categories", categories).set("categories_differing", differing);
    summary.set("categories_differing_share", share);
    summary.note(share.filter(|_| differing > 0).map(|share| {
        let (differing, all) = (thousands(differing), counted(categories, "category"));
        format!("The two differ in {differing} of {all} ({:.1}%).", 100.0 * share)
    }));
    let pairs = picks.iter().zip(&replaced).filter_map(|(pick, rival)| Some((pick, (*rival)?)));
    let pairs = pairs.map(|(pick, rival)| {
        json!({"pick": figures(catalog, pick), "replaces": figures(catalog, &rival),
            "improvement": pick.improvement_on(&rival)})
    });
    summary.set("replacements", Value::from_iter(pairs));
    summary.set("runners_up", runners_up(catalog, &explanation));
    summary.set("sets_behind", sets_behind(catalog, &explanation));
    Ok(summary)
}

fn describe(shop: &Shop, model: &Model, selection: &Selection, summary: &mut Summary) {
    let Selection { pick, bound, optimal, baseline } = selection;
    let (kind, cost, size) = (shop.utility.name(), model.cost(pick), pick.items().count());
    let gap = if *optimal { 0.0 } else { (bound - pick.objective) / pick.objective.abs() };
    let changes = pick.items().filter(|&item| !baseline.has[item as usize]).count();
    summary.set("objective", pick.objective).set("bound", *bound).set("gap", gap);
    summary.set("status", if *optimal { "optimal" } else { "time_limit" });
    summary.set("baseline_objective", baseline.objective).set("handling_cost", cost);
    summary.set("size", size).set("picks_differing", changes);

    let net =
        if cost == 0.0 { String::new() } else { format!(" after {} for handling", money(cost)) };
    let proof = match optimal {
        true => "No pick within the limits does better.".to_owned(),
        false => format!(
            "The search reached its limit before it had proof: the best pick earns at most {} \
             (a gap of {:.2}%).",
            money(*bound),
            100.0 * gap
        ),
    };
    summary.note(match size {
        0 => format!("The pick is empty: within the limits, no product adds any {kind}."),
        _ => format!(
            "The pick of {} earns {} {kind} in the model{net}. {proof}",
            counted(size, "product"),
            money(pick.objective)
        ),
    });
    let lead = format!("The baseline, the products of the highest plain {kind},");
    summary.note(match pick == baseline {
        true => format!("{lead} is the same pick."),
        false => format!(
            "{lead} earns {}{}. total is what dropping that one product would cost, so totals do \
             not add up.",
            money(baseline.objective),
            change(pick.objective, baseline.objective).map_or(String::new(), |share| format!(
                ": the pick is {:.2}% ahead",
                100.0 * share
            ))
        ),
    });
}

/// Tells of the picks that owe most of their utility to one basket, which may be a keying error.
pub(super) fn describe_windfalls(
    shop: &Shop,
    selection: &Selection,
    summary: &mut Summary,
    control: &Control,
) -> Result<()> {
    /// With fewer baskets, a large share is no surprise.
    const LEAST_COUNT: u32 = 10;
    let (overall, peaks) = (shop.baskets.overall(), items::peaks(&shop.baskets, control)?);
    let (sums, counts) = (overall.item_utilities(), overall.item_counts());
    let picks = selection.pick.items().map(|item| item as usize);
    let mut windfalls = Vec::from_iter(picks.filter(|&item| {
        counts[item] >= LEAST_COUNT && sums[item].0 > 0 && 2 * peaks[item].0 > sums[item].0
    }));
    windfalls.sort_by_key(|&item| -peaks[item]);
    let sentence = windfalls.first().map(|&item| {
        let others = match windfalls.len() - 1 {
            0 => String::new(),
            more => format!(" One basket also gives most of it for {}.", counted(more, "other pick")),
        };
        format!(
            "One basket gives {} of the {} {} of {}.{others} If that is an error or a one-off, leave \
             the product out with --exclude.",
            money(peaks[item].to_f64()),
            money(sums[item].to_f64()),
            shop.utility.name(),
            shop.catalog.name(item as Item),
        )
    });
    let ids = Value::from_iter(windfalls.iter().map(|&item| id(&shop.catalog, item as Item)));
    summary.set("from_one_basket", json!({"items": ids, "finding": sentence})).note(sentence);
    Ok(())
}

/// By what share `value` exceeds `base`, where that is positive.
pub(super) fn change(value: f64, base: f64) -> Option<f64> {
    (base > 0.0).then(|| value / base - 1.0)
}

fn id(catalog: &Catalog, item: Item) -> Value {
    cell(&catalog.ids, item as usize)
}

fn figures(catalog: &Catalog, earnings: &Earnings) -> Value {
    let Earnings { item, own, cross } = *earnings;
    json!({"item": id(catalog, item), "name": catalog.name(item), "own": own, "cross": cross,
        "total": earnings.total()})
}

fn runners_up(catalog: &Catalog, explanation: &Explanation<'_>) -> Value {
    let contest = |(pick, rivals): (Earnings, Vec<Earnings>)| {
        let known = catalog.categories.as_ref();
        let category = known.and_then(|known| {
            Some(cell(&known.labels, known.of_item[pick.item as usize]? as usize))
        });
        let mut contest = json!({"category": category});
        contest["pick"] = figures(catalog, &pick);
        contest["runners_up"] = rivals.iter().map(|rival| figures(catalog, rival)).collect();
        contest
    };
    explanation.runners_up(RUNNERS_UP).into_iter().map(contest).collect()
}

fn sets_behind(catalog: &Catalog, explanation: &Explanation<'_>) -> Value {
    let behind = |&Earnings { item, .. }: &Earnings| {
        let sets = Some(explanation.sets_behind(item)).filter(|sets| !sets.is_empty())?;
        let mut behind =
            json!({"item": id(catalog, item), "name": catalog.name(item), "set_count": sets.len()});
        let shown = sets.iter().take(SETS_BEHIND).map(|&(set, value)| {
            let items = Value::from_iter(set.iter().map(|&item| id(catalog, item)));
            let names = Value::from_iter(set.iter().map(|&item| catalog.name(item)));
            json!({"items": items, "names": names, "utility": value})
        });
        behind["sets"] = shown.collect();
        Some(behind)
    };
    explanation.picks().iter().filter_map(behind).collect()
}
