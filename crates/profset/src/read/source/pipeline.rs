//! Reading on one thread at a time, parsing on all, and gathering in the order of the input.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Control, Result};

/// Gives each job to `work` and its outcome, in order, to `gather`. Returns each thread's scratch,
/// which `scratch` makes from the thread's number, or the error that comes first in the input.
///
/// Unlike `parallel::in_order`, it needs no count of the jobs, which a stream does not have.
pub(crate) fn pipeline<J: Send, S: Send, T: Send, G: FnMut(T) -> Result<()> + Send>(
    mut jobs: impl Iterator<Item = Result<J>> + Send,
    control: &Control,
    scratch: impl Fn(usize) -> S + Sync,
    work: impl Fn(&mut S, J) -> Result<T> + Sync,
    gather: G,
) -> Result<Vec<S>> {
    let first: Vec<_> = jobs.by_ref().take(2).collect();
    let threads = if first.len() < 2 { 1 } else { rayon::current_num_threads() };
    let jobs = Mutex::new(first.into_iter().chain(jobs).enumerate());
    let (waiting, gatherer) = (Mutex::new(BTreeMap::new()), Mutex::new((0, gather, Ok(()))));
    let failed = AtomicBool::new(false);
    let drain = |(turn, gather, result): &mut (usize, G, Result<()>)| {
        while result.is_ok() {
            let Some(outcome): Option<Result<T>> = lock(&waiting).remove(turn) else { return };
            *turn += 1;
            *result = outcome.and_then(&mut *gather);
            failed.store(result.is_err(), Relaxed);
        }
    };
    let worker = |scratch: &mut S| {
        while !failed.load(Relaxed) {
            let Some((place, job)) = lock(&jobs).next() else { return };
            let outcome = control.advance(1).and(job).and_then(|job| work(scratch, job));
            lock(&waiting).insert(place, outcome);
            // A thread leaves its outcome to the one that is gathering, unless that falls behind.
            let is_behind = lock(&waiting).len() > 4 * threads;
            let free = if is_behind { Some(lock(&gatherer)) } else { gatherer.try_lock().ok() };
            free.into_iter().for_each(|mut gatherer| drain(&mut gatherer));
        }
    };
    let mut scratches: Vec<S> = (0..threads).map(scratch).collect();
    match &mut scratches[..] {
        [] => {}
        [only] => worker(only),
        [own, others @ ..] => rayon::in_place_scope(|scope| {
            others.iter_mut().for_each(|scratch| scope.spawn(|_| worker(scratch)));
            worker(own);
        }),
    }
    drain(&mut lock(&gatherer));
    gatherer.into_inner().unwrap_or_else(PoisonError::into_inner).2.map(|()| scratches)
}

pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
