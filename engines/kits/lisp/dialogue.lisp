;;; Playing a person.

(defun board-picture-xyzzz (move)
  "The board as a string, with MOVE in brackets."
  (with-output-to-string (out)
    (loop for row from *size-xyzzz* downto 1
          do (format out "~2d " row)
             (loop for column from 1 to *size-xyzzz*
                   do (format out (if (equal (last move 2) (list row column)) "[~a]" " ~a ")
                              (or (aref *board-xyzzz* row column) ".")))
             (terpri out))
    (format out "   ~{~2d ~}~%" (loop for column from 1 to *size-xyzzz* collect column))))

(defun display-board-xyzzz ()
  "Draws the board with the last move in brackets, and says whose turn it is."
  (let ((move (first *history-xyzzz*)))
    (format t "~&~%~a" (board-picture-xyzzz move))
    (when move
      (format t "~a played ~a.~%" (enemy-xyzzz) move))
    (when (and (not (won-xyzzz)) (legal-moves-xyzzz))
      (format t "It is ~a's turn.~%" *turn-xyzzz*))))

(defun ask-xyzzz (question)
  (format t "~&~a " question)
  (finish-output)
  (string-trim '(#\Space #\Tab #\Return) (or (read-line *standard-input* nil) (throw 'end-of-input nil))))

(defun ask-yes-xyzzz (question)
  (loop (let ((answer (ask-xyzzz (format nil "~a (y or n)" question))))
          (cond ((member answer '("y" "yes") :test #'string-equal) (return t))
                ((member answer '("n" "no") :test #'string-equal) (return nil))))))

(defun parse-move-xyzzz (text)
  "The move in a text such as 4 5, 4,5, (4 5) or 45, or else NIL."
  (let ((spaced (substitute-if #\Space (lambda (c) (find c "(),")) text)))
    (when (every (lambda (c) (or (digit-char-p c) (char= c #\Space))) spaced)
      (let ((numbers (read-from-string (format nil "(~a)" spaced))))
        (when (= (length numbers) 1)
          (setf numbers (map 'list #'digit-char-p (remove #\Space spaced))))
        (and (member (length numbers) '(2 4)) numbers)))))

(defun ask-move-xyzzz ()
  (loop (let ((move (parse-move-xyzzz (ask-xyzzz "Your move?"))))
          (when move (return move))
          (format t "~&That is not a move. Give each square as its row and then its column, such as 4 5.~%"))))

(defun game-xyzzz (person-starts)
  "Plays the game that INIT-XYZZZ has set up, and says who won."
  (format t "~&You are ~:[O~;X~].~%" person-starts)
  (when person-starts
    (display-board-xyzzz))
  (loop for move = (and person-starts (ask-move-xyzzz)) then (ask-move-xyzzz)
        for reply = (move-xyzzz move)
        for verdict = (cond ((eq reply 'forfeit) (format nil "~a is illegal, so you forfeit. I win." move))
                            ((eq reply 'loss) "You win.")
                            ((won-xyzzz) "I win.")
                            ((null (legal-moves-xyzzz)) "It is a draw."))
        until verdict
        finally (format t "~&~a~%" verdict)))

(defun main-xyzzz ()
  (format t "~&Welcome to ~a!~%" (game-name-xyzzz))
  (catch 'end-of-input
    (loop (init-xyzzz (parse-integer (or (setting-xyzzz "REFEREE_BOARD") "8")))
          (when (ask-yes-xyzzz "Would you like to see the rules?")
            (rules-xyzzz))
          (unless (ask-yes-xyzzz "Would you like to play a game?")
            (return))
          (game-xyzzz (ask-yes-xyzzz "Would you like to move first?"))))
  (format t "~&Goodbye.~%")
  (values))
