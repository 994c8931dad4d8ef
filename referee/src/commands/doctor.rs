//! `referee doctor`.

use std::process::ExitCode;

use referee_protocols::text::{count, size};
use referee_tournaments::document::{Table, wrap};
use referee_tournaments::record::Tier;
use referee_tournaments::roster::{Limits, Sandbox};

use crate::confine::Findings;
use crate::failure::CommandResult;
use crate::prepare::runtimes::{Runtimes, package_of};
use crate::{console, machine};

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

/// Say which runtimes, cores and confinement this machine has
#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee doctor")]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> CommandResult {
    let findings = Findings::gather(Sandbox::Auto)?;
    let confinement = match findings.tier {
        Tier::Full => {
            "full. Engines see only the system's programs and their own files, and have no network.".to_owned()
        }
        _ => findings.explain(),
    };
    let limits = Limits::default();
    let memory =
        machine::available_memory().map_or(String::new(), |bytes| format!(", and {} of free memory", size(bytes)));
    let hardware = format!(
        "Machine: {} of {}{memory}. With the default {} an engine, `run` plays {} at once.",
        count(machine::physical_cores().len(), "physical core"),
        machine::venue(findings.tier).cpu,
        size(limits.memory),
        count(machine::default_jobs(&limits), "game"),
    );
    console::print(format_args!(
        "{}{}\n{}",
        wrap(&format!("Confinement: {confinement}"), "  "),
        wrap(&hardware, "  "),
        runtimes()
    ))?;
    Ok(ExitCode::SUCCESS)
}

fn runtimes() -> Table {
    let runtimes = Runtimes::default();
    let found = LANGUAGES.map(|(_, command)| (command, runtimes.find(command).ok()));
    let versions = found.iter().map(|(command, runtime)| match runtime {
        Some(runtime) => runtime.version().unwrap_or_default(),
        None => format!("missing: apt install {}", package_of(command).unwrap_or(command)),
    });
    let paths = found
        .iter()
        .map(|(_, runtime)| runtime.as_ref().map_or(String::new(), |runtime| runtime.path.display().to_string()));
    Table::default()
        .left("Language", LANGUAGES.map(|(language, _)| language))
        .left("Needs", LANGUAGES.map(|(_, command)| command))
        .left("Version", versions)
        .left("Found at", paths)
}
