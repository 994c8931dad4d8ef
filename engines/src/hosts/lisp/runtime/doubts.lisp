;;;; What a short trial would miss: faults in code that a game can reach, but may reach late.

(defparameter *clisp-functions*
  '("STRING-CONCAT" "SUBSTRING" "STRING-WIDTH" "SHELL" "RUN-SHELL-COMMAND" "RUN-PROGRAM" "GETENV"
    "DEFAULT-DIRECTORY" "PROBE-DIRECTORY" "MAKE-DIRECTORY" "MOD-EXPT" "EXQUO" "XGCD" "!" "MAPCAP"
    "MAPLAP" "DOSEQ" "DOHASH" "FCASE" "LETF" "LETF*" "WITH-COLLECT" "WITH-GENSYMS" "PROPER-LIST-P"
    "GC")
  "Extensions that a program in CLISP can call as though they were standard.")

(defun reachable-symbols (routines)
  "The symbols of ROUTINES, of the functions that they name at any remove, and of all other forms."
  (let ((found (make-hash-table :test 'eq))
        (unread (list (symbols-in (cons routines (remove-if-not #'may-hold-code-p *other-forms*))))))
    (loop while unread
          do (maphash (lambda (name use)
                        (let ((entry (and (not (gethash name found)) (assoc name *defuns*))))
                          (when entry (push (entry-symbols entry) unread)))
                        (unless (eq (gethash name found) :called)
                          (setf (gethash name found) use)))
                      (pop unread)))
    found))

(defun may-hold-code-p (form)
  "False of a call such as (MAIN-ADA), which has run by now."
  (and (consp form)
       (not (and (assoc (first form) *defuns*) (listp (rest form)) (null (rest form))))))

(defun missing-function-p (name use)
  (and (eq use :called)
       (not (fboundp name))
       (or (planned-p name :helper-functions)
           (member (symbol-name name) *clisp-functions* :test #'string=))))

(defun missing-global-p (name use)
  (and use (not (boundp name)) (planned-p name :helper-globals)))

(defun report-doubts (routines)
  "Tells the referee of the first flaw, and of a missing name. ROUTINES are those that it calls."
  (let* ((reachable (reachable-symbols routines))
         (flaws (reverse *flaws*))
         (reached (find-if (lambda (name) (or (null name) (consp name) (gethash name reachable)))
                           flaws :key #'first))
         (function-name (find-in reachable #'missing-function-p))
         (global-name (find-in reachable #'missing-global-p)))
    (cond (reached (say *to-referee* "flaw ~a" (rest reached)))
          (flaws (say *to-referee* "unused-flaw ~a" (rest (first flaws)))))
    (cond (function-name
           (say *to-referee* "missing ~a" (briefly "the function ~s is not defined" function-name)))
          (global-name
           (say *to-referee* "missing ~a" (briefly "the variable ~s has no value" global-name))))))
