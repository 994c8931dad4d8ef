//! Sentences on what a new roster does to each engine's and each stage's games.

use std::collections::{BTreeSet, HashMap, HashSet};

use referee_text::escape::printable;
use referee_text::words::count;

use crate::digest::Digest;
use crate::roster::Engine;
use crate::schedule::Tournament;

pub(super) fn describe(before: &Tournament, after: &Tournament) -> Vec<String> {
    let (old, roster) = (before.roster, after.roster);
    let effects = effects(before, after);
    let names: BTreeSet<&str> = old
        .engines
        .iter()
        .chain(&roster.engines)
        .map(|engine| engine.name.as_str())
        .collect();
    let of_engines = names.into_iter().filter_map(|name| {
        let change = describe_engine(
            old.engine(name),
            roster.engine(name),
            effects.get(name).copied().unwrap_or_default(),
        );
        Some(printable(&format!("{name} {}", change?)).into_owned())
    });
    let scoring = (old.scoring != roster.scoring)
        .then(|| "the scoring has changed, so points are counted again".into());
    of_engines
        .chain(describe_stages(before, after))
        .chain(scoring)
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
fn describe_engine(old: Option<&Engine>, new: Option<&Engine>, effect: Effect) -> Option<String> {
    let cause = match (old.filter(|old| old.plays()), new.filter(|new| new.plays())) {
        (None, None) => return None,
        (None, Some(_)) => "has entered",
        (Some(_), None) if new.is_some_and(|new| new.excused) => "is excused",
        (Some(_), None) if new.is_some() => "is missing",
        (Some(_), None) => "is no longer in the roster",
        (Some(old), Some(new)) if !old.manual && new.manual => "now plays by hand",
        (Some(old), Some(new)) if old.manual && !new.manual => "no longer plays by hand",
        (Some(old), Some(new)) if old.version() == new.version() => return None,
        (Some(old), Some(new)) if old.provided != new.provided => "gets other files from `provide`",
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
    let phrases: Vec<String> = (parts.into_iter().filter(|&(number, ..)| number > 0))
        .map(|(number, noun, state)| format!("{} {state}", count(number, noun)))
        .collect();
    Some(if phrases.is_empty() {
        cause.to_owned()
    } else {
        format!("{cause}: {}", phrases.join(", "))
    })
}

fn describe_stages(before: &Tournament, after: &Tournament) -> Vec<String> {
    let (old, new) = (&before.roster.stages, &after.roster.stages);
    let describe = |index: usize| {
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
    (0..old.len().max(new.len())).filter_map(describe).collect()
}
