//! `arena/`, beside the roster: an SQLite database and the uploads' files.
//!
//! ```text
//! arena.db      students, links, uploads and practice games
//! uploads/ID/   an upload's unpacked files, which never change
//! incoming/     uploads that are still arriving
//! practice/     builds, which can be made again
//! lock          held by the one process that serves or checks
//! ```
//!
//! Any number of processes may open it, on one machine.

mod games;
mod players;
mod students;
mod uploads;

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use referee_tournaments::files;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Transaction, TransactionBehavior};

pub(crate) use games::{GameId, GameResult, GameRow};
pub(crate) use players::{Identity, Player, PlayerId};
pub(crate) use uploads::{Contents, NewUpload};

use crate::error::CliError;

pub(super) const FOLDER: &str = "arena";
const DATABASE: &str = "arena.db";
const UPLOADS: &str = "uploads";
const SCHEMA_VERSION: i64 = 1;
/// How long a write waits for another process's.
const MAX_WAIT: Duration = Duration::from_secs(30);
const MAX_IDLE_READERS: usize = 8;

pub(crate) struct Store {
    folder: PathBuf,
    writer: Mutex<Connection>,
    /// Pages are read through these, so that none waits for a write to reach the disk.
    readers: Mutex<Vec<Connection>>,
}

/// Proof that no other process serves this folder or checks its uploads.
pub(crate) struct Lock {
    _file: File,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("the disk that holds the arena's folder is full; free some space")]
    DiskFull,
    /// The message names the cause and the fix.
    #[error("{0}")]
    Refused(String),
    #[error("could not use the arena's database, {FOLDER}/{DATABASE}: {0}")]
    Database(rusqlite::Error),
    #[error("could not use the arena's files: {0}")]
    Files(io::Error),
}

pub(crate) type Result<T> = std::result::Result<T, StoreError>;

/// Single values that the store keeps.
#[derive(Clone, Copy)]
pub(super) enum Note {
    StaffToken,
    /// Where the arena last listened, for links when the roster names no address.
    Address,
    /// The name of the roster file that it serves.
    Roster,
}

/// Whether a write must outlast a power cut. Every write outlasts a kill.
#[derive(Clone, Copy)]
enum Durability {
    Synced,
    Unsynced,
}

impl Store {
    /// Opens the store beside `roster`, and makes it if there is none.
    pub(crate) fn create_beside(roster: &Path) -> Result<Store> {
        let folder = files::folder_of(roster).join(FOLDER);
        files::create_private_folder(&folder)?;
        // Two commands may start at once, and only one must lay the folder out.
        let creating = File::open(&folder)?;
        creating.lock()?;
        if !has_database(&folder)? {
            if fs::read_dir(&folder)?.next().is_some() {
                return Err(StoreError::Refused(format!(
                    "{} holds other files, and the arena needs that name for its own; move them",
                    folder.display()
                )));
            }
            // The folder may have been made by hand.
            let mode = creating.metadata()?.permissions().mode();
            let private = if mode & 0o2020 == 0o2020 {
                !0o007
            } else {
                !0o077
            };
            creating.set_permissions(fs::Permissions::from_mode(mode & private))?;
        }
        let store = Store::open(folder)?;
        fs_err::create_dir_all(store.folder.join(UPLOADS))?;
        fs_err::create_dir_all(store.incoming_folder())?;
        creating.sync_all()?;
        File::open(files::folder_of(roster))?.sync_all()?;
        Ok(store)
    }

    /// The store beside `roster`, if there is one.
    pub(crate) fn find_beside(roster: &Path) -> Result<Option<Store>> {
        let folder = files::folder_of(roster).join(FOLDER);
        has_database(&folder)?
            .then(|| Store::open(folder))
            .transpose()
    }

