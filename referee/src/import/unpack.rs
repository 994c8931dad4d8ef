//! Reading archives and folders into items, within a budget.
//!
//! An archive's files are stored under numbers in a scratch folder, and its links are only noted. So no path or link
//! that it holds ever reaches the file system from here.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use referee_text::decode::decode;
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;
use zip::result::ZipError;

use super::budget::{Budget, Refusal};
use super::file_kind::{FileKind, is_litter};
use super::item::{Content, Item, Stored, fault_of, plain_path};
use crate::error::{CliError, Context};

/// The `tar` crate reads a long name into memory, however long it is.
const LARGEST_TAR_HEADER: u64 = 1 << 20;
const LONGEST_LINK: u64 = 4096;

/// The items that it gives are good for as long as it lives.
pub(super) struct Unpacker {
    scratch: TempDir,
    budget: Budget,
    stored: u32,
}

impl Unpacker {
    pub(super) fn new(budget: Budget) -> Result<Unpacker, CliError> {
        let scratch = TempDir::with_prefix("referee-import-").context("make a temporary folder")?;
        Ok(Unpacker {
            scratch,
            budget,
            stored: 0,
        })
    }

    pub(super) fn bytes_unpacked(&self) -> u64 {
        self.budget.bytes_spent()
    }

    /// Lists a folder, but for the folder `except` in it. It copies nothing and follows no link.
    pub(super) fn folder(
        &mut self,
        folder: &Path,
        except: Option<&Path>,
    ) -> Result<Vec<Item>, Refusal> {
        let walk = WalkDir::new(folder)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        let mut items = Vec::new();
        for entry in walk.filter_entry(|it| {
            Some(it.path()) != except && !is_litter(&it.file_name().to_string_lossy())
        }) {
            let (at, content) = match entry {
                Ok(entry) if entry.depth() == 1 && is_empty_folder(&entry) => {
                    (entry.path().join("an empty folder"), Ok(Content::Unwanted))
                }
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => (entry.path().to_owned(), on_disk(entry.path())),
                Err(error) => (error.path().unwrap_or(folder).to_owned(), Err(error.into())),
            };
            let name = at
                .strip_prefix(folder)
                .unwrap_or(&at)
                .as_os_str()
                .as_encoded_bytes();
            items.extend(self.item(&decode(name), |unpacker| {
                let content = content
                    .unwrap_or_else(|error| Content::Unusable(format!("cannot be read: {error}")));
                unpacker
                    .budget
                    .spend(if let Content::File(file) = &content {
                        file.size
                    } else {
                        0
                    })?;
                Ok(content)
            })?);
        }
        Ok(items)
    }

    /// Opens a zip, a tar, or a gzipped tar or file, whatever it is called.
    pub(super) fn archive(&mut self, archive: &Path, name: &str) -> Result<Vec<Item>, Refusal> {
        let mut file = File::open(archive)
            .map_err(|error| Refusal::Unusable(format!("cannot be read: {error}")))?;
        let start = first_block(&mut file)?;
        file.rewind().map_err(damaged)?;
        match start.as_slice() {
            _ if is_tar(&start) => self.tar(file),
            [b'P', b'K', ..] => self.zip(file),
            [0x1f, 0x8b, ..] => self.gzip(file, name),
            _ => Err(Refusal::Unusable(
                "is not a zip or a tar; unpack it yourself, and import the folder".into(),
            )),
        }
    }

