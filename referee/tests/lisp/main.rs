//! Lisp submissions, the starter kits and `try`, through the executable.

mod choice;
mod class;
mod kits;
#[path = "../support/mod.rs"]
mod support;
mod try_program;

use serde_json::Value;
use support::Desk;

/// Writes `roster.toml`, from its first lines and each engine's name, path and other keys.
fn write_roster(desk: &Desk, heading: &str, engines: &[(&str, &str, &str)]) {
    let engines = engines.iter().map(|(name, path, more)| {
        format!("[[engine]]\nname = '{name}'\npath = '{path}'\n{more}\n")
    });
    desk.write(
        "roster.toml",
        format!("{heading}\n{}", engines.collect::<String>()),
    );
}

fn games(desk: &Desk, results: &str) -> Vec<Value> {
    desk.run(&format!("games {results} --json"))
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The journal's record of each game.
fn records(desk: &Desk) -> Vec<Value> {
    let journal = desk.read("results/roster/journal.jsonl");
    journal
        .lines()
        .filter_map(|line| {
            serde_json::from_str::<Value>(line)
                .unwrap()
                .get("game")
                .cloned()
        })
        .collect()
}

/// Every game must have ended on the board, with every claim made.
#[track_caller]
fn assert_well_played<'a>(games: impl IntoIterator<Item = &'a Value>) {
    for game in games {
        assert!(
            ["five", "board-full", "no-moves"].contains(&game["reason"].as_str().unwrap()),
            "{game}"
        );
        assert_eq!(game["remarks"], serde_json::json!([]), "{game}");
    }
}
