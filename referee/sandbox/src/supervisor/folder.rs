//! The one place that a program may write to: a sized tmpfs in the full tier, and a watched folder
//! in the others.

use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{fs, io};

use referee_protocols::Tier;

use crate::message::SandboxConfig;
use crate::os;

/// Room past the limit, so that a program is seen to pass it rather than just refused.
const HEADROOM: u64 = 1 << 20;
/// What a file counts for, however small, so that their number is limited too.
const BYTES_PER_FILE: u64 = 4096;
/// Walking the folder may take one part in this many of the program's time.
const WALK_SHARE: u32 = 100;

pub(super) struct PrivateFolder {
    path: PathBuf,
    is_tmpfs: bool,
    limit: u64,
    /// The limit and the size of the submission together.
    allowance: u64,
    next_walk: Instant,
}

impl PrivateFolder {
    pub(super) fn create(config: &SandboxConfig) -> io::Result<PrivateFolder> {
        let mut folder = PrivateFolder {
            path: config.scratch.clone(),
            is_tmpfs: config.tier == Tier::Full,
            limit: config.limits.disk,
            allowance: u64::MAX,
            next_walk: Instant::now(),
        };
        if folder.is_tmpfs {
            folder.path = os::PRIVATE_FOLDER.into();
        }
        folder.wipe()?;
        Ok(folder)
    }

    pub(super) fn work(&self) -> PathBuf {
        self.path.join("work")
    }

    pub(super) fn temporary(&self) -> PathBuf {
        self.path.join("tmp")
    }

    pub(super) fn seen_from_outside(&self, supervisor: i32) -> PathBuf {
        if self.is_tmpfs {
            format!("/proc/{supervisor}/root{}", self.work().display()).into()
        } else {
            self.work()
        }
    }

    /// Leaves nothing of the last program's.
    pub(super) fn wipe(&mut self) -> io::Result<()> {
        if self.is_tmpfs {
            return os::mount_private_folder();
        }
        // The two folders are emptied rather than made again, which is a tenth of what a quick game
        // costs.
        let kept = [self.work(), self.temporary()];
        empty(&self.path, &kept)?;
        kept.iter().try_for_each(|folder| empty(folder, &[]))
    }

    /// Gives the folder, now holding the submission, to the program. Says how large any one file
    /// may get.
    pub(super) fn hand_over(&mut self, streams: &[OwnedFd]) -> io::Result<u64> {
        self.allowance = u64::MAX;
        self.allowance = self.usage().saturating_add(self.limit);
        let cap = self.allowance.saturating_add(HEADROOM);
        if self.is_tmpfs {
            os::hand_over_private_folder(cap, cap / BYTES_PER_FILE, streams)?;
        }
        Ok(cap)
    }

    pub(super) fn measure_next_time(&mut self) {
        self.next_walk = Instant::now();
    }

    pub(super) fn is_over_limit(&mut self) -> bool {
        let started = Instant::now();
        if !self.is_tmpfs && started < self.next_walk {
            return false;
        }
        let usage = self.usage();
        self.next_walk = started + started.elapsed() * WALK_SHARE;
        usage > self.allowance
    }

    fn usage(&self) -> u64 {
        if !self.is_tmpfs {
            return self.walk();
        }
        rustix::fs::statvfs(&self.path).map_or(0, |room| {
            ((room.f_blocks - room.f_bfree) * room.f_frsize)
                .max((room.f_files - room.f_ffree) * BYTES_PER_FILE)
        })
    }

    fn walk(&self) -> u64 {
        let mut usage = 0;
        for entry in walkdir::WalkDir::new(&self.path) {
            usage += match entry
                .map_err(io::Error::from)
                .and_then(|entry| entry.path().symlink_metadata())
            {
                Ok(metadata) => (metadata.blocks() * 512).max(BYTES_PER_FILE),
                // A folder that is locked or too deep to see into could hide anything, so it is
                // taken for full.
                Err(error) if hides_its_contents(&error) => self.limit,
                Err(_) => 0,
            };
            if usage > self.allowance {
                break;
            }
        }
        usage
    }
}

/// Leaves a real folder at `folder`, whatever a program has put there, with nothing in it but
/// `kept`.
fn empty(folder: &Path, kept: &[PathBuf]) -> io::Result<()> {
    if !folder
        .symlink_metadata()
        .is_ok_and(|metadata| metadata.is_dir())
    {
        remove(folder);
        fs::create_dir(folder)?;
    }
    fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if !kept.contains(&path) && !remove(&path) {
            return Err(io::Error::other(format!(
                "{} cannot be removed",
                path.display()
            )));
        }
    }
    Ok(())
}

fn hides_its_contents(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::PermissionDenied | io::ErrorKind::InvalidFilename
    )
}

/// Removes a file or folder, even one that a program has locked or nested very deep. Says whether
/// it is gone.
pub(super) fn remove(path: &Path) -> bool {
    let is_gone = |removed: io::Result<()>| {
        removed
            .err()
            .is_none_or(|error| error.kind() == io::ErrorKind::NotFound)
    };
    if is_gone(fs::remove_file(path)) || is_gone(fs::remove_dir_all(path)) {
        return true;
    }
    for (tool, options) in [("/bin/chmod", ["-R", "u+rwx"]), ("/bin/rm", ["-r", "-f"])] {
        let _ = Command::new(tool)
            .args(options)
            .arg(path)
            .stdin(Stdio::null())
            .stderr(Stdio::null())
            .status();
    }
    path.symlink_metadata().is_err()
}
