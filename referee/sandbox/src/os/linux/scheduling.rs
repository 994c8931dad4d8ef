//! Cores, priorities and CPU clocks.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::time::Duration;
use std::{fs, io};

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use crate::system::ticks;

pub(crate) fn allowed_cores() -> Option<Vec<usize>> {
    let set = sched_getaffinity(None).ok()?;
    Some(
        (0..CpuSet::MAX_CPU)
            .filter(|&core| set.is_set(core))
            .collect(),
    )
}

pub(crate) fn current_core() -> Option<usize> {
    Some(sched_getcpu())
}

/// An abstract socket's name is a lock that needs no file and ends with its process.
pub(crate) fn claim_core(core: usize) -> io::Result<UnixDatagram> {
    UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(format!(
        "referee-core-{core}"
    ))?)
}

pub(crate) fn pin_to_cores(cores: &[usize]) -> io::Result<()> {
    let mut set = CpuSet::new();
    cores.iter().for_each(|&core| set.set(core));
    Ok(sched_setaffinity(None, &set)?)
}

/// How long the calling thread's core has been idle, in whole clock ticks. Nothing unless the
/// thread is pinned.
pub fn core_idle_time() -> Option<Duration> {
    let [core] = allowed_cores()?[..] else {
        return None;
    };
    let (stat, label) = (
        fs::read_to_string("/proc/stat").ok()?,
        format!("cpu{core} "),
    );
    let times = stat.lines().find_map(|line| line.strip_prefix(&label))?;
    let idle_and_iowait = times.split(' ').skip(3).take(2);
    idle_and_iowait
        .map(|count| count.parse().ok().map(ticks))
        .sum()
}

/// The CPU time of all of a process's threads, to the nanosecond.
pub(crate) fn cpu_clock(pid: i32) -> Option<Duration> {
    let (mut clock, mut time) = (
        0,
        libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        },
    );
    // SAFETY: each call only writes to the variable that it is given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// On Linux, each thread has a priority of its own.
pub fn lower_this_threads_priority() {
    let _ = rustix::process::nice(10);
}
