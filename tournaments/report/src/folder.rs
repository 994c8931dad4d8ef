//! Writing a report to disk, so that a crash leaves the old one or the new one.

use std::collections::HashSet;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use referee_tournaments::grades::Grades;
use referee_tournaments::schedule::Tournament;

use crate::{FOLDER, Reader, Report, ReportError, unwritable};

const PAGE: &str = "index.html";
/// Followed by a number, which rises each time that the report is written.
const DATA: &str = "data-";
/// In characters, each of up to four bytes.
const LONGEST_FILE_STEM: usize = 50;

impl Report<'_> {
    /// Writes the report into `folder`, and gives the page's path.
    ///
    /// The data goes into a new folder, and the page that names it then replaces the old page in one step.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, ReportError> {
        if self.reader() != Reader::Instructor {
            self.claim(folder, self.reader())?;
        }
        fs::create_dir_all(folder).map_err(unwritable(folder))?;
        let _turn = take_turn(folder);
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
    pub fn write_for_students(&self, folder: &Path) -> Result<usize, ReportError> {
        self.claim(folder, Reader::Student(""))?;
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)
            .map_err(unwritable(folder))?;
        // `referee grades` says why a tournament cannot be graded. Its games are still worth handing back.
        let grades = Grades::of(&Tournament::of(self.history)).ok();
        let mut stems = HashSet::new();
        for engine in self
            .tournament
            .roster
            .engines
            .iter()
            .filter(|engine| !engine.baseline)
        {
            let alias = self.aliases.of(&engine.name);
            let Some(entry) = self
                .standings
                .entries
                .iter()
                .find(|entry| entry.name == alias)
            else {
                continue;
            };
            let mut stem = file_stem(&engine.name);
            // Some file systems do not tell `Ada` from `ada`.
            while !stems.insert(stem.to_lowercase()) {
                stem = format!("{stem}-{}", Digest::of([&engine.name]));
            }
            let path = folder.join(stem + ".html");
            files::replace(
                &path,
                self.student_page(&engine.name, entry, grades.as_ref())
                    .as_bytes(),
            )
            .map_err(unwritable(&path))?;
        }
        Ok(stems.len())
    }

    /// Refuses a folder that holds anything but pages for the same readers, which could be lost or given away.
    fn claim(&self, folder: &Path, reader: Reader) -> Result<(), ReportError> {
        let is_hidden = |path: &Path| {
            path.file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        let real = |path: &Path| fs::canonicalize(Path::new(".").join(path)).ok();
        let is_own_report =
            folder.ends_with(FOLDER) && folder.parent().and_then(real) == real(&self.results);
        let objection = if folder.exists() && !folder.is_dir() {
            "is a file"
        } else if is_own_report {
            "is where every run writes the report with real names"
        } else if entries(folder).any(|path| !is_hidden(&path) && !is_data(&path))
            && !entries(folder).any(|path| was_written_for(reader, &path).unwrap_or(false))
        {
            "already holds other files"
        } else {
            return Ok(());
        };
        Err(ReportError::Refused(format!(
            "{} {objection}; name a new or empty folder",
            folder.display()
        )))
    }
}

/// Waits until no other referee is writing to `folder`. Where folders cannot be locked, it goes ahead.
pub(super) fn take_turn(folder: &Path) -> Option<File> {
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

fn was_written_for(reader: Reader, path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(256).read_to_end(&mut start)?;
    }
    Ok(String::from_utf8_lossy(&start).contains(&format!(
        "name=\"generator\" content=\"{}\"",
        reader.generator()
    )))
}

fn file_stem(name: &str) -> String {
    let words = name
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let stem: String = words
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(LONGEST_FILE_STEM)
        .collect();
    if stem.is_empty() {
        "student".to_owned()
    } else {
        stem
    }
}