    fn zip(&mut self, file: File) -> Result<Vec<Item>, Refusal> {
        let mut archive = ZipArchive::new(BufReader::new(file)).map_err(zip_refusal)?;
        let mut items = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(zip_refusal)?;
            // macOS writes UTF-8 without saying so.
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.to_owned(),
                Err(_) => entry
                    .name()
                    .map_or_else(|_| decode(entry.name_raw()).into(), String::from),
            };
            if name.ends_with(['/', '\\']) {
                continue;
            }
            items.extend(self.item(&name, |unpacker| {
                let mut entry = archive.by_index(index).map_err(zip_refusal)?;
                let stated = entry.size();
                if !entry.is_symlink() {
                    return unpacker.store(entry, Some(stated));
                }
                let mut target = Vec::new();
                (&mut entry)
                    .take(LONGEST_LINK)
                    .read_to_end(&mut target)
                    .map_err(damaged)?;
                unpacker.link(&target)
            })?);
        }
        Ok(items)
    }

    fn gzip(&mut self, file: File, name: &str) -> Result<Vec<Item>, Refusal> {
        let mut stream = MultiGzDecoder::new(file);
        let start = first_block(&mut stream)?;
        let stream = start.as_slice().chain(stream);
        if is_tar(&start) {
            return self.tar(stream);
        }
        let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        Ok(self
            .item(name, |unpacker| unpacker.store(stream, None))?
            .into_iter()
            .collect())
    }

    fn tar(&mut self, stream: impl Read) -> Result<Vec<Item>, Refusal> {
        // Even the files that are skipped must be read through, so the whole stream is metered too.
        let (in_all, in_entry) = (
            Cell::new(2 * self.budget.bytes_left() + LARGEST_TAR_HEADER),
            Cell::new(LARGEST_TAR_HEADER),
        );
        let mut archive = tar::Archive::new(Metered(Metered(stream, &in_all), &in_entry));
        let budget = self.budget;
        let refusal = |error: io::Error| {
            if in_all.get() == 0 {
                budget.overspent()
            } else {
                damaged(error)
            }
        };
        let mut items = Vec::new();
        for entry in archive.entries().map_err(refusal)? {
            let mut entry = entry.map_err(refusal)?;
            let (kind, stated) = (entry.header().entry_type(), entry.size());
            if stated > in_all.get() {
                return Err(budget.overspent());
            }
            in_entry.set(u64::MAX);
            let name = decode(&entry.path_bytes()).into_owned();
            let target = entry.link_name_bytes().unwrap_or_default().into_owned();
            let to_top = "../".repeat(plain_path(&name).matches('/').count());
            items.extend(
                if kind.is_file() || kind.is_gnu_sparse() || kind.is_contiguous() {
                    self.item(&name, |unpacker| unpacker.store(&mut entry, Some(stated)))?
                } else if kind.is_symlink() {
                    self.item(&name, |unpacker| unpacker.link(&target))?
                } else if kind.is_hard_link() {
                    self.item(&name, |unpacker| {
                        unpacker.link(&[to_top.as_bytes(), &target].concat())
                    })?
                } else {
                    None
                },
            );
            if !kind.is_gnu_sparse() {
                io::copy(&mut entry, &mut io::sink()).map_err(refusal)?;
            }
            in_entry.set(LARGEST_TAR_HEADER);
        }
        Ok(items)
    }

    /// Reads the content only of a file that is wanted.
    fn item(
        &mut self,
        written: &str,
        read: impl FnOnce(&mut Self) -> Result<Content, Refusal>,
    ) -> Result<Option<Item>, Refusal> {
        let path = plain_path(written);
        let content = match (FileKind::of(&path), fault_of(&path)) {
            (FileKind::Litter, _) => return Ok(None),
            (_, Some(fault)) => {
                self.budget.spend(0)?;
                let path = path.chars().take(200).collect();
                return Ok(Some(Item {
                    path,
                    content: Content::Unusable(fault),
                }));
            }
            (FileKind::Unwanted, None) => self.budget.spend(0).map(|()| Content::Unwanted)?,
            (_, None) => read(self)?,
        };
        Ok(Some(Item { path, content }))
    }

    fn link(&mut self, target: &[u8]) -> Result<Content, Refusal> {
        self.budget.spend(0)?;
        Ok(Content::Link(
            decode(&target[..target.len().min(LONGEST_LINK as usize)]).into_owned(),
        ))
    }

    /// A `stated` size is paid for first, so that a bomb is refused at once, and the file is then held to it.
    fn store(&mut self, stream: impl Read, stated: Option<u64>) -> Result<Content, Refusal> {
        stated.map(|size| self.budget.spend(size)).transpose()?;
        let most = stated.unwrap_or(self.budget.bytes_left());
        self.stored += 1;
        let at = self.scratch.path().join(self.stored.to_string());
        let size = copy(stream.take(most + 1), &at)?;
        match stated {
            Some(stated) if stated != size => {
                return Err(damaged("a file in it is not of the size that it states"));
            }
            Some(_) => {}
            None => self.budget.spend(size)?,
        }
        Ok(Content::File(Stored { at, size }))
    }
}

/// Unlike `io::copy`, it tells the archive's faults from the machine's.
fn copy(mut stream: impl Read, to: &Path) -> Result<u64, Refusal> {
    let writing = "unpack into the temporary folder (TMPDIR)";
    let mut file = File::create_new(to).context(writing)?;
    let (mut buffer, mut size) = ([0; 1 << 16], 0);
    loop {
        match stream.read(&mut buffer).map_err(damaged)? {
            0 => return Ok(size),
            length => {
                file.write_all(&buffer[..length]).context(writing)?;
                size += length as u64;
            }
        }
    }
}

/// It is listed all the same, so that its student is not passed over in silence.
fn is_empty_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_dir()
        && fs::read_dir(entry.path()).is_ok_and(|mut inside| inside.next().is_none())
}

fn on_disk(path: &Path) -> io::Result<Content> {
    let found = path.symlink_metadata()?;
    if found.is_symlink() {
        Ok(Content::Link(
            fs::read_link(path)?.to_string_lossy().into_owned(),
        ))
    } else if found.is_file() {
        File::open(path).map(|_| {
            Content::File(Stored {
                at: path.to_owned(),
                size: found.len(),
            })
        })
    } else {
        Ok(Content::Unusable("is not an ordinary file".to_owned()))
    }
}

fn first_block(stream: &mut impl Read) -> Result<Vec<u8>, Refusal> {
    let mut block = Vec::new();
    stream.take(512).read_to_end(&mut block).map_err(damaged)?;
    Ok(block)
}

fn is_tar(first_block: &[u8]) -> bool {
    first_block.get(257..262) == Some(b"ustar")
}

fn damaged(error: impl Display) -> Refusal {
    let error: String = error.to_string().chars().take(200).collect();
    Refusal::Unusable(format!("is damaged or cut short ({error}); get it again"))
}

fn zip_refusal(error: ZipError) -> Refusal {
    match error {
        ZipError::UnsupportedArchive(_)
        | ZipError::CompressionMethodNotSupported(_)
        | ZipError::InvalidPassword => Refusal::Unusable(
            "has a password or an unusual compression; unpack it yourself, and import that".into(),
        ),
        error => damaged(error),
    }
}

/// A stream that fails once it has given as many bytes as the cell held.
struct Metered<'a, R>(R, &'a Cell<u64>);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Metered(stream, left) = self;
        if left.get() == 0 {
            return Err(io::Error::other("a header in it is too large"));
        }
        let length = stream.take(left.get()).read(buffer)?;
        left.set(left.get() - length as u64);
        Ok(length)
    }
}
