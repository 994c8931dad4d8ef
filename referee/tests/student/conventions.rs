use crate::Steps;
use crate::support::{Desk, assert_says};

/// A correct engine that plays the first empty square.
const ADA: &str = r#"
(defvar *board-ada*)
(defun init-ada () (setf *board-ada* (make-hash-table :test #'equal)) nil)
(defun main-ada () (rules-ada))
(defun rules-ada () (format t "Make five.~%"))
(defun display-board-ada () (print *board-ada*))
(defun reach-ada (square step)
  (let ((next (mapcar #'+ square step)))
    (if (eq (gethash next *board-ada*) (gethash square *board-ada*)) (1+ (reach-ada next step)) 0)))
(defun place-ada (square who)
  (setf (gethash square *board-ada*) who)
  (some (lambda (step) (>= (+ (reach-ada square step) (reach-ada square (mapcar #'- step))) 4))
        '((0 1) (1 0) (1 1) (1 -1))))
(defun move-ada (move)
  (cond ((and move (or (gethash move *board-ada*) (notevery (lambda (n) (<= 1 n 8)) move))) 'forfeit)
        ((and move (place-ada move 'theirs)) 'loss)
        (t (loop for n below 64
                 for square = (list (1+ (floor n 8)) (1+ (mod n 8)))
                 unless (gethash square *board-ada*)
                   return (append square (list (and (place-ada square 'mine) 'win)))))))
"#;

#[track_caller]
fn check(source: &str, code: i32, flags: &str) -> Steps {
    let desk = Desk::new();
    desk.write("ada.lisp", source);
    Steps::of(&desk, code, &format!("ada.lisp{flags}"))
}

#[test]
#[ignore = "needs sbcl"]
fn a_lisp_program_has_two_more_steps() {
    assert_eq!(check(ADA, 0, "").with("passed").len(), 12);
}

#[test]
#[ignore = "needs sbcl"]
fn a_missing_routine_fails() {
    let steps = check(&ADA.replace("display-board-ada", "show-ada"), 1, "");
    assert_eq!(steps.with("failed"), ["lisp-routines"]);
    assert_says(steps.detail("lisp-routines"), "`display-board-ada`");
}

#[test]
#[ignore = "needs sbcl"]
fn a_name_without_the_suffix_is_a_warning() {
    let steps = check(
        &ADA.replace("*board-ada*", "*board*")
            .replace("reach-ada", "reach"),
        0,
        "",
    );
    assert_eq!(steps.with("warning"), ["lisp-suffixes"]);
    assert_says(
        steps.detail("lisp-suffixes"),
        "`*board*` (ada.lisp:2), `reach` (ada.lisp:7)",
    );
}

#[test]
#[ignore = "needs sbcl"]
fn a_program_with_only_play_konane_is_told_what_to_add() {
    let steps = check(
        "(defun playKonane (size depth first) (list size depth first))",
        1,
        " --game konane",
    );
    assert_eq!(steps.with("failed"), ["loads", "lisp-routines"]);
    assert_says(
        steps.detail("loads"),
        "only `playKonane`, so add `(init-xyzzz)` to set up a game and `(move-xyzzz move)`",
    );
}
