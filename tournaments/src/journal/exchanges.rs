//! A game's exchanges, which a [`History`](super::History) packs into a temporary file so that its
//! memory does not grow with the moves.

use std::fmt;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tempfile::SpooledTempFile;

use super::{Exchange, packing};

/// A spool needs no file until it holds this many bytes, which is some 25,000 games.
const MAX_BYTES_IN_MEMORY: usize = 8 << 20;

/// In a journal it is a plain list.
#[derive(Clone)]
pub struct Exchanges(Storage);

#[derive(Clone)]
enum Storage {
    Held(Box<[Exchange]>),
    Spooled {
        spool: Spool,
        start: u64,
        length: u32,
    },
}

/// Packed exchanges, only ever appended. The file has no name, so it goes when the process does.
#[derive(Clone, Debug)]
pub(super) struct Spool(Arc<Mutex<SpoolFile>>);

#[derive(Debug)]
struct SpoolFile {
    file: SpooledTempFile,
    is_full: bool,
}

impl Exchanges {
    pub fn read(&self) -> Vec<Exchange> {
        self.unpack(packing::unpack)
    }

    /// Quicker for a game file, since it may leave out what each move did to the board.
    pub fn read_answers(&self) -> Vec<Exchange> {
        self.unpack(packing::unpack_answers)
    }

    /// Where the temporary folder is full or missing, they stay in memory.
    pub(super) fn move_to(&mut self, spool: &Spool) {
        if let Storage::Held(exchanges) = &self.0
            && let Some(spooled) = spool.append(&packing::pack(exchanges))
        {
            self.0 = spooled;
        }
    }

    fn unpack(&self, unpack: fn(&[u8]) -> Option<Vec<Exchange>>) -> Vec<Exchange> {
        match &self.0 {
            Storage::Held(exchanges) => exchanges.to_vec(),
            Storage::Spooled {
                spool,
                start,
                length,
            } => (spool.read(*start, *length).ok())
                .and_then(|bytes| unpack(&bytes))
                .expect("a private temporary file gives back what was written to it"),
        }
    }
}

impl Spool {
    fn append(&self, bytes: &[u8]) -> Option<Storage> {
        let length = u32::try_from(bytes.len()).ok()?;
        let SpoolFile { file, is_full } = &mut *self.lock();
        if *is_full {
            return None;
        }
        let written =
            (file.seek(SeekFrom::End(0))).and_then(|start| file.write_all(bytes).map(|()| start));
        *is_full = written.is_err();
        Some(Storage::Spooled {
            spool: self.clone(),
            start: written.ok()?,
            length,
        })
    }

    fn read(&self, start: u64, length: u32) -> io::Result<Vec<u8>> {
        let file = &mut self.lock().file;
        let mut bytes = vec![0; length as usize];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn lock(&self) -> MutexGuard<'_, SpoolFile> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Spool {
    fn default() -> Spool {
        Spool(Arc::new(Mutex::new(SpoolFile {
            file: SpooledTempFile::new(MAX_BYTES_IN_MEMORY),
            is_full: false,
        })))
    }
}

impl From<Vec<Exchange>> for Exchanges {
    fn from(exchanges: Vec<Exchange>) -> Exchanges {
        Exchanges(Storage::Held(exchanges.into()))
    }
}

impl PartialEq for Exchanges {
    fn eq(&self, other: &Exchanges) -> bool {
        self.read() == other.read()
    }
}

impl Eq for Exchanges {}

impl fmt::Debug for Exchanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.read().fmt(f)
    }
}

impl Serialize for Exchanges {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.read().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Exchanges {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Exchanges, D::Error> {
        Vec::deserialize(deserializer).map(Exchanges::from)
    }
}
