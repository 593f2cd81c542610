//! The four stock classes, and who buys them.

use foldhash::HashMap;
use serde_json::{Value, json};

use crate::Result;
use crate::report::ask::{Answer, Inquiry, Level, number};
use crate::report::content::{Block, Card, Chart, Column, Kind, Listing, Section};
use crate::report::products::places;
use crate::report::wording::{capital, many, plural};
use crate::text::counted;

const TITLE: &str = "Stock classes";

/// The rows that each class has in the section's own table.
const ROWS_A_CLASS: usize = 250;

/// Each class's code, its name in the report, and what its products do.
const CLASSES: [[&str; 3]; 4] = [
    ["HUHF", "Mainstays", "sell often and earn much"],
    ["HULF", "Rare earners", "sell seldom but earn much"],
    ["LUHF", "Traffic builders", "sell often but earn little"],
    ["LULF", "Slow movers", "sell seldom and earn little"],
];

/// The name of each product's class, by its place.
pub(super) type ClassNames = HashMap<usize, Value>;

pub(super) fn section(
    inquiry: &mut Inquiry<'_>,
    level: &Level<'_>,
    list_customers: bool,
) -> Result<(Section, ClassNames)> {
    let mut section = Section::new("classes", TITLE);
    if !inquiry.wording.has_money() {
        section.aside("With a price column (--revenue or --unit-price), this section sorts products by how often they sell and how much they earn.");
        return Ok((section, ClassNames::default()));
    }
    let command = format!("classes --max-len 1 --top {}", level.items.len().max(1));
    let Some(classes) = section.accept(inquiry.ask(level, TITLE, &command)?) else {
        return Ok((section, ClassNames::default()));
    };
    let (wording, nouns) = (&inquiry.wording, plural(level.noun));
    let [count, utility] = ["min_count", "min_utility"].map(|key| number(classes.fact(key)));
    section.say(format!(
        "Two questions sort the {nouns} into four classes: is it in {} or more, and does it bring {} or more? Both lines are drawn from your data.",
        many(count, "basket"),
        wording.earned(utility)
    ));
    section.blocks.push(Block::Cards(cards(&classes, level.noun)));
    if !classes.is_empty() {
        let caption = format!(
            "One mark for each {}; crowded classes are thinned out. Both scales are squeezed at their high ends.",
            level.noun
        );
        let chart =
            Chart::new("classes", "products", "How often it sells, and how much it earns", caption);
        section.chart(Chart { marks: json!({"count": count, "utility": utility}), ..chart });
    }

    let (names, items) = (class_names(&classes), classes.products("items"));
    let mut listed = HashMap::<_, usize>::default();
    let best = (0..classes.len()).filter(|&row| {
        let rank = listed.entry(&names[row]).or_default();
        *rank += 1;
        *rank <= ROWS_A_CLASS
    });
    let best: Vec<_> = best.collect();
    let columns = [
        Column::new(
            "item",
            capital(level.noun),
            Kind::Product,
            items.iter().map(|set| set[0].clone()),
        ),
        Column::new("class", "Class", Kind::Text, names.iter().cloned()),
        classes.column("count", "Baskets", Kind::Count),
        classes.column("utility", wording.heading(), Kind::Amount),
    ];
    let caption = format!(
        "Search for a class by name. The table of all {nouns} gives the class of every one."
    );
    section
        .list(Listing::new("classes", "The best of each class", caption, columns).with_rows(&best));

    match (level.shop.customers.is_some(), list_customers) {
        (true, true) => customers(inquiry, level, &mut section)?,
        (true, false) => section.aside("This report names no customers, so that it can be forwarded. With --list-customers it lists the top customers of each class."),
        (false, _) => section.aside("With a customer column (--customer), the report can list the top customers of each class."),
    }
    Ok((section, items.iter().flat_map(places).zip(names).collect()))
}

fn class_names(answer: &Answer) -> Vec<Value> {
    let name = |code: &Value| CLASSES.iter().find(|class| code == class[0]).map(|class| class[1]);
    answer.values("class").iter().map(|code| name(code).into()).collect()
}

fn cards(classes: &Answer, noun: &str) -> Vec<Card> {
    let card = |facts: &Value| {
        let [_, name, deeds] = CLASSES.iter().find(|class| facts["class"] == class[0])?;
        let advice =
            CLASSES.iter().fold(facts["advice"].as_str()?.to_owned(), |advice, [code, name, _]| {
                advice.replace(
                    &format!("{code} customers"),
                    &format!("buyers of {}", name.to_lowercase()),
                )
            });
        Some(Card {
            title: format!("{name}: {}", counted(&facts["itemsets"], noun)),
            text: format!("They {deeds}. {}", advice.replace("high-utility", "high-earning")),
        })
    };
    classes.fact("classes").as_array().into_iter().flatten().filter_map(card).collect()
}

fn customers(inquiry: &mut Inquiry<'_>, level: &Level<'_>, section: &mut Section) -> Result<()> {
    let buyers = inquiry.ask(level, "Top customers", "customers --max-len 1 --top 400")?;
    let Some(buyers) = section.accept(buyers) else { return Ok(()) };
    let columns = [
        Column::new("class", "Class", Kind::Text, class_names(&buyers)),
        buyers.column("rank", "Rank", Kind::Count),
        buyers.column("customer", "Customer", Kind::Text),
        (buyers.column("itemsets", capital(&plural(level.noun)), Kind::Count))
            .meaning("how many different ones of this class they bought."),
        (buyers.column("utility", format!("Lifetime {}", inquiry.wording.utility()), Kind::Amount))
            .meaning("what all their baskets brought."),
    ];
    let caption = "This table names customers. Take care whom you forward it to.";
    section.list(Listing::new("customers", "The top customers of each class", caption, columns));
    Ok(())
}
