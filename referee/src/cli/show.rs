//! `referee show`.

use std::path::PathBuf;
use std::process::ExitCode;

use referee_tournaments::journal::History;
use referee_tournaments::schedule::Tournament;

use crate::console;
use crate::error::{CliError, CommandResult};
use crate::runner::results_folder;
use crate::views::game::{self, Detail};

/// Tell one game: its moves, boards, times, verdict and logs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  referee show results/roster k7xq --boards")]
pub(super) struct Args {
    /// The results folder, or the class folder
    #[arg(value_name = "DIR", value_parser = super::flags::results_or_class())]
    folder: PathBuf,
    /// The game's id, from `referee games` or from a student's file, or enough of its start
    game: String,
    /// Draw the board after every move, not only the last
    #[arg(long)]
    boards: bool,
    /// Print the whole logs, not only their last lines
    #[arg(long)]
    logs: bool,
}

pub(super) fn run(args: Args) -> CommandResult {
    let history = History::read(&args.folder)?;
    let tournament = Tournament::of(&history);
    let aliases = results_folder::aliases(&args.folder, &history);
    let game = tournament
        .find(&args.game, &aliases)
        .map_err(CliError::input)?;

    let detail = Detail {
        every_board: args.boards,
        whole_logs: args.logs,
    };
    console::print(game::describe(
        game,
        &tournament,
        &history,
        &args.folder,
        detail,
    )?)?;
    Ok(ExitCode::SUCCESS)
}
