//! A program that cannot play gets the right explanation, at once.

use referee_engines::hosts::lisp::{Findings, Lisp, Probe};

use crate::hosted::{Hosted, PLAYER};

on_each_lisp!(
    load_errors,
    errors_in_a_move,
    endless_recursion,
    wrong_return_values,
    flaws
);

#[track_caller]
fn assert_says(hosted: &Hosted, start: &str, part: &str) {
    let said = hosted.replies("nil\n");
    assert!(
        said.starts_with(start) && said.contains(part),
        "wanted {start:?} and {part:?}, but got {said:?}"
    );
}

fn load_errors(lisp: Lisp) {
    let cases = [
        (
            "; é\n#| a\ncomment |# #+nil (x)\n(print\n unknown)",
            "ada.lisp:30: ",
            "the variable UNKNOWN has no value",
        ),
        (
            "(defun a ()\n (b)\n(defun b () (nowhere:c))\n",
            "ada.lisp:27: ",
            "the form that starts here is never closed",
        ),
        (
            "(defun a ()\n (princ \"x))\n",
            "ada.lisp:28: ",
            "the string that starts here is never closed",
        ),
        ("\n(defun a ()\n (nowhere:b))", "ada.lisp:28: ", "NOWHERE"),
        (
            "(load \"quicklisp/setup\")",
            "ada.lisp:27: ",
            "it loads \"quicklisp/setup\", which was not handed in",
        ),
        (
            "(defun a () (error \"no ~a\" 'luck))\n(a)",
            "ada.lisp:28: in `a` (ada.lisp:27): ",
            "no LUCK",
        ),
        (
            "(defun init-ada () (list (absent)))",
            "in `init-ada` (ada.lisp:27): ",
            "the function ABSENT is not defined",
        ),
        (
            "(defun init-ada (a b c))",
            "in `init-ada` (ada.lisp:27): ",
            "more than two arguments",
        ),
    ];
    for (more, place, cause) in cases {
        assert_says(
            &Hosted::player_and(lisp, more),
            &format!("fault load {place}"),
            cause,
        );
    }
    let main = format!("(load \"util\")\n{PLAYER}");
    let nested = Hosted::folder(
        lisp,
        &[
            ("ada.lisp", main.as_bytes()),
            ("lib/Util.lsp", b"\r\r(car 1)"),
        ],
    );
    assert_says(&nested, "fault load lib/Util.lsp:3: ", "1");
    let swallowed = Hosted::file(
        lisp,
        "(defun init-x ())\n(defun a ()\n(defun move-x (move)))",
    );
    assert_says(
        &swallowed,
        "fault load ada.lisp:3: ",
        "check the parentheses",
    );
}

fn errors_in_a_move(lisp: Lisp) {
    let cases = [
        (
            "(list (mapcar (lambda (x) (/ 1 (- (car x) 1))) squares))",
            "in `pick-ada` (ada.lisp:27): ",
            "division by zero",
        ),
        (
            "(list (score-ada 'x))",
            "in `score-ada` (ada.lisp:28): ",
            "X",
        ),
        ("(break) squares", "in `pick-ada` (ada.lisp:27): ", ""),
        ("(ignore-errors (read))", "`move-ada` asked for input", ""),
        ("(quit)", "`move-ada` quit Lisp", ""),
    ];
    for (body, start, part) in cases {
        let more =
            format!("(defun pick-ada (squares) {body})\n(defun score-ada (square) (1+ square))");
        let hosted = Hosted::player_and(lisp, &more);
        assert_says(&hosted, &format!("fault move {start}"), part);
        if lisp.compiles_ahead() && !part.is_empty() {
            hosted.compile();
            assert_says(&hosted, &format!("fault move {start}"), part);
        }
    }
}

fn endless_recursion(lisp: Lisp) {
    let hosted = Hosted::player_and(
        lisp,
        "(defun pick-ada (squares) (cons 1 (pick-ada squares)))",
    );
    // CLISP has unwound its stack by the time that anything can look at it.
    let culprit = if lisp == Lisp::Clisp {
        "move-ada"
    } else {
        "pick-ada"
    };
    for _ in ["as it is", "compiled ahead"] {
        assert_says(
            &hosted,
            &format!("fault move in `{culprit}`"),
            "the stack overflowed",
        );
        hosted.compile();
    }
    let at_top_level = Hosted::player_and(lisp, "(defun deep () (1+ (deep)))\n(deep)");
    assert_says(
        &at_top_level,
        "fault load ada.lisp:28: ",
        "the stack overflowed",
    );
}

fn wrong_return_values(lisp: Lisp) {
    let cases = [
        ("'(2 4)", "(2 4)"),
        ("(format t \"(2 4 nil)~%\")", "NIL"),
        ("'(2 4 t)", "(2 4 T)"),
        ("\"loss\"", "\"loss\""),
        ("'(2.0 4 nil)", "(2.0 4 NIL)"),
        ("'(2 . 4)", "(2 . 4)"),
        ("'(1000000000 4 nil)", "(1000000000 4 NIL)"),
        (
            "(let ((ring (list 1))) (setf (cdr ring) ring))",
            "#1=(1 . #1#)",
        ),
    ];
    for (body, quote) in cases {
        let hosted = Hosted::file(
            lisp,
            format!("(defun init-x ()) (defun move-x (move) {body})"),
        );
        assert_says(
            &hosted,
            &format!("fault move `move-x` returned {quote}, but"),
            "(4 5 nil)",
        );
    }
}

fn flaws(lisp: Lisp) {
    let probe = Hosted::player_and(lisp, "(defun unused-ada (x) (let ((a 1 2)) a))").probe();
    match (lisp, &probe) {
        (Lisp::Ecl, Probe::Failed { why, .. }) => {
            assert!(why.to_string().starts_with("ada.lisp:27: "))
        }
        (
            _,
            Probe::Loaded(Findings {
                unused_flaw: Some(why),
                flaw: None,
                ..
            }),
        ) => {
            assert!(
                why.to_string()
                    .starts_with("in `unused-ada` (ada.lisp:27): "),
                "{why}"
            )
        }
        _ => panic!("{probe:?}"),
    }
}

/// Each program stops by itself at 480 MB.
fn outgrows_its_memory(lisp: Lisp) {
    for hoard in [
        "(loop repeat 30000 collect (make-list 1000))",
        "(make-array 60000000)",
    ] {
        let mut hosted = Hosted::player_and(
            lisp,
            &format!("(defun pick-ada (squares) (setq *x* {hoard}) '(1 1))"),
        );
        hosted.memory = 128 << 20;
        assert_eq!(hosted.replies("nil\n"), "fault memory", "{hoard}");
    }
}

#[test]
#[ignore = "needs sbcl"]
fn sbcl_says_when_its_heap_is_full() {
    outgrows_its_memory(Lisp::Sbcl);
}

#[test]
#[ignore = "needs ecl"]
fn ecl_says_when_its_heap_is_full() {
    outgrows_its_memory(Lisp::Ecl);
}
