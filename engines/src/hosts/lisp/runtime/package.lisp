;;;; The referee's host for Lisp programs.
;;;;
;;;; These files are joined into one: this, then sbcl, ecl or clisp, which define the same functions, then
;;;; streams, guard, names, loader and tasks.
;;;;
;;;; No variable here is named by a standard symbol, since a program may make LIST or COUNT special.

;; Compiling the host would take longer than everything that it does. ADAPT turns the compiler on again.
#+sbcl (when (find-package :sb-eval) (setf sb-ext:*evaluator-mode* :interpret))

(defpackage :referee-host
  (:use :common-lisp)
  (:import-from #+sbcl :sb-gray #-sbcl :gray
                #:fundamental-character-input-stream #:stream-read-char #:stream-unread-char
                #:stream-read-char-no-hang #:stream-listen #:stream-clear-input #:stream-line-column)
  (:export #:play #:trial #:trial-load #:compile-ahead #:demonstrate))

(in-package :referee-host)

(defvar *folder* (make-pathname :name nil :type nil :version nil :defaults *load-truename*)
  "Where the host's own files are.")

(defvar *plan* nil "What the scanner found, as a property list.")

(defvar *defuns* '() "(FORM FUNCTION PACKAGE) for each top-level DEFUN in force, the latest first.")

(defvar *flaws* '() "(NAME . TEXT) for each function that this Lisp accepted but cannot run as written.")
