//! The short lists: sound rules, and what is bought instead.

use profset_core::chance::ERROR_RATE;
use profset_core::rules::{self, JudgedRule, RuleQuery, ShortList};

use super::batches::Layout;
use crate::analysis::options::RowOptions;
use crate::text::counted;
use crate::{Control, Result, Rows, Summary};

pub(super) struct List<'a> {
    pub layout: &'a Layout<'a>,
    pub options: &'a RowOptions,
    pub control: &'a Control,
}

impl List<'_> {
    pub(super) fn sound(
        &self,
        query: RuleQuery,
        rows: &mut Rows<'_>,
        summary: &mut Summary,
    ) -> Result<()> {
        let query = self.without_fees(query, summary);
        // Another order than by excess needs every sound rule.
        let len = self.options.sort.is_none().then(|| self.options.short_list_len());
        let ShortList { rules, pair_min_count, longer_min_count, max_len } =
            rules::short_list(self.layout.chance, &query, len, self.control)?;
        self.put(&rules, true, rows)?;
        summary.set("min_count", pair_min_count.or(longer_min_count));
        summary.set("min_count_longer", longer_min_count).set("max_len", max_len);
        summary
            .set("max_consequent", query.max_consequent)
            .set("top", self.options.short_list_len());
        summary.set("error_rate", ERROR_RATE);

        let searched = [
            pair_min_count.map(|count| format!("pairs in {} or more", counted(count, "basket"))),
            longer_min_count.map(|count| {
                format!("rules of up to {max_len} items in {} or more", counted(count, "basket"))
            }),
        ];
        let searched = searched.into_iter().flatten().collect::<Vec<_>>().join(", and ");
        if rules.is_empty() {
            let at_categories = match self.layout.shop.catalog.categories {
                Some(_) => "Try --level category, where the counts are higher; --min-count",
                None => "Broader items, such as categories, have higher counts; --min-count",
            };
            summary.note(format!(
                "No rule is sound: nothing that meets the options is bought together more often \
                 than chance and basket size explain. {at_categories} lists the plain rules."
            ));
        } else {
            let order =
                self.options.sort.as_deref().unwrap_or("baskets above expectation (excess)");
            summary.note(format!(
                "Sound rules by {order}, one for each itemset, from {searched}. \
                 --min-count lists every plain rule."
            ));
        }
        Ok(())
    }

    pub(super) fn instead(
        &self,
        query: RuleQuery,
        is_short: bool,
        rows: &mut Rows<'_>,
        summary: &mut Summary,
    ) -> Result<()> {
        let query = if is_short { self.without_fees(query, summary) } else { query };
        let mut rules = rules::bought_instead(self.layout.chance, &query, self.control)?;
        rules.retain(|_| query.itemsets.min_len <= 2);
        self.put(&rules, is_short, rows)?;
        summary.set("error_rate", ERROR_RATE).set("pairs_found", rules.len());
        summary.note(match rules.len() {
            0 => "No pair that meets the options shares significantly fewer baskets than chance would give it.".to_owned(),
            found => format!(
                "{} significantly below expectation, by baskets missing. They may be substitutes, \
                 or belong to different seasons, stores or customers.",
                counted(found, "pair")
            ),
        });
        Ok(())
    }

    fn without_fees(&self, mut query: RuleQuery, summary: &mut Summary) -> RuleQuery {
        let catalog = &self.layout.shop.catalog;
        query.itemsets.without = self.layout.shop.fees_apart_from(&query.named_items());
        summary.note(catalog.fees_note(&query.itemsets.without));
        query
    }

    fn put(&self, rules: &[JudgedRule], is_short: bool, rows: &mut Rows<'_>) -> Result<()> {
        let top = self.options.top.or(is_short.then(|| self.options.short_list_len() as u32));
        let needed =
            top.filter(|_| self.options.sort.is_none()).map_or(usize::MAX, |top| top as usize);
        let batch = self.layout.batch(&rules[..needed.min(rules.len())], self.control)?;
        rows.put(batch, &RowOptions { top, ..self.options.clone() })
    }
}
