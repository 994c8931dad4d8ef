//! Where unpacked files wait: one after another in a temporary file that has no name.
//!
//! No other user can open such a file, and the kernel frees it however the process ends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Arc;

use super::budget::UnpackError;
use crate::error::{CliError, Context};

const WRITING: &str = "unpack into the temporary folder (TMPDIR)";

#[derive(Clone, Debug)]
pub(crate) struct Spool(Arc<File>);

/// A file's bytes.
#[derive(Clone, Debug)]
pub(crate) struct Stored {
    place: Place,
    pub(crate) size: u64,
}

#[derive(Clone, Debug)]
enum Place {
    Disk(PathBuf),
    Spool { spool: Spool, start: u64 },
}

pub(crate) struct StoredReader {
    file: Arc<File>,
    start: u64,
    size: u64,
    position: u64,
}

impl Spool {
    pub(crate) fn new() -> Result<Spool, CliError> {
        Ok(Spool(Arc::new(tempfile::tempfile().context(WRITING)?)))
    }

    /// Unlike `io::copy`, it tells the archive's errors from the machine's.
    pub(super) fn append(&self, mut stream: impl Read) -> Result<Stored, UnpackError> {
        let start = self.size()?;
        let (mut buffer, mut size) = ([0; 1 << 16], 0);
        loop {
            let length = stream.read(&mut buffer).map_err(UnpackError::damaged)?;
            if length == 0 {
                let place = Place::Spool {
                    spool: self.clone(),
                    start,
                };
                return Ok(Stored { place, size });
            }
            self.0
                .write_all_at(&buffer[..length], start + size)
                .context(WRITING)?;
            size += length as u64;
        }
    }

    /// Frees what `work` appended if it fails, so that refused archives cannot fill the disk.
    pub(super) fn undo_on_error<T>(
        &self,
        work: impl FnOnce() -> Result<T, UnpackError>,
    ) -> Result<T, UnpackError> {
        let size = self.size()?;
        let result = work();
        if result.is_err() {
            self.0.set_len(size).context(WRITING)?;
        }
        result
    }

    fn size(&self) -> Result<u64, CliError> {
        Ok(self.0.metadata().context(WRITING)?.len())
    }
}

impl Stored {
    pub(super) fn on_disk(path: PathBuf) -> io::Result<Stored> {
        let size = File::open(&path)?.metadata()?.len();
        Ok(Stored {
            place: Place::Disk(path),
            size,
        })
    }

    pub(super) fn open(&self) -> io::Result<StoredReader> {
        let (file, start) = match &self.place {
            Place::Disk(path) => (Arc::new(File::open(path)?), 0),
            Place::Spool { spool, start } => (Arc::clone(&spool.0), *start),
        };
        Ok(StoredReader {
            file,
            start,
            size: self.size,
            position: 0,
        })
    }

    /// Its first `max` bytes.
    pub(crate) fn read(&self, max: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.take(max).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Read for StoredReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self
            .size
            .saturating_sub(self.position)
            .min(buffer.len() as u64);
        let offset = self.start + self.position.min(self.size);
        let length = self.file.read_at(&mut buffer[..wanted as usize], offset)?;
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for StoredReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
