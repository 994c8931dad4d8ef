//! A folder to work in, and the commands run there.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use referee_tournaments::roster::{self, Roster};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{REFEREE, Ran};

pub(crate) struct Desk(TempDir);

impl Desk {
    pub(crate) fn new() -> Desk {
        Desk(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub(crate) fn write(&self, file: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
        self.path(file)
    }

    #[track_caller]
    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    #[track_caller]
    pub(crate) fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{text}");
        self.write(file, text.replacen(old, new, 1));
    }

    /// Everything but folders under a folder, in order.
    pub(crate) fn files(&self, folder: &str) -> Vec<String> {
        let root = self.path(folder);
        let entries = WalkDir::new(&root)
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files
            .map(|entry| {
                entry
                    .path()
                    .strip_prefix(&root)
                    .unwrap()
                    .display()
                    .to_string()
            })
            .collect()
    }

    pub(crate) fn command(&self, words: &str) -> Command {
        let mut command = Command::new(REFEREE);
        command.args(words.split(' ')).current_dir(&self.0);
        command
    }

    /// Gives standard output and standard error.
    #[track_caller]
    pub(crate) fn expect(&self, code: i32, words: &str) -> (String, String) {
        let Ran { stdout, stderr, .. } =
            Ran::from(self.command(words).output().unwrap()).with_code(code);
        (stdout, stderr)
    }

    #[track_caller]
    pub(crate) fn run(&self, words: &str) -> String {
        self.expect(0, words).0
    }

    #[track_caller]
    pub(crate) fn refusal(&self, words: &str) -> String {
        let (out, errors) = self.expect(2, words);
        assert_eq!(out, "");
        errors
    }

    /// Imports a download into `class`.
    #[track_caller]
    pub(crate) fn import(&self, download: impl AsRef<[u8]>) -> String {
        self.write("download.zip", download);
        self.run("import download.zip --to class")
    }

    #[track_caller]
    pub(crate) fn roster(&self) -> Roster {
        let loaded = roster::load(&self.path("class/roster.toml"), &|name| Ok(name.to_owned()));
        loaded
            .unwrap_or_else(|errors| panic!("{errors}"))
            .resolve(|_, _| roster::Resolved::default())
    }

    /// Each engine of the roster as `name id id`.
    #[track_caller]
    pub(crate) fn engines(&self) -> Vec<String> {
        self.roster()
            .engines
            .into_iter()
            .map(|engine| [vec![engine.name], engine.ids].concat().join(" "))
            .collect()
    }
}
