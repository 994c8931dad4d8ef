//! The one writer of a results folder.
//!
//! An editor, `rsync` or `rm` ignores the lock. So the writer keeps checking that its file is still
//! the journal. If it is not, the writer puts the journal back from a private backup, or else saves
//! it elsewhere and fails.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::appender::{Appender, is_same_file};
use super::entries::Header;
use super::error::{Attempt, Loss, LossCause};
use super::lock::{self, LockFile};
use super::{FILE_NAME, Follower, History, JournalError, Record};

/// Where the unfinished last lines that crashes leave are kept.
const TORN_FILE_NAME: &str = "journal.torn";

/// Holds the folder's lock. Readers need none.
pub struct Journal {
    folder: PathBuf,
    /// Tells the folder from another that takes its place. While it is open, its inode is not used
    /// again.
    open_folder: File,
    path: PathBuf,
    appender: Appender,
    _lock_file: Option<LockFile>,
    /// A copy with no name, which no other program can overwrite.
    backup: Option<File>,
    set_aside: Option<PathBuf>,
    restoration: Option<Restoration>,
    /// Once this is set, records go to the rescued copy, and every call fails.
    loss: Option<Loss>,
}

/// Another program replaced, changed or deleted the journal, and the writer has put it back.
pub struct Restoration {
    /// Where that program's version is kept, if it held anything that the journal does not.
    pub other_version: Option<PathBuf>,
}

