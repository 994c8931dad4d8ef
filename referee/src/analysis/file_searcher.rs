//! The search for a game file. It runs in the game's own Python process.

use std::cell::Cell;
use std::time::Duration;

use referee_engines::analysis::{Finding, PlayedGame, Searcher};
use referee_protocols::analysis::{Analysis, ForcedWin, Value, Variation};
use referee_protocols::{GameError, Move, Position, Side};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::game_file::FilePosition;

pub(super) struct FileSearcher<'a> {
    /// The start, and the position after each turn.
    positions: Vec<FilePosition>,
    /// The largest evaluation in the game. Each game file has units of its own.
    scale: f64,
    limit: Duration,
    /// Python's CPU time.
    used: &'a Cell<Duration>,
    nodes: u64,
}

/// What a search found, its nodes, and its seconds of CPU time.
#[derive(Deserialize)]
struct Searched<T>(T, u64, f64);

impl<'a> FileSearcher<'a> {
    pub(super) fn new(
        start: FilePosition,
        game: &PlayedGame,
        limit: Duration,
        used: &'a Cell<Duration>,
    ) -> Result<FileSearcher<'a>, GameError> {
        let (mut positions, mut scale) = (vec![start], f64::MIN_POSITIVE);
        for turn in &game.turns {
            let mut next = positions[positions.len() - 1].clone();
            play(&mut next, &turn.played)?;
            let evaluation: f64 = next.ask_within("evaluation", json!({}), Duration::ZERO)?;
            scale = scale.max(evaluation.abs());
            positions.push(next);
        }
        Ok(FileSearcher {
            positions,
            scale,
            limit,
            used,
            nodes: 0,
        })
    }

    /// What the moves that `analysis` names would do, so that a report can draw them.
    pub(super) fn variations(&self, analysis: &Analysis) -> Result<Vec<Variation>, GameError> {
        let variation = |(after, line): (usize, &[Move])| {
            let (mut position, mut moves) = (self.positions[after].clone(), Vec::new());
            for played in line {
                play(&mut position, played)?;
                moves.extend(position.effect().map(|effect| (played.clone(), effect)));
            }
            Ok(Variation { after, moves })
        };
        analysis.lines().map(variation).collect()
    }

    fn search<T: DeserializeOwned>(
        &mut self,
        at: usize,
        name: &str,
        mut arguments: serde_json::Value,
    ) -> Result<T, GameError> {
        // Nodes set the pace. This only stops a game that is far slower than it has seemed.
        arguments["seconds"] = self.limit.as_secs_f64().into();
        let Searched(found, nodes, seconds) =
            self.positions[at].ask_within(name, arguments, self.limit)?;
        self.nodes += nodes;
        (self.used).set(self.used.get() + Duration::try_from_secs_f64(seconds).unwrap_or_default());
        Ok(found)
    }
}

impl Searcher for FileSearcher<'_> {
    fn best(&mut self, at: usize, except: Option<&Move>, nodes: u64) -> Result<Finding, GameError> {
        let position = &self.positions[at];
        let without_a_move = |value| Ok(Finding { value, best: None });
        if let Some(ending) = position.ending() {
            return without_a_move(ending.winner.map_or(Value::Draw, Value::Win));
        }
        if (position.legal_moves().iter()).all(|legal| Some(legal) == except) {
            return without_a_move(Value::Win(position.to_move().other()));
        }
        let (best, outcome, estimate): (Option<Move>, Option<i8>, Option<f64>) =
            self.search(at, "best", json!({"without": except, "nodes": nodes}))?;
        let value = match (outcome, estimate) {
            (Some(1..), _) => Value::Win(Side::First),
            (Some(0), _) => Value::Draw,
            (Some(_), _) => Value::Win(Side::Second),
            (None, Some(estimate)) => {
                Value::Estimate((99.0 * (estimate / self.scale).tanh()) as i8)
            }
            (None, None) => Value::Unknown,
        };
        Ok(Finding { value, best })
    }

    fn forced_win(&mut self, at: usize, nodes: u64) -> ForcedWin {
        let found = self.search(at, "quickest_win", json!({"nodes": nodes}));
        let (within, line) = found.unwrap_or_default();
        ForcedWin { within, line }
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}

fn play(position: &mut dyn Position, played: &Move) -> Result<(), GameError> {
    let unplayable = |why| GameError(format!("{played} cannot be played, because {why}"));
    position
        .try_move(played)?
        .map(unplayable)
        .map_or(Ok(()), Err)
}
