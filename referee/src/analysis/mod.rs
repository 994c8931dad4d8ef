//! Finding where games were lost: [`Analyser`] for one, and [`folder`] for a tournament's.

mod file_searcher;
pub(crate) mod folder;

use std::cell::Cell;
use std::time::Duration;

use referee_engines::analysis::{Budget, PlayedGame, review, searcher};
use referee_protocols::analysis::Analysis;
use referee_protocols::{Cause, GameError, Grants, SandboxMode, Turn};
use referee_sandbox::{Confinement, SandboxPool, machine};
use referee_tournaments::analysis::Analyses;
use referee_tournaments::journal::GameRecord;
use referee_tournaments::roster::Settings;
use rustix::time::{ClockId, clock_gettime};

use crate::error::CliError;
use crate::game_file::{self, FilePosition};
use file_searcher::FileSearcher;

pub(crate) const DEFAULT_BUDGET: Duration = Duration::from_secs(1);

/// Analyses the games of one class. Threads can share it.
pub(crate) struct Analyser {
    settings: Settings,
    /// For a game file.
    confinement: Option<Confinement>,
}

impl Analyser {
    pub(crate) fn new(
        settings: &Settings,
        mode: SandboxMode,
        grants: &Grants,
    ) -> Result<Analyser, CliError> {
        let confinement = (settings.rules.file()).map(|_| Confinement::choose(mode, grants, &[]));
        Ok(Analyser {
            settings: settings.clone(),
            confinement: confinement.transpose()?,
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
        let (started, in_python) = (thread_time(), Cell::new(Duration::ZERO));
        let game = played_game(&self.settings, record)?;
        let used = || thread_time() - started + in_python.get();
        let budget = Budget::Time { limit, used: &used };
        let Some(start) = self.start_file()? else {
            let mut searcher = searcher(&self.settings.rules, &game, budget)?;
            return Ok(Some(review(&game, searcher.as_mut(), budget)?));
        };
        let mut searcher = FileSearcher::new(start, &game, limit, &in_python)?;
        let mut analysis = review(&game, &mut searcher, budget)?;
        analysis.variations = searcher.variations(&analysis)?;
        Ok(Some(analysis))
    }

    fn start_file(&self) -> Result<Option<FilePosition>, CliError> {
        let Some(confinement) = &self.confinement else {
            return Ok(None);
        };
        let mut sandboxes = SandboxPool::new(confinement.clone());
        let start =
            async move { game_file::start_file(&self.settings.rules, &mut sandboxes).await };
        Ok(machine::async_runtime()?.block_on(start)?)
    }
}

fn played_game(settings: &Settings, record: &GameRecord) -> Result<PlayedGame, GameError> {
    let opening = &record.fixture.opening;
    let (mut position, _) = settings.rules.recorded_start(opening)?;
    let mut turns = Vec::new();
    for played in opening {
        turns.push(Turn {
            side: position.to_move(),
            played: played.clone(),
            is_legal: true,
            time: Duration::ZERO,
        });
        position.try_move(played)?;
    }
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
