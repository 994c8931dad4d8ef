//! Copies of programs' files that a supervisor keeps for their next games.

use std::fs;
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::files::{remove, size_of};

/// The kernel's clock for files' times ticks more often than this.
const FILE_CLOCK_TICK: Duration = Duration::from_millis(50);
const MAX_COPIES: usize = 1000;

pub(super) struct Copies {
    folder: PathBuf,
    capacity: u64,
    /// The one that was used longest ago comes first.
    kept: Vec<KeptCopy>,
    made: u64,
}

pub(super) struct KeptCopy {
    key: String,
    pub(super) path: PathBuf,
    pub(super) size: u64,
    /// For a copy that a program is given to write to, and whose changes would show.
    stamps: Option<Vec<Stamp>>,
}

/// What changes when a file does.
#[derive(PartialEq)]
struct Stamp {
    name: PathBuf,
    inode: u64,
    mode: u32,
    length: u64,
    times: Option<(SystemTime, i64, i64)>,
}

impl Copies {
    pub(super) fn new(folder: PathBuf, capacity: u64) -> Copies {
        Copies {
            folder,
            capacity,
            kept: Vec::new(),
            made: 0,
        }
    }

    pub(super) fn take(&mut self, key: &str) -> Option<KeptCopy> {
        let index = self.kept.iter().position(|copy| copy.key == key)?;
        Some(self.kept.remove(index))
    }

    /// A copy with nothing in it yet.
    pub(super) fn start(&mut self, key: String) -> io::Result<KeptCopy> {
        self.made += 1;
        let path = self.folder.join(self.made.to_string());
        fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&path)?;
        Ok(KeptCopy {
            key,
            path,
            size: 0,
            stamps: None,
        })
    }

    /// Keeps it, in the place of others if need be.
    pub(super) fn put(&mut self, copy: KeptCopy) {
        if copy.size > self.capacity {
            return;
        }
        self.kept.push(copy);
        while self.kept.len() > MAX_COPIES
            || self.kept.iter().map(|copy| copy.size).sum::<u64>() > self.capacity
        {
            self.kept.remove(0);
        }
    }
}

impl KeptCopy {
    /// Notes the size and the state of the files, which are in `folder` for now.
    pub(super) fn note_files(&mut self, folder: &Path) -> io::Result<()> {
        let long_ago = SystemTime::now() - FILE_CLOCK_TICK;
        let mut shows_changes = true;
        let mut stamps = Vec::new();
        for entry in walk(folder) {
            let (stamp, metadata) = entry?;
            self.size += size_of(&metadata);
            // A write must give a file another time than it has, which a coarse clock may not.
            shows_changes &= !metadata.is_file()
                || (metadata.modified()? < long_ago && metadata.ctime_nsec() != 0);
            stamps.push(stamp);
        }
        self.stamps = shows_changes.then_some(stamps);
        Ok(())
    }

    /// Whether `folder` surely holds just what was noted.
    pub(super) fn is_untouched_in(&self, folder: &Path) -> bool {
        self.stamps.as_ref().is_some_and(|stamps| {
            let mut found = walk(folder);
            let is_next =
                |stamp: &Stamp| matches!(found.next(), Some(Ok((next, _))) if next == *stamp);
            stamps.iter().all(is_next) && found.next().is_none()
        })
    }
}

impl Drop for KeptCopy {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn walk(folder: &Path) -> impl Iterator<Item = io::Result<(Stamp, fs::Metadata)>> {
    let entries = walkdir::WalkDir::new(folder).follow_root_links(false);
    entries.into_iter().map(move |entry| {
        let entry = entry?;
        let metadata = entry.path().symlink_metadata()?;
        let times = (
            metadata.modified()?,
            metadata.ctime(),
            metadata.ctime_nsec(),
        );
        let name = entry.path().strip_prefix(folder);
        let stamp = Stamp {
            name: name.map_err(io::Error::other)?.to_owned(),
            inode: metadata.ino(),
            mode: metadata.mode(),
            length: metadata.len(),
            // Moving the folder changes its own.
            times: (entry.depth() > 0).then_some(times),
        };
        Ok((stamp, metadata))
    })
}
