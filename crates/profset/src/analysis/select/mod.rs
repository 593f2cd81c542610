//! Which products go in the leaflet, the display or the range.

mod clash;
mod holdout;
mod limits;
mod limits_file;
mod model;
mod products;
mod result;
mod rules;

use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::time::Instant;

use profset_core::assortment::{self, Budget, Limits, Model, Outcome, Selection};
use serde_json::json;

pub use limits::LimitOptions;
pub use model::{AllocationKind, ModelOptions, SearchOptions};
pub(super) use model::{Fitted, LastFitted, money};
pub(super) use products::handling_costs;
pub(super) use rules::needs_categories;

use super::options::RowOptions;
use crate::table::cell_text;
use crate::write::Destination;
use crate::{Analysis, Control, Error, Result, Rows, Share, Shop, Summary, printable};
use holdout::Holdout;
use rules::Rules;

/// The options of `select`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "With no limit, it picks one product from each category, or 50 products \
    where there are no categories.\n\nExample:\n  profset select receipts.csv --size 20")]
pub struct SelectOptions {
    /// What the pick must respect.
    #[command(flatten)]
    pub limits: LimitOptions,

    /// How utility is credited to sets.
    #[command(flatten)]
    pub model: ModelOptions,

    /// Check the method on this last share of the baskets; 0 turns that off [default: 25%]
    #[arg(long, value_name = "SHARE")]
    pub holdout: Option<Share>,

    /// When the search stops.
    #[command(flatten)]
    pub search: SearchOptions,

    /// Also write the model to this .lp file, for any mixed-integer solver
    #[arg(long, value_name = "FILE")]
    pub export: Option<PathBuf>,

    /// Add the seconds that each stage took to the summary
    #[arg(long)]
    pub timings: bool,

    /// Which rows to give.
    #[command(flatten)]
    pub rows: RowOptions,
}

impl Analysis for SelectOptions {
    fn run(&self, shop: &Shop, rows: &mut Rows<'_>, control: &Control) -> Result<Summary> {
        let budget = self.search.budget()?;
        let mut export = self.export.as_deref().map(open_export).transpose()?;
        let inputs = shop.files(self.limits.limits.as_deref().as_slice());
        export.iter().try_for_each(|to| to.spare(&inputs))?;
        let rules = Rules::new(&self.limits, shop, control)?;
        let limits = rules.limits();
        clash::refuse(&rules, control)?;
        let costs =
            handling_costs(self.limits.handling_cost.as_deref(), shop, &limits.allowed(), control)?;
        let cutoff = holdout::cutoff(shop, self.holdout, control)?;

        let fitted = Fitted::new(&self.model, shop, &rules.left_out, costs, control)?;
        let holdout = cutoff.map(|cutoff| Holdout::new(shop, cutoff, &fitted, control));
        let holdout = holdout.transpose()?;
        control.begin("selecting", 0);
        let (start, budget) = (Instant::now(), budget());
        let (earlier, selection) = rayon::join(
            || holdout.as_ref().map(|h| best(&h.fitted.model, &limits, budget.part(0.3), control)),
            || best(&fitted.model, &limits, budget, control),
        );
        let (selection, searching) = (selection?, start.elapsed());

        let mut summary = result::put(shop, &fitted.model, &limits, &selection, rows, &self.rows)?;
        result::describe_windfalls(shop, &selection, &mut summary, control)?;
        match holdout.zip(earlier) {
            Some((holdout, earlier)) => holdout.describe(&earlier?, &mut summary, control)?,
            None => holdout::describe_absence(shop, self.holdout, &mut summary),
        }
        rules.describe(&mut summary);
        fitted.describe(shop, &mut summary);
        if self.timings {
            let [mining, allocation, search] =
                [fitted.took[0], fitted.took[1], searching].map(|time| time.as_secs_f64());
            summary.set(
                "seconds",
                json!({"mining": mining, "allocation": allocation, "search": search}),
            );
        }
        if let Some(to) = &mut export {
            let label = |item| printable(&cell_text(&shop.catalog.ids, item as usize)).into_owned();
            let written =
                assortment::write_lp(&fitted.model, &limits, label, BufWriter::new(&mut *to));
            written.map_err(|error| to.failure(error))?;
        }
        export.map_or(Ok(()), Destination::commit)?;
        Ok(summary)
    }

    fn files(&self) -> Vec<&Path> {
        self.limits.limits.iter().chain(&self.export).map(PathBuf::as_path).collect()
    }
}

fn open_export(path: &Path) -> Result<Destination> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lp")) {
        return Err(Error::Usage(
            "--export writes the LP format; give it a name like model.lp".into(),
        ));
    }
    Destination::file(path)
}

fn best(model: &Model, limits: &Limits, budget: Budget, control: &Control) -> Result<Selection> {
    let cause = match assortment::select(model, limits, budget, control)? {
        Outcome::Found(selection) => return Ok(selection),
        Outcome::Impossible => "no pick meets all the limits at once; loosen one",
        Outcome::Unknown => {
            "found no pick within the limits in time; loosen one, or raise --time-limit"
        }
    };
    Err(Error::Input(cause.into()))
}
