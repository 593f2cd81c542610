use std::sync::Mutex;

use arrow_array::RecordBatch;

use super::{Append, Writer};
use crate::{Control, Error, Result, Summary};

/// Keeps the batches, while the machine has room for them.
pub(crate) struct MemoryWriter<'a> {
    control: &'a Control,
    /// The batches, and their rows since memory was last checked.
    kept: Mutex<(Vec<RecordBatch>, usize)>,
}

impl<'a> MemoryWriter<'a> {
    pub(crate) fn new(control: &'a Control) -> Self {
        Self { control, kept: Mutex::default() }
    }

    /// At least one batch.
    pub(crate) fn into_batches(self) -> Result<Vec<RecordBatch>> {
        let (mut batches, _) = self.kept.into_inner().map_err(Error::internal)?;
        if batches.len() > 1 {
            batches.retain(|batch| batch.num_rows() > 0);
        }
        Ok(batches)
    }
}

impl Writer for MemoryWriter<'_> {
    fn begin(&mut self, empty: &RecordBatch) -> Result<()> {
        self.prepare(empty.clone())?()
    }

    fn prepare(&self, batch: RecordBatch) -> Result<Append<'_>> {
        const CHECK_EVERY: usize = 1 << 20;
        Ok(Box::new(move || {
            let (batches, unchecked) = &mut *self.kept.lock().map_err(Error::internal)?;
            *unchecked += batch.num_rows();
            batches.push(batch);
            if *unchecked > CHECK_EVERY {
                *unchecked = 0;
                self.control.require_memory(CHECK_EVERY as u64 * 128, "holding the result")?;
            }
            Ok(())
        }))
    }

    fn finish(self: Box<Self>, _: &Summary) -> Result<()> {
        Ok(())
    }

    fn keeps_rows(&self) -> bool {
        true
    }
}
