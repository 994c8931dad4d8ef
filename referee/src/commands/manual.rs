//! `referee manual`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::CommandFactory;

use super::CommandLine;
use crate::failure::{CommandResult, Doing};

/// Write manual pages for referee and each of its commands
#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee manual ~/.local/share/man/man1")]
pub(super) struct Args {
    /// The folder to write them to
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(args: Args) -> CommandResult {
    let written = std::fs::create_dir_all(&args.folder)
        .and_then(|()| clap_mangen::generate_to(CommandLine::command(), &args.folder));
    written.doing(format_args!("write to {}", args.folder.display()))?;
    Ok(ExitCode::SUCCESS)
}
