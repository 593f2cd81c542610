//! The allocator, and ending with a message when memory runs out.
//!
//! A process limit makes an allocation fail, where Rust would abort. A cgroup never does: it kills
//! the process, so that must be seen coming. Either way the run ends on the spot, which leaves
//! nothing behind because a draft of the output has no name.

#[cfg(target_os = "linux")]
mod caps;

use std::alloc::{GlobalAlloc, Layout};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mimalloc::MiMalloc;

/// Whether the process is the command's own, rather than that of a program that calls the library.
static IS_GUARDED: AtomicBool = AtomicBool::new(false);

/// The allocator for a program that calls [`run`](crate::run).
pub struct Allocator;

#[allow(unsafe_code, reason = "stable Rust has no other way to hear of a failed allocation")]
// SAFETY: every call goes to `MiMalloc` unchanged, and none unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

#[inline(always)]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() && IS_GUARDED.load(Relaxed) {
        give_up();
    }
    block
}

/// Must not allocate.
#[cold]
fn give_up() {
    static FIRST: Once = Once::new();
    FIRST.call_once(|| {
        let _ = io::stderr().write_all(
            b"error: out of memory; allow more, read less (--since, --where), raise a threshold \
              or lower --threads\n",
        );
        std::process::exit(1);
    });
}

/// From now on, a lack of memory ends the process with a message and status 1.
pub(crate) fn guard() {
    IS_GUARDED.store(true, Relaxed);
    #[cfg(target_os = "linux")]
    caps::watch_on_own_thread();
}

/// Inputs of this many bytes are worth some speed for a lower peak.
const LARGE_INPUT: u64 = 100_000_000;

/// Has freed memory go straight back to the system, if the `inputs` are large. The allocator would
/// keep it for seconds, and each index of a report would add to what the last one left.
#[allow(unsafe_code, reason = "the allocator's settings are C functions")]
pub(crate) fn keep_nothing_if_large(inputs: &[PathBuf]) {
    let sizes = inputs.iter().filter_map(|input| Some(input.metadata().ok()?.len()));
    if sizes.sum::<u64>() >= LARGE_INPUT {
        // SAFETY: it takes a plain number, and the other threads have no work yet.
        unsafe { mimalloc::sys::mi_option_set(mimalloc::sys::mi_option_purge_delay, 0) };
    }
}
