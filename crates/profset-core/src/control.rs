mod memory;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::{Error, Result};

/// The handle through which a run is cancelled, watched and kept within memory.
///
/// The work updates it and any other thread may poll it, so the work calls no foreign code.
#[derive(Debug, Default)]
pub struct Control {
    cancelled: AtomicBool,
    lacked_memory: AtomicBool,
    stage: Mutex<&'static str>,
    done: AtomicU64,
    total: AtomicU64,
}

/// How far the current stage of a run has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What is being done, such as `reading`.
    pub stage: &'static str,
    /// Steps finished.
    pub done: u64,
    /// Steps in all, or 0 where that is not known.
    pub total: u64,
}

impl Control {
    /// Asks the run to stop with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Fails once the run is cancelled. Cheap enough for any loop but the innermost.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Starts a stage of `total` steps, or of unknown length if 0.
    pub fn begin(&self, stage: &'static str, total: u64) {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage;
        self.done.store(0, Relaxed);
        self.total.store(total, Relaxed);
    }

    /// Records finished steps, then [checks](Self::check) for cancellation.
    pub fn advance(&self, steps: u64) -> Result<()> {
        self.done.fetch_add(steps, Relaxed);
        self.check()
    }

    /// The state of the current stage.
    pub fn progress(&self) -> Progress {
        Progress {
            stage: *self.stage.lock().unwrap_or_else(PoisonError::into_inner),
            done: self.done.load(Relaxed),
            total: self.total.load(Relaxed),
        }
    }

    /// Refuses `purpose` unless the machine has `bytes` more to give.
    pub fn require_memory(&self, bytes: u64, purpose: &str) -> Result<()> {
        // Asking the system takes longer than a small job does.
        const ALWAYS_GRANTED: u64 = 32 << 20;
        if bytes <= ALWAYS_GRANTED {
            return Ok(());
        }
        match memory::Room::now().map(|room| room.unswapped.min(room.under_caps)) {
            Some(available) if available < bytes => {
                self.lacked_memory.store(true, Relaxed);
                Err(Error::TooLarge(format!(
                    "{purpose} needs {} MB more memory, and only {} MB are free",
                    bytes >> 20,
                    available >> 20
                )))
            }
            _ => Ok(()),
        }
    }

    /// Whether [`require_memory`](Self::require_memory) has refused anything.
    pub fn lacked_memory(&self) -> bool {
        self.lacked_memory.load(Relaxed)
    }

    /// The bytes that this process can still take before it meets a cap, or the end of the
    /// machine's memory and swap.
    pub fn memory_left() -> Option<u64> {
        memory::Room::now().map(|room| room.under_caps.min(room.unswapped + room.swap))
    }
}
