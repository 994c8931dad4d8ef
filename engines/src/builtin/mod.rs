//! The built-in engines: their names, how each chooses a move, and their side of the line protocol.

mod conversation;
mod player;

use std::fmt;
use std::str::FromStr;

use referee_text::escape::printable;

pub use conversation::ConversationError;
pub use player::Player;

/// The playouts of plain `mcts`.
const DEFAULT_PLAYOUTS: u32 = 1000;

/// A built-in engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// Any legal move.
    Random,
    /// The move that the evaluation likes best, one ply deep.
    Greedy,
    /// The textbook search, so many moves by each side deep. With no depth it takes the one that
    /// the rules advise.
    AlphaBeta(Option<u32>),
    /// Monte Carlo tree search, with so many random playouts for each move.
    Mcts(u32),
    /// The strongest search that the clocks allow.
    Master,
}

impl Builtin {
    /// Raised whenever an engine's play changes, so that results against its earlier self are set
    /// aside. None is the first release's play. A test holds each engine's moves to its revision.
    pub fn revision(self) -> Option<u32> {
        match self {
            Builtin::Random
            | Builtin::Greedy
            | Builtin::AlphaBeta(_)
            | Builtin::Mcts(_)
            | Builtin::Master => None,
        }
    }
}

/// Why some text names no built-in engine.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("there is no built-in engine called `{}`; choose random, greedy, alphabeta:D (such as alphabeta:2), mcts:N (such as mcts:1000) or master", printable(.0))]
    Unknown(String),
    #[error("alphabeta's depth cannot be `{}`; give a whole number from 1 up, such as alphabeta:2", printable(.0))]
    Depth(String),
    #[error("mcts cannot have `{}` playouts; give a whole number from 1 up, such as mcts:1000", printable(.0))]
    Playouts(String),
}

impl FromStr for Builtin {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Builtin, NameError> {
        let (name, number) = text
            .split_once(':')
            .map_or((text, None), |(name, number)| (name, Some(number.trim())));
        match (name.trim().to_ascii_lowercase().as_str(), number) {
            ("random", None) => Ok(Builtin::Random),
            ("greedy", None) => Ok(Builtin::Greedy),
            ("master", None) => Ok(Builtin::Master),
            ("alphabeta" | "alpha-beta", None) => Ok(Builtin::AlphaBeta(None)),
            ("alphabeta" | "alpha-beta", Some(depth)) => match depth.parse() {
                Ok(depth @ 1..) => Ok(Builtin::AlphaBeta(Some(depth))),
                _ => Err(NameError::Depth(depth.to_owned())),
            },
            ("mcts", None) => Ok(Builtin::Mcts(DEFAULT_PLAYOUTS)),
            ("mcts", Some(playouts)) => match playouts.parse() {
                Ok(playouts @ 1..) => Ok(Builtin::Mcts(playouts)),
                _ => Err(NameError::Playouts(playouts.to_owned())),
            },
            _ => Err(NameError::Unknown(text.to_owned())),
        }
    }
}

impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Builtin::Random => f.write_str("random"),
            Builtin::Greedy => f.write_str("greedy"),
            Builtin::AlphaBeta(None) => f.write_str("alphabeta"),
            Builtin::AlphaBeta(Some(depth)) => write!(f, "alphabeta:{depth}"),
            Builtin::Mcts(playouts) => write!(f, "mcts:{playouts}"),
            Builtin::Master => f.write_str("master"),
        }
    }
}
