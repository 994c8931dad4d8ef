;;;; ECL. It evaluates by bytecodes. ecl-compiler.lisp puts machine code in their place.

(defparameter *debugger-hook-name* 'ext:*invoke-debugger-hook*)

(defparameter *exit-names* '(ext:quit ext:exit))

(defparameter *utf-8* :utf-8)

(defparameter *source-types* '("lsp" "lisp" "LSP" "LISP"))

(defparameter *compiled-types* '("fas" "fasl" "fasb" "fasc"))

(defparameter *file-variables* '())

(defparameter *real-quit* #'ext:exit)

(defun open-descriptor (descriptor direction)
  (ext:make-stream-from-fd descriptor direction
                           :buffering :line :element-type 'character :external-format *utf-8*))

(defun connect-keyboard (keyboard)
  (setf *terminal-io* (make-two-way-stream keyboard *standard-output*)
        *standard-input* keyboard)
  ;; ECL's own takes the keyboard for a file, and crashes on it or on a stream that is made from it.
  (let ((real #'stream-external-format))
    (replace-function 'stream-external-format
                      (lambda (given)
                        (funcall real (if (typep given '(and stream (not file-stream)
                                                         (not string-stream)))
                                          *log*
                                          given))))))

(defmethod gray:stream-interactive-p ((input fundamental-character-input-stream))
  nil)

(defun environment-variable (name)
  (ext:getenv name))

(defun leave (code)
  (funcall *real-quit* code))

(defun seeded-random-state (seed)
  (make-random-state seed))

(defun lambda-list-of (name)
  (values (ext:function-lambda-list (fdefinition name))))

(defun replace-function (name definition)
  (let ((si:*ignore-package-locks* t))
    (setf (fdefinition name) definition)
    ;; Machine code would otherwise call the C function behind the old definition.
    (proclaim `(notinline ,name))))

(defun unlock-packages ()
  (dolist (each (list-all-packages))
    (si:package-lock each nil)))

(defun adapt ()
  ;; The command line's own handler would end ECL before any error came to the debugger.
  (setf si::*handler-clusters* '())
  (setf ext:*default-external-format* *utf-8*
        *load-verbose* nil)
  (dolist (each (list *standard-output* *error-output*))
    (setf (stream-external-format each) *utf-8*))
  (read-compiled-index))

(defun out-of-memory-p (problem)
  (typep problem 'ext:storage-exhausted))

(defun continuable-p (problem)
  (declare (ignore problem))
  nil)

(defun functions-on-stack ()
  (loop for index from (si::ihs-top) downto 1
        repeat 100
        collect (let ((callee (si::ihs-fun index)))
                  (if (compiled-function-p callee) (si:compiled-function-name callee) callee))))

(defun after-setup ())
