;;;; Letting a program use names that the Lisp has taken.
;;;;
;;;; To redefine SEARCH would break the Lisp itself, even where it allows it. So the program's packages get a symbol
;;;; of the same name from a package of stand-ins. LOAD and QUIT are replaced in the same way.

(defvar *system-packages* (remove *home* (list-all-packages)))

(defvar *stand-ins* (make-package :referee-stand-ins :use '()))

(defvar *furnished* '() "The packages that have their stand-ins.")

(defun own-symbol-p (name)
  (not (member (symbol-package name) *system-packages*)))

(defun own-packages ()
  (set-difference (list-all-packages) *system-packages*))

(defun planned-function (name)
  "(NAME PLACE), if the scanner saw a function of that name."
  (assoc name (getf *plan* :functions) :test #'string-equal))

(defun program-functions ()
  (let ((names '()))
    (dolist (each (own-packages) names)
      (do-symbols (name each)
        (when (and (eq (symbol-package name) each) (fboundp name))
          (push name names))))))

(defun stand-in (name)
  (intern name *stand-ins*))

(defun replace-in (home name)
  (let ((status (nth-value 1 (find-symbol name home))))
    (shadowing-import (stand-in name) home)
    (when (eq status :external)
      (export (stand-in name) home))))

(defun taken-symbol (name home)
  "The Lisp's own symbol that NAME would be read as in HOME."
  (let ((found (find-symbol (string-upcase name) home)))
    (and found (not (eq found t)) (not (own-symbol-p found)) found)))

(defun furnish (home)
  (dolist (name '("QUIT" "EXIT" "BYE" "LOAD" "REQUIRE" "COMPILE-FILE"))
    (when (or (taken-symbol name home) (not (find-symbol name home)))
      (replace-in home name)))
  (loop for (name) in (getf *plan* :functions)
        for taken = (taken-symbol name home)
        ;; A method for PRINT-OBJECT is meant for the real one.
        when (and taken (not (and (fboundp taken) (typep (fdefinition taken) 'generic-function))))
          do (replace-in home (symbol-name taken)))
  ;; A global called COUNT must not hide the function COUNT, so only constants such as PI are replaced.
  (dolist (name (getf *plan* :globals))
    (let ((taken (taken-symbol name home)))
      (when (and taken (constantp taken))
        (replace-in home (symbol-name taken))))))

(defun furnish-new-packages ()
  (dolist (each (set-difference (own-packages) (cons *stand-ins* *furnished*)))
    (push each *furnished*)
    (furnish each)))

(defun disarm-exits ()
  (dolist (name (append *exit-names* (mapcar #'stand-in '("QUIT" "EXIT" "BYE"))))
    (setf (fdefinition name) (lambda (&rest arguments)
                               (declare (ignore arguments))
                               (throw 'interrupted :quit)))))

(defun enter-package (designator)
  "IN-PACKAGE as older Lisps had it: the name may be quoted, the package is made if need be, and USER is CL-USER."
  (let ((name (string (if (consp designator) (second designator) designator))))
    (setf *package* (cond ((find-package name))
                          ((find-package (string-upcase name)))
                          ((string-equal name "USER") (find-package :common-lisp-user))
                          (t (make-package name :use (package-use-list :common-lisp-user)))))))
