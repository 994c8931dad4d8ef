//! What `/proc` says of the whole machine.

use procfs::{CpuInfo, Current, Meminfo};

pub(crate) fn cpu_name() -> Option<String> {
    Some(CpuInfo::current().ok()?.model_name(0)?.to_owned())
}

pub(crate) fn available_memory() -> Option<u64> {
    Meminfo::current().ok()?.mem_available
}

/// How many processes the kernel has ended for lack of memory.
pub(crate) fn oom_kills() -> Option<i64> {
    procfs::vmstat().ok()?.get("oom_kill").copied()
}

/// What `ulimit -u` counts. It does not bind root.
pub(crate) fn threads_of_this_user() -> u64 {
    let user = rustix::process::getuid();
    if user.is_root() {
        return 0;
    }
    let processes = procfs::process::all_processes()
        .into_iter()
        .flatten()
        .flatten();
    let own = processes.filter(|process| process.uid().is_ok_and(|uid| uid == user.as_raw()));
    own.filter_map(|process| u64::try_from(process.stat().ok()?.num_threads).ok())
        .sum()
}
