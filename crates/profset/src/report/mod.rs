//! Every analysis on one page. `sections/` runs the analyses and words their answers into a
//! [`content::Report`], which `html` or `workbook` writes. Nothing here mines.

mod ask;
mod content;
mod html;
mod products;
mod sections;
mod wording;
mod workbook;

use std::path::Path;

use crate::analysis::select::LimitOptions;
use crate::text::counted;
use crate::write::Destination;
use crate::{Control, Error, Result, Shop, Summary};

/// The options of `report`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Examples:\n  profset report receipts.csv -o report.html\n  \
    profset report receipts.csv --size 20 --currency £ -o report.xlsx")]
pub struct ReportOptions {
    /// The heading of the report [default: What the receipts show]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,

    /// Put this sign before amounts of money, such as £ or "CHF "
    #[arg(long, value_name = "SIGN")]
    pub currency: Option<String>,

    /// List the top customers of each stock class by id; without this, the report names nobody
    #[arg(long)]
    pub list_customers: bool,

    /// The limits of the selection, as for `select`.
    #[command(flatten, next_help_heading = "Selection")]
    pub limits: LimitOptions,
}

impl Shop {
    /// Writes the report as `.html` or `.xlsx`, whole or not at all.
    pub fn report(
        &self,
        options: &ReportOptions,
        path: &Path,
        control: &Control,
    ) -> Result<Summary> {
        let write = match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "html" | "htm" => html::write,
            "xlsx" => workbook::write,
            _ => {
                return Err(Error::Usage(format!(
                    "cannot write a report as {}; end its name in .html or .xlsx",
                    path.display()
                )));
            }
        };
        let mut to = Destination::file(path)?;
        to.spare(&self.files(options.limits.limits.as_deref().as_slice()))?;
        let report = sections::gather(self, options, control)?;
        control.begin("writing", 0);
        write(&report, &mut to, control)?;
        to.commit()?;

        let findings =
            report.findings().map(|(_, f)| serde_json::json!({"title": f.title, "text": f.text}));
        let mut summary = Summary::default();
        summary.set("findings", Vec::from_iter(findings)).note(format!(
            "Wrote {}, with {} and {}.",
            path.display(),
            counted(report.findings().count(), "finding"),
            counted(report.listings().count(), "table")
        ));
        Ok(summary)
    }
}
