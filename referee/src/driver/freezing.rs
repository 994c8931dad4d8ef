//! When an engine that has answered is frozen and inspected.
//!
//! That costs several times as much as a move of 50 µs. So an engine that has done next to nothing
//! since its first move is frozen only if its opponent's move lasts.

use std::time::{Duration, Instant};

use referee_protocols::Answer;

/// An engine that has used more CPU time than this since its first move, in turn or out of it, is
/// frozen after every move.
const MAX_CPU_TIME: Duration = Duration::from_millis(2);
const MAX_DELAY: Duration = Duration::from_millis(2);

#[derive(Default)]
pub(super) struct Freezing {
    may_wait: bool,
    cpu_after_first_move: Option<Duration>,
    due: Option<Instant>,
}

impl Freezing {
    /// For a caller that asks the opponent at once, and meanwhile keeps to [`due`](Freezing::due).
    pub(super) fn allow_waiting(&mut self) {
        self.may_wait = true;
    }

    /// Is told of each answer, with the CPU time since the launch, and says whether the engine may
    /// stay as it is for now.
    pub(super) fn can_wait(&mut self, answer: &Answer, cpu_time: Duration) -> bool {
        let before = self.cpu_after_first_move;
        self.cpu_after_first_move = before.or(Some(cpu_time));
        let can_wait = self.may_wait
            && matches!(answer, Answer::Reply(_))
            && before.is_some_and(|before| cpu_time.saturating_sub(before) < MAX_CPU_TIME);
        self.due = can_wait.then(|| Instant::now() + MAX_DELAY);
        can_wait
    }

    /// When to freeze an engine that was left running.
    pub(super) fn due(&self) -> Option<Instant> {
        self.due
    }
}

#[cfg(test)]
mod tests {
    use referee_protocols::Reply;

    use super::*;

    #[test]
    fn only_an_engine_that_has_done_next_to_nothing_since_its_first_move_waits() {
        let waits = |may_wait, cpu_us: [u64; 5]| {
            let mut freezing = Freezing {
                may_wait,
                ..Freezing::default()
            };
            cpu_us.map(|us| {
                let waits = freezing.can_wait(&Reply::Loss.into(), Duration::from_micros(us));
                assert_eq!(freezing.due().is_some(), waits);
                waits
            })
        };
        let cpu_us = [90_000, 90_050, 91_900, 92_100, 92_110];
        assert_eq!(waits(true, cpu_us), [false, true, true, false, false]);
        assert_eq!(waits(false, cpu_us), [false; 5]);
    }
}
