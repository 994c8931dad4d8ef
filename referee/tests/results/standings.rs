//! `referee standings`, and what every command does with a folder that it cannot read.

use std::fs;
use std::process::Command;

use crate::{Folder, REFEREE, assert_says_all};

const COMMANDS: [&[&str]; 5] = [
    &["standings"],
    &["games"],
    &["show", "gw9"],
    &["verify"],
    &["record", "gw9", "0-1", "--why", "appeal"],
];

#[test]
fn the_table_has_each_stage_the_faults_and_the_rulings() {
    let table = Folder::finished().prints(&["standings"]);
    let crosstable = "\
Stage 1, group A
   Engine    1    2    3    4  Points  Place
1  ada       x    2    2  1.5     5.5      1
2  bob       0    x  1.5    2     3.5      2
3  cy        0  0.5    x    2     2.5      3
4  dee     0.5    0    0    x     0.5      4
";
    assert_says_all(
        &table,
        &[
            "Complete: 16 games",
            crosstable,
            "Stage 2, swiss",
            "5 crash",
            "played again: disputed.",
        ],
    );
}

#[test]
fn unfinished_standings_say_what_is_left_in_every_format() {
    let folder = Folder::waiting();
    assert_says_all(
        &folder.prints(&["standings"]),
        &["Unfinished: 6 games", "6 waiting for a result by hand"],
    );
    assert_says_all(
        &folder.prints(&["standings", "--format", "json"]),
        &["\"complete\": false"],
    );
    assert_says_all(
        &folder.prints(&["standings", "--format", "md"]),
        &["| 1 | ada | group A | 4 |"],
    );
    assert_says_all(
        &folder.prints(&["standings", "--format", "CSV"]),
        &["\n1,ada,4,4,4,0,0,"],
    );
}

#[test]
fn a_newer_format_is_refused_by_name_and_left_untouched() {
    let folder = Folder::finished();
    folder.edit(|journal| journal.replacen("\"format\":1", "\"format\":2", 1) + "{\"torn");
    let before = folder.journal();
    for command in COMMANDS {
        assert_says_all(
            &folder.exits(2, command).stderr,
            &["is in format 2", "use a newer referee"],
        );
    }
    assert_eq!(
        (
            folder.journal(),
            folder.path(".").read_dir().unwrap().count()
        ),
        (before, 2)
    );
}

#[test]
fn a_damaged_line_is_named_and_nothing_is_overwritten() {
    let folder = Folder::finished();
    folder.edit(|journal| journal.replacen("{\"game\":{", "{\"game\":", 1));
    let before = folder.journal();
    for command in COMMANDS {
        let code = if command[0] == "verify" { 1 } else { 2 };
        assert_says_all(
            &folder.exits(code, command).stderr,
            &["line 4 of ./journal.jsonl is damaged"],
        );
    }
    assert_eq!(
        (
            folder.journal(),
            folder.path(".").read_dir().unwrap().count()
        ),
        (before, 2)
    );
}

#[test]
fn another_folder_is_refused_with_the_one_that_was_meant() {
    let folder = Folder::finished();
    fs::create_dir_all(folder.path("results/class")).unwrap();
    fs::rename(
        folder.path("journal.jsonl"),
        folder.path("results/class/journal.jsonl"),
    )
    .unwrap();
    for command in COMMANDS {
        assert_says_all(
            &folder.exits(2, command).stderr,
            &["did you mean ./results/class?"],
        );
    }
    let of = |given| {
        folder
            .finish(2, Command::new(REFEREE).args(["standings", given]))
            .stderr
    };
    assert_says_all(&of("class.toml"), &["did you mean results/class?"]);
    assert_says_all(
        &of("results/class/journal.jsonl"),
        &["did you mean results/class?"],
    );
    assert_says_all(&of("logs"), &["has no journal.jsonl"]);
    assert!(!folder.path("journal.jsonl").exists());
}
