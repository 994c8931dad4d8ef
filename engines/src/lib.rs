//! The built-in players and their search, the Lisp host, and the starter kits.
//!
//! This crate is internal to `referee`: its Rust interface may change in any release.

pub mod builtin;
pub mod games;
pub mod hosts;
pub mod kits;
pub mod search;
