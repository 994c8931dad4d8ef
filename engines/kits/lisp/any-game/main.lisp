#!/usr/bin/env -S sbcl --script
;;;; A starter engine for any game. It plays at random: put your search in CHOOSE-MOVE.
;;;;
;;;; The referee writes one JSON object a line, and reads one a line. Print anything else that you
;;;; like: it goes to your log. `referee check` tests this folder. Keep the first line, which says
;;;; how this file is run.

(defun field (question name)
  (second (member name question :test #'equal)))

(defun choose-move (question)
  "YOUR SEARCH GOES HERE. Return one of the legal moves. The question also has the fields you (0 if
you moved first), moves (all so far), board (rows, the top one first) and safe_ms (what this move may
take)."
  (let ((legal (field question "legal")))
    (nth (random (length legal)) legal)))

;;; The Lisp reader reads the referee's JSON. An object becomes the list of its names and values.
(defvar *json* (copy-readtable nil))
(dolist (separator '(#\, #\:))
  (set-syntax-from-char separator #\Space *json*))
(dolist (brackets '("[]" "{}"))
  (let ((closing (char brackets 1)))
    (set-syntax-from-char closing #\) *json*)
    (set-macro-character (char brackets 0)
                         (lambda (stream opening)
                           (declare (ignore opening))
                           (read-delimited-list closing stream t))
                         nil *json*)))

(defun read-json (line)
  (let ((*readtable* *json*))
    (subst nil 'null (read-from-string line))))

(setf *random-state*
      (sb-ext:seed-random-state (parse-integer (or (sb-ext:posix-getenv "REFEREE_SEED") "0"))))

(loop for line = (read-line *standard-input* nil)
      while line
      do (format t "~&{\"move\": [~{~s~^, ~}]}~%" (choose-move (read-json line)))
         (finish-output))
