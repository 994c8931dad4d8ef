//! Sharing out thinking time so that no limit is ever broken.

use std::time::{Duration, Instant};

use referee_protocols::Clocks;

/// A busy machine can keep an engine off its core for tens of milliseconds, however short the limit
/// is.
const FIXED_MARGIN: Duration = Duration::from_millis(60);

/// One engine's time in one game.
pub struct Clock {
    clocks: Clocks,
    moves: u32,
    spent: Duration,
}

impl Clock {
    pub fn new(clocks: &Clocks) -> Clock {
        Clock {
            clocks: *clocks,
            moves: 0,
            spent: Duration::ZERO,
        }
    }

    /// The deadline for a question that was read at `asked`.
    pub(crate) fn deadline(&self, asked: Instant) -> Deadline {
        Deadline::new(asked, self.allowed())
    }

    /// What the next move may take, if its deadline is `limit`.
    pub fn allowed_within(&self, limit: Duration) -> Duration {
        self.allowed().min(less_margin(limit))
    }

    fn allowed(&self) -> Duration {
        let Clock {
            clocks,
            moves,
            spent,
        } = *self;
        // The average must hold even if this move is the game's last.
        let within_average = (clocks.average_limit())
            .map(|average| (less_margin(average) * (moves + 1)).saturating_sub(spent));
        let within_total = clocks.total_limit().map(|total| {
            let increments = less_margin(clocks.increment()) * moves;
            let left = (less_margin(total) + increments).saturating_sub(spent);
            let total_only = Clocks {
                move_ms: None,
                average_ms: None,
                ..clocks
            };
            total_only.budget(Some(left))
        });
        let limits = [
            clocks.move_limit().map(less_margin),
            within_average,
            within_total,
        ];
        limits.into_iter().flatten().min().unwrap_or_default()
    }

    pub fn charge(&mut self, spent: Duration) {
        self.moves += 1;
        self.spent += spent;
    }
}

fn less_margin(limit: Duration) -> Duration {
    limit
        .saturating_sub(limit / 10 + FIXED_MARGIN)
        .max(limit / 5)
}

/// When a search must stop.
#[derive(Clone, Debug)]
pub struct Deadline {
    start: Instant,
    allowed: Duration,
    nodes: u64,
    max_nodes: u64,
}

/// A search was cut short, and its result means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfTime;

impl Deadline {
    /// Reading the time costs as much as visiting a few nodes, so it is read only this often.
    const NODES_PER_CLOCK_READ: u64 = 64;

    fn new(start: Instant, allowed: Duration) -> Deadline {
        Deadline {
            start,
            allowed,
            nodes: 0,
            max_nodes: u64::MAX,
        }
    }

    pub fn after(allowed: Duration) -> Deadline {
        Deadline::new(Instant::now(), allowed)
    }

    pub fn never() -> Deadline {
        Deadline::after(Duration::MAX)
    }

    /// A limit on work rather than time, so that the search is the same on every machine.
    pub fn after_nodes(max_nodes: u64) -> Deadline {
        Deadline {
            max_nodes,
            ..Deadline::never()
        }
    }

    /// How many nodes have been visited.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Whether so much of the time has gone that a deeper search would hardly get started.
    pub fn is_near(&self) -> bool {
        self.start.elapsed() >= self.allowed / 4 * 3
    }

    /// Counts a node, and says whether the search must stop.
    #[inline]
    pub(crate) fn visit(&mut self) -> Result<(), OutOfTime> {
        self.nodes += 1;
        let is_late = self.nodes.is_multiple_of(Self::NODES_PER_CLOCK_READ)
            && (self.nodes >= self.max_nodes || self.start.elapsed() >= self.allowed);
        if is_late { Err(OutOfTime) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(clock: &Clock) -> Duration {
        clock.deadline(Instant::now()).allowed
    }

    fn clock(move_ms: u32, average_ms: u32) -> Clock {
        Clock::new(&Clocks {
            move_ms: Some(move_ms),
            average_ms: Some(average_ms),
            ..Clocks::default()
        })
    }

    #[test]
    fn both_limits_hold_whenever_the_game_ends_even_if_every_move_is_30_ms_late() {
        for (move_ms, average_ms) in [
            (50, 50),
            (50, 20_000),
            (1000, 50),
            (1000, 1000),
            (30_000, 20_000),
        ] {
            let (mut clock, mut total) = (clock(move_ms, average_ms), Duration::ZERO);
            for moves in 1..=200 {
                let thought = if moves % 7 < 3 {
                    Duration::ZERO
                } else {
                    allowed(&clock)
                };
                let spent = thought + Duration::from_millis(30);
                clock.charge(spent);
                total += spent;
                assert!(
                    spent.as_millis() < move_ms.into()
                        && (total / moves).as_millis() < average_ms.into()
                );
            }
        }
    }

    #[test]
    fn a_total_lasts_through_a_long_game_and_most_of_it_is_used() {
        for (total_ms, increment_ms) in [
            (2000, None),
            (180_000, None),
            (500, Some(100)),
            (100, Some(2000)),
        ] {
            let clocks = Clocks {
                increment_ms,
                ..Clocks::per_game(total_ms)
            };
            let (mut clock, mut total) = (Clock::new(&clocks), Duration::ZERO);
            for moves in 0..200 {
                let spent = allowed(&clock) + Duration::from_millis(1);
                assert!(
                    Some(spent) < clocks.time_left(moves, total),
                    "{clocks:?}, move {moves}"
                );
                clock.charge(spent);
                total += spent;
            }
            assert!(total > clocks.max_thinking(200) / 4, "{clocks:?}");
        }
    }

    #[test]
    fn time_saved_on_a_forced_move_goes_to_later_ones() {
        let mut clock = clock(30_000, 20_000);
        assert_eq!(allowed(&clock), Duration::from_millis(17_940));
        clock.charge(Duration::ZERO);
        assert_eq!(allowed(&clock), Duration::from_millis(26_940));
    }

    #[test]
    fn an_overrun_is_repaid() {
        let mut clock = clock(30_000, 1000);
        clock.charge(Duration::from_millis(2000));
        assert_eq!(allowed(&clock), Duration::ZERO);
        clock.charge(Duration::ZERO);
        assert_eq!(allowed(&clock), Duration::from_millis(3 * 840 - 2000));
    }
}
