//! A student's files: listed, hashed and copied, with no link ever followed out of them.

mod fingerprint;
mod provided;
mod store;

use std::collections::HashSet;
use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use referee_text::units::size;
use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use referee_tournaments::roster::Source;

pub(crate) use provided::Provided;
pub(crate) use store::Store;

/// The folder in a prepared copy for what the referee adds, such as a compiled program.
pub(crate) const OUR_FOLDER: &str = ".referee";

/// What tools leave behind. A change to these is no resubmission.
const IGNORED: [&str; 5] = [OUR_FOLDER, ".git", "__pycache__", ".DS_Store", "__MACOSX"];

const ENVIRONMENT_MARKER: &str = "pyvenv.cfg";
/// The only file of a submission that is too large to keep. It says why.
const REFUSAL: &str = ".referee/refused";

/// What a folder may hold.
struct Capacity {
    bytes: u64,
    files: usize,
    depth: usize,
}

const SUBMITTED: Capacity = Capacity {
    bytes: 512 << 20,
    files: 20_000,
    depth: 40,
};
/// Room for the largest submission and all that a build may add to it.
const BUILT: Capacity = Capacity {
    bytes: 1 << 30,
    files: 100_000,
    depth: 60,
};
const SMALL_BYTES: u64 = 32 << 20;
const SMALL_FILES: usize = 2000;
/// Leaves room, within the system's 4,096, for the folders that a submission is copied into.
const MAX_PATH_BYTES: usize = 3000;

