//! `referee verify`.

use std::path::PathBuf;
use std::process::ExitCode;

use referee_text::words::count;
use referee_tournaments::journal::{History, JournalError};
use referee_tournaments::schedule::verify;

use crate::console;
use crate::error::{CommandResult, FOUND_FAULTS};

/// Judge every recorded game again from its replies and times
///
/// It runs no engine and changes nothing. It names each game whose record does not bear out its
/// verdict, and then exits with code 1, as it does for a damaged line.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee verify results/roster")]
pub(super) struct Args {
    /// The results folder, or the class folder
    #[arg(value_name = "DIR", value_parser = super::flags::results_or_class())]
    folder: PathBuf,
}

pub(super) fn run(args: Args) -> CommandResult {
    let history = match History::read(&args.folder) {
        Err(damage @ JournalError::Damaged { .. }) => {
            tracing::error!("{damage}");
            return Ok(ExitCode::from(FOUND_FAULTS));
        }
        read => read?,
    };
    let games = count(history.games().len(), "game");
    let doubts = verify::doubts(&history);
    if doubts.is_empty() {
        console::print(format_args!(
            "Judged {games} again: every verdict stands.\n"
        ))?;
        return Ok(ExitCode::SUCCESS);
    }
    let lines: String = doubts.iter().map(|doubt| format!("{doubt}\n")).collect();
    console::print(format_args!(
        "{lines}Judged {games} again: {} in doubt.\n",
        doubts.len()
    ))?;
    Ok(ExitCode::from(FOUND_FAULTS))
}
