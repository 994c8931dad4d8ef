//! `referee doctor`.

use std::process::ExitCode;

use crate::error::CommandResult;
use crate::{console, views};

/// Say which runtimes, cores and confinement this machine has
#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee doctor")]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> CommandResult {
    console::print(views::machine::describe()?)?;
    Ok(ExitCode::SUCCESS)
}
