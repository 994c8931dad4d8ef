//! A student's files: listed, hashed and copied, with no link ever followed out of them.

mod store;

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use referee_text::units::size;
use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use referee_tournaments::roster::Source;

pub(crate) use store::Store;

/// The folder in a prepared copy for what the referee adds, such as a compiled program.
pub(crate) const OUR_FOLDER: &str = ".referee";

/// What tools leave behind. A change to these is no resubmission.
const LITTER: [&str; 5] = [OUR_FOLDER, ".git", "__pycache__", ".DS_Store", "__MACOSX"];

const MAX_BYTES: u64 = 512 << 20;
const MAX_FILES: usize = 20_000;
const MAX_DEPTH: usize = 40;

#[derive(Clone, Debug, Default)]
pub(crate) struct Submission {
    /// In order of path, so that a folder comes before what is in it.
    items: Vec<Item>,
    bytes: u64,
}

#[derive(Clone, Debug)]
struct Item {
    /// Within the submission.
    path: PathBuf,
    source: PathBuf,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Folder,
    File,
    Link,
}

/// Copies all that is in a folder of the referee's own into an empty one.
pub(crate) fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    Submission::in_folder(from)?.copy_to(to)
}

impl Submission {
    /// The files that a roster in `roster_folder` names, without anything at the paths in `left_out`.
    pub(crate) fn named_by(
        source: &Source,
        roster_folder: &Path,
        left_out: &[PathBuf],
    ) -> io::Result<Submission> {
        let mut submission = Submission::default();
        let is_wanted = |path: &Path| {
            !LITTER.iter().any(|name| path.ends_with(name))
                && !left_out.iter().any(|out| out == path)
        };
        let mut add = |named: &Path, place: &Path| {
            submission.add(
                &roster_folder.join(named).canonicalize()?,
                place,
                &is_wanted,
            )
        };
        match source {
            Source::Path(path) if roster_folder.join(path).is_dir() => add(path, Path::new(""))?,
            Source::Path(path) => add(path, Path::new(path.file_name().unwrap_or_default()))?,
            Source::Named(paths) => paths.iter().try_for_each(|path| add(path, path))?,
            Source::Builtin(_) | Source::Nowhere => {}
        }
        submission.items.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(submission)
    }

    /// Everything in a folder of the referee's own.
    pub(crate) fn in_folder(folder: &Path) -> io::Result<Submission> {
        let mut submission = Submission::default();
        submission.add(folder, Path::new(""), &|_| true)?;
        Ok(submission)
    }

    fn add(
        &mut self,
        root: &Path,
        place: &Path,
        is_wanted: &dyn Fn(&Path) -> bool,
    ) -> io::Result<()> {
        let walk = walkdir::WalkDir::new(root).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || is_wanted(entry.path())) {
            let entry = entry?;
            let kind = match entry.file_type() {
                kind if kind.is_dir() => Kind::Folder,
                kind if kind.is_file() => Kind::File,
                kind if kind.is_symlink() => Kind::Link,
                // Reading a pipe or a device could hang.
                _ => continue,
            };
            self.bytes = self.bytes.saturating_add(if kind == Kind::File {
                entry.metadata()?.len()
            } else {
                0
            });
            self.check_limits(entry.depth())?;
            let path: PathBuf = place
                .iter()
                .chain(entry.path().strip_prefix(root).unwrap_or(root))
                .collect();
            if path.file_name().is_some() {
                self.items.push(Item {
                    path,
                    source: entry.into_path(),
                    kind,
                });
            }
        }
        Ok(())
    }

    fn check_limits(&self, depth: usize) -> io::Result<()> {
        let excess = if self.bytes > MAX_BYTES {
            format!("holds more than {}", size(MAX_BYTES))
        } else if self.items.len() >= MAX_FILES {
            format!("holds more than {MAX_FILES} files")
        } else if depth > MAX_DEPTH {
            format!("nests folders more than {MAX_DEPTH} deep")
        } else {
            return Ok(());
        };
        let hint = "remove what the program does not need, or share it through `[grant]`";
        Err(io::Error::new(
            io::ErrorKind::InvalidData,
            format!("it {excess}; {hint}"),
        ))
    }

    /// The paths of its plain files.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.items
            .iter()
            .filter(|item| item.kind == Kind::File)
            .map(|item| item.path.as_path())
    }

    /// The links that will lead nowhere in a private copy.
    pub(crate) fn links_that_leave(&self) -> impl Iterator<Item = &Path> {
        let stays = |target: PathBuf| {
            referee_sandbox::is_system_path(&target)
                || self.items.iter().any(|item| item.source == target)
        };
        let links = self.items.iter().filter(|item| item.kind == Kind::Link);
        links
            .filter(move |link| !link.source.canonicalize().is_ok_and(stays))
            .map(|link| link.path.as_path())
    }

    /// The first `most` bytes of one of its plain files.
    pub(crate) fn read(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let found = self
            .items
            .binary_search_by(|item| item.path.as_path().cmp(path))
            .map(|index| &self.items[index]);
        let item = found
            .ok()
            .filter(|item| item.kind == Kind::File)
            .ok_or(io::ErrorKind::NotFound)?;
        files::read_at_most(&item.source, most)
    }

    /// The hash of its files' names and contents. Times, owners and modes don't count.
    pub(crate) fn digest(&self) -> io::Result<Digest> {
        let mut parts = Vec::new();
        for Item { path, source, kind } in &self.items {
            let contents = match kind {
                Kind::File => blake3::Hasher::new()
                    .update_reader(File::open(source)?)?
                    .finalize()
                    .as_bytes()
                    .to_vec(),
                Kind::Link => [
                    b"link to ",
                    fs::read_link(source)?.as_os_str().as_encoded_bytes(),
                ]
                .concat(),
                Kind::Folder => continue,
            };
            parts.extend([path.as_os_str().as_encoded_bytes().to_vec(), contents]);
        }
        Ok(Digest::of(parts))
    }

    /// Copies it into an empty folder. Every file gets the run bit, which downloads and archives lose.
    pub(crate) fn copy_to(&self, folder: &Path) -> io::Result<()> {
        self.copy_or_link_to(folder, None)
    }

    /// The same, but the file at `linked` is given a hard link instead, where the file system can.
    pub(crate) fn copy_or_link_to(&self, folder: &Path, linked: Option<&Path>) -> io::Result<()> {
        let mut made = Path::new("");
        for Item { path, source, kind } in &self.items {
            // A file that `command` names may lie in a folder that is not itself among the items.
            if let Some(parent) = path.parent().filter(|&parent| !made.starts_with(parent)) {
                fs::create_dir_all(folder.join(parent))?;
                made = parent;
            }
            let target = folder.join(path);
            match kind {
                Kind::Folder => fs::create_dir(target)?,
                Kind::Link => symlink(fs::read_link(source)?, target)?,
                Kind::File if linked == Some(path) && fs::hard_link(source, &target).is_ok() => {}
                Kind::File => {
                    let mut copy = OpenOptions::new()
                        .write(true)
                        .create_new(true)
                        .mode(0o755)
                        .open(target)?;
                    io::copy(&mut File::open(source)?, &mut copy)?;
                }
            }
        }
        Ok(())
    }
}
