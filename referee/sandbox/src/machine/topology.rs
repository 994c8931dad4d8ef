//! Which hardware threads share a physical core, and which cores are of one kind, as `/sys/devices`
//! shows them.

use std::fs;
use std::path::Path;

/// A core this much slower than the fastest is of another kind. Cores of one kind differ by a few
/// percent.
const MIN_SPEED_PERCENT: u64 = 85;

/// The hardware threads of one physical core.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PhysicalCore {
    /// Those that this process may use. Never empty.
    pub(super) allowed: Vec<usize>,
    pub(super) all: Vec<usize>,
}

/// The physical cores with a thread in `allowed`. On a hybrid CPU only the fastest kind, so that
/// all games get equal hardware.
pub(super) fn read(devices: &Path, allowed: &[usize]) -> Vec<PhysicalCore> {
    let file_of = |cpu: usize, name: &str| devices.join(format!("system/cpu/cpu{cpu}/{name}"));
    let mut cpus = allowed.to_vec();

    let intel_performance_cores = cpu_list(&devices.join("cpu_core/cpus"));
    if cpus.iter().any(|cpu| intel_performance_cores.contains(cpu)) {
        cpus.retain(|cpu| intel_performance_cores.contains(cpu));
    }
    // Arm gives a capacity. AMD's compact cores show only in their top frequency.
    for measure in ["cpu_capacity", "cpufreq/cpuinfo_max_freq"] {
        let speed = |&cpu: &usize| -> Option<u64> {
            let text = fs::read_to_string(file_of(cpu, measure)).ok()?;
            text.trim().parse().ok()
        };
        let fastest = cpus.iter().filter_map(speed).max().unwrap_or(0);
        cpus.retain(|cpu| speed(cpu).is_none_or(|own| own * 100 >= fastest * MIN_SPEED_PERCENT));
    }

    let mut cores: Vec<PhysicalCore> = Vec::new();
    for cpu in cpus {
        if let Some(core) = cores.iter_mut().find(|core| core.all.contains(&cpu)) {
            core.allowed.push(cpu);
            continue;
        }
        let siblings = cpu_list(&file_of(cpu, "topology/thread_siblings_list"));
        cores.push(PhysicalCore {
            allowed: vec![cpu],
            all: if siblings.is_empty() {
                vec![cpu]
            } else {
                siblings
            },
        });
    }
    cores
}

/// A file such as `0-3,8`. A missing one is empty.
pub(super) fn cpu_list(file: &Path) -> Vec<usize> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some(first.parse::<usize>().ok()?..=last.parse().ok()?)
    };
    let text = fs::read_to_string(file).unwrap_or_default();
    text.trim().split(',').filter_map(range).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each of `per_cpu` is a file's name, and its text for CPU 0, 1 and so on.
    fn usable(
        performance_cores: &str,
        per_cpu: &[(&str, &str)],
        allowed: &[usize],
    ) -> Vec<Vec<usize>> {
        let devices = tempfile::tempdir().unwrap();
        let write = |name: String, text: &str| {
            let file = devices.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, format!("{text}\n")).unwrap();
        };
        if !performance_cores.is_empty() {
            write("cpu_core/cpus".to_owned(), performance_cores);
        }
        for (name, texts) in per_cpu {
            for (cpu, text) in texts.split(' ').enumerate() {
                write(format!("system/cpu/cpu{cpu}/{name}"), text);
            }
        }
        let cores = read(devices.path(), allowed);
        cores.into_iter().map(|core| core.allowed).collect()
    }

    #[test]
    fn intel_gives_its_performance_cores_unless_none_is_allowed() {
        let siblings = [("topology/thread_siblings_list", "0-1 0-1 2,3 2,3 4 5")];
        assert_eq!(
            usable("0-3", &siblings, &[0, 1, 2, 3, 4, 5]),
            [[0, 1], [2, 3]]
        );
        assert_eq!(usable("0-3", &siblings, &[4, 5]), [[4], [5]]);
    }

    #[test]
    fn slower_kinds_are_left_out_but_not_slightly_slower_cores() {
        let all = [0, 1, 2, 3];
        let arm = [("cpu_capacity", "446 446 1024 1005")];
        assert_eq!(usable("", &arm, &all), [[2], [3]]);
        let amd = [
            ("cpu_capacity", "1024 1024 1024 1024"),
            (
                "cpufreq/cpuinfo_max_freq",
                "5100000 3300000 4900000 3300000",
            ),
        ];
        assert_eq!(usable("", &amd, &all), [[0], [2]]);
    }

    #[test]
    fn a_system_that_says_nothing_has_one_core_for_each_cpu() {
        assert_eq!(usable("", &[], &[0, 3]), [[0], [3]]);
    }
}
