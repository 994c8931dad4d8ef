//! Hosts, which speak the line protocol for a program that is only a set of functions.

pub mod lisp;
