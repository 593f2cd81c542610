use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use profset_core::parallel::STACK;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

const MAX_THREADS: usize = 1024;

/// A pool of `threads` threads, or one for each core. Run an analysis inside its `install`.
///
/// Unlike rayon's global pool, this one is made anew in a forked process, where the parent's
/// threads do not exist.
pub fn thread_pool(threads: Option<NonZeroUsize>) -> Result<Arc<ThreadPool>> {
    type Key = (u32, Option<NonZeroUsize>);
    static LAST: Mutex<Option<(Key, Arc<ThreadPool>)>> = Mutex::new(None);

    let count = threads.map_or(0, NonZeroUsize::get);
    if count > MAX_THREADS {
        return Err(Error::Usage(format!("--threads is at most {MAX_THREADS}")));
    }
    let key = (std::process::id(), threads);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    match last.take() {
        Some((known, pool)) if known == key => return Ok(last.insert((key, pool)).1.clone()),
        // Dropping it would signal threads that only the parent process has.
        Some(((process, _), pool)) if process != key.0 => std::mem::forget(pool),
        _ => {}
    }
    let pool = ThreadPoolBuilder::new().num_threads(count).stack_size(STACK).build();
    let pool = pool.map_err(|error| {
        Error::TooLarge(format!("cannot start the threads ({error}); try --threads 1"))
    })?;
    Ok(last.insert((key, Arc::new(pool))).1.clone())
}
