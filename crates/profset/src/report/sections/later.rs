//! What customers come back for.

use crate::Result;
use crate::report::ask::{Inquiry, Level};
use crate::report::content::{Column, Kind, Listing, Section};
use crate::report::wording::{many, percent};

const TITLE: &str = "Bought later";

pub(super) fn section(inquiry: &mut Inquiry<'_>, level: &Level<'_>) -> Result<Section> {
    let mut section = Section::new("later", TITLE);
    let missing = match (level.shop.customers.is_some(), level.shop.dated) {
        (true, true) => None,
        (true, false) => Some("a date column (--time)"),
        (false, true) => Some("a customer column (--customer)"),
        (false, false) => Some("customer and date columns (--customer, --time)"),
    };
    if let Some(missing) = missing {
        section.aside(format!("With {missing}, this section shows what people come back for."));
        return Ok(section);
    }
    let Some(later) = section.accept(inquiry.ask(level, TITLE, "sequences --top 500")?) else {
        return Ok(section);
    };
    if later.is_empty() {
        section.say("No purchase is followed by another more often than the customers' usual shopping explains.");
        return Ok(section);
    }
    section.say(
        "Some purchases lead to another on a later visit, which is the moment for a reminder or an \
         offer. Pairs that only show regular customers coming back for popular things are left out.",
    );
    let sequences = later.products("sequence");
    let step = |key, label, step: usize| {
        Column::new(key, label, Kind::Products, sequences.iter().map(|steps| steps[step].clone()))
    };
    let columns = [
        step("first", "After buying", 0),
        step("then", "They come back for", 1),
        later.column("count", "Customers", Kind::Count),
        (later.column("confidence", "How often", Kind::Share))
            .meaning("the share of the first one's buyers who later bought the second."),
        (later.column("excess", "Extra customers", Kind::Count))
            .meaning("how many more did so than their usual shopping would explain."),
        (Column::new(
            "days",
            "Days later",
            Kind::Count,
            later.numbers("median_days").into_iter().map(f64::ceil),
        ))
        .meaning("half of them came back within this many days."),
    ];
    section.list(Listing::new(
        "later",
        "What follows what",
        "Most extra customers first.",
        columns,
    ));

    let [first, then] = [0, 1].map(|step| inquiry.products.named(&sequences[0][step]));
    let [count, confidence, days] =
        ["count", "confidence", "median_days"].map(|c| later.numbers(c)[0]);
    section.finding(
        format!("Offer {then} to those who bought {first}"),
        format!(
            "{} came back for it, which is {} of them. Half did so within {}.",
            many(count, "customer"),
            percent(confidence),
            many(days.ceil(), "day")
        ),
    );
    Ok(section)
}
