//! A game's files: finding those beside it that it uses, and writing copies of them.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use referee_protocols::{Contents, GAME_TEMPLATE, GameFile, Origin, Rules};
use referee_text::units::size;
use referee_tournaments::digest::Digest;
use referee_tournaments::files;
use serde::Deserialize;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::process::{LOAD_TIMEOUT, Process};
use super::python::ENGINE_COPY;
use crate::error::{CliError, Context};

/// The journal holds them, and every engine gets a copy in every game.
const MAX_TOTAL_SIZE: u64 = 2 << 20;
const MAX_FILES: usize = 500;
/// In a results folder.
const KEPT: &str = "game";

/// What a Python file mentions.
#[derive(Deserialize)]
struct Names {
    modules: Vec<String>,
    texts: Vec<String>,
}

/// The files of a game that have been read so far.
pub(super) struct Reader<'a> {
    folder: &'a Path,
    /// Never taken, since engines get a copy of all that is.
    private: Vec<PathBuf>,
    /// It parses the files, and is left with a copy of them.
    process: &'a Process,
    files: BTreeMap<String, Contents>,
    /// Python files whose imports have not been followed.
    unparsed: Vec<String>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(entry: &'a Path, private: &[PathBuf], process: &'a Process) -> Reader<'a> {
        Reader {
            folder: files::folder_of(entry),
            private: private
                .iter()
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
            process,
            files: BTreeMap::new(),
            unparsed: Vec::new(),
        }
    }

    /// Reads the entry, each neighbouring module or package that it imports, and each neighbouring
    /// file that it or its options name.
    pub(super) fn read_into(mut self, file: &mut GameFile) -> Result<(), CliError> {
        self.add(&file.entry)?;
        let mut options = file.options.values().filter_map(Value::as_str);
        options.try_for_each(|text| self.add_if_present(text))?;
        while let Some(path) = self.unparsed.pop() {
            let names: Names = self
                .process
                .ask("names_in", json!({"path": path}), LOAD_TIMEOUT)?;
            for module in &names.modules {
                self.add_if_present(&format!("{module}.py"))?;
                self.add_package(module)?;
            }
            names
                .texts
                .iter()
                .try_for_each(|text| self.add_if_present(text))?;
        }
        file.origin = Origin::Kept(digest(&self.files).to_string());
        file.files = self.files;
        Ok(())
    }

    fn add_package(&mut self, module: &str) -> Result<(), CliError> {
        let package = self.folder.join(module);
        if !is_inside(module) || !package.is_dir() {
            return Ok(());
        }
        let is_wanted = |name: &str| !name.starts_with('.') && name != "__pycache__";
        let entries = WalkDir::new(&package).follow_links(true).into_iter();
        let entries =
            entries.filter_entry(|entry| entry.file_name().to_str().is_some_and(is_wanted));
        let paths: Vec<PathBuf> = entries
            .flatten()
            .map(walkdir::DirEntry::into_path)
            .take(100 * MAX_FILES)
            .collect();
        // A folder that only shares its name with a library holds no Python.
        if !paths.iter().any(|path| is_python(path)) {
            return Ok(());
        }
        let folder = self.folder;
        let mut names = paths
            .iter()
            .filter_map(|path| path.strip_prefix(folder).ok()?.to_str());
        names.try_for_each(|name| self.add_if_present(name))
    }

    fn add_if_present(&mut self, name: &str) -> Result<(), CliError> {
        let name = name.strip_prefix("./").unwrap_or(name);
        let is_public = |path: PathBuf| {
            path.is_file() && !self.private.iter().any(|private| path.starts_with(private))
        };
        if is_inside(name)
            && !self.files.contains_key(name)
            && self.folder.join(name).canonicalize().is_ok_and(is_public)
        {
            self.add(name)?;
        }
        Ok(())
    }

    fn add(&mut self, name: &str) -> Result<(), CliError> {
        let path = self.folder.join(name);
        let refuse =
            |why: String| CliError::Input(format!("{} cannot be used: {why}", path.display()));
        let used: u64 = self
            .files
            .values()
            .map(|contents| contents.bytes().len() as u64)
            .sum();
        let bytes = files::read_at_most(&path, MAX_TOTAL_SIZE - used + 1)
            .map_err(|error| refuse(error.to_string()))?;
        if used + bytes.len() as u64 > MAX_TOTAL_SIZE || self.files.len() == MAX_FILES {
            return Err(refuse(format!(
                "a game, with what it uses from its folder, may have {MAX_FILES} files and {}; \
                 move what is large elsewhere, and name it under [grant]",
                size(MAX_TOTAL_SIZE)
            )));
        }
        (self
            .process
            .add_files(|folder| write_each([(name, &bytes[..])], folder)))
        .context("copy the game's files")?;
        if is_python(&path) {
            self.unparsed.push(name.to_owned());
        }
        self.files.insert(name.to_owned(), bytes.into());
        Ok(())
    }
}

