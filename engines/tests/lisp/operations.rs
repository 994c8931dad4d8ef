//! The host against a plain `load`, on the operations of `operations.lisp`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use referee_engines::hosts::lisp::{Lisp, Task};

use crate::hosted::Hosted;

on_each_lisp!(the_manual_lists_every_difference_from_a_plain_load);

const MANUAL: &str = include_str!("../../../docs/lisp.md");

const FILES: [(&str, &[u8]); 6] = [
    ("src/ada.lisp", include_bytes!("operations.lisp")),
    ("src/ada.dat", b"(setf (get 'x 'dat) 1)"),
    ("src/weights.txt", b"(1 10 100)"),
    ("src/lib/util.lisp", b"(setf (get 'x 'util) 2)"),
    (
        "src/lib/fast.lisp",
        b"(defun fast (x) (* x x)) (eval-when (:load-toplevel) (setf (get 'x 'fast) t))",
    ),
    ("notes.txt", b"Run it in src."),
];

/// Each operation's form, and what it returned and printed.
fn outcomes(folder: &Path, log: &[u8]) -> Vec<(String, String)> {
    let log = String::from_utf8_lossy(log);
    let results = fs::read_to_string(folder.join("src/results.txt")).expect(&log);
    let lines: Vec<&str> = results.lines().collect();
    let (loading, moving) = lines.split_at(lines.len() / 2);
    // A mark stands before each operation, and after the last of each half.
    let mut printed = log.split("\n@@\n");
    let mut outcomes = Vec::new();
    for half in [loading, moving] {
        printed.next();
        outcomes.extend(half.chunks(2).zip(&mut printed).map(|(pair, text)| {
            (
                pair[0].to_owned(),
                format!("{}, printing {text:?}", pair[1]),
            )
        }));
    }
    outcomes
}

/// As a student would run it, but with nobody at the keyboard.
fn plain_outcomes(lisp: Lisp) -> Vec<(String, String)> {
    let folder = tempfile::tempdir().unwrap();
    crate::hosted::write_files(folder.path(), &FILES);
    let call = "(progn (init-ada) (move-ada nil) (values))";
    let command = match lisp {
        Lisp::Sbcl => {
            format!("sbcl --no-userinit --non-interactive --load ada.lisp --eval '{call}'")
        }
        Lisp::Ecl => format!("ecl --norc -q --load ada.lisp --eval '{call}' --eval '(ext:quit)'"),
        // With `-x`, the form itself would be standard input.
        Lisp::Clisp => format!(
            "clisp -q -q -norc -i ada.lisp -x '(let ((*standard-input* (ext:make-stream :input))) {call})'"
        ),
    };
    let output = Command::new("sh")
        .args(["-c", &format!("ulimit -t 60; {command} 2>&1")])
        .current_dir(folder.path().join("src"))
        .env_clear()
        .envs([("PATH", env!("PATH")), ("LANG", "C.UTF-8")])
        .stdin(Stdio::null())
        .output()
        .unwrap();
    outcomes(folder.path(), &output.stdout)
}

fn the_manual_lists_every_difference_from_a_plain_load(lisp: Lisp) {
    let plain = plain_outcomes(lisp);
    assert!(plain.len() > 1500, "{}", plain.len());

    let host = Hosted::folder(lisp, &FILES);
    host.compile();
    let output = host.run(Task::Play, "nil\n");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "(1 1 nil)\n");
    let hosted = outcomes(host.path(), &output.stderr);
    assert_eq!(hosted.len(), plain.len());

    let (_, section) = MANUAL
        .split_once("## Differences from a plain `load`")
        .unwrap();
    let section = section.split("\n## ").next().unwrap();
    // One row must quote the operation, and the stream if it was tried on several.
    let is_listed = |(form, outcome): &(String, String)| {
        let stream = outcome
            .split_once("with s = ")
            .and_then(|(_, rest)| rest.split(':').next());
        let quotes = |row: &str, text: &str| row.contains(&format!("`{text}`"));
        (section.lines()).any(|row| quotes(row, form) && stream.is_none_or(|s| quotes(row, s)))
    };
    let unlisted: Vec<String> = (plain.iter().zip(&hosted))
        .filter(|(plain, hosted)| plain != hosted && !is_listed(plain))
        .map(|((form, plain), (_, hosted))| format!("{form}\n  plain: {plain}\n   host: {hosted}"))
        .collect();
    assert!(unlisted.is_empty(), "{}", unlisted.join("\n"));
}
