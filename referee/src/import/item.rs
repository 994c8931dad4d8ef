//! A file of a download, and its path there.

use std::path::PathBuf;

use unicode_normalization::UnicodeNormalization;

const DEEPEST_FOLDER: usize = 32;
const LONGEST_NAME: usize = 255;
const LONGEST_PATH: usize = 1024;

#[derive(Clone, Debug)]
pub(super) struct Item {
    /// Names parted by `/`. Unless the content is `Unusable`, it cannot lead out of the folder that it is joined to.
    pub(super) path: String,
    pub(super) content: Content,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    File(Stored),
    /// Where a link points, from the link's own folder.
    Link(String),
    /// It was never unpacked, since no program needs it.
    Unwanted,
    /// Why it was left out, in words that follow its name.
    Unusable(String),
}

/// Where a file's bytes are on this machine.
#[derive(Clone, Debug)]
pub(super) struct Stored {
    pub(super) at: PathBuf,
    pub(super) size: u64,
}

impl Item {
    pub(super) fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Its folder with a final `/`, or nothing at the top.
    pub(super) fn folder(&self) -> &str {
        &self.path[..self.path.len() - self.name().len()]
    }
}

/// One spelling for a path, whether it was archived on Windows (backslashes) or on macOS (accents set apart).
pub(super) fn plain_path(written: &str) -> String {
    let written: String = written
        .nfc()
        .map(|c| if c.is_control() { '_' } else { c })
        .collect();
    let names: Vec<&str> = written
        .split(['/', '\\'])
        .filter(|name| !matches!(*name, "" | "."))
        .collect();
    names.join("/")
}

/// Why no file may be written under this path, if none may.
pub(super) fn fault_of(path: &str) -> Option<String> {
    let names = || path.split('/');
    if names().any(|name| matches!(name, "" | "." | "..")) {
        Some("has a path that leads out of its folder".to_owned())
    } else if names().count() > DEEPEST_FOLDER {
        Some(format!("is more than {DEEPEST_FOLDER} folders deep"))
    } else if path.len() > LONGEST_PATH || names().any(|name| name.len() > LONGEST_NAME) {
        Some("has too long a name".to_owned())
    } else {
        None
    }
}

/// The one folder that all the paths start with, with its final `/`.
pub(super) fn shared_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> Option<String> {
    let first = paths.next()?;
    let folder = &first[..=first.find('/')?];
    paths
        .all(|path| path.starts_with(folder))
        .then(|| folder.to_owned())
}

/// Moves what is in `folder` up a level.
pub(super) fn lift(items: &mut [Item], folder: &str) {
    for item in items {
        if let Some(inside) = item.path.strip_prefix(folder) {
            item.path = inside.to_owned();
        }
    }
}

pub(super) fn top_name(path: &str) -> &str {
    path.split('/').next().unwrap_or_default()
}
