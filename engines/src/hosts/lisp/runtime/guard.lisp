;;;; Running the program's code so that every way of going wrong comes back as a sentence.
;;;;
;;;; The host takes the debugger's place, and has no handler. So it sees only an error that would
;;;; have stopped the program under a plain LOAD.

(defvar *error-after-input* nil
  "The sentence for an error that followed a read of input, unless it was the end of file itself.")

(defun briefly (control &rest arguments)
  "Formats the program's own objects, which may be huge, circular or unprintable."
  (with-standard-io-syntax
    (let ((*package* *home*) (*print-readably* nil) (*print-circle* t)
          (*print-length* 10) (*print-level* 3))
      (let ((text (handler-case (apply #'format nil control arguments)
                    (serious-condition () "something that cannot be printed"))))
        (subseq text 0 (min (length text) 1000))))))

(defun explain (problem)
  (typecase problem
    (null "it entered the debugger")
    (storage-condition "the stack overflowed, so look for a recursion that never ends")
    (unbound-variable (briefly "the variable ~s has no value" (cell-error-name problem)))
    (undefined-function (briefly "the function ~s is not defined" (cell-error-name problem)))
    (division-by-zero "division by zero")
    ;; The full report of a reader's error goes on about the stream that it read from.
    ((and reader-error simple-condition)
     (let ((text (briefly "~?" (simple-condition-format-control problem)
                          (simple-condition-format-arguments problem))))
       (if (eql (search "Reader error in file" text) 0)
           (subseq text (1+ (or (position #\Newline text) -1)))
           text)))
    (t (briefly "~a" problem))))

(defun in-function (name)
  "Such as \"in `score-ada` (ada.lisp:12)\", if NAME is one of the program's functions."
  (let ((entry (and (symbolp name) (own-symbol-p name) (planned-function (symbol-name name)))))
    (and entry (format nil "in `~a` (~a)" (first entry) (second entry)))))

(defun locate (text suspects)
  "TEXT, after the form being loaded and the first of SUSPECTS that is a function of the program."
  (format nil "~@[~a: ~]~@[~a: ~]~a" *place* (some #'in-function suspects) text))

(defun condition-among (arguments)
  "Each Lisp has the condition in another place among its debugger's arguments."
  (find-if (lambda (each) (typep each 'condition)) arguments))

(defun recover (problem)
  "Goes on from PROBLEM if the host has a way to. Otherwise it returns."
  (when problem
    (let ((remedy (find-restart 'apply-remedy problem)))
      (cond (remedy (invoke-restart remedy))
            ((continuable-p problem) (continue problem))))))

(defun attempt (thunk &optional routine)
  "Calls THUNK. Returns :RETURNED and its value, :INPUT or :QUIT if it was stopped there, or :ERROR
and a sentence."
  (let ((settled nil))
    (setf *place* nil *empty-reads* 0 *error-after-input* nil)
    (block attempt
      (labels ((settle (outcome &optional detail)
                 (setf settled t)
                 (return-from attempt (values outcome detail)))
               (debugger (&rest arguments)
                 (let ((problem (condition-among arguments)))
                   (when (out-of-memory-p problem)
                     (settle :error :memory))
                   (recover problem)
                   (let ((text (locate (explain problem)
                                       (append (ignore-errors (functions-on-stack))
                                               (list routine)))))
                     (when (plusp *empty-reads*)
                       (setf *error-after-input* (and (not (typep problem 'end-of-file)) text))
                       (throw 'interrupted :input))
                     (settle :error text)))))
        (unwind-protect
             (progv (list *debugger-hook-name*) (list #'debugger)
               (restart-bind ((abort (lambda () (settle :quit))))
                 (settle (catch 'interrupted (settle :returned (funcall thunk))))))
          ;; CLISP signals nothing when its stack overflows, but it does unwind.
          (unless settled
            (settle :error
                    (locate (explain (make-condition 'storage-condition)) (list routine)))))))))

(defun muffle-if-logged (problem)
  "Keeps the compiler's many warnings out of the log, but not from a program that collects them."
  (let ((way-out (find-restart 'muffle-warning problem)))
    (when (and way-out (eq *error-output* *logged-errors*))
      (invoke-restart way-out))))

(defun note-flaw (name problem)
  (push (cons name (format nil "~@[~a: ~]~a"
                           (or (in-function name) (and *place* (format nil "at ~a" *place*)))
                           (explain problem)))
        *flaws*))

(defun disarm-exit (name)
  (replace-function name (lambda (&rest arguments)
                           (declare (ignore arguments))
                           (throw 'interrupted :quit))))
