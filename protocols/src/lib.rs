//! What a referee and an engine must agree on: each game's rules, the words on the wire, and the
//! judge.
//!
//! Nothing here does I/O or reads a clock. Start at [`Judge`], which turns answers into a
//! [`Verdict`].
//!
//! This crate is internal to `referee`: its Rust interface may change in any release.

pub mod analysis;
mod game;
mod games;
mod judge;
mod wire;

pub use game::board::{Board, Cell, Changes, Drawing, Grid, Piece};
pub use game::file::{Contents, GameFile, Origin, Outline};
pub use game::moves::{Move, Part, Square};
pub use game::picture::{Mark, Picture};
pub use game::position::{
    Ending, GameError, IllegalMove, IllegalSample, PlayError, Position, Scores,
};
pub use game::recorded::{Effect, Effects, FileState};
pub use game::rules::{Rules, RulesError};
pub use game::side::{BySide, Side};
pub use game::symmetry::Symmetry;
pub use game::{Game, RuleOption};
pub use games::shipped::{AGENT_HOST, GAME_HOST, GAME_TEMPLATE, HOST_PACKAGE};
pub use games::{GAMES, find_game, game_names};
pub use judge::clocks::{Clocks, TimeLimit};
pub use judge::fault::{Exit, Fault, Resource, StartFailure};
pub use judge::limits::{Grants, Limits, SandboxMode, Tier};
pub use judge::quote::Quote;
pub use judge::verdict::{Cause, Detection, Lapse, Offence, Outcome, Remark, Revision, Verdict};
pub use judge::{Answer, Judge, Prompt, Turn};
pub use wire::client::ProtocolClient;
pub use wire::env::EngineEnv;
pub use wire::near_miss::{Mistake, NearMiss};
pub use wire::{Notation, Opening, Question, Reply};
