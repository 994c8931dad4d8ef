//! All the processes that descend from a supervisor, as Linux's `/proc` shows them. Elsewhere a
//! tree seems empty.

mod files;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

pub(crate) use files::{ProcessStat, numbered_entries};
pub use files::{ThreadState, ThreadTimes};

use crate::{os, system};
use files::{NewestPid, threads_of};

/// The list of members is kept until a process is born, but never longer than this.
const MAX_LIST_AGE: Duration = Duration::from_millis(100);
/// Looking for births at every move would be a good part of what the quickest moves cost.
const MAX_BIRTH_DELAY: Duration = Duration::from_micros(200);
/// A program is taken to discard its children for this many snapshots after it was last seen to.
const DISCARD_MEMORY: u32 = 100;

pub struct ProcessTree {
    supervisor: i32,
    newest_pid: NewestPid,
    /// Each parent comes before its children.
    members: Vec<ProcessStat>,
    /// The newest process id and the time, when the members were last looked for.
    listed: Option<(Option<u32>, Instant)>,
    checked_for_births: Instant,
    /// What the supervisor has reaped: now, and before this program.
    reaped: Reaped,
    reaped_before: Reaped,
    cpu_time: Duration,
    /// The members at the last snapshot, with the supervisor's reaped faults.
    last_snapshot: (Vec<ProcessStat>, u64),
    /// Counts down from `DISCARD_MEMORY`.
    discarding_for: u32,
}

#[derive(Clone, Copy, Default)]
struct Reaped {
    time: Duration,
    faults: u64,
}

/// What a program is doing at one moment, and what it has used since its launch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    pub cpu_time: Duration,
    /// The most that `cpu_time` lacks because the kernel rounds down the times of reaped children.
    pub rounding: Duration,
    /// The living threads, by id.
    pub threads: BTreeMap<i32, ThreadState>,
    /// A thread is runnable, or ran while the snapshot was taken.
    pub is_runnable: bool,
    /// A thread is stalled in the kernel, and not for a child of its own, as after `vfork`.
    pub is_stalled: bool,
    /// Changes whenever a child is reaped.
    pub reaped_faults: u64,
    /// Changes whenever a process or thread is born, in the program or outside it.
    pub newest_pid: Option<u32>,
    /// A child has lately ended without being reaped, as when `SIGCHLD` is ignored. The kernel
    /// drops such a child's CPU time.
    pub discards_children: bool,
}

impl ProcessTree {
    pub(super) fn under(supervisor: i32) -> ProcessTree {
        ProcessTree {
            supervisor,
            newest_pid: NewestPid::open(),
            members: Vec::new(),
            listed: None,
            checked_for_births: Instant::now(),
            reaped: Reaped::default(),
            reaped_before: Reaped::default(),
            cpu_time: Duration::ZERO,
            last_snapshot: Default::default(),
            discarding_for: 0,
        }
    }

    /// Forgets the last program, before the next is launched.
    pub(super) fn start_afresh(&mut self) {
        self.read_supervisor();
        self.reaped_before = self.reaped;
        (self.listed, self.cpu_time) = (None, Duration::ZERO);
        (self.last_snapshot, self.discarding_for) = Default::default();
        self.members.clear();
    }

