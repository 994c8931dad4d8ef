//! A file of a download, and its path there.

use referee_text::decode::decode;
use unicode_normalization::UnicodeNormalization;

use super::spool::Stored;

const MAX_DEPTH: usize = 32;
const MAX_NAME_BYTES: usize = 255;
const MAX_PATH_BYTES: usize = 1024;
const MAX_TEXT_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// Names separated by `/`. Unless the content is `Unusable`, it cannot lead out of a folder.
    pub(crate) path: String,
    pub(crate) content: Content,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    File(Stored),
    /// Where a link points, from the link's own folder.
    Link(String),
    /// It was never unpacked, since no program needs it.
    Unwanted,
    /// It stands for the empty folder that it is in, which may be all that a student handed in.
    Placeholder,
    /// Why it was left out, in words that follow its name.
    Unusable(String),
}

impl Item {
    pub(crate) fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Its folder with a final `/`, or nothing at the top.
    pub(crate) fn folder(&self) -> &str {
        &self.path[..self.path.len() - self.name().len()]
    }

    pub(crate) fn file(&self) -> Option<&Stored> {
        match &self.content {
            Content::File(file) => Some(file),
            _ => None,
        }
    }

    /// Empty unless it is a small file that can be read.
    pub(crate) fn text(&self) -> String {
        let file = self.file().filter(|file| file.size <= MAX_TEXT_BYTES);
        let bytes = file.and_then(|file| file.read(MAX_TEXT_BYTES).ok());
        decode(&bytes.unwrap_or_default()).into_owned()
    }
}

/// One spelling for a path, whether it is from Windows (backslashes) or macOS (separate accents).
pub(crate) fn normal_path(written: &str) -> String {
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
pub(crate) fn path_problem(path: &str) -> Option<String> {
    let names = || path.split('/');
    if names().any(|name| matches!(name, "" | "." | "..")) {
        Some("has a path that leads out of its folder".to_owned())
    } else if names().count() > MAX_DEPTH {
        Some(format!("is more than {MAX_DEPTH} folders deep"))
    } else if path.len() > MAX_PATH_BYTES || names().any(|name| name.len() > MAX_NAME_BYTES) {
        Some("has too long a name".to_owned())
    } else {
        None
    }
}

/// The one folder that all the paths start with, with its final `/`.
pub(crate) fn shared_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> Option<String> {
    let first = paths.next()?;
    let folder = &first[..=first.find('/')?];
    paths
        .all(|path| path.starts_with(folder))
        .then(|| folder.to_owned())
}

/// Moves what is in `folder` up a level.
pub(crate) fn lift(items: &mut [Item], folder: &str) {
    for item in items {
        if let Some(inside) = item.path.strip_prefix(folder) {
            item.path = inside.to_owned();
        }
    }
}

pub(crate) fn top_name(path: &str) -> &str {
    path.split('/').next().unwrap_or_default()
}

/// A file's name without its extension, or both of them in `x.tar.gz`.
pub(crate) fn stem(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    Some(stem.strip_suffix(".tar").unwrap_or(stem))
        .filter(|stem| !stem.is_empty())
        .unwrap_or(name)
}
