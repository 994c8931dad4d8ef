//! Measuring, moving and removing files that a program may have locked, nested or replaced.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use rustix::fs::{CWD, RenameFlags, renameat_with};

/// What a file counts for, however small, so that their number is limited too.
pub(super) const BYTES_PER_FILE: u64 = 4096;

pub(super) fn size_of(file: &fs::Metadata) -> u64 {
    (file.blocks() * 512).max(BYTES_PER_FILE)
}

/// Stops counting past `enough`. A folder that is locked or too deep to see into could hide
/// anything, and counts for `unseen`.
pub(super) fn size_of_folder(folder: &Path, enough: u64, unseen: u64) -> u64 {
    let mut size = 0;
    for entry in walkdir::WalkDir::new(folder) {
        size += match entry
            .map_err(io::Error::from)
            .and_then(|entry| entry.path().symlink_metadata())
        {
            Ok(metadata) => size_of(&metadata),
            Err(error) if hides_its_contents(&error) => unseen,
            Err(_) => 0,
        };
        if size > enough {
            break;
        }
    }
    size
}

/// Says whether the file system could.
pub(super) fn swap(one: &Path, other: &Path) -> bool {
    renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE).is_ok()
}

/// Leaves a real folder at `folder`, whatever a program has put there, with nothing in it but
/// `kept`.
pub(super) fn empty(folder: &Path, kept: &[PathBuf]) -> io::Result<()> {
    let found = folder.symlink_metadata().ok().filter(fs::Metadata::is_dir);
    if found.is_none() {
        remove(folder);
        fs::create_dir_all(folder)?;
    }
    if found.is_none_or(|found| found.mode() & 0o7777 != 0o700) {
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
    }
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
