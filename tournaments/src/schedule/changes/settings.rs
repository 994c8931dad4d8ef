//! The settings that may not change once a folder holds games.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use referee_protocols::Origin;
use referee_text::units::{exact_time, size};

use crate::journal::History;
use crate::roster::{Roster, Settings};

/// The roster cannot go on with this folder's games. Each difference is one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "this folder's games were played under other settings, and results under both cannot be compared:\n  {}\n\
     Put the old values back to go on here, or add `--out NEW-FOLDER` to play every game under the new ones",
    .0.join("\n  ")
)]
pub struct Refusal(pub Vec<String>);

pub(super) fn check(history: &History, roster: &Roster) -> Result<(), Refusal> {
    match differences(history, roster) {
        differences if differences.is_empty() => Ok(()),
        differences => Err(Refusal(differences)),
    }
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
    let describe = |key: &String| {
        let [was, is] =
            [&values.0, &values.1].map(|values| values.get(key).map_or("not set", String::as_str));
        (was != is).then(|| format!("{key} was {was}, and is now {is}"))
    };
    keys.into_iter().filter_map(describe).collect()
}

/// Each setting under its key in a roster.
fn named_values(settings: &Settings) -> BTreeMap<String, String> {
    let Settings {
        rules,
        clocks,
        limits,
    } = settings;
    let times = clocks.limits().into_iter();
    let times = times.map(|limit| (format!("limits.{}", limit.key), exact_time(limit.time)));
    // A size is rounded when it is printed, so two that differ could read the same.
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
        ("limits.memory", bytes(limits.memory)),
        ("limits.processes", limits.processes.to_string()),
        ("limits.disk", bytes(limits.disk)),
    ];
    let options = rules
        .values()
        .into_iter()
        .map(|(key, value)| (format!("rules.{key}"), value));
    let file = rules.file().and_then(|file| match &file.origin {
        Origin::Kept(digest) => Some((
            "the game file",
            format!("{} with the hash {digest}", file.entry),
        )),
        Origin::Shipped | Origin::Path(_) => None,
    });
    plain
        .into_iter()
        .chain(file)
        .map(|(key, value)| (key.to_owned(), value))
        .chain(times)
        .chain(options)
        .collect()
}
