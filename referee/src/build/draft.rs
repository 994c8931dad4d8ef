//! A submission's files at one step of a build, and the changes that make them usable here.

use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fs_err as fs;
use tempfile::TempDir;

use super::source::unix_text;
use crate::submission::{OUR_FOLDER, Store, copy_folder};

/// A folder that programs are copied from. One that we made is removed with its last clone.
#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    path: PathBuf,
    temporary: Option<Arc<TempDir>>,
    /// The commands that have built it, in backquotes.
    pub(super) builds: Vec<String>,
}

/// Paths are within the draft.
#[derive(Clone, Debug)]
pub(super) enum Edit {
    /// Saves a text file again as UTF-8, with LF line ends and no byte order mark.
    Recode(String),
    Remove(String),
    Write {
        path: String,
        text: String,
    },
    Link {
        path: String,
        target: String,
    },
}

impl Draft {
    /// A kept submission, which is never changed.
    pub(super) fn original(path: PathBuf) -> Draft {
        Draft {
            path,
            ..Draft::default()
        }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn is_original(&self) -> bool {
        self.temporary.is_none()
    }

    /// A draft with the same history and no files yet, in the store.
    pub(super) fn successor(&self, store: &Store) -> io::Result<Draft> {
        let temporary = store.draft()?;
        Ok(Draft {
            path: temporary.path().to_owned(),
            temporary: Some(Arc::new(temporary)),
            builds: self.builds.clone(),
        })
    }

    /// A copy to change.
    pub(super) fn copy(&self, store: &Store) -> io::Result<Draft> {
        let copy = self.successor(store)?;
        copy_folder(&self.path, &copy.path)?;
        copy.make_folders(Path::new(OUR_FOLDER))?;
        Ok(copy)
    }

    pub(super) fn apply(&self, edit: &Edit) -> io::Result<()> {
        match edit {
            Edit::Recode(path) => self.write(path, unix_text(&fs::read(self.path.join(path))?)),
            Edit::Remove(path) => self.clear(Path::new(path)).map(drop),
            Edit::Write { path, text } => self.write(path, text),
            Edit::Link { path, target } => symlink(target, self.clear(Path::new(path))?),
        }
    }

    /// Replaces whatever is at `path` with an executable file.
    pub(super) fn write(
        &self,
        path: impl AsRef<Path>,
        contents: impl AsRef<[u8]>,
    ) -> io::Result<()> {
        use fs_err::os::unix::fs::OpenOptionsExt;
        let place = self.clear(path.as_ref())?;
        let mut file = fs::OpenOptions::new()
            .write(true)
            .create_new(true)
            .mode(0o755)
            .open(place)?;
        io::Write::write_all(&mut file, contents.as_ref())
    }

    /// Leaves nothing at `path`, in a folder that exists, and gives its full path.
    fn clear(&self, path: &Path) -> io::Result<PathBuf> {
        self.make_folders(path.parent().unwrap_or(path))?;
        let place = self.path.join(path);
        match place.symlink_metadata() {
            Ok(found) if found.is_dir() => fs::remove_dir_all(&place)?,
            Ok(_) => fs::remove_file(&place)?,
            Err(_) => {}
        }
        Ok(place)
    }

    /// A student's link or file on the way is replaced, so that nothing is written outside the
    /// draft.
    fn make_folders(&self, path: &Path) -> io::Result<()> {
        let mut place = self.path.clone();
        for name in path {
            place.push(name);
            match place.symlink_metadata() {
                Ok(found) if found.is_dir() => continue,
                Ok(_) => fs::remove_file(&place)?,
                Err(_) => {}
            }
            fs::create_dir(&place)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_follows_no_link_out_of_the_draft() {
        let [outside, original, results] = [(); 3].map(|()| tempfile::tempdir().unwrap());
        fs::write(outside.path().join("file"), "kept").unwrap();
        symlink(outside.path(), original.path().join(OUR_FOLDER)).unwrap();
        symlink(outside.path().join("file"), original.path().join("file")).unwrap();

        let draft = Draft::original(original.path().to_owned())
            .copy(&Store::builds(results.path()))
            .unwrap();
        for path in ["file", ".referee/file"] {
            draft.write(path, "new").unwrap();
            assert_eq!(fs::read(draft.path().join(path)).unwrap(), b"new");
        }
        assert_eq!(fs::read(outside.path().join("file")).unwrap(), b"kept");
    }
}
