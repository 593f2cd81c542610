//! The limits that a user puts on a pick.

use std::path::PathBuf;

use crate::Money;

/// What a pick must respect, and what carrying a product costs.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct LimitOptions {
    /// Pick exactly this many products
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    pub size: Option<u32>,

    /// Pick at most this many products
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_size: Option<u32>,

    /// Pick this many from each category, or all that it has
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub per_category: Option<u32>,

    /// Pick at least this many from each category, or all that it has
    #[arg(long, value_name = "N")]
    pub min_per_category: Option<u32>,

    /// Pick at most this many from each category
    #[arg(long, value_name = "N")]
    pub max_per_category: Option<u32>,

    /// A table of category, min and max, which overrides the three options above for those listed
    #[arg(long, value_name = "FILE")]
    pub limits: Option<PathBuf>,

    /// Pick from at least this many categories
    #[arg(long, value_name = "N")]
    pub min_categories: Option<u32>,

    /// Pick from at most this many categories
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_categories: Option<u32>,

    /// Always pick this product, by id or name; repeat it for several
    #[arg(long, value_name = "ITEM")]
    pub include: Vec<String>,

    /// Never pick this product; repeat it for several
    #[arg(long, value_name = "ITEM")]
    pub exclude: Vec<String>,

    /// What carrying one product costs over the period of the data: an amount, or a column
    #[arg(long, value_name = "AMOUNT|COL")]
    pub handling_cost: Option<String>,

    /// The column with the shelf space that each product takes
    #[arg(long, value_name = "COL", requires = "max_space")]
    pub space: Option<String>,

    /// The shelf space that the pick must fit
    #[arg(long, value_name = "X", requires = "space")]
    pub max_space: Option<Money>,
}

impl LimitOptions {
    /// The options that are set, as words of a command line.
    pub(crate) fn command_words(&self) -> Vec<String> {
        fn words(name: &str, values: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
            values.into_iter().map(|value| format!("--{name}={}", value.to_string())).collect()
        }
        let Self {
            size,
            max_size,
            per_category,
            min_per_category,
            max_per_category,
            limits,
            min_categories,
            max_categories,
            include,
            exclude,
            handling_cost,
            space,
            max_space,
        } = self;
        [
            words("size", size),
            words("max-size", max_size),
            words("per-category", per_category),
            words("min-per-category", min_per_category),
            words("max-per-category", max_per_category),
            words("limits", limits.iter().map(|path| path.display())),
            words("min-categories", min_categories),
            words("max-categories", max_categories),
            words("include", include),
            words("exclude", exclude),
            words("handling-cost", handling_cost),
            words("space", space),
            words("max-space", max_space),
        ]
        .concat()
    }
}