#[derive(Debug, thiserror::Error)]
enum ListError {
    /// Words that follow "it".
    #[error("it {0}")]
    TooLarge(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<ListError> for io::Error {
    fn from(error: ListError) -> io::Error {
        match error {
            ListError::Io(error) => error,
            too_large => io::Error::new(io::ErrorKind::InvalidData, too_large),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Submission {
    /// In order of path, so that a folder comes before what is in it.
    items: Vec<Item>,
    bytes: u64,
    /// Only the staff's may be followed.
    follows_links: bool,
}

#[derive(Clone, Debug)]
struct Item {
    /// Within the submission.
    path: PathBuf,
    source: PathBuf,
    kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Folder,
    File,
    Link,
    /// A file that exists only once it has been copied.
    Text(String),
}

fn is_wanted(path: &Path, left_out: &[PathBuf]) -> bool {
    !IGNORED.iter().any(|name| path.ends_with(name)) && !left_out.iter().any(|out| out == path)
}

/// walkdir's own message leaves the cause out.
fn with_cause(error: walkdir::Error) -> io::Error {
    match (error.path(), error.io_error()) {
        (Some(path), Some(cause)) => {
            io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
        }
        _ => error.into(),
    }
}

/// Copies all that is in a folder of the referee's own into an empty one.
pub(crate) fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    Submission::in_folder(from)?.copy_to(to)
}

impl Submission {
    /// The files that a roster in `roster_folder` names, without anything at the paths in
    /// `left_out`.
    ///
    /// One that is too large is its student's fault, and must not stop the class. So it is replaced
    /// by a [`refusal`](Submission::refusal), which is hashed and kept like any other submission.
    pub(crate) fn named_by(
        source: &Source,
        roster_folder: &Path,
        left_out: &[PathBuf],
    ) -> io::Result<Submission> {
        let list = |is_wanted: &dyn Fn(&Path) -> bool| {
            Submission::default().list(source, roster_folder, is_wanted)
        };
        let listed = match list(&|path| is_wanted(path, left_out)) {
            // Where a virtual environment fits it stays, since it has always been part of the hash.
            Err(ListError::TooLarge(_)) => {
                list(&|path| is_wanted(path, left_out) && !path.join(ENVIRONMENT_MARKER).is_file())
            }
            listed => listed,
        };
        match listed {
            Err(too_large @ ListError::TooLarge(_)) => {
                let why = format!(
                    "{too_large}; remove what the program does not need, or share it through `[grant]`"
                );
                let item = Item {
                    path: REFUSAL.into(),
                    source: PathBuf::new(),
                    kind: Kind::Text(why),
                };
                Ok(Submission {
                    items: vec![item],
                    ..Submission::default()
                })
            }
            listed => Ok(listed?),
        }
    }

    fn list(
        mut self,
        source: &Source,
        roster_folder: &Path,
        is_wanted: &dyn Fn(&Path) -> bool,
    ) -> Result<Submission, ListError> {
        let mut add = |named: &Path, place: &Path| {
            self.add(
                &roster_folder.join(named).canonicalize()?,
                place,
                is_wanted,
                Some(&SUBMITTED),
            )
        };
        match source {
            Source::Path(path) if roster_folder.join(path).is_dir() => add(path, Path::new(""))?,
            Source::Path(path) => add(path, Path::new(path.file_name().unwrap_or_default()))?,
            Source::Named(paths) => paths.iter().try_for_each(|path| add(path, path))?,
            Source::Builtin(_) | Source::Nowhere => {}
        }
        self.items.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(self)
    }

    /// Everything in a folder of the referee's own, whose size was checked when it was filled.
    pub(crate) fn in_folder(folder: &Path) -> io::Result<Submission> {
        let mut submission = Submission::default();
        submission.add(folder, Path::new(""), &|_| true, None)?;
        Ok(submission)
    }

    /// Everything in a folder that a student's build has written to.
    pub(crate) fn built_in(folder: &Path) -> io::Result<Submission> {
        let mut submission = Submission::default();
        submission.add(folder, Path::new(""), &|_| true, Some(&BUILT))?;
        Ok(submission)
    }

    fn add(
        &mut self,
        root: &Path,
        place: &Path,
        is_wanted: &dyn Fn(&Path) -> bool,
        capacity: Option<&Capacity>,
    ) -> Result<(), ListError> {
        let walk = walkdir::WalkDir::new(root).follow_links(self.follows_links);
        let walk = walk.sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || is_wanted(entry.path())) {
            let entry = entry.map_err(with_cause)?;
            let kind = match entry.file_type() {
                kind if kind.is_dir() => Kind::Folder,
                kind if kind.is_file() => Kind::File,
                kind if kind.is_symlink() => Kind::Link,
                // Reading a pipe or a device could hang.
                _ => continue,
            };
            let path: PathBuf = place
                .iter()
                .chain(entry.path().strip_prefix(root).unwrap_or(root))
                .collect();
            if let Some(capacity) = capacity {
                if kind == Kind::File {
                    self.bytes = self
                        .bytes
                        .saturating_add(entry.metadata().map_err(with_cause)?.len());
                }
                self.check_room(capacity, &path, entry.depth())?;
            }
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

    fn check_room(&self, capacity: &Capacity, path: &Path, depth: usize) -> Result<(), ListError> {
        Err(ListError::TooLarge(if self.bytes > capacity.bytes {
            format!("holds more than {}", size(capacity.bytes))
        } else if self.items.len() >= capacity.files {
            format!("holds more than {} files", capacity.files)
        } else if depth > capacity.depth {
            format!("nests folders more than {} deep", capacity.depth)
        } else if path.as_os_str().len() > MAX_PATH_BYTES {
            format!("has a path longer than {MAX_PATH_BYTES} bytes")
        } else {
            return Ok(());
        }))
    }

    /// Why it was too large to keep, if it was.
    pub(crate) fn refusal(&self) -> Option<String> {
        match self.items.first()?.kind {
            Kind::Text(ref why) => Some(why.clone()),
            _ => String::from_utf8(self.read(Path::new(REFUSAL), 1000).ok()?).ok(),
        }
    }

    /// The folders of Python's virtual environments, whatever their names.
    pub(crate) fn virtual_environments(&self) -> impl Iterator<Item = &Path> {
        let markers = self
            .files()
            .filter(|path| path.ends_with(ENVIRONMENT_MARKER));
        markers
            .filter_map(Path::parent)
            .filter(|folder| folder.file_name().is_some())
    }

    /// Whether it has folders of its own, and takes under a tenth of a second to copy.
    pub(crate) fn is_small_with_folders(&self) -> bool {
        let is_own_folder =
            |item: &Item| item.kind == Kind::Folder && !item.path.starts_with(OUR_FOLDER);
        self.bytes <= SMALL_BYTES
            && self.items.len() <= SMALL_FILES
            && self.items.iter().any(is_own_folder)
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
        let sources: HashSet<&Path> = self
            .items
            .iter()
            .map(|item| item.source.as_path())
            .collect();
        let stays = move |target: PathBuf| {
            referee_sandbox::is_system_path(&target) || sources.contains(&*target)
        };
        // An environment always links to the Python that made it.
        let environments: HashSet<&Path> = self.virtual_environments().collect();
        let is_own = move |link: &&Item| {
            !link
                .path
                .ancestors()
                .any(|folder| environments.contains(folder))
        };
        let links = self
            .items
            .iter()
            .filter(|item| item.kind == Kind::Link)
            .filter(is_own);
        links
            .filter(move |link| !link.source.canonicalize().is_ok_and(&stays))
            .map(|link| link.path.as_path())
    }

    /// The first `max_bytes` of one of its plain files.
    pub(crate) fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        let found = self
            .items
            .binary_search_by(|item| item.path.as_path().cmp(path))
            .map(|index| &self.items[index]);
        let item = found
            .ok()
            .filter(|item| item.kind == Kind::File)
            .ok_or(io::ErrorKind::NotFound)?;
        files::read_at_most(&item.source, max_bytes)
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
                Kind::Text(text) => blake3::hash(text.as_bytes()).as_bytes().to_vec(),
                Kind::Folder => continue,
            };
            parts.extend([path.as_os_str().as_encoded_bytes().to_vec(), contents]);
        }
        Ok(Digest::of(parts))
    }

    /// Copies it into an empty folder. Every file gets the run bit, which downloads and archives
    /// lose.
    pub(crate) fn copy_to(&self, folder: &Path) -> io::Result<()> {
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
                Kind::Text(text) => fs::write(target, text)?,
                Kind::Link => symlink(fs::read_link(source)?, target)?,
                Kind::File => {
                    let mut copy = OpenOptions::new()
                        .write(true)
                        .create_new(true)
                        .mode(0o755)
                        .open(target)?;
                    let mut original = File::open(source)?;
                    io::copy(&mut original, &mut copy)?;
                    // A `run.sh` that calls `make` must find the build up to date.
                    copy.set_modified(original.metadata()?.modified()?)?;
                }
            }
        }
        Ok(())
    }
}
