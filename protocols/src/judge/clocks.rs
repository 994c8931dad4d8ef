//! The time limits, and what they leave for a move.

use std::time::Duration;

use referee_text::units::exact_time;
use serde::{Deserialize, Serialize};

/// The time limits, in whole milliseconds. Only with a total can `move_ms` or `average_ms` be unset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clocks {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub move_ms: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub average_ms: Option<u32>,
    pub startup_ms: u32,
    /// Each player's time for the whole game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total_ms: Option<u32>,
    /// Added to a player's total after each of its moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub increment_ms: Option<u32>,
}

/// One limit that is in force.
pub struct TimeLimit {
    /// Its key under a roster's `[limits]`.
    pub key: &'static str,
    pub title: &'static str,
    pub time: Duration,
}

impl Clocks {
    const DEFAULT_MOVE_MS: u32 = 30_000;
    /// The longest that the referee waits for `loss` or `forfeit` once the result is settled.
    const LAST_WORD: Duration = Duration::from_secs(2);
    /// Most games end long before their last possible move, so time is shared over this many.
    const MOVES_TO_GO: u32 = 16;

    /// The defaults, with another move limit.
    pub fn per_move(move_ms: u32) -> Clocks {
        Clocks {
            move_ms: Some(move_ms),
            ..Clocks::default()
        }
    }

    /// A total for the game, and no limit on a move or the average.
    pub fn per_game(total_ms: u32) -> Clocks {
        Clocks {
            move_ms: None,
            average_ms: None,
            total_ms: Some(total_ms),
            ..Clocks::default()
        }
    }

    pub fn move_limit(&self) -> Option<Duration> {
        self.move_ms.map(from_ms)
    }

    pub fn average_limit(&self) -> Option<Duration> {
        self.average_ms.map(from_ms)
    }

    pub fn startup_limit(&self) -> Duration {
        from_ms(self.startup_ms)
    }

    pub fn total_limit(&self) -> Option<Duration> {
        self.total_ms.map(from_ms)
    }

    pub fn increment(&self) -> Duration {
        from_ms(self.increment_ms.unwrap_or(0))
    }

    pub fn last_word_limit(&self) -> Duration {
        self.move_limit()
            .map_or(Self::LAST_WORD, |limit| limit.min(Self::LAST_WORD))
    }

    /// What is left of the total, if there is one, once a player has spent this on so many moves.
    pub fn time_left(&self, moves: u32, spent: Duration) -> Option<Duration> {
        Some((self.total_limit()? + self.increment() * moves).saturating_sub(spent))
    }

    /// The deadline of a move that starts with this much of the total left.
    pub fn deadline(&self, time_left: Option<Duration>) -> Duration {
        least([self.move_limit(), time_left])
    }

    /// What a move can take and leave enough for the later ones, however many there are.
    pub fn budget(&self, time_left: Option<Duration>) -> Duration {
        let share = time_left.map(|left| left.min(left / Self::MOVES_TO_GO + self.increment()));
        least([self.move_limit(), self.average_limit(), share])
    }

    /// What each of a player's first `moves` moves can take within every limit.
    pub fn even_pace(&self, moves: u32) -> Duration {
        let moves = moves.max(1);
        let share = self
            .time_left(moves - 1, Duration::ZERO)
            .map(|all| all / moves);
        least([
            self.move_limit(),
            self.average_limit(),
            self.total_limit(),
            share,
        ])
    }

    /// The most that one player can think in so many moves. The average is judged only at the end,
    /// so it does not count.
    pub fn max_thinking(&self, moves: u32) -> Duration {
        least([
            self.move_limit().map(|limit| limit * moves),
            self.time_left(moves, Duration::ZERO),
        ])
    }

    /// Every limit that is in force.
    pub fn limits(&self) -> Vec<TimeLimit> {
        // Every field is named, so that a new limit cannot be left out.
        let Clocks {
            move_ms,
            average_ms,
            startup_ms,
            total_ms,
            increment_ms,
        } = *self;
        let limits = [
            ("total", "All moves in a game", total_ms),
            ("increment", "Added after each move", increment_ms),
            ("move", "Any one move", move_ms),
            ("average", "Average move in a game", average_ms),
            ("startup", "Starting up", Some(startup_ms)),
        ];
        let in_force = limits.into_iter().filter_map(|(key, title, ms)| {
            let time = from_ms(ms?);
            Some(TimeLimit { key, title, time })
        });
        in_force.collect()
    }

    /// "30 s for a move and 20 s on average".
    pub fn describe(&self) -> String {
        let increment = self.increment_ms.map_or(String::new(), |ms| {
            format!(" plus {} a move", exact_time(from_ms(ms)))
        });
        let limits = [
            (self.total_limit(), format!("for the game{increment}")),
            (self.move_limit(), "for a move".to_owned()),
            (self.average_limit(), "on average".to_owned()),
        ];
        let limits: Vec<String> = limits
            .into_iter()
            .filter_map(|(time, what)| Some(format!("{} {what}", exact_time(time?))))
            .collect();
        match limits.as_slice() {
            [first, second, third] => format!("{first}, {second} and {third}"),
            fewer => fewer.join(" and "),
        }
    }
}

impl Default for Clocks {
    fn default() -> Clocks {
        Clocks {
            move_ms: Some(Clocks::DEFAULT_MOVE_MS),
            average_ms: Some(20_000),
            startup_ms: 30_000,
            total_ms: None,
            increment_ms: None,
        }
    }
}

fn from_ms(ms: u32) -> Duration {
    Duration::from_millis(ms.into())
}

/// Only an edited journal has no limit at all.
fn least<const N: usize>(limits: [Option<Duration>; N]) -> Duration {
    let least = limits.into_iter().flatten().min();
    least.unwrap_or(from_ms(Clocks::DEFAULT_MOVE_MS))
}
