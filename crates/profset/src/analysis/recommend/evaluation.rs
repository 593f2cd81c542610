//! How the offers do on held-out baskets.

use profset_core::recommend::{Evaluation, Method, Novelty, Outcome, Wanted, evaluate};

use crate::analysis::options::RowOptions;
use crate::analysis::sequences::date_text;
use crate::table::{batch, columns};
use crate::text::{counted, thousands};
use crate::{Control, Error, Result, Rows, Shop, Summary};

/// Gives a row for each task, kind of item and method.
pub(super) fn report(
    shop: &Shop,
    wanted: Wanted,
    seed: u64,
    rows: &mut Rows<'_>,
    summary: &mut Summary,
    control: &Control,
) -> Result<()> {
    let Evaluation { baskets: [learnt, held_out], cut, carts, customers } =
        evaluate(&shop.baskets, (&shop.catalog.fees, shop.dated), wanted, seed, control)?;
    let (ours, popular) = (carts[0].1, carts[1].1);
    if learnt == 0 || (ours.cases == 0 && customers.is_empty()) {
        return Err(Error::Input(
            "--evaluate needs more data: the last fifth has no basket of two or more items, and no \
             customer who came before"
                .into(),
        ));
    }
    let carts = carts.into_iter().map(|(method, outcome)| ("cart", Novelty::All, method, outcome));
    let others = customers.into_iter().map(|(items, method, it)| ("customer", items, method, it));
    let all: Vec<_> = carts.chain(others).collect();
    let items = all.iter().map(|row| match row.1 {
        Novelty::All => "all",
        Novelty::New => "new",
        Novelty::Repeat => "repeat",
    });
    let methods = all.iter().map(|row| match row.2 {
        Method::Model => "profset",
        Method::Popular => "most_popular",
        Method::Own => "own_purchases",
    });
    let hit_rate = |outcome: Outcome| f64::from(outcome.hits) / f64::from(outcome.cases);
    let outcomes = all.iter().map(|row| row.3);
    let table = batch([
        columns::texts("task", all.iter().map(|row| row.0)),
        columns::texts("offered", items),
        columns::texts("method", methods),
        columns::counts("cases", outcomes.clone().map(|outcome| outcome.cases)),
        columns::counts("hits", outcomes.clone().map(|outcome| outcome.hits)),
        columns::measures("hit_rate", outcomes.clone().map(hit_rate)),
        columns::measures("precision", outcomes.map(|it| it.taken as f64 / it.offers as f64)),
    ])?;
    rows.put(table, &RowOptions::default())?;

    let from = cut.map(|time| if shop.dated { date_text(time) } else { format!("step {time}") });
    let which = from
        .as_ref()
        .map_or("drawn at random, for want of dates".into(), |from| format!("from {from} on"));
    summary.set("hit_rate", hit_rate(ours)).set("popular_hit_rate", hit_rate(popular));
    summary.set("training_baskets", learnt).set("test_baskets", held_out);
    summary.set("test_from", from).set("seed", seed).note(format!(
        "Learnt from {} and tried on {} {which}. A cart is a hit if its one hidden item is among {}; \
         a customer, if they went on to buy any of them.",
        counted(learnt, "basket"),
        thousands(held_out),
        counted(wanted.top, "offer"),
    ));
    Ok(())
}
