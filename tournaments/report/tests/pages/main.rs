//! Reports of tournaments that are played in memory. What the page does with them is tested in a
//! browser, elsewhere.

mod aliases;
mod contents;
mod folders;
mod playing;
mod privacy;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use referee_protocols::{Answer, Exit, Fault, Judge, Quote, Side, StartFailure};
use referee_report::Report;
use referee_tournaments::journal::{Fixture, History, Record};
use referee_tournaments::roster::{Engine, Roster};
use serde_json::Value;
use tempfile::TempDir;

const NAMES: [&str; 4] = ["adalind", "bartholo", "crashes-cyrano", "dead-dorotea"];

struct Class {
    desk: TempDir,
    history: History,
}

fn roster(names: &[&str]) -> Roster {
    let engine = |name: &&str| Engine {
        name: name.to_string(),
        ids: vec!["id-4711".into()],
        ..Engine::default()
    };
    Roster::new("Fall", names.iter().map(engine).collect())
}

/// Engines play at random, unless their names start with `crashes` or `dead`. Those fail with words
/// of their own.
fn by_name(fixture: &Fixture, side: Side, judge: &Judge) -> Answer {
    let name = &fixture.names[side];
    let words = Quote::new(format!("/home/{name}/main.lisp is broken"));
    match name.split('-').next() {
        Some("dead") => Fault::never_started(StartFailure::Load(words)).into(),
        Some("crashes") if judge.turns().len() > 1 => Fault::Ended {
            exit: Exit::Code(1),
            near_miss: None,
            last_words: Some(words),
        }
        .into(),
        _ => playing::any_move(&fixture.id, judge),
    }
}

impl Class {
    fn of(roster: Roster) -> Class {
        Class::answering(roster, by_name)
    }

    /// Every engine logs "the diary of NAME" in every game.
    fn answering(roster: Roster, answer: impl Fn(&Fixture, Side, &Judge) -> Answer) -> Class {
        let desk = tempfile::tempdir().unwrap();
        let results = desk.path().join("results");
        fs::create_dir_all(results.join("logs")).unwrap();
        let history = playing::play(roster, answer, |record| {
            let Record::Game(game) = record else { return };
            for side in Side::BOTH {
                fs::write(
                    game.log_path(&results, side),
                    format!("the diary of {}", game.fixture.names[side]),
                )
                .unwrap();
            }
        });
        Class { desk, history }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.desk.path().join(name)
    }

    fn with_names(&self) -> Report<'_> {
        Report::with_names(&self.history, &self.path("results"))
    }

    fn with_aliases(&self) -> Report<'_> {
        Report::with_aliases(&self.history, &self.path("results")).unwrap()
    }

    fn report(&self) -> Files {
        self.with_names()
            .write(&self.path("results/report"))
            .unwrap();
        files(&self.path("results/report"))
    }

    fn publish(&self) -> Files {
        self.with_aliases().write(&self.path("site")).unwrap();
        files(&self.path("site"))
    }
}

/// From each path below a folder to its text.
type Files = BTreeMap<String, String>;

fn files(folder: &Path) -> Files {
    let mut found = Files::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            found.extend(
                files(&entry.path())
                    .into_iter()
                    .map(|(path, text)| (format!("{name}/{path}"), text)),
            );
        } else {
            found.insert(name, fs::read_to_string(entry.path()).unwrap());
        }
    }
    found
}

fn data(script: &str) -> Value {
    serde_json::from_str(
        script
            .split_once(" = ")
            .unwrap()
            .1
            .trim_end()
            .trim_end_matches(';'),
    )
    .unwrap()
}

fn games(files: &Files) -> Vec<Value> {
    let scripts = files.iter().filter(|(path, _)| path.contains("/games-"));
    scripts
        .flat_map(|(_, script)| data(script).as_array().unwrap().clone())
        .collect()
}

/// The JSON that a page holds for its scripts.
fn contents(page: &str) -> Value {
    let json = page
        .split_once("application/json")
        .unwrap()
        .1
        .split_once('>')
        .unwrap()
        .1;
    serde_json::from_str(json.split_once("</script>").unwrap().0).unwrap()
}
