//! Text for people: decoding it, escaping it, and laying it out.
//!
//! This crate is internal to `referee`: its Rust interface may change in any release.

pub mod decode;
pub mod document;
pub mod escape;
pub mod units;
pub mod words;
