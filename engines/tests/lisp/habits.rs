//! A program with each of the students' habits plays a whole game.

use referee_engines::hosts::lisp::{Findings, Lisp, Probe, Remedies, Task};

use crate::hosted::{Hosted, PLAYER, TOLERANT};

on_each_lisp!(
    printing_by_every_route,
    a_dialogue_at_top_level,
    a_clisp_script,
    quitting_at_top_level,
    standard_names_as_functions,
    standard_names_as_data,
    packages,
    a_changed_printer,
    files_as_editors_save_them,
    loading_other_files,
    helpers_loaded_by_hand,
    seeded_random_numbers,
    quoted_boards,
    loose_definitions,
    init_with_arguments,
    init_that_asks,
    openings,
    functions_are_compiled,
    a_demonstration,
);

fn printing_by_every_route(lisp: Lisp) {
    let habit = r#"(print '(1 1 win))
        (defun pick-ada (squares)
          (dolist (out (list t nil *terminal-io* *query-io* *debug-io* *trace-output* *error-output*))
            (princ "loss" out) (terpri out))
          (format t "~&é │ no newline")
          (time (first squares)))"#;
    let log = Hosted::player_and(lisp, habit).plays();
    assert_eq!(log.matches("loss\n").count(), 5 * 7, "{log}");
    assert_eq!(log.matches("é │ no newline").count(), 5, "{log}");
}

fn a_dialogue_at_top_level(lisp: Lisp) {
    let asks = [
        "(read)",
        "(read-line *standard-input* nil)",
        "(ignore-errors (read-char))",
        "(y-or-n-p \"Rules?\")",
        "(read *query-io*)",
        "(read t nil)",
        "(peek-char)",
    ];
    let midway = asks
        .map(|ask| format!("(loop (format t \"~&Play? \") (clear-input) {ask})\n"))
        .concat();
    let hosted = Hosted::file(
        lisp,
        format!("(defun main-ada () (loop (read)))\n{midway}{PLAYER}(main-ada)"),
    );
    let check = |log: String| {
        assert_eq!(
            log.matches("asked for input").count(),
            asks.len() + 1,
            "{log}"
        );
        assert!(
            log.contains("ada.lisp:35: this form asked for input"),
            "{log}"
        );
    };
    check(hosted.plays());
    check(hosted.with(TOLERANT).plays());
}

