//! A class in a temporary folder, and the referee run on it.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::support::{Desk, REFEREE, Ran, wait_until};

pub(crate) const TIERS: [&str; 3] = ["full", "no-namespaces", "basic"];
/// An engine that answers whatever it is asked with one move.
pub(crate) const ONE_MOVE: &str = "read -r q; echo '(4 4 nil)'; read -r q; echo loss";

pub(crate) struct Class {
    desk: Desk,
    pub(crate) env: Vec<(&'static str, String)>,
}

impl Class {
    /// `settings` is the roster above its engines.
    pub(crate) fn new(settings: &str) -> Class {
        let class = Class {
            desk: Desk::new(),
            env: Vec::new(),
        };
        class.write("class/roster.toml", format!("{settings}\n"));
        fs::create_dir(class.path("tmp")).unwrap();
        class
    }

    /// `tier` is one of [`TIERS`], or "off".
    pub(crate) fn in_tier(tier: &str, settings: &str) -> Class {
        let mut class = Class::new(&format!(
            "sandbox = '{}'\n{settings}",
            if tier == "off" { "off" } else { "auto" }
        ));
        class.env.push(("REFEREE_BEST_TIER", tier.to_owned()));
        class
    }

    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.desk.path(relative)
    }

    pub(crate) fn results(&self) -> PathBuf {
        self.path("class/results/roster")
    }

    pub(crate) fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        self.desk.write(relative, contents)
    }

    pub(crate) fn edit_roster(&self, edit: impl FnOnce(String) -> String) {
        self.write(
            "class/roster.toml",
            edit(self.desk.read("class/roster.toml")),
        );
    }

    pub(crate) fn engine(&self, name: &str, keys: &str) -> &Class {
        self.edit_roster(|roster| format!("{roster}[[engine]]\nname = '{name}'\n{keys}\n"));
        self
    }

    pub(crate) fn builtin(&self, name: &str, builtin: &str) -> &Class {
        self.engine(name, &format!("builtin = '{builtin}'"))
    }

    /// An engine that is one file, named after it.
    pub(crate) fn file(&self, file: &str, contents: impl AsRef<[u8]>) -> &Class {
        self.write(&format!("class/{file}"), contents);
        self.engine(
            Path::new(file).file_stem().unwrap().to_str().unwrap(),
            &format!("path = '{file}'"),
        )
    }

    pub(crate) fn script(&self, name: &str, body: &str) -> &Class {
        self.file(&format!("{name}.sh"), format!("#!/bin/sh\n{body}\n"))
    }

    /// `program` in the roster's folder, with this class's own temporary folder and process group.
    pub(crate) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path("class"))
            .env("TMPDIR", self.path("tmp"))
            .envs(self.env.clone())
            .process_group(0);
        command.stdin(Stdio::null());
        command
    }

    pub(crate) fn referee(&self, arguments: &[&str]) -> Ran {
        self.command(REFEREE)
            .args(arguments)
            .output()
            .unwrap()
            .into()
    }

    pub(crate) fn start(&self) -> Child {
        let mut command = self.command(REFEREE);
        command
            .args(["run", "roster.toml", "--jobs", "1"])
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Runs to the end.
    pub(crate) fn run(&self) -> Ran {
        self.referee(&["run", "roster.toml", "--jobs", "1"]).ok()
    }

    /// The games that count.
    pub(crate) fn games(&self) -> Vec<Value> {
        self.referee(&["games", "results/roster", "--json"])
            .ok()
            .stdout
            .lines()
            .map(|line| line.parse().unwrap())
            .collect()
    }

    pub(crate) fn game(&self, first: &str, second: &str) -> Value {
        self.games()
            .into_iter()
            .find(|game| game["first"] == first && game["second"] == second)
            .unwrap()
    }

    /// The games in the journal, which must be there. Only its last line may be cut short.
    #[track_caller]
    pub(crate) fn journalled(&self) -> Vec<Value> {
        let journal = fs::read_to_string(self.results().join("journal.jsonl")).expect("a journal");
        let lines = journal
            .split_inclusive('\n')
            .filter(|line| line.ends_with('\n'));
        lines
            .filter_map(|line| line.parse::<Value>().unwrap().get("game").cloned())
            .collect()
    }

    /// For waiting on a run that may not have begun its journal yet.
    pub(crate) fn games_so_far(&self) -> usize {
        if self.results().join("journal.jsonl").exists() {
            self.journalled().len()
        } else {
            0
        }
    }

    /// The logs of the games that an engine started.
    pub(crate) fn log_of(&self, name: &str) -> String {
        let games = self
            .games()
            .into_iter()
            .filter(|game| game["first"] == name);
        let ids: Vec<String> = games
            .map(|game| game["id"].as_str().unwrap().to_owned())
            .collect();
        let files = fs::read_dir(self.results().join("logs"))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap());
        let is_its =
            |file: &str| file.ends_with(".first.log") && ids.iter().any(|id| file.starts_with(id));
        let logs = files
            .filter(|file| is_its(file.file_name().to_str().unwrap()))
            .map(|file| fs::read(file.path()).unwrap());
        logs.map(|log| String::from_utf8_lossy(&log).into_owned())
            .collect()
    }

    /// A number of seconds for `sleep` that is this class's own, so that its processes can be told
    /// from all others.
    pub(crate) fn mark(&self) -> String {
        format!(
            "600.{}",
            self.path("")
                .to_str()
                .unwrap()
                .bytes()
                .fold(7_u32, |hash, byte| hash
                    .wrapping_mul(31)
                    .wrapping_add(byte.into()))
        )
    }

    /// Waits until no process has the mark among its arguments, and no temporary file is left.
    pub(crate) fn assert_nothing_is_left(&self) {
        wait_until("every engine has ended", || self.marked_processes() == 0);
        wait_until("the temporary folder is empty", || {
            fs::read_dir(self.path("tmp")).unwrap().count() == 0
        });
    }

    pub(crate) fn marked_processes(&self) -> usize {
        let arguments = fs::read_dir("/proc")
            .unwrap()
            .filter_map(|entry| fs::read(entry.ok()?.path().join("cmdline")).ok());
        arguments
            .filter(|arguments| String::from_utf8_lossy(arguments).contains(&self.mark()))
            .count()
    }
}

#[track_caller]
pub(crate) fn assert_verdict(game: &Value, result: &str, reason: &str, words: &str) {
    let explanation = game["explanation"].as_str().unwrap();
    assert!(
        game["result"] == result && game["reason"] == reason && explanation.contains(words),
        "{} {} {explanation}",
        game["result"],
        game["reason"]
    );
}

/// Runs `test` on every item, several at a time, since most of them wait on clocks.
pub(crate) fn for_each_at_once<T: Sync>(items: &[T], test: impl Fn(&T) + Sync) {
    let waiting = std::sync::Mutex::new(items.iter());
    let next = || waiting.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| std::iter::from_fn(next).for_each(&test));
        }
    });
}
