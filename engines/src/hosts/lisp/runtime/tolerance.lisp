;;;; What a :TOLERANT plan changes beforehand, for a program that failed as it was.
;;;;
;;;; To redefine SEARCH would break the Lisp itself, even where it allows it. So the program's
;;;; packages get a symbol of the same name from a package of replacements. That package also has the
;;;; names that CLISP gives every script: QUIT, EXIT, BYE and *ARGS*.

(defvar *replacements* nil "The package.")

(defvar *adapted-packages* '())

(defparameter *script-names* '("QUIT" "EXIT" "BYE" "*ARGS*"))

(defun replace-in (home name)
  (let ((status (nth-value 1 (find-symbol name home)))
        (replacement (intern name *replacements*)))
    (shadowing-import replacement home)
    (when (eq status :external)
      (export replacement home))))

(defun taken-symbol (name home)
  "The Lisp's own symbol that NAME would be read as in HOME."
  (let ((found (find-symbol (string-upcase name) home)))
    (and found (not (eq found t)) (not (own-symbol-p found)) found)))

(defun replace-taken-names (home)
  (dolist (name *script-names*)
    (when (or (taken-symbol name home) (not (find-symbol name home)))
      (replace-in home name)))
  (loop for name in (getf *plan* :functions)
        for taken = (taken-symbol name home)
        ;; A method for PRINT-OBJECT is meant for the real one.
        when (and taken (not (and (fboundp taken) (typep (fdefinition taken) 'generic-function))))
          do (replace-in home (symbol-name taken)))
  ;; A global called COUNT must not hide the function COUNT, so only constants such as PI are replaced.
  (dolist (name (getf *plan* :globals))
    (let ((taken (taken-symbol name home)))
      (when (and taken (constantp taken))
        (replace-in home (symbol-name taken))))))

(defun adapt-new-packages ()
  (when *replacements*
    (dolist (each (set-difference (own-packages) *adapted-packages*))
      (push each *adapted-packages*)
      (replace-taken-names each))))

(defun become-tolerant ()
  (unlock-packages)
  (setf *replacements* (make-package :referee-replacements :use '()))
  (push *replacements* *adapted-packages*)
  (let ((ext (or (find-package :ext) (make-package :ext :use '()))))
    (pushnew ext *system-packages*)
    (dolist (name *script-names*)
      (let ((replacement (intern name *replacements*)))
        (if (string= name "*ARGS*")
            (eval `(defvar ,replacement '()))
            (disarm-exit replacement))
        (unless (find-symbol name ext)
          (import replacement ext)
          (export replacement ext))))))
