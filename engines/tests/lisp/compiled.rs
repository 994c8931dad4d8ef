//! What SBCL compiles ahead of the games, and what it must leave to each game.

use std::fs;

use referee_engines::hosts::lisp::{COMPILED_FOLDER, Lisp, Task};

use crate::hosted::Hosted;

/// What the program prints of `value` when it is asked for a move, with this seed.
fn shown(hosted: &mut Hosted, seed: u32) -> String {
    hosted.engine_env.seed = seed;
    let log = hosted.run(Task::Play, "nil\n").stderr;
    String::from_utf8(log).unwrap().trim().to_owned()
}

fn program(definitions: &str) -> Hosted {
    let more = format!("{definitions}\n(defun pick-ada (squares) (princ (value)) (first squares))");
    Hosted::player_and(Lisp::Sbcl, &more)
}

#[test]
#[ignore = "needs sbcl"]
fn what_a_program_chooses_as_it_loads_is_chosen_anew_in_each_game_on_sbcl() {
    let cases = [
        "(defun value () #.(random 1000000))",
        "(defun value () (load-time-value (random 1000000)))",
        "(defconstant +lot+ (random 1000000)) (defun value () +lot+)",
        "(defmacro lot () (random 1000000)) (defun value () (lot))",
        "(defun value () (macrolet ((lot () (random 1000000))) (lot)))",
        "(define-symbol-macro lot #.(random 1000000)) (defun value () lot)",
        "(declaim (inline lot)) (defun lot () #.(random 1000000)) (defun value () (lot))",
    ];
    for definitions in cases {
        let mut hosted = program(definitions);
        let before = [1, 2].map(|seed| shown(&mut hosted, seed));
        assert_ne!(before[0], before[1], "{definitions}");
        hosted.compile();
        assert_eq!(
            [1, 2].map(|seed| shown(&mut hosted, seed)),
            before,
            "{definitions}"
        );
    }
}

#[test]
#[ignore = "needs sbcl"]
fn changing_one_quoted_row_changes_no_other_on_sbcl() {
    for other in ["(x 0)", "(o 0)", "(0)", "(o x 0)"] {
        for rows in [
            format!("'((x 0) {other})"),
            format!("(reverse '({other} (x 0)))"),
            format!("(list '(x 0) '{other})"),
        ] {
            let mut hosted = program(&format!(
                "(defun rows () {rows})
                 (defun value () (let ((rows (rows))) (setf (cadar rows) 9) (second rows)))"
            ));
            let before = shown(&mut hosted, 1);
            hosted.compile();
            assert_eq!(shown(&mut hosted, 1), before, "{rows}");
        }
    }
}

#[test]
#[ignore = "needs sbcl"]
fn compiled_functions_are_used_unless_another_version_of_sbcl_made_them() {
    let from_a_file = "(sb-c::debug-source-namestring
        (sb-di:code-location-debug-source (sb-di:frame-code-location (sb-di:top-frame))))";
    let mut hosted = program(&format!(
        "(defun value () (pathname-name (or {from_a_file} \"\")))"
    ));
    hosted.compile();
    assert_eq!(shown(&mut hosted, 1), "form");

    for file in fs::read_dir(hosted.path().join(COMPILED_FOLDER)).unwrap() {
        let path = file.unwrap().path();
        let mut bytes = fs::read(&path).unwrap();
        // The format's version follows the text at the start, which ends in this byte.
        let version = bytes.iter().position(|&byte| byte == 0xff).unwrap();
        bytes[version + 1..][..32]
            .iter_mut()
            .for_each(|byte| *byte ^= u8::from(byte.is_ascii_digit()));
        fs::write(path, bytes).unwrap();
    }
    assert_ne!(shown(&mut hosted, 1), "form");
    assert_eq!(hosted.replies("nil\n"), "(1 1 nil)");
}
