//! One student's files, made ready to play: archives opened, reports and litter dropped, wrapping folders taken off.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use referee_tournaments::digest::Digest;

use super::budget::{Budget, Refusal};
use super::file_kind::FileKind;
use super::item::{Content, Item, Stored, fault_of, lift, shared_folder};
use super::restore;
use super::unpack::Unpacker;
use crate::error::Context;

const DEEPEST_ARCHIVE: usize = 3;
const MAX_NAMED: usize = 4;

pub(super) struct HandIn {
    files: BTreeMap<String, Stored>,
    /// Of the files' names and contents, and not of their modes or times, which change with each zipping.
    pub(super) digest: Digest,
    /// What was left out or renamed, where that could matter.
    pub(super) notes: Vec<String>,
    unpacker: Unpacker,
}

impl HandIn {
    pub(super) fn open(items: Vec<Item>) -> Result<HandIn, Refusal> {
        let mut unpacker = Unpacker::new(Budget::SUBMISSION)?;
        let mut notes = Vec::new();
        let mut items = open_archives(items, &mut unpacker, 0)?;
        follow_links(&mut items);
        if !items.iter().any(is_program) {
            rename_text_files(&mut items, &mut notes);
        }
        if !items.iter().any(is_program) {
            return Err(Refusal::Unusable(no_program(&items)));
        }
        while let Some(folder) = shared_folder(
            items
                .iter()
                .filter(|item| is_program(item))
                .map(|item| &*item.path),
        ) {
            // What is lifted goes first, so that it wins where names clash.
            items.sort_by_key(|item| !item.path.starts_with(&folder));
            lift(&mut items, &folder);
        }
        check_limits(&items)?;
        let (files, digest) = keep_files(items, &mut notes).context("read the unpacked files")?;
        Ok(HandIn {
            files,
            digest,
            notes,
            unpacker,
        })
    }

    /// The digest that a folder would have if it were handed in, unless it holds no program.
    pub(super) fn digest_of(folder: &Path) -> Option<Digest> {
        let items = Unpacker::new(Budget::SUBMISSION)
            .ok()?
            .folder(folder, None)
            .ok()?;
        Some(HandIn::open(items).ok()?.digest)
    }

    /// Pays for its files, and for any more room that unpacking them took.
    pub(super) fn charge(&self, budget: &mut Budget) -> Result<(), Refusal> {
        let sizes = || self.files.values().map(|file| file.size);
        sizes().try_for_each(|size| budget.spend(size))?;
        budget.spend(self.unpacker.bytes_unpacked().saturating_sub(sizes().sum()))
    }

    /// Makes a new folder that holds only ordinary files and folders.
    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        for (path, file) in &self.files {
            let to = folder.join(path);
            fs::create_dir_all(to.parent().unwrap_or(folder))?;
            let mut from = File::open(&file.at)?;
            let mode = if is_executable(&mut from)? {
                0o777
            } else {
                0o666
            };
            io::copy(
                &mut from,
                &mut OpenOptions::new()
                    .write(true)
                    .create_new(true)
                    .mode(mode)
                    .open(to)?,
            )?;
        }
        Ok(())
    }
}

/// A folder counts as a file, as it does when the submission is played.
fn check_limits(items: &[Item]) -> Result<(), Refusal> {
    let mut budget = Budget::SUBMISSION;
    let mut folders = HashSet::new();
    for (path, file) in items
        .iter()
        .filter_map(|item| Some((&item.path, stored(item)?)))
    {
        budget.spend(file.size)?;
        path.match_indices('/')
            .filter(|&(at, _)| folders.insert(&path[..at]))
            .try_for_each(|_| budget.spend(0))?;
    }
    Ok(())
}

/// Goes by the content, since course sites and Windows lose the run bit.
fn is_executable(file: &mut File) -> io::Result<bool> {
    let mut start = Vec::new();
    file.take(4).read_to_end(&mut start)?;
    file.rewind()?;
    Ok(start.starts_with(b"#!") || start == b"\x7fELF")
}

fn stored(item: &Item) -> Option<&Stored> {
    if let Content::File(file) = &item.content {
        Some(file)
    } else {
        None
    }
}

fn is_program(item: &Item) -> bool {
    stored(item).is_some() && FileKind::of(&item.path) == FileKind::Program
}

