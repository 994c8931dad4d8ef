//! What becomes of one student's files.

use std::os::unix::fs::PermissionsExt;

use tar::EntryType::{Link, Regular, Symlink};

use crate::archives::{canvas_zip, gzip, tar, zip, zip_of_names};
use crate::support::{Desk, assert_says};

/// Imports Ada's files from Canvas, beside another student's.
pub(crate) fn hand_in(files: &[(&str, &[u8])]) -> (Desk, String) {
    let mut all: Vec<_> = files
        .iter()
        .map(|&(name, bytes)| ("ada", 10001, name, bytes))
        .collect();
    all.push(("bob", 10002, "bob.lisp", b""));
    let desk = Desk::new();
    let said = desk.import(canvas_zip(&all));
    (desk, said)
}

#[track_caller]
fn assert_becomes(files: &[(&str, &[u8])], expected: &[&str]) {
    assert_eq!(hand_in(files).0.files("class/submissions/ada"), expected);
}

#[test]
fn canvas_s_numbers_come_off() {
    assert_becomes(
        &[
            ("main-2.lsp", b"(load \"util\")"),
            ("util-1.lsp", b"(defun util-1 ())"),
        ],
        &["main.lsp", "util.lsp"],
    );
    assert_becomes(
        &[("Main (1)-1.java", b""), ("Makefile-3", b"")],
        &["Main.java", "Makefile"],
    );
}

#[test]
fn canvas_s_marks_come_off_wherever_they_stand() {
    let marked = [
        "util-UUID.lsp",
        "game-1.lib.js",
        "rules-UUID.test.py",
        "Makefile-UUID",
        "part-1-UUID.lisp",
        "gson-2.10.jar",
    ];
    let marked = marked.map(|name| name.replace("UUID", "0b9f4c1e-6a7d-4e0b-9c55-3f1d2e8a7b64"));
    assert_becomes(
        &marked.each_ref().map(|name| (&**name, &b""[..])),
        &[
            "Makefile",
            "game.lib.js",
            "gson-2.10.jar",
            "part-1.lisp",
            "rules.test.py",
            "util.lsp",
        ],
    );
    assert_becomes(
        &[("main.lsp", b"(load \"util\")"), ("util-1-2.lsp", b"")],
        &["main.lsp", "util.lsp"],
    );
}

#[test]
fn a_virtual_environment_is_dropped_under_any_name_and_counts_for_no_limit() {
    let packages =
        (0..10_001).map(|number| format!("p/my env/lib/python3.12/site-packages/{number}.py"));
    let others = [
        "p/my env/bin/python",
        "p/my env/pyvenv.cfg",
        "p/main.py",
        "p/bin/tool.py",
    ];
    let names: Vec<String> = packages.chain(others.map(str::to_owned)).collect();
    let tarball = tar(&names
        .iter()
        .map(|name| (Regular, &**name, ""))
        .collect::<Vec<_>>());
    assert_becomes(&[("p.tar", &tarball)], &["bin/tool.py", "main.py"]);

    let in_project = [
        "Lib/site-packages/x.py",
        "Scripts/activate",
        "lib/own.py",
        "main.py",
        "pyvenv.cfg",
    ];
    assert_becomes(
        &[("p.zip", &zip_of_names(&in_project))],
        &["lib/own.py", "main.py"],
    );
    let desk = Desk::new();
    for name in in_project {
        desk.write(&format!("handed-in/ada/{name}"), "");
    }
    desk.run("import handed-in --to class");
    assert_eq!(
        desk.files("class/submissions/ada"),
        ["lib/own.py", "main.py"]
    );
}

#[test]
fn a_student_s_own_numbers_stay() {
    assert_becomes(
        &[("part-1.lisp", b""), ("part-2.lisp", b"")],
        &["part-1.lisp", "part-2.lisp"],
    );
    assert_becomes(
        &[("main.lisp", b"(load \"Part-1\")"), ("part-1.lisp", b"")],
        &["main.lisp", "part-1.lisp"],
    );
    assert_becomes(&[("fall-2024.lisp", b"")], &["fall-2024.lisp"]);
}

