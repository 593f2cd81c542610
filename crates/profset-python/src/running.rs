//! Running work without the GIL, while Ctrl-C and progress still get through.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use profset::{Control, Error};
use pyo3::prelude::*;

use crate::errors::exception;

const TICK: Duration = Duration::from_millis(100);

/// Shorter work shows no progress.
const SHOWN_AFTER: Duration = Duration::from_secs(1);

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
            pool.in_place_scope(|scope| {
                let (finish, finished) = mpsc::channel();
                scope.spawn(move |_| {
                    let _ = finish.send(catch_unwind(AssertUnwindSafe(|| work(control))));
                });
                loop {
                    match finished.recv_timeout(TICK) {
                        Ok(Ok(outcome)) => return outcome.map_err(exception),
                        Err(RecvTimeoutError::Timeout) => {
                            Python::attach(&mut poll).inspect_err(|_| control.cancel())?;
                        }
                        _ => return Err(exception(Error::internal("the work panicked"))),
                    }
                }
            })
        });
        if let Some(bar) = bar {
            bar.call_method0(py, "clear")?;
        }
        outcome
    }
}
