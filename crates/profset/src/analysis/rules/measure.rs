//! The columns that describe a rule.

use clap::ValueEnum;
use profset_core::chance::{poisson_above, poisson_below};
use profset_core::rules::Cells;

use crate::Money;
use crate::read::word;
use crate::table::columns::{self, Column};

/// A column of `rules`. A is the antecedent and C the consequent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, serde::Serialize, serde::Deserialize)]
#[value(rename_all = "snake_case")]
pub enum Measure {
    /// Baskets with A and C
    Count,
    /// P(A and C)
    Support,
    /// P(C | A)
    Confidence,
    /// P(C | A) / P(C)
    Lift,
    /// Baskets with A and C that chance would give, among baskets of like size
    Expected,
    /// count / expected
    AdjustedLift,
    /// count − expected
    Excess,
    /// The Poisson tail from count away from expected, not corrected for other tests
    AdjustedPValue,
    /// P(C | not A)
    ConfidenceWithout,
    /// P(A)
    AntecedentSupport,
    /// P(C)
    ConsequentSupport,
    /// P(A and C) − P(A) P(C)
    Leverage,
    /// P(not C) / P(not C | A)
    Conviction,
    /// P(A and C) / P(A or C)
    Jaccard,
    /// The geometric mean of the confidence in both directions
    Cosine,
    /// The mean of the confidence in both directions
    Kulczynski,
    /// Leverage scaled to run from −1 to 1
    Zhang,
    /// (P(C | A) − P(C)) / P(not C)
    Certainty,
    /// The odds of C with A over its odds without
    OddsRatio,
    /// The information that A gives about C, in bits
    JMeasure,
    /// The chance that unrelated sides would have more counter-examples
    #[value(alias = "intensity", alias = "intensity_of_implication")]
    ImplicationIntensity,
    /// Pearson's statistic
    ChiSquared,
    /// Fisher's one-sided p-value
    #[value(alias = "fisher")]
    PValue,
    /// Baskets with A but not C
    AntecedentOnly,
    /// Baskets with C but not A
    ConsequentOnly,
    /// Baskets with neither A nor C
    Neither,
    /// Different customers who bought A and C together
    Customers,
    /// What A and C earn in the baskets with both
    Utility,
    /// The share of that utility which is above expectation
    ExcessUtility,
    /// The 2 × 2 table: count, antecedent_only, consequent_only and neither
    Cells,
    /// Every measure that the data allows
    All,
}

/// What the measures of a batch of rules are made from. The last three are filled where needed.
#[derive(Default)]
pub(super) struct Facts {
    pub cells: Vec<Cells>,
    pub expected: Vec<f64>,
    pub customers: Vec<u32>,
    pub utilities: Vec<Money>,
}

impl Measure {
    /// The usual columns, then those asked for, once each.
    pub(super) fn columns(asked: impl IntoIterator<Item = Self>, has_customers: bool) -> Vec<Self> {
        let mut columns = vec![Self::Count, Self::Support, Self::Confidence, Self::Lift];
        for measure in asked {
            let every = Self::value_variants().iter().copied();
            let meant = every.filter(|&one| match measure {
                _ if matches!(one, Self::Cells | Self::All) => false,
                Self::Cells => {
                    matches!(one, Self::AntecedentOnly | Self::ConsequentOnly | Self::Neither)
                }
                Self::All => one != Self::Customers || has_customers,
                _ => one == measure,
            });
            let new: Vec<_> = meant.filter(|one| !columns.contains(one)).collect();
            columns.extend(new);
        }
        columns
    }

    pub(super) fn needs_expected(self) -> bool {
        use Measure::*;
        matches!(self, Expected | AdjustedLift | Excess | AdjustedPValue | ExcessUtility)
    }

    pub(super) fn needs_utility(self) -> bool {
        matches!(self, Self::Utility | Self::ExcessUtility)
    }

    pub(super) fn column(self, facts: &Facts) -> Column {
        let name = &word(self);
        let cells = facts.cells.iter().copied();
        // A macro, so that each formula is compiled into a loop of its own.
        macro_rules! of_cells {
            ($kind:ident, $formula:expr) => {
                columns::$kind(name, cells.map($formula))
            };
        }
        let of_expected = |formula: fn(u32, f64) -> f64| {
            let rules = facts.cells.iter().zip(&facts.expected);
            columns::measures(name, rules.map(|(cells, &expected)| formula(cells.both, expected)))
        };
        let share = |part: u32, cells: Cells| f64::from(part) / f64::from(cells.baskets);
        match self {
            Self::Count | Self::Cells | Self::All => of_cells!(counts, |cells| cells.both),
            Self::Support => of_cells!(measures, Cells::support),
            Self::Confidence => of_cells!(measures, Cells::confidence),
            Self::Lift => of_cells!(measures, Cells::lift),
            Self::Expected => of_expected(|_, expected| expected),
            Self::AdjustedLift => of_expected(|count, expected| f64::from(count) / expected),
            Self::Excess => of_expected(|count, expected| f64::from(count) - expected),
            Self::AdjustedPValue => {
                of_expected(|count, expected| match f64::from(count) < expected {
                    true => poisson_below(count, expected),
                    false => poisson_above(count, expected),
                })
            }
            Self::ConfidenceWithout => of_cells!(measures, Cells::confidence_without),
            Self::AntecedentSupport => of_cells!(measures, |cells| share(cells.antecedent, cells)),
            Self::ConsequentSupport => of_cells!(measures, |cells| share(cells.consequent, cells)),
            Self::Leverage => of_cells!(measures, Cells::leverage),
            Self::Conviction => of_cells!(measures, Cells::conviction),
            Self::Jaccard => of_cells!(measures, Cells::jaccard),
            Self::Cosine => of_cells!(measures, Cells::cosine),
            Self::Kulczynski => of_cells!(measures, Cells::kulczynski),
            Self::Zhang => of_cells!(measures, Cells::zhang),
            Self::Certainty => of_cells!(measures, Cells::certainty),
            Self::OddsRatio => of_cells!(measures, Cells::odds_ratio),
            Self::JMeasure => of_cells!(measures, Cells::j_measure),
            Self::ImplicationIntensity => of_cells!(measures, Cells::implication_intensity),
            Self::ChiSquared => of_cells!(measures, Cells::chi_squared),
            Self::PValue => of_cells!(measures, Cells::p_value),
            Self::AntecedentOnly => of_cells!(counts, Cells::antecedent_only),
            Self::ConsequentOnly => of_cells!(counts, Cells::consequent_only),
            Self::Neither => of_cells!(counts, Cells::neither),
            Self::Customers => columns::counts(name, facts.customers.iter().copied()),
            Self::Utility => columns::amounts(name, facts.utilities.iter().copied()),
            Self::ExcessUtility => {
                let rules = cells.zip(&facts.expected).zip(&facts.utilities);
                let above = |((cells, expected), utility): ((Cells, &f64), &Money)| {
                    utility.to_f64() * (1.0 - expected / f64::from(cells.both))
                };
                columns::measures(name, rules.map(above))
            }
        }
    }
}