#[test]
fn inner_archives_are_opened_and_unwrapped() {
    let tarball = gzip(&tar(&[
        (Regular, "./p/main.c", ""),
        (Regular, "./p/lib/x.h", ""),
    ]));
    assert_becomes(
        &[("p.tar-1.gz", &tarball), ("readme.txt", b"")],
        &["lib/x.h", "main.c", "readme.txt"],
    );
    assert_becomes(&[("misnamed.zip", &tarball)], &["lib/x.h", "main.c"]);
    assert_becomes(&[("a.lisp.gz", &gzip(b"x"))], &["a.lisp"]);
    assert_becomes(
        &[(
            "p.ZIP",
            &zip(&[("final/code.zip", zip_of_names(&[r"src\a.py"]))]),
        )],
        &["a.py"],
    );
    assert_becomes(
        &[
            ("main.lisp", b""),
            ("lib.zip", &zip_of_names(&["lib/u.lisp"])),
        ],
        &["lib/u.lisp", "main.lisp"],
    );
}

#[test]
fn reports_and_litter_are_dropped() {
    let project = zip_of_names(&[
        "p/a.lisp",
        "p/book.txt",
        "p/a.lisp~",
        "p/#a.lisp#",
        "p/.a.lisp.swp",
        "p/a.fasl",
        "p/Report.docx",
        "p/.git/HEAD",
        "p/target/debug/a",
        "p/Thumbs.db",
        "__MACOSX/p/._a.lisp",
    ]);
    assert_becomes(
        &[("p.zip", &project), (".DS_Store", b""), ("demo.mp4", b"")],
        &["a.lisp", "book.txt"],
    );
}

#[test]
fn a_program_saved_as_text_gets_its_extension() {
    assert_becomes(
        &[("a.py.txt", b""), ("notes.txt", b"")],
        &["a.py", "notes.txt"],
    );
    assert_becomes(&[("five.TXT", b"(DEFUN MOVE-ABC (m))")], &["five.lisp"]);
    assert_becomes(
        &[("a.lisp", b""), ("listing.txt", b"(defun move-abc (m))")],
        &["a.lisp", "listing.txt"],
    );
}

#[test]
fn scripts_can_run_and_contents_are_untouched() {
    let (desk, _) = hand_in(&[("bot", b"#!/bin/sh\r\n"), ("a.lisp", b"x")]);
    let runs = |file: &str| desk.path(file).metadata().unwrap().permissions().mode() & 0o100 != 0;
    assert!(runs("class/submissions/ada/bot") && !runs("class/submissions/ada/a.lisp"));
    assert_eq!(desk.read("class/submissions/ada/bot"), "#!/bin/sh\r\n");
}

#[test]
fn links_within_a_submission_become_copies() {
    let links = tar(&[
        (Regular, "p/a.c", "code"),
        (Symlink, "p/lib/b.c", "../a.c"),
        (Link, "p/c.c", "p/a.c"),
    ]);
    let (desk, _) = hand_in(&[("p.tar", &links)]);
    for file in ["class/submissions/ada/lib/b.c", "class/submissions/ada/c.c"] {
        assert!(!desk.path(file).is_symlink());
        assert_eq!(desk.read(file), "code");
    }
}

#[test]
fn files_that_want_one_name_are_reported() {
    let project = zip(&[
        ("a.lisp", "zipped"),
        ("same.lisp", "same"),
        ("same.lisp/b.lisp", ""),
    ]);
    let (desk, said) = hand_in(&[
        ("p.zip", &project),
        ("a.lisp", b"loose"),
        ("same.lisp", b"same"),
    ]);
    assert_eq!(desk.read("class/submissions/ada/a.lisp"), "loose");
    assert_says(&said, "To check (2):\n  ada: a.lisp was handed in twice");
}
