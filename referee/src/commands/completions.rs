//! `referee completions`.

use std::process::ExitCode;

use clap::CommandFactory;

use super::CommandLine;
use crate::console;
use crate::failure::CommandResult;

/// Print a shell's completions for referee
#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee completions bash > ~/.local/share/bash-completion/completions/referee")]
pub(super) struct Args {
    shell: clap_complete::Shell,
}

pub(super) fn run(args: Args) -> CommandResult {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut CommandLine::command(), "referee", &mut script);
    console::print(String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}
