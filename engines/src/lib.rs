//! The built-in players, their search, the analysis of games, the Lisp host and the starter kits.
//!
//! This crate is internal to `referee`: its Rust interface may change in any release.

pub mod analysis;
pub mod builtin;
pub mod games;
pub mod hosts;
pub mod kits;
pub mod search;
