;;;; The program's input, and the referee's streams.
;;;;
;;;; The shell that starts the Lisp moves the referee's pipes to descriptors 3 and 4, and points
;;;; standard output at standard error. So nothing that a program prints can pass for a reply, and
;;;; it keeps the Lisp's own output streams.

(defvar *from-referee*)

(defvar *to-referee*)

(defun open-streams ()
  (setf *from-referee* (open-descriptor 3 :input)
        *to-referee* (open-descriptor 4 :output)
        *log* (open-descriptor 2 :output)))

(defvar *screen* *standard-output* "Where the program's output goes at present.")

(defvar *logged-errors* *error-output*)

(defvar *person-present* nil "True while someone is there to answer the program's own questions.")

(defun say (destination control &rest arguments)
  "Writes one line, whatever the program has done to the printer."
  (with-standard-io-syntax
    (write-line (substitute #\Space #\Newline (apply #'format nil control arguments)) destination))
  (finish-output destination))

(defun flush-output ()
  (ignore-errors (finish-output *screen*))
  (ignore-errors (finish-output *logged-errors*)))

(defun note (control &rest arguments)
  (ignore-errors
   (fresh-line *screen*)
   (say *screen* "referee: ~?" control arguments)))

(defun finish (code)
  (flush-output)
  (ignore-errors (finish-output *to-referee*))
  (leave code))

(defun read-plainly (input &optional (home (find-package :referee-host)))
  (with-standard-io-syntax
    (let ((*read-eval* nil) (*package* home))
      (read input))))

;;; With nobody there, this is at its end, like the input of a Lisp that was started with none. But
;;; that sets many a prompt loop spinning, and an error can be ignored. A throw stops them all.
(defclass keyboard (fundamental-character-input-stream) ())

(defparameter *max-empty-reads* 100 "In one top-level form, or in one call of a routine.")

(defvar *empty-reads* 0)

(defvar *on-empty-read* nil "A function to call the first time that the program finds no input.")

(defvar *mid-line* nil "True while some of the line that the person typed is still to be read.")

(defun read-nothing ()
  (when *on-empty-read*
    (funcall (shiftf *on-empty-read* nil)))
  (when (or (getf *plan* :tolerant) (> (incf *empty-reads*) *max-empty-reads*))
    (throw 'interrupted :input))
  :eof)

(defmethod stream-read-char ((input keyboard))
  (if *person-present*
      (let ((next (progn (finish-output *to-referee*) (read-char *from-referee* nil))))
        (setf *mid-line* (and next (char/= next #\Newline)))
        (or next (throw 'interrupted :input)))
      (read-nothing)))

(defmethod stream-unread-char ((input keyboard) unread)
  (setf *mid-line* t)
  (unread-char unread *from-referee*))

;;; Later lines are kept, so that answers can come from a file.
(defmethod stream-clear-input ((input keyboard))
  (when (shiftf *mid-line* nil)
    (read-line *from-referee* nil))
  nil)

(defmethod stream-listen ((input keyboard))
  ;; SBCL's synonym and two-way streams learn of the end from this.
  (cond (*person-present* (listen *from-referee*))
        #+sbcl ((not (getf *plan* :tolerant)) :eof)))

(defmethod stream-read-char-no-hang ((input keyboard))
  (cond (*person-present* (and (listen *from-referee*) (stream-read-char input)))
        ((getf *plan* :tolerant) nil)
        (t :eof)))

;;; The Lisps ask the first even of an input stream, and their own allow the rest.
(defmethod stream-line-column ((input keyboard)) nil)
(defmethod stream-force-output ((input keyboard)) nil)
(defmethod stream-finish-output ((input keyboard)) nil)
(defmethod stream-clear-output ((input keyboard)) nil)

(defun connect-screen ()
  "Sends the program's output wherever *SCREEN* is at the time."
  (let* ((output (make-synonym-stream '*screen*))
         (both (make-two-way-stream *standard-input* output)))
    (setf *standard-output* output
          *error-output* output
          *logged-errors* output
          *trace-output* output
          *terminal-io* both
          *query-io* both
          *debug-io* both)))
