//! Figures and places as the page words them.

use referee_text::words::{capitalised, count};
use referee_tournaments::formats::{GroupTable, Row};
use referee_tournaments::roster::{Format, Roster};
use referee_tournaments::schedule::{self, GameView};

/// "3", "3½", "2.25".
pub(super) fn points(points: f64) -> String {
    match (points.trunc(), points.fract()) {
        (0.0, 0.5) => "½".to_owned(),
        (whole, 0.5) => format!("{whole}½"),
        _ => points.to_string(),
    }
}

/// "3", or "=3" where `all` holds it more than once.
pub(super) fn rank(rank: u32, all: impl Iterator<Item = u32>) -> String {
    let is_shared = all.filter(|&other| other == rank).nth(1).is_some();
    format!("{}{rank}", if is_shared { "=" } else { "" })
}

pub(super) fn place_in(group: &GroupTable, row: &Row) -> String {
    rank(row.place, group.rows.iter().map(|other| other.place))
}

pub(super) fn format_title(format: Format) -> &'static str {
    match format {
        Format::RoundRobin => "Round robin",
        Format::Groups { .. } => "Groups",
        Format::Divisions => "Divisions",
        Format::Swiss { .. } => "Swiss",
        Format::Gauntlet => "Gauntlet",
        Format::Knockout { .. } => "Knockout",
    }
}

/// "Stage 2, division 1", or just "Group A" where there is one stage. A lone round robin needs no
/// words.
pub(super) fn place(
    roster: &Roster,
    stage: u32,
    group: Option<&str>,
    round: Option<u32>,
) -> String {
    let parts = schedule::place(roster, stage, group, round);
    capitalised(&parts[usize::from(roster.stages.len() == 1)..].join(", "))
}

pub(super) fn place_of(roster: &Roster, game: &GameView) -> String {
    place(
        roster,
        game.fixture.stage,
        game.group.as_deref(),
        game.round,
    )
}

/// "Five-in-a-row · 8×8 · 7 engines".
pub(super) fn subtitle(roster: &Roster, engines: usize) -> String {
    let rules = &roster.settings.rules;
    let parts = [
        Some(capitalised(rules.game_name())),
        rules.board_size(),
        Some(count(engines, "engine")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
