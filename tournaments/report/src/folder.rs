//! Writing a report to disk, so that a crash leaves the old one or the new one.

use std::collections::{HashMap, HashSet};
use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Component, Path, PathBuf};

use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use referee_tournaments::grades::Grades;
use referee_tournaments::journal::History;
use referee_tournaments::schedule::Tournament;
use walkdir::WalkDir;

use crate::{FOLDER, KEY_FILE, Reader, Report, ReportError, unwritable};

const PAGE: &str = "index.html";
/// Followed by a number, which rises each time that the report is written.
const DATA: &str = "data-";
/// In characters, each of up to four bytes.
const MAX_FILE_STEM: usize = 50;

impl Report<'_> {
    /// Writes the report into `folder`, and gives the page's path.
    ///
    /// The data goes into a new folder, and the page that names it then replaces the old page in
    /// one step.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, ReportError> {
        if self.reader() != Reader::Instructor {
            self.check_folder(folder, self.reader())?;
        }
        fs::create_dir_all(folder).map_err(unwritable(folder))?;
        let _lock = lock(folder);
        let old: Vec<(u32, PathBuf)> = entries(folder)
            .filter_map(|path| Some((data_number(&path)?, path)))
            .collect();
        let name = format!(
            "{DATA}{}",
            old.iter()
                .map(|&(number, _)| u64::from(number))
                .max()
                .unwrap_or(0)
                + 1
        );
        let (data, page) = (folder.join(&name), folder.join(PAGE));
        let written = fs::create_dir(&data)
            .and_then(|()| self.each_data_file(|file, bytes| fs::write(data.join(file), bytes)))
            .and_then(|()| files::replace(&page, self.page_beside(&name).as_bytes()));
        let unused = if written.is_ok() {
            old.into_iter().map(|(_, path)| path).collect()
        } else {
            vec![data]
        };
        // Whatever cannot be removed now is tried again next time.
        unused
            .into_iter()
            .filter(|path| is_data(path))
            .for_each(|path| _ = fs::remove_dir_all(path));
        written.map(|()| page).map_err(unwritable(folder))
    }

    /// Writes a page for each engine but the baselines into `folder`, and says how many.
    ///
    /// Any other student's page there is out of date, and is removed.
    pub fn write_for_students(&self, folder: &Path) -> Result<usize, ReportError> {
        self.check_folder(folder, Reader::Student(""))?;
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)
            .map_err(unwritable(folder))?;
        // `referee grades` says why a tournament cannot be graded. Its games are still worth
        // handing back.
        let grades = Grades::of(&Tournament::of(self.history), self.history.releases()).ok();
        let stems = file_stems(self.history);
        let mut written = HashSet::new();
        let engines = self.tournament.roster.engines.iter();
        for engine in engines.filter(|engine| !engine.baseline) {
            let Some(entry) = self.entry(self.aliases.of(&engine.name)) else {
                continue;
            };
            let path = folder.join(format!("{}.html", stems[engine.name.as_str()]));
            files::replace(
                &path,
                self.student_page(&engine.name, entry, grades.as_ref())
                    .as_bytes(),
            )
            .map_err(unwritable(&path))?;
            written.insert(path);
        }
        entries(folder)
            .filter(|path| !written.contains(path) && was_written_for(Reader::Student(""), path))
            .try_for_each(|path| fs::remove_file(&path).map_err(unwritable(&path)))?;
        Ok(written.len())
    }

    /// Refuses a folder in which something could be lost, or something private be published.
    fn check_folder(&self, folder: &Path, reader: Reader) -> Result<(), ReportError> {
        let is_hidden = |path: &Path| {
            path.file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        let real = resolved(folder);
        let objection = if folder.exists() && !folder.is_dir() {
            "is a file".to_owned()
        } else if real == resolved(&self.results.join(FOLDER)) {
            "is where every run writes the report with real names".to_owned()
        } else if entries(folder).any(|path| !is_hidden(&path) && !is_data(&path))
            && !entries(folder).any(|path| was_written_for(reader, &path))
        {
            "already holds other files".to_owned()
        } else if reader == Reader::Public
            && let Some(private) = private_file_in(folder)
        {
            return Err(ReportError::Refused(format!(
                "{} is private, and would be published with the rest of {}; move it out first",
                private.display(),
                folder.display()
            )));
        } else if reader != Reader::Public
            && let Some(public) = public_copy_around(&real)
        {
            format!(
                "is inside the public copy {}, so its private files would be published",
                public.display()
            )
        } else {
            return Ok(());
        };
        Err(ReportError::Refused(format!(
            "{} {objection}; name a new or empty folder elsewhere",
            folder.display()
        )))
    }
}

/// The absolute path, with no links, of a folder that may not exist yet.
fn resolved(folder: &Path) -> PathBuf {
    let mut path = std::env::current_dir().unwrap_or_default();
    for part in folder.components() {
        match part {
            Component::ParentDir => _ = path.pop(),
            _ => path.push(part),
        }
        path = fs::canonicalize(&path).unwrap_or(path);
    }
    path
}

fn public_copy_around(folder: &Path) -> Option<&Path> {
    (folder.ancestors()).find(|outer| was_written_for(Reader::Public, &outer.join(PAGE)))
}

/// A page with real names, or the key to the aliases, at any depth.
fn private_file_in(folder: &Path) -> Option<PathBuf> {
    let is_private = |path: &PathBuf| {
        let readers = [Reader::Instructor, Reader::Student("")];
        path.ends_with(KEY_FILE) || readers.iter().any(|&reader| was_written_for(reader, path))
    };
    let files = WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .flatten();
    files.map(walkdir::DirEntry::into_path).find(is_private)
}

/// Waits until no other referee is writing to `folder`. Where folders cannot be locked, it goes
/// ahead.
pub(super) fn lock(folder: &Path) -> Option<File> {
    File::open(folder)
        .ok()
        .filter(|folder| folder.lock().is_ok())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

fn data_number(path: &Path) -> Option<u32> {
    path.file_name()?.to_str()?.strip_prefix(DATA)?.parse().ok()
}

/// Whether this is a folder of a report's data, which a crash may have left with no page.
fn is_data(path: &Path) -> bool {
    let is_ours = |file: PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".js")
            && ["games-", "engine-"]
                .iter()
                .any(|start| name.starts_with(start))
    };
    data_number(path).is_some() && path.is_dir() && entries(path).all(is_ours)
}

fn was_written_for(reader: Reader, path: &Path) -> bool {
    let mark = format!("name=\"generator\" content=\"{}\"", reader.generator());
    path.is_file()
        && files::read_at_most(path, 256)
            .is_ok_and(|start| String::from_utf8_lossy(&start).contains(&mark))
}

/// A file name for every student who was ever in the roster. The first to want one keeps it for
/// good.
fn file_stems(history: &History) -> HashMap<&str, String> {
    let (mut stems, mut taken) = (HashMap::new(), HashSet::new());
    let engines = history.rosters().iter().flat_map(|roster| &roster.engines);
    for engine in engines.filter(|engine| !engine.baseline) {
        stems.entry(engine.name.as_str()).or_insert_with(|| {
            let mut stem = file_stem(&engine.name);
            // Some file systems do not tell `Ada` from `ada`.
            while !taken.insert(stem.to_lowercase()) {
                stem = format!("{stem}-{}", Digest::of([&engine.name]));
            }
            stem
        });
    }
    stems
}

fn file_stem(name: &str) -> String {
    let words = name
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let stem: String = words
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(MAX_FILE_STEM)
        .collect();
    if stem.is_empty() {
        "student".to_owned()
    } else {
        stem
    }
}
