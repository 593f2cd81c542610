//! Running work without the GIL, while Ctrl-C and progress still get through.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use profset::{Control, Error};
use pyo3::prelude::*;

use crate::errors::exception;

const TICK: Duration = Duration::from_millis(100);

/// Shorter work shows no progress.
const SHOWN_AFTER: Duration = Duration::from_secs(1);

/// Something for the calling thread to do, or `None` once the work has ended.
type Errand = Option<Box<dyn FnOnce(Python<'_>) + Send>>;

/// Where the work asks the calling thread to call Python. Spark keeps a job's group and its
/// session by thread, and only the main thread can interrupt a job.
#[derive(Default)]
pub(crate) struct Desk {
    /// Held for a whole run.
    turn: Mutex<()>,
    errands: Mutex<Option<Sender<Errand>>>,
    failure: Mutex<Option<PyErr>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Desk {
    /// Waits for `call`. Its exception cancels the work, and is what the run raises.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> profset::Result<T> {
        let (reply, replied) = mpsc::channel();
        let errand = Box::new(move |py: Python<'_>| _ = reply.send(call(py)));
        let errands = locked(&self.errands).clone().ok_or(Error::Cancelled)?;
        errands.send(Some(errand)).map_err(|_| Error::Cancelled)?;
        replied.recv().map_err(|_| Error::Cancelled)?.map_err(|failure| {
            *locked(&self.failure) = Some(failure);
            Error::Cancelled
        })
    }
}

/// How to run, whatever is run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Runner {
    pub threads: Option<NonZeroUsize>,
    pub quiet: bool,
}

impl Runner {
    /// Runs `work` on the pool. Only this thread can see signals, so it waits and polls.
    pub(crate) fn run<T: Send>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Control) -> profset::Result<T> + Send,
    ) -> PyResult<T> {
        self.run_at(py, &Desk::default(), work)
    }

    /// As [`run`](Self::run), doing meanwhile what the work asks at `desk`.
    pub(crate) fn run_at<T: Send>(
        self,
        py: Python<'_>,
        desk: &Desk,
        work: impl FnOnce(&Control) -> profset::Result<T> + Send,
    ) -> PyResult<T> {
        let pool = profset::thread_pool(self.threads).map_err(exception)?;
        let (control, start) = (&Control::default(), Instant::now());
        let mut bar: Option<Py<PyAny>> = None;
        let mut poll = |py: Python<'_>| -> PyResult<()> {
            py.check_signals()?;
            if !self.quiet && start.elapsed() > SHOWN_AFTER {
                let bar = match &mut bar {
                    Some(bar) => bar,
                    none => {
                        none.insert(py.import("profset._progress")?.call_method0("Bar")?.unbind())
                    }
                };
                let progress = control.progress();
                bar.call_method1(py, "show", (progress.stage, progress.done, progress.total))?;
            }
            Ok(())
        };
        let outcome = py.detach(|| {
            let (_turn, mut outcome) = (locked(&desk.turn), None);
            pool.in_place_scope(|scope| {
                let ((finish, errands), outcome) = (mpsc::channel(), &mut outcome);
                *locked(&desk.errands) = Some(finish.clone());
                scope.spawn(move |_| {
                    *outcome = catch_unwind(AssertUnwindSafe(|| work(control))).ok();
                    let _ = finish.send(None);
                });
                loop {
                    match errands.recv_timeout(TICK) {
                        Ok(Some(errand)) => Python::attach(errand),
                        Err(RecvTimeoutError::Timeout) => {
                            Python::attach(&mut poll).inspect_err(|_| control.cancel())?;
                        }
                        _ => return Ok::<_, PyErr>(()),
                    }
                }
            })?;
            let outcome = outcome.unwrap_or(Err(Error::internal("the work panicked")));
            locked(&desk.failure).take().map_or(outcome.map_err(exception), Err)
        });
        if let Some(bar) = bar {
            bar.call_method0(py, "clear")?;
        }
        outcome
    }
}
