;;;; CLISP. It interprets, so the host compiles each form to bytecodes before it is evaluated.

(defparameter *debugger-hook-name* 'ext:*break-driver*)

(defparameter *exit-names* '(ext:quit ext:exit ext:bye))

(defparameter *utf-8* (ext:make-encoding :charset charset:utf-8 :input-error-action #\?))

(defparameter *source-types* custom:*source-file-types*)

(defparameter *compiled-types* custom:*compiled-file-types*)

(defparameter *file-variables* '())

(defparameter *real-quit* #'ext:quit)

(defparameter *real-compile-file* #'compile-file)

(defun open-descriptor (descriptor direction)
  (ext:make-stream descriptor :direction direction :buffered nil :external-format *utf-8*))

(defun connect-keyboard (keyboard)
  ;; Where input and output are the same device, the other streams are synonyms of this one.
  (setf *terminal-io* (make-two-way-stream keyboard (if (typep *standard-output* 'synonym-stream)
                                                        *terminal-io*
                                                        *standard-output*))
        *standard-input* keyboard))

(defun environment-variable (name)
  (ext:getenv name))

(defun leave (code)
  (funcall *real-quit* code))

(defun seeded-random-state (seed)
  ;; A state is 64 bits, and can only be made by reading it. The factor spreads the seed over them.
  (read-from-string (format nil "#S(RANDOM-STATE #*~64,'0b)"
                            (mod (* (1+ seed) #x9e3779b97f4a7c15) (expt 2 64)))))

(defun lambda-list-of (name)
  (ext:arglist name))

(defun replace-function (name definition)
  (let ((custom:*suppress-check-redefinition* t))
    (setf (fdefinition name) definition)))

(defun unlock-packages ()
  (setf (ext:package-lock (list-all-packages)) nil
        custom:*suppress-check-redefinition* t))

(defun adapt ()
  ;; It is given every form.
  (compile 'symbols-in)
  (setf custom:*default-file-encoding* *utf-8*))

(defun out-of-memory-p (problem)
  ;; CLISP's heap has no limit of its own, so the referee's memory limit ends it.
  (declare (ignore problem))
  nil)

(defun continuable-p (problem)
  (declare (ignore problem))
  nil)

(defun functions-on-stack ()
  ;; The stack can only be had as text, with a line such as <12/153> #<COMPILED-FUNCTION NAME> for a
  ;; call. Mode 5 shows calls alone. The others print raw stack words, and some of those crash CLISP.
  (let ((text (with-output-to-string (*standard-output*)
                (let ((*print-length* 2) (*print-level* 1) (*print-pretty* nil))
                  (ext:show-stack 5 30)))))
    (with-input-from-string (lines text)
      (loop for line = (read-line lines nil)
            for start = (and (eql (position #\< line) 0) (search "FUNCTION " line))
            while line
            when start
              collect (ignore-errors
                       (read-from-string (string-right-trim ">" line) t nil :start (+ start 9)))))))

(defvar *interpreted-methods* '() "(FORM . PACKAGE) for each DEFMETHOD that is still to be compiled.")

(defvar *set-up* nil "True once the program's INIT- has been called.")

(defun declared-later-p (name use)
  "Whether NAME has yet to become a macro or a special variable. The interpreter would follow that
change, and compiled code would not."
  (and (not *set-up*)
       (or (and (eq use :called) (not (fboundp name)) (planned-p name :macros))
           (and (not (ext:special-variable-p name))
                ;; Only a binding would change, and a starred name is bound at the head of a list.
                (or (eq use :called) (not (find #\* (symbol-name name))))
                (planned-p name :specials)))))

(defun call-compiler (name thunk)
  "The value of THUNK, or NIL if the compiler refuses the code. That code stays interpreted, and
works unless it reaches the faulty form."
  (handler-case (let ((*error-output* (make-broadcast-stream)))
                  (handler-bind ((warning #'muffle-warning))
                    (funcall thunk)))
    (sys::source-program-error (problem) (note-flaw name problem) nil)
    (error () nil)))

(defun compile-form (form)
  "A function that evaluates FORM, or NIL if FORM must be interpreted."
  (let ((symbols (symbols-in form))
        (name (defined-name form)))
    (when (member (first form) '(defvar defparameter))
      (remhash (second form) symbols))
    (unless (find-in symbols #'declared-later-p)
      ;; A function calls itself directly, unless it is told that the name may be given another.
      (let ((rebound (loop for each being the hash-keys of symbols
                           when (and (own-symbol-p each) (planned-p each :rebound)) collect each)))
        (call-compiler name (lambda ()
                              (sys::compile-form-in-toplevel-environment
                               `(locally (declare (notinline ,@rebound)) ,form))))))))

(defun evaluate (form)
  (let ((operator (and (consp form) (symbolp (first form)) (first form))))
    (cond ((member operator '(nil defmacro in-package defpackage load declaim))
           (handler-bind ((warning #'muffle-if-logged)) (eval form)))
          ;; Each part may define what the next one needs.
          ((eq operator 'progn)
           (dolist (each (rest form)) (evaluate each)))
          ((and (form-of-p 'eval-when form) (intersection (second form) '(:execute eval)))
           (evaluate `(progn ,@(cddr form))))
          ((and (own-symbol-p operator) (macro-function operator))
           (evaluate (macroexpand-1 form)))
          (t (let ((compiled (compile-form form)))
               (when (and (not compiled) (eq operator 'defmethod))
                 (push (cons form *package*) *interpreted-methods*))
               (handler-bind ((warning #'muffle-if-logged))
                 (if compiled (funcall compiled) (eval form))))))))

(defun compile-source (file options)
  (apply *real-compile-file* file options))

(defun after-setup ()
  "Compiles what had to wait for a later definition."
  (setf *set-up* t)
  (loop for (form . home) in (reverse (shiftf *interpreted-methods* '()))
        do (let ((*package* home)) (evaluate form)))
  (dolist (name (program-functions))
    (unless (or (macro-function name) (compiled-function-p (fdefinition name)))
      (call-compiler name (lambda () (compile name))))))

(defun start-recording ())

(defun finish-recording ())
