//! Which cores there are, and which this referee takes.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io;
use std::os::unix::net::UnixDatagram;
use std::path::Path;
use std::time::Duration;

use procfs_core::{ExplicitSystemInfo, FromReadSI, KernelStats};
use referee_protocols::Limits;

use super::topology::{self, PhysicalCore};
use crate::os;

const DEVICES: &str = "/sys/devices";
/// How long the cores are watched to find the quietest. The kernel counts idle time in hundredths
/// of a second.
const WATCH: Duration = Duration::from_millis(60);

/// A core for one game at a time.
pub struct Core {
    number: usize,
    /// Tells other referees on this machine to prefer other cores, for as long as it is held.
    _claim: Option<UnixDatagram>,
}

/// One game for each physical core, or as many as the memory holds with both engines at their
/// limit.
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

/// One hardware thread of each physical core that games may use. Two threads of one core would slow
/// each other.
pub fn physical_cores() -> Vec<usize> {
    let cores = topology::read(Path::new(DEVICES), &allowed());
    cores.iter().map(|core| core.allowed[0]).collect()
}

/// Picks `count` cores: the quietest that no other referee holds first, and each again if there are
/// too few.
pub fn claim_cores(count: usize) -> Vec<Core> {
    let mut physical = topology::read(Path::new(DEVICES), &allowed());
    if count < physical.len() {
        sort_quietest_first(&mut physical, &watch_idle_time(), os::current_core());
    }
    let mut numbers: Vec<usize> = physical.iter().map(|core| core.allowed[0]).collect();
    let free = numbers.iter().filter_map(|&number| {
        Some(Core {
            number,
            _claim: Some(os::claim_core(number).ok()?),
        })
    });
    let mut cores: Vec<Core> = free.take(count).collect();

    numbers.sort_by_key(|&number| cores.iter().any(|core| core.number == number));
    let second_threads = physical.iter().flat_map(|core| &core.allowed[1..]);
    let (taken_by_others, ours) = numbers.split_at(numbers.len() - cores.len());
    let shared = taken_by_others.iter().chain(second_threads).chain(ours);
    let missing = count - cores.len();
    cores.extend(shared.cycle().take(missing).map(|&number| Core {
        number,
        _claim: None,
    }));
    cores
}

/// A core is as busy as its busiest thread. Among equals, the kernel has put this thread on one
/// with little else to do.
fn sort_quietest_first(
    cores: &mut [PhysicalCore],
    idle: &HashMap<usize, u64>,
    current: Option<usize>,
) {
    cores.sort_by_key(|core| {
        let idle = core.all.iter().filter_map(|cpu| idle.get(cpu)).min();
        Reverse((idle, current.is_some_and(|cpu| core.all.contains(&cpu))))
    });
}

/// The clock ticks for which each CPU is idle in the next moment.
fn watch_idle_time() -> HashMap<usize, u64> {
    // Only ticks are read, so the units don't matter.
    let units = ExplicitSystemInfo {
        boot_time_secs: 0,
        ticks_per_second: 100,
        page_size: 4096,
        is_little_endian: true,
    };
    let read = || -> Vec<u64> {
        let cpus = KernelStats::from_file("/proc/stat", &units).map(|stats| stats.cpu_time);
        let idle = cpus
            .iter()
            .flatten()
            .map(|cpu| cpu.idle + cpu.iowait.unwrap_or(0));
        idle.collect()
    };
    let online = topology::cpu_list(&Path::new(DEVICES).join("system/cpu/online"));
    let before = read();
    // A container may be shown other CPUs in one file than in the other.
    if before.is_empty() || before.len() != online.len() {
        return HashMap::new();
    }
    std::thread::sleep(WATCH);
    let ticks = read()
        .into_iter()
        .zip(before)
        .map(|(now, then)| now.saturating_sub(then));
    online.into_iter().zip(ticks).collect()
}

impl Core {
    /// Keeps the calling thread, and every process that it starts, on this core.
    pub fn pin_this_thread(&self) -> io::Result<()> {
        os::pin_to_cores(&[self.number])
    }

    /// The same, as far as the system lets it, until the value is dropped.
    pub fn pin_this_thread_for_now(&self) -> impl Drop + use<> {
        let before = EarlierCores(allowed());
        let _ = self.pin_this_thread();
        before
    }
}

struct EarlierCores(Vec<usize>);

impl Drop for EarlierCores {
    fn drop(&mut self) {
        let _ = os::pin_to_cores(&self.0);
    }
}

fn allowed() -> Vec<usize> {
    os::allowed_cores().unwrap_or_else(|| {
        (0..std::thread::available_parallelism().map_or(1, usize::from)).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quietest_core_is_the_one_whose_busiest_thread_idles_most() {
        let order = |idle: &[u64], current| {
            let mut cores = [0, 1, 2].map(|cpu| PhysicalCore {
                allowed: vec![cpu],
                all: vec![cpu, cpu + 3],
            });
            sort_quietest_first(
                &mut cores,
                &idle.iter().copied().enumerate().collect(),
                current,
            );
            cores.map(|core| core.allowed[0])
        };
        assert_eq!(order(&[6, 3, 5, 0, 6, 6], Some(0)), [2, 1, 0]);
        assert_eq!(order(&[], Some(4)), [1, 0, 2]);
    }
}
