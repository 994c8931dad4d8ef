//! Rosters, pairing, the journal, standings, ratings, grades and reports.
//!
//! ```text
//! roster → fixtures → (a runner, elsewhere) → game records → journal → standings → reports
//! ```
//!
//! Nothing here starts a process or is async.
//!
//! This crate is internal to `referee`: its Rust interface may change in any release.

pub mod digest;
pub mod files;
pub mod grades;
pub mod record;
pub mod report;
pub mod roster;
pub mod roster_file;
pub mod saved_text;
