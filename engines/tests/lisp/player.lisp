;;; Plays five-in-a-row on the first empty square that PICK-ADA likes. The tests add a habit to it.
(defvar *board-ada*)

(defun init-ada ()
  (setf *board-ada* (make-array '(10 10) :initial-element nil)))

(defun run-ada (row column down across)
  (let ((next-row (+ row down)) (next-column (+ column across)))
    (if (eq (aref *board-ada* next-row next-column) (aref *board-ada* row column))
        (1+ (run-ada next-row next-column down across))
        0)))

(defun place-ada (row column piece)
  (setf (aref *board-ada* row column) piece)
  (loop for (down across) in '((0 1) (1 0) (1 1) (1 -1))
          thereis (>= (+ (run-ada row column down across) (run-ada row column (- down) (- across))) 4)))

(defun pick-ada (squares) (first squares))

(defun move-ada (move)
  (if (and move (place-ada (first move) (second move) 'theirs))
      'loss
      (let ((square (pick-ada (loop for row from 1 to 8
                                    append (loop for column from 1 to 8
                                                 unless (aref *board-ada* row column) collect (list row column))))))
        (append square (list (and (place-ada (first square) (second square) 'mine) 'win))))))
