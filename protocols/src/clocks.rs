//! The time limits.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The time limits, in whole milliseconds as the engines are told them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clocks {
    pub move_ms: u32,
    pub average_ms: u32,
    pub startup_ms: u32,
}

impl Clocks {
    /// The longest that the referee waits for `loss` or `forfeit` once the result is settled.
    const LAST_WORD: Duration = Duration::from_secs(2);

    pub fn move_limit(&self) -> Duration {
        Duration::from_millis(self.move_ms.into())
    }

    pub fn average_limit(&self) -> Duration {
        Duration::from_millis(self.average_ms.into())
    }

    pub fn startup_limit(&self) -> Duration {
        Duration::from_millis(self.startup_ms.into())
    }

    pub fn last_word_limit(&self) -> Duration {
        self.move_limit().min(Self::LAST_WORD)
    }
}

impl Default for Clocks {
    fn default() -> Clocks {
        Clocks { move_ms: 30_000, average_ms: 20_000, startup_ms: 30_000 }
    }
}
