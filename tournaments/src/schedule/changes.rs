//! What a changed roster means for the games that a folder already holds.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::Duration;

use referee_text::escape::printable;
use referee_text::units::{exact_time, size};
use referee_text::words::count;

use super::Tournament;
use crate::digest::Digest;
use crate::journal::History;
use crate::roster::{Engine, Roster, Settings};

/// The roster cannot go on with this folder's games. Each difference is one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "this folder's games were played under other settings, and results under both cannot be compared:\n  {}\n\
     Put the old values back to go on here, or add `--out NEW-FOLDER` to play every game under the new ones",
    .0.join("\n  ")
)]
pub struct Refusal(pub Vec<String>);

/// Says what will be played again or stop counting once `roster` is added to the history, and why.
pub fn review(history: &History, roster: &Roster) -> Result<Vec<String>, Refusal> {
    let old = history.roster();
    if old == roster || (history.games().is_empty() && history.rulings().is_empty()) {
        return Ok(Vec::new());
    }
    let differences = differences(history, roster);
    if !differences.is_empty() {
        return Err(Refusal(differences));
    }
    let (before, after) = (
        Tournament::of(history),
        Tournament::plan(history, roster, false),
    );
    let effects = effects(&before, &after);
    let names: BTreeSet<&str> = old
        .engines
        .iter()
        .chain(&roster.engines)
        .map(|engine| engine.name.as_str())
        .collect();
    let of_engines = names.into_iter().filter_map(|name| {
        let change = tell_engine(
            old.engine(name),
            roster.engine(name),
            effects.get(name).copied().unwrap_or_default(),
        );
        Some(printable(&format!("{name} {}", change?)).into_owned())
    });
    let scoring = (old.scoring != roster.scoring)
        .then(|| "the scoring has changed, so points are counted again".into());
    Ok(of_engines
        .chain(tell_stages(&before, &after))
        .chain(scoring)
        .collect())
}

fn differences(history: &History, new: &Roster) -> Vec<String> {
    let old = history.roster();
    let mut values = (named_values(&old.settings), named_values(&new.settings));
    values.0.insert("seed".to_owned(), old.seed.to_string());
    values.1.insert("seed".to_owned(), new.seed.to_string());
    if old.settings.rules.game_name() != new.settings.rules.game_name() {
        [&mut values.0, &mut values.1]
            .into_iter()
            .for_each(|values| values.retain(|key, _| !key.starts_with("rules")));
    }
    let begun: HashSet<u32> = history
        .games()
        .iter()
        .map(|game| game.fixture.stage)
        .collect();
    for (number, stage) in (1..)
        .zip(&new.stages)
        .filter(|(number, _)| begun.contains(number))
    {
        let earlier = history
            .rosters()
            .iter()
            .rev()
            .find_map(|roster| roster.stages.get(number as usize - 1));
        for (values, stage) in [
            (&mut values.0, earlier.unwrap_or(stage)),
            (&mut values.1, stage),
        ] {
            values.insert(
                format!("`symmetries` in stage {number}"),
                stage.symmetries.to_string(),
            );
            values.insert(
                format!("`openings` in stage {number}"),
                stage.openings.to_string(),
            );
        }
    }
    let keys: BTreeSet<&String> = values.0.keys().chain(values.1.keys()).collect();
    let tell = |key: &String| {
        let [was, is] =
            [&values.0, &values.1].map(|values| values.get(key).map_or("not set", String::as_str));
        (was != is).then(|| format!("{key} was {was}, and is now {is}"))
    };
    keys.into_iter().filter_map(tell).collect()
}

