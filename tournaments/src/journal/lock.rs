//! Keeps a second writer out of a results folder: with `flock`, or with a lock file where the file
//! system has none.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use referee_text::escape::printable;
use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use serde::{Deserialize, Serialize};

use super::JournalError;
use super::error::Attempt;
use crate::files;

const FILE_NAME: &str = "journal.lock";
const MAX_FILE_SIZE: u64 = 1024;

/// Locks the journal `file` of `folder`. The lock file, if one was needed, must be kept for as long
/// as the lock.
pub(super) fn acquire(file: &File, folder: &Path) -> Result<Option<LockFile>, JournalError> {
    let path = folder.join(FILE_NAME);
    // Another machine may mount this folder without `flock`, so a lock file counts even where there
    // is no need of one.
    remove_if_stale(&path)?;
    match file.try_lock() {
        Ok(()) => Ok(None),
        Err(TryLockError::WouldBlock) => Err(JournalError::Locked(folder.to_owned())),
        Err(TryLockError::Error(error)) if is_unsupported(&error) => {
            LockFile::create(path).map(Some)
        }
        Err(TryLockError::Error(error)) => Err(error).attempt("lock the journal in", folder),
    }
}

/// Takes `flock`'s lock if there is such a thing, and says whether another process has it.
pub(super) fn is_held_elsewhere(file: &File) -> bool {
    matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

/// Lustre without its `flock` option gives `ENOSYS`, and NFS without a lock manager `ENOLCK`.
fn is_unsupported(error: &io::Error) -> bool {
    Errno::from_io_error(error)
        .is_some_and(|errno| [Errno::NOSYS, Errno::NOLCK, Errno::OPNOTSUPP].contains(&errno))
}

/// Removed when it is dropped.
pub(super) struct LockFile(PathBuf);

/// What a lock file holds.
#[derive(Serialize, Deserialize)]
struct Holder {
    host: String,
    pid: i32,
}

impl LockFile {
    fn create(path: PathBuf) -> Result<LockFile, JournalError> {
        let mut file = match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                return Err(held(&path, None));
            }
            created => created.attempt("create", &path)?,
        };
        let lock = LockFile(path);
        let holder = Holder {
            host: host_name(),
            pid: rustix::process::getpid().as_raw_pid(),
        };
        (serde_json::to_vec(&holder).map_err(io::Error::from))
            .and_then(|json| file.write_all(&json))
            .attempt("write to", &lock.0)?;
        Ok(lock)
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

/// Fails if there is a lock file whose process may still be running. That cannot be seen from
/// another machine.
fn remove_if_stale(path: &Path) -> Result<(), JournalError> {
    let bytes = match files::read_at_most(path, MAX_FILE_SIZE) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        read => read.attempt("read", path)?,
    };
    match serde_json::from_slice::<Holder>(&bytes) {
        Ok(holder) if holder.has_ended() => fs::remove_file(path).attempt("remove", path),
        holder => Err(held(path, holder.ok())),
    }
}

impl Holder {
    fn has_ended(&self) -> bool {
        let pid = Pid::from_raw(self.pid.max(0));
        self.host == host_name()
            && pid.is_some_and(|pid| test_kill_process(pid) == Err(Errno::SRCH))
    }
}

fn held(path: &Path, holder: Option<Holder>) -> JournalError {
    JournalError::LockFileHeld {
        path: path.to_owned(),
        holder: holder.map_or("another referee".to_owned(), |Holder { host, pid }| {
            format!("another referee (process {pid} on {})", printable(&host))
        }),
    }
}

fn host_name() -> String {
    let names = rustix::system::uname();
    names.nodename().to_string_lossy().into_owned()
}
