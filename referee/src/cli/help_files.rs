//! `referee completions` and `referee manual`, which write out the help for a shell and for `man`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::CommandFactory;

use super::CommandLine;
use crate::console;
use crate::error::{CommandResult, Context};

/// Print a shell's completions for referee
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  referee completions bash > ~/.local/share/bash-completion/completions/referee"
)]
pub(super) struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub(super) fn completions(args: CompletionsArgs) -> CommandResult {
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut CommandLine::command(),
        "referee",
        &mut script,
    );
    console::print(String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}

/// Write manual pages for referee and each of its commands
#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee manual ~/.local/share/man/man1")]
pub(super) struct ManualArgs {
    /// The folder to write them to
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn manual(args: ManualArgs) -> CommandResult {
    let written = std::fs::create_dir_all(&args.folder)
        .and_then(|()| clap_mangen::generate_to(CommandLine::command(), &args.folder));
    written.context(format_args!("write to {}", args.folder.display()))?;
    Ok(ExitCode::SUCCESS)
}