    fn open(folder: PathBuf) -> Result<Store> {
        let folder = std::path::absolute(folder)?;
        let mut writer = connect(&folder)?;
        let version = |database: &Connection| {
            database.pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0))
        };
        match version(&writer)? {
            0 => {
                writer.pragma_update(None, "journal_mode", "wal")?;
                let creation = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
                if version(&creation)? == 0 {
                    creation.execute_batch(include_str!("schema.sql"))?;
                    creation.pragma_update(None, "user_version", SCHEMA_VERSION)?;
                    set_note(&creation, Note::StaffToken, &new_token()?)?;
                }
                creation.commit()?;
            }
            SCHEMA_VERSION => {}
            newer => {
                return Err(StoreError::Refused(format!(
                    "{} was written by a newer referee: its version is {newer}, and referee {} \
                     reads version {SCHEMA_VERSION}; use the newer referee",
                    folder.join(DATABASE).display(),
                    env!("CARGO_PKG_VERSION"),
                )));
            }
        }
        Ok(Store {
            folder,
            writer: Mutex::new(writer),
            readers: Mutex::default(),
        })
    }

    /// None while another process has it.
    pub(crate) fn try_lock(&self) -> Result<Option<Lock>> {
        let file = fs_err::File::create(self.folder.join("lock"))?.into_file();
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// Absolute.
    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn practice_folder(&self) -> PathBuf {
        self.folder.join("practice")
    }

    fn incoming_folder(&self) -> PathBuf {
        self.folder.join("incoming")
    }

    pub(super) fn note(&self, note: Note) -> Result<Option<String>> {
        self.read(|database| {
            let mut query = database.prepare_cached("SELECT value FROM notes WHERE key = ?")?;
            Ok(query.query_row([note.key()], |row| row.get(0)).optional()?)
        })
    }

    pub(super) fn set_note(&self, note: Note, value: &str) -> Result<()> {
        self.write(Durability::Synced, |database| {
            set_note(database, note, value)
        })
    }

    pub(super) fn reissue_staff_token(&self) -> Result<String> {
        let token = new_token()?;
        self.set_note(Note::StaffToken, &token).map(|()| token)
    }

    /// `work` sees one state of the database throughout.
    fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let idle = self.readers.lock().pop();
        let mut reader = idle.map_or_else(|| connect(&self.folder), Ok)?;
        let found = work(&*reader.transaction()?);
        let mut readers = self.readers.lock();
        if readers.len() < MAX_IDLE_READERS {
            readers.push(reader);
        }
        found
    }

    /// All of `work` is kept, or none.
    fn write<T>(
        &self,
        durability: Durability,
        work: impl FnOnce(&Transaction) -> Result<T>,
    ) -> Result<T> {
        let mut writer = self.writer.lock();
        let level = match durability {
            Durability::Synced => "full",
            Durability::Unsynced => "normal",
        };
        writer.pragma_update(None, "synchronous", level)?;
        let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let done = work(&transaction)?;
        transaction.commit()?;
        Ok(done)
    }
}

impl Note {
    fn key(self) -> &'static str {
        match self {
            Note::StaffToken => "staff-token",
            Note::Address => "address",
            Note::Roster => "roster",
        }
    }
}

/// Uploads without their database are an error, or the class would be played without them.
fn has_database(folder: &Path) -> Result<bool> {
    let database = folder.join(DATABASE);
    let is_there = folder.is_dir() && fs_err::exists(&database)?;
    let has_tables = is_there && fs_err::metadata(&database)?.len() > 0;
    if !has_tables && folder.join(UPLOADS).join("1").exists() {
        return Err(StoreError::Refused(format!(
            "{} is missing or empty, and only it says whose the uploads are; restore it from a backup",
            database.display()
        )));
    }
    Ok(is_there)
}

fn connect(folder: &Path) -> Result<Connection> {
    let connection = Connection::open(folder.join(DATABASE))?;
    connection.busy_timeout(MAX_WAIT)?;
    connection.set_prepared_statement_cache_capacity(32);
    Ok(connection)
}

fn set_note(database: &Connection, note: Note, value: &str) -> Result<()> {
    database.execute("REPLACE INTO notes VALUES (?, ?)", [note.key(), value])?;
    Ok(())
}

/// 160 bits from the system, in hexadecimal.
fn new_token() -> Result<String> {
    let mut bytes = [0; 20];
    getrandom::fill(&mut bytes).map_err(io::Error::other)?;
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the store holds nothing that JSON cannot")
}

fn from_json<T: serde::de::DeserializeOwned>(json: impl AsRef<[u8]>) -> rusqlite::Result<T> {
    serde_json::from_slice(json.as_ref()).map_err(unreadable)
}

/// A value in the database is not of the form that was written.
fn unreadable(why: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> rusqlite::Error {
    rusqlite::types::FromSqlError::Other(why.into()).into()
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> StoreError {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => StoreError::DiskFull,
            _ => StoreError::Database(error),
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> StoreError {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => StoreError::DiskFull,
            _ => StoreError::Files(error),
        }
    }
}

impl From<StoreError> for CliError {
    fn from(error: StoreError) -> CliError {
        match error {
            StoreError::Refused(message) => CliError::Input(message),
            error => CliError::machine(error),
        }
    }
}
