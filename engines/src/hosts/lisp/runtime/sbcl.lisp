;;;; SBCL. It compiles each form to machine code as it evaluates it.

(defparameter *debugger-hook-name* 'sb-ext:*invoke-debugger-hook*)

(defparameter *exit-names* '(sb-ext:exit sb-ext:quit))

(defparameter *utf-8* '(:utf-8 :replacement #\?))

(defparameter *source-types* '("lisp") "The types that LOAD tries for a name that has none.")

(defparameter *compiled-types* '("fasl"))

(defparameter *file-variables* '(sb-c::*policy* sb-c::*handled-conditions*)
  "What LOAD binds, beside the standard's variables, so that a file's settings end with it.")

(defparameter *real-compile-file* #'compile-file)

(defun open-descriptor (descriptor direction)
  (sb-sys:make-fd-stream descriptor direction t :buffering :line :external-format *utf-8*))

(defun connect-keyboard (keyboard)
  (setf sb-sys:*stdin* keyboard
        sb-sys:*tty* (make-two-way-stream keyboard sb-sys:*stdout*)))

;;; A two-way stream asks its input side first, when the printer wants the line's length.
(defmethod sb-gray:stream-line-length ((input fundamental-character-input-stream))
  nil)

(defun environment-variable (name)
  (sb-ext:posix-getenv name))

(defun leave (code)
  (sb-sys:os-exit code))

(defun seeded-random-state (seed)
  (sb-ext:seed-random-state seed))

(defun lambda-list-of (name)
  (sb-kernel:%fun-lambda-list (fdefinition name)))

(defun replace-function (name definition)
  (sb-ext:without-package-locks
    (setf (fdefinition name) definition)
    ;; The compiler would hold a call to the old definition's types, and refuse (LOAD 'X).
    (handler-bind ((warning #'muffle-warning) (error #'continue))
      (proclaim `(ftype function ,name)))))

(defun unlock-packages ()
  (mapc #'sb-ext:unlock-package (list-all-packages)))

(defun adapt ()
  (setf sb-ext:*evaluator-mode* :compile
        sb-int:*print-condition-references* nil)
  ;; A collection that runs out of room is fatal, so the heap is 5/2 of the program's memory, and
  ;; the host stops at that memory.
  (let ((memory (floor (* 2 (sb-ext:dynamic-space-size)) 5)))
    (setf (sb-ext:bytes-consed-between-gcs) (floor memory 20))
    (push (lambda () (when (> (sb-kernel:dynamic-usage) memory) (fail "move" :memory)))
          sb-ext:*after-gc-hooks*)))

(defun out-of-memory-p (problem)
  (typep problem 'sb-kernel::heap-exhausted-error))

(defun continuable-p (problem)
  "Whether PROBLEM is one that other Lisps let pass. A locked name in a load needs more than that."
  (or (typep problem 'sb-ext:defconstant-uneql)
      (and (typep problem 'sb-ext:package-lock-violation) (not *place*))))

(defun functions-on-stack ()
  ;; A local function is called (FLET NAME :IN OUTER), and a method (FAST-METHOD NAME ...).
  (loop for frame = (sb-di:top-frame) then (sb-di:frame-down frame)
        repeat 100
        while frame
        collect (let ((name (sb-di:debug-fun-name (sb-di:frame-debug-fun frame))))
                  (if (consp name) (second (or (member :in name) name)) name))))

(defun compile-source (file options)
  (apply *real-compile-file* file options))

(defun after-setup ())
