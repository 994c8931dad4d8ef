//! A list of games, as a table or as JSON lines.

use std::fmt;

use referee_text::document::Alignment::{Left, Right};
use referee_text::document::long_table;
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

pub(crate) fn table(tournament: &Tournament, games: &[&GameView]) -> impl fmt::Display {
    let has_parts = tournament
        .games
        .iter()
        .any(|game| game.group.is_some() || game.round.is_some() || game.fixture.stage > 1);
    let columns = [
        ("Game", Left),
        ("Where", Left),
        ("First", Left),
        ("Second", Left),
        ("Result", Left),
        ("Reason", Left),
        ("Moves", Right),
        ("Waits for", Left),
        ("Ruling", Left),
    ];
    long_table(columns, games, move |game| {
        let waits_for = match game.is_by_hand {
            true => "referee record",
            false => "referee run",
        };
        let cells = [
            Some(game.fixture.id.to_string()),
            has_parts.then(|| tournament.describe_stage(game)),
            Some(game.fixture.names.first.to_string()),
            Some(game.fixture.names.second.to_string()),
            game.result().map(|result| result.to_string()),
            game.reason().map(str::to_owned),
            game.record.map(|_| game.moves().count().to_string()),
            game.result().is_none().then(|| waits_for.to_owned()),
            game.ruling.map(|ruling| ruling.why.clone()),
        ];
        cells.map(Option::unwrap_or_default)
    })
}
