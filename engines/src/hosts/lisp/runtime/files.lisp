;;;; LOAD, REQUIRE and COMPILE-FILE. The symbols stay the standard ones, and only their definitions
;;;; are replaced. A file is found as the Lisp would find it. Where the Lisp would fail, it is looked
;;;; for by its name among those that were handed in.

(defvar *real-load* #'load)

(defvar *real-require* #'require)

(defvar *has-compiled* nil "True once the program has called COMPILE-FILE.")

(defun existing-file (file)
  (let ((found (ignore-errors (probe-file file))))
    (and found (pathname-name found) file)))

(defun with-some-type (file types)
  (some (lambda (each) (existing-file (make-pathname :type each :defaults file))) types))

(defun plain-source (designator)
  "The source file that the Lisp would take DESIGNATOR to mean, if it means one."
  (let ((file (and (typep designator '(or string pathname #+clisp symbol))
                   (ignore-errors (merge-pathnames designator)))))
    (cond ((or (null file) (member (pathname-type file) *compiled-types* :test #'equalp)) nil)
          ((existing-file file))
          ((pathname-type file) nil)
          (t (with-some-type file *source-types*)))))

(defun compiled-here-p (designator)
  "Whether a name with no type should mean a compiled file. One that was handed in may be out of
date, and copying has lost the times that would tell."
  (and *has-compiled*
       (not (pathname-type designator))
       (with-some-type (merge-pathnames designator) *compiled-types*)))

(defun file-text (file)
  "NIL if FILE is not UTF-8 text."
  (ignore-errors
   (with-open-file (input file :external-format #+clisp charset:utf-8 #-clisp :utf-8)
     (let ((text (make-string (file-length input))))
       (subseq text 0 (read-sequence text input))))))

(defun path-from-root (file)
  "FILE's path from the submission's folder, or NIL if it is outside."
  (let* ((found (truename file))
         (root (pathname-directory *root*))
         (folders (pathname-directory found)))
    (and (member (mismatch root folders :test #'equal) (list nil (length root)))
         (format nil "~{~a/~}~a~@[.~a~]"
                 (nthcdr (length root) folders) (pathname-name found) (pathname-type found)))))

(defun source-at (path)
  (find path (getf *plan* :sources) :key (lambda (each) (getf each :path)) :test #'equal))

(defun load-once (text source file truename-of-file)
  (unless (member text *loading* :test #'string=)
    (load-text text source file truename-of-file)))

(defun load-source (source)
  "Loads one of the plan's files. One whose name a Lisp may not be able to open has its text there."
  (let ((file (ignore-errors (merge-pathnames (getf source :path) *root*))))
    (load-once (or (getf source :text) (file-text file) (error "~a cannot be read" (getf source :path)))
               source file file)))

;;; Finding a file by its name

(defun without-type (path)
  "PATH in lower case, with forward slashes and without its type."
  (let* ((text (string-downcase (substitute #\/ #\\ path)))
         (dot (position #\. text :from-end t)))
    (if (and dot (not (find #\/ text :start dot))) (subseq text 0 dot) text)))

(defun common-ending (a b)
  (- (length a) (or (mismatch a b :from-end t) 0)))

(defun find-source (file)
  "The source that FILE means, whatever its letter case, type and folder on its author's machine."
  (let* ((name (typecase file (pathname (namestring file)) ((or string symbol) (string file)) (t "")))
         (wanted (format nil "/~a" (without-type name)))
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

(defun load-by-name (file)
  (load-source (or (find-source file) (error "it loads ~s, which was not handed in" file)))
  t)

;;; The replacements

(defun host-load (designator &rest options &key ((:print printp)) (verbose *load-verbose*)
                                             external-format &allow-other-keys)
  (let* ((file (plain-source designator))
         (path (and file (not printp) (not (compiled-here-p designator)) (path-from-root file)))
         (source (and path (source-at path)))
         (text (and path (or source (not external-format)) (file-text file))))
    (cond (text (when verbose (format t "~&; loading ~s~%" file))
                (load-once text source file (truename file))
                #+sbcl t #-sbcl (truename file))
          ((and (getf *plan* :tolerant) (not file) (find-source designator))
           (load-by-name designator))
          (t (with-remedy ((and (not file)
                                (or (find-source designator)
                                    (and (typep problem '(or file-error type-error))
                                         (not (streamp designator))
                                         (not (existing-file designator))))))
               (apply *real-load* designator options)
               (load-by-name designator))))))

(defun host-require (module &optional files)
  (cond ((member (string module) *modules* :test #'string=) nil)
        (files (mapc #'host-load (if (listp files) files (list files))) t)
        ((find-source module)
         (with-remedy ()
           (funcall *real-require* module)
           (load-by-name module)
           (provide module)))
        (t (let ((own (own-packages)))
             (prog1 (funcall *real-require* module)
               (setf *system-packages* (set-difference (list-all-packages) own)))))))

(defun host-compile-file (file &rest options &key ((:load loadp)) &allow-other-keys)
  (flet ((leave-to-load ()
           ;; The host compiles what it loads, so LOAD only needs something to find.
           (when loadp (host-load file))
           file))
    (cond ((getf *plan* :tolerant) (leave-to-load))
          (t (setf *has-compiled* t)
             (with-remedy ((and (not (plain-source file)) (find-source file)))
               (compile-source file options)
               (leave-to-load))))))
