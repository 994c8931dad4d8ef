;;; The rules of Konane. A move is (row column) to remove a piece, or (r1 c1 r2 c2) to jump.

(defparameter *directions-xyzzz* '((0 1) (1 0) (0 -1) (-1 0)))

(defun game-name-xyzzz ()
  "konane")

(defun rules-xyzzz ()
  (format t "~&X opens by removing one of ~{~a~^, ~}. O then removes a piece next to the gap.~@
             After that, jump your piece over an enemy piece into the empty square behind it, along a~@
             row or a column, and remove the piece jumped. It may jump on in the same direction.~@
             The first player with no move loses.~@
             Write a removal as its row and then its column, such as 4 5, and a jump as its first and~@
             last squares, such as 2 5 4 5.~@
             Row 1 is at the bottom and column 1 on the left. An illegal move forfeits the game.~%"
          (first-removals-xyzzz)))

(defun first-piece-xyzzz (row column)
  (if (oddp (+ row column)) 'x 'o))

(defun first-removals-xyzzz ()
  (let* ((n *size-xyzzz*) (half (/ n 2)))
    (list* (list half (1+ half))
           (list (1+ half) half)
           (if (rule-xyzzz "first_removal=traditional") `((1 ,n) (,n 1)) `((1 1) (,n ,n))))))

(defun neighbours-xyzzz (row column)
  (loop for (up right) in *directions-xyzzz*
        unless (eq (aref *board-xyzzz* (+ row up) (+ column right)) 'edge)
          collect (list (+ row up) (+ column right))))

(defun jumps-xyzzz (row column)
  "One piece's jumps. Each place where it could stop is a move."
  (loop for (up right) in *directions-xyzzz*
        append (loop for r = (+ row up) then (+ r up up)
                     for c = (+ column right) then (+ c right right)
                     while (and (eq (aref *board-xyzzz* r c) (enemy-xyzzz))
                                (null (aref *board-xyzzz* (+ r up) (+ c right))))
                     collect (list row column (+ r up) (+ c right)))))

(defun legal-moves-xyzzz ()
  (case (length *history-xyzzz*)
    (0 (first-removals-xyzzz))
    (1 (apply #'neighbours-xyzzz (first *history-xyzzz*)))
    (t (loop for (row column) in (squares-xyzzz)
             when (eq (aref *board-xyzzz* row column) *turn-xyzzz*)
               append (jumps-xyzzz row column)))))

(defun change-board-xyzzz (r1 c1 &optional (r2 r1 jump) (c2 c1))
  (loop for r from (min r1 r2) to (max r1 r2)
        do (loop for c from (min c1 c2) to (max c1 c2)
                 do (setf (aref *board-xyzzz* r c) nil)))
  (when jump
    (setf (aref *board-xyzzz* r2 c2) *turn-xyzzz*)))

(defun won-xyzzz ()
  "Whether the last move won."
  (null (legal-moves-xyzzz)))

(defun playKonane (size depth first)
  "One game against a person. If FIRST is 0 the computer starts, and if it is 1 the person."
  (unless (and (typep size '(integer 4)) (evenp size) (member first '(0 1)))
    (error "The size must be even and at least 4, and FIRST must be 0 or 1."))
  (init-xyzzz size depth)
  (catch 'end-of-input (game-xyzzz (= first 1)))
  (values))
