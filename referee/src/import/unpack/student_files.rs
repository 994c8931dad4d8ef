//! One student's files, made ready to play: archives opened, reports and litter dropped, and
//! wrapping folders taken off.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, OpenOptions};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use referee_tournaments::digest::Digest;

use super::archive::Unpacker;
use super::budget::{Budget, UnpackError};
use super::file_kind::{FileKind, is_listed};
use super::item::{Content, Item, lift, path_problem, shared_folder};
use super::spool::{Spool, Stored};
use crate::error::Context;

const MAX_ARCHIVE_DEPTH: usize = 3;
const MAX_NAMED: usize = 4;
const SOURCE_EXTENSIONS: &str = "lisp lsp cl py java js c cpp cc h hpp rs sh";

pub(crate) struct StudentFiles {
    files: BTreeMap<String, (Stored, blake3::Hash)>,
    /// What was left out or renamed, where that could matter.
    pub(crate) notes: Vec<String>,
    bytes_unpacked: u64,
}

impl StudentFiles {
    /// From a folder that holds what one student handed in: files, archives or both.
    pub(crate) fn from_folder(folder: &Path) -> Result<StudentFiles, UnpackError> {
        let spool = Spool::new()?;
        let items = Unpacker::new(&spool, Budget::SUBMISSION).folder(folder, None)?;
        StudentFiles::from_items(items, &spool)
    }

    pub(crate) fn from_items(items: Vec<Item>, spool: &Spool) -> Result<StudentFiles, UnpackError> {
        spool
            .undo_on_error(|| StudentFiles::unpack(items, Unpacker::new(spool, Budget::SUBMISSION)))
    }

