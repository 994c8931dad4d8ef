//! Taking out of a tournament all that follows from the real names.
//!
//! That includes a game's id and symmetry, the order of the games, who starts a match's first game,
//! and who is dealt into which group.

use std::collections::HashMap;

use referee_protocols::{BySide, Symmetry};
use referee_tournaments::formats::StageTable;
use referee_tournaments::journal::Fixture;
use referee_tournaments::roster::Format;
use referee_tournaments::schedule::{GameView, Names, Tournament};
use referee_tournaments::standings::Standings;

/// `standings` are already under `aliases`.
pub(super) fn tournament(tournament: &mut Tournament, standings: &mut Standings, aliases: &Names) {
    let labels: HashMap<(u32, String), String> = standings
        .stages
        .iter_mut()
        .flat_map(relabel_groups)
        .collect();
    let relabel = |stage: u32, old: &str| {
        let new = labels.get(&(stage, old.to_owned()));
        new.map_or(old, String::as_str).to_owned()
    };
    for entry in &mut standings.entries {
        entry.group = entry.group.as_ref().map(|old| relabel(entry.stage, old));
    }
    for game in &mut tournament.games {
        game.fixture = fixture(&game.fixture, aliases).into();
        game.group = (game.group.as_ref()).map(|old| relabel(game.fixture.stage, old).into());
    }
    tournament
        .games
        .sort_unstable_by(|a, b| order(a).cmp(&order(b)));
    tournament.warnings.clear();
}

pub(super) fn fixture(real: &Fixture, aliases: &Names) -> Fixture {
    Fixture {
        id: real.public_id(aliases).into(),
        number: real.public_number(aliases),
        names: real.names.as_ref().map(|name| aliases.of(name).into()),
        seeds: BySide::default(),
        symmetry: Symmetry::None,
        ..real.clone()
    }
}

fn order<'a>(game: &'a GameView) -> impl Ord + 'a {
    let BySide { first, second } = &game.fixture.names;
    (
        game.fixture.stage,
        game.round,
        first.min(second),
        first.max(second),
        game.fixture.number,
    )
}

/// Numbers a stage's groups in the order of their aliases, and gives each old label's new one.
fn relabel_groups(stage: &mut StageTable) -> Vec<((u32, String), String)> {
    if !matches!(stage.format, Format::Groups { .. }) {
        return Vec::new();
    }
    stage
        .groups
        .sort_by_cached_key(|group| group.rows.iter().map(|row| row.name.clone()).min());
    let renamed = stage
        .groups
        .iter_mut()
        .zip(1u32..)
        .filter_map(|(group, number)| {
            let old = group.name.replace(number.to_string())?;
            Some(((stage.stage, old), number.to_string()))
        });
    renamed.collect()
}
