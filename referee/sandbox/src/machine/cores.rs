//! Which cores there are, and which this referee takes.

use std::collections::HashSet;
use std::os::unix::net::UnixDatagram;
use std::{fs, io};

use referee_protocols::Limits;

use crate::os;

/// A core for one game at a time.
pub struct Core {
    number: usize,
    /// Tells other referees on this machine to prefer other cores, for as long as it is held.
    _claim: Option<UnixDatagram>,
}

/// One game for each physical core, or as many as the memory holds with both engines at their limit.
pub fn default_jobs(limits: &Limits) -> usize {
    let by_memory = super::available_memory().map_or(usize::MAX, |bytes| {
        (bytes / 2 / limits.memory.max(1)) as usize
    });
    usable_cores().min(by_memory).max(1)
}

/// How many physical cores this process can keep busy, within any container's CPU quota.
pub fn usable_cores() -> usize {
    physical_cores()
        .len()
        .min(std::thread::available_parallelism().map_or(1, usize::from))
}

/// One hardware thread of each physical core that this process may use. Two threads of one core would slow each other.
pub fn physical_cores() -> Vec<usize> {
    let mut seen = HashSet::new();
    let siblings = |core| {
        fs::read_to_string(format!(
            "/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list"
        ))
    };
    allowed()
        .into_iter()
        .filter(|&core| siblings(core).map_or(true, |siblings| seen.insert(siblings)))
        .collect()
}

/// Picks `count` cores: those that no other referee holds first, and each again if there are too few.
pub fn claim_cores(count: usize) -> Vec<Core> {
    let mut numbers = physical_cores();
    // The kernel has put this thread on a core with little else to do.
    let quiet = numbers
        .iter()
        .position(|&number| Some(number) == os::current_core())
        .unwrap_or(0);
    numbers.rotate_left(quiet);
    let free = numbers.iter().filter_map(|&number| {
        Some(Core {
            number,
            _claim: Some(os::claim_core(number).ok()?),
        })
    });
    let mut cores: Vec<Core> = free.take(count).collect();

    numbers.sort_by_key(|&number| cores.iter().any(|core| core.number == number));
    let second_threads: Vec<usize> = allowed()
        .into_iter()
        .filter(|number| !numbers.contains(number))
        .collect();
    let (taken_by_others, ours) = numbers.split_at(numbers.len() - cores.len());
    let shared = [taken_by_others, &second_threads, ours]
        .concat()
        .into_iter()
        .cycle()
        .take(count - cores.len());
    cores.extend(shared.map(|number| Core {
        number,
        _claim: None,
    }));
    cores
}

impl Core {
    /// Keeps the calling thread, and every process that it starts, on this core.
    pub fn pin_this_thread(&self) -> io::Result<()> {
        os::pin_to_core(self.number)
    }
}

pub(super) fn allowed() -> Vec<usize> {
    os::allowed_cores().unwrap_or_else(|| {
        (0..std::thread::available_parallelism().map_or(1, usize::from)).collect()
    })
}
