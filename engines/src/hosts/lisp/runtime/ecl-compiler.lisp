;;;; Machine code for ECL. It is far faster than bytecodes, but takes a C compiler, so it is made
;;;; once, ahead of the games.
;;;;
;;;; COMPILE-FILE would give the program another meaning than LOAD does. So the program is loaded as
;;;; usual, and each top-level form that holds code is recorded and compiled as a function that does
;;;; what the form did. A game loads the same files, and calls that function in place of EVAL.
;;;;
;;;; The forms are compiled in batches. A batch ends where the program changes what the compiler or
;;;; the reader would make of it.

(defvar *compiled-folder* (merge-pathnames "compiled/" *folder*))

(defvar *index* (make-hash-table :test 'equal)
  "For the key of each compiled form, (BATCH . USES-OWN-MACROS).")

(defvar *compiled-forms* (make-hash-table :test 'equal) "The functions of the batches loaded so far.")

(defun compiled-file (name type-name)
  (make-pathname :name (format nil "~d" name) :type type-name :defaults *compiled-folder*))

;;; In a game

(defun read-compiled-index ()
  (with-open-file (input (compiled-file "index" "txt") :if-does-not-exist nil)
    (when input
      (loop for (key . found) in (read-plainly input) do (setf (gethash key *index*) found)))))

(defun register-form (key thunk)
  (setf (gethash key *compiled-forms*) thunk))

(defun register-function (key name)
  "Takes back a DEFUN that the batch has just made, until its own place in the program is reached."
  (let ((definition (fdefinition name)))
    (fmakunbound name)
    (register-form key (lambda () (setf (fdefinition name) definition)))))

(defun compiled-form (form)
  "The function that was compiled for the top-level form being loaded, if there is one."
  (destructuring-bind (&optional batch . uses-own-macros) (gethash *form-key* *index*)
    (when batch
      (unless (gethash *form-key* *compiled-forms*)
        (with-standard-io-syntax
          (ignore-errors (si:load-binary (compiled-file batch "fas") nil nil :default))))
      ;; Expanding a macro may have effects of its own.
      (when uses-own-macros
        (eval `(lambda () ,form)))
      (gethash *form-key* *compiled-forms*))))

;;; Ahead of the games

(defvar *recording* nil)

(defvar *batch* '() "A property list for each form that is still to be compiled, the latest first.")

(defvar *batch-count* 0)

(defvar *batch-packages* nil "PACKAGE-STATE as it was when the batch began.")

(defvar *expansions* '()
  "(CALL . EXPANSION) for each use of the program's macros in the form being compiled, the latest
first. ECL may expand a call twice, and keeps the second.")

(defvar *real-compile-file* nil)

(defun load-compiler ()
  "Loads ECL's compiler, which defines COMPILE-FILE anew, and puts the host's back."
  (unless *real-compile-file*
    (let ((ours (fdefinition 'compile-file)) (own (own-packages)) (*load-verbose* nil))
      (require :cmp)
      (setf *real-compile-file* (fdefinition 'compile-file)
            *system-packages* (set-difference (list-all-packages) own))
      (replace-function 'compile-file ours))))

(defun call-keeping-constants-apart (thunk)
  "The file compiler makes equal constants one object, so two quoted boards would become the same
board. It compares them with EQ instead while SI:*COMPILER-CONSTANTS* is true."
  (let* ((name (find-symbol "ADD-OBJECT" :c))
         (add-object (and name (fboundp name) (fdefinition name))))
    (when add-object
      (replace-function name (lambda (object &rest options)
                               (let ((si::*compiler-constants* (typep object 'sequence)))
                                 (apply add-object object options)))))
    (unwind-protect (funcall thunk)
      (when add-object (replace-function name add-object)))))

(defvar *being-compiled* nil)

(defmacro recorded-form (position-in-batch)
  (destructuring-bind (&key key form home direct expansions &allow-other-keys)
      (setf *being-compiled* (nth position-in-batch *batch*))
    ;; DEFSTRUCT makes names in the current package.
    (setf *package* home *expansions* expansions)
    ;; Only a DEFUN at top level is called as a C function, which saves a quarter of the time.
    (if direct
        `(progn ,form (register-function ,key ',(second form)))
        `(register-form ,key (lambda () ,form)))))

(defmacro recorded-forms ()
  `(progn ,@(loop for at from (1- (length *batch*)) downto 0 collect `(recorded-form ,at))))

(defun expand-as-recorded (expander call environment)
  "What CALL gave while the program loaded. By now the macro may give something else."
  ;; The compiler makes a new cons for the call, but keeps its arguments.
  (let ((found (and (consp call)
                    (member-if (lambda (each) (and (eq (first each) (first call))
                                                   (eq (rest each) (rest call))))
                               *expansions* :key #'first))))
    (cond (found (setf *expansions* (append (remove (first found) *expansions*) (list (first found))))
                 (rest (first found)))
          (t (funcall expander call environment)))))

(defun try-to-compile (source)
  "Whether the batch compiles. A form that is refused leaves the batch, and stays as bytecodes."
  (with-standard-io-syntax
    (let ((*print-readably* nil)
          (*macroexpand-hook* #'expand-as-recorded))
      (or (handler-case
              (call-keeping-constants-apart
               (lambda () (funcall *real-compile-file* source :verbose nil :print nil)))
            (error () nil))
          (progn (setf *batch* (remove *being-compiled* *batch*)) nil)))))

(defvar *compiler-failed* nil)

(defun compile-batch ()
  (let ((source (compiled-file (incf *batch-count*) "lisp")))
    (with-open-file (out source :direction :output :if-exists :supersede)
      (write-line "(referee-host::recorded-forms)" out))
    ;; After the last form, a failure is that of the C compiler.
    (loop while (and *batch* (not *compiler-failed*) (not (try-to-compile source)))
          do (setf *compiler-failed* (not (c-compiler-works-p))))
    (delete-file source)
    (dolist (each (shiftf *batch* '()))
      (setf (gethash (getf each :key) *index*)
            (cons *batch-count* (and (getf each :expansions) t))))))

(defun c-compiler-works-p ()
  (let ((*batch* '()))
    (try-to-compile (compiled-file *batch-count* "lisp"))))

(defun package-state ()
  (loop for each in (own-packages)
        collect (list each (length (package-use-list each))
                      (length (package-shadowing-symbols each)))))

(defun changes-batch-p (form)
  "Whether FORM declares something that the forms before it must be compiled without."
  (and (consp form)
       (consp (rest form))
       (case (first form)
         ((progn eval-when) (some #'changes-batch-p (rest form)))
         ((declaim proclaim) (find-in (symbols-in form)
                                      (lambda (name use) (and use (member name '(optimize special))))))
         ((defvar defparameter defconstant define-symbol-macro)
          (and (symbolp (second form))
               (not (si:specialp (second form)))
               (some (lambda (each) (gethash (second form) (getf each :symbols))) *batch*))))))

(defun record (form)
  "Evaluates FORM, and adds it to the batch if it holds code."
  (let ((packages (package-state)))
    (when (and *batch* (or (not (equal packages *batch-packages*)) (changes-batch-p form)))
      (compile-batch))
    (setf *batch-packages* packages))
  (let* ((key *form-key*)
         (home *package*)
         (name (defined-name form))
         (direct (and name (symbolp name) (not (fboundp name)) (not (planned-p name :rebound))))
         (expanded '()))
    (let ((*macroexpand-hook* (lambda (expander call environment)
                                (let ((expansion (funcall expander call environment)))
                                  (when (and (consp call) (own-symbol-p (first call)))
                                    (push (cons call expansion) expanded))
                                  expansion))))
      (eval form))
    (let ((symbols (symbols-in (cons form expanded))))
      (when (and (not (form-of-p 'defmacro form))
                 (not (gethash key *index*))
                 (some (lambda (operator) (gethash operator symbols))
                       '(defun defmethod defgeneric defstruct defclass lambda flet labels)))
        ;; A file that is loaded twice, or a function that is defined again for a later macro.
        (let ((before (find key *batch* :key (lambda (each) (getf each :key)) :test #'equal)))
          (setf *batch* (cons (list :key key :form form :home home :symbols symbols
                                    :direct (if before (getf before :direct) direct)
                                    :expansions expanded)
                              (remove before *batch*))))))))

(defun start-recording ()
  (ensure-directories-exist *compiled-folder*)
  (load-compiler)
  ;; The frames let an error name its function.
  (proclaim (list (find-symbol "DEBUG-IHS-FRAME" :ext)))
  (setf *recording* t))

(defun finish-recording ()
  (when *batch*
    (compile-batch))
  (when *compiler-failed*
    (error "the C compiler failed"))
  (with-open-file (out (compiled-file "index" "txt") :direction :output :if-exists :supersede)
    (with-standard-io-syntax
      (let ((*print-readably* nil))
        (print (loop for key being the hash-keys of *index* using (hash-value found)
                     collect (cons key found))
               out)))))

(defun evaluate (form)
  (handler-bind ((warning #'muffle-if-logged))
    (if *recording*
        (record form)
        (funcall (or (compiled-form form) (lambda () (eval form)))))))

;;; The program's own calls of COMPILE-FILE

(defun copy-file (from to)
  ;; The old file may be loaded, and to write over its machine code would crash ECL.
  (when (probe-file to) (delete-file to))
  (with-open-file (input from :element-type '(unsigned-byte 8))
    (with-open-file (out to :element-type '(unsigned-byte 8) :direction :output :if-exists :supersede)
      (let ((bytes (make-array (file-length input) :element-type '(unsigned-byte 8))))
        (write-sequence bytes out :end (read-sequence bytes input))))))

(defun compile-source (file options)
  "COMPILE-FILE, from what the same text gave ahead of the games, if it was compiled then."
  (load-compiler)
  (let* ((text (file-text (plain-source file)))
         (kept (and text (compiled-file (format nil "file-~d" (sxhash text)) "fas"))))
    (if (and kept (not *recording*) (probe-file kept))
        (let ((output (apply #'compile-file-pathname file :allow-other-keys t options)))
          (copy-file kept output)
          (when (getf options :load) (load output))
          (values (truename output) nil nil))
        (let ((results (multiple-value-list (apply *real-compile-file* file options))))
          (when (and kept *recording* (first results))
            (copy-file (first results) kept))
          (values-list results)))))
