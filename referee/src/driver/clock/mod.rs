//! An engine's clock: wall time, less the time in which processes outside its game kept it waiting
//! for the core.
//!
//! This module takes samples of the engine's threads, and [`account`] works out what they mean.

mod account;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use referee_sandbox::{ProcessTree, ThreadTimes, machine};

use super::output::Output;
use crate::error::RetryableError;
use account::{Account, Sample, WaitsFor};

/// A move is sampled at this fraction of its length so far, within the next two bounds.
const SAMPLE_FRACTION: u32 = 50;
const MIN_PERIOD: Duration = Duration::from_millis(4);
const MAX_PERIOD: Duration = Duration::from_millis(50);
/// Added to the period for each thread, so that sampling takes only a few percent of the core.
const PERIOD_PER_THREAD: Duration = Duration::from_millis(1);
const MAX_SAMPLE_TRIES: u32 = 3;
/// A move whose wall time is this close to its CPU time has nothing worth excusing, and needs no
/// sample.
const NEGLIGIBLE: Duration = Duration::from_millis(1);
/// During a move, so does one that lacks only this fraction more, which our own checks take.
const NEGLIGIBLE_FRACTION: u32 = 50;
/// A sample this late, for which the referee was not waiting for a core, shows that it or the
/// machine was stopped.
const MAX_DELAY: Duration = Duration::from_secs(1);
/// No move is excused more than this many times its limit, or a minute if that is more. In the
/// lesser tiers an engine can lower its own priority, and an endless loop must still end.
const MAX_EXCUSED_FACTOR: u32 = 100;
/// An engine is starved if it waited for longer than this in a game, and had under this share of
/// the core when it wanted it.
const STARVED_WAIT: Duration = Duration::from_millis(50);
const STARVED_SHARE: f64 = 0.8;

/// Times one engine through one game.
pub(super) struct Clock {
    /// Of the move or start-up that is being timed.
    started: Instant,
    cpu_at_start: Duration,
    account: Account,
    sampled: Instant,
    next_sample: Instant,
    /// Over the game's moves.
    used: Duration,
    excused: Duration,
}

/// What a move took.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Timing {
    pub(super) charged: Duration,
    pub(super) excused: Duration,
    pub(super) cpu_time: Duration,
}

impl Clock {
    pub(super) fn new() -> Clock {
        let now = Instant::now();
        Clock {
            started: now,
            cpu_at_start: Duration::ZERO,
            account: Account::new(Sample::default(), Duration::ZERO, Duration::ZERO),
            sampled: now,
            next_sample: now,
            used: Duration::ZERO,
            excused: Duration::ZERO,
        }
    }

    /// Starts on the start-up, just before the launch. There are no threads to sample yet.
    pub(super) fn start_up(&mut self, tree: &ProcessTree) {
        let baseline = Sample {
            referee: ThreadTimes::of_this_thread(),
            supervisor: tree.supervisor_times(),
            waits_for: WaitsFor::Supervisor,
            ..Sample::default()
        };
        self.sampled = Instant::now();
        self.start_from(baseline, Duration::ZERO);
    }

    /// Starts on a move. Quick moves share one baseline, so that they cost no sample.
    pub(super) fn start(&mut self, is_frozen: bool, tree: &mut ProcessTree, output: &Output) {
        let mut baseline = if self.sampled.elapsed() < self.min_period() {
            self.account.last().clone()
        } else {
            let baseline;
            (self.sampled, baseline) = self.take_timed_sample(tree, output);
            baseline
        };
        baseline.waits_for = if is_frozen {
            WaitsFor::Supervisor
        } else {
            WaitsFor::Nothing
        };
        self.start_from(baseline, tree.cpu_time());
    }

    /// When to call [`is_over`](Clock::is_over) next: for a sample, or because the limit may have
    /// passed.
    pub(super) fn next_check(&self, limit: Duration) -> Instant {
        self.next_sample.min(self.deadline(limit))
    }

    /// Whether the engine has surely been charged more than `limit`. It takes a sample if one is
    /// due.
    pub(super) fn is_over(
        &mut self,
        limit: Duration,
        tree: &mut ProcessTree,
        output: &Output,
    ) -> Result<bool, RetryableError> {
        let now = Instant::now();
        if now < self.next_check(limit) {
            return Ok(false);
        }
        // A sample has nothing to explain if the engine's one thread has had the core. A
        // check that is late may show a pause, and so takes one.
        if now < self.started + limit && now < self.next_sample + MIN_PERIOD {
            let used = tree.cpu_time().saturating_sub(self.cpu_at_start);
            let (wall, last) = (now - self.started, &self.account.last().engine);
            let is_alone = last.threads.len() == 1 && last.newest_pid == tree.newest_pid();
            if wall < used + NEGLIGIBLE + wall / NEGLIGIBLE_FRACTION && is_alone {
                self.plan_sample(now);
                return Ok(false);
            }
        }
        let (now, mut sample) = self.take_timed_sample(tree, output);
        if output.has_unread() {
            sample.waits_for = WaitsFor::Referee;
        } else if self.account.needs_supervisor()
            && sample.engine.cpu_time == self.cpu_at_start
            && tree.supervisor_state().is_runnable
        {
            sample.waits_for = WaitsFor::Supervisor;
        }
        self.add(now, sample)?;
        Ok(now > self.deadline(limit))
    }

