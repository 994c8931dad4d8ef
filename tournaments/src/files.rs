//! Replacing a file so that a reader, or a crash, finds the old one or the new one and never a part.

use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Asking for 0o666 leaves the choice to the umask, as for any other new file.
    let permissions = std::fs::Permissions::from_mode(0o666);
    let mut draft = tempfile::Builder::new().prefix(".draft-").permissions(permissions).tempfile_in(folder)?;
    draft.write_all(contents)?;
    draft.persist(path)?;
    Ok(())
}
