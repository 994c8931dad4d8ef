//! How many games the limits that the referee inherits leave room for.

use std::path::Path;
use std::time::Duration;

use referee_sandbox::machine::{self, Needs};
use referee_tournaments::roster::Settings;

use crate::class::Class;
use crate::error::CliError;

/// Enough for any one step of a build.
const BUILD_CPU_TIME: Duration = Duration::from_secs(100);
/// Address space beyond the heap. A JVM maps its classes and compiled code apart from it.
const JAVA_RESERVE: u64 = 4 << 30;
const OTHER_RESERVE: u64 = 1 << 30;

/// What this machine is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Work {
    Games,
    /// `check`, which must give an answer even in an autograder's small container.
    Practice,
    /// The games are played on a cluster.
    Builds,
}

/// `jobs`, or fewer. It is an error if even one engine could not have what the roster promises.
pub(crate) fn jobs_for(class: &Class, work: Work, jobs: usize) -> Result<usize, CliError> {
    jobs_under(&class.roster.settings, may_use_java(class), work, jobs)
}

/// True too where the submissions have not been read.
fn may_use_java(class: &Class) -> bool {
    let is_java = |path: &Path| {
        path.extension().is_some_and(|ending| {
            ["java", "jar", "class"]
                .iter()
                .any(|java| ending.eq_ignore_ascii_case(java))
        })
    };
    class
        .roster
        .engines
        .iter()
        .filter(|engine| engine.submission.is_some())
        .any(|engine| {
            class
                .submission(&engine.name)
                .is_none_or(|files| files.files().any(is_java))
        })
}

pub(crate) fn jobs_under(
    settings: &Settings,
    has_java: bool,
    work: Work,
    jobs: usize,
) -> Result<usize, CliError> {
    let Settings {
        rules,
        clocks,
        limits,
    } = settings;
    let one_side = clocks.startup_limit() + clocks.max_thinking(rules.max_turns().div_ceil(2) + 1);
    let needs = Needs {
        limits: *limits,
        cpu_time: match work {
            Work::Games | Work::Practice => one_side.max(BUILD_CPU_TIME),
            Work::Builds => BUILD_CPU_TIME,
        },
        reserve: if has_java {
            JAVA_RESERVE
        } else {
            OTHER_RESERVE
        },
        all_memory: work == Work::Games,
    };
    Ok(machine::jobs_within_limits(&needs, jobs)?)
}
