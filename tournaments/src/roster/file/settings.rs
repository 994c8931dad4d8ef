//! The keys that hold for every engine: the game, the limits, the grants and the cluster.

use std::path::Path;

use referee_protocols::{Clocks, GAMES, Game, Grants, Limits, Rules};
use referee_text::words::same_words;

use super::fields::{Field, Table, as_switch};
use super::{ClassSettings, defaults, keys, paths, units};
use crate::roster::{Settings, Slurm};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MissingGrant {
    IsAnError,
    IsDropped,
}

pub(super) fn class(top: &Table, missing: MissingGrant) -> ClassSettings {
    let table = top.table("limits", keys::LIMITS);
    let rules = rules(top).unwrap_or_default();
    ClassSettings {
        defaults: defaults::read(top, &rules, missing == MissingGrant::IsAnError),
        settings: Settings {
            rules,
            clocks: clocks(&table),
            limits: limits(&table),
        },
        sandbox: top.choice("sandbox").unwrap_or_default(),
        grants: grants(&top.table("grant", keys::GRANT), missing),
        lisp: top.choice("lisp"),
    }
}

/// Nothing if the game is unknown, since its board and options cannot be judged then.
fn rules(top: &Table) -> Option<Rules> {
    let mut rules = match top.get("game") {
        Some(game) => game.check(named_game(&game.text()?, game.roster_folder()))?,
        None => Rules::default(),
    };
    if let Some(board) = top.get("board") {
        board.parse(|text| {
            rules
                .set_board(board_size(text)?)
                .map_err(|error| error.to_string())
        });
    }
    for field in top.get("rules").map(Field::entries).unwrap_or_default() {
        set_rule(&mut rules, field);
    }
    Some(rules)
}

fn named_game(name: &str, folder: &Path) -> Result<Rules, String> {
    let rules = Rules::named(name).map_err(|error| error.to_string())?;
    if rules.path().is_none() {
        return Ok(rules);
    }
    let path = paths::normalize(name);
    paths::must_exist(folder, &path)?;
    Ok(Rules::of_file(&folder.join(path)))
}

/// Reads `8` or `8x8`.
fn board_size(text: &str) -> Result<i64, String> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let size = rows
        .trim()
        .trim_end_matches(".0")
        .parse()
        .ok()
        .filter(|_| rows.trim() == columns.trim());
    size.ok_or_else(|| {
        "the board is square; give the length of its side, such as `board = 8`".to_owned()
    })
}

fn set_rule(rules: &mut Rules, field: Field) {
    let option_of = |game: &dyn Game| {
        game.options()
            .iter()
            .find(|option| same_words(option.key, field.key()))
    };
    let Ok(game) = rules.builtin() else {
        return field
            .json()
            .into_iter()
            .for_each(|value| rules.set_keyword(field.key(), value));
    };
    if same_words(field.key(), "depth") {
        rules.depth = field.count(1..=1000);
    } else if let Some(option) = option_of(game) {
        field.parse(|text| {
            let switch = as_switch(text)
                .filter(|_| option.values.contains(&"true"))
                .map(|on| on.to_string());
            rules
                .set_option(option.key, switch.as_deref().unwrap_or(text))
                .map_err(|error| error.to_string())
        });
    } else if let Some(owner) = GAMES.iter().find(|&&other| option_of(other).is_some()) {
        let (key, owner, game) = (field.key(), owner.name(), game.name());
        field.reject(format!(
            "`{key}` is a rule of {owner}, but the game is {game}; remove it, or change `game`"
        ));
    } else {
        let known = game
            .options()
            .iter()
            .map(|option| option.key)
            .chain(keys::RULES.iter().map(|key| key.name));
        field.reject_key(&known.collect::<Vec<_>>());
    }
}

fn clocks(table: &Table) -> Clocks {
    let time = |key: &str| table.get(key)?.parse(units::parse_duration);
    let usual = time("total").map_or_else(Clocks::default, Clocks::per_game);
    let increment_ms = (table.get("increment"))
        .and_then(|field| field.parse(units::parse_increment))
        .filter(|&ms| ms > 0);
    if increment_ms.is_some() && table.get("total").is_none() {
        table.reject_at(
            "increment",
            "`increment` adds to a total for the game; add a line such as `total = \"3m\"`",
        );
    }
    Clocks {
        move_ms: time("move").or(usual.move_ms),
        average_ms: time("average").or(usual.average_ms),
        startup_ms: time("startup").unwrap_or(usual.startup_ms),
        increment_ms,
        ..usual
    }
}

fn limits(table: &Table) -> Limits {
    let size = |key: &str| table.get(key)?.parse(units::parse_size);
    let usual = Limits::default();
    Limits {
        memory: size("memory").unwrap_or(usual.memory),
        processes: table
            .get("processes")
            .and_then(|field| field.count(1..=100_000))
            .unwrap_or(usual.processes),
        disk: size("disk").unwrap_or(usual.disk),
    }
}

fn grants(table: &Table, missing: MissingGrant) -> Grants {
    let path = |field: Field| {
        let path = paths::normalize(&field.text()?);
        match paths::must_exist(field.roster_folder(), &path) {
            Ok(()) => Some(field.roster_folder().join(path).components().collect()),
            Err(_) if missing == MissingGrant::IsDropped => None,
            Err(why) => field.check(Err(why)),
        }
    };
    Grants {
        paths: table
            .get("paths")
            .into_iter()
            .flat_map(Field::items)
            .filter_map(path)
            .collect(),
        env: table
            .get("env")
            .into_iter()
            .flat_map(Field::entries)
            .filter_map(variable)
            .collect(),
    }
}

fn variable(field: Field) -> Option<(String, String)> {
    field.check(match field.key() {
        name if name.is_empty() || name.contains(['=', '\0']) => {
            Err(format!("`{name}` cannot name a variable"))
        }
        name if name.starts_with("REFEREE_") => Err(format!(
            "`{name}` is for the referee to set; choose another name"
        )),
        name => Ok((name.to_owned(), field.verbatim()?)),
    })
}

pub(super) fn slurm(table: &Table) -> Slurm {
    let label = |key: &str| table.get(key)?.label();
    Slurm {
        partition: label("partition"),
        account: label("account"),
        minutes: table
            .get("time")
            .and_then(|time| time.parse(units::parse_minutes)),
        constraint: label("constraint"),
    }
}
