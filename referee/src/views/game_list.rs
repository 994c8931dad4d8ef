//! A list of games, as a table or as JSON lines.

use std::fmt;

use referee_text::document::Table;
use referee_tournaments::analysis::Analyses;
use referee_tournaments::schedule::{GameView, Names, Tournament};

/// Written as they are made, since a large tournament's would fill memory.
pub(crate) fn json_lines(games: &[&GameView], analyses: &Analyses) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        games.iter().try_for_each(|game| {
            let summary = game.summary(&Names::Real).with_analysis(analyses.of(game));
            let line = serde_json::to_string(&summary).map_err(|_| fmt::Error)?;
            writeln!(f, "{line}")
        })
    })
}

pub(crate) fn table(tournament: &Tournament, games: &[&GameView]) -> Table {
    let has_parts = tournament
        .games
        .iter()
        .any(|game| game.group.is_some() || game.round.is_some() || game.fixture.stage > 1);
    let each = |cell: &dyn Fn(&GameView) -> Option<String>| -> Vec<String> {
        games
            .iter()
            .map(|game| cell(game).unwrap_or_default())
            .collect()
    };
    let waits_for = |game: &GameView| {
        if game.is_by_hand {
            "referee record"
        } else {
            "referee run"
        }
    };
    Table::default()
        .left("Game", games.iter().map(|game| &game.fixture.id))
        .left(
            "Where",
            each(&|game| has_parts.then(|| tournament.describe_stage(game))),
        )
        .left("First", games.iter().map(|game| &game.fixture.names.first))
        .left(
            "Second",
            games.iter().map(|game| &game.fixture.names.second),
        )
        .left(
            "Result",
            each(&|game| game.result().map(|result| result.to_string())),
        )
        .left("Reason", each(&|game| game.reason().map(str::to_owned)))
        .right(
            "Moves",
            each(&|game| game.record.map(|_| game.moves().count().to_string())),
        )
        .left(
            "Waits for",
            each(&|game| game.result().is_none().then(|| waits_for(game).to_owned())),
        )
        .left(
            "Ruling",
            each(&|game| game.ruling.map(|ruling| ruling.why.clone())),
        )
}
