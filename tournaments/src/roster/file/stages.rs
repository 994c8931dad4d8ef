//! `[[stage]]`.

use super::fields::Table;
use super::{MAX_ENGINES, keys};
use crate::roster::{Engine, Format, Stage};

const MAX_STAGES: usize = 20;
const MAX_GAMES: u64 = 500_000;
const MAX_GAMES_IN_A_MATCH: u32 = 100_000;
const USUAL_GROUP: u32 = 4;

pub(super) fn read(top: &Table, engines: &[Engine]) -> Vec<Stage> {
    let tables = top.tables("stage", keys::STAGE);
    if let Some(extra) = tables.get(MAX_STAGES) {
        extra.reject(format!(
            "a roster may have at most {MAX_STAGES} stages; split the tournament"
        ));
    }
    let mut stages: Vec<Stage> = tables.iter().map(stage).collect();
    if let Some((table, first)) = tables.first().zip(stages.first()) {
        check_first(table, first);
    }
    let playing = || engines.iter().filter(|engine| engine.plays());
    let field = Entrants {
        all: playing().count() as u64,
        baselines: playing().filter(|e| e.baseline).count() as u64,
    };
    for (table, stage) in tables.iter().zip(&stages) {
        if stage.format == Format::Gauntlet
            && (field.baselines == 0 || field.baselines == field.all)
        {
            table.reject_at(
                "format",
                "a gauntlet needs engines with `baseline = true`, and others to play them",
            );
        }
    }
    if stages.is_empty() {
        stages.push(Stage::default());
    }
    let games: u64 = stages
        .iter()
        .map(|stage| field.matches(stage) * u64::from(stage.games))
        .sum();
    if games > MAX_GAMES {
        let hint = "lower `games`, or choose `groups` or `swiss`";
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
    Stage {
        format: format(table),
        games: games.unwrap_or(Stage::default().games),
        symmetries: table.is_on("symmetries"),
        openings: table.is_on("openings"),
        advance: table
            .get("advance")
            .and_then(|advance| advance.count(1..=MAX_ENGINES as u32)),
    }
}

fn format(table: &Table) -> Format {
    let name: Option<String> = table.choice("format");
    let is_misspelt = name.is_none() && table.get("format").is_some();
    let count_for = |owner: &str, key: &str, least: u32| {
        let field = table.get(key)?;
        if name.as_deref() != Some(owner) && !is_misspelt {
            field.reject(format!(
                "`{key}` is only for `format = \"{owner}\"`; remove it, or change the format"
            ));
        }
        field.count(least..=MAX_ENGINES as u32)
    };
    let (size, rounds) = (
        count_for("groups", "size", 2),
        count_for("swiss", "rounds", 1),
    );
    match name.as_deref() {
        Some("groups") => Format::Groups {
            size: size.unwrap_or(USUAL_GROUP),
        },
        Some("divisions") => Format::Divisions,
        Some("swiss") => Format::Swiss { rounds },
        Some("gauntlet") => Format::Gauntlet,
        _ => Format::RoundRobin,
    }
}

fn check_first(table: &Table, stage: &Stage) {
    if stage.format == Format::Divisions {
        table.reject_at(
            "format",
            "`divisions` are made from the places in the stage before; put a `groups` stage first",
        );
    }
    if stage.advance.is_some() {
        table.reject_at(
            "advance",
            "`advance` says who comes from the stage before; move it to the next stage",
        );
    }
}

struct Entrants {
    all: u64,
    baselines: u64,
}

impl Entrants {
    /// An estimate, for the limit on games: who plays in a later stage depends on the results.
    fn matches(&self, stage: &Stage) -> u64 {
        let others = self.all.saturating_sub(1);
        let opponents = match stage.format {
            Format::Gauntlet => return self.baselines * (self.all - self.baselines),
            Format::RoundRobin if stage.advance.is_none() => others,
            Format::RoundRobin | Format::Divisions => self.all / u64::from(USUAL_GROUP),
            Format::Groups { size } => size.into(),
            Format::Swiss { rounds } => rounds
                .unwrap_or(self.all.next_power_of_two().ilog2())
                .into(),
        };
        self.all * opponents.min(others) / 2
    }
}
