//! Judging recorded games again, to find those whose records do not bear out their verdicts.

use std::collections::HashMap;
use std::fmt;

use referee_protocols::{BySide, GameError, Position, Verdict};
use referee_text::escape::printable;

use super::fixtures::MatchFixtures;
use crate::digest::Digest;
use crate::journal::{Fixture, GameRecord, History, Replay};
use crate::roster::Settings;

/// A record that cannot be right.
pub struct Doubt<'h> {
    pub record: &'h GameRecord,
    pub why: String,
}

/// Looks at every game in a journal of built-in games, whether or not it still counts.
pub fn doubts(history: &History) -> Vec<Doubt<'_>> {
    doubts_from(history, |settings| settings.rules.start())
}

/// The same for any game, whose first position `start` gives.
pub fn doubts_from(
    history: &History,
    mut start: impl FnMut(&Settings) -> Result<Box<dyn Position>, GameError>,
) -> Vec<Doubt<'_>> {
    let settings: HashMap<Digest, &Settings> = history
        .rosters()
        .iter()
        .map(|roster| (roster.settings.digest(), &roster.settings))
        .collect();
    let mut seeds: Vec<i64> = history.rosters().iter().map(|roster| roster.seed).collect();
    seeds.dedup();
    let mut check = |record: &GameRecord| {
        if !seeds
            .iter()
            .any(|&seed| follows_from(seed, &record.fixture))
        {
            return Err(
                "its id and seeds are not those of these engines, on these sides, in this stage"
                    .to_owned(),
            );
        }
        let settings = settings
            .get(&record.fixture.settings)
            .ok_or("no roster in the journal has its rules and limits")?;
        let start = start(settings).map_err(|error| error.to_string())?;
        compare(record, &judge_again(record, start, settings)?, settings)
    };
    history
        .games()
        .iter()
        .filter_map(|record| {
            Some(Doubt {
                record,
                why: check(record).err()?,
            })
        })
        .collect()
}

fn follows_from(seed: i64, fixture: &Fixture) -> bool {
    let BySide { first, second } = &fixture.names;
    let made = MatchFixtures::new(seed, fixture.stage, [first, second]).fixture(
        fixture.number,
        fixture.settings,
        |name| (name.into(), Digest(0)),
    );
    (&made.id, &made.names, made.seeds) == (&fixture.id, &fixture.names, fixture.seeds)
}

fn judge_again(
    record: &GameRecord,
    start: Box<dyn Position>,
    settings: &Settings,
) -> Result<Verdict, String> {
    let GameRecord {
        fixture,
        exchanges,
        verdict,
        ..
    } = record;
    let mut replay =
        Replay::from_position(start, fixture, exchanges.read(), settings, verdict.revision)
            .map_err(|error| error.to_string())?;
    let (mut number, mut turns) = (0, 0);
    while let Some(step) = replay.step().map_err(|error| error.to_string())? {
        number += 1;
        match (step.prompt, replay.judge().verdict()) {
            (Some(prompt), _) if prompt.side == step.exchange.side => {}
            (None, Some(verdict)) => {
                compare(record, verdict, settings)?;
                return Err(format!("answer {number} comes after the game's end"));
            }
            _ => {
                return Err(format!(
                    "answer {number} is from the engine that was not asked"
                ));
            }
        }
        if replay.judge().effect_since(turns).as_ref() != step.exchange.effect.as_deref() {
            return Err(format!(
                "what is recorded after answer {number} is not what the game file gives"
            ));
        }
        turns = replay.judge().turns().len();
    }
    let recorded = &record.verdict;
    let unfinished = || {
        format!(
            "it is recorded as {} ({}), but its replies do not finish the game",
            recorded.result, recorded.reason
        )
    };
    replay.judge().verdict().cloned().ok_or_else(unfinished)
}

fn compare(record: &GameRecord, judged: &Verdict, settings: &Settings) -> Result<(), String> {
    let recorded = &record.verdict;
    if recorded.agrees_with(judged) {
        return Ok(());
    }
    let explanation = judged.explain(&settings.rules, &settings.clocks, record.fixture.names());
    let [was, is] =
        [recorded, judged].map(|verdict| format!("{} ({})", verdict.result, verdict.reason));
    if was == is {
        Err(format!(
            "{was} stands, but its details or remarks differ from what its replies and times give: {explanation}"
        ))
    } else {
        Err(format!(
            "it is recorded as {was}, but its replies and times give {is}: {explanation}"
        ))
    }
}

impl fmt::Display for Doubt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fixture { id, names, .. } = &self.record.fixture;
        f.write_str(&printable(&format!(
            "Game {id}, {} v {}: {}",
            names.first, names.second, self.why
        )))
    }
}
