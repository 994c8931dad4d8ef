//! Results folders that a release wrote must open whole, and read the same, in every later one.
//!
//! README.md says what each folder holds. They must never be written again.

mod compare;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::Path;

use referee_tournaments::journal::Record;
use serde_json::{Value, json};
use walkdir::WalkDir;

use support::{Desk, assert_says, assert_says_all};

/// Makes a module of tests for each folder. `run` is tried on those that have their roster.
macro_rules! folders {
    ($($module:ident: $name:literal $(, $run:ident)?;)*) => {$(
        mod $module {
            use super::Folder;

            #[test]
            fn games_standings_and_verify_give_what_the_release_gave() {
                Folder::copy($name).assert_reads_as_released();
            }

            #[test]
            fn show_grades_and_report_work() {
                let folder = Folder::copy($name);
                folder.assert_shows_every_game();
                folder.assert_grades_every_student();
                folder.assert_reports_every_game();
            }

            $(
                #[test]
                fn $run() {
                    Folder::copy($name).assert_run_replays_nothing();
                }
            )?
        }
    )*};
}

folders! {
    five_called: "format-1/five-called", run_replays_nothing;
    five_strict: "format-1/five-strict", run_replays_nothing;
    gauntlet: "format-1/gauntlet", run_replays_nothing;
    groups_divisions: "format-1/groups-divisions", run_replays_nothing;
    groups_swiss: "format-1/groups-swiss";
    konane_classroom: "format-1/konane-classroom", run_replays_nothing;
    konane_traditional: "format-1/konane-traditional", run_replays_nothing;
    lisp_and_manual: "format-1/lisp-and-manual", run_replays_nothing;
    never_moved: "format-1/never-moved", run_replays_nothing;
    swiss: "format-1/swiss", run_replays_nothing;
}

/// The journal's types may gain optional fields, but what format 1 wrote must mean and read the
/// same.
#[test]
fn every_released_record_is_written_back_as_it_was_read() {
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    let files = WalkDir::new(released).into_iter().map(Result::unwrap);
    let mut records = 0;
    for journal in files.filter(|file| file.file_name() == "journal.jsonl") {
        for line in fs::read_to_string(journal.path()).unwrap().lines().skip(1) {
            let record: Record = serde_json::from_str(line).unwrap();
            assert_eq!(
                serde_json::to_value(record).unwrap(),
                serde_json::from_str::<Value>(line).unwrap()
            );
            records += 1;
        }
    }
    assert!(records > 177, "{records}");
}

#[test]
fn rewording_why_a_move_was_illegal_puts_no_game_in_doubt() {
    let desk = Folder::copy("format-1/five-called").desk;
    let journal = desk.read("results/journal.jsonl");
    assert!(journal.contains("\"because\":\""));
    desk.write(
        "results/journal.jsonl",
        journal.replace("\"because\":\"", "\"because\":\"as was once said, "),
    );
    assert_eq!(desk.run("verify results"), desk.read("expected/verify.txt"));
}

/// The release hashed the class's `lisp` into a manual engine's version.
#[test]
fn changing_the_classs_lisp_keeps_a_manual_engines_rulings() {
    let Folder { desk, .. } = Folder::copy("format-1/lisp-and-manual");
    desk.edit(
        "roster.toml",
        "path = \"engines/ada.lisp\"",
        "manual = true",
    );
    desk.edit("roster.toml", "suffix = \"ada\"", "");
    let of_bob_and_cy = || {
        let games = json_lines(&desk.run("games results --json"));
        games
            .iter()
            .filter(|game| {
                game["reason"] == "recorded" && game["first"] != "ada" && game["second"] != "ada"
            })
            .count()
    };
    assert_eq!(of_bob_and_cy(), 2);
    for (old, new) in [
        ("lisp = \"sbcl\"", "lisp = \"ecl\""),
        ("lisp = \"ecl\"", ""),
    ] {
        desk.edit("roster.toml", old, new);
        desk.run("run roster.toml --out results");
        assert_eq!(of_bob_and_cy(), 2);
    }
}

/// A copy of one folder, with what the release printed for it.
struct Folder {
    desk: Desk,
    games: Vec<Value>,
    standings: Value,
}

impl Folder {
    fn copy(name: &str) -> Folder {
        let source = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/released")
            .join(name);
        let desk = Desk::new();
        for entry in WalkDir::new(&source).min_depth(1) {
            let entry = entry.unwrap();
            let copy = desk
                .path("")
                .join(entry.path().strip_prefix(&source).unwrap());
            if entry.file_type().is_dir() {
                fs::create_dir(copy).unwrap();
            } else {
                fs::copy(entry.path(), copy).unwrap();
            }
        }
        let games = json_lines(&desk.read("expected/games.jsonl"));
        let standings = serde_json::from_str(&desk.read("expected/standings.json")).unwrap();
        Folder {
            desk,
            games,
            standings,
        }
    }

    fn engines(&self) -> &[Value] {
        self.standings["standings"].as_array().unwrap()
    }

    fn assert_reads_as_released(&self) {
        let games = json_lines(&self.desk.run("games results --json"));
        let standings = self.desk.run("standings results --format json");
        let standings: Value = serde_json::from_str(&standings).unwrap();
        let names: Vec<&str> = self
            .engines()
            .iter()
            .map(|engine| text(engine, "name"))
            .collect();
        let differences = compare::differences(
            &json!({"games": self.games, "standings": self.standings}),
            &json!({"games": games, "standings": standings}),
            &names,
        );
        assert!(differences.is_empty(), "{}", differences.join("\n"));
        assert_eq!(
            self.desk.run("verify results"),
            self.desk.read("expected/verify.txt")
        );
    }

    fn assert_shows_every_game(&self) {
        for game in &self.games {
            let shown = self.desk.run(&format!("show results {}", text(game, "id")));
            let fields = ["first", "second", "result", "reason"];
            assert_says_all(&shown, &fields.map(|field| text(game, field)));
        }
    }

    fn assert_grades_every_student(&self) {
        let grades = self.desk.run("grades results");
        for engine in self.engines() {
            let has_row = grades.contains(&format!("\n{},", text(engine, "name")));
            assert_eq!(has_row, engine["baseline"] == false, "{engine}\n{grades}");
        }
    }

    fn assert_reports_every_game(&self) {
        self.desk.run("report results");
        assert!(self.desk.path("results/report/index.html").is_file());
        let mut report = String::new();
        for file in self.desk.files("results/report") {
            let bytes = fs::read(self.desk.path("results/report").join(file)).unwrap();
            report += &String::from_utf8_lossy(&bytes);
        }
        for game in &self.games {
            assert!(report.contains(text(game, "id")), "the report lacks {game}");
        }
    }

    fn assert_run_replays_nothing(&self) {
        let before = self.desk.read("results/journal.jsonl");
        let printed = self.desk.run("run roster.toml --out results");
        assert_says(&printed, text(&self.standings, "name"));
        let after = self.desk.read("results/journal.jsonl");
        let added = after
            .strip_prefix(&before)
            .expect("the journal must only be appended to");
        for record in json_lines(added) {
            assert!(record.get("game").is_none(), "played again: {record}");
        }
        // A roster that `run` appended is now in force, and the old games must count under it.
        self.assert_reads_as_released();
    }
}

fn json_lines(lines: &str) -> Vec<Value> {
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    object[field].as_str().unwrap()
}
