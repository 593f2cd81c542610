//! How much more memory the system would give.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Free bytes.
pub(super) struct Room {
    pub unswapped: u64,
    pub swap: u64,
    /// Under the limits of the process and of its cgroup.
    pub under_caps: u64,
}

impl Room {
    pub(super) fn now() -> Option<Self> {
        let mut system = System::new().ok()?;
        let own = sysinfo::get_current_pid().ok()?;
        system.refresh_memory();
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
        let process = system.process(own)?;
        // The cgroup's own free figure counts the page cache as used, though it can be reclaimed.
        let in_cgroup = process.cgroup_limits().map(|cap| cap.total_memory.saturating_sub(cap.rss));
        let in_process = ulimit().map(|cap| cap.saturating_sub(process.memory()));
        Some(Self {
            unswapped: system.available_memory(),
            swap: system.free_swap(),
            under_caps: in_cgroup.into_iter().chain(in_process).min().unwrap_or(u64::MAX),
        })
    }
}

/// The lowest of `ulimit -v`, `-d` and `-m`.
#[cfg(target_os = "linux")]
fn ulimit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    let kinds = [Resource::As, Resource::Data, Resource::Rss];
    kinds.into_iter().filter_map(|kind| getrlimit(kind).current).min()
}

#[cfg(not(target_os = "linux"))]
fn ulimit() -> Option<u64> {
    None
}
