//! Rosters, pairing, the journal, standings, ratings, grades and reports.
//!
//! ```text
//! roster → fixtures → (a runner, elsewhere) → game records → journal → standings → reports
//! ```
//!
//! Nothing here starts a process or is async.
//!
//! This crate is internal to `referee`: its Rust interface may change in any release.

pub mod changes;
pub mod digest;
pub mod document;
pub mod files;
pub mod game_view;
pub mod grades;
pub mod history;
pub mod journal;
pub mod names;
pub mod ranking;
pub mod ratings;
pub mod record;
pub mod report;
pub mod roster;
pub mod roster_file;
pub mod rulings;
pub mod saved_text;
pub mod schedule;
mod spreadsheet;
pub mod standings;
pub mod tournament;
pub mod verify;
