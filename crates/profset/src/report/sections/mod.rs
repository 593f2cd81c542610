//! One module for each section. Each runs its analyses and words their answers.

mod bundles;
mod classes;
mod later;
mod products;
mod range;
mod reading;
mod selection;
mod together;

use super::ReportOptions;
use super::ask::{Answer, Inquiry, Level, Reply};
use super::content::{Block, Report, Section};
use super::wording::Wording;
use crate::{Control, Result, Shop, UtilityKind};

/// The millions of steps that the selection and the curve may each search for.
const WORK_LIMIT: u32 = 100;

pub(super) fn gather(shop: &Shop, options: &ReportOptions, control: &Control) -> Result<Report> {
    let currency = options.currency.clone().filter(|_| shop.utility != UtilityKind::Units);
    let wording = Wording { utility: shop.utility, currency: currency.unwrap_or_default() };
    let inquiry =
        &mut Inquiry { control, wording, products: Default::default(), methods: Vec::new() };
    let items = &Level::new(shop, inquiry.items(shop)?);
    let inspected = inquiry.inspect(shop)?;
    // The user's limits are all that can be wrong, so they fail before the rest is worked out.
    let selection = selection::section(inquiry, items, &options.limits, WORK_LIMIT)?;
    let range =
        range::section(inquiry, items, options.limits.handling_cost.as_deref(), WORK_LIMIT)?;

    let (classes, class_names) = classes::section(inquiry, items, options.list_customers)?;
    let among_items = together::rules(inquiry, items)?;
    let has_no_link = among_items.as_ref().is_ok_and(Answer::is_empty);
    let patterns = |inquiry: &mut Inquiry<'_>, level: &Level<'_>, rules: &Reply| -> Result<_> {
        Ok([
            bundles::section(inquiry, level, rules.as_ref().ok())?,
            later::section(inquiry, level)?,
        ])
    };
    // The categories' baskets are a second copy of the shop, so they come after the large searches.
    let of_items = (!has_no_link).then(|| patterns(inquiry, items, &among_items));
    let of_items = of_items.transpose()?;

    let mut by_category = shop.at_category_level(control)?;
    let listed = by_category.as_ref().map(|shop| inquiry.items(shop)).transpose()?;
    // All that is left to ask of them is how often two meet, and their money is most of their size.
    by_category.iter_mut().filter(|_| !has_no_link).for_each(|it| it.baskets.forget_utilities());
    let categories = by_category.as_ref().zip(listed).map(|(shop, items)| Level::new(shop, items));
    let categories = categories.as_ref();
    let (level, rules, moved) = match categories {
        Some(categories) if has_no_link => {
            (categories, together::rules(inquiry, categories)?, true)
        }
        _ => (items, among_items, false),
    };
    let [bundles, later] = of_items.map_or_else(|| patterns(inquiry, level, &rules), Ok)?;

    let mut sections = vec![
        products::section(inquiry, items, categories, &class_names),
        together::section(inquiry, (level, &rules, moved), categories)?,
        look_up(),
        bundles,
        classes,
        selection,
        range,
        later,
    ];
    sections.push(reading::section(inquiry, &inspected));
    Ok(Report {
        title: options.title.clone().unwrap_or_else(|| "What the receipts show".into()),
        subtitle: reading::subtitle(items, &inspected),
        figures: reading::figures(inquiry, items, &inspected),
        sections,
        products: std::mem::take(&mut inquiry.products),
        wording: inquiry.wording.clone(),
    })
}

fn look_up() -> Section {
    let mut section = Section::new("look-up", "Look up a product");
    section
        .say("All that this report says about one product: its partners, bundles and follow-ups.");
    section.blocks.push(Block::LookUp);
    section
}
