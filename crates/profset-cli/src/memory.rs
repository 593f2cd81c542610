//! The allocator, and ending with a message when memory runs out.
//!
//! A process limit makes an allocation fail, where Rust would abort. A cgroup never does: it kills
//! the process, so that must be seen coming. Either way the run ends on the spot, which leaves
//! nothing behind because a draft of the output has no name.

#[cfg(target_os = "linux")]
mod caps;

use std::alloc::{GlobalAlloc, Layout};
use std::ffi::c_long;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Once, OnceLock};

use mimalloc::MiMalloc;
use mimalloc::sys::{mi_option_get, mi_option_purge_delay, mi_option_set};
use profset::Shop;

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

/// While it lives, freed memory goes straight back to the system. The allocator would keep it for
/// seconds, and each index of a report would add to what the last one left.
pub struct Thrift {
    usual_delay: c_long,
}

#[allow(unsafe_code, reason = "the allocator's settings are C functions")]
impl Thrift {
    /// Shops of this many lines are worth some speed for a lower peak.
    const LARGE_SHOP: usize = 5_000_000;

    /// One for the time of a report, if the shop is large.
    pub fn for_report(shop: &Shop) -> Option<Self> {
        // Two reports at once must not take each other's setting for the usual one.
        static USUAL_DELAY: OnceLock<c_long> = OnceLock::new();
        (shop.line_count() >= Self::LARGE_SHOP).then(|| {
            // SAFETY: these take and give plain numbers, and a thread that sees the old one only
            // frees later.
            let usual_delay =
                *USUAL_DELAY.get_or_init(|| unsafe { mi_option_get(mi_option_purge_delay) });
            mimalloc::collect(true);
            unsafe { mi_option_set(mi_option_purge_delay, 0) };
            Self { usual_delay }
        })
    }
}

#[allow(unsafe_code, reason = "the allocator's settings are C functions")]
impl Drop for Thrift {
    fn drop(&mut self) {
        // SAFETY: as in `for_report`.
        unsafe { mi_option_set(mi_option_purge_delay, self.usual_delay) };
    }
}