/// Each setting under its key in a roster.
fn named_values(settings: &Settings) -> BTreeMap<String, String> {
    let Settings {
        rules,
        clocks,
        limits,
    } = settings;
    let time = |ms: u32| exact_time(Duration::from_millis(ms.into()));
    // A size is rounded when it is told, so two that differ could read the same.
    let bytes = |bytes: u64| {
        if bytes.is_multiple_of(1 << 29) {
            size(bytes)
        } else {
            format!("{} ({bytes})", size(bytes))
        }
    };
    let plain = [
        ("game", rules.game_name().to_owned()),
        ("board", rules.board().to_string()),
        ("limits.move", time(clocks.move_ms)),
        ("limits.average", time(clocks.average_ms)),
        ("limits.startup", time(clocks.startup_ms)),
        ("limits.memory", bytes(limits.memory)),
        ("limits.processes", limits.processes.to_string()),
        ("limits.disk", bytes(limits.disk)),
    ];
    let options = rules
        .values()
        .into_iter()
        .map(|(key, value)| (format!("rules.{key}"), value));
    plain
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .chain(options)
        .collect()
}

/// What the change does to one engine's games.
#[derive(Clone, Copy, Default)]
struct Effect {
    dropped: usize,
    /// Played before, with the same code.
    restored: usize,
    to_play: usize,
}

fn effects<'a>(before: &'a Tournament, after: &'a Tournament) -> HashMap<&'a str, Effect> {
    let keys = |tournament: &Tournament| {
        tournament
            .counted()
            .map(|game| game.fixture.key())
            .collect::<HashSet<Digest>>()
    };
    let (counted_before, counted_after) = (keys(before), keys(after));
    let mut effects: HashMap<&str, Effect> = HashMap::new();
    for game in before
        .counted()
        .filter(|game| !counted_after.contains(&game.fixture.key()))
    {
        for name in [&game.fixture.names.first, &game.fixture.names.second] {
            effects.entry(name).or_default().dropped += 1;
        }
    }
    for game in &after.games {
        for name in [&game.fixture.names.first, &game.fixture.names.second] {
            let effect = effects.entry(name).or_default();
            effect.to_play += usize::from(game.result().is_none());
            effect.restored += usize::from(
                game.result().is_some() && !counted_before.contains(&game.fixture.key()),
            );
        }
    }
    effects
}

/// Words that follow the engine's name.
fn tell_engine(old: Option<&Engine>, new: Option<&Engine>, effect: Effect) -> Option<String> {
    let cause = match (old.filter(|old| old.plays()), new.filter(|new| new.plays())) {
        (None, None) => return None,
        (None, Some(_)) => "has entered",
        (Some(_), None) if new.is_some_and(|new| new.excused) => "is excused",
        (Some(_), None) if new.is_some() => "is missing",
        (Some(_), None) => "is no longer in the roster",
        (Some(old), Some(new)) if !old.manual && new.manual => "now plays by hand",
        (Some(old), Some(new)) if old.manual && !new.manual => "no longer plays by hand",
        (Some(old), Some(new)) if old.version() == new.version() => return None,
        (Some(old), Some(new)) if old.submission != new.submission => "has changed its files",
        (Some(_), Some(_)) => "is run differently",
    };
    let Effect {
        dropped,
        restored,
        to_play,
    } = effect;
    let parts = [
        (to_play, "game", "to play"),
        (dropped, "old result", "set aside"),
        (restored, "earlier result", "restored"),
    ];
    let told: Vec<String> = (parts.into_iter().filter(|&(number, ..)| number > 0))
        .map(|(number, noun, fate)| format!("{} {fate}", count(number, noun)))
        .collect();
    Some(if told.is_empty() {
        cause.to_owned()
    } else {
        format!("{cause}: {}", told.join(", "))
    })
}

fn tell_stages(before: &Tournament, after: &Tournament) -> Vec<String> {
    let (old, new) = (&before.roster.stages, &after.roster.stages);
    let tell = |index: usize| {
        let number = index as u32 + 1;
        let [had, has] = [before, after].map(|side| {
            side.counted()
                .filter(|game| game.fixture.stage == number)
                .count()
        });
        let cause = match (old.get(index), new.get(index)) {
            (old, new) if old == new => return None,
            (None, _) => "is new",
            (_, None) => "is no longer in the roster",
            _ => "has changed",
        };
        let dropped =
            (had > has).then(|| format!(": {} set aside", count(had - has, "old result")));
        Some(format!(
            "stage {number} {cause}{}",
            dropped.unwrap_or_default()
        ))
    };
    (0..old.len().max(new.len())).filter_map(tell).collect()
}
