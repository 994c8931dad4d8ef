;;;; A starter program. It plays at random: put your search in CHOOSE-MOVE-XYZZZ.
;;;;
;;;; To play it yourself, load this file and call (main-xyzzz), or use `referee try`.
;;;; In a tournament the referee calls (init-xyzzz) once, and then (move-xyzzz move) for each turn.
;;;; `referee check` tests it. Keep the suffix on every function and global that you add.

;;; The state of the game. Row 1 is at the bottom and column 1 on the left.

(defvar *size-xyzzz* 8)
(defvar *depth-xyzzz* 4 "How many moves by each side to look ahead.")
(defvar *board-xyzzz* nil "X, O or NIL on each square, with EDGE all round, so that no step falls off it.")
(defvar *turn-xyzzz* 'x)
(defvar *history-xyzzz* '() "The moves so far, the latest first.")

;;; Your part.

(defun choose-move-xyzzz ()
  "YOUR SEARCH GOES HERE. To look ahead, use AFTER-MOVE-XYZZZ."
  (let ((moves (legal-moves-xyzzz)))
    (nth (random (length moves)) moves)))

(defun after-move-xyzzz (move look)
  "Calls the function LOOK as if the legal MOVE had been played, and returns its value."
  (let ((board (make-array (array-dimensions *board-xyzzz*))))
    (dotimes (i (array-total-size board))
      (setf (row-major-aref board i) (row-major-aref *board-xyzzz* i)))
    (let ((*board-xyzzz* board) (*turn-xyzzz* *turn-xyzzz*) (*history-xyzzz* *history-xyzzz*))
      (play-xyzzz move)
      (funcall look))))

;;; What the referee calls.

(defun init-xyzzz (&optional (size 8) (depth 4))
  "Sets up a new game."
  (check-game-xyzzz)
  (setf *size-xyzzz* size
        *depth-xyzzz* depth
        *turn-xyzzz* 'x
        *history-xyzzz* '()
        *board-xyzzz* (make-array (list (+ size 2) (+ size 2)) :initial-element 'edge))
  (loop for (row column) in (squares-xyzzz)
        do (setf (aref *board-xyzzz* row column) (first-piece-xyzzz row column))))

(defun move-xyzzz (move)
  "Takes the opponent's move, or NIL if we move first. Returns our move with NIL or WIN after it, or LOSS or FORFEIT."
  (when move
    (unless (member move (legal-moves-xyzzz) :test #'equal)
      (return-from move-xyzzz 'forfeit))
    (play-xyzzz move))
  (display-board-xyzzz)
  (cond ((won-xyzzz) 'loss)
        ((null (legal-moves-xyzzz)) nil) ; A draw. The referee never asks then, but a person's game can get here.
        (t (let ((ours (choose-move-xyzzz)))
             (play-xyzzz ours)
             (display-board-xyzzz)
             (append ours (list (if (won-xyzzz) 'win nil)))))))

(defun opening-xyzzz (moves)
  "Takes the moves already played, in a tournament that has openings."
  (mapc #'play-xyzzz moves))

;;; Helpers.

(defun squares-xyzzz ()
  (loop for row from 1 to *size-xyzzz*
        append (loop for column from 1 to *size-xyzzz* collect (list row column))))

(defun enemy-xyzzz ()
  (if (eq *turn-xyzzz* 'x) 'o 'x))

(defun play-xyzzz (move)
  "Plays a legal move."
  (apply #'change-board-xyzzz move)
  (push move *history-xyzzz*)
  (setf *turn-xyzzz* (enemy-xyzzz)))

(defun setting-xyzzz (name)
  "One of the referee's environment variables, or NIL. REFEREE_MOVE_MS and REFEREE_AVERAGE_MS are your time limits."
  (declare (ignorable name))
  (or #+sbcl (sb-ext:posix-getenv name) #+(or clisp ecl) (ext:getenv name)))

(defun rule-xyzzz (words)
  (search words (setting-xyzzz "REFEREE_RULES")))

(defun check-game-xyzzz ()
  (let ((game (setting-xyzzz "REFEREE_GAME")))
    (when (and game (string/= game (game-name-xyzzz)))
      (error "This program plays ~a: add --game ~:*~a" (game-name-xyzzz)))))
