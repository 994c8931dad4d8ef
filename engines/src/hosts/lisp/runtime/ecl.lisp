;;;; ECL. It evaluates by bytecodes. Machine code is far faster but takes a C compiler, so it is made once, ahead.

(defparameter *debugger-hook-name* 'ext:*invoke-debugger-hook*)

(defparameter *exit-names* '(ext:quit ext:exit))

(defparameter *utf-8* :utf-8)

(defparameter *real-quit* #'ext:exit)

(defun open-descriptor (descriptor direction)
  (ext:make-stream-from-fd descriptor direction :buffering :line :element-type 'character :external-format *utf-8*))

(defun environment-variable (name)
  (ext:getenv name))

(defun leave (code)
  (funcall *real-quit* code))

(defun seeded-random-state (seed)
  (make-random-state seed))

(defun lambda-list-of (name)
  (values (ext:function-lambda-list (fdefinition name))))

(defun adapt ()
  (dolist (each (list-all-packages))
    (si:package-lock each nil)))

(defun out-of-memory-p (problem)
  (typep problem 'ext:storage-exhausted))

(defun functions-on-stack ()
  (loop for index from (si::ihs-top) downto 1
        repeat 100
        collect (let ((callee (si::ihs-fun index)))
                  (if (compiled-function-p callee) (si:compiled-function-name callee) callee))))

(defun evaluate (form)
  (handler-bind ((warning #'muffle))
    (eval form)))

(defun unshare-constants (form)
  "The file compiler makes equal constants one object, so two quoted boards would become the same board."
  (cond ((not (and (consp form) (null (cdr (last form))))) form)
        ((form-of-p 'quote form) (if (consp (second form)) `(load-time-value (copy-tree ,form)) form))
        (t (mapcar #'unshare-constants form))))

(defvar *to-compile* '() "The DEFUN forms that the compiler has not refused.")

(defvar *being-compiled* nil)

(defmacro one-defun (form)
  (unshare-constants (setf *being-compiled* form)))

(defmacro all-defuns ()
  `(progn ,@(loop for form in *to-compile* collect `(one-defun ,form))))

(defun compile-defuns (source)
  "The compiled file, or NIL. A function that is refused is left out of the next try, and stays as bytecodes."
  (with-standard-io-syntax
    (let ((*print-readably* nil))
      (handler-bind ((warning #'muffle)
                     (condition (lambda (problem)
                                  (when (typep problem (find-symbol "COMPILER-ERROR" :c))
                                    (setf *to-compile* (remove *being-compiled* *to-compile*))))))
        (values (compile-file source :verbose nil :print nil))))))

(defun compile-program ()
  (let ((source (merge-pathnames "draft.lisp" *folder*)))
    (with-open-file (out source :direction :output :if-exists :supersede)
      (write-line "(referee-host::all-defuns)" out))
    ;; One that the program has since replaced, to memoize it say, must stay replaced.
    (setf *to-compile* (loop for (form definition) in (reverse *defuns*)
                             when (eq definition (ignore-errors (fdefinition (second form)))) collect form))
    (require :cmp)
    ;; The frames let an error name its function.
    (proclaim (list (find-symbol "DEBUG-IHS-FRAME" :ext)))
    (rename-file (loop for tried = *to-compile*
                         thereis (compile-defuns source)
                       when (= (length tried) (length *to-compile*)) do (error "the C compiler failed"))
                 (merge-pathnames "compiled.fas" *folder*)
                 :if-exists :supersede)))

(defun speed-up ()
  (with-standard-io-syntax
    (ignore-errors (load (merge-pathnames "compiled.fas" *folder*) :verbose nil :if-does-not-exist nil))))
