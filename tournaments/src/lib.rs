//! Rosters, pairing, the journal, standings, ratings and grades.
//!
//! ```text
//! roster → fixtures → (a runner, elsewhere) → game records → journal → standings → reports
//! ```
//!
//! Nothing here starts a process or is async.
//!
//! This crate is internal to `referee`: its Rust interface may change in any release.

pub mod analysis;
pub mod digest;
pub mod files;
pub mod formats;
pub mod grades;
pub mod journal;
pub mod ladder;
pub mod roster;
mod saved_text;
pub mod schedule;
pub mod spreadsheet;
pub mod standings;
