//! What `doctor` prints: this machine's confinement, cores and runtimes.

use referee_protocols::{Limits, SandboxMode, Tier};
use referee_sandbox::{Findings, machine};
use referee_text::document::{Table, wrap};
use referee_text::units::size;
use referee_text::words::count;

use crate::build::runtimes::{Runtimes, package_of};
use crate::error::CliError;

/// Each language, and the command that it needs.
const LANGUAGES: [(&str, &str); 10] = [
    ("Lisp", "sbcl"),
    ("Lisp", "ecl"),
    ("Lisp", "clisp"),
    ("Python", "python3"),
    ("Java", "java"),
    ("Java", "javac"),
    ("JavaScript", "node"),
    ("C", "cc"),
    ("C++", "c++"),
    ("Rust", "rustc"),
];

pub(crate) fn describe() -> Result<String, CliError> {
    let findings = Findings::gather(SandboxMode::Auto)?;
    let confinement = match findings.tier {
        Tier::Full => {
            "full. Engines see only the system's programs and their own files, and have no network."
                .to_owned()
        }
        _ => findings.explain(),
    };
    let limits = Limits::default();
    let memory = machine::available_memory().map_or(String::new(), |bytes| {
        format!(", and {} of free memory", size(bytes))
    });
    let hardware = format!(
        "Machine: {} of {}{memory}. With the default {} an engine, `run` plays {} at once.",
        count(machine::physical_cores().len(), "physical core"),
        machine::cpu_name(),
        size(limits.memory),
        count(machine::default_jobs(&limits), "game"),
    );
    Ok(format!(
        "{}{}{}\n{}",
        wrap(&format!("Confinement: {confinement}"), "  "),
        wrap(&hardware, "  "),
        wrap(
            &format!("Clock: {}", describe_clock(machine::has_waiting_times())),
            "  "
        ),
        runtimes()
    ))
}

fn describe_clock(has_waiting_times: bool) -> &'static str {
    if has_waiting_times {
        "time that an engine spends waiting for other work is not charged, so this machine may be shared."
    } else {
        "this kernel gives no waiting times (/proc/PID/schedstat), so other work can make an engine late. Run \
         tournaments while the machine is idle, or on Linux built with CONFIG_SCHED_INFO, as the usual distributions are."
    }
}

fn runtimes() -> Table {
    let runtimes = Runtimes::default();
    let found = LANGUAGES.map(|(_, command)| (command, runtimes.find(command).ok()));
    let versions = found.iter().map(|(command, runtime)| match runtime {
        Some(runtime) => runtime.version().unwrap_or_default(),
        None => format!(
            "missing: apt install {}",
            package_of(command).unwrap_or(command)
        ),
    });
    let paths = found.iter().map(|(_, runtime)| {
        runtime
            .as_ref()
            .map_or(String::new(), |runtime| runtime.path.display().to_string())
    });
    Table::default()
        .left("Language", LANGUAGES.map(|(language, _)| language))
        .left("Needs", LANGUAGES.map(|(_, command)| command))
        .left("Version", versions)
        .left("Found at", paths)
}
