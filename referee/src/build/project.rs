//! A submission as the languages see it: the student's own files, and the machine's runtimes.

use std::collections::HashSet;
use std::path::Path;

use referee_protocols::Limits;

use super::command::Command;
use super::draft::{Draft, Edit};
use super::runtimes::{Missing, Runtimes};
use super::source::{
    Language, MAX_TEXT_BYTES, SavedAs, SourceFile, folder_of, folders_above, name_of, unix_text,
};
use crate::submission::Submission;

/// Past this many, a submission's other source files are not looked into.
const MAX_SOURCES: usize = 1000;
/// For the text of all its source files together.
const MAX_TOTAL_TEXT_BYTES: u64 = 32 << 20;
/// Folders of other people's code, or of what a build tool made.
const FOREIGN_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "CMakeFiles"];
/// Files that mark their folder as such: a virtual environment, a vendored crate, Cargo's `target`.
const FOREIGN_MARKERS: [&str; 3] = ["pyvenv.cfg", ".cargo-checksum.json", "CACHEDIR.TAG"];

pub(super) struct Project<'a> {
    pub(super) submission: &'a Submission,
    /// Where its files are. Empty until the submission has been kept.
    pub(super) root: Draft,
    /// The student's own files, the nearest to the top first.
    pub(super) paths: Vec<&'a str>,
    pub(super) sources: Vec<SourceFile>,
    pub(super) runtimes: &'a Runtimes,
    pub(super) limits: Limits,
}

impl<'a> Project<'a> {
    pub(super) fn new(
        submission: &'a Submission,
        root: Draft,
        runtimes: &'a Runtimes,
        limits: Limits,
    ) -> Project<'a> {
        let paths = own_paths(submission);
        let mut text_left = MAX_TOTAL_TEXT_BYTES;
        let read = |path: &&str| {
            let file = SourceFile::read(submission, path, text_left.min(MAX_TEXT_BYTES))?;
            text_left = text_left.saturating_sub(file.text.len() as u64);
            Some(file)
        };
        let sources = paths.iter().filter_map(read).take(MAX_SOURCES).collect();
        Project {
            submission,
            root,
            paths,
            sources,
            runtimes,
            limits,
        }
    }

    /// Whether the roster's `build` has made these files.
    pub(super) fn is_built(&self) -> bool {
        !self.root.builds.is_empty()
    }

    pub(super) fn sources_in(&self, language: Language) -> impl Iterator<Item = &SourceFile> {
        self.sources
            .iter()
            .filter(move |file| file.language == language)
    }

    pub(super) fn has_c(&self) -> bool {
        self.sources.iter().any(|file| file.language.is_c())
    }

    pub(super) fn has_file(&self, path: &str) -> bool {
        self.paths.contains(&path)
    }

    /// The start of any file's text. Empty if there is no such file.
    pub(super) fn text_of(&self, path: &str) -> String {
        unix_text(
            &self
                .submission
                .read(Path::new(path), MAX_TEXT_BYTES)
                .unwrap_or_default(),
        )
    }

    pub(super) fn saved_as(&self, path: &str) -> SavedAs {
        SavedAs::of(
            &self
                .submission
                .read(Path::new(path), MAX_TEXT_BYTES)
                .unwrap_or_default(),
        )
    }

    /// Edits that save as plain UTF-8 each file in `language` that `needs_it`.
    pub(super) fn recode(
        &self,
        language: Language,
        needs_it: impl Fn(&SourceFile) -> bool,
    ) -> Vec<Edit> {
        self.sources_in(language)
            .filter(|file| needs_it(file))
            .map(|file| Edit::Recode(file.path.clone()))
            .collect()
    }

    /// The start of a command that runs one of the machine's programs.
    pub(super) fn runtime(&self, name: &str) -> Result<Command, Missing> {
        Ok(Command::new(
            name,
            self.runtimes.find(name)?.invocation(&self.limits),
        ))
    }

    /// The folders that a program may expect to be run in, the likeliest first.
    pub(super) fn working_folders<'p>(&self, main: &'p str) -> Vec<&'p str> {
        let mut folders: Vec<&str> = folders_above(main).collect();
        folders.rotate_right(1);
        // A program may play on without its data, which no trial would show.
        let quoted = self.quoted_paths();
        folders.sort_by_cached_key(|folder| {
            let mut seen = self
                .paths
                .iter()
                .filter_map(|path| Path::new(path).strip_prefix(folder).ok()?.to_str());
            !seen.any(|path| quoted.contains(path))
        });
        let holds_files = |folder: &&str| {
            folder.is_empty() || self.paths.iter().any(|path| folder_of(path) == *folder)
        };
        folders.into_iter().filter(holds_files).take(3).collect()
    }

    /// The texts in quotes that could be the path of a data file.
    fn quoted_paths(&self) -> HashSet<&str> {
        let lines = self.sources.iter().flat_map(|file| file.text.lines());
        let is_code = |line: &&str| {
            !line.starts_with('#') && !line.contains("require(") && !line.starts_with("import")
        };
        let pieces = lines
            .filter(is_code)
            .flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
        pieces
            .filter(|piece| piece.contains('.'))
            .map(|piece| piece.trim_start_matches("./"))
            .collect()
    }
}

fn own_paths(submission: &Submission) -> Vec<&str> {
    let all = || submission.files().filter_map(Path::to_str);
    let marked: HashSet<&str> = all()
        .filter(|path| FOREIGN_MARKERS.contains(&name_of(path)))
        .map(folder_of)
        .collect();
    let is_foreign = |folder: &str| {
        let name = name_of(folder);
        !folder.is_empty()
            && (marked.contains(folder) || FOREIGN_FOLDERS.contains(&name) || name.starts_with('.'))
    };
    // macOS leaves `._Main.java` beside `Main.java`.
    let is_own =
        |path: &&str| !name_of(path).starts_with("._") && !folders_above(path).any(is_foreign);
    let mut paths: Vec<&str> = all().filter(is_own).collect();
    paths.sort_by_key(|path| path.matches('/').count());
    paths
}
