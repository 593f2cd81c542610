//! Whether a promotion paid.

use profset_core::compare::{self, Difference, DoubleDiscount, Role};
use profset_core::{Item, Lists};
use serde_json::{Value, json};

use super::sides::Sides;
use crate::analysis::options::RowOptions;
use crate::table::{batch, cell, columns};
use crate::text::{counted, thousands};
use crate::{Control, Money, Result, Rows, Summary};

/// The double discounts that get a sentence each.
const WARNINGS: usize = 5;

/// Gives a row for each item that the promotion touches, and the sums in the summary.
pub(super) fn report(
    sides: &Sides<'_>,
    promoted: &[Item],
    options: &RowOptions,
    rows: &mut Rows<'_>,
    summary: &mut Summary,
    control: &Control,
) -> Result<()> {
    let (shop, sold) = (sides.shop, sides.groups.baskets().item_counts());
    let categories = shop.catalog.categories.as_ref().map_or(&[][..], |known| &known.of_item);
    let mut roles = compare::roles(&shop.baskets, promoted, categories, control)?;
    let fees = shop.fees_apart_from(promoted);
    fees.iter().for_each(|&fee| roles[fee as usize] = None);
    let touched = (0..).zip(roles).filter_map(|(item, role): (Item, _)| Some((item, role?)));
    let touched: Vec<_> =
        touched.filter(|&(item, role)| role == Role::Promoted || sold[item as usize] > 0).collect();
    let singles =
        |items: &mut dyn Iterator<Item = Item>| Lists::from_iter(items.map(|item| [item]));
    let differences =
        sides.groups.differences(&singles(&mut touched.iter().map(|it| it.0)), control)?;

    let mut found: Vec<((Item, Role), Difference)> = touched.into_iter().zip(differences).collect();
    let size = |difference: &Difference| sides.utility_change(difference.utilities).abs();
    found.sort_by(|a, b| a.0.1.cmp(&b.0.1).then(size(&b.1).total_cmp(&size(&a.1))));
    let differences: Vec<_> = found.iter().map(|row| row.1).collect();
    let mut all = sides.columns(&singles(&mut found.iter().map(|row| row.0.0)), &differences)?;
    let names = found.iter().map(|((_, role), _)| match role {
        Role::Promoted => "promoted",
        Role::Halo => "halo",
        Role::Cannibalisation => "cannibalisation",
    });
    all.insert(1 + usize::from(shop.catalog.names.is_some()), columns::texts("role", names));
    rows.put(batch(all)?, options)?;

    let change = |role: Role| {
        let own = found.iter().filter(|row| row.0.1 == role);
        sides.utility_change(
            [0, 1].map(|side| own.clone().map(|row| row.1.utilities[side]).sum::<Money>()),
        )
    };
    let [own, halo, rivals] = [Role::Promoted, Role::Halo, Role::Cannibalisation].map(change);
    let (net, rivals) = (own + halo + rivals, (!categories.is_empty()).then_some(rivals));
    summary
        .set("promotion", json!({"own": own, "halo": halo, "cannibalisation": rivals, "net": net}));
    let signed = |amount: f64| {
        format!(
            "{}{}",
            if amount < 0.0 { "-" } else { "+" },
            thousands(format!("{:.2}", amount.abs()))
        )
    };
    let rivals = rivals.map_or("is not known without --category".into(), signed);
    summary.note(format!(
        "Change in {} per trading day: the promoted items {}, their partners (halo) {}, the rest of \
         their category (cannibalisation) {rivals}; net {}.",
        shop.utility.name(),
        signed(own),
        signed(halo),
        signed(net),
    ));
    for &item in promoted.iter().filter(|&&item| sold[item as usize] == 0) {
        summary.note(format!("{} was not sold in either period.", shop.catalog.name(item)));
    }
    summary.note(shop.catalog.fees_note(&fees));
    warn_of_double_discounts(sides, promoted, summary, control)
}

fn warn_of_double_discounts(
    sides: &Sides<'_>,
    promoted: &[Item],
    summary: &mut Summary,
    control: &Control,
) -> Result<()> {
    let catalog = &sides.shop.catalog;
    let pairs = compare::double_discounts(&sides.groups.side(1), promoted, control)?;
    let facts = pairs.iter().map(|&DoubleDiscount { items, together, count }| {
        let ids = items.map(|item| cell(&catalog.ids, item as usize));
        json!({"items": ids, "names": items.map(|item| catalog.name(item)), "together": together, "count": count})
    });
    summary.set("double_discounts", Value::from_iter(facts));
    for &DoubleDiscount { items, together, count } in pairs.iter().take(WARNINGS) {
        let [rarer, other] = items.map(|item| catalog.name(item));
        summary.note(format!(
            "Double discount: {} of the {} with {rarer} also held {other}, so promoting one of them \
             might have done.",
            thousands(together),
            counted(count, "basket"),
        ));
    }
    summary.note((pairs.len() > WARNINGS).then(|| {
        format!("The summary of --format json has all {} double discounts.", thousands(pairs.len()))
    }));
    Ok(())
}
