//! Measuring how long processes outside a game kept an engine off its core.
//!
//! Two things must both be true: the engine's threads waited for the core, and the core was busy with work that was not
//! the game's. So neither an engine that sleeps on a busy machine nor one that crowds its own core earns a replay.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use referee_sandbox::machine::CoreTimes;
use referee_sandbox::system::ticks;
use referee_sandbox::{ProcessTree, ThreadTimes};

use crate::error::RetryableError;

/// The rules call it overload when an engine is kept waiting for more than this part of its time.
const TOLERATED: f64 = 0.1;
/// A sample this late, with the engine not running either, shows that the whole machine stood still.
const STANDSTILL: Duration = Duration::from_secs(1);

pub(super) struct Meter {
    /// How often to sample. Quicker moves cost nothing, and hide no more than this.
    period: Duration,
    last: Option<Sample>,
    this_move: Tally,
    earlier_moves: Tally,
}

struct Sample {
    at: Instant,
    core: CoreTimes,
    /// The engine's and its supervisor's.
    cpu_time: Duration,
    threads: HashMap<i32, ThreadTimes>,
    referee: ThreadTimes,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    /// The time that the engine was charged.
    charged: Duration,
    /// Seconds in which the core did neither the game's work nor nothing. Rounding can make it negative.
    foreign: f64,
    waited: Duration,
    births: u32,
}

impl Meter {
    /// `shortest_limit` is the least time on which the engine could lose.
    pub(super) fn new(shortest_limit: Duration) -> Meter {
        let period =
            (shortest_limit / 100).clamp(Duration::from_millis(4), Duration::from_millis(100));
        Meter {
            period,
            last: None,
            this_move: Tally::default(),
            earlier_moves: Tally::default(),
        }
    }

    pub(super) fn next_sample(&self) -> Instant {
        self.last
            .as_ref()
            .map_or_else(Instant::now, |last| last.at + self.period)
    }

    fn is_due(&self) -> bool {
        self.next_sample() <= Instant::now()
    }

    /// Starts on a move, or on the start-up, whose tally is dropped when the first move starts.
    pub(super) fn start(&mut self, process_tree: &mut ProcessTree) {
        self.this_move = Tally::default();
        if self.is_due() {
            self.last = Some(Sample::take(process_tree));
        }
    }

    /// Call it whenever the referee wakes during a move. `is_last` is true when the move has ended.
    pub(super) fn sample_if_due(
        &mut self,
        process_tree: &mut ProcessTree,
        is_last: bool,
    ) -> Result<(), RetryableError> {
        if !self.is_due() {
            return Ok(());
        }
        let now = Sample::take(process_tree);
        if let Some(before) = &self.last {
            let (elapsed, own) = (now.at - before.at, now.own_time_since(before));
            if elapsed > self.period + STANDSTILL && own < elapsed / 2 {
                return Err(RetryableError::Paused);
            }
            let idle = now.core.idle.saturating_sub(before.core.idle);
            self.this_move.foreign +=
                (elapsed * now.core.cores).as_secs_f64() - (idle + own).as_secs_f64();
            self.this_move.waited += now.threads_since(before).waited
                + now.core.stolen.saturating_sub(before.core.stolen);
            if is_last {
                // A reply that the referee was kept from reading is late through no fault of the engine's.
                self.this_move.waited += now.referee.waited.saturating_sub(before.referee.waited);
            }
        }
        self.last = Some(now);
        Ok(())
    }

    /// Closes the move's tally, with the processes and threads that the engine started in it.
    pub(super) fn finish(&mut self, charged: Duration, births: u32) {
        (self.this_move.charged, self.this_move.births) = (charged, births);
        let all = &mut self.earlier_moves;
        all.charged += charged;
        all.foreign += self.this_move.foreign;
        all.waited += self.this_move.waited;
        all.births = all.births.saturating_add(births);
    }

    pub(super) fn rule_out_overload_of_the_move(&self) -> Result<(), RetryableError> {
        self.rule_out_overload(self.this_move)
    }

    pub(super) fn rule_out_overload_of_the_game(&self) -> Result<(), RetryableError> {
        self.rule_out_overload(self.earlier_moves)
    }

    fn rule_out_overload(&self, tally: Tally) -> Result<(), RetryableError> {
        tracing::debug!("an engine is about to lose on time: {tally:?}");
        // The kernel gives idle time in ticks, so one of them proves nothing.
        let foreign = tally.foreign - ticks(1).as_secs_f64();
        let share =
            |foreign: f64| foreign.min(tally.waited.as_secs_f64()) / tally.charged.as_secs_f64();
        // A child that lives between two samples, and that nobody reaps, leaves no trace and looks like a stranger.
        let could_be_its_own = self.period.as_secs_f64() * f64::from(tally.births);
        if share(foreign - could_be_its_own) > TOLERATED
            || (share(foreign) > TOLERATED && is_core_contended_now())
        {
            return Err(RetryableError::Overloaded {
                percent: (share(foreign).min(1.0) * 100.0).ceil() as u32,
            });
        }
        Ok(())
    }
}

impl Sample {
    fn take(process_tree: &mut ProcessTree) -> Sample {
        Sample {
            at: Instant::now(),
            core: CoreTimes::read(),
            cpu_time: process_tree.cpu_time() + process_tree.supervisor_cpu_time(),
            threads: process_tree.thread_times().into_iter().collect(),
            referee: ThreadTimes::of_this_thread(),
        }
    }

    fn threads_since(&self, before: &Sample) -> ThreadTimes {
        let mut total = ThreadTimes::default();
        for (id, now) in &self.threads {
            let then = before.threads.get(id).copied().unwrap_or_default();
            total.ran += now.ran.saturating_sub(then.ran);
            total.waited += now.waited.saturating_sub(then.waited);
        }
        total
    }

    /// The game's own CPU time. Each of the two measures of the engine's can miss some of its children.
    fn own_time_since(&self, before: &Sample) -> Duration {
        let engine = self
            .cpu_time
            .saturating_sub(before.cpu_time)
            .max(self.threads_since(before).ran);
        engine + self.referee.ran.saturating_sub(before.referee.ran)
    }
}

/// Tries the core itself for a moment. Both engines are frozen, so whoever gets in the way is a stranger.
fn is_core_contended_now() -> bool {
    let (started, before) = (Instant::now(), ThreadTimes::of_this_thread());
    while started.elapsed() < Duration::from_millis(200) {
        std::hint::spin_loop();
    }
    ThreadTimes::of_this_thread()
        .waited
        .saturating_sub(before.waited)
        > started.elapsed().mul_f64(TOLERATED)
}
