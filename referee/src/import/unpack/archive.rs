//! Reading archives and folders into items, within a budget.
//!
//! An archive's files go to the spool, and its links are only noted. So no path or link that it
//! holds ever reaches the file system from here.

use std::cell::Cell;
use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::{self, BufReader, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use referee_text::decode::{decode, decode_with_encoding};
use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;
use zip::result::ZipError;

use super::budget::{Budget, UnpackError};
use super::file_kind::{FileKind, VENV_MARKER, is_litter, is_part_of_venv};
use super::item::{Content, Item, normal_path, path_problem};
use super::spool::{Spool, Stored, StoredReader};

/// The `tar` crate reads a long name into memory, however long it is.
const MAX_TAR_HEADER: u64 = 1 << 20;
const MAX_LINK_BYTES: u64 = 4096;
/// Bounds on the folders of one archive that are kept in memory, and on the path of each.
const MAX_NOTED: usize = 10_000;
const MAX_NOTED_BYTES: usize = 1024;

type Zip = ZipArchive<BufReader<StoredReader>>;

pub(crate) struct Unpacker {
    spool: Spool,
    budget: Budget,
    /// The Python virtual environments in the archive being read, each with its final `/`.
    venvs: HashSet<String>,
    /// The first path whose encoding had to be guessed.
    pub(crate) guessed_name: Option<String>,
}

impl Unpacker {
    pub(crate) fn new(spool: &Spool, budget: Budget) -> Unpacker {
        Unpacker {
            spool: spool.clone(),
            budget,
            venvs: HashSet::new(),
            guessed_name: None,
        }
    }

    pub(super) fn bytes_unpacked(&self) -> u64 {
        self.budget.bytes_used()
    }

    /// Lists a folder, but for the folder `except` in it. It copies nothing and follows no link.
    pub(crate) fn folder(
        &mut self,
        folder: &Path,
        except: Option<&Path>,
    ) -> Result<Vec<Item>, UnpackError> {
        self.venvs.clear();
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
        let is_wanted = |entry: &DirEntry| {
            Some(entry.path()) != except
                && !is_litter(&entry.file_name().to_string_lossy())
                && !is_venv_entry(entry)
        };
        let (mut items, mut folders) = (Vec::new(), Vec::new());
        for entry in walk.into_iter().filter_entry(is_wanted) {
            let path = entry
                .as_ref()
                .map_or_else(|error| error.path().unwrap_or(folder), DirEntry::path);
            let inside = path.strip_prefix(folder).unwrap_or(path);
            let name = self.decode_path(inside.as_os_str().as_encoded_bytes());
            let content = match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    folders.extend((entry.depth() == 1).then_some(name));
                    continue;
                }
                Ok(entry) => on_disk(entry.path()),
                Err(error) => Err(error.into()),
            };
            let content = content
                .unwrap_or_else(|error| Content::Unusable(format!("cannot be read: {error}")));
            items.extend(self.item(&name, |unpacker| {
                let size = if let Content::File(file) = &content {
                    file.size
                } else {
                    0
                };
                unpacker.budget.add_file(size).map(|()| content)
            })?);
        }
        // The class's own folder, or one that holds only that, is no student's.
        folders.retain(|name| except.is_none_or(|except| !except.starts_with(folder.join(name))));
        self.with_empty_folders(items, folders)
    }

    /// Opens the archive at a path.
    pub(crate) fn archive_at(&mut self, path: &Path) -> Result<Vec<Item>, UnpackError> {
        let file = Stored::on_disk(path.to_owned()).map_err(unreadable)?;
        self.archive(
            &file,
            &path.file_name().unwrap_or_default().to_string_lossy(),
        )
    }

    /// Opens a zip, a tar, or a gzipped tar or file, whatever it is called.
    pub(crate) fn archive(&mut self, file: &Stored, name: &str) -> Result<Vec<Item>, UnpackError> {
        self.venvs.clear();
        let open = || file.open().map_err(unreadable);
        let gunzip = || open().map(MultiGzDecoder::new);
        match first_block(open()?)?.as_slice() {
            start if is_tar(start) => self.tar(open),
            [b'P', b'K', ..] => {
                self.zip(ZipArchive::new(BufReader::new(open()?)).map_err(zip_error)?)
            }
            [0x1f, 0x8b, ..] if is_tar(&first_block(gunzip()?)?) => self.tar(gunzip),
            [0x1f, 0x8b, ..] => {
                let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
                let item = self.item(name, |unpacker| unpacker.store(gunzip()?, None))?;
                Ok(item.into_iter().collect())
            }
            _ => Err(UnpackError::Unusable(
                "is not a zip or a tar; unpack it yourself, and import the folder".into(),
            )),
        }
    }

    fn zip(&mut self, mut archive: Zip) -> Result<Vec<Item>, UnpackError> {
        let names = self.zip_names(&archive)?;
        names.iter().for_each(|name| self.note_venv(name));
        let (mut items, mut folders) = (Vec::new(), Vec::new());
        for (index, name) in names.into_iter().enumerate() {
            if name.ends_with(['/', '\\']) {
                folders.push(name);
                continue;
            }
            items.extend(self.item(&name, |unpacker| {
                let entry = archive.by_index(index).map_err(zip_error)?;
                let stated = entry.size();
                if !entry.is_symlink() {
                    return unpacker.store(entry, Some(stated));
                }
                let mut target = Vec::new();
                entry
                    .take(MAX_LINK_BYTES)
                    .read_to_end(&mut target)
                    .map_err(UnpackError::damaged)?;
                unpacker.link(&target)
            })?);
        }
        self.with_empty_folders(items, folders)
    }

    /// The zip format prescribes code page 437 for names that are not UTF-8, but Windows writes the
    /// machine's own code page. Those of East Asia read as symbols in 437, and not as letters.
    fn zip_names(&mut self, archive: &Zip) -> Result<Vec<String>, UnpackError> {
        let (mut names, mut legacy) = (Vec::new(), Vec::new());
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(zip_error)?;
            let raw = entry.name_raw();
            // macOS writes UTF-8 without saying so.
            names.push(str::from_utf8(raw).map(str::to_owned).unwrap_or_else(|_| {
                legacy.push((index, raw.to_vec()));
                entry
                    .name()
                    .map_or_else(|_| decode(raw).into(), String::from)
            }));
        }
        let is_letters = |name: &str| name.chars().all(|c| c.is_ascii() || c.is_alphabetic());
        if !legacy.iter().all(|&(index, _)| is_letters(&names[index])) {
            // A guess from all the names is better than one from each.
            let all: Vec<u8> = legacy
                .iter()
                .flat_map(|(_, raw)| raw.iter().chain(b"\n"))
                .copied()
                .collect();
            let (_, encoding) = decode_with_encoding(&all);
            for (index, raw) in &legacy {
                names[*index] = encoding.decode_without_bom_handling(raw).0.into_owned();
            }
        }
        if let Some(&(index, _)) = legacy.first() {
            self.guessed_name
                .get_or_insert_with(|| names[index].clone());
        }
        Ok(names)
    }

    /// A tar is read twice, since a virtual environment's marker may come after its files.
    fn tar<R: Read>(
        &mut self,
        open: impl Fn() -> Result<R, UnpackError>,
    ) -> Result<Vec<Item>, UnpackError> {
        let budget = self.budget;
        for_each_in_tar(open()?, budget, |entry| {
            let name = self.decode_path(&entry.path_bytes());
            self.note_venv(&name);
            Ok(())
        })?;
        let (mut items, mut folders) = (Vec::new(), Vec::new());
        for_each_in_tar(open()?, budget, |entry| {
            let (kind, stated) = (entry.header().entry_type(), entry.size());
            let name = self.decode_path(&entry.path_bytes());
            let target = entry.link_name_bytes().unwrap_or_default().into_owned();
            if kind.is_file() || kind.is_gnu_sparse() || kind.is_contiguous() {
                items.extend(self.item(&name, |unpacker| unpacker.store(entry, Some(stated)))?);
            } else if kind.is_symlink() {
                items.extend(self.item(&name, |unpacker| unpacker.link(&target))?);
            } else if kind.is_hard_link() {
                let to_top = "../".repeat(normal_path(&name).matches('/').count());
                let target = [to_top.as_bytes(), &target].concat();
                items.extend(self.item(&name, |unpacker| unpacker.link(&target))?);
            } else if kind.is_dir() && folders.len() < MAX_NOTED && name.len() <= MAX_NOTED_BYTES {
                folders.push(name);
            }
            Ok(())
        })?;
        self.with_empty_folders(items, folders)
    }

    /// Name by name, so that a folder reads the same in every path.
    fn decode_path(&mut self, bytes: &[u8]) -> String {
        let names: Vec<_> = bytes.split(|&byte| byte == b'/').map(decode).collect();
        let path = names.join("/");
        if str::from_utf8(bytes).is_err() {
            self.guessed_name.get_or_insert_with(|| path.clone());
        }
        path
    }

    fn note_venv(&mut self, written: &str) {
        if written.ends_with(VENV_MARKER)
            && written.len() <= MAX_NOTED_BYTES
            && self.venvs.len() < MAX_NOTED
        {
            let path = normal_path(written);
            self.venvs
                .extend(path.strip_suffix(VENV_MARKER).map(str::to_owned));
        }
    }

    fn is_in_venv(&self, path: &str) -> bool {
        let mut starts = path.match_indices('/').map(|(at, _)| at + 1).chain([0]);
        !self.venvs.is_empty()
            && starts.any(|at| self.venvs.contains(&path[..at]) && is_part_of_venv(&path[at..]))
    }

    /// Reads the content only of a file that is wanted.
    fn item(
        &mut self,
        written: &str,
        read: impl FnOnce(&mut Self) -> Result<Content, UnpackError>,
    ) -> Result<Option<Item>, UnpackError> {
        let path = normal_path(written);
        let content = match (FileKind::of(&path), path_problem(&path)) {
            (FileKind::Litter, _) => return Ok(None),
            (_, Some(problem)) => {
                self.budget.add_file(0)?;
                let path = path.chars().take(200).collect();
                return Ok(Some(Item {
                    path,
                    content: Content::Unusable(problem),
                }));
            }
            _ if self.is_in_venv(&path) => return Ok(None),
            (FileKind::Unwanted, None) => self.budget.add_file(0).map(|()| Content::Unwanted)?,
            (_, None) => read(self)?,
        };
        Ok(Some(Item { path, content }))
    }

    /// An empty folder may be a student's, who must not go unnoticed.
    fn with_empty_folders(
        &mut self,
        mut items: Vec<Item>,
        folders: Vec<String>,
    ) -> Result<Vec<Item>, UnpackError> {
        let mut paths: BTreeSet<String> = items.iter().map(|item| item.path.clone()).collect();
        let folders: BTreeSet<String> =
            folders.iter().map(|name| normal_path(name) + "/").collect();
        for folder in folders.into_iter().take(MAX_NOTED).rev() {
            let path = format!("{folder}an empty folder");
            let is_used = paths
                .range(folder.clone()..)
                .next()
                .is_some_and(|next| next.starts_with(&folder));
            if !is_used && !self.venvs.contains(&folder) && path_problem(&path).is_none() {
                items.extend(self.item(&path, |_| Ok(Content::Placeholder))?);
                paths.insert(path);
            }
        }
        Ok(items)
    }

    fn link(&mut self, target: &[u8]) -> Result<Content, UnpackError> {
        self.budget.add_file(0)?;
        let target = &target[..target.len().min(MAX_LINK_BYTES as usize)];
        Ok(Content::Link(decode(target).into_owned()))
    }

    /// A `stated` size is counted first, so that a huge file is refused unread, and is then
    /// enforced.
    fn store(&mut self, stream: impl Read, stated: Option<u64>) -> Result<Content, UnpackError> {
        stated.map(|size| self.budget.add_file(size)).transpose()?;
        let max = stated.unwrap_or(self.budget.bytes_left());
        let file = self.spool.append(stream.take(max + 1))?;
        match stated {
            Some(stated) if stated != file.size => {
                return Err(UnpackError::damaged(
                    "a file in it is not of the size that it states",
                ));
            }
            Some(_) => {}
            None => self.budget.add_file(file.size)?,
        }
        Ok(Content::File(file))
    }
}