    /// Ends a move whose answer, or the end of whose output, was read at `stopped`.
    pub(super) fn stop(
        &mut self,
        stopped: Instant,
        limit: Duration,
        tree: &mut ProcessTree,
        output: &Output,
    ) -> Result<Timing, RetryableError> {
        let stopped = stopped.max(self.started);
        let wall = stopped - self.started;
        let cpu_time = tree.cpu_time().saturating_sub(self.cpu_at_start);
        if wall > limit.min(cpu_time + NEGLIGIBLE) {
            let sample = Sample {
                waits_for: WaitsFor::Referee,
                ..self.take_sample(tree, output)
            };
            self.add(stopped, sample)?;
        }
        Ok(self.timing(wall, cpu_time, limit))
    }

    /// Ends a move for which [`is_over`](Clock::is_over) has just been true.
    pub(super) fn stop_late(&self, limit: Duration) -> Timing {
        let cpu_time = self.account.last().engine.cpu_time;
        self.timing(
            self.sampled - self.started,
            cpu_time.saturating_sub(self.cpu_at_start),
            limit,
        )
    }

    /// Counts a move towards [`is_starved`](Clock::is_starved).
    pub(super) fn count(&mut self, timing: Timing) {
        self.used += timing.cpu_time.max(self.account.used());
        self.excused += timing.excused;
    }

    pub(super) fn is_starved(&self) -> bool {
        is_starved(self.used, self.excused)
    }

    fn deadline(&self, limit: Duration) -> Instant {
        let excused = self.account.excused() + self.account.undecided();
        self.started + limit + excused.min(max_excused(limit))
    }

    fn timing(&self, wall: Duration, cpu_time: Duration, limit: Duration) -> Timing {
        let possible = wall.saturating_sub(cpu_time).min(max_excused(limit));
        let excused = self.account.excused().min(possible);
        Timing {
            charged: wall - excused,
            excused,
            cpu_time,
        }
    }

    fn start_from(&mut self, baseline: Sample, cpu_time: Duration) {
        self.account = Account::new(baseline, self.sampled.elapsed(), cpu_time);
        (self.started, self.cpu_at_start) = (Instant::now(), cpu_time);
        self.next_sample = self.started + self.min_period();
    }

    fn add(&mut self, at: Instant, sample: Sample) -> Result<(), RetryableError> {
        let referee = sample.referee.since(self.account.last().referee);
        if at > self.next_sample + referee.ran + referee.waited + MAX_DELAY {
            return Err(RetryableError::Paused);
        }
        let wall = at - self.started;
        self.account.add(wall, sample);
        self.sampled = at;
        self.plan_sample(at);
        Ok(())
    }

    fn plan_sample(&mut self, at: Instant) {
        let wall = at - self.started;
        let period = (wall / SAMPLE_FRACTION).min(MAX_PERIOD);
        // The nanoseconds serve as a random number, so that no engine's rhythm keeps step with the
        // samples.
        let jitter = 0.75 + f64::from(wall.subsec_nanos() % 1000) / 2000.0;
        self.next_sample = at + period.max(self.min_period()).mul_f64(jitter);
    }

    /// Takes the sample again if the referee lost the core meanwhile, since its parts are then from
    /// different times.
    fn take_timed_sample(&self, tree: &mut ProcessTree, output: &Output) -> (Instant, Sample) {
        let mut tries = 1;
        loop {
            let (at, sample) = (Instant::now(), self.take_sample(tree, output));
            if at.elapsed() < self.min_period() / 2 || tries == MAX_SAMPLE_TRIES {
                return (at, sample);
            }
            tries += 1;
        }
    }

    fn take_sample(&self, tree: &mut ProcessTree, output: &Output) -> Sample {
        let (referee, supervisor) = (ThreadTimes::of_this_thread(), tree.supervisor_times());
        let engine = tree.snapshot();
        let is_several = engine.threads.len() > 1 || self.account.last().core_idle.is_some();
        Sample {
            referee,
            supervisor,
            engine,
            output: output.bytes_read(),
            core_idle: is_several.then(machine::core_idle_time).flatten(),
            waits_for: WaitsFor::Nothing,
        }
    }

    fn min_period(&self) -> Duration {
        MIN_PERIOD + PERIOD_PER_THREAD * self.account.last().engine.threads.len() as u32
    }
}

fn max_excused(limit: Duration) -> Duration {
    (limit * MAX_EXCUSED_FACTOR).max(Duration::from_secs(60))
}

fn is_starved(used: Duration, excused: Duration) -> bool {
    excused > STARVED_WAIT && used < (used + excused).mul_f64(STARVED_SHARE)
}

/// A short, uncharged wait for an engine, such as for its exit, which load lengthens.
pub(super) struct Grace {
    length: Duration,
    started: Instant,
    cpu_at_start: Option<Duration>,
}

impl Grace {
    /// Load lengthens it no more than this many times.
    const MAX_FACTOR: u32 = 40;

    pub(super) fn new(length: Duration) -> Grace {
        Grace {
            length,
            started: Instant::now(),
            cpu_at_start: None,
        }
    }

    /// It lasts for its length, and then while the engine or its supervisor wants the core and the
    /// engine has not had that much.
    pub(super) fn is_over(&mut self, tree: &mut ProcessTree) -> bool {
        let cpu_time = tree.cpu_time();
        let used = cpu_time.saturating_sub(*self.cpu_at_start.get_or_insert(cpu_time));
        let elapsed = self.started.elapsed();
        elapsed > self.length
            && (used > self.length
                || elapsed > self.length * Grace::MAX_FACTOR
                || !(tree.snapshot().is_runnable || tree.supervisor_state().is_runnable))
    }
}
