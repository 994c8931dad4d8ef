//! Reading one process or thread from `/proc`.
//!
//! Three files that are read on every move have their own parsers here. In CPU time for one read,
//! `procfs` takes 14 µs for `stat` against our 10, 37 µs for `status` against 15, and 9.5 µs for
//! `loadavg` against 1.6.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use procfs_core::FromRead;
use procfs_core::process::{Schedstat, SmapsRollup};

use crate::system;

/// A line of `/proc/PID/stat`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProcessStat {
    pub(crate) pid: i32,
    pub(super) parent: i32,
    pub(super) state: char,
    pub(crate) threads: u32,
    pub(crate) resident: u64,
    /// Its own and its reaped children's.
    pub(crate) user_time: Duration,
    /// The CPU time of its reaped children: the sum of two fields, each rounded down to a clock
    /// tick.
    pub(super) reaped_time: Duration,
    /// Minor page faults.
    pub(super) faults: u64,
    /// Those of its reaped children. Unlike `reaped_time`, this grows with even the shortest child.
    pub(super) reaped_faults: u64,
}

/// A thread as the scheduler sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThreadState {
    pub times: ThreadTimes,
    /// It is running, or waiting for a core or for its CPU quota.
    pub is_runnable: bool,
    /// It is in an uninterruptible wait in the kernel, as for a lock or a disk.
    pub is_stalled: bool,
    /// How often it has blocked: its voluntary context switches.
    pub sleeps: u64,
}

/// `/proc/PID/schedstat`. Both times are zero on a kernel that keeps none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThreadTimes {
    pub ran: Duration,
    /// For a core or a CPU quota. The kernel adds a wait only once it is over.
    pub waited: Duration,
}

/// `/proc/loadavg`, kept open for its last word.
pub(super) struct NewestPid(Option<File>);

impl ProcessStat {
    pub(super) fn read(pid: i32) -> Option<ProcessStat> {
        let mut buffer = [0; 1024];
        let length = File::open(format!("/proc/{pid}/stat"))
            .and_then(|mut file| file.read(&mut buffer))
            .ok()?;
        let line = &buffer[..length];
        // The name, in brackets, is the program's choice and may hold anything.
        let after_name = &line[line.iter().rposition(|&byte| byte == b')')? + 1..];
        let fields: Vec<&str> = str::from_utf8(after_name)
            .ok()?
            .split_ascii_whitespace()
            .take(22)
            .collect();
        let field = |number_in_manual: usize| fields.get(number_in_manual - 3)?.parse::<u64>().ok();
        Some(ProcessStat {
            pid,
            parent: field(4)? as i32,
            state: fields.first()?.chars().next()?,
            threads: field(20)? as u32,
            resident: field(24)? * rustix::param::page_size() as u64,
            user_time: system::ticks(field(14)? + field(16)?),
            reaped_time: system::ticks(field(16)? + field(17)?),
            faults: field(10)?,
            reaped_faults: field(11)?,
        })
    }

    pub(super) fn children(&self) -> Vec<ProcessStat> {
        let listed =
            |thread| fs::read_to_string(format!("/proc/{}/task/{thread}/children", self.pid));
        let lists: Vec<String> = match listed(self.pid) {
            Ok(list) if self.threads <= 1 => vec![list],
            Ok(_) => threads_of(self.pid)
                .filter_map(|thread| listed(thread).ok())
                .collect(),
            // It has just ended.
            Err(_) if fs::exists("/proc/thread-self/children").unwrap_or(false) => Vec::new(),
            // Some kernels are built without these lists.
            Err(_) => {
                return numbered_entries("/proc")
                    .filter_map(ProcessStat::read)
                    .filter(|other| other.parent == self.pid)
                    .collect();
            }
        };
        lists
            .iter()
            .flat_map(|list| list.split_whitespace())
            .filter_map(|pid| ProcessStat::read(pid.parse().ok()?))
            .collect()
    }

    /// Its resident memory, with each page divided among the processes that share it. Slow.
    pub(crate) fn fair_share_of_memory(&self) -> u64 {
        let share = || {
            let rollup = SmapsRollup::from_file(format!("/proc/{}/smaps_rollup", self.pid)).ok()?;
            let total = rollup.memory_map_rollup.0.first()?;
            total.extension.map.get("Pss").copied()
        };
        share().unwrap_or(self.resident)
    }
}

impl ThreadState {
    pub(super) fn read(pid: i32, thread: i32) -> Option<ThreadState> {
        let folder = format!("/proc/{pid}/task/{thread}");
        let mut status = Vec::with_capacity(4096);
        File::open(format!("{folder}/status"))
            .and_then(|file| file.take(1 << 20).read_to_end(&mut status))
            .ok()?;
        // The kernel escapes any newline in the thread's name, so a program cannot forge a line.
        let status = String::from_utf8_lossy(&status);
        let sleeps = status
            .rsplit_once("\nvoluntary_ctxt_switches:\t")
            .and_then(|(_, rest)| rest.lines().next()?.parse().ok());
        let state = status.split_once("\nState:\t")?.1;
        Some(ThreadState {
            times: ThreadTimes::read(&folder),
            is_runnable: state.starts_with('R'),
            is_stalled: state.starts_with('D'),
            sleeps: sleeps.unwrap_or(0),
        })
    }
}

impl ThreadTimes {
    pub fn of_this_thread() -> ThreadTimes {
        ThreadTimes::read("/proc/thread-self")
    }

    pub(super) fn read(folder: &str) -> ThreadTimes {
        let times = Schedstat::from_file(format!("{folder}/schedstat")).map(|stat| ThreadTimes {
            ran: Duration::from_nanos(stat.sum_exec_runtime),
            waited: Duration::from_nanos(stat.run_delay),
        });
        times.unwrap_or_default()
    }

    pub fn since(self, before: ThreadTimes) -> ThreadTimes {
        ThreadTimes {
            ran: self.ran.saturating_sub(before.ran),
            waited: self.waited.saturating_sub(before.waited),
        }
    }
}

impl NewestPid {
    pub(super) fn open() -> NewestPid {
        NewestPid(File::open("/proc/loadavg").ok())
    }

    /// The newest process or thread id in this process's namespace.
    pub(super) fn read(&self) -> Option<u32> {
        let mut line = [0; 128];
        let length = self.0.as_ref()?.read_at(&mut line, 0).ok()?;
        let line = str::from_utf8(&line[..length]).ok()?;
        line.split_whitespace().next_back()?.parse().ok()
    }
}

pub(super) fn threads_of(pid: i32) -> impl Iterator<Item = i32> {
    numbered_entries(&format!("/proc/{pid}/task"))
}

pub(crate) fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}
