;;;; What the referee asks of the host: to play a game, to try a program, to compile it, or to show it to a person.

(defparameter *default-depth* 4 "For an INIT- that needs a depth when the rules give none.")

(defvar *report-fault* (lambda (stage text) (say *to-referee* "fault ~a~@[ ~a~]" stage text)))

(defvar *init-stopped* nil)

(defun fail (stage text)
  (ignore-errors (fresh-line *screen*) (finish-output *screen*))
  (if (eq text :memory)
      (funcall *report-fault* "memory" nil)
      (funcall *report-fault* stage text))
  (finish 1))

(defun setting (variable-name &optional (key ""))
  "The whole number in an environment variable, after KEY."
  (let* ((text (or (environment-variable variable-name) ""))
         (start (search key text)))
    (and start (parse-integer text :start (+ start (length key)) :junk-allowed t))))

(defun read-plainly (input)
  (with-standard-io-syntax
    (let ((*read-eval* nil) (*package* (find-package :referee-host)))
      (read input))))

(defun start ()
  (with-open-file (input (merge-pathnames "plan.lisp" *folder*) :external-format *utf-8*)
    (setf *plan* (read-plainly input)))
  (connect-standard-streams)
  (adapt)
  (disarm-exits)
  (setf *random-state* (seeded-random-state (or (setting "REFEREE_SEED") 0)))
  (multiple-value-bind (outcome detail) (attempt #'load-program)
    (when (eq outcome :error)
      (fail "load" detail)))
  (setf *package* *home*))

(defun routine-name (prefix)
  (concatenate 'string prefix (getf *plan* :suffix)))

(defun find-routine (prefix stage)
  "The function called PREFIX and then the suffix, in whichever package it is."
  (let* ((name (routine-name prefix))
         (entry (planned-function name)))
    (cond ((find name (program-functions) :test #'string-equal))
          (entry (fail stage (format nil "~a: `~a` is not defined by loading the file, so check the parentheses ~
                                          of the form before it" (second entry) name)))
          (t (fail stage (format nil "it does not define `~a`" name))))))

(defun parameters-of (name)
  ;; The source comes first, since a compiler that is told (DEBUG 0) forgets them.
  (let* ((entry (assoc name *defuns* :key #'second))
         (parameters (if entry (third (first entry)) (ignore-errors (lambda-list-of name)))))
    (and (listp parameters) parameters)))

(defun init-arguments (init)
  "The board's size and the depth, as far as INIT takes them. An optional depth keeps its default if there is none."
  (let* ((parameters (parameters-of init))
         (required (or (position-if (lambda (each) (member each lambda-list-keywords)) parameters) (length parameters)))
         (optional (loop for each in (rest (member '&optional parameters))
                         until (member each lambda-list-keywords)
                         count t))
         (depth (or (setting "REFEREE_RULES" "depth=") (and (= required 2) *default-depth*)))
         (offered (remove nil (list (or (setting "REFEREE_BOARD") 8) depth))))
    (when (> required 2)
      (fail "load" (locate "it needs more than two arguments, but is given only the board's size and the depth"
                           (list init))))
    (subseq offered 0 (min (length offered) (+ required optional)))))

(defun set-up-game ()
  "Loads the program and calls its INIT-. Returns its MOVE-."
  (start)
  (speed-up)
  (let* ((move (find-routine "move-" "load"))
         (init (find-routine "init-" "load"))
         (arguments (init-arguments init)))
    (multiple-value-bind (outcome detail) (attempt (lambda () (apply init arguments)) init)
      (case outcome
        (:error (fail "load" detail))
        ((:input :quit)
         (setf *init-stopped* (format nil "`~a` ~:[quit Lisp~;asked for input~], so the rest of it was skipped"
                                      (routine-name "init-") (eq outcome :input)))
         (note "~a" *init-stopped*))))
    move))

(defun named-p (object &rest names)
  (and (symbolp object) (member object names :test #'string-equal)))

(defun reply-line (value)
  "VALUE as the protocol writes it, or NIL if it is no reply."
  (let ((size (and (consp value) (ignore-errors (list-length value)))))
    (cond ((named-p value "loss" "forfeit") (string-downcase value))
          ((and (member size '(3 5))
                (every (lambda (each) (typep each '(integer -999999999 999999999))) (butlast value))
                (named-p (first (last value)) "nil" "win"))
           (format nil "(~{~d ~}~a)" (butlast value) (string-downcase (first (last value))))))))

(defun call-in-turn (routine argument)
  "The value of a routine that has to return."
  (multiple-value-bind (outcome detail) (attempt (lambda () (funcall routine argument)) routine)
    (ignore-errors (finish-output *log*))
    (ecase outcome
      (:returned detail)
      (:input (fail "move" (briefly "`~(~a~)` asked for input, but the opponent's move is its argument, ~
                                     and nobody is at the keyboard" routine)))
      (:quit (fail "move" (briefly "`~(~a~)` quit Lisp, but it must return its reply" routine)))
      (:error (fail "move" (if (stringp detail) (format nil "~a~@[ (~a)~]" detail *init-stopped*) detail))))))

(defun answer (move question)
  (let ((value (call-in-turn move question)))
    (say *to-referee* "~a"
         (or (reply-line value)
             (fail "move" (briefly "`~(~a~)` returned ~a, but it must return a move in a list that ends in `nil` or ~
                                    `win`, such as (4 5 nil), or else the symbol `loss` or `forfeit`"
                                   move (let ((text (briefly "~s" value))) (subseq text 0 (min (length text) 150)))))))))

(defun play ()
  (let ((move (set-up-game)))
    (loop for line = (read-line *from-referee* nil)
          while line
          do (let ((question (read-plainly (make-string-input-stream line))))
               (if (and (consp question) (eq (first question) 'opening))
                   (call-in-turn (find-routine "opening-" "move") (rest question))
                   (answer move question)))))
  (finish 0))

(defun report-loaded ()
  (when *init-stopped*
    (say *to-referee* "note ~a" *init-stopped*))
  (when *flaws*
    (say *to-referee* "flaw ~a" (rest (first (last *flaws*)))))
  (say *to-referee* "loaded")
  (finish 0))

(defun trial ()
  (set-up-game)
  (report-loaded))

(defun trial-load ()
  (start)
  (speed-up)
  (report-loaded))

(defun compile-ahead ()
  (start)
  (multiple-value-bind (outcome detail) (attempt #'compile-program)
    (unless (eq outcome :returned)
      (fail "load" detail)))
  (report-loaded))

(defun read-call (text)
  (handler-case (read-from-string text)
    (end-of-file () (error "~s is not a whole Lisp form" text))))

(defun demonstrate (text show-value)
  "Evaluates the form in TEXT, with a person at the other end of the referee's streams."
  (setf *report-fault* (lambda (stage detail)
                         (say *log* "error: ~a" (or detail (format nil "it ran out of ~a" stage))))
        ;; A top-level call of MAIN- would otherwise greet the person twice.
        *screen* (make-broadcast-stream))
  (start)
  (speed-up)
  (setf *screen* *to-referee* *person-present* t)
  (multiple-value-bind (outcome detail) (attempt (lambda () (evaluate (read-call text))))
    (fresh-line *screen*)
    (case outcome
      (:error (fail "move" detail))
      (:input (say *log* "The input ended while the program was waiting for more."))
      (:returned (when show-value (say *screen* "~a" (briefly "=> ~s" detail))))))
  (finish 0))
