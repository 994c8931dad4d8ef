//! Limits that the referee inherits, from `ulimit` or a cgroup. Engines inherit them too, so one
//! that is lower than the roster's would decide games.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use referee_protocols::Limits;
use referee_text::units::size;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::{SetupError, os};

/// The referee's own threads and open files, and those that it adds for each game.
const OWN_THREADS: u64 = 8;
const THREADS_PER_JOB: u64 = 16;
const OWN_FILES: u64 = 64;
const FILES_PER_JOB: u64 = 24;
/// Some runtimes close every possible descriptor when they start, so this limit is raised no
/// further.
const USUAL_OPEN_FILES: u64 = 1024;

/// What each engine has been promised.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub limits: Limits,
    /// The most that one process may use.
    pub cpu_time: Duration,
    /// Address space that a runtime reserves beyond the memory that it uses.
    pub reserve: u64,
    /// Refuse a cgroup with less memory than one engine may use. Otherwise a game that runs short
    /// is retried.
    pub all_memory: bool,
}

/// What is left for the referee and its engines. `None` is no limit.
#[derive(Clone, Copy, Debug, Default)]
struct Allowance {
    cpu_seconds: Option<u64>,
    address_space: Option<u64>,
    data: Option<u64>,
    file_size: Option<u64>,
    open_files: Option<u64>,
    user_threads: Option<u64>,
    cgroup_threads: Option<u64>,
    cgroup_memory: Option<u64>,
}

/// Raises each soft limit as far as its hard one allows.
pub fn raise_soft_limits() -> Result<(), SetupError> {
    for resource in [
        Resource::Cpu,
        Resource::As,
        Resource::Data,
        Resource::Fsize,
        Resource::Nproc,
    ] {
        raise(resource, None)?;
    }
    raise(Resource::Nofile, Some(USUAL_OPEN_FILES))
}

/// Says how many of `jobs` games can be played at once within the hard limits, or why none can.
pub fn jobs_within_limits(needs: &Needs, jobs: usize) -> Result<usize, SetupError> {
    raise_soft_limits()?;
    // Each job may have a spare worker beside it.
    raise(
        Resource::Nofile,
        Some(OWN_FILES + 2 * FILES_PER_JOB * jobs as u64),
    )?;
    let allowance = Allowance::read();
    allowance
        .check_one_process(needs)
        .map_err(SetupError::Unsuitable)?;
    let (allowed, limit) = allowance.max_jobs(needs).map_err(SetupError::Unsuitable)?;
    if allowed < jobs {
        tracing::warn!("{limit} leaves room for only {allowed} of {jobs} games at once");
    }
    Ok(jobs.min(allowed))
}

/// The lowest memory limit of this process's cgroups.
pub(super) fn cgroup_memory() -> Option<u64> {
    let limits = cgroups("memory").into_iter().flat_map(|group| {
        ["memory.max", "memory.limit_in_bytes"].map(|file| number_in(&group.join(file)))
    });
    limits.flatten().min()
}

fn raise(resource: Resource, wanted: Option<u64>) -> Result<(), SetupError> {
    let Rlimit { current, maximum } = getrlimit(resource);
    let target = [wanted, maximum].into_iter().flatten().min();
    if current.is_some_and(|current| target.is_none_or(|target| current < target)) {
        setrlimit(
            resource,
            Rlimit {
                current: target,
                maximum,
            },
        )
        .map_err(io::Error::from)
        .map_err(SetupError::during("raise this shell's limits"))?;
    }
    Ok(())
}

impl Allowance {
    fn read() -> Allowance {
        let limit = |resource| getrlimit(resource).current;
        let left_in = |group: PathBuf| {
            Some(
                number_in(&group.join("pids.max"))?
                    .saturating_sub(number_in(&group.join("pids.current"))?),
            )
        };
        Allowance {
            cpu_seconds: limit(Resource::Cpu),
            address_space: limit(Resource::As),
            data: limit(Resource::Data),
            file_size: limit(Resource::Fsize),
            open_files: limit(Resource::Nofile),
            user_threads: limit(Resource::Nproc)
                .map(|most| most.saturating_sub(os::threads_of_this_user())),
            cgroup_threads: cgroups("pids").into_iter().filter_map(left_in).min(),
            cgroup_memory: cgroup_memory(),
        }
    }

