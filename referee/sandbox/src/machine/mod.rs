//! Facts about this machine. Most come from Linux's `/proc` and `/sys`, and are simply missing elsewhere.

mod cores;

use std::cell::Cell;
use std::time::SystemTime;
use std::{fs, io};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub use cores::{Core, claim_cores, default_jobs, physical_cores, usable_cores};

use crate::SetupError;

/// A runtime for the calling thread alone. Each game's thread has one, so that it stays on the game's core.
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
    value_in("/proc/cpuinfo", "model name").unwrap_or_else(|| std::env::consts::ARCH.to_owned())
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

/// Engines inherit the limit on open files, so one too low for a runtime would be their loss.
pub fn secure_descriptors(jobs: usize) -> Result<(), SetupError> {
    let needed = 64 + 24 * jobs as u64;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = needed.max(1024).min(maximum.unwrap_or(u64::MAX));
    if current.is_some_and(|current| current < wanted) {
        setrlimit(
            Resource::Nofile,
            Rlimit {
                current: Some(wanted),
                maximum,
            },
        )
        .map_err(io::Error::from)
        .map_err(SetupError::during("raise the limit on open files"))?;
    }
    if wanted < needed {
        return Err(SetupError::Unsuitable(format!(
            "this shell allows only {wanted} open files, and {needed} are needed; raise `ulimit -n` or lower --jobs"
        )));
    }
    Ok(())
}

/// Bytes that can be used without swapping, within a container's limit if there is one.
pub fn available_memory() -> Option<u64> {
    let kibibytes: u64 = value_in("/proc/meminfo", "MemAvailable")?
        .trim_end_matches(" kB")
        .parse()
        .ok()?;
    let own_group = value_in("/proc/self/cgroup", "0").unwrap_or_default();
    let own_group = std::path::Path::new("/sys/fs/cgroup").join(own_group.trim_start_matches('/'));
    let files = own_group
        .ancestors()
        .map(|group| group.join("memory.max"))
        .chain(["/sys/fs/cgroup/memory/memory.limit_in_bytes".into()]);
    files
        .filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok())
        .chain([kibibytes * 1024])
        .min()
}

/// Whether the kernel has ended a process for lack of memory since this thread last asked.
pub fn has_killed_for_memory() -> bool {
    thread_local!(static KILLS: Cell<u64> = const { Cell::new(0) });
    let kills = value_in("/proc/vmstat", "oom_kill ")
        .and_then(|count| count.parse().ok())
        .unwrap_or(0);
    KILLS.replace(kills) < kills
}

/// Whether the disk with the temporary folder is as good as full.
pub fn is_scratch_full() -> bool {
    let is_full = |room: rustix::fs::StatVfs| {
        room.f_bavail * room.f_frsize < 1 << 20 || (room.f_files > 0 && room.f_favail < 16)
    };
    rustix::fs::statvfs(std::env::temp_dir()).is_ok_and(is_full)
}

/// The rest of the first line of a file that starts with `key`, without the colon between.
fn value_in(file: &str, key: &str) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    let value = text.lines().find_map(|line| line.strip_prefix(key))?;
    Some(
        value
            .trim_start_matches([':', ' ', '\t'])
            .trim_end()
            .to_owned(),
    )
}
