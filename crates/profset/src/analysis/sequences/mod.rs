//! What is bought later.

mod batches;
mod due;
mod lists;
mod span;

use clap::ValueEnum;
use profset_core::sequences::{Histories, Query, Timing};

pub(crate) use due::date_text;
pub use span::Span;

use super::options::{Frequency, RowOptions, Shape, need_customers, wanted_measures};
use super::refusal::with_count_from;
use crate::text::{counted, thousands};
use crate::{Analysis, Control, Error, Result, Rows, Shop, Summary};
use batches::Layout;
pub(crate) use batches::Listed;

/// Which frequent sequences to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum SequenceKind {
    /// Every one
    All,
    /// Those to which no item can be added without losing a customer
    Closed,
}

/// A further column of `sequences`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, serde::Serialize, serde::Deserialize)]
pub enum SequenceMeasure {
    /// The number of items
    Length,
    /// Of the customers who took the steps before the last, the share who took the last too
    Confidence,
    /// Confidence over the share of all customers who bought the last step
    Lift,
    /// The median days from the step before to the last
    #[value(name = "median_days", alias = "median-days")]
    MedianDays,
}

/// The options of `sequences`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Counts and shares are of customers here, not of baskets.\n\n\
                        Example:\n  profset sequences receipts.csv --max-gap 30d")]
pub struct SequencesOptions {
    /// How many customers must hold a sequence. Without a threshold, the result is a short list.
    #[command(flatten)]
    pub frequency: Frequency,

    /// The least time from one step to the next, such as 1d
    #[arg(long, value_name = "DURATION")]
    pub min_gap: Option<Span>,

    /// The most time from one step to the next, such as 30d
    #[arg(long, value_name = "DURATION")]
    pub max_gap: Option<Span>,

    /// The most time from the first step to the last, such as 12w
    #[arg(long, value_name = "DURATION")]
    pub window: Option<Span>,

    /// Which sequences to keep [default: all]
    #[arg(long)]
    pub kind: Option<SequenceKind>,

    /// List the customers who are due for the last step, with the date
    #[arg(long)]
    pub due: bool,

    /// Which items a sequence holds, over all its steps.
    #[command(flatten)]
    pub shape: Shape,

    /// Further columns
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub measures: Vec<SequenceMeasure>,

    /// Which rows to give.
    #[command(flatten)]
    pub rows: RowOptions,
}

impl Analysis for SequencesOptions {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        need_customers(shop, "sequences")?;
        if shop.baskets.times().is_none() || (self.due && !shop.dated) {
            let purpose = if self.due { "--due" } else { "sequences" };
            return Err(Error::Input(format!(
                "{purpose} needs a date column; name it with --time"
            )));
        }
        let timing = self.timing(shop)?;
        let (min_len, max_len) = self.shape.lengths(1)?;
        let containing = self.shape.required(shop)?;
        let has_threshold = self.frequency.min_count(0).is_some();
        let fees = if has_threshold { Vec::new() } else { shop.fees_apart_from(&containing) };
        let histories = Histories::new(&shop.baskets, &fees, control)?;
        let customers = histories.customer_count();
        let min_count = self.frequency.min_count(customers).max(self.frequency.min_customers);
        let closed = self.kind == Some(SequenceKind::Closed);
        let query = Query {
            closed,
            min_count: min_count.unwrap_or(1),
            min_len,
            max_len,
            containing,
            timing,
        };
        // Follow-ups are pairs from a shop, so a request for anything else gets the commonest.
        let lists_follow_ups = !has_threshold
            && (min_len..=max_len).contains(&2)
            && self.kind.is_none()
            && (shop.dated || self.rows.top.is_none());
        let measures = self.columns(lists_follow_ups || self.due);
        let layout =
            Layout { shop, histories: &histories, without: &fees, timing, customers, measures };

        let mut summary = self.summary(&layout, &query);
        summary.note(shop.catalog.fees_note(&fees));
        let by_count = self.rows.ranks_by_count();
        if self.due {
            due::list(&layout, (&query, has_threshold), &self.rows, rows, &mut summary, control)?;
        } else if lists_follow_ups {
            lists::short_list(&layout, &query, &self.rows, rows, &mut summary, control)?;
        } else if has_threshold && (self.rows.top.is_none() || !by_count) {
            layout.stream(&query, &self.rows, rows, control).map_err(|error| {
                with_count_from(error, &self.rows, |rows| {
                    lists::count_for(&layout, &query, rows, control)
                })
            })?;
        } else if by_count {
            let reached = lists::commonest(&layout, &query, &self.rows, rows, control)?;
            if !has_threshold {
                summary.set("min_count", reached).set("top", self.rows.short_list_len());
                summary.note(format!(
                    "The {} commonest sequences. --min-count lists all that reach a count.",
                    rows.count()
                ));
            }
        } else {
            return Err(Error::Usage("this --sort needs --min-count or --min-support".into()));
        }
        if rows.count() == 0 && !lists_follow_ups && !self.due {
            summary.note(format!(
                "No sequence that meets the options has {} or more. The commonest item has {}.",
                counted(query.min_count, "customer"),
                thousands(histories.highest_count()),
            ));
        }
        Ok(summary)
    }
}

impl SequencesOptions {
    fn timing(&self, shop: &Shop) -> Result<Timing> {
        let length = |span: Option<Span>, option, usual| {
            span.map_or(Ok(usual), |span| span.length(option, shop.dated))
        };
        let timing = Timing {
            min_gap: length(self.min_gap, "--min-gap", Timing::ANY.min_gap)?,
            max_gap: length(self.max_gap, "--max-gap", Timing::ANY.max_gap)?,
            window: length(self.window, "--window", Timing::ANY.window)?,
        };
        if timing.min_gap > timing.max_gap.min(timing.window) {
            return Err(Error::Usage("--min-gap must not pass --max-gap or --window".into()));
        }
        Ok(timing)
    }

    /// The measures that are asked for or sorted by, and if `describes`, those of the last step.
    fn columns(&self, describes: bool) -> Vec<SequenceMeasure> {
        let of_last_step = SequenceMeasure::value_variants().iter().copied();
        let of_last_step = of_last_step.filter(|&it| describes && it != SequenceMeasure::Length);
        let asked: Vec<_> = self.measures.iter().copied().chain(of_last_step).collect();
        wanted_measures(&asked, self.rows.sort.as_deref())
    }

    fn summary(&self, layout: &Layout<'_>, query: &Query) -> Summary {
        let mut summary = Summary::default();
        let (unlinked, returning) =
            (layout.histories.unlinked_count(), layout.histories.returning_count());
        summary.set("customers", layout.customers).set("returning_customers", returning);
        summary.set("baskets_left_out", unlinked);
        summary.set("kind", if query.closed { "closed" } else { "all" });
        summary.set("min_count", query.min_count).set("min_len", query.min_len);
        summary.set("max_len", self.shape.max_len);
        let spans = [("min_gap", self.min_gap), ("max_gap", self.max_gap), ("window", self.window)];
        for (name, span) in spans {
            summary.set(name, span.map(|span| span.to_string()));
        }
        summary.note((unlinked > 0).then(|| {
            format!(
                "In no sequence, for want of a customer or a time: {}.",
                counted(unlinked, "basket")
            )
        }));
        summary.note((returning == 0).then(|| "No customer came more than once.".to_owned()));
        summary
    }
}
