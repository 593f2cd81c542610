//! One module for each question that profset answers. Its options struct is the one definition
//! that the library, the command line and Python share.

pub mod bundles;
pub mod classes;
pub mod compare;
pub mod curve;
pub mod customers;
pub mod inspect;
pub mod items;
pub mod itemsets;
pub mod options;
pub mod recommend;
pub mod rules;
pub mod select;
pub mod sequences;
pub mod utility;

pub(crate) mod listing;
mod refusal;

use std::path::Path;

use crate::write::{Destination, Format, MemoryWriter, Writer};
use crate::{Control, Result, Rows, Shop, Summary, Table};

/// What a shop keeps from one question for the next.
#[derive(Debug, Default)]
pub(crate) struct Learnt {
    offers: recommend::Cache,
    fitted: select::LastFitted,
}

/// A question about a shop. Ask it with [`Shop::run`] or [`Shop::write`].
pub trait Analysis: Sync {
    /// Puts the answer's rows into `rows`, and returns its summary.
    #[doc(hidden)]
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary>;

    /// Fails if the options are wrong whatever the data is, which spares reading it.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// The files that the options name.
    #[doc(hidden)]
    fn files(&self) -> Vec<&Path> {
        Vec::new()
    }
}

/// Any analysis, by the name of its command.
#[derive(Clone, Debug, clap::Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is one for each run")]
pub enum Request {
    /// Show how the input was read, and reconcile its total
    Inspect(inspect::InspectOptions),
    /// What each product earns, alone and with its baskets
    Items(items::ItemsOptions),
    /// What is bought together
    Itemsets(itemsets::ItemsetsOptions),
    /// What leads to what
    Rules(rules::RulesOptions),
    /// Which combinations earn most
    Utility(utility::UtilityOptions),
    /// What should be offered with what
    Bundles(bundles::BundlesOptions),
    /// What is worth stocking deeply
    Classes(classes::ClassesOptions),
    /// Who buys each stock class
    Customers(customers::CustomersOptions),
    /// Which products go in the leaflet, the display or the range
    Select(select::SelectOptions),
    /// How many products to carry
    Curve(curve::CurveOptions),
    /// What is bought later
    Sequences(sequences::SequencesOptions),
    /// What to offer next, for a cart or a customer
    Recommend(recommend::RecommendOptions),
    /// What differs between stores, segments or periods, and whether a promotion paid
    Compare(compare::CompareOptions),
}

impl Analysis for Request {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        self.options().run(shop, rows, control)
    }

    fn check(&self) -> Result<()> {
        self.options().check()
    }

    fn files(&self) -> Vec<&Path> {
        self.options().files()
    }
}

impl Request {
    fn options(&self) -> &dyn Analysis {
        match self {
            Self::Inspect(options) => options,
            Self::Items(options) => options,
            Self::Itemsets(options) => options,
            Self::Rules(options) => options,
            Self::Utility(options) => options,
            Self::Bundles(options) => options,
            Self::Classes(options) => options,
            Self::Customers(options) => options,
            Self::Select(options) => options,
            Self::Curve(options) => options,
            Self::Sequences(options) => options,
            Self::Recommend(options) => options,
            Self::Compare(options) => options,
        }
    }
}

impl Shop {
    /// Answers in memory.
    pub fn run(&self, analysis: &dyn Analysis, control: &Control) -> Result<Table> {
        let mut writer = MemoryWriter::new(control);
        let summary = self.answer(analysis, &mut writer, control)?;
        Ok(Table::new(writer.into_batches()?, summary).made_from(self.files(&analysis.files())))
    }

    /// Answers into a file or standard output, holding few rows at a time. A file that the shop or
    /// the analysis reads is refused.
    pub fn write(
        &self,
        analysis: &dyn Analysis,
        format: Format,
        to: &mut Destination,
        control: &Control,
    ) -> Result<Summary> {
        to.spare(&self.files(&analysis.files()))?;
        let mut writer = format.writer(to);
        let summary = self.answer(analysis, &mut *writer, control)?;
        writer.finish(&summary)?;
        Ok(summary)
    }

    fn answer(
        &self,
        analysis: &dyn Analysis,
        writer: &mut dyn Writer,
        control: &Control,
    ) -> Result<Summary> {
        analysis.check()?;
        let mut rows = Rows::new(writer, control);
        let mut summary = analysis.run(self, &mut rows, control)?;
        summary.set("result_rows", rows.count());
        Ok(summary)
    }
}
