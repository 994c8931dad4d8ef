;;;; SBCL. It compiles each form to machine code as it evaluates it.

(defparameter *debugger-hook-name* 'sb-ext:*invoke-debugger-hook*)

(defparameter *exit-names* '(sb-ext:exit sb-ext:quit))

(defparameter *utf-8* '(:utf-8 :replacement #\?))

(defun open-descriptor (descriptor direction)
  (sb-sys:make-fd-stream descriptor direction t :buffering :line :external-format *utf-8*))

(defun environment-variable (name)
  (sb-ext:posix-getenv name))

(defun leave (code)
  (sb-unix:unix-exit code))

(defun seeded-random-state (seed)
  (sb-ext:seed-random-state seed))

(defun lambda-list-of (name)
  (sb-kernel:%fun-lambda-list (fdefinition name)))

(defun adapt ()
  (mapc #'sb-ext:unlock-package (list-all-packages))
  (setf sb-ext:*evaluator-mode* :compile
        sb-int:*print-condition-references* nil)
  ;; A collection that runs out of room is fatal, so the heap is 5/2 of the program's memory, and we stop at that.
  (let ((memory (floor (* 2 (sb-ext:dynamic-space-size)) 5)))
    (setf (sb-ext:bytes-consed-between-gcs) (floor memory 20))
    (push (lambda () (when (> (sb-kernel:dynamic-usage) memory) (fail "move" :memory)))
          sb-ext:*after-gc-hooks*)))

(defun out-of-memory-p (problem)
  (typep problem 'sb-kernel::heap-exhausted-error))

(defun functions-on-stack ()
  ;; A local function is called (FLET NAME :IN OUTER), and a method (FAST-METHOD NAME ...).
  (loop for frame = (sb-di:top-frame) then (sb-di:frame-down frame)
        repeat 100
        while frame
        collect (let ((name (sb-di:debug-fun-name (sb-di:frame-debug-fun frame))))
                  (if (consp name) (second (or (member :in name) name)) name))))

(defun evaluate (form)
  (handler-bind ((sb-ext:defconstant-uneql #'continue)
                 ;; These two come from the compiler, which carries on and leaves the damage for later.
                 ((or sb-c:compiler-error sb-int:constant-modified)
                   (lambda (problem) (when (form-of-p 'defun form) (note-flaw (second form) problem))))
                 ((or warning sb-ext:compiler-note) #'muffle))
    (eval form)))

(defun compile-program ())

(defun speed-up ())
