;;; A program that tries many operations, once while it loads and once in a move, and writes what
;;; each gave to results.txt. It must write the same under the host as under a plain LOAD.

;; ECL would print each file's full path.
(setf *load-verbose* nil)

(defvar *operations* '())

(defmacro operations (&rest forms)
  `(setf *operations*
         (append *operations* (list ,@(loop for form in forms
                                            collect `(list nil ',form (lambda () ,form)))))))

(defparameter *streams*
  '(t nil *standard-input* *standard-output* *error-output* *trace-output* *terminal-io* *query-io*
    *debug-io*))

(defmacro stream-operations (&rest forms)
  "Each form is tried with S as each of *STREAMS*."
  `(loop for (form function) in (list ,@(loop for form in forms
                                              collect `(list ',form (lambda (s) s ,form))))
         do (dolist (name *streams*)
              (let ((name name) (function function))
                (setf *operations*
                      (append *operations*
                              (list (list (list name) form
                                          (lambda () (funcall function (symbol-value name)))))))))))

(defstruct point x y)
(defclass piece () ((colour :initarg :colour :initform 'black)))
(defmethod print-object ((piece piece) out) (format out "<~a>" (slot-value piece 'colour)))
(define-condition bad-move (error) ((square :initarg :square)))

(defun write-file (name text &rest options)
  (with-open-file (out (ensure-directories-exist name) :direction :output :if-exists :supersede
                       :external-format (getf options :external-format :default))
    (write-string text out))
  name)

(defun read-file (name)
  (with-open-file (in name)
    (loop for line = (read-line in nil) while line collect line)))

(defun here (path)
  (enough-namestring path (truename "./")))

(defun load-text (text &optional (name "scratch.lisp"))
  (load (write-file name text)))

(defmacro in-new-package ((name &rest options) &body body)
  `(let ((,name (make-package "SCRATCH" ,@options)))
     (unwind-protect (progn ,@body) (delete-package ,name))))

(stream-operations
 (print '(x o) s) (prin1 "x" s) (princ 'x s) (pprint '(defun f (x) (+ x 1)) s) (terpri s)
 (fresh-line s) (progn (princ 1 s) (list (fresh-line s) (fresh-line s)))
 (write '(1 (2 3)) :stream s :pretty t) (write (make-list 60 :initial-element 'long) :stream s)
 (print (make-array '(3 3) :initial-element '-) s) (print (make-point :x 1) s)
 (print (make-instance 'piece) s) (write-char #\x s) (write-string "abc" s :start 1)
 (write-line "é│●" s) (write-sequence "abc" s) (write-byte 65 s)
 (format s "a~10tb~&c~%") (format s "~<a~;b~>~3@tc") (format s "~@<a ~_b~:>") (format s "~{~a~^, ~}" '(1 2))
 (pprint-logical-block (s '(1 2) :prefix "[" :suffix "]") (princ (pprint-pop) s))
 (pprint-fill s '(1 2 3)) (pprint-newline :mandatory s) (pprint-tabular s '(1 2 3))
 (force-output s) (finish-output s) (clear-output s)
 (clear-input s) (listen s) (read-char-no-hang s nil :end) (read-char s nil :end) (read-char s)
 (peek-char nil s nil :end) (peek-char t s nil :end) (read-line s nil :end) (read-line s)
 (read s nil :end) (read s) (read-preserving-whitespace s nil :end) (read-delimited-list #\] s)
 (read-sequence (make-string 2) s) (read-byte s nil :end)
 (streamp s) (input-stream-p s) (output-stream-p s) (open-stream-p s) (interactive-stream-p s)
 (stream-element-type s) (stream-external-format s) (integerp (file-position s)) (integerp (file-length s))
 (file-string-length s "é") (typep s 'file-stream) (typep s 'two-way-stream) (typep s 'synonym-stream)
 (princ 'x (make-broadcast-stream s)) (read-line (make-concatenated-stream s) nil :end)
 (print '(x) (make-two-way-stream *standard-input* s)) (print '(x) (make-echo-stream *standard-input* s))
 (let ((*standard-output* s)) (print '(x o))) (stringp (princ-to-string s)))

;;; The printer
(operations
 *print-pretty* *print-circle* *print-base* *print-case* *print-escape* *print-array* *print-gensym*
 *print-length* *print-level* *print-lines* *print-radix* *print-readably* *print-right-margin*
 *print-miser-width* *debugger-hook* *break-on-signals* *macroexpand-hook* *load-print*
 (prin1-to-string '(load require compile-file search count)) (prin1-to-string '(quit exit bye))
 (prin1-to-string '(quote x)) (prin1-to-string '(function car)) (prin1-to-string '|a b|)
 (prin1-to-string (make-symbol "G")) (prin1-to-string 1.5d0) (prin1-to-string 1e10)
 (prin1-to-string #c(1 2)) (prin1-to-string #\Space) (prin1-to-string #\é) (prin1-to-string #*101)
 (prin1-to-string (make-array '(2 2) :initial-element 0)) (prin1-to-string (make-point))
 (prin1-to-string (make-list 50 :initial-element 'square)) (prin1-to-string #p"a/b.c")
 (write-to-string 255 :base 16 :radix t) (write-to-string '(a (b (c))) :level 2)
 (write-to-string '(1 2 3) :length 2) (write-to-string 'abc :case :capitalize)
 (write-to-string '#1=(x o . #1#) :circle t) (write-to-string "a" :readably t)
 (write-to-string '(let ((a 1)) (list a a a a)) :pretty t :right-margin 12)
 (format nil "~r ~:r ~@r" 12 3 14) (format nil "~5,2f ~e ~$" 3.14159 100.0 2) (format nil "~:d" 1234567)
 (format nil "~10a|~10@a|" 'x 'o) (format nil "~[a~;b~]~:[c~;d~]" 1 nil) (format nil "~(~a~) ~:(~a~)" 'ab 'cd)
 (format nil "~v@{~a~:*~}" 3 '-) (format nil "a~
   b") (format nil "~?" "~a" '(1)) (format nil (formatter "~a") 1) (format nil "~2,'0d" 7)
 (with-output-to-string (*standard-output*) (print 1)) (with-standard-io-syntax (prin1-to-string 'x))
 (with-output-to-string (*error-output*) (warn "careful"))
 (plusp (length (with-output-to-string (*trace-output*) (time nil))))
 (let ((*print-pprint-dispatch* (copy-pprint-dispatch)) (*print-pretty* t))
   (set-pprint-dispatch 'integer (lambda (out n) n (princ "n" out)))
   (princ-to-string '(1 a)))
 (length "é●") (char-code (char "●" 0)) (string-upcase "é"))

;;; The reader
(operations
 *read-base* *read-eval* *read-suppress* *read-default-float-format* (readtable-case *readtable*)
 (eq (read-from-string "load") 'cl:load) (eq 'require (find-symbol "REQUIRE" :cl))
 (eq 'compile-file (find-symbol "COMPILE-FILE" :cl)) (eq (read-from-string "x") 'x)
 (read-from-string "(1 . 2) 3") (read-from-string "#.(+ 1 2)") (read-from-string "#+nil a b")
 (read-from-string "#|a #|b|# |# c") (read-from-string "#2a((1 2) (3 4))") (read-from-string "#xff")
 (read-from-string "#s(point :x 1)") (read-from-string "#\\)") (read-from-string "|a|b")
 (read-from-string "") (read-from-string "(a") (read-from-string "nowhere:a") (read-from-string "ext:*args*")
 (read-from-string "" nil :end) (eval (read-from-string "`(1 ,@(list 2))")) (parse-integer " 12 ")
 (parse-integer "x" :junk-allowed t) (let ((*read-base* 16)) (read-from-string "ff"))
 (let ((*read-eval* nil)) (read-from-string "#.1")) (with-input-from-string (*standard-input* "1 2") (read) (read))
 (with-input-from-string (in "y
")
   (let ((*query-io* (make-two-way-stream in (make-broadcast-stream)))) (y-or-n-p "Sure?")))
 (let ((*readtable* (copy-readtable)))
   (setf (readtable-case *readtable*) :preserve)
   (read-from-string "Ab"))
 (load-text "(setf *readtable* (copy-readtable))
             (set-macro-character #\\[ (lambda (in c) c (cons 'list (read-delimited-list #\\) in))))
             (setf (get 'x 'read) [1 2))")
 (get 'x 'read) (get-macro-character #\[)
 (let ((*read-base* 10)) (load-text "(setf *read-base* 16) (setf (get 'x 'read) 10)") (get 'x 'read))
 (progn (load-text "(defvar *late* 7) (setf (get 'x 'read) #.*late*)") (get 'x 'read))
 (load-text "(list 1") (remove-if-not #'keywordp (list (first *features*))) (length *features*))

;;; Packages
(operations
 (package-name *package*) (mapcar #'package-name (package-use-list :cl-user))
 (package-shadowing-symbols :cl-user) (find-symbol "NEVER-READ") (package-name (symbol-package 'load))
 (package-name (symbol-package 'quit)) (package-name (symbol-package 'search)) (boundp '*args*)
 (fboundp 'bye) (find-package :ext) (find-package :user) (length (list-all-packages))
 (let ((count 0)) (do-external-symbols (name :cl count) name (incf count)))
 (remove-if #'keywordp (find-all-symbols "LOAD")) (remove-if #'keywordp (find-all-symbols "QUIT"))
 (in-new-package (p :use '(:cl)) (find-symbol "LOAD" p))
 (in-new-package (p :use '()) (let ((count 0)) (do-symbols (name p count) name (incf count))))
 (in-new-package (p :use '(:cl)) (shadow "SEARCH" p) (eq (find-symbol "SEARCH" p) 'search))
 (in-new-package (p) (export (intern "A" p) p) (nth-value 1 (find-symbol "A" p)))
 (in-new-package (p) (import 'point p) (eq (find-symbol "POINT" p) 'point))
 (in-new-package (p) (unintern (intern "A" p) p)) (in-new-package (p :nicknames '("S")) (package-nicknames p))
 (in-new-package (p :use '(:cl)) (load-text "(in-package :scratch) (setf (get 'cl-user::x :p) (package-name *package*))")
   (list (get 'x :p) (package-name *package*) (package-shadowing-symbols p)))
 (progn (load-text "(defpackage :tree (:use :cl) (:shadow #:search) (:export #:search))
                    (in-package :tree) (defun search (depth) depth)")
        (list (funcall (find-symbol "SEARCH" :tree) 2) (search '(x) '(o x))))
 (load-text "(in-package :nowhere)") (use-package :nowhere) (make-package :cl) (intern "NEW-NAME" :cl)
 (symbol-name (intern "é")) (keywordp (intern "A" :keyword)) (eval '(defun car (x) x)))

;;; Files
(operations
 (read-file "weights.txt") (read-file "../notes.txt") (here (truename "weights.txt"))
 (here *default-pathname-defaults*) (last (pathname-directory (truename "./")))
 (and *load-truename* (here *load-truename*)) (and *load-pathname* (file-namestring *load-pathname*))
 *compile-file-pathname* (probe-file "absent.txt") (open "absent.txt") (open "absent.txt" :if-does-not-exist nil)
 (read-file (write-file "log.txt" "● ○ é")) (with-open-file (in "log.txt") (file-length in))
 (with-open-file (in "log.txt" :element-type '(unsigned-byte 8)) (read-byte in))
 (with-open-file (out "log.txt" :direction :output :if-exists :append) (write-line "more" out))
 (with-open-file (out "log.txt" :direction :output :if-exists :error) out)
 (with-open-file (in "weights.txt") (file-position in 3) (read in))
 (with-open-file (in "weights.txt") (stream-element-type in))
 (with-open-file (both "log.txt" :direction :io :if-exists :overwrite) (write-char #\a both))
 (integerp (file-write-date "log.txt")) (here (nth-value 2 (rename-file "log.txt" "old.txt")))
 (and (delete-file "old.txt") t) (here (truename (write-file "deep/er/a.txt" "")))
 (sort (mapcar #'file-namestring (directory "w*.txt")) #'string<) (namestring (make-pathname :name "a" :type "b"))
 (here (merge-pathnames "a.b" (truename "./"))) (first (read-file "ada.lisp"))
 (and (load "ada.dat") (get 'x 'dat)) (and (load "lib/util") (get 'x 'util)) (and (load "lib/util.lisp") t)
 (and (load #p"lib/util.lisp") t) (load "util") (load "LIB/UTIL.LISP") (load "absent") (load 'ada.dat)
 (load "absent" :if-does-not-exist nil) (load "util" :if-does-not-exist nil)
 (with-open-file (in "ada.dat") (and (load in) t)) (load (make-string-input-stream "1"))
 (and (load "ada.dat" :external-format :default) t)
 (plusp (length (with-output-to-string (*standard-output*) (load "ada.dat" :print t))))
 (plusp (length (with-output-to-string (*standard-output*) (load "ada.dat" :verbose t))))
 (progn (load-text "(setf (get 'x 'new) 1)") (load-text "(setf (get 'x 'new) 2)") (get 'x 'new))
 (progn (load-text "(setf (get 'x 'new) (list (here *load-truename*) (file-namestring *load-pathname*)))" "deep/b.lisp")
        (get 'x 'new))
 (load-text "(error 'bad-move :square 1)") (catch 'out (load-text "(throw 'out 3)"))
 (load-text "(eval-when (compile load eval) 1)")
 (progn (load-text "(eval-when (:compile-toplevel :load-toplevel) (setf (get 'x 'never) t))") (get 'x 'never))
 (multiple-value-bind (file warned failed) (compile-file "lib/fast.lisp" :verbose nil :print nil)
   (load file)
   (list (here file) warned failed (funcall 'fast 2)))
 (progn (load "lib/fast") (get 'x 'fast)) (pathname-type (compile-file-pathname "a.lisp"))
 (progn (require "util" "lib/util.lisp") (get 'x 'util)) (progn (provide :mine) (require :mine) t) (require :absent))

;;; Conditions and definitions
(defun mine () '(0 0))
(defun theirs () '(0 0))
(defun my-row () "---")
(defun their-row () "---")
(defun level () 1)
(defun ask () (level))
(defvar *calls* 0)
(defun fib (n) (incf *calls*) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
(defun peek () (if (boundp 'turn) (symbol-value 'turn) :unbound))
(defun with-turn (turn) (list turn (peek)))
(defvar turn)
(defvar *numbered* 0)
(defmacro next-number () (incf *numbered*))
(defun first-number () (next-number))
(defmacro version () 1)
(defun old-version () (version))
(defmacro version () 2)
(defmacro sum-over (quoted) `(+ ,@(second quoted)))
(defparameter *defined-early* (fboundp 'defined-late))
(defun defined-late () "Its documentation." 1)

(operations
 (signal 'bad-move) (signal 'warning) (ignore-errors (error "x")) (warn "careful")
 (handler-case (error 'bad-move :square 3) (bad-move (problem) (slot-value problem 'square)))
 (handler-bind ((error #'continue)) (cerror "Go on." "x") :went-on)
 (restart-case (invoke-restart 'again 1) (again (x) x))
 (block out (handler-bind ((warning (lambda (problem) (return-from out (type-of problem))))) (warn "x")))
 (eq (mine) (theirs)) (eq (mine) (mine)) (eq (my-row) (their-row)) (sum-over '(1 2 3))
 (progn (setf (symbol-function 'level) (lambda () 2)) (ask))
 (let ((old #'fib) (known (make-hash-table)) (*calls* 0))
   (setf (fdefinition 'fib) (lambda (n) (or (gethash n known) (setf (gethash n known) (funcall old n)))))
   (prog1 (list (fib 15) *calls*) (setf (fdefinition 'fib) old)))
 (with-turn 1) (list (first-number) *numbered*) (old-version) *defined-early*
 (documentation 'defined-late 'function) (compiled-function-p #'ask) (aref (make-array 1) 0)
 (and (function-lambda-expression #'ask) t) (funcall (coerce '(lambda (x) x) 'function) 1)
 (macroexpand-1 '(version)) (random 1000000))

(defun plainly (value)
  "VALUE without what differs from run to run, such as addresses."
  (typecase value
    (cons (cons (plainly (car value)) (plainly (cdr value))))
    ((or symbol number character array point) value)
    (condition (find-if (lambda (kind) (typep value kind))
                        '(end-of-file reader-error file-error package-error bad-move error t)))
    (t (find-if (lambda (kind) (typep value kind)) '(stream package function pathname t)))))

(defun flush ()
  (mapc #'finish-output (list *standard-output* *error-output* *trace-output* *terminal-io*)))

(defun try-all (when)
  (with-open-file (out "results.txt" :direction :output :if-exists :append :if-does-not-exist :create)
    (loop for (stream-name form function) in *operations*
          for number from 1
          do (format t "~%@@~%")
             (flush)
             (let ((result (handler-case (multiple-value-list (funcall function))
                             (error (problem) (list :signalled problem)))))
               (flush)
               (with-standard-io-syntax
                 (let ((*print-readably* nil) (*print-case* :downcase) (*print-pretty* nil))
                   (flet ((line (control &rest arguments)
                            (write-line (substitute #\Space #\Newline (apply #'format nil control arguments))
                                        out)))
                     (let ((*print-circle* t)) (line "~s" form))
                     (line "~a~{ with s = ~s~}: ~s" when stream-name (plainly result)))))))
    (format t "~%@@~%")
    (flush)))

(try-all "while loading")

(defun init-ada ())

(defun move-ada (move)
  (try-all "in a move")
  (and (not move) (list 1 1 nil)))
