//! Opening a results folder for writing, and bringing what is derived from its journal up to date.

use std::path::Path;

use referee_tournaments::history::History;
use referee_tournaments::journal::{Journal, JournalError};
use referee_tournaments::report::{self, Report};
use referee_tournaments::standings::Standings;
use tempfile::TempDir;

use crate::failure::{Doing, Failure};

/// Locks and reads a folder that already holds a tournament.
pub(in crate::commands) fn open_existing(folder: &Path) -> Result<(Journal, History), Failure> {
    let (journal, history) = Journal::open_existing(folder)?;
    warn_of_torn_line(&journal);
    if history.has_roster() { Ok((journal, history)) } else { Err(JournalError::Empty(folder.to_owned()).into()) }
}

/// Stands in for the results folder of a command that keeps none.
pub(in crate::commands) fn temporary() -> Result<TempDir, Failure> {
    tempfile::Builder::new().prefix("referee-").tempdir().doing("make a temporary folder")
}

/// Writes the standings and the report again.
pub(in crate::commands) fn refresh<'h>(folder: &Path, history: &'h History) -> Result<Report<'h>, Failure> {
    let report = Report::with_names(history, folder);
    write_standings(folder, report.standings())?;
    report.write(&folder.join(report::FOLDER))?;
    Ok(report)
}

pub(super) fn write_standings(folder: &Path, standings: &Standings) -> Result<(), Failure> {
    standings.write_files(folder).doing("write the standings")
}

pub(super) fn warn_of_torn_line(journal: &Journal) {
    if let Some(path) = journal.set_aside() {
        tracing::warn!("the journal's last line was cut short, and has been set aside in {}", path.display());
    }
}