    /// Every member, freshly read.
    pub(super) fn members(&mut self) -> &[ProcessStat] {
        if !self.list_if_due() {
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
        self.listed = None;
        self.members()
    }

    /// The CPU time of the whole tree since the launch, the reaped included.
    /// That of a process born in the last 200 µs may show only next time.
    pub fn cpu_time(&mut self) -> Duration {
        if self.listed.is_none() || self.checked_for_births.elapsed() > MAX_BIRTH_DELAY {
            self.list_if_due();
        }
        self.cpu_time_as_listed()
    }

    fn cpu_time_as_listed(&mut self) -> Duration {
        let members = self.cpu_time_of_members().or_else(|| {
            self.recount();
            self.cpu_time_of_members()
        });
        let reaped = self.reaped.time.saturating_sub(self.reaped_before.time);
        // The time of the dead is rounded down to ticks, which must not make the total fall.
        self.cpu_time = self.cpu_time.max(members.unwrap_or_default() + reaped);
        self.cpu_time
    }

    /// What [`cpu_time`](ProcessTree::cpu_time) last gave.
    pub fn last_cpu_time(&self) -> Duration {
        self.cpu_time
    }

    /// See [`Snapshot::newest_pid`]. As it was when the members were last listed.
    pub fn newest_pid(&self) -> Option<u32> {
        self.listed.and_then(|(newest_pid, _)| newest_pid)
    }

    pub fn snapshot(&mut self) -> Snapshot {
        self.list_if_due();
        let cpu_time = self.cpu_time_as_listed();
        let members_before = self.cpu_time_of_members();
        let (mut threads, mut is_stalled) = (BTreeMap::new(), false);
        for &ProcessStat { pid, .. } in &self.members {
            for id in threads_of(pid) {
                if let Some(thread) = ThreadState::read(pid, id) {
                    is_stalled |= thread.is_stalled && !self.has_living_child(pid);
                    threads.insert(id, thread);
                }
            }
        }
        // Between our reads, one thread can wake or start a second and then block.
        let is_runnable = threads.values().any(|thread| thread.is_runnable)
            || members_before != self.cpu_time_of_members()
            || self.have_members_changed();

        self.discarding_for = if self.has_discarded_a_child() {
            DISCARD_MEMORY
        } else {
            self.discarding_for.saturating_sub(1)
        };
        self.last_snapshot = (self.members.clone(), self.reaped.faults);
        let reaped_faults = self
            .members
            .iter()
            .map(|member| member.reaped_faults)
            .chain([self.reaped.faults.saturating_sub(self.reaped_before.faults)]);
        let reapers = reaped_faults.clone().filter(|&faults| faults > 0).count();
        Snapshot {
            cpu_time,
            rounding: system::ticks(2 * reapers as u64),
            threads,
            is_runnable,
            is_stalled,
            reaped_faults: reaped_faults.sum(),
            newest_pid: self.newest_pid(),
            discards_children: self.discarding_for > 0,
        }
    }

    /// The supervisor's one thread.
    pub fn supervisor_state(&self) -> ThreadState {
        ThreadState::read(self.supervisor, self.supervisor).unwrap_or_default()
    }

    pub fn supervisor_times(&self) -> ThreadTimes {
        ThreadTimes::read(&format!("/proc/{}", self.supervisor))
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

    fn has_living_child(&self, pid: i32) -> bool {
        self.members
            .iter()
            .any(|member| member.parent == pid && member.state != 'Z')
    }

    fn have_members_changed(&mut self) -> bool {
        let before: Vec<i32> = self.members.iter().map(|member| member.pid).collect();
        self.members().iter().map(|member| member.pid).ne(before)
    }

    /// None if a member has gone.
    fn cpu_time_of_members(&self) -> Option<Duration> {
        self.members
            .iter()
            .map(|member| Some(os::cpu_clock(member.pid)? + member.reaped_time))
            .sum()
    }

    /// Reaping a child adds its page faults to its parent's count, so faults that went nowhere show
    /// a discarded child.
    fn has_discarded_a_child(&self) -> bool {
        let (before, supervisor_faults) = &self.last_snapshot;
        let is_listed = |old: &ProcessStat| self.members.iter().any(|new| new.pid == old.pid);
        if before.iter().all(is_listed) {
            return false;
        }
        let (mut gone, mut reaped) = (0, 0);
        // Children first, so that one which is reaped meanwhile shows in its parent. One in state X
        // was reaped already.
        for old in before.iter().rev().filter(|old| old.state != 'X') {
            match ProcessStat::read(old.pid) {
                Some(new) => reaped += new.reaped_faults.saturating_sub(old.reaped_faults),
                None => gone += (old.faults + old.reaped_faults).max(1),
            }
        }
        ProcessStat::read(self.supervisor).is_some_and(|supervisor| {
            gone > reaped + supervisor.reaped_faults.saturating_sub(*supervisor_faults)
        })
    }

    fn read_supervisor(&mut self) -> Option<ProcessStat> {
        let supervisor = ProcessStat::read(self.supervisor)?;
        self.reaped = Reaped {
            time: supervisor.reaped_time,
            faults: supervisor.reaped_faults,
        };
        Some(supervisor)
    }

    /// Looks for the members again if the list may be out of date, and says whether it did.
    fn list_if_due(&mut self) -> bool {
        self.checked_for_births = Instant::now();
        let newest_pid = self.newest_pid.read();
        if self
            .listed
            .is_some_and(|(then, at)| then == newest_pid && at.elapsed() < MAX_LIST_AGE)
        {
            return false;
        }
        self.listed = Some((newest_pid, Instant::now()));
        self.members.clear();
        let supervisor = self.read_supervisor();
        let mut waiting = supervisor.map_or(Vec::new(), |supervisor| supervisor.children());
        while let Some(member) = waiting.pop() {
            waiting.extend(member.children());
            self.members.push(member);
        }
        true
    }
}
