//! A folder of folders, each named by a hash, which appear whole or not at all.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use tempfile::TempDir;

use super::Submission;

const DRAFT: &str = ".draft-";

#[derive(Clone, Debug)]
pub(crate) struct Store {
    folder: PathBuf,
}

impl Store {
    pub(crate) fn submissions(results: &Path) -> Store {
        Store {
            folder: results.join("submissions"),
        }
    }

    pub(crate) fn builds(results: &Path) -> Store {
        Store {
            folder: results.join("builds"),
        }
    }

    pub(crate) fn path_of(&self, digest: Digest) -> PathBuf {
        self.folder.join(digest.to_string())
    }

    pub(crate) fn create(&self) -> io::Result<()> {
        // Students' code is for staff alone, even on a shared machine.
        files::create_private_folder(&self.folder)
    }

    /// An empty folder to fill and then [`finish`](Store::finish).
    pub(crate) fn draft(&self) -> io::Result<TempDir> {
        self.create()?;
        tempfile::Builder::new()
            .prefix(DRAFT)
            .tempdir_in(&self.folder)
    }

    pub(crate) fn finish(&self, draft: TempDir, digest: Digest) -> io::Result<PathBuf> {
        let path = self.path_of(digest);
        if path.exists() {
            fs::remove_dir_all(&path)?;
        }
        fs::rename(draft.path(), &path)?;
        Ok(path)
    }

    /// Removes what a killed run was in the middle of. Only for the holder of the journal's lock.
    pub(crate) fn sweep(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if entry
                .file_name()
                .as_encoded_bytes()
                .starts_with(DRAFT.as_bytes())
            {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }

    /// Removes everything, in one step as far as any reader can see. Only for the holder of the
    /// journal's lock.
    pub(crate) fn clear(&self) -> io::Result<()> {
        let parent = files::folder_of(&self.folder);
        let bin = tempfile::Builder::new().prefix(DRAFT).tempdir_in(parent)?;
        match fs::rename(&self.folder, bin.path()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            renamed => renamed,
        }
    }

    /// The submission with this hash, if it is here and unchanged.
    pub(crate) fn find(&self, digest: Digest) -> Option<Submission> {
        let kept = Submission::in_folder(&self.path_of(digest)).ok()?;
        kept.digest()
            .is_ok_and(|actual| actual == digest)
            .then_some(kept)
    }

    /// Keeps a copy of a submission, unless there is one.
    pub(crate) fn keep(&self, submission: &Submission, digest: Digest) -> io::Result<()> {
        if self.find(digest).is_some() {
            return Ok(());
        }
        let draft = self.draft()?;
        submission.copy_to(draft.path())?;
        if Submission::in_folder(draft.path())?.digest()? != digest {
            return Err(io::Error::other(
                "it changed while it was being read; run the command again",
            ));
        }
        self.finish(draft, digest).map(drop)
    }
}
