;;;; What the referee asks of the host: to play a game, to load a program and report on it, to
;;;; compile it, or to show it to a person.

(defparameter *default-depth* 4 "For an INIT- that needs a depth when the rules give none.")

(defvar *report-fault* (lambda (stage text) (say *to-referee* "fault ~a~@[ ~a~]" stage text)))

(defvar *init-stopped* nil)

(defun fail (stage text)
  (ignore-errors (fresh-line *screen*))
  (flush-output)
  (if (eq text :memory)
      (funcall *report-fault* "memory" nil)
      (funcall *report-fault* stage text))
  (finish 1))

(defun setting (variable-name &optional (key ""))
  "The whole number in an environment variable, after KEY."
  (let* ((text (or (environment-variable variable-name) ""))
         (start (search key text)))
    (and start (parse-integer text :start (+ start (length key)) :junk-allowed t))))

(defun start ()
  "Prepares the Lisp, and runs none of the program."
  (open-streams)
  ;; Outside ATTEMPT, the Lisp's own debugger would wait for commands.
  (set *debugger-hook-name*
       (lambda (&rest arguments) (fail "load" (explain (condition-among arguments)))))
  (with-open-file (input (merge-pathnames "plan.lisp" *folder*) :external-format *utf-8*)
    (setf *plan* (read-plainly input)))
  ;; A plain call would have SBCL compile a constructor.
  (connect-keyboard (locally (declare (notinline make-instance)) (make-instance 'keyboard)))
  (adapt)
  (mapc #'disarm-exit *exit-names*)
  (replace-function 'load #'host-load)
  (replace-function 'require #'host-require)
  (replace-function 'compile-file #'host-compile-file)
  (when (getf *plan* :tolerant)
    (become-tolerant))
  (setf *random-state* (seeded-random-state (or (setting "REFEREE_SEED") 0))))

(defun load-program ()
  (multiple-value-bind (outcome detail)
      (attempt (lambda ()
                 (dolist (path (getf *plan* :order))
                   (let ((*package* (find-package :common-lisp-user)))
                     (setf *home* (load-source (source-at path)))))))
    (when (eq outcome :error)
      (fail "load" detail)))
  (setf *package* *home*))

(defun routine-name (prefix)
  (concatenate 'string prefix (getf *plan* :suffix)))

(defun defined-routine (prefix)
  "The function called PREFIX and then the suffix, in whichever package it is."
  (find (routine-name prefix) (program-functions) :test #'string-equal))

(defun find-routine (prefix stage)
  (let* ((name (routine-name prefix))
         (entry (planned-function name)))
    (cond ((defined-routine prefix))
          (entry (fail stage (format nil "~a: `~a` is not defined by loading the file, so check the ~
                                          parentheses of the form before it" (second entry) name)))
          (t (fail stage (format nil "it does not define `~a`" name))))))

(defun parameters-of (name)
  ;; The source comes first, since a compiler that is told (DEBUG 0) forgets them.
  (let* ((entry (assoc name *defuns*))
         (parameters (if entry (third (entry-part entry :form)) (ignore-errors (lambda-list-of name)))))
    (and (listp parameters) parameters)))

(defun init-arguments (init)
  "The board's size and the depth, as far as INIT takes them. An optional depth keeps its default if
the rules give none."
  (let* ((parameters (parameters-of init))
         (required (or (position-if (lambda (each) (member each lambda-list-keywords)) parameters)
                       (length parameters)))
         (optional (loop for each in (rest (member '&optional parameters))
                         until (member each lambda-list-keywords)
                         count t))
         (depth (or (setting "REFEREE_RULES" "depth=") (and (= required 2) *default-depth*)))
         (offered (remove nil (list (or (setting "REFEREE_BOARD") 8) depth))))
    (when (> required 2)
      (fail "load" (locate (format nil "it needs more than two arguments, but is given only the ~
                                        board's size and the depth")
                           (list init))))
    (subseq offered 0 (min (length offered) (+ required optional)))))

(defun call-init (init)
  (let ((arguments (init-arguments init)))
    (multiple-value-bind (outcome detail) (attempt (lambda () (apply init arguments)) init)
      (case outcome
        (:error (fail "load" detail))
        ((:input :quit)
         (setf *place* nil
               *init-stopped* (format nil "`~a` ~:[quit Lisp~;asked for input~], so the rest of it ~
                                           was skipped" (routine-name "init-") (eq outcome :input)))
         (note "~a" *init-stopped*))))))

(defun set-up-game ()
  "Loads the program and calls its INIT-. Returns its MOVE-, which INIT- may have loaded."
  (load-program)
  (call-init (or (defined-routine "init-")
                 (progn (find-routine "move-" "load") (find-routine "init-" "load"))))
  (after-setup)
  (find-routine "move-" "load"))

(defun named-p (object &rest names)
  (and (symbolp object) (member object names :test #'string-equal)))

(defun move-part-p (object)
  "Only a game file has words in its moves."
  (or (typep object '(integer -999999999 999999999))
      (and (environment-variable "REFEREE_GAME_FILE")
           (symbolp object)
           (not (named-p object "nil"))
           (let ((name (symbol-name object)))
             (and (<= 1 (length name) 16)
                  (alpha-char-p (char name 0))
                  (every (lambda (each) (or (char= each #\-) (and (standard-char-p each) (alphanumericp each))))
                         name))))))

(defun reply-line (value)
  "VALUE as the protocol writes it, or NIL if it is no reply."
  (let ((size (and (consp value) (ignore-errors (list-length value)))))
    (cond ((named-p value "loss" "forfeit") (string-downcase value))
          ((and (if (environment-variable "REFEREE_GAME_FILE") (typep size '(integer 2 33)) (member size '(3 5)))
                (every #'move-part-p (butlast value))
                (named-p (first (last value)) "nil" "win"))
           (with-standard-io-syntax
             (format nil "(~(~{~a~^ ~}~))" (mapcar (lambda (each) (if (symbolp each) (symbol-name each) each))
                                                   value)))))))

(defun call-in-turn (routine argument)
  "The value of a routine that has to return."
  (multiple-value-bind (outcome detail) (attempt (lambda () (funcall routine argument)) routine)
    (flush-output)
    (ecase outcome
      (:returned detail)
      (:input (fail "move" (briefly "`~(~a~)` asked for input, but the opponent's move is its ~
                                     argument, and nobody is at the keyboard~@[; then ~a~]"
                                    routine *error-after-input*)))
      (:quit (fail "move" (briefly "`~(~a~)` quit Lisp, but it must return its reply" routine)))
      (:error (fail "move" (if (stringp detail)
                               (format nil "~a~@[ (~a)~]" detail *init-stopped*)
                               detail))))))

(defun answer (move question)
  (let ((value (call-in-turn move question)))
    (say *to-referee* "~a"
         (or (reply-line value)
             (let ((text (briefly "~s" value)))
               (fail "move" (briefly "`~(~a~)` returned ~a, but it must return a move in a list that ~
                                      ends in `nil` or `win`, such as (4 5 nil), or else the symbol ~
                                      `loss` or `forfeit`"
                                     move (subseq text 0 (min (length text) 150)))))))))

(defun read-question (line move)
  "A word in a move is read as MOVE's own code would read it, so that the two are EQ."
  (let ((home (and (environment-variable "REFEREE_GAME_FILE") (symbolp move) (symbol-package move))))
    (if (and home (multiple-value-bind (symbol status) (find-symbol "NIL" home) (and status (null symbol))))
        (read-plainly (make-string-input-stream line) home)
        (read-plainly (make-string-input-stream line)))))

(defun play ()
  (start)
  (let ((move (set-up-game)))
    (loop for line = (read-line *from-referee* nil)
          while line
          do (let ((question (read-question line move)))
               (if (and (consp question) (named-p (first question) "opening"))
                   (call-in-turn (find-routine "opening-" "move") (rest question))
                   (answer move question)))))
  (finish 0))

(defun start-probe ()
  (start)
  ;; Said at once, since a dialogue that is given no input may run until it is ended.
  (setf *on-empty-read* (lambda () (say *to-referee* "asked")))
  (let ((report *report-fault*))
    (setf *report-fault* (lambda (stage text)
                           (say *to-referee* "forms ~d" *form-count*)
                           (funcall report stage text)))))

(defun report-loaded (routines)
  (when *init-stopped*
    (say *to-referee* "note ~a" *init-stopped*))
  (report-doubts routines)
  (say *to-referee* "loaded")
  (finish 0))

(defun probe ()
  (start-probe)
  (set-up-game)
  (report-loaded (mapcar #'defined-routine '("init-" "move-" "opening-"))))

(defun probe-load ()
  (start-probe)
  (load-program)
  (after-setup)
  (report-loaded (mapcar #'first *defuns*)))

(defun compile-ahead ()
  (start)
  (start-recording)
  (load-program)
  ;; INIT- may load more files, and so may a move. What goes wrong in them here does not matter.
  (let ((init (defined-routine "init-")))
    (when init
      (attempt (lambda () (apply init (init-arguments init))))))
  (dolist (path (getf *plan* :loaded))
    (unless (member (source-at path) *loaded-sources*)
      (attempt (lambda () (load-source (source-at path))))))
  (multiple-value-bind (outcome detail) (attempt #'finish-recording)
    (unless (eq outcome :returned)
      (fail "load" detail)))
  (say *to-referee* "loaded")
  (finish 0))

(defun read-call (text)
  (handler-case (read-from-string text)
    (end-of-file () (error "~s is not a whole Lisp form" text))))

(defun demonstrate (text show-value)
  "Evaluates the form in TEXT, with a person at the other end of the referee's streams."
  (setf *report-fault* (lambda (stage detail)
                         (say *log* "error: ~a" (or detail (format nil "it ran out of ~a" stage)))))
  (start)
  ;; A top-level call of MAIN- would otherwise greet the person twice.
  (setf *screen* (make-broadcast-stream))
  (connect-screen)
  (load-program)
  (after-setup)
  (setf *screen* *to-referee* *person-present* t)
  (multiple-value-bind (outcome detail)
      (attempt (lambda ()
                 (handler-bind ((warning #'muffle-if-logged))
                   (eval (read-call text)))))
    (fresh-line *screen*)
    (case outcome
      (:error (fail "move" detail))
      (:input (say *log* "The input ended while the program was waiting for more."))
      (:returned (when show-value (say *screen* "~a" (briefly "=> ~s" detail))))))
  (finish 0))
