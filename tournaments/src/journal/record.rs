//! A game before it is played (a fixture) and after (a record). These are all that a runner needs
//! to know.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ecow::EcoString;
use referee_protocols::{
    Answer, BySide, Effect, GameError, Judge, Move, Position, Reply, Side, Symmetry, Tier, Verdict,
};
use serde::{Deserialize, Serialize};

use super::{Exchanges, Replay};
use crate::digest::Digest;
use crate::roster::Settings;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fixture {
    /// Fixed by the roster's seed, the stage, the two names and `number`.
    pub id: EcoString,
    /// From 1.
    pub stage: u32,
    /// The game's place in its match, from 1.
    pub number: u32,
    pub names: BySide<EcoString>,
    /// Each engine's [`version`](crate::roster::Engine::version).
    pub versions: BySide<Digest>,
    /// The [`digest`](Settings::digest) of the settings.
    pub settings: Digest,
    /// Each side's `REFEREE_SEED`.
    pub seeds: BySide<u32>,
    /// How the second player sees the board.
    #[serde(default, skip_serializing_if = "Symmetry::is_none")]
    pub symmetry: Symmetry,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opening: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameRecord {
    pub fixture: Fixture,
    /// All that the judge was told, on the referee's board.
    pub exchanges: Exchanges,
    pub verdict: Arc<Verdict>,
    pub players: BySide<PlayerFacts>,
    pub venue: Arc<Venue>,
    /// Seconds since 1970.
    pub finished_at: u64,
    /// Set by `rerun --count`: this record replaces the earlier ones with its key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<Box<Rerun>>,
}

/// What came of one question.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exchange {
    pub side: Side,
    pub answer: Answer,
    /// The time charged, in microseconds.
    pub us: u64,
    pub cpu_us: u64,
    /// The rest of the wall time, in which processes outside the game kept the engine waiting.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waited_us: u64,
    /// What a game file made of the move, if it was a legal one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<Box<Effect>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerFacts {
    /// Resident bytes. Zero for an engine that never ran.
    pub peak_memory: u64,
    /// The Lisp or other runtime that it ran on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runtime: Option<Arc<str>>,
    /// An engine that printed nothing but replies has no log file.
    pub has_log: bool,
    /// Load left it under 80% of the core in the time that it wanted it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub starved: bool,
}

/// Where a game was played.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Venue {
    pub host: String,
    pub cpu: String,
    pub confinement: Tier,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rerun {
    /// From 1, among the reruns with this key.
    pub number: u32,
    pub why: String,
}

impl Fixture {
    /// What makes two records the same game. Rulings and logs belong to the key, so they don't
    /// follow a resubmission.
    pub fn key(&self) -> Digest {
        let hashes = [self.versions.first, self.versions.second, self.settings]
            .map(|digest| digest.0.to_be_bytes());
        Digest::of([self.id.as_bytes(), &hashes[0], &hashes[1], &hashes[2]])
    }

    pub fn names(&self) -> BySide<&str> {
        self.names.as_ref().map(EcoString::as_str)
    }

    /// A judge for this game, if it is a built-in one, before the first question.
    pub fn judge(&self, settings: &Settings) -> Result<Judge, GameError> {
        Judge::with_opening(settings.rules.start()?, settings.clocks, &self.opening)
    }
}

impl GameRecord {
    /// The reason for which `side` is at fault, if it is.
    pub fn fault_of(&self, side: Side) -> Option<&'static str> {
        let last = (self.verdict.has_unearned_win()).then(|| self.exchanges.read_answers().pop());
        let last_answer = last.flatten().map(|exchange| exchange.answer);
        self.verdict.fault_of(side, last_answer.as_ref())
    }

    /// Goes through the game again, by the rules that it was judged under.
    pub fn replay(&self, settings: &Settings) -> Result<Replay, GameError> {
        Replay::new(
            &self.fixture,
            self.exchanges.read(),
            settings,
            self.verdict.revision,
        )
    }

    /// The position after so many moves, counting the opening's, or after all if there are fewer.
    pub fn position_after(
        &self,
        settings: &Settings,
        moves: usize,
    ) -> Result<Box<dyn Position>, GameError> {
        let mut replay = self.replay(settings)?;
        while self.fixture.opening.len() + replay.judge().turns().len() < moves
            && replay.step()?.is_some()
        {}
        Ok(replay.judge().position().duplicate())
    }

    /// The time that each side was charged in all.
    pub fn thinking_times(&self) -> BySide<Duration> {
        let mut times = BySide::<Duration>::default();
        for exchange in self.exchanges.read_answers() {
            times[exchange.side] = times[exchange.side].saturating_add(exchange.time());
        }
        times
    }

    /// Every move that was replied, legal or not. The opening's are not among them.
    pub(crate) fn moves(&self) -> Vec<Move> {
        let exchanges = self.exchanges.read_answers().into_iter();
        let moves = exchanges.filter_map(|exchange| match exchange.answer {
            Answer::Reply(Reply::Move { played, .. }) => Some(played),
            _ => None,
        });
        moves.collect()
    }

    /// Whether load left either engine short of its core.
    pub fn is_starved(&self) -> bool {
        self.players.first.starved || self.players.second.starved
    }

    /// Where a side's log is, in the results folder `results`.
    pub fn log_path(&self, results: &Path, side: Side) -> PathBuf {
        // The id was read from a file, so it is not trusted to stay inside the folder.
        let id: String = self
            .fixture
            .id
            .chars()
            .filter(|&c| c.is_ascii_alphanumeric() || c == '-')
            .collect();
        let rerun = self
            .rerun
            .as_ref()
            .map_or(String::new(), |rerun| format!(".rerun{}", rerun.number));
        results.join("logs").join(format!(
            "{id}.{}{rerun}.{}.log",
            self.fixture.key(),
            side.name()
        ))
    }
}

impl Exchange {
    pub fn time(&self) -> Duration {
        Duration::from_micros(self.us)
    }

    pub fn wall_us(&self) -> u64 {
        self.us.saturating_add(self.waited_us)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
