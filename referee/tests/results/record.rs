//! `referee record`.

use std::fs;
use std::process::Command;

use referee_tournaments::journal::Journal;
use serde_json::json;

use crate::{Folder, REFEREE, assert_says_all};

/// The sheet of waiting games, with every one drawn.
fn fill_in_sheet(folder: &Folder) -> String {
    let sheet = folder
        .prints(&["games", "--waiting", "--csv"])
        .replace(",,\n", ",draw,\n");
    fs::write(folder.path("sheet.csv"), &sheet).unwrap();
    sheet
}

#[test]
fn a_ruling_is_appended_and_shown_in_the_standings_files() {
    let folder = Folder::finished();
    let before = folder.journal();
    let told = folder.prints(&["record", "sr5", "bob", "--why", "ada read bob's files"]);
    assert_eq!(
        told,
        "Game sr5g6fr9nv, ada v bob: recorded 0-1, a win for bob, in place of 1-0 (five).\n"
    );
    assert_eq!(
        folder
            .journal()
            .strip_prefix(&before)
            .unwrap()
            .lines()
            .count(),
        1
    );
    let game = folder.game("sr5g6fr9nv");
    assert_eq!(
        json!([game["result"], game["reason"]]),
        json!(["0-1", "recorded"])
    );
    for file in ["standings.json", "standings.csv", "standings.md"] {
        assert_says_all(
            &fs::read_to_string(folder.path(file)).unwrap(),
            &["ada read bob's files"],
        );
    }
    folder.prints(&["verify"]);
}

#[test]
fn a_ruling_that_would_change_a_later_line_up_says_so() {
    let folder = Folder::finished();
    folder.prints(&["record", "dcr", "dee", "--why", "appeal"]);
    let warning = folder
        .exits(0, &["record", "x56", "dee", "--why", "appeal"])
        .stderr;
    assert_says_all(
        &warning,
        &[
            "warning: the line-up of round 1 of stage 2 stands",
            "--regroup",
            "dee into",
        ],
    );
    assert_eq!(folder.games(&["--engine", "dee"]).len(), 6);
}

#[test]
fn a_filled_in_sheet_is_entered_once() {
    let folder = Folder::waiting();
    fill_in_sheet(&folder);
    let printed = folder.exits(0, &["record", "--from", "sheet.csv", "--why", "by hand"]);
    assert_eq!(printed.stdout.matches("recorded 1/2-1/2").count(), 6);
    assert_says_all(&printed.stderr, &["Unfinished: 12 games"]);
    let journal = folder.journal();
    assert_eq!(
        folder.prints(&["record", "--from", "sheet.csv", "--why", "by hand"]),
        "6 results already stood as given.\n"
    );
    assert_eq!(folder.journal(), journal);
}

#[test]
fn a_ruling_on_a_stages_first_game_fixes_its_line_up() {
    let folder = Folder::waiting();
    fill_in_sheet(&folder);
    folder.prints(&["record", "--from", "sheet.csv", "--why", "by hand"]);
    assert_eq!(folder.journal().matches("line-up").count(), 1);
    let next = folder.games(&["--waiting"]).remove(0);
    folder.prints(&[
        "record",
        next["id"].as_str().unwrap(),
        "draw",
        "--why",
        "agreed",
    ]);
    assert_eq!(folder.journal().matches("line-up").count(), 2);
}

#[test]
fn one_mistake_records_nothing() {
    let folder = Folder::waiting();
    let before = folder.journal();
    fs::write(
        folder.path("bad.csv"),
        fill_in_sheet(&folder).replace("dee,cy,draw", "dee,cy,Jan-00"),
    )
    .unwrap();
    let refusals: [(&[&str], &str); 6] = [
        (
            &["--from", "bad.csv", "--why", "by hand"],
            "line 7: `Jan-00` is a date",
        ),
        (&["--from", "sheet.csv"], "needs its reason"),
        (&["--from", "missing.csv"], "could not read missing.csv"),
        (&["c99", "2-0", "--why", "by hand"], "is not a result"),
        (&["c99", "1-0", "--why", " "], "needs its reason"),
        (&["c99", "1-0"], "--why"),
    ];
    for (words, expected) in refusals {
        assert_says_all(
            &folder.exits(2, &[&["record"], words].concat()).stderr,
            &[expected],
        );
    }
    assert_eq!(folder.journal(), before);
}

#[test]
fn a_folder_in_use_refuses_a_ruling_but_not_a_reader() {
    let folder = Folder::waiting();
    let _held = Journal::open(&folder.path(".")).unwrap();
    assert_says_all(
        &folder
            .exits(3, &["record", "c99", "1-0", "--why", "by hand"])
            .stderr,
        &["another referee is writing"],
    );
    assert_eq!(folder.games(&["--waiting"]).len(), 6);
}

#[test]
fn a_torn_line_is_set_aside_with_a_warning() {
    let folder = Folder::waiting();
    folder.edit(|journal| format!("{journal}{{\"game\":{{\"fix"));
    assert_says_all(
        &folder
            .exits(0, &["record", "c99", "1-0", "--why", "by hand"])
            .stderr,
        &["set aside in ./journal.torn"],
    );
    assert_eq!(folder.games(&["--waiting"]).len(), 5);
}

#[test]
fn a_write_that_runs_out_of_room_leaves_no_half_line() {
    let folder = Folder::waiting();
    fill_in_sheet(&folder);
    let before = folder.journal();
    // In blocks of 512 bytes: room for a part of the six rulings.
    let script = format!(
        "trap '' XFSZ; ulimit -f {}; exec \"$0\" record . --from sheet.csv --why lab",
        before.len() / 512 + 2
    );
    let printed = folder.finish(
        3,
        Command::new("sh")
            .args(["-c", &script, REFEREE])
            .env("POSIXLY_CORRECT", "1"),
    );
    assert_says_all(&printed.stderr, &["could not write to ./journal.jsonl"]);
    assert_eq!(folder.journal(), before);
}
