//! `referee games`.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use referee_protocols::text::count;
use referee_tournaments::document::Table;
use referee_tournaments::game_view::GameView;
use referee_tournaments::history::History;
use referee_tournaments::names::Names;
use referee_tournaments::rulings;
use referee_tournaments::tournament::Tournament;

use crate::console;
use crate::failure::{CommandResult, Failure};

/// List the games that count, or those still to play
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  referee games results/roster --engine ada\n  \
                        referee games results/roster --waiting --csv > by-hand.csv")]
pub(super) struct Args {
    /// The results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print one JSON object a line, with every move and its time
    #[arg(long)]
    json: bool,
    /// Print CSV; with --waiting, it is a sheet to fill in for `referee record --from`
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// List only this engine's games
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// List the games that have no result yet, among them those to be played by hand
    #[arg(long)]
    waiting: bool,
}

pub(super) fn run(args: Args) -> CommandResult {
    let history = History::read(&args.folder)?;
    let tournament = Tournament::of(&history);
    let engine = args.engine.map(|name| tournament.find_engine(&name)).transpose().map_err(Failure::input)?;
    let games: Vec<&GameView> = (tournament.games.iter())
        .filter(|game| game.result().is_none() == args.waiting)
        .filter(|game| engine.is_none_or(|name| game.side_of(name).is_some()))
        .collect();

    if args.json {
        console::print(json_lines(&games))?;
    } else if args.csv {
        console::print(rulings::sheet_of(&games))?;
    } else if games.is_empty() {
        tracing::info!("{}", if args.waiting { "No game is waiting." } else { "No game has a result yet." });
    } else {
        console::print(table(&tournament, &games))?;
    }
    if args.waiting && tournament.later_games > 0 {
        tracing::info!("About {} will follow from these results.", count(tournament.later_games, "more game"));
    }
    Ok(ExitCode::SUCCESS)
}

/// Written as they are made, since a large tournament's would fill memory.
fn json_lines(games: &[&GameView]) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        games.iter().try_for_each(|game| {
            let line = serde_json::to_string(&game.summary(&Names::Real)).map_err(|_| fmt::Error)?;
            writeln!(f, "{line}")
        })
    })
}

fn table(tournament: &Tournament, games: &[&GameView]) -> Table {
    let has_parts =
        tournament.games.iter().any(|game| game.group.is_some() || game.round.is_some() || game.fixture.stage > 1);
    let each = |cell: &dyn Fn(&GameView) -> Option<String>| -> Vec<String> {
        games.iter().map(|game| cell(game).unwrap_or_default()).collect()
    };
    let waits_for = |game: &GameView| if game.is_by_hand { "referee record" } else { "referee run" };
    Table::default()
        .left("Game", games.iter().map(|game| &game.fixture.id))
        .left("Where", each(&|game| has_parts.then(|| tournament.tell_stage(game))))
        .left("First", games.iter().map(|game| &game.fixture.names.first))
        .left("Second", games.iter().map(|game| &game.fixture.names.second))
        .left("Result", each(&|game| game.result().map(|result| result.to_string())))
        .left("Reason", each(&|game| game.reason().map(str::to_owned)))
        .right("Moves", each(&|game| game.record.map(|_| game.moves().count().to_string())))
        .left("Waits for", each(&|game| game.result().is_none().then(|| waits_for(game).to_owned())))
        .left("Ruling", each(&|game| game.ruling.map(|ruling| ruling.why.clone())))
}
