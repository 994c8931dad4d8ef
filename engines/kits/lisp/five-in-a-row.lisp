;;; The rules of five-in-a-row. A move is (row column).

(defun game-name-xyzzz ()
  "five-in-a-row")

(defun rules-xyzzz ()
  (format t "~&X moves first, and we take turns to put a piece on an empty square.~@
             Five of one's pieces in a row, a column or a diagonal win. A full board is a draw.~@
             Write a move as its row and then its column, such as 4 5.~@
             Row 1 is at the bottom and column 1 on the left. An illegal move forfeits the game.~%"))

(defun first-piece-xyzzz (row column)
  (declare (ignore row column))
  nil)

(defun legal-moves-xyzzz ()
  (remove-if (lambda (square) (apply #'aref *board-xyzzz* square)) (squares-xyzzz)))

(defun change-board-xyzzz (row column)
  (setf (aref *board-xyzzz* row column) *turn-xyzzz*))

(defun run-xyzzz (row column up right)
  "Counts the pieces in a line beyond a square that are like the one on it."
  (if (eq (aref *board-xyzzz* (+ row up) (+ column right)) (aref *board-xyzzz* row column))
      (1+ (run-xyzzz (+ row up) (+ column right) up right))
      0))

(defun won-xyzzz ()
  "Whether the last move won."
  (when *history-xyzzz*
    (destructuring-bind (row column) (first *history-xyzzz*)
      (loop for (up right) in '((0 1) (1 0) (1 1) (1 -1))
            for pieces = (+ 1 (run-xyzzz row column up right) (run-xyzzz row column (- up) (- right)))
              thereis (or (= pieces 5) (and (> pieces 5) (not (rule-xyzzz "exact_five=true"))))))))
