//! Deciding whether a program is over a limit.
//!
//! Memory is watched rather than capped by `setrlimit`, since runtimes reserve far more address
//! space than they use.

use std::time::Duration;

use referee_protocols::{Limits, Resource};

use super::folder::PrivateFolder;
use crate::process_tree::ProcessStat;

/// How long a frozen program may run in a whole game. Far more than the kernel's rounding can add
/// up to.
const MAX_TIME_AWAKE: Duration = Duration::from_millis(100);

pub(super) struct Watchdog {
    limits: Limits,
    is_frozen: bool,
    /// The process tree's user time at the last inspection of this freeze.
    frozen_user_time: Option<Duration>,
    time_awake: Duration,
    was_over_memory: bool,
}

pub(super) struct Inspection {
    pub(super) memory: u64,
    pub(super) excess: Option<Resource>,
    /// It has run while frozen, as it can with a timer that sends `SIGCONT`.
    pub(super) has_woken: bool,
}

impl Watchdog {
    pub(super) fn new(limits: Limits) -> Watchdog {
        Watchdog {
            limits,
            is_frozen: false,
            frozen_user_time: None,
            time_awake: Duration::ZERO,
            was_over_memory: false,
        }
    }

    pub(super) fn set_frozen(&mut self, is_frozen: bool) {
        (self.is_frozen, self.frozen_user_time) = (is_frozen, None);
    }

    pub(super) fn inspect(
        &mut self,
        members: &[ProcessStat],
        folder: &mut PrivateFolder,
    ) -> Inspection {
        let Limits {
            memory: most_memory,
            processes,
            disk,
        } = self.limits;
        let has_woken = self.is_frozen && self.note_time_awake(members);
        let (memory, is_over_memory) = self.measure_memory(members);
        let excess = if members.iter().map(|member| member.threads).sum::<u32>() > processes {
            Some(Resource::Processes(processes))
        } else if is_over_memory {
            Some(Resource::Memory(most_memory))
        } else if folder.is_over_limit() {
            Some(Resource::Disk(disk))
        } else {
            (self.time_awake > MAX_TIME_AWAKE).then_some(Resource::OpponentsTime)
        };
        Inspection {
            memory,
            excess,
            has_woken,
        }
    }

    /// The process tree's resident memory, and whether it is surely over the limit.
    fn measure_memory(&mut self, members: &[ProcessStat]) -> (u64, bool) {
        let limit = self.limits.memory;
        let mut memory = members.iter().map(|member| member.resident).sum();
        if memory > limit && members.len() > 1 {
            memory = members.iter().map(ProcessStat::fair_share_of_memory).sum();
        }
        // Between `vfork` and `exec` a child seems to hold all its parent's memory again, so a sum
        // must be seen twice.
        let was_over = std::mem::replace(&mut self.was_over_memory, memory > limit);
        (memory, memory > limit && (was_over || members.len() == 1))
    }

    fn note_time_awake(&mut self, members: &[ProcessStat]) -> bool {
        let now: Duration = members.iter().map(|member| member.user_time).sum();
        let awake = self
            .frozen_user_time
            .replace(now)
            .map_or(Duration::ZERO, |before| now.saturating_sub(before));
        self.time_awake += awake;
        !awake.is_zero()
    }
}
