;;; Makes its removal, and then signals an error.
(defvar *moved-ada*)

(defun init-ada () (setf *moved-ada* nil))

(defun move-ada (move)
  (when *moved-ada* (error "jumps are not written yet"))
  (setf *moved-ada* t)
  (if move
      (list (if (= (first move) 1) 2 (1- (first move))) (second move) nil)
      (list 4 5 nil)))
