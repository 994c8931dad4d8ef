//! `referee worker`.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::failure::CommandResult;
use crate::slurm;

/// Play one task of a Slurm job array. `referee run --slurm` starts this for you
#[derive(clap::Args)]
#[command(hide = true, after_help = "Example:\n  referee worker results/class/slurm/referee-Xk3f9QzLm2 0")]
pub(super) struct Args {
    /// The job array's folder
    array: PathBuf,
    /// The task's number, from 0
    task: usize,
}

pub(super) fn run(args: Args) -> CommandResult {
    slurm::play_task(&args.array, args.task).map(|()| ExitCode::SUCCESS)
}
