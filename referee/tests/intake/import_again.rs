//! A newer download, into a class that the instructor has worked on.

use std::fs;

use referee_tournaments::digest::Digest;
use serde_json::json;

use crate::archives::{canvas_zip, zip, zip_with_raw_name};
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

#[test]
fn a_missing_student_enters_when_a_program_comes() {
    let desk = Desk::new();
    let without = canvas_zip(&[
        ("ada", 10001, "a.lisp", b"first"),
        ("bob", 10002, "report.pdf", b""),
    ]);
    desk.import(&without);
    desk.edit(ROSTER, "name = \"bob\"", "name = \"Bob Li\" # renamed");
    let roster = desk.read(ROSTER).replace('\n', "\r\n");
    desk.write(ROSTER, &roster);
    assert_says(
        &desk.import(&without),
        "until a program is imported (1):\n  bob",
    );
    assert_eq!(desk.read(ROSTER), roster);

    assert_says(
        &desk.import(download("first", "at last")),
        "No longer missing (1):\n  Bob Li",
    );
    let entered = roster.replace("\nmissing = true", "\npath = \"submissions/Bob-Li\"");
    assert_eq!(desk.read(ROSTER), entered);
    assert_says(
        &desk.import(&without),
        "their entry in the roster stays as it is",
    );
    assert_eq!(desk.read("class/submissions/Bob-Li/b.lisp"), "at last");
    assert_eq!(desk.read(ROSTER), entered);
}

#[test]
fn a_missing_student_taken_out_stays_out() {
    let desk = Desk::new();
    let without = canvas_zip(&[
        ("ada", 10001, "a.lisp", b""),
        ("bob", 10002, "report.pdf", b""),
    ]);
    desk.import(&without);
    desk.edit(
        ROSTER,
        "[[engine]]\nname = \"bob\"\nmissing = true\nid = \"10002\"",
        "",
    );
    assert_says(&desk.import(&without), "Not placed (1):\n  bob");
    assert!(!desk.read(ROSTER).contains("bob"));
}

/// A class as release 0.1 left it, from each student's key, folder, file and content.
fn released_class(students: &[(&str, &str, &str, &str)]) -> Desk {
    let desk = Desk::new();
    let (mut roster, mut ledger) = (String::new(), serde_json::Map::new());
    for &(key, folder, file, content) in students {
        desk.write(&format!("class/submissions/{folder}/{file}"), content);
        let id = key
            .strip_prefix("id ")
            .map(|id| format!("id = '{id}'\n"))
            .unwrap_or_default();
        roster += &format!("[[engine]]\nname = '{folder}'\npath = 'submissions/{folder}'\n{id}");
        let digest = Digest::of([file.as_bytes(), blake3::hash(content.as_bytes()).as_bytes()]);
        ledger.insert(key.to_owned(), json!({"folder": folder, "digest": digest}));
    }
    desk.write(ROSTER, roster);
    desk.write(
        "class/.imported.json",
        json!({"students": ledger}).to_string(),
    );
    desk
}

fn everything(desk: &Desk) -> Vec<(String, String)> {
    let with_content = |file: String| (desk.read(&format!("class/{file}")), file);
    desk.files("class").into_iter().map(with_content).collect()
}

#[test]
fn a_class_that_the_release_imported_stays_as_it_is() {
    let marked = "a-0b9f4c1e-6a7d-4e0b-9c55-3f1d2e8a7b64.lisp";
    let canvas = released_class(&[
        ("id 10001", "ada", marked, "a"),
        ("id 10002", "bob", "b.lisp", "b"),
    ]);
    let canvas_download = canvas_zip(&[
        ("ada", 10001, marked, b"a"),
        ("bob", 10002, "b.lisp", b"b"),
        ("cy", 10003, "c.pdf", b""),
    ]);
    let gbk = released_class(&[
        ("name ada", "ada", "a.lisp", "Ada's"),
        ("name ╒┼╚²", "²", "a.lisp", "theirs"),
    ]);
    for (desk, download) in [
        (&canvas, canvas_download),
        (&gbk, zip_with_raw_name(b"\xd5\xc5\xc8\xfd")),
    ] {
        let before = everything(desk);
        assert_says(&desk.import(download), "Unchanged: 2");
        assert_eq!(everything(desk), before);
    }
    canvas.run("import download.zip --to class --replace=ada");
    assert_eq!(canvas.files("class/submissions/ada"), ["a.lisp"]);
}

#[test]
fn a_download_that_the_release_misread_needs_a_new_folder() {
    let folder = "11-7 - Ada - Dec 5, 2026 1149 AM";
    let desk = released_class(&[(&format!("name {folder}"), "11-7-Ada", "a.py", "a")]);
    let before = everything(&desk);
    desk.write("download.zip", zip(&[(format!("{folder}/a.py"), "a")]));
    assert_says(
        &desk.refusal("import download.zip --to class"),
        "give --to a new folder",
    );
    assert_eq!(everything(&desk), before);
}

#[test]
fn a_late_program_is_marked_unless_the_instructor_has_decided() {
    let desk = Desk::new();
    let class = |ending: &str, cy: &str, content: &[u8]| {
        let [ada, bob, cy_name] = ["ada", "bob", "cy"].map(|name| format!("{name}{ending}"));
        canvas_zip(&[
            (&ada, 10001, "a.py", content),
            (&bob, 10002, "b.py", content),
            (&cy_name, 10003, cy, content),
        ])
    };
    let late = || -> Vec<bool> {
        desk.roster()
            .engines
            .iter()
            .map(|engine| engine.late)
            .collect()
    };
    desk.import(class("", "report.pdf", b"first"));
    desk.edit(ROSTER, "name = \"bob\"", "name = \"bob\"\nlate = false");
    desk.import(class("_LATE", "c.py", b"second"));
    assert_eq!(late(), [false, false, true]);
    desk.run("import download.zip --to class --replace");
    assert_eq!(late(), [true, false, true]);
}