fn is_python(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("py"))
}

/// Whether a name, which may come from a journal, stays inside the folder that it is joined to.
fn is_inside(name: &str) -> bool {
    !name.is_empty()
        && Path::new(name)
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
}

fn digest(files: &BTreeMap<String, Contents>) -> Digest {
    Digest::of(
        files
            .iter()
            .flat_map(|(name, contents)| [name.as_bytes(), contents.bytes()]),
    )
}

pub(crate) fn write(file: &GameFile, folder: &Path) -> io::Result<()> {
    write_each(
        file.files
            .iter()
            .map(|(name, contents)| (name.as_str(), contents.bytes())),
        folder,
    )
}

pub(super) fn write_each<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    folder: &Path,
) -> io::Result<()> {
    for (name, bytes) in files.into_iter().filter(|(name, _)| is_inside(name)) {
        let path = folder.join(name);
        fs::create_dir_all(files::folder_of(&path))?;
        fs::write(path, bytes)?;
    }
    Ok(())
}

/// Writes a game to start from, unless there is a file there.
pub(crate) fn write_template(path: &Path) -> Result<(), CliError> {
    let shown = path.display();
    if !is_python(path) {
        return Err(CliError::Input(format!(
            "a game file's name ends in .py, as in {shown}.py"
        )));
    }
    if path.symlink_metadata().is_ok() {
        return Err(CliError::Input(format!(
            "{shown} exists already, and was left alone; name another file"
        )));
    }
    (fs::create_dir_all(files::folder_of(path)))
        .and_then(|()| files::replace(path, GAME_TEMPLATE.as_bytes()))
        .context(format_args!("write {shown}"))
}

/// Puts a copy beside an engine's private folder, before the engine has run.
pub(crate) fn give_to_engine(rules: &Rules, engine_folder: &Path) -> io::Result<()> {
    (rules.file()).map_or(Ok(()), |file| write(file, &engine_folder.join(ENGINE_COPY)))
}

/// Writes a copy for people into a results folder.
pub(crate) fn keep(rules: &Rules, results: &Path) -> Result<(), CliError> {
    let Some(file) = rules.file() else {
        return Ok(());
    };
    write(file, &kept_folder(file, results)).context("keep a copy of the game file")
}

fn kept_folder(file: &GameFile, results: &Path) -> PathBuf {
    results.join(KEPT).join(digest(&file.files).to_string())
}

/// Says why the journal's game file, or its copy in the results folder, is not the one that the
/// games were played under.
pub(crate) fn compare_with_kept(file: &GameFile, results: &Path) -> Option<String> {
    if !file.is_shipped() && file.origin != Origin::Kept(digest(&file.files).to_string()) {
        return Some(
            "The game file in the journal has been changed since its hash was taken.".to_owned(),
        );
    }
    file.files.iter().find_map(|(name, contents)| {
        let path = kept_folder(file, results).join(name);
        let copy = files::read_at_most(&path, MAX_TOTAL_SIZE + 1).ok()?;
        let words = "is not the file that the games were played under; the journal has that, and `run` puts it back";
        (copy != contents.bytes()).then(|| format!("{} {words}.", path.display()))
    })
}
