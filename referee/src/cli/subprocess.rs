//! `referee engine` and `referee worker`, which the referee mostly starts itself.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;

use referee_engines::builtin::{Builtin, ConversationError};
use referee_protocols::EngineEnv;

use super::signals;
use crate::error::{CliError, CommandResult, Context};
use crate::runner::slurm;

/// Run a built-in engine on standard input and output
///
/// It keeps the line protocol, like any student's engine, and takes its game, board, rules, limits
/// and seed from the REFEREE_* variables. With none set it plays five-in-a-row on 8x8 at the
/// default limits.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo '(4 5)' | REFEREE_GAME=konane REFEREE_SEED=7 referee engine alphabeta:2"
)]
pub(super) struct EngineArgs {
    /// random, greedy, alphabeta:D (D moves by each side deep), mcts:N (N playouts a move) or
    /// master
    name: Builtin,
}

pub(super) fn engine(args: EngineArgs) -> CommandResult {
    let variable =
        |name: &str| std::env::var_os(name).map(|value| value.to_string_lossy().into_owned());
    let engine_env = EngineEnv::from_variables(variable).map_err(CliError::input)?;
    match args
        .name
        .converse(&engine_env, io::stdin().lock(), io::stdout().lock())
    {
        Ok(()) => {}
        Err(ConversationError::Io(error)) if error.kind() == ErrorKind::BrokenPipe => {}
        Err(ConversationError::Io(error)) => {
            Err(error).context("read a question or write a reply")?
        }
        Err(error) => return Err(CliError::input(error)),
    }
    Ok(ExitCode::SUCCESS)
}

/// Play one task of a Slurm job array. `referee run --slurm` starts this for you
#[derive(clap::Args)]
#[command(
    hide = true,
    after_help = "Example:\n  referee worker results/class/slurm/referee-Xk3f9QzLm2 0"
)]
pub(super) struct WorkerArgs {
    /// The job array's folder
    array: PathBuf,
    /// The task's number, from 0
    task: usize,
}

pub(super) fn worker(args: WorkerArgs) -> CommandResult {
    slurm::play_task(&args.array, args.task, &signals::listen()?).map(|()| ExitCode::SUCCESS)
}
