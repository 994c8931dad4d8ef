//! `[[stage]]`.

use super::fields::Table;
use super::{MAX_ENGINES, keys};
use crate::formats::{Format, Stage, estimate};
use crate::roster::Engine;
use crate::roster::field::{field_of, field_with};

const MAX_STAGES: usize = 20;
const MAX_GAMES: usize = 500_000;
const MAX_GAMES_IN_A_MATCH: u32 = 100_000;
const DEFAULT_GROUP_SIZE: u32 = 4;
const DEFAULT_TIE_BREAK_PAIRS: u32 = 4;

pub(super) fn read(top: &Table, engines: &[Engine]) -> Vec<Stage> {
    let tables = top.tables("stage", keys::STAGE);
    if let Some(extra) = tables.get(MAX_STAGES) {
        extra.reject(format!(
            "a roster may have at most {MAX_STAGES} stages; split the tournament"
        ));
    }
    let mut stages: Vec<Stage> = tables.iter().map(stage).collect();
    let field = field_of(engines);
    // A missing student may yet hand in through the arena.
    let expected = field_with(engines, |engine| {
        engine.plays() || !(engine.excused || engine.baseline)
    });
    for (index, (table, stage)) in tables.iter().zip(&stages).enumerate() {
        if let Err(why) = stage.format.system().check(&expected, index == 0) {
            table.reject_at("format", why);
        }
        if index == 0 && stage.advance.is_some() {
            table.reject_at(
                "advance",
                "`advance` says who comes from the stage before; move it to the next stage",
            );
        }
    }
    if stages.is_empty() {
        stages.push(Stage::default());
    }
    let games = estimate::games(&field, None, &stages);
    if games > MAX_GAMES {
        let hint = "lower `games`, set `opponents`, or choose `groups` or `swiss`";
        tables.last().unwrap_or(top).reject(format!(
            "this comes to {games} games, and the limit is {MAX_GAMES}; {hint}"
        ));
    }
    stages
}

fn stage(table: &Table) -> Stage {
    let games = table
        .get("games")
        .and_then(|games| games.count(2..=MAX_GAMES_IN_A_MATCH));
    if let Some(odd) = games.filter(|games| games % 2 == 1) {
        table.reject_at(
            "games",
            format!(
                "`games` must be even, so that both engines start as often; try {}",
                odd + 1
            ),
        );
    }
    let (format, opponents) = format(table);
    Stage {
        format,
        opponents,
        games: games.unwrap_or(Stage::default().games),
        symmetries: table.is_on("symmetries"),
        openings: table.is_on("openings"),
        advance: table
            .get("advance")
            .and_then(|advance| advance.count(1..=MAX_ENGINES as u32)),
    }
}

/// The format, and its `opponents`.
fn format(table: &Table) -> (Format, Option<u32>) {
    let name: Option<String> = table.choice("format");
    let is_misspelt = name.is_none() && table.get("format").is_some();
    let count_for = |owner: &str, key: &str, least: u32| {
        let field = table.get(key)?;
        if name.as_deref().unwrap_or("round-robin") != owner && !is_misspelt {
            field.reject(format!(
                "`{key}` is only for `format = \"{owner}\"`; remove it, or change the format"
            ));
        }
        field.count(least..=MAX_ENGINES as u32)
    };
    let size = count_for("groups", "size", 2);
    let rounds = count_for("swiss", "rounds", 1);
    let opponents = count_for("round-robin", "opponents", 1);
    let tie_break_pairs = count_for("knockout", "tie_break_pairs", 0);
    let format = match name.as_deref() {
        Some("groups") => Format::Groups {
            size: size.unwrap_or(DEFAULT_GROUP_SIZE),
        },
        Some("divisions") => Format::Divisions,
        Some("swiss") => Format::Swiss { rounds },
        Some("gauntlet") => Format::Gauntlet,
        Some("knockout") => Format::Knockout {
            tie_break_pairs: tie_break_pairs.unwrap_or(DEFAULT_TIE_BREAK_PAIRS),
        },
        _ => Format::RoundRobin,
    };
    (format, opponents)
}
