;;;; The program's streams, and the referee's.
;;;;
;;;; The shell that starts the Lisp moves the referee's pipes to descriptors 3 and 4, and points standard output at
;;;; standard error. So nothing that a program prints, by any route, can pass for a reply.

(defvar *from-referee* (open-descriptor 3 :input))

(defvar *to-referee* (open-descriptor 4 :output))

(defvar *log* (open-descriptor 2 :output))

(defvar *person-present* nil "True while someone is there to answer the program's own questions.")

(defun say (destination control &rest arguments)
  "Writes one line, whatever the program has done to the printer."
  (with-standard-io-syntax
    (write-line (substitute #\Space #\Newline (apply #'format nil control arguments)) destination))
  (finish-output destination))

(defun finish (code)
  (ignore-errors (finish-output *log*))
  (ignore-errors (finish-output *to-referee*))
  (leave code))

;;; An end of file would set many a prompt loop spinning, and an error can be ignored. A throw stops them all.
(defclass keyboard (fundamental-character-input-stream) ())

(defvar *mid-line* nil "True while some of the line that the person typed is still to be read.")

(defmethod stream-read-char ((input keyboard))
  (let ((next (when *person-present*
                (finish-output *to-referee*)
                (read-char *from-referee* nil))))
    (setf *mid-line* (and next (char/= next #\Newline)))
    (or next (throw 'interrupted :input))))

(defmethod stream-unread-char ((input keyboard) unread)
  (setf *mid-line* t)
  (unread-char unread *from-referee*))

;;; Later lines are kept, so that answers can come from a file.
(defmethod stream-clear-input ((input keyboard))
  (when (shiftf *mid-line* nil)
    (read-line *from-referee* nil))
  nil)

(defmethod stream-listen ((input keyboard))
  (and *person-present* (listen *from-referee*)))

(defmethod stream-read-char-no-hang ((input keyboard))
  (and (stream-listen input) (stream-read-char input)))

(defmethod stream-line-column ((input keyboard))
  nil)

(defvar *screen* *log* "Where the program's output goes at present.")

(defun connect-standard-streams ()
  (let* ((output (make-synonym-stream '*screen*))
         (input (make-instance 'keyboard))
         (both (make-two-way-stream input output)))
    (setf *standard-input* input
          *standard-output* output
          *error-output* output
          *trace-output* output
          *terminal-io* both
          *query-io* both
          *debug-io* both)))