/// Even the files that are skipped must be read through, so the whole stream has a limit too.
fn for_each_in_tar(
    mut stream: impl Read,
    budget: Budget,
    mut visit: impl FnMut(&mut tar::Entry<Limited>) -> Result<(), UnpackError>,
) -> Result<(), UnpackError> {
    let left_in_all = Cell::new(2 * budget.bytes_left() + MAX_TAR_HEADER);
    let left_in_entry = Cell::new(MAX_TAR_HEADER);
    let mut whole = Limited(&mut stream, &left_in_all);
    let mut archive = tar::Archive::new(Limited(&mut whole, &left_in_entry));
    let refuse = |error: io::Error| match left_in_all.get() {
        0 => budget.too_many_bytes(),
        _ => UnpackError::damaged(error),
    };
    for entry in archive.entries().map_err(refuse)? {
        let mut entry = entry.map_err(refuse)?;
        if entry.size() > left_in_all.get() {
            return Err(budget.too_many_bytes());
        }
        left_in_entry.set(u64::MAX);
        visit(&mut entry)?;
        io::copy(&mut entry, &mut io::sink()).map_err(refuse)?;
        left_in_entry.set(MAX_TAR_HEADER);
    }
    Ok(())
}

fn is_venv_entry(entry: &DirEntry) -> bool {
    let mut folders = entry.path().ancestors().skip(1).take(entry.depth().min(2));
    let is_part = |folder: &Path| {
        let inside = entry.path().strip_prefix(folder).unwrap_or(folder);
        is_part_of_venv(&inside.to_string_lossy()) && folder.join(VENV_MARKER).is_file()
    };
    folders.any(is_part)
}

