use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{Error, Result};

/// The handle through which a run is cancelled, watched and kept within memory.
///
/// The work updates it and any other thread may poll it, so the work calls no foreign code.
#[derive(Debug, Default)]
pub struct Control {
    cancelled: AtomicBool,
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
        match available_memory() {
            Some(available) if available < bytes => Err(Error::TooLarge(format!(
                "{purpose} needs {} MB more memory, and only {} MB are free",
                bytes >> 20,
                available >> 20
            ))),
            _ => Ok(()),
        }
    }
}

fn available_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    let own = sysinfo::get_current_pid().ok()?;
    system.refresh_memory();
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    let cap = system.process(own).and_then(Process::cgroup_limits);
    // The cgroup's own free figure counts the page cache as used, though it can be reclaimed.
    let under_cap = cap.map_or(u64::MAX, |cap| cap.total_memory.saturating_sub(cap.rss));
    Some(system.available_memory().min(under_cap))
}
