;;;; Saves this SBCL and the host as one executable, and notes where SBCL's own modules are.

(load (compile-file "host-source.lisp"))

(in-package :referee-host)

(with-open-file (out "home" :direction :output :external-format :utf-8)
  (write-string (sb-ext:native-namestring (truename (sb-int:sbcl-homedir-pathname))) out))

;;; Each of these is slow the first time only.
(locally (declare (notinline make-instance)) (make-instance 'keyboard))
(sb-ext:without-package-locks (setf (fdefinition 'sb-ext:exit) #'sb-ext:exit))

(sb-ext:save-lisp-and-die "sbcl" :executable t)