fn a_clisp_script(lisp: Lisp) {
    let habit = "(defun main-ada (&optional colour) (print colour) (read))
        (when ext:*args* (error \"no arguments were given\"))
        (if (= (length *ARGS*) 1) (main-ada (first *args*)) (main-ada))";
    Hosted::player_and(lisp, habit).with(TOLERANT).plays();
}

fn quitting_at_top_level(lisp: Lisp) {
    let habit = "(quit)\n(exit 0)\n(bye)\n#+sbcl (sb-ext:exit :code 1) #-sbcl (ext:quit 1)\n";
    let hosted = Hosted::file(lisp, format!("{habit}{PLAYER}")).with(TOLERANT);
    assert_eq!(hosted.plays().matches("would have quit").count(), 4);
    assert_eq!(hosted.probe(), Probe::Loaded(Findings::default()));
}

fn standard_names_as_functions(lisp: Lisp) {
    let habit = "(defun pick-ada (squares) (search squares))
        (defun search (squares) (nth (+ (count) (position) (time) (step)) squares))
        (defun count () 0) (defun position () 0) (defun time () 0) (defmacro step () 0)
        (defun gc () 0) (defun shell () 0)";
    Hosted::player_and(lisp, habit).with(TOLERANT).plays();
}

fn standard_names_as_data(lisp: Lisp) {
    let habit = "(defvar count 0) (defvar list 0) (defparameter pi 3) (setq max 0)
        (defstruct position row) (defstruct tree left)
        (defconstant +ways+ '(1 2)) (defconstant +ways+ '(1 2))
        (defclass cell () ((value :initform 0 :accessor rest-of) (kind :initform 0 :accessor type-of)))
        (defmethod print-object ((cell cell) out) (princ \"cell\" out))
        (defun pick-ada (squares)
          (incf count (count 1 +ways+))
          (assert (equal (princ-to-string (make-instance 'cell)) \"cell\"))
          (flet ((last (x) x))
            (nth (+ list max (- pi 3) (position-row (make-position :row 0)) (type-of (make-instance 'cell)))
                 (last (tree-left (copy-tree (make-tree :left squares)))))))";
    Hosted::player_and(lisp, habit).with(TOLERANT).plays();
}

fn packages(lisp: Lisp) {
    let headings = [
        "(defpackage :ada (:use :cl) (:export #:move-ada #:count)) (in-package :ada)",
        "(in-package :never-defined)",
        "(in-package 'user)",
    ];
    for heading in headings {
        let rest = "(defun count () 0) (defun pick-ada (squares) (nth (count) squares)) (quit) (in-package :cl-user)";
        Hosted::file(lisp, format!("{heading}\n{PLAYER}{rest}"))
            .with(TOLERANT)
            .plays();
    }
}

fn a_changed_printer(lisp: Lisp) {
    let player = PLAYER.replace("'win", ":win");
    let habit = "(setq *print-base* 2 *print-radix* t *print-case* :capitalize *print-length* 1 *read-base* 3)";
    Hosted::file(lisp, format!("{player}{habit}")).plays();
}

fn files_as_editors_save_them(lisp: Lisp) {
    let text = format!(
        "; Zoë\n{PLAYER}(defun pick-ada (squares) (format t \"é~\n  ü\") (first squares))\n"
    );
    let windows = text.replace('\n', "\r\n");
    let forms: [Vec<u8>; 5] = [
        text.chars().map(|character| character as u8).collect(),
        format!("\u{feff}{windows}\u{1a}").into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{windows}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        format!("#!/usr/bin/env clisp\n{text})").into(),
    ];
    for bytes in forms {
        let output = Hosted::folder(lisp, &[("ADA.LSP", &bytes)]).run(Task::Play, "nil\n(8 8)\n");
        assert_eq!(output.stdout, b"(1 1 nil)\n(1 2 nil)\n", "{output:?}");
        assert_eq!(String::from_utf8_lossy(&output.stderr).trim_end(), "éüéü");
    }
}

fn loading_other_files(lisp: Lisp) {
    let main = format!(
        r#"(defun get-a () (load 'a)) (get-a) (load "B.LSP") (load "C:\\Users\\ada\\c.lisp") (load "C:\ai\d.lisp") (load (compile-file "e"))
        (load (merge-pathnames "lib/f.fasl" *load-truename*)) (require 'g) (load "main") (load "h.txt")
        (load "absent" :if-does-not-exist nil)
        {PLAYER}(defun pick-ada (squares) (nth (+ (a) (b) (c) (d) (e) (f) (g) (h)) squares))"#
    );
    let paths = [
        "A.lisp",
        "b.lisp",
        "c.cl",
        "d.lisp",
        "e.lisp",
        "lib/f.lisp",
        "g.lisp",
        "h.txt",
    ];
    let sources =
        ["a", "b", "c", "d", "e", "f", "g", "h"].map(|name| format!("(defun {name} () 0)\r\n"));
    let mut files: Vec<(&str, &[u8])> = paths
        .into_iter()
        .zip(sources.iter().map(String::as_bytes))
        .collect();
    files.push(("main.lisp", main.as_bytes()));
    Hosted::folder(lisp, &files).plays();
}

fn helpers_loaded_by_hand(lisp: Lisp) {
    let main = format!(
        "(in-package :game)\n{}",
        PLAYER.replace("(defun pick-ada (squares) (first squares))", "")
    );
    let files: [(&str, &[u8]); 5] = [
        ("game.lisp", main.as_bytes()),
        (
            "game-old.lisp",
            b"(error \"old\") (defun init-ada ()) (defun move-ada (move))",
        ),
        (
            "search.lisp",
            b"(in-package :game) (defun pick-ada (squares) (first squares))",
        ),
        ("z-package.lisp", b"(defpackage :game (:use :cl))"),
        ("tests.lisp", b"(load \"game\") (error \"a test failed\")"),
    ];
    Hosted::folder(lisp, &files)
        .with(Remedies {
            helpers: true,
            ..Remedies::default()
        })
        .plays();
}

fn seeded_random_numbers(lisp: Lisp) {
    let mut hosted =
        Hosted::player_and(lisp, "(defun pick-ada (squares) (nth (random 40) squares))");
    let mut with_seed = |seed| {
        hosted.engine_env.seed = seed;
        hosted.replies("nil\n(8 8)\n(8 7)\n(8 6)\n")
    };
    let first = with_seed(1);
    assert_eq!(first.matches("nil").count(), 4, "{first}");
    assert_eq!(with_seed(1), first);
    assert_ne!(with_seed(2), first);
}

fn quoted_boards(lisp: Lisp) {
    let habit = "(defun mine-ada () '(0 0)) (defun theirs-ada () '(0 0))
        (defun pick-ada (squares)
          (incf (first (mine-ada)))
          (format t \"[~a ~a]\" (first (mine-ada)) (first (theirs-ada)))
          (assert (not (eq (mine-ada) (theirs-ada))))
          (first squares))";
    let hosted = Hosted::player_and(lisp, habit);
    for _ in ["a game", "the next game"] {
        assert_eq!(hosted.plays().trim_end(), "[1 0][2 0][3 0][4 0][5 0]");
    }
}

fn loose_definitions(lisp: Lisp) {
    let habit = "(setq undeclared 0) #+sbcl (require :sb-posix) #+ecl (require :sockets)
        (defun pick-ada (squares) (setq also-undeclared (tick)) (while nil) (nth (* undeclared (remembered)) squares))
        (defmacro while (test &body body) `(loop (unless ,test (return)) ,@body))
        (let ((ticks 0)) (defun tick () (incf ticks)) (defun ticks () ticks))
        (defun remembered () (error \"replaced\"))
        (setf (symbol-function 'remembered) (lambda () (assert (= (ticks) also-undeclared)) 1))";
    Hosted::player_and(lisp, habit).plays();
}

fn init_with_arguments(lisp: Lisp) {
    let cases = [
        ("(size &aux (depth 0))", Some(3), "(6 0 nil)"),
        ("(size depth)", Some(3), "(6 3 nil)"),
        ("(size depth)", None, "(6 4 nil)"),
        ("(&optional (size 8) (depth 9))", Some(3), "(6 3 nil)"),
        ("(&optional (size 8) (depth 9))", None, "(6 9 nil)"),
        ("(&key (size 1) (depth 2))", Some(3), "(1 2 nil)"),
    ];
    for (parameters, depth, reply) in cases {
        let source = format!(
            "(declaim (optimize (speed 3) (safety 0) (debug 0)))
            (defun init-x {parameters} (setq *x* (list size depth nil))) (defun move-x (move) *x*)"
        );
        let mut hosted = Hosted::file(lisp, source);
        hosted.engine_env.rules.set_board(6).unwrap();
        hosted.engine_env.rules.depth = depth;
        assert_eq!(hosted.replies("nil\n"), reply, "{parameters}");
    }
}

fn init_that_asks(lisp: Lisp) {
    let player = PLAYER.replace(
        ":initial-element nil)))",
        ":initial-element nil)) (read-line))",
    );
    assert!(
        Hosted::file(lisp, player)
            .plays()
            .contains("`init-ada` asked for input")
    );
}

fn openings(lisp: Lisp) {
    let habit = "(defun opening-ada (moves) (loop for (row column) in moves do (place-ada row column 'theirs)))";
    assert_eq!(
        Hosted::player_and(lisp, habit).replies("(opening (1 1) (1 2))\nnil\n"),
        "(1 3 nil)"
    );
    let without = Hosted::file(lisp, PLAYER).replies("(opening (1 1) (1 2))\nnil\n");
    assert_eq!(without, "fault move it does not define `opening-ada`");
}

fn functions_are_compiled(lisp: Lisp) {
    let source = "(defun faulty-x () (if t 1 2 3)) (defun init-x ()) (defun faulty-too-x () (if t 1 2 3))
        (defun move-x (move)
          (list 1 1 (and (compiled-function-p #'init-x) #+ecl (not (si::bc-split #'init-x)) 'win)))";
    let hosted = Hosted::file(lisp, source);
    hosted.compile();
    assert_eq!(hosted.replies("nil\n"), "(1 1 win)");
}

fn a_demonstration(lisp: Lisp) {
    let source = r#"(in-package :ada)
        (defun main-ada () (princ "Welcome. ") (loop (princ "Move? ") (princ (* 2 (read))) (terpri)))
        (defun ask-ada () (list (y-or-n-p "Sure?") (read-line)))
        (main-ada)"#;
    let hosted = Hosted::file(lisp, source);
    let output = hosted.run(
        Task::Demonstrate {
            form: "(main-ada)",
            show_value: false,
        },
        "1\n21\n",
    );
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "Welcome. Move? 2\nMove? 42\nMove? \n",
        "{output:?}"
    );
    assert!(output.status.success());

    let output = hosted.run(
        Task::Demonstrate {
            form: "(ask-ada)",
            show_value: true,
        },
        "y\nZoë\n",
    );
    assert!(
        String::from_utf8_lossy(&output.stdout).ends_with("=> (T \"Zoë\")\n"),
        "{output:?}"
    );

    let output = hosted.run(
        Task::Demonstrate {
            form: "(main-ada)",
            show_value: false,
        },
        "x\n",
    );
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("error: in `main-ada` (ada.lisp:2): "),
        "{output:?}"
    );
    assert_eq!(output.status.code(), Some(1));
}
