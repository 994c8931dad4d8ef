//! Looking for the usual mistakes in a game file, by playing it at random.

use std::sync::Arc;
use std::time::Duration;

use referee_protocols::{GameError, Picture, Rules};
use referee_tournaments::roster::ClassSettings;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::load::{self, with_sandboxes};
use super::process::{HASH_SEED, LOAD_TIMEOUT, MOVE_TIMEOUT, Process};
use crate::error::CliError;

const MAX_GAMES: u32 = 300;
const PLAYING_TIME: Duration = Duration::from_secs(4);
const COUNTING_TIME: Duration = Duration::from_secs(2);
const MAX_COUNTED_LENGTH: u32 = 10;

pub(crate) struct Examination {
    /// With the game file loaded.
    pub(crate) rules: Rules,
    pub(crate) start: Picture,
    pub(crate) games: RandomGames,
    /// Nothing, if a mistake would make it wrong.
    pub(crate) measures: Option<Measures>,
}

#[derive(Deserialize)]
pub(crate) struct RandomGames {
    pub(crate) mistakes: Vec<Mistake>,
    /// What is allowed, but may not be meant.
    pub(crate) notes: Vec<String>,
    /// Of each game that was finished.
    pub(crate) lengths: Vec<u32>,
    /// The first player's and the second's.
    pub(crate) wins: [u32; 2],
    pub(crate) mean_legal_moves: f64,
    /// The first few, in a form that only the host reads.
    games: Value,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Mistake {
    pub(crate) kind: String,
    /// It starts with `FILE:LINE`.
    pub(crate) text: String,
    #[serde(skip_serializing)]
    pub(super) spoils_verdicts: bool,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Measures {
    /// The move sequences of each length from the start.
    pub(crate) counts: Vec<u64>,
    pub(crate) positions_a_second: f64,
}

impl RandomGames {
    pub(super) fn play(
        process: &Process,
        seed: u64,
        games: u32,
        time: Duration,
    ) -> Result<RandomGames, GameError> {
        let arguments = json!({"seed": seed, "games": games, "seconds": time.as_secs_f64()});
        process.ask("examine", arguments, time + MOVE_TIMEOUT)
    }
}

/// An error, a hang, a wrong type or an endless game is an error here too, as in a tournament.
pub(crate) fn examine(class: &ClassSettings, seed: u64) -> Result<Examination, CliError> {
    with_sandboxes(class.sandbox, &class.grants, async |sandboxes| {
        let (mut file, process) = load::read(class, &[], sandboxes).await?;
        file.outline = load::outline(&process, false)?;
        let mut games = RandomGames::play(&process, seed, MAX_GAMES, PLAYING_TIME)?;
        let played = std::mem::take(&mut games.games);
        if games.mistakes.is_empty() {
            // The order of a set of texts changes with the hash seed, as it does between engines.
            let other = Process::start(&Arc::new(file.clone()), HASH_SEED + 1, sandboxes).await?;
            let timeout = PLAYING_TIME + LOAD_TIMEOUT;
            games.mistakes = other.ask("repeat", json!({"games": played}), timeout)?;
        }
        let arguments = json!({
            "games": played,
            "seconds": COUNTING_TIME.as_secs_f64(),
            "max_length": MAX_COUNTED_LENGTH,
        });
        let measure = || {
            process.ask(
                "measure",
                arguments,
                PLAYING_TIME + COUNTING_TIME + MOVE_TIMEOUT,
            )
        };
        let measures = games.mistakes.is_empty().then(measure).transpose()?;
        let start = file.outline.start.picture(&file.outline.drawing, None);
        let mut rules = class.settings.rules.clone();
        rules.set_file(file);
        Ok(Examination {
            rules,
            start,
            games,
            measures,
        })
    })
}
