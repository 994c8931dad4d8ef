//! `analysis.jsonl`: one analysis a line. It is only added to, and losing any of it costs only time.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use referee_protocols::analysis::Analysis;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;

/// In a results folder.
pub const FILE_NAME: &str = "analysis.jsonl";

/// It enters each line's checksum. Raise it to have every game analysed again.
const VERSION: u32 = 1;
/// Far more than the longest game needs.
const MAX_LINE_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stored {
    pub budget_ms: u32,
    pub analysis: Analysis,
}

#[derive(Serialize, Deserialize)]
struct Line {
    key: Digest,
    #[serde(flatten)]
    stored: Stored,
    /// A damaged line may still be JSON, and would then tell a student something false.
    checksum: Digest,
}

/// The file, open for adding to.
pub struct AnalysisFile(File);

impl AnalysisFile {
    /// Opens or makes the file, and gives what it holds. `WouldBlock` means that another process is
    /// adding to it.
    pub fn open(folder: &Path) -> io::Result<(AnalysisFile, HashMap<Digest, Stored>)> {
        let mut options = File::options();
        let mut file =
            (options.read(true).append(true).create(true)).open(folder.join(FILE_NAME))?;
        // Where files cannot be locked, a second process only repeats the work.
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        // A line that was cut short must not spoil the next.
        let mut last = [b'\n'];
        if file.seek(SeekFrom::End(-1)).is_ok() {
            file.read_exact(&mut last)?;
        }
        if last != [b'\n'] {
            file.write_all(b"\n")?;
        }
        Ok((AnalysisFile(file), read(folder)))
    }

    pub fn append(&mut self, key: Digest, stored: Stored) -> io::Result<()> {
        let mut line = serde_json::to_vec(&Line {
            key,
            checksum: checksum(key, &stored),
            stored,
        })?;
        line.push(b'\n');
        self.0.write_all(&line)
    }
}

/// The last sound line for each key.
pub(super) fn read(folder: &Path) -> HashMap<Digest, Stored> {
    let (path, mut all) = (folder.join(FILE_NAME), HashMap::new());
    let Some(file) = path.is_file().then(|| File::open(path).ok()).flatten() else {
        return all;
    };
    let (mut file, mut text) = (BufReader::new(file), Vec::new());
    while let Ok(1..) = (file.by_ref().take(MAX_LINE_BYTES)).read_until(b'\n', &mut text) {
        if let Ok(line) = serde_json::from_slice::<Line>(&text)
            && line.checksum == checksum(line.key, &line.stored)
        {
            all.insert(line.key, line.stored);
        }
        text.clear();
    }
    all
}

fn checksum(key: Digest, stored: &Stored) -> Digest {
    let json = serde_json::to_vec(&(VERSION, key, stored));
    Digest::of([json.expect("an analysis holds nothing that JSON cannot")])
}
