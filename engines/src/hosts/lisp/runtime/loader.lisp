;;;; Loading a source file as LOAD does, one form at a time, so that each has its FILE:LINE, runs as
;;;; compiled code, and can be stopped where it asks for input.
;;;;
;;;; A SOURCE is the plan's property list for a file, or NIL if the scanner did not read it.

(defvar *loading* '() "The texts that are being loaded, so that one which loads itself does so once.")

(defvar *loaded-sources* '())

(defvar *form-count* 0)

(defun define-function (form)
  (let ((name (second form)))
    (setf *flaws* (remove name *flaws* :key #'first :test #'equal))
    (evaluate form)
    (setf *defuns* (cons (make-entry form) (remove name *defuns* :key #'first :test #'equal)))))

(defun define-macro (form)
  "An interpreter lets a function use a macro that is defined further down. Compiled, the function
could only fail there, so it is defined again."
  (let ((was-defined (and (symbolp (second form)) (fboundp (second form)))))
    (evaluate form)
    (unless was-defined
      (dolist (entry (reverse *defuns*))
        (when (and (eq (gethash (second form) (entry-symbols entry)) :called)
                   (fboundp (first entry))
                   (eq (fdefinition (first entry)) (entry-part entry :function)))
          (let ((*package* (entry-part entry :package))
                (*form-key* (entry-part entry :key)))
            (define-function (entry-part entry :form))))))))

(defun enter-package (designator)
  "IN-PACKAGE as older Lisps had it: the name may be quoted, USER is CL-USER, and a package is made
if need be."
  (let ((name (string (if (consp designator) (second designator) designator))))
    (setf *package* (cond ((find-package name))
                          ((find-package (string-upcase name)))
                          ((string-equal name "USER") (find-package :common-lisp-user))
                          (t (make-package name :use (package-use-list :common-lisp-user)))))))

(defun load-form (form)
  (incf *form-count*)
  (unless (form-of-p 'defun form)
    (push form *other-forms*))
  (cond ((form-of-p 'in-package form) (with-remedy () (eval form) (enter-package (second form))))
        ((form-of-p 'defun form) (define-function form))
        ((form-of-p 'defmacro form) (define-macro form))
        (t (evaluate form))))

(defun place-before (source offset)
  "FILE:LINE of the last top-level form that starts before OFFSET."
  (let ((entry (find offset (getf source :forms) :key #'first :test #'> :from-end t)))
    (format nil "~a:~d" (getf source :path) (if entry (second entry) 1))))

(defun read-form (source input)
  "Reads the next form and sets *PLACE* to where it starts. Returns INPUT at the end."
  (flet ((mark ()
           (when source (setf *place* (place-before source (file-position input))))))
    (handler-bind ((error (lambda (problem)
                            (mark)
                            (when (and (getf source :unclosed)
                                       (or (typep problem 'end-of-file)
                                           (equal *place*
                                                  (place-before source most-positive-fixnum))))
                              (setf *place* nil)
                              (error "~a" (getf source :unclosed)))))
                   (warning #'muffle-if-logged))
      (prog1 (if (getf source :strays)
                 (with-remedy ((member (1- (file-position input)) (getf source :strays)))
                   (read input nil input))
                 (read input nil input))
        (mark)))))

(defun load-next-form (source input text-key)
  "Returns :END at the end of INPUT, and :INPUT or :QUIT if the form was stopped there."
  (let ((*empty-reads* 0))
    (catch 'interrupted
      (let ((form (read-form source input)))
        (if (eq form input)
            :end
            (let ((*form-key* (format nil "~d ~d ~a" text-key (file-position input)
                                      (package-name *package*))))
              (load-form form)
              nil))))))

(defun load-text (text source file truename-of-file)
  "Returns the package that was current at the end."
  (pushnew source *loaded-sources*)
  (let ((*loading* (cons text *loading*))
        (*package* *package*)
        (*readtable* *readtable*)
        (*load-pathname* file)
        (*load-truename* truename-of-file)
        (outer-place *place*)
        (input (make-string-input-stream text))
        (text-key (sxhash text)))
    (progv *file-variables* (mapcar #'symbol-value *file-variables*)
      (loop
        (adapt-new-packages)
        (case (load-next-form source input text-key)
          (:end (setf *place* outer-place)
                (return *package*))
          (:input (note "~@[~a: ~]this form asked for input while loading, so the rest of it was ~
                         skipped~@[ (~a)~]" *place* (shiftf *error-after-input* nil)))
          (:quit (note "~@[~a: ~]this form would have quit Lisp, so the rest of it was skipped"
                       *place*)))))))
