//! `journal.jsonl`, the one source of truth: a header line, then one [`Record`] a line, only ever appended.

mod entries;
mod error;
mod history;
mod reader;
mod record;
mod replay;
mod syncer;

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use crate::formats::{Group, LineUp};
pub use entries::{Record, Release, ReleasedGrade, Ruling};
pub use error::JournalError;
pub use history::History;
pub use reader::Follower;
pub use record::{Exchange, Fixture, GameRecord, PlayerFacts, Rerun, Venue};
pub use replay::{Replay, ReplayStep};

use entries::Header;
use error::Attempt;
use syncer::Syncer;

pub const FILE_NAME: &str = "journal.jsonl";
/// Where the unfinished last lines that crashes leave are kept.
const TORN_FILE_NAME: &str = "journal.torn";
/// The newest format that this release reads, and the one that it writes.
const FORMAT: u64 = 1;
/// In bytes. The longest real line is the roster of a very large class.
const LONGEST_LINE: usize = 16 << 20;

/// The one writer of a results folder. Readers need no lock.
pub struct Journal {
    path: PathBuf,
    file: Arc<File>,
    /// Where the last whole line ends.
    length: u64,
    /// Whether a failed write may have left bytes after `length`.
    is_torn: bool,
    set_aside: Option<PathBuf>,
    syncer: Syncer,
}

impl Journal {
    /// Locks and reads the results folder `folder`, which is made if need be.
    pub fn open(folder: &Path) -> Result<(Journal, History), JournalError> {
        if folder.exists() && !folder.is_dir() {
            return Err(JournalError::NotAFolder(folder.to_owned()));
        }
        fs::create_dir_all(folder).attempt("create", folder)?;
        let path = folder.join(FILE_NAME);
        let file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&path)
            .attempt("open", &path)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => JournalError::Locked(folder.to_owned()),
            TryLockError::Error(source) => JournalError::Io {
                action: "lock",
                path: path.clone(),
                source,
            },
        })?;
        let mut follower = Follower::new(folder);
        follower.catch_up()?;

        let file = Arc::new(file);
        let syncer = Syncer::start(Arc::clone(&file)).attempt("start syncing", &path)?;
        let mut journal = Journal {
            path,
            file,
            length: follower.bytes_read(),
            is_torn: false,
            set_aside: None,
            syncer,
        };
        journal.set_torn_line_aside()?;
        if !follower.has_header() {
            journal.begin(folder)?;
        } else if !follower.is_at_line_start() {
            journal.write(b"\n")?;
        }
        Ok((journal, follower.into_history()))
    }

    /// Like [`open`](Journal::open), for a folder that must already hold a tournament.
    pub fn open_existing(folder: &Path) -> Result<(Journal, History), JournalError> {
        if !folder.join(FILE_NAME).is_file() {
            return Err(JournalError::missing(folder));
        }
        Journal::open(folder)
    }

    /// The file to which opening moved an unfinished last line, if there was one.
    pub fn set_aside(&self) -> Option<&Path> {
        self.set_aside.as_deref()
    }

    /// Once this returns, the record survives the end of this process, and within a second that of the machine.
    pub fn append(&mut self, record: &Record) -> Result<(), JournalError> {
        self.append_all(std::slice::from_ref(record))
    }

    /// Appends all of the records or, on a full disk, none.
    pub fn append_all(&mut self, records: &[Record]) -> Result<(), JournalError> {
        let mut lines = Vec::new();
        for record in records {
            lines.extend(record.to_line().map_err(JournalError::Unwritable)?);
        }
        self.write(&lines)?;
        self.syncer.check().attempt("sync", &self.path)
    }

    /// Syncs and unlocks. Dropping a journal does the same, but cannot report an error.
    pub fn close(mut self) -> Result<(), JournalError> {
        self.syncer.stop().attempt("sync", &self.path)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), JournalError> {
        self.cut_torn_line().attempt("write to", &self.path)?;
        if let Err(error) = self.file.as_ref().write_all(bytes) {
            self.is_torn = true;
            // If this fails too, the next write or the next opening does it.
            let _ = self.cut_torn_line();
            return Err(error).attempt("write to", &self.path);
        }
        self.length += bytes.len() as u64;
        self.syncer.note_write();
        Ok(())
    }

    fn cut_torn_line(&mut self) -> io::Result<()> {
        if self.is_torn {
            self.file.set_len(self.length)?;
            self.is_torn = false;
        }
        Ok(())
    }

    fn set_torn_line_aside(&mut self) -> Result<(), JournalError> {
        let mut file = self.file.as_ref();
        let mut torn = Vec::new();
        file.seek(SeekFrom::Start(self.length))
            .and_then(|_| file.read_to_end(&mut torn))
            .attempt("read", &self.path)?;
        if torn.is_empty() {
            return Ok(());
        }
        torn.push(b'\n');
        let path = self.path.with_file_name(TORN_FILE_NAME);
        let mut side_file = File::options()
            .append(true)
            .create(true)
            .open(&path)
            .attempt("open", &path)?;
        side_file
            .write_all(&torn)
            .and_then(|()| side_file.sync_data())
            .attempt("write to", &path)?;
        self.set_aside = Some(path);
        self.is_torn = true;
        self.cut_torn_line().attempt("write to", &self.path)
    }

    fn begin(&mut self, folder: &Path) -> Result<(), JournalError> {
        self.write(Header::line().as_bytes())?;
        // This makes the new file's name durable. Some file systems cannot sync a folder, and need not.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        let _ = self.syncer.stop();
        // Closing is not enough: a child that has been forked shares the lock until it closes its copy.
        let _ = self.file.unlock();
    }
}
