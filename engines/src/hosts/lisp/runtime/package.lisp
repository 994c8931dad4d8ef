;;;; The referee's host for Lisp programs.
;;;;
;;;; These files are joined into one, in the order that `command.rs` gives. Each of sbcl.lisp,
;;;; ecl.lisp and clisp.lisp defines the same functions, and one of them is used.
;;;;
;;;; The host leaves a program alone wherever a plain LOAD would go on. It steps in where that would
;;;; fail, and changes anything beforehand only if the plan says :TOLERANT.
;;;;
;;;; No variable here is named by a standard symbol, since a program may make LIST or COUNT special.

(defpackage :referee-host
  (:use :common-lisp)
  (:import-from #+sbcl :sb-gray #-sbcl :gray
                #:fundamental-character-input-stream #:stream-read-char #:stream-unread-char
                #:stream-read-char-no-hang #:stream-listen #:stream-clear-input
                #:stream-line-column #:stream-force-output #:stream-finish-output
                #:stream-clear-output)
  (:export #:play #:probe #:probe-load #:compile-ahead #:demonstrate))

(in-package :referee-host)

(defvar *folder* nil "Where the host's own files are.")

(defvar *root* nil "The submission's folder.")

(defun note-folders (host-file)
  (let* ((folders (pathname-directory host-file))
         (own (if (equal (last folders) '("compiled")) (butlast folders) folders)))
    (setf *folder* (make-pathname :directory own :name nil :type nil :version nil :defaults host-file)
          *root* (make-pathname :directory (butlast own) :defaults *folder*))))

(note-folders *load-truename*)

(defvar *plan* nil "What the scanner found, as a property list.")

(defvar *home* (find-package :common-lisp-user) "The package that the program was read in.")

(defvar *system-packages* (remove *home* (list-all-packages)))

(defvar *defuns* '() "An ENTRY for each top-level DEFUN in force, the latest first.")

(defvar *other-forms* '() "Every other top-level form that has been evaluated.")

(defvar *flaws* '() "(NAME . TEXT) for each form that this Lisp accepted but cannot run as written.")

(defvar *form-key* nil "A string that names the top-level form being evaluated, in every run.")

(defvar *place* nil
  "FILE:LINE of the form being loaded. It is set, not bound, so as to outlast CLISP's unwinding.")

(defvar *log* nil "The referee's own stream to standard error.")

(defmacro with-remedy ((&optional (applies t)) form &body remedy)
  "Evaluates FORM. If it signals an error that the program does not handle, and APPLIES is true of
that PROBLEM, evaluates REMEDY instead."
  `(restart-case ,form
     (apply-remedy () :test (lambda (problem) (or (null problem) ,applies)) ,@remedy)))
