//! Finding the roster file that a results folder was made from.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{self, Path, PathBuf};

use crate::files;

/// In a results folder that is not in its roster's `results`: the roster's absolute path.
const PATH_FILE: &str = ".roster-path";

/// Lets [`file_of_results`] find `roster` from `results`.
pub fn remember_file(results: &Path, roster: &Path) -> io::Result<()> {
    let path_file = results.join(PATH_FILE);
    // No path is kept for the usual layout, so that the class folder can be copied or moved.
    if usual_file(results)
        .is_some_and(|usual| roster.canonicalize().is_ok_and(|real| real == usual))
    {
        return match path_file.exists() {
            true => fs::remove_file(path_file),
            false => Ok(()),
        };
    }
    files::replace(&path_file, path::absolute(roster)?.as_os_str().as_bytes())
}

/// The roster file that `results` was last run from, if it is still there.
pub fn file_of_results(results: &Path) -> Option<PathBuf> {
    let remembered = fs::read(results.join(PATH_FILE)).ok();
    let remembered = remembered.map(|bytes| PathBuf::from(OsStr::from_bytes(&bytes)));
    remembered
        .or_else(|| usual_file(results))
        .filter(|file| file.is_file())
}

/// `CLASS/NAME.toml`, for `CLASS/results/NAME`.
fn usual_file(results: &Path) -> Option<PathBuf> {
    let results = results.canonicalize().ok()?;
    let all_results = results
        .parent()
        .filter(|folder| folder.ends_with("results"))?;
    Some(
        all_results
            .with_file_name(results.file_name()?)
            .with_added_extension("toml"),
    )
}
