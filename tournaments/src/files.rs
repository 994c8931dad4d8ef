//! Reading a file in bounded memory, replacing one atomically, and making a private folder.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;

/// The first `most` bytes of a file. Ask for one more than a limit, to tell whether the file is
/// over it.
pub fn read_at_most(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The folder that holds a file, which for a bare name is `.`.
pub fn folder_of(file: &Path) -> &Path {
    file.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Makes a folder for students' work, unless it exists. Its parent must exist.
///
/// Only its owner may enter it, and the group too where staff share the parent: it is setgid, and
/// the group may write.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    const SHARED: u32 = 0o2020;
    let is_shared = fs::metadata(folder_of(path))?.permissions().mode() & SHARED == SHARED;
    let mode = if is_shared { 0o770 } else { 0o700 };
    match DirBuilder::new().mode(mode).create(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        created => created,
    }
}

/// A reader, or a crash, finds the old file or the new one and never a part.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    // Asking for 0o666 leaves the choice to the umask, as for any other new file.
    let permissions = fs::Permissions::from_mode(0o666);
    let mut draft = tempfile::Builder::new()
        .prefix(".draft-")
        .permissions(permissions)
        .tempfile_in(folder_of(path))?;
    draft.write_all(contents)?;
    draft.persist(path)?;
    Ok(())
}
