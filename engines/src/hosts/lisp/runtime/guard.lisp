;;;; Running the program's code so that every way of going wrong comes back as a sentence.

(defvar *place* nil
  "FILE:LINE of the top-level form that is being loaded. Set, not bound, so as to outlast CLISP's unwinding.")

(defvar *home* (find-package :common-lisp-user) "The package that the program was read in.")

(defun briefly (control &rest arguments)
  "Formats the program's own objects, which may be huge, circular or unprintable."
  (with-standard-io-syntax
    (let ((*package* *home*) (*print-readably* nil) (*print-circle* t) (*print-length* 10) (*print-level* 3))
      (let ((text (handler-case (apply #'format nil control arguments)
                    (serious-condition () "something that cannot be printed"))))
        (subseq text 0 (min (length text) 1000))))))

(defun explain (problem)
  (typecase problem
    (storage-condition "the stack overflowed, so look for a recursion that never ends")
    (unbound-variable (briefly "the variable ~s has no value" (cell-error-name problem)))
    (undefined-function (briefly "the function ~s is not defined" (cell-error-name problem)))
    (division-by-zero "division by zero")
    ;; The full report of a reader's error goes on about the stream that it read from.
    ((and reader-error simple-condition)
     (let ((text (briefly "~?" (simple-condition-format-control problem) (simple-condition-format-arguments problem))))
       (subseq text (if (eql (search "Reader error in file" text) 0) (1+ (or (position #\Newline text) -1)) 0))))
    (t (briefly "~a" problem))))

(defun in-function (name)
  "Such as \"in `score-ada` (ada.lisp:12)\", if NAME is one of the program's functions."
  (let ((entry (and (symbolp name) (own-symbol-p name) (planned-function (symbol-name name)))))
    (and entry (format nil "in `~a` (~a)" (first entry) (second entry)))))

(defun locate (text suspects)
  "TEXT, after the form being loaded and the first of SUSPECTS that is one of the program's functions."
  (format nil "~@[~a: ~]~@[~a: ~]~a" *place* (some #'in-function suspects) text))

(defun attempt (thunk &optional routine)
  "Calls THUNK. Returns :RETURNED and its value, :INPUT or :QUIT if it was stopped there, or :ERROR and a sentence."
  (let ((settled nil))
    (block attempt
      (labels ((settle (outcome &optional detail)
                 (setf settled t)
                 (return-from attempt (values outcome detail)))
               (give-up (&optional problem &rest others)
                 (declare (ignore others))
                 (when (out-of-memory-p problem)
                   (settle :error :memory))
                 (settle :error (locate (if (typep problem 'condition) (explain problem) "it entered the debugger")
                                        (append (ignore-errors (functions-on-stack)) (list routine))))))
        (unwind-protect
             (progv (list '*debugger-hook* *debugger-hook-name*) (list #'give-up #'give-up)
               (restart-bind ((abort (lambda () (settle :quit))))
                 (handler-bind ((serious-condition #'give-up))
                   (settle (catch 'interrupted (settle :returned (funcall thunk)))))))
          ;; CLISP signals nothing when its stack overflows, but it does unwind.
          (unless settled
            (settle :error (locate (explain (make-condition 'storage-condition)) (list routine)))))))))

(defun muffle (problem)
  (let ((way-out (find-restart 'muffle-warning problem)))
    (when way-out (invoke-restart way-out))))

(defun note-flaw (name problem)
  (push (cons name (format nil "~@[~a: ~]~a" (in-function name) (explain problem))) *flaws*))
