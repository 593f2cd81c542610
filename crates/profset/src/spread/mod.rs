//! Receipts that are spread over a cluster. The Python package runs on Spark through this.
//!
//! A [`Cluster`] only moves *pieces*, which are bytes under a number, and runs *steps* on them by
//! calling [`scan`], [`work`] and [`rows`] on its workers. A [`SpreadShop`] runs the usual
//! analyses, whose questions about the baskets become such steps. docs/spark.md has the scheme.

mod listing;
mod site;
mod step;

use std::any::Any;
use std::sync::Arc;

use arrow_array::RecordBatch;

pub use crate::read::spread::{Column, ColumnKind};
pub(crate) use site::Site;
pub(crate) use step::Part;
pub use step::{Piece, rows, scan, work};

use crate::{Control, Error, ReadOptions, Request, Result, Shop, Table};

/// Pieces on a cluster. They need not exist until something is collected from them.
pub type Pieces = Arc<dyn Any + Send + Sync>;

/// The machines that hold a frame of receipts.
pub trait Cluster: Send + Sync {
    /// Up to so many rows of the frame, in at least one batch.
    fn sample(&self, rows: usize) -> Result<Vec<RecordBatch>>;

    /// The number of the frame's rows.
    fn count(&self) -> Result<u64>;

    /// What [`scan`] gives for these columns of all rows, taken in lots of any size.
    fn scan(&self, columns: Vec<usize>, step: Vec<u8>) -> Result<Pieces>;

    /// What [`work`] gives for the pieces of each key, which have to be together.
    fn work(&self, pieces: &Pieces, step: Vec<u8>) -> Result<Pieces>;

    /// All these pieces, whose keys are below `keys`, with those of each key together.
    fn deal(&self, pieces: &[&Pieces], keys: u32) -> Result<Pieces>;

    /// The same pieces, made only once for as long as they are held.
    fn keep(&self, pieces: &Pieces) -> Result<Pieces>;

    /// The pieces whose keys are 0 or more, or if `below_zero` the others, under the key `-1 - key`.
    fn side(&self, pieces: &Pieces, below_zero: bool) -> Result<Pieces>;

    /// The bytes of every piece.
    fn collect(&self, pieces: &Pieces) -> Result<Vec<Vec<u8>>>;

    /// Takes a result that stays on the cluster: what [`rows`] gives for the pieces of each key.
    /// It is to be sorted by the column at a place, descending or not, if one is given.
    fn give_rows(&self, pieces: &Pieces, step: Vec<u8>, sort: Option<(usize, bool)>) -> Result<()>;
}

/// Receipts that have been read on a cluster.
#[derive(Debug)]
pub struct SpreadShop(Shop);

impl SpreadShop {
    /// Reads the cluster's frame, which has these `columns`, into so many `parts`. A wrong option
    /// fails before the cluster is asked for anything.
    pub fn read(
        cluster: Arc<dyn Cluster>,
        columns: &[Column],
        (options, parts): (&ReadOptions, Option<u32>),
        control: &Control,
    ) -> Result<Self> {
        site::read(cluster, columns, (options, parts), control).map(Self)
    }

    /// As [`Shop::reading_notes`].
    pub fn reading_notes(&self) -> Vec<String> {
        self.0.reading_notes()
    }

    /// As [`Shop::run`], except that the rows of a long listing go to [`Cluster::give_rows`], and
    /// the table then has only the columns and the summary.
    pub fn run(&self, request: &Request, control: &Control) -> Result<Table> {
        match request {
            Request::Inspect(_) | Request::Recommend(_) | Request::Compare(_) => {
                Err(Error::Usage("this command does not run on a cluster".into()))
            }
            _ => self.0.run(request, control),
        }
    }
}
