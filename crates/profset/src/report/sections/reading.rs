//! How the input was read, and how each table was made.

use std::path::Path;

use chrono::{Datelike, Month, NaiveDate};
use serde_json::Value;

use crate::report::ask::{Answer, Inquiry, Level, number};
use crate::report::content::{Block, Column, Kind, Listing, Section};
use crate::report::wording::{capital, plural, whole};
use crate::text::counted;

/// The input's name and its period, for under the title.
pub(super) fn subtitle(level: &Level<'_>, inspected: &Answer) -> String {
    let words = level.shop.command_words();
    let inputs = words.iter().take_while(|word| !word.starts_with('-'));
    let names: Vec<_> = inputs.filter_map(|input| Path::new(input).file_name()).collect();
    let source = match names[..] {
        [] => None,
        [name] => Some(name.to_string_lossy().into_owned()),
        _ => Some(counted(names.len(), "file")),
    };
    let period = match ["first_date", "last_date"].map(|key| spoken_date(inspected.fact(key))) {
        [Some(first), Some(last)] if first != last => Some(format!("{first} to {last}")),
        [only, _] => only,
    };
    Vec::from_iter(period.into_iter().chain(source)).join(" · ")
}

/// `6 January 2025`.
fn spoken_date(date: &Value) -> Option<String> {
    let date: NaiveDate = date.as_str()?.parse().ok()?;
    Some(format!(
        "{} {} {}",
        date.day(),
        Month::try_from(date.month() as u8).ok()?.name(),
        date.year()
    ))
}

/// The headline numbers.
pub(super) fn figures(
    inquiry: &Inquiry<'_>,
    level: &Level<'_>,
    inspected: &Answer,
) -> Vec<(String, String)> {
    let wording = &inquiry.wording;
    let count = |key, label: &str| Some((capital(label), whole(inspected.fact(key).as_f64()?)));
    let total = number(inspected.fact("total_utility"));
    let each = total / number(inspected.fact("baskets")).max(1.0);
    let figures = [
        count("baskets", "baskets"),
        count("items", &plural(level.noun)),
        count("customers", "customers"),
        Some((wording.heading(), wording.amount(total))),
        Some((format!("{} a basket", wording.heading()), wording.amount(each))),
    ];
    figures.into_iter().flatten().collect()
}

/// The last section, since it lists the methods of all others.
pub(super) fn section(inquiry: &mut Inquiry<'_>, inspected: &Answer) -> Section {
    let mut section = Section::new("made", "How it was made");
    let wording = &inquiry.wording;
    let list = |key| inspected.fact(key).as_array().into_iter().flatten();
    list("warnings").filter_map(Value::as_str).for_each(|warning| section.aside(warning));

    let choices = |key: &'static str, label, spell: fn(&str) -> String| {
        let texts = list("choices").map(|choice| choice[key].as_str().map(spell));
        Column::new(key, label, Kind::Text, texts)
    };
    let columns = [
        choices("role", "Read as", |role| capital(&role.replace('_', " "))),
        choices("column", "Column", str::to_owned),
        choices("why", "Why", capital),
    ];
    let caption = "If one of these is wrong, so are the figures above.";
    section.list(Listing::new("columns", "How the file was read", caption, columns));

    let steps = inspected.values("step");
    let kind = if wording.has_money() { Kind::Exact } else { Kind::Count };
    let columns = [
        Column::new(
            "step",
            "Step",
            Kind::Text,
            steps.iter().map(|step| step.as_str().map(capital)),
        ),
        inspected.column("rows", "Rows", Kind::Count),
        inspected.column(wording.utility(), wording.heading(), kind),
    ];
    let caption = "Every row is either analysed or set aside for a stated reason.";
    section.list(Listing::new(
        "reconciliation",
        "From the file's total to the report's",
        caption,
        columns,
    ));
    section.blocks.push(Block::Methods(std::mem::take(&mut inquiry.methods)));
    section
}
