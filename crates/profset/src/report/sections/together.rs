//! What is bought together, and what is bought instead.

use serde_json::Value;

use crate::Result;
use crate::report::ask::{Answer, Inquiry, Level, Reply};
use crate::report::content::{Chart, Column, Kind, Listing, Section};
use crate::report::wording::{capital, many, percent, plural};
use crate::text::counted;

const TITLE: &str = "Bought together";

/// The matrix has this many categories on a side, at most.
const MATRIX_SIDE: usize = 16;

/// The sound rules of a level. There are enough to give most products a partner in the look-up.
pub(super) fn rules(inquiry: &mut Inquiry<'_>, level: &Level<'_>) -> Result<Reply> {
    inquiry.ask(level, &format!("{TITLE}: {}", plural(level.noun)), "rules --top 5000")
}

/// `moved` tells that `level` is that of categories, for want of a pattern among products.
pub(super) fn section(
    inquiry: &mut Inquiry<'_>,
    (level, rules, moved): (&Level<'_>, &Reply, bool),
    categories: Option<&Level<'_>>,
) -> Result<Section> {
    let mut section = Section::new("together", TITLE);
    let nouns = plural(level.noun);
    if moved {
        section.aside(
            "No two products share baskets more often than chance explains, so this section, the \
             bundles and the later purchases are about categories instead.",
        );
    }
    let rules = section.accept(rules.as_ref());
    if rules.is_some_and(Answer::is_empty) {
        let tried = if moved { "products or categories" } else { &nouns };
        let text = format!(
            "No {tried} are bought together more often than chance and basket size explain. A \
             longer period of receipts may show more."
        );
        section.say(&text);
        section.finding("The receipts give no ground for bundles", text);
    } else if let Some(rules) = rules {
        section.say(format!(
            "Large baskets hold a little of everything, so many {nouns} meet by accident. Every \
             link here passed a test: it is stronger than chance and basket size explain{}.",
            if level.shop.customers.is_some() {
                ", and is not the habit of one or two customers"
            } else {
                ""
            }
        ));
        let caption = format!(
            "Each group is a set of {nouns} that go together. Point at one for its figures."
        );
        section.chart(Chart::new("network", "rules", "The strongest links", caption));
        section.list(rule_listing(inquiry, rules));
        find_link(inquiry, rules, moved, &mut section);
    }
    match categories {
        Some(categories) => matrix(inquiry, categories, &mut section)?,
        None if level.noun == "category" => {}
        None => section.aside("With a category column (--category), this section also shows which categories go together."),
    }
    instead(inquiry, level, &mut section)?;
    Ok(section)
}

/// The column that compares a count with chance.
fn times_expected(answer: &Answer) -> Column {
    answer.column("adjusted_lift", "Times expected", Kind::Times).meaning(
        "how often they share a basket, against what chance would give among baskets of the same size. 1× is chance.",
    )
}

fn rule_listing(inquiry: &Inquiry<'_>, rules: &Answer) -> Listing {
    let wording = &inquiry.wording;
    let columns = [
        rules.column("antecedent", "Baskets with", Kind::Products),
        rules.column("consequent", "Often also hold", Kind::Products),
        rules.column("count", "Baskets", Kind::Count),
        (rules.column("confidence", "How often", Kind::Share))
            .meaning("the share of baskets with the first that also hold the second."),
        times_expected(rules),
        (rules.column("excess", "Extra baskets", Kind::Count))
            .meaning("how many more baskets hold them all than chance would give."),
        rules.column("customers", "Customers", Kind::Count).hidden(),
        rules.column("utility", wording.heading(), Kind::Amount).meaning(format!(
            "the {} of just these, in the baskets that hold them all. Rows overlap, so do not add them up.",
            wording.utility()
        )),
    ];
    Listing::new(
        "rules",
        "What goes with what",
        "Most extra baskets first, with near-repeats moved down.",
        columns,
    )
}

fn find_link(inquiry: &Inquiry<'_>, rules: &Answer, moved: bool, section: &mut Section) {
    let [first, second] =
        ["antecedent", "consequent"].map(|c| inquiry.products.named(&rules.products(c)[0]));
    let [count, confidence, times] =
        ["count", "confidence", "adjusted_lift"].map(|c| rules.numbers(c)[0]);
    let earned = rules.numbers("utility").first().map(|&utility| match utility < 0.0 {
        true => format!(
            " Sold together they lost {}, so do not discount both.",
            inquiry.wording.amount(-utility)
        ),
        false => format!(" Sold together they brought {}.", inquiry.wording.earned(utility)),
    });
    let level =
        if moved { " This is a link between categories; single products show none." } else { "" };
    section.finding(
        format!("Place {first} near {second}"),
        format!(
            "{} of baskets with {first} also hold {second}. That is {}, {times:.1} times what chance would give.{}{level}",
            capital(&percent(confidence)),
            many(count, "basket"),
            earned.unwrap_or_default()
        ),
    );
}

fn matrix(inquiry: &mut Inquiry<'_>, categories: &Level<'_>, section: &mut Section) -> Result<()> {
    let rows = &categories.for_sale[..categories.for_sale.len().min(MATRIX_SIDE)];
    let (all, counts) = (categories.items.products("item"), categories.items.numbers("count"));
    let shown: Vec<&Value> = rows.iter().map(|&row| &all[row]).collect();
    // Well below what chance gives the rarest two, and high enough to spare the work on all others.
    let rarest = rows.last().map_or(0.0, |&row| counts[row]);
    let baskets = categories.shop.baskets.len() as f64;
    // Two that are each in most baskets cannot help sharing the overlap.
    let least = (rarest * rarest / baskets / 8.0).max(2.0 * rarest - baskets).max(10.0) as u32;
    let command = format!("rules --min-count {least} --max-len 2 --sort adjusted_lift");
    let pairs = inquiry.ask(categories, "Category pairs", &command)?;
    let Some(pairs) = section.accept(pairs) else { return Ok(()) };

    let sides = ["antecedent", "consequent"].map(|side| pairs.products(side));
    let rank =
        |side: usize, row: usize| shown.iter().position(|&place| *place == sides[side][row][0]);
    let kept =
        (0..pairs.len()).filter(|&row| rank(0, row).zip(rank(1, row)).is_some_and(|(a, b)| a < b));
    let kept: Vec<_> = kept.collect();
    if kept.is_empty() {
        return Ok(());
    }
    let caption = format!(
        "The {} most-bought categories. 2.0 means twice as many shared baskets as chance would give; \
         figures near 1.0 mean no link. A dot stands for fewer than {}.",
        shown.len(),
        counted(least, "basket")
    );
    section.chart(Chart::new("matrix", "category-pairs", "Which categories go together", caption));
    let side = |key, label, side: usize| {
        Column::new(key, label, Kind::Product, sides[side].iter().map(|set| set[0].clone()))
    };
    let columns = [
        side("first", "Category", 0),
        side("second", "Other category", 1),
        pairs.column("count", "Baskets", Kind::Count),
        times_expected(&pairs),
    ];
    let caption = "The figures of the grid, strongest first. These are not tested for chance.";
    section.list(
        Listing::new("category-pairs", "Category pairs", caption, columns)
            .with_rows(&kept)
            .folded(),
    );
    Ok(())
}

fn instead(inquiry: &mut Inquiry<'_>, level: &Level<'_>, section: &mut Section) -> Result<()> {
    let pairs = inquiry.ask(level, "Bought instead", "rules --instead --top 500")?;
    let Some(pairs) = section.accept(pairs) else { return Ok(()) };
    if pairs.is_empty() {
        section.aside(format!("No two {} clearly avoid each other's baskets.", plural(level.noun)));
    }
    let (counts, excesses) = (pairs.numbers("count"), pairs.numbers("excess"));
    let expected = counts.iter().zip(excesses).map(|(count, excess)| count - excess);
    let columns = [
        pairs.column("antecedent", "Baskets with", Kind::Products),
        pairs.column("consequent", "Seldom hold", Kind::Products),
        pairs.column("count", "Baskets with both", Kind::Count),
        Column::new("expected", "Expected", Kind::Count, expected)
            .meaning("the baskets that would hold both if they had nothing to do with each other."),
    ];
    let caption = "Pairs that clearly avoid each other. They may be substitutes, or belong to different seasons or customers.";
    section.list(Listing::new("instead", "Bought instead", caption, columns));
    Ok(())
}