    fn unpack(items: Vec<Item>, mut unpacker: Unpacker) -> Result<StudentFiles, UnpackError> {
        let mut items = open_archives(items, &mut unpacker, 0)?;
        let guess = |name| format!("a file's name is not in UTF-8, and was read as {name}");
        let mut notes: Vec<String> = unpacker.guessed_name.iter().map(guess).collect();
        follow_links(&mut items);
        if !items.iter().any(is_program) {
            rename_text_files(&mut items, &mut notes);
        }
        if !items.iter().any(is_program) {
            return Err(no_program(&items));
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
        let files = keep_files(items, &mut notes).context("read the unpacked files")?;
        Ok(StudentFiles {
            files,
            notes,
            bytes_unpacked: unpacker.bytes_unpacked(),
        })
    }

    /// Of the files' names and contents. Their modes and times change with each zipping.
    pub(crate) fn digest(&self) -> Digest {
        let files = self.files.iter();
        Digest::of(files.flat_map(|(path, (_, hash))| [path.as_bytes(), hash.as_bytes()]))
    }

    /// Whether the files are the same, whatever their names.
    pub(crate) fn has_contents_of(&self, other: &StudentFiles) -> bool {
        let [mine, theirs] = [self, other].map(|files| {
            let mut hashes: Vec<_> = files
                .files
                .values()
                .map(|(_, hash)| hash.as_bytes())
                .collect();
            hashes.sort_unstable();
            hashes
        });
        mine == theirs
    }

    /// Counts its files, and any more room that unpacking them took.
    pub(crate) fn add_to(&self, budget: &mut Budget) -> Result<(), UnpackError> {
        let sizes = || self.files.values().map(|(file, _)| file.size);
        sizes().try_for_each(|size| budget.add_file(size))?;
        budget.add_file(self.bytes_unpacked.saturating_sub(sizes().sum()))
    }

    /// Makes a new folder that holds only ordinary files and folders.
    pub(crate) fn write(&self, folder: &Path) -> io::Result<()> {
        for (path, (file, _)) in &self.files {
            let to = folder.join(path);
            fs::create_dir_all(to.parent().unwrap_or(folder))?;
            // Course sites and Windows lose the executable bit, so the content decides.
            let start = file.read(4)?;
            let is_executable = start.starts_with(b"#!") || start == b"\x7fELF";
            let mode = if is_executable { 0o777 } else { 0o666 };
            let mut copy = OpenOptions::new()
                .write(true)
                .create_new(true)
                .mode(mode)
                .open(to)?;
            io::copy(&mut file.open()?, &mut copy)?;
        }
        Ok(())
    }
}

/// A folder counts as a file, as it does when the submission is played.
fn check_limits(items: &[Item]) -> Result<(), UnpackError> {
    let mut budget = Budget::SUBMISSION;
    let mut folders = HashSet::new();
    for (path, file) in items
        .iter()
        .filter_map(|item| Some((&item.path, item.file()?)))
    {
        budget.add_file(file.size)?;
        let mut new_folders = path
            .match_indices('/')
            .filter(|&(at, _)| folders.insert(&path[..at]));
        new_folders.try_for_each(|_| budget.add_file(0))?;
    }
    Ok(())
}

fn is_program(item: &Item) -> bool {
    item.file().is_some() && FileKind::of(&item.path) == FileKind::Program
}

/// Puts each archive's files where the archive was, after the files that were loose.
fn open_archives(
    items: Vec<Item>,
    unpacker: &mut Unpacker,
    depth: usize,
) -> Result<Vec<Item>, UnpackError> {
    let (mut loose, mut unpacked) = (Vec::new(), Vec::new());
    for item in items {
        let why_not = match (
            FileKind::of(&item.path),
            item.file(),
            path_problem(&item.path),
        ) {
            (FileKind::Litter, ..) => continue,
            (_, _, Some(problem)) => problem,
            (FileKind::ClosedArchive, ..) => {
                "is not a zip or a tar, so it must be unpacked by hand".to_owned()
            }
            (FileKind::Archive, ..) if depth == MAX_ARCHIVE_DEPTH => {
                format!("is inside {MAX_ARCHIVE_DEPTH} archives, the limit")
            }
            (FileKind::Archive, Some(file), _) => match unpacker.archive(file, item.name()) {
                Ok(mut inside) => {
                    inside.retain(|inner| !matches!(inner.content, Content::Placeholder));
                    inside
                        .iter_mut()
                        .for_each(|inner| inner.path.insert_str(0, item.folder()));
                    unpacked.extend(open_archives(inside, unpacker, depth + 1)?);
                    continue;
                }
                Err(UnpackError::Unusable(why)) => why,
                Err(error) => return Err(error),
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
        .filter_map(|item| Some((item.path.clone(), item.file()?.clone())))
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
        if let Some(path) = program_name(item).filter(|path| path_problem(path).is_none()) {
            notes.push(format!("{} was renamed {path}", item.path));
            item.path = path;
        }
    }
}

/// The name for a program saved as text: Notepad makes `ada.lisp.txt`, and some sites take only
/// `.txt`.
fn program_name(item: &Item) -> Option<String> {
    let (bare, _) = item
        .path
        .rsplit_once('.')
        .filter(|(_, extension)| extension.eq_ignore_ascii_case("txt"))?;
    let name = match bare.rsplit_once('.') {
        Some((_, extension)) if is_listed(SOURCE_EXTENSIONS, extension) => bare.to_owned(),
        _ if item.text().to_lowercase().contains("(defun move-") => format!("{bare}.lisp"),
        _ => return None,
    };
    (FileKind::of(&name) == FileKind::Program).then_some(name)
}

/// A file that could not be read may be the program, so its student is not said to have none.
fn no_program(items: &[Item]) -> UnpackError {
    let is_unusable = |item: &&Item| matches!(item.content, Content::Unusable(_));
    let describe = |item: &Item| match &item.content {
        Content::Unusable(why) => format!("{}, which {why}", item.path),
        _ => item.path.clone(),
    };
    let (unusable, others): (Vec<&Item>, Vec<&Item>) = items.iter().partition(is_unusable);
    let named: Vec<String> = unusable
        .iter()
        .chain(&others)
        .take(MAX_NAMED)
        .map(|item| describe(item))
        .collect();
    let why = match items.len() {
        0 => "handed in no program".to_owned(),
        1..=MAX_NAMED => format!("handed in no program, only {}", named.join(" and ")),
        all => format!(
            "handed in no program, only {} and {} more",
            named.join(", "),
            all - MAX_NAMED
        ),
    };
    if unusable.is_empty() {
        UnpackError::NoProgram(why)
    } else {
        UnpackError::Unusable(why)
    }
}

/// Where two files have one path, the first is kept.
fn keep_files(
    items: Vec<Item>,
    notes: &mut Vec<String>,
) -> io::Result<BTreeMap<String, (Stored, blake3::Hash)>> {
    let mut kept = BTreeMap::new();
    for Item { path, content } in items {
        let file = match content {
            Content::File(file) => file,
            Content::Unusable(why) => {
                notes.push(format!("{path} was left out: it {why}"));
                continue;
            }
            Content::Link(_) | Content::Unwanted | Content::Placeholder => continue,
        };
        let hash = blake3::Hasher::new()
            .update_reader(file.open()?)?
            .finalize();
        match kept.get(&path) {
            Some((_, first)) if *first == hash => {}
            None if !clashes_with_a_folder(&path, &kept) => _ = kept.insert(path, (file, hash)),
            _ => notes.push(format!(
                "{path} was handed in twice, and the two differ; the first was kept"
            )),
        }
    }
    Ok(kept)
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
