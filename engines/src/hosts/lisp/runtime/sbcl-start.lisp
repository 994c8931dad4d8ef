;;;; Loads the host on SBCL, unless this image has it: as machine code if that was made ahead of the
;;;; games, by this version.

;; Compiling the host now would take longer than all that it does. ADAPT turns the compiler on again.
(when (find-package :sb-eval) (setf sb-ext:*evaluator-mode* :interpret))

(cond ((find-package :referee-host) (funcall (find-symbol "NOTE-FOLDERS" :referee-host) *load-truename*))
      ((ignore-errors (load (merge-pathnames "compiled/host.fasl" *load-truename*))))
      (t (load (merge-pathnames "host-source.lisp" *load-truename*))))
