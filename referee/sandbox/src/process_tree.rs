//! All the processes that descend from a supervisor, as Linux's `/proc` shows them. Elsewhere a process_tree seems empty.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use crate::system;

/// The list of members is kept until a process is born, but never longer than this.
const CENSUS_LIFE: Duration = Duration::from_millis(100);

pub struct ProcessTree {
    supervisor: i32,
    /// `/proc/loadavg`, whose last word is the newest process id.
    newest_pid: Option<File>,
    members: Vec<ProcessStat>,
    census: Option<(u32, Instant)>,
    /// The CPU time of the processes that the supervisor has reaped: now, and before this program.
    reaped: Duration,
    reaped_before: Duration,
    cpu_time: Duration,
}

/// A line of `/proc/PID/stat`.
#[derive(Clone, Copy, Debug)]
pub(super) struct ProcessStat {
    pub(super) pid: i32,
    parent: i32,
    state: char,
    pub(super) threads: u32,
    pub(super) resident: u64,
    /// Its own and its reaped children's.
    pub(super) user_time: Duration,
    reaped_time: Duration,
}

/// How long a thread has run, and how long it has waited for a core.
#[derive(Clone, Copy, Debug, Default)]
pub struct ThreadTimes {
    pub ran: Duration,
    pub waited: Duration,
}

impl ProcessTree {
    pub(super) fn under(supervisor: i32) -> ProcessTree {
        ProcessTree {
            supervisor,
            newest_pid: File::open("/proc/loadavg").ok(),
            members: Vec::new(),
            census: None,
            reaped: Duration::ZERO,
            reaped_before: Duration::ZERO,
            cpu_time: Duration::ZERO,
        }
    }

    /// Forgets the last program, before the next is launched.
    pub(super) fn start_afresh(&mut self) {
        self.reaped_before = ProcessStat::read(self.supervisor)
            .map_or(self.reaped, |supervisor| supervisor.reaped_time);
        (self.census, self.cpu_time) = (None, Duration::ZERO);
        self.members.clear();
    }

    /// The newest process or thread id in this process's namespace.
    pub(super) fn newest_pid(&self) -> u32 {
        let mut line = [0; 128];
        let length = self
            .newest_pid
            .as_ref()
            .and_then(|file| file.read_at(&mut line, 0).ok())
            .unwrap_or(0);
        let last_word = str::from_utf8(&line[..length])
            .ok()
            .and_then(|line| line.split_whitespace().next_back());
        last_word.and_then(|word| word.parse().ok()).unwrap_or(0)
    }

    /// Every member, freshly read.
    pub(super) fn members(&mut self) -> &[ProcessStat] {
        if !self.take_census_if_due() {
            self.members = self
                .members
                .iter()
                .filter_map(|member| ProcessStat::read(member.pid))
                .collect();
        }
        &self.members
    }

    /// Every member, looked for again.
    pub(super) fn recount(&mut self) -> &[ProcessStat] {
        self.census = None;
        self.members()
    }

    /// The CPU time of the whole process_tree since the launch, the dead included.
    pub fn cpu_time(&mut self) -> Duration {
        self.take_census_if_due();
        let total = |process_tree: &ProcessTree| -> Option<Duration> {
            process_tree
                .members
                .iter()
                .map(|member| Some(system::cpu_clock(member.pid)? + member.reaped_time))
                .sum()
        };
        let members = total(self).or_else(|| {
            self.recount();
            total(self)
        });
        // The time of the dead is rounded down to ticks, which must not make the total fall.
        self.cpu_time = self
            .cpu_time
            .max(members.unwrap_or_default() + self.reaped.saturating_sub(self.reaped_before));
        self.cpu_time
    }

    pub fn supervisor_cpu_time(&self) -> Duration {
        system::cpu_clock(self.supervisor).unwrap_or_default()
    }

    /// The times of every living thread, by its id.
    pub fn thread_times(&mut self) -> Vec<(i32, ThreadTimes)> {
        self.take_census_if_due();
        let threads = self
            .members
            .iter()
            .flat_map(|member| threads_of(member.pid).map(|thread| (member.pid, thread)));
        threads
            .filter_map(|(pid, thread)| {
                Some((
                    thread,
                    ThreadTimes::read(&format!("/proc/{pid}/task/{thread}"))?,
                ))
            })
            .collect()
    }

    /// Whether every thread is known to be waiting for something other than a core.
    pub fn is_asleep(&mut self) -> bool {
        let mut threads = self
            .members()
            .iter()
            .flat_map(|member| threads_of(member.pid))
            .peekable();
        threads.peek().is_some()
            && threads
                .filter_map(ProcessStat::read)
                .all(|thread| thread.state == 'S')
    }

    fn take_census_if_due(&mut self) -> bool {
        let newest_pid = self.newest_pid();
        if self
            .census
            .is_some_and(|(then, taken)| then == newest_pid && taken.elapsed() < CENSUS_LIFE)
        {
            return false;
        }
        self.census = Some((newest_pid, Instant::now()));
        self.members.clear();
        let Some(supervisor) = ProcessStat::read(self.supervisor) else {
            return true;
        };
        self.reaped = supervisor.reaped_time;
        let mut waiting = supervisor.children();
        while let Some(member) = waiting.pop() {
            waiting.extend(member.children());
            self.members.push(member);
        }
        true
    }
}

impl ProcessStat {
    fn read(pid: i32) -> Option<ProcessStat> {
        let mut buffer = [0; 1024];
        let line = read_line(&format!("/proc/{pid}/stat"), &mut buffer)?;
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
        })
    }

    fn children(&self) -> Vec<ProcessStat> {
        let listed =
            |thread| fs::read_to_string(format!("/proc/{}/task/{thread}/children", self.pid));
        let lists: Vec<String> = match listed(self.pid) {
            Ok(list) if self.threads <= 1 => vec![list],
            Ok(_) => threads_of(self.pid)
                .filter_map(|thread| listed(thread).ok())
                .collect(),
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
    pub(super) fn fair_share_of_memory(&self) -> u64 {
        let kibibytes = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid))
            .ok()
            .and_then(|rollup| {
                rollup.lines().find_map(|line| {
                    line.strip_prefix("Pss:")?
                        .split_whitespace()
                        .next()?
                        .parse::<u64>()
                        .ok()
                })
            });
        kibibytes.map_or(self.resident, |kibibytes| kibibytes * 1024)
    }
}

impl ThreadTimes {
    pub fn of_this_thread() -> ThreadTimes {
        ThreadTimes::read("/proc/thread-self").unwrap_or_default()
    }

    fn read(folder: &str) -> Option<ThreadTimes> {
        let mut buffer = [0; 128];
        let line = str::from_utf8(read_line(&format!("{folder}/schedstat"), &mut buffer)?).ok()?;
        let mut times = line
            .split(' ')
            .map(|nanoseconds| nanoseconds.parse().ok().map(Duration::from_nanos));
        Some(ThreadTimes {
            ran: times.next()??,
            waited: times.next()??,
        })
    }
}

/// One read, since these files are read on every move.
fn read_line<'a>(path: &str, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    let length = File::open(path).ok()?.read(buffer).ok()?;
    Some(&buffer[..length])
}

fn threads_of(pid: i32) -> impl Iterator<Item = i32> {
    numbered_entries(&format!("/proc/{pid}/task"))
}

pub(super) fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}
