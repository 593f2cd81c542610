//! What each product earns, alone and with its baskets.

use serde_json::Value;

use super::classes::ClassNames;
use crate::UtilityKind;
use crate::report::ask::{Inquiry, Level, number};
use crate::report::content::{Chart, Column, Kind, Listing, Section};
use crate::report::products::is_code;
use crate::report::wording::{Wording, capital, many, percent, plural, spelled};
use crate::text::{counted, thousands};

/// How many products the chart shows, and the finding looks at.
const MOST_BOUGHT: usize = 20;

/// More rows than this would make the page too large to send.
const MAX_ROWS: usize = 100_000;

pub(super) fn section(
    inquiry: &Inquiry<'_>,
    level: &Level<'_>,
    categories: Option<&Level<'_>>,
    classes: &ClassNames,
) -> Section {
    let mut section = Section::new("products", "Products");
    let (wording, nouns) = (&inquiry.wording, plural(level.noun));
    let utility = wording.utility();
    let shown = level.for_sale.len().min(MOST_BOUGHT);
    if shown == 0 {
        section.aside("Everything in the file looks like postage or a fee; --keep-fees lists it.");
        return section;
    }
    let caption = match wording.has_money() {
        true => {
            section.say(format!(
                "A product earns twice: through its own {utility}, and through whatever else is in \
                 the basket. One that brings in little by itself can still bring in good baskets."
            ));
            format!(
                "Left: its own {utility}. Right: that of the whole baskets that hold it, on another scale."
            )
        }
        false => "The number of baskets that hold each one.".into(),
    };
    section.chart(Chart::new(
        "products",
        "products",
        format!("The {shown} most-bought {nouns}"),
        caption,
    ));
    section.list(listing("products", level, wording, classes));
    if level.for_sale.len() > MAX_ROWS {
        section.aside(format!(
            "The table holds the {} most bought. Its command, at the end of the report, gives all.",
            thousands(MAX_ROWS)
        ));
    }
    if let Some(categories) = categories {
        section.list(listing("categories", categories, wording, classes));
    }
    if let Some(note) = level.shop.catalog.fees_note(&level.shop.catalog.fees) {
        section.aside(note);
    }
    let first_id =
        &inquiry.products.at(number(&level.items.products("item")[level.for_sale[0]]) as usize).id;
    if level.shop.catalog.names.is_none() && is_code(first_id) {
        section.aside(
            "The file has codes but no names. With a name column (--name), or a product list \
             (--products), the report uses names.",
        );
    }
    match wording.utility {
        UtilityKind::Profit => {}
        UtilityKind::Revenue => section.aside(
            "The file has no costs, so every amount here is revenue. With a cost column (--cost or \
             --unit-cost) the report counts profit and shows what is sold at a loss.",
        ),
        UtilityKind::Units => section.aside(
            "The file has no money, so the report counts units. With a price column (--revenue or \
             --unit-price) it shows what products and combinations earn.",
        ),
    }
    if !find_losses(inquiry, level, &mut section) {
        find_leaders(inquiry, level, &mut section);
    }
    section
}

fn listing(
    id: &'static str,
    level: &Level<'_>,
    wording: &Wording,
    classes: &ClassNames,
) -> Listing {
    let (items, utility, money) = (&level.items, wording.utility(), wording.has_money());
    let products = items.column("item", capital(level.noun), Kind::Product);
    let class = |place: &Value| classes.get(&(place.as_u64()? as usize)).cloned();
    let classes =
        Column::new("class", "Stock class", Kind::Text, products.values.iter().map(class));
    let columns = [
        products,
        items.column("category", "Category", Kind::Text).only_if(level.noun != "category"),
        classes,
        items.column("count", "Baskets", Kind::Count),
        items.column("support", "Share of baskets", Kind::Share).only_if(!money),
        items.column("quantity", "Units", Kind::Count),
        (items.column("utility", format!("Own {utility}"), Kind::Amount).only_if(money))
            .meaning(format!("the {utility} of this {} alone.", level.noun)),
        (items.column("basket_utility", format!("Basket {utility}"), Kind::Amount).only_if(money)).meaning(format!(
            "the {utility} of everything in the baskets that hold it. Baskets overlap, so do not add this column up."
        )),
    ];
    let rows = &level.for_sale[..level.for_sale.len().min(MAX_ROWS)];
    let title = format!("All {}", plural(level.noun));
    Listing::new(
        id,
        title,
        "Most bought first. Choose a heading to sort, or a name to look it up.",
        columns,
    )
    .with_rows(rows)
}

