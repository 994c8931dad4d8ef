//! An open journal file, to which lines are appended whole or not at all.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;

use super::syncer::Syncer;

/// Dropping it syncs and unlocks the file.
pub(super) struct Appender {
    file: Arc<File>,
    /// As it was on opening.
    metadata: Metadata,
    /// Where the last whole line ends.
    length: u64,
    /// Whether a failed write may have left bytes after `length`.
    is_torn: bool,
    pub(super) syncer: Syncer,
}

impl Appender {
    /// `file` is open for reading and appending. The next write cuts off anything after `length`.
    pub(super) fn new(file: File, length: u64) -> io::Result<Appender> {
        let (metadata, file) = (file.metadata()?, Arc::new(file));
        Ok(Appender {
            syncer: Syncer::start(Arc::clone(&file))?,
            is_torn: metadata.len() > length,
            file,
            metadata,
            length,
        })
    }

    pub(super) fn file(&self) -> &File {
        &self.file
    }

    pub(super) fn length(&self) -> u64 {
        self.length
    }

    /// Whether `found` describes this file, at the length that our own writes have given it.
    pub(super) fn is_described_by(&self, found: &Metadata) -> bool {
        is_same_file(found, &self.metadata) && (self.is_torn || found.len() == self.length)
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.cut_torn_line()?;
        if let Err(error) = self.file().write_all(bytes) {
            self.is_torn = true;
            // If this fails too, the next write or the next opening does it.
            let _ = self.cut_torn_line();
            return Err(error);
        }
        self.length += bytes.len() as u64;
        self.syncer.note_write();
        Ok(())
    }

    pub(super) fn cut_torn_line(&mut self) -> io::Result<()> {
        if self.is_torn {
            self.file.set_len(self.length)?;
            self.is_torn = false;
        }
        Ok(())
    }
}

impl Drop for Appender {
    fn drop(&mut self) {
        let _ = self.syncer.stop();
        // Closing is not enough: a child that has been forked shares the lock until it closes its
        // copy.
        let _ = self.file.unlock();
    }
}

pub(super) fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}
