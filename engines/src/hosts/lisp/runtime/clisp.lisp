;;;; CLISP. It interprets, until it is told to compile a function to bytecodes.

(defparameter *debugger-hook-name* 'ext:*break-driver*)

(defparameter *exit-names* '(ext:quit ext:exit ext:bye))

(defparameter *utf-8* (ext:make-encoding :charset charset:utf-8 :input-error-action #\?))

(defparameter *real-quit* #'ext:quit)

(defun open-descriptor (descriptor direction)
  (ext:make-stream descriptor :direction direction :buffered nil :external-format *utf-8*))

(defun environment-variable (name)
  (ext:getenv name))

(defun leave (code)
  (funcall *real-quit* code))

(defun seeded-random-state (seed)
  ;; A state is 64 bits, and can only be made by reading it. The factor spreads the seed over them.
  (read-from-string (format nil "#S(RANDOM-STATE #*~64,'0b)" (mod (* (1+ seed) #x9e3779b97f4a7c15) (expt 2 64)))))

(defun lambda-list-of (name)
  (ext:arglist name))

(defun adapt ()
  (setf (ext:package-lock (list-all-packages)) nil
        custom:*suppress-check-redefinition* t))

(defun out-of-memory-p (problem)
  ;; CLISP's heap has no limit of its own, so the referee's watch on memory ends it.
  (declare (ignore problem))
  nil)

(defun functions-on-stack ()
  ;; The stack can only be had as text, where a call is a line such as <12/153> #<COMPILED-FUNCTION NAME>.
  ;; Mode 5 shows calls alone. The others print raw stack words too, and some of those crash CLISP.
  (let ((text (with-output-to-string (*standard-output*)
                (let ((*print-length* 2) (*print-level* 1) (*print-pretty* nil))
                  (ext:show-stack 5 30)))))
    (with-input-from-string (lines text)
      (loop for line = (read-line lines nil)
            for start = (and (eql (position #\< line) 0) (search "FUNCTION " line))
            while line
            when start
              collect (ignore-errors (read-from-string (string-right-trim ">" line) t nil :start (+ start 9)))))))

(defun evaluate (form)
  (handler-bind ((warning #'muffle))
    (eval form)))

(defun compile-program ())

(defun speed-up ()
  ;; A function that will not compile stays interpreted, and works unless it reaches the faulty form.
  (dolist (name (program-functions))
    (unless (or (macro-function name) (compiled-function-p (fdefinition name)))
      (handler-case (let ((*error-output* (make-broadcast-stream)))
                      (compile name))
        (sys::source-program-error (problem) (note-flaw name problem))
        (error ())))))
