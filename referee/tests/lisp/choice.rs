//! Which Lisp, and which way of loading, a program gets.

use crate::class::program;
use crate::support::{Desk, assert_says};
use crate::{assert_well_played, games, records, write_roster};

/// The starter kit, which evaluates `form` before each move. It counts them in `*turn*`.
fn evaluating(before: &str, form: &str) -> String {
    let more = format!(
        "(defvar *turn* 0)
        (defun choose-move-ada () (incf *turn*) {form} (first (legal-moves-ada)))"
    );
    format!("{before}\n{}", program("ada", &more))
}

/// Plays a match, which must go well. Gives the Lisp that played, and the warnings.
#[track_caller]
fn lisp_of(files: &[(&str, &str)]) -> (String, String) {
    let desk = Desk::new();
    for (path, text) in files {
        desk.write(&format!("ada/{path}"), text);
    }
    let opponent = "[[engine]]\nname = 'random'\nbuiltin = 'random'";
    write_roster(&desk, opponent, &[("ada", "ada", "")]);
    let (_, errors) = desk.expect(0, "run roster.toml");
    assert_well_played(&games(&desk, "results/roster"));
    let records = records(&desk);
    let game = records
        .iter()
        .find(|game| game["fixture"]["names"]["first"] == "ada");
    let runtime = game.unwrap()["players"]["first"]["runtime"]
        .as_str()
        .unwrap();
    (runtime.split(' ').next().unwrap().to_owned(), errors)
}

#[test]
#[ignore = "needs sbcl, ecl and clisp"]
fn a_program_that_fails_its_moves_goes_on_to_the_next_lisp() {
    // A new array holds 0 on SBCL, and NIL on the others.
    let source = evaluating(
        "",
        "(when (= *turn* 4) (length (aref (make-array *turn*) 0)))",
    );
    let (lisp, errors) = lisp_of(&[("ada.lisp", &source)]);
    assert_eq!(lisp, "ECL");
    assert_says(
        &errors,
        "ada falls back to ECL because on SBCL it failed on move 7",
    );
    assert!(!errors.contains("many times slower"), "{errors}");
}

#[test]
#[ignore = "needs sbcl, ecl and clisp"]
fn so_does_one_whose_first_move_never_ends_on_sbcl_alone() {
    let source = evaluating("", "(loop while (aref (make-array *turn*) 0))");
    let (lisp, errors) = lisp_of(&[("ada.lisp", &source)]);
    assert_eq!(lisp, "ECL");
    assert_says(&errors, "on SBCL its first move did not end");
}

#[test]
#[ignore = "needs sbcl, ecl and clisp"]
fn a_function_of_clisp_s_counts_even_if_the_trial_never_calls_it() {
    let source = evaluating("", r#"(when (> *turn* 99) (string-concat "a" "b"))"#);
    let (lisp, errors) = lisp_of(&[("ada.lisp", &source)]);
    assert_eq!(lisp, "CLISP");
    assert_says(&errors, "on SBCL the function STRING-CONCAT is not defined");
}

#[test]
#[ignore = "needs sbcl, ecl and clisp"]
fn a_script_s_arguments_do_not_cost_it_sbcl() {
    let source = program(
        "ada",
        "(if (= (length *ARGS*) 1) (print (first ext:*args*)) (main-ada))",
    );
    let (lisp, errors) = lisp_of(&[("ada.lsp", &source)]);
    assert_eq!(lisp, "SBCL");
    assert!(!errors.contains("warning: ada"), "{errors}");
}

#[test]
#[ignore = "needs sbcl"]
fn a_leftover_file_is_not_loaded_but_a_needed_one_is() {
    let before = "(defvar *depth* 4) (defun size (board) (length board))";
    let source = evaluating(before, "(assert (= *depth* (size '(x o x o))))");
    let leftover = "(defparameter *depth* 1) (setf board '(x))";
    assert_eq!(
        lisp_of(&[("ada.lisp", &source), ("play.lisp", leftover)]).0,
        "SBCL"
    );

    let source = evaluating(
        "",
        "(when (> *turn* 99) (endgame)) (assert (fboundp 'endgame))",
    );
    assert_eq!(
        lisp_of(&[("ada.lisp", &source), ("end.lisp", "(defun endgame ())")]).0,
        "SBCL"
    );
}

#[test]
#[ignore = "needs sbcl"]
fn data_is_found_beside_the_entry_or_else_from_the_top() {
    let source = evaluating("", r#"(with-open-file (in "weights.txt") (read in))"#);
    for data in ["src/weights.txt", "weights.txt"] {
        let files = [
            ("src/ada.lisp", source.as_str()),
            (data, "(1 10)"),
            ("README", ""),
        ];
        assert_eq!(lisp_of(&files).0, "SBCL");
    }
}
