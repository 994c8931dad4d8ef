//! Why a results folder could not be read or written.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use super::{FILE_NAME, FORMAT};

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error(
        "{} is not a results folder, as it has no {FILE_NAME}; name the folder that `referee run` wrote, which by default is results/ROSTER beside the roster",
        .0.display()
    )]
    Missing(PathBuf),
    #[error("{} is not a results folder; did you mean {}?", .0.display(), .1.display())]
    Nearby(PathBuf, PathBuf),
    #[error("{} is a file, and results need a folder", .0.display())]
    NotAFolder(PathBuf),
    #[error("{} holds no tournament yet; `referee run` starts one", .0.display())]
    Empty(PathBuf),
    #[error(
        "{} is in format {format}, and this referee reads up to format {FORMAT}; use a newer referee. Nothing was changed",
        path.display()
    )]
    Newer { path: PathBuf, format: u64 },
    #[error("line {line} of {} was written by a newer referee, which this one cannot follow: {why}. Use that referee. Nothing was changed", path.display())]
    NewerRecord {
        path: PathBuf,
        line: u64,
        why: String,
    },
    #[error("line {line} of {} is damaged: {why}. Nothing was changed. {}", path.display(), hint(*line))]
    Damaged {
        path: PathBuf,
        line: u64,
        why: String,
    },
    #[error("this cannot be written to the journal: {0}")]
    Unwritable(String),
    #[error("another referee is writing to {}; wait for it to end, or stop it", .0.display())]
    Locked(PathBuf),
    #[error("{holder} is writing to this folder; wait for it to end, or stop it. If it has ended, delete {}", path.display())]
    LockFileHeld { path: PathBuf, holder: String },
    #[error("{0}")]
    Lost(Loss),
    #[error("could not {action} {}: {source}", path.display())]
    Io {
        action: &'static str,
        path: PathBuf,
        source: io::Error,
    },
}

/// The file that the referee was writing is no longer the folder's journal, and could not be put
/// back.
#[derive(Clone, Debug)]
pub struct Loss {
    pub(super) folder: PathBuf,
    pub(super) cause: LossCause,
    /// A copy of all that it should hold.
    pub(super) saved: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub(super) enum LossCause {
    FolderGone,
    Replaced,
    /// It was replaced, and another writer has locked the new file.
    TakenOver,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (folder, journal) = (self.folder.display(), self.folder.join(FILE_NAME));
        let journal = journal.display();
        match self.cause {
            LossCause::FolderGone => write!(
                f,
                "the results folder {folder} has gone: it was moved, deleted or replaced while in use"
            ),
            LossCause::Replaced => write!(
                f,
                "another program replaced or changed {journal} while it was in use"
            ),
            LossCause::TakenOver => write!(
                f,
                "{journal} was replaced while in use, and another referee is now writing to it"
            ),
        }?;
        match &self.saved {
            Some(saved) => write!(
                f,
                ".\nEvery finished game is saved in {}. To go on from there, move that file to {journal} when no referee is running",
                saved.display()
            ),
            None => write!(
                f,
                ".\nNo copy could be saved, so games may be missing; `referee run` plays them again"
            ),
        }
    }
}

impl JournalError {
    /// Whether the folder is at fault, rather than the machine.
    pub fn is_bad_input(&self) -> bool {
        !matches!(
            self,
            JournalError::Locked(_)
                | JournalError::LockFileHeld { .. }
                | JournalError::Lost(_)
                | JournalError::Io { .. }
        )
    }

    /// People name the roster, the journal itself or the folder above, so those are tried.
    pub(super) fn missing(given: &Path) -> JournalError {
        let parent = given.parent().unwrap_or(given);
        let of_roster = parent
            .join("results")
            .join(given.file_stem().unwrap_or_default());
        let below = [given.to_owned(), given.join("results")]
            .into_iter()
            .flat_map(|folder| folder.read_dir());
        let mut nearby = [of_roster, parent.to_owned()]
            .into_iter()
            .chain(below.flatten().flatten().map(|e| e.path()));
        match nearby.find(|folder| folder.join(FILE_NAME).is_file()) {
            Some(folder) if folder.as_os_str().is_empty() => {
                JournalError::Nearby(given.to_owned(), ".".into())
            }
            Some(folder) => JournalError::Nearby(given.to_owned(), folder),
            None if given.join("roster.toml").is_file() => JournalError::Empty(given.to_owned()),
            None => JournalError::Missing(given.to_owned()),
        }
    }
}

fn hint(line: u64) -> &'static str {
    match line {
        1 => "Restore the file from a backup, or use another folder",
        _ => {
            "Restore the line from a backup; or, if it held a game, delete it and `referee run` plays that game again"
        }
    }
}

pub(super) trait Attempt<T> {
    fn attempt(self, action: &'static str, path: &Path) -> Result<T, JournalError>;
}

impl<T> Attempt<T> for io::Result<T> {
    fn attempt(self, action: &'static str, path: &Path) -> Result<T, JournalError> {
        self.map_err(|source| JournalError::Io {
            action,
            path: path.to_owned(),
            source,
        })
    }
}
