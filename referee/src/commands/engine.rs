//! `referee engine`.

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use referee_engines::builtin::{Builtin, ConversationError};
use referee_protocols::Briefing;

use crate::failure::{CommandResult, Doing, Failure};

/// Run a built-in engine on standard input and output
///
/// It keeps the line protocol, like any student's engine, and takes its game, board, rules, limits and seed from the
/// REFEREE_* variables. With none set it plays five-in-a-row on 8x8 at the default limits.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '(4 5)' | REFEREE_GAME=konane REFEREE_SEED=7 referee engine alphabeta:2")]
pub(super) struct Args {
    /// random, greedy, alphabeta:D (D moves by each side deep) or master
    name: Builtin,
}

pub(super) fn run(args: Args) -> CommandResult {
    let variable = |name: &str| std::env::var_os(name).map(|value| value.to_string_lossy().into_owned());
    let briefing = Briefing::from_variables(variable).map_err(Failure::input)?;
    match args.name.converse(&briefing, io::stdin().lock(), io::stdout().lock()) {
        Ok(()) => {}
        Err(ConversationError::Io(error)) if error.kind() == ErrorKind::BrokenPipe => {}
        Err(ConversationError::Io(error)) => Err(error).doing("read a question or write a reply")?,
        Err(error) => return Err(Failure::input(error)),
    }
    Ok(ExitCode::SUCCESS)
}