fn on_disk(path: &Path) -> io::Result<Content> {
    let found = path.symlink_metadata()?;
    if found.is_symlink() {
        Ok(Content::Link(
            fs::read_link(path)?.to_string_lossy().into_owned(),
        ))
    } else if found.is_file() {
        Stored::on_disk(path.to_owned()).map(Content::File)
    } else {
        Ok(Content::Unusable("is not an ordinary file".to_owned()))
    }
}

fn first_block(stream: impl Read) -> Result<Vec<u8>, UnpackError> {
    let mut block = Vec::new();
    stream
        .take(512)
        .read_to_end(&mut block)
        .map_err(UnpackError::damaged)?;
    Ok(block)
}

fn is_tar(first_block: &[u8]) -> bool {
    first_block.get(257..262) == Some(b"ustar")
}

fn unreadable(error: io::Error) -> UnpackError {
    UnpackError::Unusable(format!("cannot be read: {error}"))
}

fn zip_error(error: ZipError) -> UnpackError {
    match error {
        ZipError::UnsupportedArchive(_)
        | ZipError::CompressionMethodNotSupported(_)
        | ZipError::InvalidPassword => UnpackError::Unusable(
            "has a password or an unusual compression; unpack it yourself, and import that".into(),
        ),
        error => UnpackError::damaged(error),
    }
}

/// A stream that fails once it has given as many bytes as the cell held.
struct Limited<'a>(&'a mut dyn Read, &'a Cell<u64>);

impl Read for Limited<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Limited(stream, left) = self;
        if left.get() == 0 {
            return Err(io::Error::other("a header in it is too large"));
        }
        let length = stream.take(left.get()).read(buffer)?;
        left.set(left.get() - length as u64);
        Ok(length)
    }
}
