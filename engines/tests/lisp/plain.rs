//! What works under a plain `load` plays with no remedy, and as compiled code.

use referee_engines::hosts::lisp::{Findings, Lisp, Probe, Remedies, Task};

use crate::hosted::{Hosted, PLAYER};

on_each_lisp!(
    loose_ends_in_the_source,
    the_entry_s_folder_and_its_neighbours,
    packages_of_its_own,
    odd_file_names,
    a_pause_for_enter,
    all_code_is_compiled,
    names_that_a_late_move_would_miss,
);

/// [`PLAYER`] after `before`, with a move that fails unless `check` is true.
fn checking(before: &str, check: &str) -> String {
    let player = PLAYER.replace(
        "(first squares)",
        &format!("(assert {check}) (first squares)"),
    );
    format!("{before}\n{player}")
}

fn loose_ends_in_the_source(lisp: Lisp) {
    let before = r#"(defun turns () '#1=(x o . #1#)) (defun other-turns () '#2=(x o . #2#))
        (eval-when (compile load eval) (defmacro twice (x) `(* 2 ,x)))
        (defun expand (quoted) (cons '+ (second quoted)))
        (defmacro sum-over (quoted) (expand quoted))
        (defun level () 1) (defun ask () (level))
        (defun go-deeper () (defun level () 2))"#;
    let check = "(and (eq (nth (twice 2) (turns)) (first (other-turns))) (= (sum-over '(1 2)) 3)
        (go-deeper) (= (ask) 2) (print '(x o) t))";
    Hosted::file(lisp, checking(before, check)).plays();
}

fn the_entry_s_folder_and_its_neighbours(lisp: Lisp) {
    let check = r#"(and (= *weight* (with-open-file (in "weight.txt") (read in)))
        (with-open-file (out "game.log" :direction :output :if-exists :supersede) (princ "●" out))
        (with-open-file (in "names.txt") (read-line in)))"#;
    let main = checking(
        "(load \"ada.dat\") (defun size (board) (length board))",
        check,
    );
    let files: [(&str, &[u8]); 5] = [
        ("my code/ada.lisp", main.as_bytes()),
        ("my code/ada.dat", b"(defparameter *weight* 10)"),
        ("my code/weight.txt", b"10"),
        ("my code/names.txt", b"Zoe\n"),
        (
            "my code/run.lisp",
            b"(setf board '(x o x)) (print (size board))",
        ),
    ];
    Hosted::folder(lisp, &files).plays();
}

fn packages_of_its_own(lisp: Lisp) {
    let before = "(defun before () (search '(x) '(o x)))
        (defpackage :tree (:use :cl) (:shadow #:search) (:export #:node-depth))
        (in-package :tree)
        (defstruct node depth)
        (defun search (depth) (make-node :depth depth))
        (in-package :cl-user)
        (shadow 'count) (defun count () 3)";
    let check = "(= (+ (before) (tree:node-depth (tree::search 1)) (search '(x) '(o x))) (count))";
    Hosted::file(lisp, checking(before, check)).plays();
}

fn odd_file_names(lisp: Lisp) {
    let main = checking("(load \"größe\")", "(size)");
    for name in ["Zoë/ada (final)?.lisp", "-[1]/a*b.v2.lisp"] {
        let helper = format!("{}/größe.lisp", name.split('/').next().unwrap());
        let files = [(name, main.as_bytes()), (&helper, b"(defun size () 8)")];
        assert_eq!(
            Hosted::folder(lisp, &files).replies("nil\n"),
            "(1 1 nil)",
            "{name}"
        );
    }
}

fn a_pause_for_enter(lisp: Lisp) {
    let before = "(progn (read-line *standard-input* nil) (defvar *ready* t))";
    let source = checking(before, "(and (not (read-char nil nil)) *ready*)");
    assert!(
        !Hosted::file(lisp, source)
            .plays()
            .contains("asked for input")
    );
}

fn all_code_is_compiled(lisp: Lisp) {
    // Each place reports on a closure that it makes, which is of the same kind as its own code.
    let main = r#"(defmacro here () '(let ((x (random 2))) (lambda () x)))
        (defun plain () (here))
        (defmethod a-method ((x integer)) (here))
        (let ((count 0)) (labels ((local () (incf count) (here))) (defun in-let () (local))))
        (defparameter *in-variable* (lambda () (here)))
        (defmacro define (name) `(progn (defvar *defined* t) (defun ,name () (here))))
        (define from-macro)
        (defmethod early-method ((x integer)) (let ((*late* x)) (here)))
        (defun early (late) (list late (here)))
        (defvar *late*) (defvar late)
        (defun init-x () (load "by-init"))
        (defun move-x (move)
          (load "by-move")
          (dolist (each (list (plain) (a-method 1) (in-let) (funcall *in-variable*) (from-macro)
                              (early-method 1) (second (early 1)) (by-init) (by-move)))
            (princ (if (and (compiled-function-p each) #+ecl (not (si::bc-split each))) "c" "i")))
          '(1 1 nil))"#;
    let files: [(&str, &[u8]); 3] = [
        ("x.lisp", main.as_bytes()),
        ("by-init.lisp", b"(defun by-init () (here))"),
        ("by-move.lisp", b"(defun by-move () (here))"),
    ];
    let hosted = Hosted::folder(lisp, &files);
    hosted.compile();
    let output = hosted.run(Task::Play, "nil\n");
    assert_eq!(
        String::from_utf8_lossy(&output.stderr).trim(),
        "ccccccccc",
        "{output:?}"
    );
}

fn names_that_a_late_move_would_miss(lisp: Lisp) {
    let missing = |hosted: Hosted| match hosted.probe() {
        Probe::Loaded(Findings { missing, .. }) => missing.map(|text| text.to_string()),
        other => panic!("{other:?}"),
    };
    let with_helper = |check: &str| {
        let main = checking("(defun main-ada () (welcome))", check);
        let helper = b"(defun endgame ()) (defun welcome ()) (defvar *book* t)";
        Hosted::folder(
            lisp,
            &[("ada.lisp", main.as_bytes()), ("more.lisp", helper)],
        )
    };
    assert_eq!(missing(with_helper("t")), None);
    assert_eq!(
        missing(with_helper("(or t (endgame))")).unwrap(),
        "the function ENDGAME is not defined"
    );
    assert_eq!(
        missing(with_helper("(or t *book*)")).unwrap(),
        "the variable *BOOK* has no value"
    );
    let helpers = Remedies {
        helpers: true,
        ..Remedies::default()
    };
    assert_eq!(
        missing(with_helper("(or t (endgame) *book*)").with(helpers)),
        None
    );
    assert_eq!(
        missing(with_helper("(or t (string-concat))")).is_none(),
        lisp == Lisp::Clisp
    );
}
