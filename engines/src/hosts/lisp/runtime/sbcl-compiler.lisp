;;;; Compiling for SBCL once, ahead of the games: the host, and most of the program's functions.
;;;;
;;;; A game still reads and evaluates every form. Where a DEFUN is sure to mean the same under
;;;; COMPILE-FILE as under EVAL, it loads what was compiled from that very form instead.

(defvar *host-is-compiled* (equal (pathname-type *load-truename*) "fasl")
  "If not, any compiled files are another version's.")

(defvar *recording* nil)

(defvar *being-compiled* nil)

(defun compiled-file (name type-name)
  (merge-pathnames (format nil "compiled/~a.~a" name type-name) *folder*))

(defun guides-compiler-p (name)
  "Whether what NAME compiles to is up to the program, which may choose anew in each game."
  (or (member name '(load-time-value macrolet))
      (and (own-symbol-p name)
           (or (null (symbol-package name))
               (macro-function name)
               (compiler-macro-function name)
               (not (member (sb-int:info :variable :kind name) '(:unknown :special)))
               (sb-int:info :type :kind name)
               (sb-int:info :setf :expander name)
               (sb-int:info :function :inlinep name)
               (sb-int:info :function :source-transform name)))))

(defun lists-that-end-alike ()
  '((1) (0 1) (2 1)))

(defvar *tails-are-merged*
  (destructuring-bind (whole one other) (lists-that-end-alike)
    (or (eq (rest one) whole) (eq (rest one) (rest other))))
  "Whether this version's compiled files also make equal ends of lists one object.")

(defun plain-data-p (form)
  "Whether a compiled file keeps FORM's constants as they are. It would make equal ones one object,
so that two quoted rows of a board became the same row."
  (let ((conses (make-hash-table :test 'eq))
        (constants '()))
    (labels ((visit (item quoted &optional is-tail)
               (when (or (stringp item)
                         (and (eq quoted t) (consp item) (or *tails-are-merged* (not is-tail))))
                 (push item constants))
               (typecase item
                 (cons (and (not (shiftf (gethash item conses) t))
                            (< (hash-table-count conses) 5000)
                            (visit (car item) (and quoted t))
                            (visit (cdr item) (or quoted (and (eq (car item) 'quote) :next)) t)))
                 (t (typep item '(or symbol number character string))))))
      (and (visit form nil)
           (let ((seen (make-hash-table :test 'equal)))
             (loop for each in constants never (shiftf (gethash each seen) t)))))))

(defun compiled-name (form)
  "The name for FORM's compiled file, or NIL if it must be evaluated."
  (let ((name (defined-name form)))
    (when (and name (symbolp name) (own-symbol-p name) (plain-data-p form))
      (let ((names (loop for each being the hash-keys of (symbols-in form) collect each)))
        (unless (some #'guides-compiler-p names)
          (with-standard-io-syntax
            (let ((*package* (find-package :keyword)) (*print-readably* nil))
              (sxhash (format nil "~a ~a ~s ~s" (lisp-implementation-version) *form-key* form
                              (remove-if-not #'sb-walker:var-globally-special-p names))))))))))

(defmacro form-being-compiled ()
  *being-compiled*)

(defun compile-quietly (source output)
  "Leaves no file if the compiler finds an error."
  (let ((*standard-output* (make-broadcast-stream))
        (*error-output* (make-broadcast-stream))
        (*readtable* (copy-readtable nil))
        (failed nil))
    (handler-bind (((or sb-c:compiler-error sb-int:constant-modified)
                     (lambda (problem) (setf failed problem))))
      (unless (and (ignore-errors (funcall *real-compile-file* source :output-file output))
                   (not failed))
        (when (probe-file output) (delete-file output))))))

(defun load-compiled (file)
  "NIL if there is no such file. Given a name, LOAD would look for it and open it several times."
  (with-open-file (input file :element-type '(unsigned-byte 8) :if-does-not-exist nil)
    (and input (funcall *real-load* input :verbose nil :print nil))))

(defun evaluate (form)
  ;; The compiler carries on after these two, and the fault shows when the code runs.
  (handler-bind (((or sb-c:compiler-error sb-int:constant-modified)
                   (lambda (problem) (note-flaw (defined-name form) problem)))
                 ((or warning sb-ext:compiler-note) #'muffle-if-logged))
    (let* ((name (and (or *recording* *host-is-compiled*) (ignore-errors (compiled-name form))))
           (file (and name (compiled-file name "fasl"))))
      (cond ((and file *recording*)
             (let ((*being-compiled* form) (sb-c::*policy* sb-c::*policy*))
               ;; EVAL keeps it too, for FUNCTION-LAMBDA-EXPRESSION.
               (proclaim '(optimize (sb-c:store-source-form 3)))
               (compile-quietly (compiled-file "form" "lisp") file))
             (eval form))
            ((and file (load-compiled file)))
            (t (eval form))))))

(defun start-recording ()
  (with-open-file (out (ensure-directories-exist (compiled-file "form" "lisp")) :direction :output)
    (write-line "(referee-host::form-being-compiled)" out))
  (compile-quietly (merge-pathnames "host-source.lisp" *folder*) (compiled-file "host" "fasl"))
  (setf *recording* t))

(defun finish-recording ()
  (delete-file (compiled-file "form" "lisp")))
