//! Several members of staff work in one class folder.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;

use serde_json::Value;
use walkdir::WalkDir;

use crate::class::{Class, ONE_MOVE};
use crate::support::{REFEREE, Ran, assert_says};

const STAFF: u32 = 61_000;
/// `daemon` and a user with no name.
const FIRST: u32 = 1;
const SECOND: u32 = 61_002;

/// A class whose folder belongs to [`STAFF`], with this mode.
fn class_in_folder(mode: u32) -> Class {
    let class = Class::new("");
    class.script("ada", ONE_MOVE).builtin("staff", "random");
    class.write(
        "class/bob/main.sh",
        format!("#!/bin/sh\necho hello\n{ONE_MOVE}"),
    );
    class.engine(
        "bob",
        "path = 'bob'\nbuild = ['cp', 'main.sh', 'built']\ncommand = ['sh', 'built']",
    );
    // The build folder may be closed to other users. A child copies, so no test can fork while the
    // copy is open.
    let mut copy = class.command("cp");
    assert!(
        copy.arg(REFEREE)
            .arg(class.path("referee"))
            .status()
            .unwrap()
            .success()
    );
    chown(class.path("class"), Some(FIRST), Some(STAFF)).unwrap();
    for (folder, mode) in [("", 0o755), ("tmp", 0o1777), ("class", mode)] {
        fs::set_permissions(class.path(folder), Permissions::from_mode(mode)).unwrap();
    }
    class
}

fn as_user(class: &Class, user: u32, words: &str) -> Ran {
    let mut command = class.command("sh");
    command.args(["-c", &format!("umask 002; exec ../referee {words}")]);
    command.uid(user).gid(STAFF).output().unwrap().into()
}

fn mode_of(class: &Class, folder: &str) -> u32 {
    fs::metadata(class.results().join(folder)).unwrap().mode() & 0o777
}

#[test]
#[ignore = "needs root, to be other users"]
fn a_second_user_can_run_record_and_grade_and_a_ruling_says_who_entered_it() {
    let class = class_in_folder(0o2775);
    as_user(&class, FIRST, "run roster.toml").ok();
    assert_eq!(
        ["submissions", "builds"].map(|folder| mode_of(&class, folder)),
        [0o770; 2]
    );

    class.write("class/bob/notes", "a resubmission");
    as_user(&class, SECOND, "run roster.toml --replay ada").ok();
    assert_eq!(class.journalled().len(), 6 + 6);
    let id = class.game("ada", "bob")["id"].as_str().unwrap().to_owned();
    as_user(
        &class,
        SECOND,
        &format!("rerun results/roster {id} --count --why again"),
    )
    .ok();
    for (user, result) in [(SECOND, "ada"), (FIRST, "bob")] {
        as_user(
            &class,
            user,
            &format!("record results/roster {id} {result} --why appeal"),
        )
        .ok();
        assert_says(
            &as_user(&class, user, "grades results/roster").ok().stdout,
            "ada",
        );
        as_user(&class, user, "report results/roster --public public").ok();
        as_user(&class, user, "run roster.toml").ok();
    }

    let journal = fs::read_to_string(class.results().join("journal.jsonl")).unwrap();
    let rulings = journal
        .lines()
        .filter_map(|line| line.parse::<Value>().unwrap().get("ruling").cloned());
    let users: Vec<Value> = rulings.map(|ruling| ruling["entered_by"].clone()).collect();
    assert_eq!(users, ["user 61002", "daemon"]);
    let shown = class.referee(&["show", "results/roster", &id]).ok().stdout;
    assert_says(&shown, "Entered by daemon.");
    assert_says(&shown, "entered by user 61002");
    for entry in WalkDir::new(class.results()) {
        let entry = entry.unwrap();
        let mode = fs::metadata(entry.path()).unwrap().mode();
        let needed = if entry.file_type().is_dir() {
            0o070
        } else {
            0o040
        };
        assert_eq!(mode & needed, needed, "{}", entry.path().display());
    }
}

#[test]
#[ignore = "needs root, to be other users"]
fn without_setgid_students_code_stays_private_and_a_second_user_is_told_how_to_share() {
    let class = class_in_folder(0o775);
    as_user(&class, FIRST, "run roster.toml").ok();
    assert_eq!(
        ["submissions", "builds"].map(|folder| mode_of(&class, folder)),
        [0o700; 2]
    );
    as_user(&class, SECOND, "run roster.toml").assert_stops(3, "chmod -R g+rwX results/roster");
}
