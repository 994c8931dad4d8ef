//! Facts about this machine. Most come from Linux's `/proc` and `/sys`, and are simply missing
//! elsewhere.

mod cores;
mod limits;
mod topology;

use std::cell::Cell;
use std::io;
use std::time::SystemTime;

pub use crate::os::{core_idle_time, lower_this_threads_priority};
pub use cores::{Core, claim_cores, default_jobs, physical_cores, usable_cores};
pub use limits::{Needs, jobs_within_limits, raise_soft_limits};

use crate::{SetupError, ThreadTimes, os};

/// A runtime for the calling thread alone. Each game's thread has one, so that it stays on the
/// game's core.
pub fn async_runtime() -> Result<tokio::runtime::Runtime, SetupError> {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(SetupError::during("start the event loop"))
}

/// Seconds since 1970, as the journal gives times.
pub fn now() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |since| since.as_secs())
}

pub fn host_name() -> String {
    rustix::system::uname()
        .nodename()
        .to_string_lossy()
        .into_owned()
}

pub fn cpu_name() -> String {
    os::cpu_name().unwrap_or_else(|| std::env::consts::ARCH.to_owned())
}

/// Whether the kernel says how long each thread has waited for a core.
pub fn has_waiting_times() -> bool {
    // A new thread's times may be zero until it has left the core once.
    std::thread::sleep(std::time::Duration::from_millis(1));
    ThreadTimes::of_this_thread() != ThreadTimes::default()
}

/// Whether an error shows a lack of descriptors, processes, memory or disk.
pub fn is_shortage(error: &io::Error) -> bool {
    matches!(
        error.raw_os_error(),
        Some(
            libc::EMFILE | libc::ENFILE | libc::EAGAIN | libc::ENOMEM | libc::ENOSPC | libc::EDQUOT
        )
    )
}

/// Bytes that can be used without swapping, within a container's limit if there is one.
pub fn available_memory() -> Option<u64> {
    [os::available_memory(), limits::cgroup_memory()]
        .into_iter()
        .flatten()
        .min()
}

/// Whether the kernel has ended a process for lack of memory since this thread last asked.
pub fn has_killed_for_memory() -> bool {
    thread_local!(static KILLS: Cell<i64> = const { Cell::new(0) });
    let kills = os::oom_kills().unwrap_or(0);
    KILLS.replace(kills) < kills
}

/// Whether the disk with the temporary folder is as good as full.
pub fn is_scratch_full() -> bool {
    let is_full = |room: rustix::fs::StatVfs| {
        room.f_bavail * room.f_frsize < 1 << 20 || (room.f_files > 0 && room.f_favail < 16)
    };
    rustix::fs::statvfs(std::env::temp_dir()).is_ok_and(is_full)
}
