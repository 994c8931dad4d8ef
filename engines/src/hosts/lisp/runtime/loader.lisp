;;;; Loading a program one form at a time, from the clean copy of each file that the plan holds.

(defvar *loading* '() "The files that are being loaded, so that one which loads itself does so once.")

(defun note (control &rest arguments)
  (fresh-line *screen*)
  (say *screen* "referee: ~?" control arguments))

(defun form-of-p (operator form)
  (and (consp form) (eq (first form) operator) (consp (rest form))))

(defun mentions-p (name tree)
  (loop for tail = tree then (cdr tail)
        while (consp tail)
          thereis (or (eq (car tail) name) (mentions-p name (car tail)))))

(defun define-function (form)
  (let ((name (second form)))
    (setf *flaws* (remove name *flaws* :key #'first :test #'equal))
    (evaluate form)
    (setf *defuns* (cons (list form (fdefinition name) *package*)
                         (remove name *defuns* :key #'cadar :test #'equal)))))

(defun define-macro (form)
  "An interpreter lets a function use a macro that is defined further down, so such functions are defined again."
  (evaluate form)
  (loop for (user nil home) in (reverse *defuns*)
        when (mentions-p (second form) (cdddr user))
          do (let ((*package* home)) (define-function user))))

(defun load-form (form)
  (cond ((form-of-p 'in-package form) (enter-package (second form)))
        ((form-of-p 'defun form) (define-function form))
        ((form-of-p 'defmacro form) (define-macro form))
        (t (evaluate form))))

(defun place-before (source offset)
  "FILE:LINE of the last top-level form that starts before OFFSET."
  (let ((entry (find offset (getf source :forms) :key #'first :test #'> :from-end t)))
    (format nil "~a:~d" (getf source :path) (if entry (second entry) 1))))

(defun read-form (source input)
  "Reads the next form and sets *PLACE* to where it starts. Returns INPUT at the end."
  (flet ((mark () (setf *place* (place-before source (file-position input)))))
    (handler-bind ((error (lambda (problem)
                            (mark)
                            (when (and (getf source :unclosed)
                                       (or (typep problem 'end-of-file)
                                           (equal *place* (place-before source most-positive-fixnum))))
                              (setf *place* nil)
                              (error "~a" (getf source :unclosed))))))
      (prog1 (read input nil input) (mark)))))

(defun load-source (source)
  (let* ((*loading* (cons source *loading*))
         (outer-place *place*)
         (*package* *package*)
         (*readtable* *readtable*)
         (*load-pathname* (ignore-errors (merge-pathnames (getf source :path) (truename "./"))))
         (*load-truename* *load-pathname*)
         (input (make-string-input-stream (getf source :text))))
    (loop
      (furnish-new-packages)
      (case (catch 'interrupted
              (let ((form (read-form source input)))
                (when (eq form input)
                  (setf *place* outer-place)
                  (return *package*))
                (load-form form)
                nil))
        (:input (note "~a: this form asked for input while loading, so the rest of it was skipped" *place*))
        (:quit (note "~a: this form would have quit Lisp, so the rest of it was skipped" *place*))))))

(defun without-type (path)
  "PATH in lower case, with forward slashes and without its type."
  (let* ((text (string-downcase (substitute #\/ #\\ path)))
         (dot (position #\. text :from-end t)))
    (if (and dot (not (find #\/ text :start dot))) (subseq text 0 dot) text)))

(defun common-ending (a b)
  (- (length a) (or (mismatch a b :from-end t) 0)))

(defun find-source (file)
  "The source that FILE means, whatever its letter case, type and folder were on its author's machine."
  (let* ((wanted (format nil "/~a" (without-type (if (pathnamep file) (namestring file) (string file)))))
         ;; In "C:\ai\board" the reader has taken the backslashes for escapes, and left "C:aiboard".
         (run-together (and (find #\: wanted) (not (find #\/ wanted :start 1))))
         (best nil)
         (best-length 0))
    (dolist (source (getf *plan* :sources) best)
      (let* ((path (format nil "/~a" (without-type (getf source :path))))
             (shared (common-ending path wanted))
             (needed (- (length path) (position #\/ path :from-end t) (if run-together 1 0))))
        (when (and (>= shared needed) (> shared best-length))
          (setf best source best-length shared))))))

(defun tolerant-load (file &rest options &key (if-does-not-exist t) &allow-other-keys)
  (let ((source (and (not (streamp file)) (find-source file))))
    (cond ((member source *loading*) t)
          (source (load-source source) t)
          ((or (streamp file) (ignore-errors (probe-file file))) (apply #'load file options))
          (if-does-not-exist (error "it loads ~s, which was not handed in" file)))))

(defun tolerant-require (module &optional file)
  (let ((source (find-source (if (and file (atom file)) file module))))
    (cond ((null source)
           (let ((own (own-packages)))
             (require module)
             (setf *system-packages* (set-difference (list-all-packages) own))))
          ((not (member (string module) *modules* :test #'string-equal))
           (tolerant-load (getf source :path))
           (provide module)))))

(defun tolerant-compile-file (file &key ((:load loadp)) &allow-other-keys)
  "The host does its own compiling, so this only has to give LOAD something to find."
  (when loadp (tolerant-load file))
  file)

(defun load-program ()
  (setf (fdefinition (stand-in "LOAD")) #'tolerant-load
        (fdefinition (stand-in "REQUIRE")) #'tolerant-require
        (fdefinition (stand-in "COMPILE-FILE")) #'tolerant-compile-file)
  (dolist (path (getf *plan* :order))
    (let ((*package* (find-package :common-lisp-user)))
      (setf *home* (load-source (find path (getf *plan* :sources) :key #'second :test #'string=))))))
