//! How much of a move's wall time to excuse, as a pure function of samples.
//!
//! An engine is charged its CPU time, and the time in which all its threads slept. So what is
//! excused is the time in which it wanted the core, less its CPU time. Threads that wait for each
//! other gain nothing, since one of them is then running.
//!
//! The kernel's waiting times cannot give that alone. They omit stolen time, a wait that is not
//! over yet, and threads that have ended, and those of different threads overlap. So each
//! [`Stretch`] has two estimates of the time wanted, and the greater counts.

use std::collections::HashMap;
use std::time::Duration;

use referee_sandbox::{Snapshot, ThreadState, ThreadTimes};

/// Reading more output than this between two samples is work that the engine has caused, and is
/// charged as its own.
const MAX_FREE_OUTPUT: u64 = 4096;

/// The engine, and the two processes that serve it, at one moment.
#[derive(Clone, Debug, Default)]
pub(super) struct Sample {
    pub(super) engine: Snapshot,
    /// The referee's thread.
    pub(super) referee: ThreadTimes,
    pub(super) supervisor: ThreadTimes,
    /// The bytes of the engine's output that have been read.
    pub(super) output: u64,
    /// Of the game's core. It is read only for an engine that has had several threads or children.
    pub(super) core_idle: Option<Duration>,
    pub(super) waits_for: WaitsFor,
}

/// What the engine needs from the referee's side, which outsiders can delay too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum WaitsFor {
    #[default]
    Nothing,
    /// To be launched or thawed.
    Supervisor,
    /// To have its reply or its other output read.
    Referee,
}

/// The account of one move, or of the start-up.
#[derive(Debug)]
pub(super) struct Account {
    last: Sample,
    wall: Duration,
    /// The engine wanted the core at the last sample, or has just been asked.
    wanted_at_last: bool,
    /// It was to be launched or thawed at the start, and has not run yet.
    needs_supervisor: bool,
    /// The time wanted in the stretches before this one.
    wanted: Duration,
    /// The part of that which is certain.
    proven: Duration,
    /// The time in which nothing ran on the core.
    idle: Duration,
    stretch: Stretch,
    /// The tree's CPU time at the start.
    cpu_at_start: Duration,
    /// The sum of the threads' CPU times, which is exact but misses any thread that no sample saw.
    threads_ran: Duration,
    /// The part of that sum from between the baseline and the start.
    ran_before: Duration,
    /// The referee's CPU time in reading a flood of output.
    reading: Duration,
    /// The intervals that ended in a stall which was taken for waiting.
    stalled: Duration,
    has_reaped: bool,
    /// Waiting that may have been for the engine's own discarded children.
    unproven: Duration,
    /// Time that the kernel may yet report as a wait.
    undecided: Duration,
}

/// The time from the start, or from a sample that found the engine asleep, to the next such sample.
#[derive(Debug, Default)]
struct Stretch {
    length: Duration,
    /// Each thread's running and waiting, as the kernel reports them.
    by_thread: HashMap<i32, Duration>,
    /// How long the referee and the supervisor waited while the engine needed them.
    served_late: Duration,
    /// What those times may hold from before the move.
    stale: Duration,
    /// The first estimate, a lower bound. It is exact for an engine with one busy thread.
    proven: Duration,
    /// The second: the intervals at both ends of which the engine wanted the core. It covers
    /// threads and children that take turns.
    sampled: Duration,
}

/// What two samples show about the interval between them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Throughout,
    /// At both ends, by threads that may have taken turns.
    Probably,
    PartlyAtMost,
}

impl Account {
    /// `baseline` was taken `age` before the start, when the tree's CPU time was `cpu_time`.
    pub(super) fn new(mut baseline: Sample, age: Duration, cpu_time: Duration) -> Account {
        let ran_before = cpu_time.saturating_sub(baseline.engine.cpu_time);
        baseline.engine.cpu_time = cpu_time;
        Account {
            cpu_at_start: best_cpu_time(&baseline.engine),
            needs_supervisor: baseline.waits_for == WaitsFor::Supervisor,
            last: baseline,
            wall: Duration::ZERO,
            wanted_at_last: true,
            wanted: Duration::ZERO,
            proven: Duration::ZERO,
            idle: Duration::ZERO,
            stretch: Stretch {
                stale: if ran_before.is_zero() {
                    Duration::ZERO
                } else {
                    age
                },
                ..Stretch::default()
            },
            threads_ran: Duration::ZERO,
            ran_before,
            reading: Duration::ZERO,
            stalled: Duration::ZERO,
            has_reaped: false,
            unproven: Duration::ZERO,
            undecided: Duration::ZERO,
        }
    }

