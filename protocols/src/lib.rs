//! What a referee and an engine must agree on: each game's rules, the words on the wire, and the judge.
//!
//! Nothing here does I/O or reads a clock. Start at [`Judge`], which turns answers into a [`Verdict`].
//!
//! This crate is internal to `referee`: its Rust interface may change in any release.

mod board;
mod briefing;
mod clocks;
mod fault;
mod game;
mod games;
mod judge;
mod near_miss;
mod picture;
mod rules;
mod scorekeeper;
mod side;
mod symmetry;
pub mod text;
mod verdict;
mod wire;

pub use board::{Move, Square};
pub use briefing::Briefing;
pub use clocks::Clocks;
pub use fault::{Exit, Fault, Resource, StartFailure};
pub use game::{Ending, Game, IllegalSample, Position, RuleOption};
pub use games::{GAMES, find_game};
pub use judge::{Answer, Judge, Prompt, Turn};
pub use near_miss::{Mistake, NearMiss};
pub use picture::{Mark, Picture};
pub use rules::{Rules, RulesError};
pub use scorekeeper::Scorekeeper;
pub use side::{BySide, Side};
pub use symmetry::Symmetry;
pub use text::Quote;
pub use verdict::{Cause, Detection, Lapse, Offence, Outcome, Remark, Verdict};
pub use wire::{Opening, Question, Reply};
