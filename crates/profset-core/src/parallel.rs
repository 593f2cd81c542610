//! Work on all threads whose output is that of one thread.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::{Control, Error, Result};

/// The stack of a thread that searches. Searches recurse once for each item of a pattern.
pub const STACK: usize = 64 << 20;

/// Takes one piece of output and its weight, such as its rows.
pub type Emit<'a, T> = dyn FnMut(T, usize) -> Result<()> + 'a;

/// Runs parts `0..parts` on the current rayon pool and gives what they emit to `consume`, in the
/// order of the parts. A part that is ahead of its turn pauses while pieces weighing `window` wait.
///
/// Each thread has a scratch `S`. `work` and `consume` must not call rayon: a paused part keeps
/// its thread.
pub fn in_order<S, T: Send>(
    parts: usize,
    window: usize,
    control: &Control,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize, &mut Emit<'_, T>) -> Result<()> + Sync,
    consume: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let line = Line {
        state: Mutex::new(State {
            first: 0,
            open: VecDeque::new(),
            weight: 0,
            consume: Some(consume),
            failure: None,
        }),
        moved: Condvar::new(),
    };
    let worker = || {
        let _guard = FailOnPanic(&line);
        let mut scratch = scratch();
        while let Some(part) = line.claim(parts) {
            let mut emit = |piece, weight| line.emit(part, piece, weight, window);
            let outcome = work(&mut scratch, part, &mut emit).and_then(|()| control.advance(1));
            line.finish(part, outcome);
        }
    };
    rayon::in_place_scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(parts) {
            scope.spawn(|_| worker());
        }
        worker();
    });
    line.lock().failure.take().map_or(Ok(()), Err)
}

/// Runs `worker` on as many threads as the current rayon pool has, but no more than `most`. They are
/// not the pool's, so this works while the pool is busy.
pub(crate) fn on_own_threads(most: usize, worker: impl Fn() -> Result<()> + Sync) -> Result<()> {
    std::thread::scope(|scope| {
        let spawn =
            |_| std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, &worker).ok();
        let others: Vec<_> = (1..rayon::current_num_threads().min(most)).map_while(spawn).collect();
        others.into_iter().fold(worker(), |outcome, other| {
            outcome.and(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}

/// Divides `0..len` among the threads, so that each gets at least `least` of the `work` in it.
pub(crate) fn shares(len: usize, work: usize, least: usize) -> impl Iterator<Item = Range<usize>> {
    let shares = (work / least.max(1 << 17)).clamp(1, rayon::current_num_threads());
    (0..shares).map(move |share| len * share / shares..len * (share + 1) / shares)
}

/// Does a few `jobs` side by side, [even while the pool is busy](on_own_threads).
pub(crate) fn each_on_own_thread<J: Send>(jobs: impl Iterator<Item = J>, work: impl Fn(J) + Sync) {
    let jobs = Mutex::new(Vec::from_iter(jobs));
    let left = || jobs.lock().unwrap_or_else(PoisonError::into_inner);
    let most = left().len();
    let _ = on_own_threads(most, || {
        std::iter::from_fn(|| left().pop()).for_each(&work);
        Ok(())
    });
}

struct Line<T, C> {
    state: Mutex<State<T, C>>,
    moved: Condvar,
}

struct State<T, C> {
    /// The part whose turn it is, at the front of `open`.
    first: usize,
    open: VecDeque<Part<T>>,
    weight: usize,
    /// Taken by whichever thread is consuming.
    consume: Option<C>,
    failure: Option<Error>,
}

struct Part<T> {
    pieces: VecDeque<(T, usize)>,
    finished: bool,
}

type Guard<'a, T, C> = MutexGuard<'a, State<T, C>>;

impl<T, C> Line<T, C> {
    fn lock(&self) -> Guard<'_, T, C> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fail(&self, state: &mut State<T, C>, error: Error) {
        state.failure.get_or_insert(error);
        self.moved.notify_all();
    }
}

impl<T, C: FnMut(T) -> Result<()>> Line<T, C> {
    fn claim(&self, parts: usize) -> Option<usize> {
        let mut state = self.lock();
        let part = state.first + state.open.len();
        (part < parts && state.failure.is_none()).then(|| {
            state.open.push_back(Part { pieces: VecDeque::new(), finished: false });
            part
        })
    }

    fn emit(&self, part: usize, piece: T, weight: usize, window: usize) -> Result<()> {
        let mut state = self.lock();
        let place = part - state.first;
        state.open[place].pieces.push_back((piece, weight));
        state.weight += weight;
        let must_wait = |state: &mut State<T, C>| {
            let holds_up_the_rest = state.first == part && state.open[0].pieces.is_empty();
            state.failure.is_none() && state.weight > window && !holds_up_the_rest
        };
        let state = self.moved.wait_while(self.drain(state), must_wait);
        match state.unwrap_or_else(PoisonError::into_inner).failure {
            Some(_) => Err(Error::Cancelled),
            None => Ok(()),
        }
    }

    fn finish(&self, part: usize, outcome: Result<()>) {
        let mut state = self.lock();
        let place = part - state.first;
        state.open[place].finished = true;
        match outcome {
            Ok(()) => drop(self.drain(state)),
            Err(error) => self.fail(&mut state, error),
        }
    }

    /// Consumes every piece whose turn has come, unless another thread is doing so.
    fn drain<'a>(&'a self, mut state: Guard<'a, T, C>) -> Guard<'a, T, C> {
        let Some(mut consume) = state.consume.take() else { return state };
        while state.failure.is_none()
            && let Some(front) = state.open.front_mut()
        {
            if let Some((piece, weight)) = front.pieces.pop_front() {
                drop(state);
                let outcome = consume(piece);
                state = self.lock();
                state.weight -= weight;
                if let Err(error) = outcome {
                    self.fail(&mut state, error);
                }
            } else if front.finished {
                state.open.pop_front();
                state.first += 1;
            } else {
                break;
            }
            self.moved.notify_all();
        }
        state.consume = Some(consume);
        state
    }
}

/// Wakes paused threads when one panics, so that the panic surfaces instead of a hang.
struct FailOnPanic<'a, T, C>(&'a Line<T, C>);

impl<T, C> Drop for FailOnPanic<'_, T, C> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.fail(&mut self.0.lock(), Error::Cancelled);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(window: usize, fail_at: usize) -> Result<Vec<(usize, usize)>> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
        let mut seen = Vec::new();
        let work = |(): &mut (), part: usize, emit: &mut Emit<'_, _>| {
            (0..part % 7).try_for_each(|piece| emit((part, piece), 1))
        };
        let consume = |piece: (usize, usize)| {
            seen.push(piece);
            if piece.0 == fail_at { Err(Error::Input("full".into())) } else { Ok(()) }
        };
        pool.install(|| in_order(300, window, &Control::default(), || (), work, consume))?;
        Ok(seen)
    }

    #[test]
    fn pieces_arrive_in_order_whatever_the_window() {
        let expected: Vec<_> = (0..300).flat_map(|p| (0..p % 7).map(move |i| (p, i))).collect();
        for window in [0, 3, usize::MAX] {
            assert_eq!(run(window, usize::MAX).unwrap(), expected);
        }
    }

    #[test]
    fn the_first_failure_is_the_one_reported() {
        assert_eq!(run(2, 100).unwrap_err().to_string(), "full");
    }
}
