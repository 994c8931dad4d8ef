//! The commands that work on a results folder, tried on one that a real run wrote.
//!
//! It is `released/format-1/groups-swiss`, which holds every kind of record. In it ada, bob, cy
//! (which crashes, and was handed in twice) and dee (by hand) play a group, and then three a Swiss.

mod analyse;
mod games;
mod record;
mod show;
mod standings;
#[path = "../support/mod.rs"]
mod support;
mod verify;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use support::{Desk, REFEREE, Ran, assert_says_all};

/// A copy of that folder.
struct Folder(Desk);

impl Folder {
    fn finished() -> Folder {
        let source = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/released/format-1/groups-swiss/results");
        let folder = Folder(Desk::new());
        fs::copy(source.join("journal.jsonl"), folder.path("journal.jsonl")).unwrap();
        fs::create_dir(folder.path("logs")).unwrap();
        for log in source.join("logs").read_dir().unwrap().map(Result::unwrap) {
            fs::copy(log.path(), folder.path("logs").join(log.file_name())).unwrap();
        }
        folder
    }

    /// As it was before the first ruling, with dee's six games waiting.
    fn waiting() -> Folder {
        let folder = Folder::finished();
        folder.edit(|journal| journal[..journal.find("{\"ruling\"").unwrap()].to_owned());
        folder
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path(file)
    }

    fn journal(&self) -> String {
        self.0.read("journal.jsonl")
    }

    fn edit(&self, edit: impl FnOnce(&str) -> String) {
        let (old, path) = (self.journal(), self.path("journal.jsonl"));
        let new = edit(&old);
        assert_ne!(old, new);
        fs::write(path, new).unwrap();
    }

    /// Runs `referee COMMAND . REST…` in the folder, and requires this exit code.
    #[track_caller]
    fn exits(&self, code: i32, words: &[&str]) -> Ran {
        self.finish(
            code,
            Command::new(REFEREE)
                .args([words[0], "."])
                .args(&words[1..]),
        )
    }

    #[track_caller]
    fn finish(&self, code: i32, command: &mut Command) -> Ran {
        Ran::from(command.current_dir(self.path("")).output().unwrap()).with_code(code)
    }

    #[track_caller]
    fn prints(&self, words: &[&str]) -> String {
        self.exits(0, words).stdout
    }

    fn games(&self, flags: &[&str]) -> Vec<Value> {
        let lines = self.prints(&[&["games", "--json"], flags].concat());
        lines
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    fn game(&self, id: &str) -> Value {
        self.games(&[])
            .into_iter()
            .find(|game| game["id"] == id)
            .unwrap()
    }
}
