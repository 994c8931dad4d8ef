//! A newer download, into a class that the instructor has worked on.

use std::fs;

use crate::archives::canvas_zip;
use crate::support::{Desk, assert_says};

const ROSTER: &str = "class/roster.toml";
const ADA: &str = "class/submissions/ada/a.lisp";
const BOB: &str = "class/submissions/bob/b.lisp";

fn download(ada: &str, bob: &str) -> Vec<u8> {
    canvas_zip(&[
        ("ada", 10001, "a.lisp", ada.as_bytes()),
        ("bob", 10002, "b.lisp", bob.as_bytes()),
    ])
}

fn imported() -> Desk {
    let desk = Desk::new();
    desk.import(download("first", "first"));
    desk
}

#[test]
fn new_students_are_added_after_the_instructor_s_edits() {
    let desk = imported();
    desk.edit(ROSTER, "# move = \"30s\"", "move = 2 # quick");
    desk.edit(ROSTER, "name = \"ada\"", "name = \"countess\"");
    let edited = (desk.read(ROSTER)
        + "\n[[engine]]\nname = 'cy'\nbuiltin = 'greedy'\nid = 0\n[scoring]\nwin = 3\n")
        .replace('\n', "\r\n");
    desk.write(ROSTER, &edited);
    let said = desk.import(canvas_zip(&[
        ("ada", 10001, "a-1.lisp", b"first"),
        ("cy_LATE", 10003, "c.py", b""),
    ]));
    assert_says(&said, "Added (1):\n  cy-10003\n\nUnchanged: 1");
    assert!(desk.read(ROSTER).starts_with(&edited));
    assert_eq!(
        desk.engines(),
        ["bob 10002", "countess 10001", "cy 0", "cy-10003 10003"]
    );
}

#[test]
fn changed_submissions_are_replaced_only_when_told() {
    let desk = imported();
    let roster = desk.read(ROSTER);
    assert_says(
        &desk.import(download("second", "second")),
        "Changed, but not replaced (2):\n  ada  bob",
    );
    assert_says(
        &desk.refusal("import download.zip --to class --replace=ada,bbo"),
        "`bbo`",
    );
    assert_eq!([desk.read(ADA), desk.read(BOB)], ["first", "first"]);

    desk.run("import --replace=ada download.zip --to class");
    assert_eq!([desk.read(ADA), desk.read(BOB)], ["second", "first"]);
    assert_says(
        &desk.run("import --replace download.zip --to class"),
        "Replaced (1):\n  bob",
    );
    assert_eq!(
        [desk.read(BOB), desk.read("class/replaced/bob/1/b.lisp")],
        ["second", "first"]
    );
    assert_eq!(desk.read(ROSTER), roster);
}

#[test]
fn the_instructor_s_mend_is_no_change_and_stays() {
    let desk = imported();
    desk.write(ADA, "mended");
    assert_says(
        &desk.run("import download.zip --to class --replace"),
        "Unchanged: 2",
    );
    assert_eq!(desk.read(ADA), "mended");
}

#[test]
fn a_student_taken_out_stays_out_until_their_folder_goes() {
    let desk = imported();
    desk.edit(
        ROSTER,
        "[[engine]]\nname = \"bob\"\npath = \"submissions/bob\"\nid = \"10002\"",
        "",
    );
    assert_says(
        &desk.import(download("first", "second")),
        "took them out of the roster (1):\n  bob",
    );
    assert!(!desk.read(ROSTER).contains("bob"));

    fs::remove_dir_all(desk.path("class/submissions")).unwrap();
    desk.import(download("first", "second"));
    assert_eq!(desk.engines(), ["ada 10001", "bob 10002"]);
    assert_eq!([desk.read(ADA), desk.read(BOB)], ["first", "second"]);
}

#[test]
fn an_import_that_was_cut_short_is_finished() {
    for lost in [ROSTER, "class/.imported.json"] {
        let desk = imported();
        fs::remove_file(desk.path(lost)).unwrap();
        desk.import(download("first", "first"));
        assert_eq!(desk.engines(), ["ada 10001", "bob 10002"]);
    }
}

#[test]
fn a_roster_that_cannot_be_added_to_is_left_alone() {
    for (roster, flags, words) in [
        ("game = konane", "", "text needs quotes"),
        ("game = 'konane'", " --game gomoku", "is for konane"),
        (
            "engine = [{ name = 'x', builtin = 'random' }]",
            "",
            "under `[[engine]]`",
        ),
    ] {
        let desk = Desk::new();
        desk.write(ROSTER, roster);
        desk.write("download.zip", download("", ""));
        assert_says(
            &desk.refusal(&format!("import download.zip --to class{flags}")),
            words,
        );
        assert_eq!(desk.files("class"), ["roster.toml"]);
        assert_eq!(desk.read(ROSTER), roster);
    }
}
