//! What to offer with what, and which combinations earn most.

use crate::Result;
use crate::report::ask::{Answer, Inquiry, Level};
use crate::report::content::{Kind, Listing, Section};
use crate::report::products::places;
use crate::report::wording::{Wording, many, plural};

const TITLE: &str = "Bundles";

/// `rules` are the sound rules of `level`.
pub(super) fn section(
    inquiry: &mut Inquiry<'_>,
    level: &Level<'_>,
    rules: Option<&Answer>,
) -> Result<Section> {
    let mut section = Section::new("bundles", TITLE);
    if !inquiry.wording.has_money() {
        section.aside("With a price column (--revenue or --unit-price), this section shows which combinations earn most.");
        return Ok(section);
    }
    let nouns = plural(level.noun);
    let earned = format!(
        "the {} of just these {nouns}, in the baskets that hold them all. Rows overlap, so do not add them up.",
        inquiry.wording.utility()
    );
    if let Some(bundles) = section.accept(inquiry.ask(level, TITLE, "bundles --top 500")?) {
        list_bundles(&inquiry.wording, &bundles, &earned, &mut section);
        find_bundle(inquiry, &bundles, rules, &mut section);
    }
    let title = "Top-earning combinations";
    if let Some(combinations) = section.accept(inquiry.ask(level, title, "utility")?) {
        let columns = [
            combinations.column("items", "Combination", Kind::Products),
            combinations.column("count", "Baskets", Kind::Count),
            combinations.column("utility", inquiry.wording.heading(), Kind::Amount).meaning(earned),
        ];
        let caption =
            format!("Chance or not: popular {nouns} often meet, and earn much when they do.");
        section.list(Listing::new("combinations", title, caption, columns));
    }
    Ok(section)
}

fn list_bundles(wording: &Wording, bundles: &Answer, earned: &str, section: &mut Section) {
    let utility = wording.utility();
    section.say(match bundles.is_empty() {
        true => {
            "No combination both sells together beyond chance and earns more than its parts.".into()
        }
        false => format!(
            "Start from what the customer already wants, and offer what adds most {utility}. Each \
             bundle here sells together more often than chance explains."
        ),
    });
    let columns = [
        bundles.column("base", "To buyers of", Kind::Products),
        bundles.column("addition", "Offer", Kind::Products),
        bundles.column("count", "Baskets", Kind::Count),
        bundles.column("utility", wording.heading(), Kind::Amount).meaning(earned),
        (bundles.column("excess_utility", format!("Extra {utility}"), Kind::Amount)).meaning(
            "the part of that which comes from their meeting more often than chance would have it.",
        ),
        (bundles.column("weight", "Overlap", Kind::Share))
            .meaning("of the baskets with either side, the share that hold both."),
        bundles.column("score", "Bundle score", Kind::Share).hidden(),
    ];
    let caption = format!("Most extra {utility} first.");
    section.list(Listing::new("bundles", "What to offer with what", caption, columns));
}

/// Tells of the best bundle that the finding on the strongest link has not told of.
fn find_bundle(
    inquiry: &Inquiry<'_>,
    bundles: &Answer,
    rules: Option<&Answer>,
    section: &mut Section,
) {
    let Inquiry { wording, products, .. } = inquiry;
    let strongest =
        ["antecedent", "consequent"].map(|side| rules?.products(side).first().map(places));
    let told: Vec<_> = strongest.into_iter().flatten().flatten().collect();
    let sides = ["base", "addition"].map(|side| bundles.products(side));
    let is_new = |&row: &usize| {
        sides.iter().flat_map(|side| places(&side[row])).all(|place| !told.contains(&place))
    };
    let Some(row) = (0..bundles.len()).find(is_new) else { return };
    let [base, addition] = sides.map(|side| products.named(&side[row]));
    let [count, utility, excess] =
        ["count", "utility", "excess_utility"].map(|c| bundles.numbers(c)[row]);
    section.finding(
        format!("Bundle {addition} with {base}"),
        format!(
            "They were bought together in {} and brought {}, which is {} more than if they met only by chance.",
            many(count, "basket"),
            wording.earned(utility),
            wording.amount(excess)
        ),
    );
}