    fn check_one_process(&self, needs: &Needs) -> Result<(), String> {
        let Limits { memory, disk, .. } = needs.limits;
        let seconds: fn(u64) -> String = |seconds| format!("{seconds} s");
        let checks = [
            (
                "-t",
                "CPU time",
                self.cpu_seconds,
                needs.cpu_time.as_secs() + 1,
                seconds,
                "move",
            ),
            (
                "-v",
                "address space",
                self.address_space,
                memory.saturating_add(needs.reserve),
                size,
                "memory",
            ),
            (
                "-d",
                "data",
                self.data,
                memory.saturating_add(needs.reserve / 4),
                size,
                "memory",
            ),
            ("-f", "file size", self.file_size, disk, size, "disk"),
        ];
        for (flag, what, allowed, needed, show, key) in checks {
            if let Some(allowed) = allowed.filter(|&allowed| allowed < needed) {
                return Err(format!(
                    "this shell's hard limit on {what} (`ulimit {flag}`) is {}, and an engine may need {}, so it could decide games. Have it raised, or lower `limits.{key}` in the roster",
                    show(allowed),
                    show(needed)
                ));
            }
        }
        Ok(())
    }

    /// The most games at once, and the limit that sets that.
    fn max_jobs(&self, needs: &Needs) -> Result<(usize, &'static str), String> {
        let processes = u64::from(needs.limits.processes);
        let one_game = OWN_THREADS + 2 * processes + THREADS_PER_JOB;
        // An engine can reach twice its limit before it is stopped, which must not starve another
        // game.
        let each_of_several = 3 * processes + THREADS_PER_JOB + 8;
        let lower = ", or lower `limits.processes` in the roster";
        let limits = [
            (
                "`ulimit -u`",
                "more processes and threads",
                self.user_threads,
                one_game,
                each_of_several,
                lower,
            ),
            (
                "the cgroup's `pids.max`",
                "more processes and threads",
                self.cgroup_threads,
                one_game,
                each_of_several,
                lower,
            ),
            (
                "`ulimit -n`",
                "open files",
                self.open_files,
                OWN_FILES + FILES_PER_JOB,
                FILES_PER_JOB,
                "",
            ),
        ];
        let memory = needs.limits.memory;
        let mut most = match self.cgroup_memory {
            Some(allowed) if allowed < memory && needs.all_memory => {
                return Err(format!(
                    "the cgroup's `memory.max` is {}, and an engine may use {}. Have it raised, or lower `limits.memory` in the roster",
                    size(allowed),
                    size(memory)
                ));
            }
            Some(allowed) => (
                (allowed / 2 / memory).max(1) as usize,
                "the cgroup's `memory.max`",
            ),
            None => (usize::MAX, ""),
        };
        for (limit, what, left, first, each, otherwise) in limits {
            let Some(left) = left else { continue };
            let spare = left.checked_sub(first).ok_or_else(|| format!("{limit} allows only {left} {what}, and one game may need {first}. Have it raised{otherwise}"))?;
            // The first game needs its margin too, once it has a neighbour.
            let jobs = 1 + spare.saturating_sub(each.saturating_sub(first)) / each;
            most = most.min((usize::try_from(jobs).unwrap_or(usize::MAX), limit));
        }
        Ok(most)
    }
}

/// The folders of this process's cgroup and of those above it, in either version of cgroups.
fn cgroups(controller: &str) -> Vec<PathBuf> {
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let mut folders = Vec::new();
    for line in memberships.lines() {
        if let [_, name, path] = line.splitn(3, ':').collect::<Vec<_>>()[..]
            && (name.is_empty() || name == controller)
        {
            let own = Path::new("/sys/fs/cgroup")
                .join(name)
                .join(path.trim_start_matches('/'));
            folders.extend(own.ancestors().map(Path::to_owned));
        }
    }
    folders
}

fn number_in(file: &Path) -> Option<u64> {
    fs::read_to_string(file).ok()?.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jobs_with(threads: u64) -> Option<usize> {
        let needs = Needs {
            limits: Limits::default(),
            cpu_time: Duration::ZERO,
            reserve: 0,
            all_memory: true,
        };
        let allowance = Allowance {
            cgroup_threads: Some(threads),
            ..Allowance::default()
        };
        allowance.max_jobs(&needs).ok().map(|(jobs, _)| jobs)
    }

    #[test]
    fn a_cgroup_must_hold_one_engine_and_has_a_game_for_every_two() {
        let jobs_with = |mebibytes: u64, all_memory| {
            let needs = Needs {
                limits: Limits::default(),
                cpu_time: Duration::ZERO,
                reserve: 0,
                all_memory,
            };
            let allowance = Allowance {
                cgroup_memory: Some(mebibytes << 20),
                ..Allowance::default()
            };
            allowance.max_jobs(&needs).ok().map(|(jobs, _)| jobs)
        };
        assert_eq!(
            [768, 1024, 4095, 4096].map(|size| jobs_with(size, true)),
            [None, Some(1), Some(1), Some(2)]
        );
        assert_eq!(jobs_with(768, false), Some(1));
    }

    #[test]
    fn each_of_several_games_has_room_for_an_engine_that_overshoots() {
        assert_eq!(
            [150, 279, 280, 815, 816, 4096].map(jobs_with),
            [None, None, Some(1), Some(1), Some(2), Some(10)]
        );
    }
}