/// Puts each archive's files where the archive was, after the files that were loose.
fn open_archives(
    items: Vec<Item>,
    unpacker: &mut Unpacker,
    depth: usize,
) -> Result<Vec<Item>, Refusal> {
    let (mut loose, mut unpacked) = (Vec::new(), Vec::new());
    for item in items {
        let why_not = match (
            FileKind::of(&item.path),
            stored(&item),
            fault_of(&item.path),
        ) {
            (FileKind::Litter, ..) => continue,
            (_, _, Some(fault)) => fault,
            (FileKind::ClosedArchive, ..) => {
                "is not a zip or a tar, so it must be unpacked by hand".to_owned()
            }
            (FileKind::Archive, ..) if depth == DEEPEST_ARCHIVE => {
                format!("is inside {DEEPEST_ARCHIVE} archives, the limit")
            }
            (FileKind::Archive, Some(file), _) => match unpacker.archive(&file.at, item.name()) {
                Ok(inside) => {
                    let placed = |inner: Item| Item {
                        path: format!("{}{}", item.folder(), inner.path),
                        ..inner
                    };
                    unpacked.extend(open_archives(
                        inside.into_iter().map(placed).collect(),
                        unpacker,
                        depth + 1,
                    )?);
                    continue;
                }
                Err(Refusal::Unusable(why)) => why,
                Err(refusal) => return Err(refusal),
            },
            _ => {
                loose.push(item);
                continue;
            }
        };
        loose.push(Item {
            content: Content::Unusable(why_not),
            ..item
        });
    }
    loose.extend(unpacked);
    Ok(loose)
}

/// A link to another of the student's files becomes a copy of it.
fn follow_links(items: &mut [Item]) {
    let files: BTreeMap<String, Stored> = items
        .iter()
        .filter_map(|item| Some((item.path.clone(), stored(item)?.clone())))
        .collect();
    for item in items {
        let Content::Link(target) = &item.content else {
            continue;
        };
        item.content = match linked_path(item.folder(), target).and_then(|path| files.get(&path)) {
            Some(file) => Content::File(file.clone()),
            None => Content::Unusable(
                "is a link that does not lead to a file of the submission".to_owned(),
            ),
        };
    }
}

fn linked_path(folder: &str, target: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(target.split('/')) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop()?,
            name => names.push(name),
        }
    }
    (!target.starts_with('/')).then(|| names.join("/"))
}

fn rename_text_files(items: &mut [Item], notes: &mut Vec<String>) {
    for item in items {
        if let Some(path) = restore::program_name(item).filter(|path| fault_of(path).is_none()) {
            notes.push(format!("{} was renamed {path}", item.path));
            item.path = path;
        }
    }
}

fn no_program(items: &[Item]) -> String {
    let describe = |item: &Item| match &item.content {
        Content::Unusable(why) => format!("{}, which {why}", item.path),
        _ => item.path.clone(),
    };
    let named: Vec<String> = items.iter().take(MAX_NAMED).map(describe).collect();
    match items.len() {
        0 => "handed in no program, only an empty archive or an editor's litter".to_owned(),
        1..=MAX_NAMED => format!("handed in no program, only {}", named.join(" and ")),
        all => format!(
            "handed in no program, only {} and {} more",
            named.join(", "),
            all - MAX_NAMED
        ),
    }
}

/// Where two files want one path, the first has it.
fn keep_files(
    items: Vec<Item>,
    notes: &mut Vec<String>,
) -> io::Result<(BTreeMap<String, Stored>, Digest)> {
    let mut kept = BTreeMap::<String, (Stored, blake3::Hash)>::new();
    for Item { path, content } in items {
        let file = match content {
            Content::File(file) => file,
            Content::Unusable(why) => {
                notes.push(format!("{path} was left out: it {why}"));
                continue;
            }
            Content::Link(_) | Content::Unwanted => continue,
        };
        let hash = blake3::Hasher::new()
            .update_reader(File::open(&file.at)?)?
            .finalize();
        match kept.get(&path) {
            Some((_, first)) if *first == hash => {}
            None if !clashes_with_a_folder(&path, &kept) => _ = kept.insert(path, (file, hash)),
            _ => notes.push(format!(
                "{path} was handed in twice, and the two differ; the first was kept"
            )),
        }
    }
    let digest = Digest::of(
        kept.iter()
            .flat_map(|(path, (_, hash))| [path.as_bytes(), hash.as_bytes()]),
    );
    Ok((
        kept.into_iter()
            .map(|(path, (file, _))| (path, file))
            .collect(),
        digest,
    ))
}

/// Whether the path is that of a folder, or one of its folders is a file.
fn clashes_with_a_folder<T>(path: &str, kept: &BTreeMap<String, T>) -> bool {
    let as_folder = format!("{path}/");
    path.match_indices('/')
        .any(|(at, _)| kept.contains_key(&path[..at]))
        || kept
            .range(as_folder.clone()..)
            .next()
            .is_some_and(|(other, _)| other.starts_with(&as_folder))
}