impl Journal {
    /// Locks and reads the results folder `folder`, which is made if need be.
    pub fn open(folder: &Path) -> Result<(Journal, History), JournalError> {
        if folder.exists() && !folder.is_dir() {
            return Err(JournalError::NotAFolder(folder.to_owned()));
        }
        fs::create_dir_all(folder).attempt("create", folder)?;
        let path = folder.join(FILE_NAME);
        let mut options = File::options();
        let file =
            (options.read(true).append(true).create(true).open(&path)).attempt("open", &path)?;
        let lock_file = lock::acquire(&file, folder)?;
        let mut follower = Follower::new(folder);
        follower.catch_up()?;

        let mut journal = Journal {
            folder: folder.to_owned(),
            open_folder: File::open(folder).attempt("open", folder)?,
            appender: Appender::new(file, follower.bytes_read()).attempt("open", &path)?,
            path,
            _lock_file: lock_file,
            backup: None,
            set_aside: None,
            restoration: None,
            loss: None,
        };
        journal.set_torn_line_aside()?;
        if !follower.has_header() {
            journal.write(Header::line().as_bytes())?;
            journal.sync_folder();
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

    /// For a long run. Without a backup, as on a nearly full disk, a replaced journal is an error.
    pub fn keep_backup(&mut self) {
        let backup = tempfile::tempfile_in(&self.folder)
            .and_then(|backup| copy_whole(self.appender.file(), &backup).map(|_| backup));
        self.backup = backup.ok();
    }

    /// The file to which opening moved an unfinished last line, if there was one.
    pub fn set_aside(&self) -> Option<&Path> {
        self.set_aside.as_deref()
    }

    /// Says whether the journal has been put back since the last call.
    pub fn take_restoration(&mut self) -> Option<Restoration> {
        self.restoration.take()
    }

    /// Once this returns, the record survives the end of this process, and within a second that of
    /// the machine.
    pub fn append(&mut self, record: &Record) -> Result<(), JournalError> {
        self.append_all(std::slice::from_ref(record))
    }

    /// Appends all of the records or, on a full disk, none.
    pub fn append_all(&mut self, records: &[Record]) -> Result<(), JournalError> {
        let mut lines = Vec::new();
        for record in records {
            lines.extend(record.to_line().map_err(JournalError::Unwritable)?);
        }
        let checked = self.check();
        checked.and(self.write(&lines))?;
        self.appender.syncer.check().attempt("sync", &self.path)
    }

    /// Makes sure that the folder's journal holds just what has been written. It costs one `stat`.
    pub fn check(&mut self) -> Result<(), JournalError> {
        if self.loss.is_none() {
            let is_in_place =
                fs::metadata(&self.path).is_ok_and(|found| self.appender.is_described_by(&found));
            if !is_in_place && let Err(cause) = self.restore() {
                let saved = self.rescue(&cause).ok();
                let folder = self.folder.clone();
                self.loss = Some(Loss {
                    folder,
                    cause,
                    saved,
                });
            }
        }
        self.loss
            .clone()
            .map_or(Ok(()), |loss| Err(JournalError::Lost(loss)))
    }

    /// Checks, syncs and unlocks. Dropping a journal also syncs and unlocks, but cannot report an
    /// error.
    pub fn close(mut self) -> Result<(), JournalError> {
        self.check()?;
        self.appender.syncer.stop().attempt("sync", &self.path)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), JournalError> {
        self.appender.write(bytes).attempt("write to", &self.path)?;
        self.backup
            .take_if(|backup| backup.write_all(bytes).is_err());
        Ok(())
    }

    fn set_torn_line_aside(&mut self) -> Result<(), JournalError> {
        let (mut file, mut torn) = (self.appender.file(), Vec::new());
        file.seek(SeekFrom::Start(self.appender.length()))
            .and_then(|_| file.read_to_end(&mut torn))
            .attempt("read", &self.path)?;
        if torn.is_empty() {
            return Ok(());
        }
        torn.push(b'\n');
        let path = self.folder.join(TORN_FILE_NAME);
        let side_file = File::options().append(true).create(true).open(&path);
        side_file
            .and_then(|mut file| file.write_all(&torn).and_then(|()| file.sync_data()))
            .attempt("write to", &path)?;
        self.set_aside = Some(path);
        (self.appender.cut_torn_line()).attempt("write to", &self.path)
    }

    /// Makes a new file's name durable. Some file systems cannot sync a folder, and need not.
    fn sync_folder(&self) {
        let _ = self.open_folder.sync_all();
    }

    fn restore(&mut self) -> Result<(), LossCause> {
        match (fs::metadata(&self.folder), self.open_folder.metadata()) {
            (Ok(found), Ok(ours)) if is_same_file(&found, &ours) => {}
            _ => return Err(LossCause::FolderGone),
        }
        // After a change in place, the lock on this file is our own.
        let _ = self.appender.file().unlock();
        let found = match File::options().read(true).append(true).open(&self.path) {
            Ok(found) if lock::is_held_elsewhere(&found) => return Err(LossCause::TakenOver),
            Ok(found) => Some(found),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(_) => return Err(LossCause::Replaced),
        };
        self.put_back(found).map_err(|_| LossCause::Replaced)
    }

    /// The journal becomes a new file, so a program that is still writing to `found` does no more
    /// harm.
    fn put_back(&mut self, found: Option<File>) -> io::Result<()> {
        let backup = self.backup.as_ref().ok_or(io::ErrorKind::NotFound)?;
        let draft = self.copy_beside(".draft-", backup)?;
        let other_version = match &found {
            Some(found) if !is_prefix(found, draft.as_file())? => {
                Some(self.copy_beside("journal.replaced-", found)?.keep()?.1)
            }
            _ => None,
        };
        // This fails only where there is no `flock`, and then the lock file still holds.
        let _ = draft.as_file().try_lock();
        self.append_to(draft.persist(&self.path)?)?;
        self.sync_folder();
        self.restoration = Some(Restoration { other_version });
        Ok(())
    }

    /// Saves all that has been written under another name, and goes on writing there.
    fn rescue(&mut self, cause: &LossCause) -> io::Result<PathBuf> {
        let ours = self.backup.as_ref().unwrap_or(self.appender.file());
        if ours.metadata()?.len() != self.appender.length() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let copy = match cause {
            // With `tempfile`'s own permissions, since everyone can read this folder.
            LossCause::FolderGone => copy_as(draft("referee-journal-").tempfile()?, ours)?,
            _ => self.copy_beside("journal.saved-", ours)?,
        };
        let (file, path) = copy.keep()?;
        self.append_to(file)?;
        Ok(path)
    }

    fn append_to(&mut self, file: File) -> io::Result<()> {
        self.appender = Appender::new(file, self.appender.length())?;
        Ok(())
    }

    /// A copy of `source` beside the journal, with the journal's permissions.
    fn copy_beside(&self, prefix: &str, source: &File) -> io::Result<NamedTempFile> {
        let permissions = self.appender.file().metadata()?.permissions();
        let copy = draft(prefix)
            .permissions(permissions)
            .tempfile_in(&self.folder)?;
        copy_as(copy, source)
    }
}

fn draft(prefix: &str) -> tempfile::Builder<'_, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(prefix).suffix(".jsonl").append(true);
    builder
}

fn copy_as(copy: NamedTempFile, source: &File) -> io::Result<NamedTempFile> {
    copy_whole(source, copy.as_file())?;
    copy.as_file().sync_data()?;
    Ok(copy)
}

/// Leaves `source` positioned at its end, even after an error, since the backup is written from
/// there.
fn copy_whole(mut source: &File, mut target: &File) -> io::Result<u64> {
    source.rewind()?;
    let copied = io::copy(&mut source, &mut target);
    source.seek(SeekFrom::End(0)).and(copied)
}

fn is_prefix(mut part: &File, mut whole: &File) -> io::Result<bool> {
    part.rewind().and(whole.rewind())?;
    let mut whole = BufReader::new(whole).bytes();
    for byte in BufReader::new(part).bytes() {
        if Some(byte?) != whole.next().transpose()? {
            return Ok(false);
        }
    }
    Ok(true)
}
