//! The Lisp host.
