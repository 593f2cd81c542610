//! Made-up receipts with known patterns.

mod calendar;
mod planted;
mod range;
mod rows;
mod till;

use profset_core::parallel::{self, Emit};

use crate::text::{counted, thousands};
use crate::write::{Destination, Format};
use crate::{Control, Error, Result, Summary};
use rows::{CsvPieces, HEADERS};
use till::{Shift, Till};

const USUAL_LINES: u64 = 24_000;
const MAX_LINES: u64 = 4_000_000_000;
const MAX_PRODUCTS: usize = 1_000_000;
const MAX_CUSTOMERS: u32 = 1_000_000_000;
const LINES_PER_CUSTOMER: u64 = 70;

/// Shifts that may wait for their turn to be written.
const WAITING_SHIFTS: usize = 16;

/// The options of `sample`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(after_help = "Example:\n  profset sample --lines 100000 -o receipts.csv")]
pub struct SampleOptions {
    /// Write exactly this many receipt lines [default: 24000]
    #[arg(long, value_name = "N")]
    pub lines: Option<u64>,

    /// Another seed gives other receipts with the same patterns [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Sell this many products [default: grows with --lines]
    #[arg(long, value_name = "N")]
    pub product_count: Option<usize>,

    /// Draw on this many customers [default: one for every 70 lines]
    #[arg(long, value_name = "N")]
    pub customer_count: Option<u32>,
}

impl SampleOptions {
    /// Writes the receipts. The summary lists what was planted in them.
    pub fn write(
        &self,
        format: Format,
        to: &mut Destination,
        control: &Control,
    ) -> Result<Summary> {
        let lines = within("--lines", self.lines.unwrap_or(USUAL_LINES), 1, MAX_LINES)?;
        let growth = (lines as f64 / USUAL_LINES as f64).powf(0.65).max(1.0) as usize;
        let products = self.product_count.unwrap_or(range::basic_count() * growth);
        let products = within("--product-count", products, range::basic_count(), MAX_PRODUCTS)?;
        let customers = self.customer_count.unwrap_or(lines.div_ceil(LINES_PER_CUSTOMER) as u32);
        let customers = within("--customer-count", customers, 1, MAX_CUSTOMERS)?;
        let seed = self.seed.unwrap_or(0);
        let till = Till::new(lines, products, customers, seed)?;

        let mut summary = Summary::default();
        summary.set("result_rows", lines).set("seed", seed);
        summary.set("products", products).set("customers", customers).note(format!(
            "Made up {} for a shop with {} and {}.",
            counted(lines, "receipt line"),
            counted(products, "product"),
            counted(customers, "customer"),
        ));
        planted::describe(&till.products, &mut summary);

        let shifts = till.calendar.shifts();
        if format == Format::Csv {
            let pieces = CsvPieces::new(&till.products);
            to.put((HEADERS.join(",") + "\n").as_bytes())?;
            each_shift(&till, shifts, control, |shift| pieces.text(&shift), |text| to.put(&text))?;
        } else {
            let mut writer = format.writer(to);
            let batch = |shift| rows::as_batch(&shift, &till.products);
            writer.begin(&batch(till.shift(0)?)?.slice(0, 0))?;
            let wanted = writer.shown_rows().map_or(lines, |rows| rows as u64);
            let shifts = (0..shifts).take_while(|&s| till.calendar.lines(s).start < wanted).count();
            each_shift(&till, shifts, control, |s| writer.prepare(batch(s)?), |append| append())?;
            writer.finish(&summary)?;
        }
        Ok(summary)
    }
}

/// Makes and prepares the first `shifts` shifts on all threads, and writes them in order.
fn each_shift<T: Send>(
    till: &Till,
    shifts: usize,
    control: &Control,
    prepare: impl Fn(Shift) -> Result<T> + Sync,
    write: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    control.begin("writing", shifts as u64);
    let work = |(): &mut (), shift, emit: &mut Emit<'_, T>| emit(prepare(till.shift(shift)?)?, 1);
    parallel::in_order(shifts, WAITING_SHIFTS, control, || (), work, write)
}

fn within<T: PartialOrd + ToString>(option: &str, value: T, least: T, most: T) -> Result<T> {
    if least <= value && value <= most {
        return Ok(value);
    }
    Err(Error::Usage(format!("{option} must be from {} to {}", thousands(least), thousands(most))))
}
