//! Opening a results folder for writing, and bringing what is derived from its journal up to date.

use std::io::ErrorKind;
use std::path::Path;

use referee_report::{self, Report};
use referee_tournaments::journal::{History, Journal, JournalError};
use referee_tournaments::roster::shell_word;
use referee_tournaments::schedule::Names;
use referee_tournaments::standings::Standings;
use tempfile::TempDir;

use crate::error::{CliError, Context};

/// The state of a tournament after a ruling or a counted rerun.
pub(crate) struct Amended {
    pub(crate) standings: Standings,
    pub(crate) warnings: Vec<String>,
}

/// Locks and reads a folder, which is made if need be.
pub(super) fn open(folder: &Path) -> Result<(Journal, History), CliError> {
    let (journal, history) = Journal::open(folder)?;
    warn_of_torn_line(&journal);
    let submissions = folder.join("submissions");
    if submissions
        .read_dir()
        .is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
    {
        let word = shell_word(folder);
        return Err(CliError::Machine(format!(
            "{} is private to the user who made it. To share the results with their group, that user can run \
             `chmod -R g+rwX {word}; chmod g+s {word}`; or give --out a folder of your own",
            submissions.display()
        )));
    }
    Ok((journal, history))
}

/// Locks and reads a folder that already holds a tournament.
pub(crate) fn open_existing(folder: &Path) -> Result<(Journal, History), CliError> {
    let (journal, history) = Journal::open_existing(folder)?;
    warn_of_torn_line(&journal);
    if history.has_roster() {
        Ok((journal, history))
    } else {
        Err(JournalError::Empty(folder.to_owned()).into())
    }
}

/// The aliases that students see. A damaged key must not stop a command that was given real names.
pub(crate) fn aliases(folder: &Path, history: &History) -> Names {
    referee_report::published_aliases(history.roster(), folder)
        .inspect_err(|error| tracing::warn!("{error}"))
        .unwrap_or_default()
}

/// Stands in for the results folder of a command that keeps none.
pub(crate) fn temporary() -> Result<TempDir, CliError> {
    tempfile::Builder::new()
        .prefix("referee-")
        .tempdir()
        .context("make a temporary folder")
}

/// Writes the standings and the report again.
pub(crate) fn refresh<'h>(folder: &Path, history: &'h History) -> Result<Report<'h>, CliError> {
    let report = Report::with_names(history, folder);
    write_standings(folder, report.standings())?;
    report.write(&folder.join(referee_report::FOLDER))?;
    Ok(report)
}

/// Writes the standings and the report again, and closes the journal.
pub(super) fn finish_amending(
    folder: &Path,
    journal: Journal,
    history: &History,
) -> Result<Amended, CliError> {
    let report = refresh(folder, history);
    journal.close()?;
    let report = report.map_err(|error| error.and("The results are recorded."))?;
    Ok(Amended {
        standings: report.standings().clone(),
        warnings: report.tournament().warnings.clone(),
    })
}

pub(super) fn write_standings(folder: &Path, standings: &Standings) -> Result<(), CliError> {
    standings.write_files(folder).context("write the standings")
}

fn warn_of_torn_line(journal: &Journal) {
    if let Some(path) = journal.set_aside() {
        tracing::warn!(
            "the journal's last line was cut short, and has been set aside in {}",
            path.display()
        );
    }
}
