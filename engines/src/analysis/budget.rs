//! Sharing out the work that one game's analysis may take.

use std::time::Duration;

/// How much work one game's analysis may take.
#[derive(Clone, Copy)]
pub enum Budget<'a> {
    /// The same on every machine.
    Nodes(u64),
    /// `used` tells how much of it has gone, by whichever clock the caller likes.
    Time {
        limit: Duration,
        used: &'a dyn Fn() -> Duration,
    },
}

/// Until a search's speed has been seen, it is taken to be so many nodes in this time.
const ASSUMED_SPEED: (u64, Duration) = (500, Duration::from_millis(5));

impl Budget<'_> {
    /// The share that has gone, after `nodes` have been visited.
    pub(super) fn share_used(self, nodes: u64) -> f64 {
        match self {
            Budget::Nodes(limit) => nodes as f64 / limit.max(1) as f64,
            Budget::Time { limit, used } => used().div_duration_f64(limit),
        }
    }

    /// How many nodes all of it is worth, at the speed so far.
    pub(super) fn worth(self, nodes: u64) -> f64 {
        match self {
            Budget::Nodes(limit) => limit as f64,
            Budget::Time { limit, used } => {
                let (more_nodes, more_time) = ASSUMED_SPEED;
                (nodes + more_nodes) as f64 * limit.div_duration_f64(used() + more_time)
            }
        }
    }

    /// About how long it lasts, by which a search sizes its table.
    pub(super) fn duration(self) -> Duration {
        match self {
            Budget::Nodes(limit) => Duration::from_micros(limit / 2),
            Budget::Time { limit, .. } => limit,
        }
    }
}
