//! The analyses of a tournament's games: where they are kept, and what they say in words.
//!
//! They are outside the journal, and no result, standing or grade depends on them.

mod file;
mod habits;
mod statements;

use std::collections::HashMap;
use std::path::Path;

use referee_protocols::Cause;
use referee_protocols::analysis::Analysis;

pub use file::{AnalysisFile, FILE_NAME, Stored};
pub use habits::{Habit, Instance, habits};
pub use statements::{Certainty, Statement, statements};

use crate::digest::Digest;
use crate::journal::GameRecord;
use crate::schedule::GameView;

/// Analyses by their [`key`](Analyses::key).
#[derive(Clone, Debug, Default)]
pub struct Analyses(HashMap<Digest, Analysis>);

impl Analyses {
    /// Those in a results folder. Whatever is missing or damaged is left out.
    pub fn read(folder: &Path) -> Analyses {
        let stored = file::read(folder).into_iter();
        Analyses(stored.map(|(key, stored)| (key, stored.analysis)).collect())
    }

    /// The hash of all that an analysis follows from: the settings, the moves and how the game ended.
    /// So repeated games share one, and a game that is played again differently has none.
    pub fn key(record: &GameRecord) -> Digest {
        let (fixture, verdict) = (&record.fixture, &record.verdict);
        let game = (
            fixture.settings,
            &fixture.opening,
            record.moves(),
            &verdict.reason,
            verdict.turn,
        );
        Digest::of([serde_json::to_vec(&game).expect("moves hold nothing that JSON cannot")])
    }

    /// Whether both sides moved on one board, so that there is something to analyse.
    pub fn is_wanted(record: &GameRecord) -> bool {
        let verdict = &record.verdict;
        !matches!(
            verdict.cause,
            Cause::Walkover { .. } | Cause::EarlyLoss { .. }
        ) && verdict.turn as usize > record.fixture.opening.len() + 2
            || matches!(verdict.cause, Cause::Board(_))
    }

    pub fn insert(&mut self, key: Digest, analysis: Analysis) {
        self.0.insert(key, analysis);
    }

    /// A game that the instructor has overruled has none, since its moves did not decide it.
    pub fn of(&self, game: &GameView) -> Option<&Analysis> {
        let record = (game.record).filter(|_| game.ruling.is_none() && !self.0.is_empty())?;
        self.0.get(&Analyses::key(record))
    }
}
