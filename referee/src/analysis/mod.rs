//! Finding where games were lost: [`Analyser`] for one, and [`folder`] for a tournament's.

pub(crate) mod folder;

use std::time::Duration;

use referee_engines::analysis::{Budget, PlayedGame, review, searcher};
use referee_protocols::analysis::Analysis;
use referee_protocols::{Cause, GameError, Side, Turn};
use referee_tournaments::analysis::Analyses;
use referee_tournaments::journal::GameRecord;
use referee_tournaments::roster::{Roster, Settings};
use rustix::time::{ClockId, clock_gettime};

use crate::error::CliError;

pub(crate) const DEFAULT_BUDGET: Duration = Duration::from_secs(1);

/// Analyses the games of one class. Threads can share it.
pub(crate) struct Analyser {
    settings: Settings,
}

impl Analyser {
    pub(crate) fn new(roster: &Roster) -> Result<Analyser, CliError> {
        Ok(Analyser {
            settings: roster.settings.clone(),
        })
    }

    /// Analyses a game, unless it ended too soon. It blocks, so it must not be called from async
    /// code. The limit is on CPU time, so a busy machine makes the work slower and no worse.
    pub(crate) fn analyse(
        &self,
        record: &GameRecord,
        limit: Duration,
    ) -> Result<Option<Analysis>, CliError> {
        if !Analyses::is_wanted(record) {
            return Ok(None);
        }
        let started = thread_time();
        let game = played_game(&self.settings, record)?;
        let used = || thread_time() - started;
        let budget = Budget::Time { limit, used: &used };
        let mut searcher = searcher(&self.settings.rules, &game, budget)?;
        Ok(Some(review(&game, searcher.as_mut(), budget)?))
    }
}

fn played_game(settings: &Settings, record: &GameRecord) -> Result<PlayedGame, GameError> {
    let opening = &record.fixture.opening;
    let sides = Side::BOTH.into_iter().cycle();
    let mut turns: Vec<Turn> = (opening.iter().zip(sides))
        .map(|(played, side)| Turn {
            side,
            played: played.clone(),
            is_legal: true,
            time: Duration::ZERO,
        })
        .collect();
    let mut replay = record.replay(settings)?;
    while let Some(step) = replay.step()? {
        turns.extend(step.turn);
    }
    // An illegal move that ended the game gave no turn away.
    turns.pop_if(|turn| !turn.is_legal);
    Ok(PlayedGame {
        turns,
        opening: opening.len(),
        ended_on_the_board: matches!(record.verdict.cause, Cause::Board(_)),
    })
}

fn thread_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}
