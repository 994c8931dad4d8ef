//! What every command that opens a results folder needs.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use referee_tournaments::game_view::GameView;
use referee_tournaments::history::History;
use referee_tournaments::journal::{Journal, JournalError};
use referee_tournaments::tournament::Tournament;

use crate::failure::{Doing, Failure};

impl From<JournalError> for Failure {
    fn from(error: JournalError) -> Failure {
        match error {
            JournalError::Io { action, path, source } => {
                let what = format!("{action} {}", path.display());
                Err::<(), _>(source).doing(what).expect_err("an error stays one")
            }
            error if error.is_bad_input() => Failure::input(error),
            error => Failure::machine(error),
        }
    }
}

/// Locks and reads a folder that already holds a tournament.
pub(in crate::commands) fn open_existing(folder: &Path) -> Result<(Journal, History), Failure> {
    let (journal, history) = Journal::open_existing(folder)?;
    warn_of_torn_line(&journal);
    if history.has_roster() { Ok((journal, history)) } else { Err(JournalError::Empty(folder.to_owned()).into()) }
}

pub(in crate::commands) fn warn_of_torn_line(journal: &Journal) {
    if let Some(path) = journal.set_aside() {
        tracing::warn!("the journal's last line was cut short, and has been set aside in {}", path.display());
    }
}

/// Seconds since 1970, as the journal gives times.
pub(in crate::commands) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
}

/// Where a game stands in its tournament: "stage 2, division 1".
pub(in crate::commands) fn tell_stage(tournament: &Tournament, game: &GameView) -> String {
    let stage = game.fixture.stage;
    let format = tournament.roster.stages[stage as usize - 1].format;
    match (&game.group, game.round) {
        (Some(group), _) => format!("stage {stage}, {}", format.group_title(group)),
        (None, Some(round)) => format!("stage {stage}, round {round}"),
        (None, None) => format!("stage {stage}"),
    }
}