    /// Takes the next sample, which was made `wall` after the start.
    pub(super) fn add(&mut self, wall: Duration, now: Sample) {
        let length = wall.saturating_sub(self.wall);
        let waited_before = self.waited();
        let (then, engine) = (&self.last.engine, &now.engine);
        let referee = now.referee.since(self.last.referee);
        // A kernel lock, such as `fork` takes, may be held by an outsider that waits for a core
        // itself. An engine can also stall on purpose, so stalls make up no more than half of what
        // is excused, and nothing on a quiet machine.
        let is_stalled =
            engine.is_stalled && !engine.is_runnable && (self.stalled + length) * 2 < waited_before;
        if is_stalled {
            self.stalled += length;
        }
        let wants = engine.is_runnable || is_stalled || now.waits_for != WaitsFor::Nothing;
        let wanted = match self.wanted_at_last && wants {
            true => wanted_between(then, engine),
            false => Wanted::PartlyAtMost,
        };

        let stretch = &mut self.stretch;
        let mut ran = Duration::ZERO;
        for (&id, thread) in &engine.threads {
            let before = then.threads.get(&id).copied().unwrap_or_default();
            let times = thread.times.since(before.times);
            *stretch.by_thread.entry(id).or_default() += times.ran + times.waited;
            ran += times.ran;
        }
        // They may have waited for the engine itself.
        let beyond_engine = |waited: Duration| waited.saturating_sub(ran);
        if self.needs_supervisor {
            stretch.served_late += beyond_engine(now.supervisor.since(self.last.supervisor).waited);
        }
        if now.waits_for == WaitsFor::Referee {
            stretch.served_late += beyond_engine(referee.waited);
        }
        stretch.length += length;
        stretch.proven += match wanted {
            Wanted::Throughout => length,
            _ => ran.min(length),
        };
        stretch.proven = stretch.proven.max(stretch.reported());
        stretch.sampled += match wanted {
            Wanted::Throughout | Wanted::Probably => length,
            // The waits of an ended thread are lost, and the referee's own wait stands in for them.
            _ if has_lost_a_thread(then, engine) => beyond_engine(referee.waited),
            _ => Duration::ZERO,
        };
        if !wants {
            self.proven += stretch.proven.min(stretch.length);
            self.wanted += std::mem::take(stretch).wanted();
        }
        if let Some((before, after)) = self.last.core_idle.zip(now.core_idle) {
            self.idle += after.saturating_sub(before);
        }

        let has_run = engine.cpu_time > then.cpu_time;
        if engine.is_runnable && wanted == Wanted::PartlyAtMost {
            self.undecided = length.saturating_sub(ran);
        } else if !wants {
            self.undecided = Duration::ZERO;
        } else if has_run {
            // The only wait that is still unreported began in this interval.
            self.undecided = self.undecided.min(length.saturating_sub(ran));
        }
        if now.output.saturating_sub(self.last.output) > MAX_FREE_OUTPUT {
            self.reading += referee.ran;
        }
        let may_hide_children = engine.discards_children
            && (engine.newest_pid != then.newest_pid || has_lost_a_thread(then, engine));
        self.has_reaped |= engine.reaped_faults != then.reaped_faults;
        self.needs_supervisor &= !has_run;
        self.threads_ran += ran;
        (self.wall, self.wanted_at_last, self.last) = (self.wall + length, wants, now);
        if may_hide_children {
            self.unproven = (self.unproven + self.waited()).saturating_sub(waited_before);
        }
    }

    /// The wall time, up to the last sample, in which outsiders kept the engine waiting.
    pub(super) fn excused(&self) -> Duration {
        let waited = self.waited().saturating_sub(self.unproven);
        // So little may be nothing but the rounding of its children's CPU time.
        if self.has_reaped && waited <= self.last.engine.rounding / 2 {
            return Duration::ZERO;
        }
        waited
    }

    /// What later samples may add to that, for a wait that had begun at the last one.
    pub(super) fn undecided(&self) -> Duration {
        self.undecided
    }

    pub(super) fn last(&self) -> &Sample {
        &self.last
    }

    pub(super) fn needs_supervisor(&self) -> bool {
        self.needs_supervisor
    }

    /// The CPU time that the engine has used or caused.
    pub(super) fn used(&self) -> Duration {
        let tree = best_cpu_time(&self.last.engine).saturating_sub(self.cpu_at_start);
        tree.max(self.threads_ran.saturating_sub(self.ran_before)) + self.reading
    }

    fn waited(&self) -> Duration {
        let proven = self.proven + self.stretch.proven.min(self.stretch.length);
        // Samples miss the sleeps between them, but an idle core kept nobody waiting. A quota idles the core too, so what is proven stands.
        let estimate =
            (self.wanted + self.stretch.wanted()).min(self.wall.saturating_sub(self.idle));
        estimate.max(proven).saturating_sub(self.used())
    }
}

impl Stretch {
    fn reported(&self) -> Duration {
        let busiest = self.by_thread.values().max().copied().unwrap_or_default();
        (busiest + self.served_late).saturating_sub(self.stale)
    }

    fn wanted(&self) -> Duration {
        self.proven.max(self.sampled).min(self.length)
    }
}

/// The middle of what the kernel's rounding leaves possible.
fn best_cpu_time(engine: &Snapshot) -> Duration {
    engine.cpu_time + engine.rounding / 2
}

/// For an interval at both ends of which the engine wanted the core.
fn wanted_between(then: &Snapshot, now: &Snapshot) -> Wanted {
    let pairs = now
        .threads
        .iter()
        .map(|(id, after)| (then.threads.get(id).copied().unwrap_or_default(), *after));
    let active: Vec<(ThreadState, ThreadState)> = pairs
        .filter(|(before, after)| after.is_runnable || before != after)
        .collect();
    // A thread that is not runnable now has blocked once, at the end of its work.
    let has_slept = |(before, after): (ThreadState, ThreadState)| {
        after.sleeps.saturating_sub(before.sleeps) > u64::from(!after.is_runnable)
    };
    let was_always_runnable = |&(before, after): &(ThreadState, ThreadState)| {
        before.is_runnable && after.is_runnable && !has_slept((before, after))
    };
    match active[..] {
        _ if active.iter().any(was_always_runnable) => Wanted::Throughout,
        _ if has_lost_a_thread(then, now) => Wanted::Probably,
        [] => Wanted::Throughout,
        [only] if has_slept(only) => Wanted::PartlyAtMost,
        [_] => Wanted::Throughout,
        _ => Wanted::Probably,
    }
}

fn has_lost_a_thread(then: &Snapshot, now: &Snapshot) -> bool {
    then.reaped_faults != now.reaped_faults
        || then.threads.keys().any(|id| !now.threads.contains_key(id))
}
