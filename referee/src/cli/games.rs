//! `referee games`.

use std::path::PathBuf;
use std::process::ExitCode;

use referee_text::words::count;
use referee_tournaments::analysis::Analyses;
use referee_tournaments::journal::History;
use referee_tournaments::schedule::{GameView, Tournament, rulings};

use crate::console;
use crate::error::{CliError, CommandResult};
use crate::runner::results_folder;
use crate::views::game_list::{json_lines, table};

/// List the games that count, or those still to play
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  referee games results/roster --engine ada\n  \
                        referee games results/roster --waiting --csv > by-hand.csv"
)]
pub(super) struct Args {
    /// The results folder, or the class folder
    #[arg(value_name = "DIR", value_parser = super::flags::results_or_class())]
    folder: PathBuf,
    /// Print one JSON object a line, with every move and its time
    #[arg(long)]
    json: bool,
    /// Print CSV; with --waiting, it is a sheet to fill in for `referee record --from`
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// List only the games of the engine with this name or alias
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// List the games that have no result yet, among them those to be played by hand
    #[arg(long)]
    waiting: bool,
}

pub(super) fn run(args: Args) -> CommandResult {
    let history = History::read(&args.folder)?;
    let tournament = Tournament::of(&history);
    let engine = args
        .engine
        .map(|name| tournament.find_engine(&name, &results_folder::aliases(&args.folder, &history)))
        .transpose()
        .map_err(CliError::input)?;
    let games: Vec<&GameView> = (tournament.games.iter())
        .filter(|game| game.result().is_none() == args.waiting)
        .filter(|game| engine.is_none_or(|name| game.side_of(name).is_some()))
        .collect();

    if args.json {
        console::print(json_lines(&games, &Analyses::read(&args.folder)))?;
    } else if args.csv {
        console::print(rulings::sheet_of(&games))?;
    } else if games.is_empty() {
        tracing::info!(
            "{}",
            if args.waiting {
                "No game is waiting."
            } else {
                "No game has a result yet."
            }
        );
    } else {
        console::print(table(&tournament, &games))?;
    }
    if args.waiting && tournament.later_games > 0 {
        tracing::info!(
            "About {} will follow from these results.",
            count(tournament.later_games, "more game")
        );
    }
    Ok(ExitCode::SUCCESS)
}
