//! What a run changes in the journal before its first game, and the hash of the granted files that
//! this depends on.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use referee_tournaments::digest::Digest;
use referee_tournaments::journal::History;
use referee_tournaments::schedule::changes::{Changes, Inputs};
use walkdir::{DirEntry, WalkDir};

use crate::class::Class;
use crate::error::{CliError, Context};

/// A grant can be a whole data set. Beyond this many bytes, a file's size and date stand for its
/// contents.
const MAX_BYTES_READ: u64 = 1 << 30;

/// `replay` holds the words given to `--replay`.
pub(crate) fn find(
    class: &Class,
    history: &History,
    replay: &[String],
) -> Result<Changes, CliError> {
    let paths = &class.roster.grants.paths;
    let inputs = Inputs {
        folder: &class
            .folder
            .canonicalize()
            .context("find the roster's folder")?,
        granted_files: (!paths.is_empty())
            .then(|| hash_files(paths, &class.secrets, MAX_BYTES_READ)),
        replay,
    };
    Changes::of(history, &class.roster, &inputs).map_err(CliError::input)
}

/// A hash of all that engines can read under `roots`. It does not depend on where the roots are.
fn hash_files(roots: &[PathBuf], secrets: &[PathBuf], mut budget: u64) -> Digest {
    let secrets: HashSet<PathBuf> = secrets
        .iter()
        .flat_map(|path| path.canonicalize())
        .collect();
    let mut roots: Vec<&PathBuf> = roots.iter().collect();
    roots.sort_by_key(|&root| (root.file_name(), root));
    let mut hasher = blake3::Hasher::new();
    for root in roots {
        let walk = WalkDir::new(root).sort_by_file_name().into_iter();
        let wanted =
            walk.filter_entry(|entry| entry.depth() == 0 || !secrets.contains(entry.path()));
        // A file that cannot be read is left out, so that making it readable is a change.
        for entry in wanted.flatten() {
            if let Ok(contents) = describe(&entry, &mut budget) {
                let name = entry.path().strip_prefix(root).unwrap_or(entry.path());
                let name = name.as_os_str().as_encoded_bytes();
                hasher.update(&Digest::of([name, contents.as_bytes()]).0.to_le_bytes());
            }
        }
    }
    Digest::of([hasher.finalize().as_bytes()])
}

fn describe(entry: &DirEntry, budget: &mut u64) -> io::Result<String> {
    let metadata = match entry.depth() {
        0 => fs::metadata(entry.path())?,
        _ => fs::symlink_metadata(entry.path())?,
    };
    if metadata.is_symlink() {
        return Ok(format!("link {}", fs::read_link(entry.path())?.display()));
    }
    // Opening a pipe or a device could hang.
    if !metadata.is_file() {
        return Ok(String::new());
    }
    let (file, size) = (File::open(entry.path())?, metadata.len());
    let is_executable = metadata.mode() & 0o111 != 0;
    let Some(left) = budget.checked_sub(size) else {
        return Ok(format!("{is_executable} {size} {}", metadata.mtime()));
    };
    *budget = left;
    let hash = blake3::Hasher::new()
        .update_reader(file.take(size))?
        .finalize();
    Ok(format!("{is_executable} {hash}"))
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn contents_decide_the_hash_within_the_budget_and_dates_beyond_it() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let (book, results) = (root.join("book"), root.join("results"));
        let (roots, secrets) = ([root], [results.clone()]);
        let hashes = || [100, 0].map(|budget| hash_files(&roots, &secrets, budget));
        fs::write(&book, "one").unwrap();
        let first = hashes();

        fs::create_dir(&results).unwrap();
        fs::write(results.join("journal.jsonl"), "").unwrap();
        assert_eq!(hashes(), first);

        let file = File::options().write(true).open(&book).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        let touched = hashes();
        assert!(touched[0] == first[0] && touched[1] != first[1]);

        fs::write(&book, "two").unwrap();
        assert_ne!(hashes()[0], first[0]);
    }
}
