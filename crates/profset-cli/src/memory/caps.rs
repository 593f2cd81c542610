//! Living within Linux's caps on memory.
#![allow(unsafe_code, reason = "the allocators' settings are C functions")]

use std::time::Duration;

use mimalloc::sys::{mi_option_arena_max_object_size, mi_option_arena_reserve, mi_option_set};
use profset::Control;
use rustix::process::{Resource, getrlimit};

/// Whether `ulimit -v` or `-d` is set. Both count addresses that are only reserved.
fn are_addresses_capped() -> bool {
    [Resource::As, Resource::Data].into_iter().any(|kind| getrlimit(kind).current.is_some())
}

/// mimalloc reserves a gigabyte at the first allocation, which Rust makes before `main`.
#[used]
#[unsafe(link_section = ".init_array")]
static AT_LOAD: extern "C" fn() = reserve_little_if_capped;

extern "C" fn reserve_little_if_capped() {
    if are_addresses_capped() {
        // SAFETY: these take plain kilobytes, and nothing has used the allocator yet.
        unsafe {
            mi_option_set(mi_option_arena_reserve, 32 << 10);
            mi_option_set(mi_option_arena_max_object_size, 8 << 10);
        }
    }
}

pub(super) fn watch_on_own_thread() {
    #[cfg(target_env = "gnu")]
    if are_addresses_capped() {
        // The C library would reserve 64 MB for each thread, to hold a few bytes.
        // SAFETY: it takes a plain number, and locks what it changes.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
    // Where not even this thread can start, neither can those that do the work.
    let _ = std::thread::Builder::new().stack_size(256 << 10).spawn(watch);
}

/// Looks more often the nearer the end of memory is.
fn watch() {
    /// More than a core can fill in a second.
    const BYTES_A_SECOND: f64 = 1e10;
    /// Room for page tables, and for what is filled while this thread waits for a core.
    const MARGIN: u64 = 16 << 20;
    const MARGIN_A_CORE: u64 = 8 << 20;

    let cores = std::thread::available_parallelism().map_or(1, usize::from).min(16);
    while let Some(left) = Control::memory_left() {
        let Some(spare) = left.checked_sub(MARGIN + MARGIN_A_CORE * cores as u64) else {
            return super::give_up();
        };
        let seconds = spare as f64 / BYTES_A_SECOND / cores as f64;
        std::thread::sleep(Duration::from_secs_f64(seconds.clamp(0.002, 1.0)));
    }
}
