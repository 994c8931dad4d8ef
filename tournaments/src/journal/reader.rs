//! Reading a journal, which another process may be appending to.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use referee_protocols::Quote;

use super::entries::Header;
use super::error::Attempt;
use super::{FILE_NAME, FORMAT, History, JournalError, MAX_LINE_LENGTH, Record};

/// Keeps a [`History`] up with a journal as it grows. It takes no lock and writes nothing.
pub struct Follower {
    folder: PathBuf,
    history: History,
    inode: Option<u64>,
    bytes_read: u64,
    lines_ended: u64,
    has_header: bool,
    is_at_line_start: bool,
}

impl Follower {
    /// Has read nothing until [`catch_up`](Follower::catch_up).
    pub fn new(folder: &Path) -> Follower {
        Follower {
            folder: folder.to_owned(),
            history: History::default(),
            inode: None,
            bytes_read: 0,
            lines_ended: 0,
            has_header: false,
            is_at_line_start: true,
        }
    }

    /// Reads what has been appended, and says whether there was anything. A half-written last line
    /// is left for later.
    pub fn catch_up(&mut self) -> Result<bool, JournalError> {
        let path = self.path();
        let mut file = match File::open(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Err(JournalError::missing(&self.folder));
            }
            opened => opened.attempt("open", &path)?,
        };
        let facts = file.metadata().attempt("read", &path)?;
        let is_another_file = self.inode != Some(facts.ino()) || facts.len() < self.bytes_read;
        if is_another_file {
            *self = Follower {
                inode: Some(facts.ino()),
                ..Follower::new(&self.folder)
            };
        }
        let start = self.bytes_read;
        file.seek(SeekFrom::Start(start)).attempt("read", &path)?;
        // What arrives meanwhile waits for the next call, so that a busy writer cannot keep this
        // one going.
        self.read_lines(BufReader::with_capacity(
            1 << 16,
            file.take(facts.len() - start),
        ))?;
        Ok(is_another_file || self.bytes_read > start)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn into_history(self) -> History {
        self.history
    }

    pub(super) fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    pub(super) fn has_header(&self) -> bool {
        self.has_header
    }

    /// False after a last line that is whole but for its newline.
    pub(super) fn is_at_line_start(&self) -> bool {
        self.is_at_line_start
    }

    fn path(&self) -> PathBuf {
        self.folder.join(FILE_NAME)
    }

    fn read_lines(&mut self, mut lines: impl BufRead) -> Result<(), JournalError> {
        let path = self.path();
        let mut line = Vec::new();
        loop {
            line.clear();
            lines
                .by_ref()
                .take(MAX_LINE_LENGTH as u64 + 1)
                .read_until(b'\n', &mut line)
                .attempt("read", &path)?;
            if line.is_empty() {
                return Ok(());
            }
            if line.len() > MAX_LINE_LENGTH {
                return Err(self.damaged("it is far longer than any record"));
            }
            let is_ended = line.ends_with(b"\n");
            match self.take_line(&line) {
                Err(JournalError::Damaged { .. }) if !is_ended && self.may_be_torn(&line) => {
                    return Ok(());
                }
                taken => taken?,
            }
            self.bytes_read += line.len() as u64;
            self.lines_ended += u64::from(is_ended);
            self.is_at_line_start = is_ended;
        }
    }

    /// Before the header, only the start of a header may be, or the zeros that a power cut leaves.
    fn may_be_torn(&self, line: &[u8]) -> bool {
        self.has_header
            || Header::line().as_bytes().starts_with(line)
            || line.iter().all(|&byte| byte == 0)
    }

    fn take_line(&mut self, line: &[u8]) -> Result<(), JournalError> {
        let line = line
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(line)
            .trim_ascii_end();
        if line.is_empty() {
            return Ok(());
        }
        if !self.has_header {
            return self.take_header(line);
        }
        let record: Record =
            serde_json::from_slice(line).map_err(|error| self.unreadable(&error))?;
        if let Record::Roster(roster) = &record {
            roster
                .settings
                .rules
                .check()
                .map_err(|error| self.newer(&error.to_string()))?;
        }
        record.check().map_err(|why| self.damaged(why))?;
        if !self.history.has_roster() && !matches!(record, Record::Roster(_)) {
            return Err(self.damaged("the roster that should come before it is missing"));
        }
        self.history.add(record);
        Ok(())
    }

    fn take_header(&mut self, line: &[u8]) -> Result<(), JournalError> {
        match serde_json::from_slice(line) {
            Ok(Header { format: 1..=FORMAT }) => {
                self.has_header = true;
                Ok(())
            }
            Ok(Header { format }) if format > FORMAT => Err(JournalError::Newer {
                path: self.path(),
                format,
            }),
            _ => Err(self.damaged("a journal starts with a line that gives its \"format\"")),
        }
    }

    /// A sound line with a kind or a setting that we lack comes from a later release.
    fn unreadable(&self, error: &serde_json::Error) -> JournalError {
        let why = error
            .to_string()
            .replace(" at line 1 column ", " at column ");
        match why.split_once(", expected") {
            Some((unknown, _)) if error.is_data() && unknown.starts_with("unknown ") => {
                self.newer(unknown)
            }
            _ => self.damaged(&why),
        }
    }

    fn newer(&self, why: &str) -> JournalError {
        JournalError::NewerRecord {
            path: self.path(),
            line: self.lines_ended + 1,
            why: Quote::new(why).to_string(),
        }
    }

    fn damaged(&self, why: &str) -> JournalError {
        JournalError::Damaged {
            path: self.path(),
            line: self.lines_ended + 1,
            why: Quote::new(why).to_string(),
        }
    }
}
