;;;; Looking into the program's forms, which may be circular.

(defun form-of-p (operator form)
  (and (consp form) (eq (first form) operator) (consp (rest form))))

(defun defined-name (form)
  (and (form-of-p 'defun form) (second form)))

(defun symbols-in (form)
  "A table of the symbols in FORM: :CALLED where a function's name could stand, or else :MENTIONED."
  (let ((found (make-hash-table :test 'eq))
        (seen (make-hash-table :test 'eq))
        (unread (list (list form))))
    (do () ((null unread) found)
      (do ((tail (pop unread) (cdr tail)) (calledp t))
          ((or (atom tail) (gethash tail seen)))
        (setf (gethash tail seen) t)
        (let ((item (car tail)))
          (cond ((consp item) (push item unread))
                ((not (symbolp item)))
                (calledp (setf (gethash item found) :called))
                ((not (gethash item found)) (setf (gethash item found) :mentioned)))
          (setf calledp (member item '(function quote))))))))

(defun find-in (symbols test)
  "A symbol in the table SYMBOLS that passes TEST, which also gets how it is used."
  (maphash (lambda (name use) (when (funcall test name use) (return-from find-in name))) symbols))

(defun own-symbol-p (name)
  (not (member (symbol-package name) *system-packages*)))

(defun own-packages ()
  (set-difference (list-all-packages) *system-packages*))

(defun program-functions ()
  (let ((names '()))
    (dolist (each (own-packages) names)
      (do-symbols (name each)
        (when (and (eq (symbol-package name) each) (fboundp name))
          (push name names))))))

(defun planned-p (name key)
  "Whether the scanner put the symbol NAME in the plan's list KEY."
  (member (symbol-name name) (getf *plan* key) :test #'string-equal))

(defun planned-function (name)
  "(NAME PLACE), if the scanner saw a function whose name is that string."
  (assoc name (getf *plan* :places) :test #'string-equal))

;;; A list, since defining a structure would add to every start.
(defun make-entry (form)
  (list (second form) :form form :function (fdefinition (second form))
                      :package *package* :key *form-key* :symbols nil))

(defun entry-part (entry key)
  (getf (rest entry) key))

(defun entry-symbols (entry)
  (or (entry-part entry :symbols)
      (setf (getf (rest entry) :symbols) (symbols-in (cddr (entry-part entry :form))))))
