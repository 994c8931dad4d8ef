//! Timing an engine fairly on any machine, and ending the check on time.
//!
//! A tournament plays an overloaded game again, and stops if the machine stays busy. An autograder is always busy and
//! must give an answer, so once the machine is seen to hold an engine back, the engine is timed by its CPU time.

use std::time::{Duration, Instant};

use referee_protocols::{Answer, Clocks, Fault, Prompt, Tier};
use referee_tournaments::journal::Exchange;
use rustix::time::{ClockId, clock_gettime};

use crate::driver::{Player, rule_out_the_machine};
use crate::error::RetryableError;

/// On a slow machine, a move may take this many times its limit by the clock.
const STRETCH: u32 = 4;
/// Longer than the period over which a container's CPU quota is shared out.
const PROBE: Duration = Duration::from_millis(400);

/// Why a game was left unfinished, through no fault of the engine's.
#[derive(Debug)]
pub(super) enum Cut {
    OutOfTime,
    SlowMachine,
    OutOfMemory,
    /// The check cannot go on.
    Error(RetryableError),
}

impl From<RetryableError> for Cut {
    fn from(trouble: RetryableError) -> Cut {
        match trouble {
            RetryableError::Overloaded { .. } => Cut::SlowMachine,
            RetryableError::OutOfMemory => Cut::OutOfMemory,
            trouble => Cut::Error(trouble),
        }
    }
}

impl From<referee_protocols::GameError> for Cut {
    fn from(error: referee_protocols::GameError) -> Cut {
        Cut::Error(error.into())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Timekeeper {
    pub(super) clocks: Clocks,
    pub(super) tier: Tier,
    pub(super) deadline: Instant,
    pub(super) goes_by_cpu_time: bool,
}

impl Timekeeper {
    /// Even a last word gets the time of a move, so that a slow one can be told from none. A late reply is a fault.
    pub(super) async fn ask(&self, player: &mut Player, prompt: Prompt) -> Result<Exchange, Cut> {
        let limit = self.clocks.move_limit();
        let patience = if self.goes_by_cpu_time {
            limit * STRETCH
        } else {
            limit
        };
        let (started, asked) = (
            Instant::now(),
            player.ask(Prompt {
                limit: patience,
                is_last_word: false,
                ..prompt
            }),
        );
        let mut exchange = match tokio::time::timeout_at(self.deadline.into(), asked).await {
            Ok(Err(RetryableError::Overloaded { percent }))
                if self.was_late_anyway(started.elapsed(), percent) =>
            {
                let answer = Fault::TimedOut { near_miss: None }.into();
                return Ok(Exchange {
                    side: prompt.side,
                    answer,
                    us: patience.as_micros() as u64,
                    cpu_us: 0,
                    waited_us: 0,
                });
            }
            answered => answered.map_err(|_| Cut::OutOfTime)??,
        };
        if matches!(exchange.answer, Answer::Reply(_)) && self.charge(&exchange) > limit {
            exchange.answer = Fault::TimedOut { near_miss: None }.into();
        }
        if let Answer::Fault(fault) = &exchange.answer {
            rule_out_the_machine(fault, self.tier).await?;
            if fault.is_about_time()
                && cpu_time(&exchange) < limit
                && was_held_back(std::slice::from_ref(&exchange))
            {
                return Err(Cut::SlowMachine);
            }
        }
        Ok(exchange)
    }

    /// Whether a wait, of which others took `percent`, left the engine far more than the move limit. One about as long
    /// as the start-up allowance may have been for that.
    fn was_late_anyway(&self, waited: Duration, percent: u32) -> bool {
        let is_start_up = waited.abs_diff(self.clocks.startup_limit()) < Duration::from_secs(3);
        let limit = self.clocks.move_limit();
        self.goes_by_cpu_time
            && !is_start_up
            && is_far_over(waited.min(limit * STRETCH), percent, limit)
    }

    /// The time that counts against the engine.
    pub(super) fn charge(&self, exchange: &Exchange) -> Duration {
        if self.goes_by_cpu_time {
            cpu_time(exchange).min(exchange.time())
        } else {
            exchange.time()
        }
    }

    /// For an engine whose `moves` are about to lose on their average.
    pub(super) fn rule_out_a_slow_machine(
        &self,
        player: &Player,
        moves: &[Exchange],
    ) -> Result<(), Cut> {
        let allowed = self.clocks.average_limit() * moves.len() as u32;
        if moves.iter().map(cpu_time).sum::<Duration>() > allowed {
            return Ok(());
        }
        let taken: Duration = moves.iter().map(Exchange::time).sum();
        match player.rule_out_overload_of_the_game() {
            Err(RetryableError::Overloaded { percent }) if is_far_over(taken, percent, allowed) => {
                Ok(())
            }
            Err(trouble) => Err(trouble.into()),
            Ok(()) if was_held_back(moves) => Err(Cut::SlowMachine),
            Ok(()) => Ok(()),
        }
    }
}

/// Whether a time would have been over the limit on a quiet machine too, with room for error in `percent`.
fn is_far_over(taken: Duration, percent: u32, limit: Duration) -> bool {
    taken * 100u32.saturating_sub(percent) > limit * 150
}

fn cpu_time(exchange: &Exchange) -> Duration {
    Duration::from_micros(exchange.cpu_us)
}

/// A CPU quota leaves the core idle, so it does not show as overload. It shows when an engine that was computing got
/// only part of a core, and so does this thread.
fn was_held_back(exchanges: &[Exchange]) -> bool {
    let total = |time: fn(&Exchange) -> Duration| exchanges.iter().map(time).sum::<Duration>();
    let is_partial = |share: f64| (0.1..0.9).contains(&share);
    is_partial(total(cpu_time).div_duration_f64(total(Exchange::time))) && share_of_a_core() < 0.9
}

fn share_of_a_core() -> f64 {
    let used = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let (started, before) = (Instant::now(), used());
    while started.elapsed() < PROBE {
        std::hint::spin_loop();
    }
    used()
        .saturating_sub(before)
        .div_duration_f64(started.elapsed())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_machine_excuses_only_the_time_that_it_took() {
        let clocks = Clocks::default();
        let keeper = Timekeeper {
            clocks,
            tier: Tier::Basic,
            deadline: Instant::now(),
            goes_by_cpu_time: true,
        };
        let is_late =
            |seconds, percent| keeper.was_late_anyway(Duration::from_secs(seconds), percent);
        assert_eq!(
            [is_late(120, 50), is_late(120, 75), is_late(30, 11)],
            [true, false, false]
        );
    }
}