/// Tells of products that lose money, if there are any.
fn find_losses(inquiry: &Inquiry<'_>, level: &Level<'_>, section: &mut Section) -> bool {
    let Inquiry { wording, products, .. } = inquiry;
    let [count, own, baskets] =
        ["count", "utility", "basket_utility"].map(|c| level.items.numbers(c));
    let losing =
        |rows: &[usize]| Vec::from_iter(rows.iter().copied().filter(|&row| own[row] < 0.0));
    let top = &level.for_sale[..level.for_sale.len().min(MOST_BOUGHT)];
    let (popular, all) = (losing(top), losing(&level.for_sale));
    let rows = if popular.is_empty() { &all } else { &popular };
    let Some(&worst) = rows.iter().min_by(|&&a, &&b| own[a].total_cmp(&own[b])) else {
        return false;
    };

    let verb = if rows.len() == 1 { "loses" } else { "lose" };
    let (some, nouns) = (spelled(rows.len()), plural(level.noun));
    let title = match popular.is_empty() {
        true => format!("{some} of the {} {nouns} {verb} money", thousands(level.for_sale.len())),
        false => format!("{some} of the {} most-bought {nouns} {verb} money", top.len()),
    };
    let loss = |rows: &[usize]| wording.amount(-rows.iter().map(|&row| own[row]).sum::<f64>());
    let name = products.named(&level.items.products("item")[worst]);
    let lost = wording.amount(-own[worst]);
    let opening = match rows.len() {
        1 => format!("The loss on {name} is {lost}."),
        _ => format!("Together they lost {}, and {name} lost most: {lost}.", loss(rows)),
    };
    let others = match all.len() > rows.len() {
        true => {
            format!(" Across the range, {} lost {}.", counted(all.len(), level.noun), loss(&all))
        }
        false => String::new(),
    };
    let its_baskets = format!("The {} with it", many(count[worst], "basket"));
    let advice = match baskets[worst] > 0.0 {
        true => format!(
            "{its_baskets} still earned {} in all, so it may be drawing customers in. Test before raising its price.",
            wording.amount(baskets[worst])
        ),
        false => format!(
            "{its_baskets} lost {} in all, so the rest of the basket does not make up for it. Review its price.",
            wording.amount(-baskets[worst])
        ),
    };
    section.finding(title, format!("{opening} {advice}{others}"));
    true
}

fn find_leaders(inquiry: &Inquiry<'_>, level: &Level<'_>, section: &mut Section) {
    let Inquiry { wording, products, .. } = inquiry;
    let [count, share, own] = ["count", "support", "utility"].map(|c| level.items.numbers(c));
    let items = level.items.products("item");
    let first = level.for_sale[0];
    let most_bought = format!(
        "{} is the most bought: it is in {} ({}).",
        capital(&products.named(&items[first])),
        many(count[first], "basket"),
        percent(share[first])
    );
    let best =
        level.for_sale.iter().copied().max_by(|&a, &b| own[a].total_cmp(&own[b]).then(b.cmp(&a)));
    let earner = best.filter(|_| wording.has_money()).map(|best| {
        let name =
            if best == first { "It also".into() } else { capital(&products.named(&items[best])) };
        format!(" {name} earns most, with {}.", wording.earned(own[best]))
    });
    section.finding("Keep the leaders in stock", most_bought + &earner.unwrap_or_default());
}
