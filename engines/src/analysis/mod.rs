//! Finding where a game was lost, and the wins that were missed.
//!
//! [`review`] goes back through a game and puts questions to a [`Searcher`]. It knows no game's
//! rules. [`searcher`] answers them for the two games that `master` knows.

pub(crate) mod blocking;
mod budget;
mod expert;
mod quick_wins;
mod review;

use referee_protocols::analysis::{ForcedWin, Value};
use referee_protocols::{GameError, Move, Turn};

pub use budget::Budget;
pub(crate) use expert::Provable;
pub use expert::searcher;
pub use review::review;

/// A finished game.
pub struct PlayedGame {
    /// The opening's moves, and then the engines'. An illegal one gave the turn away.
    pub turns: Vec<Turn>,
    /// How many of them are the opening's, which nobody chose.
    pub opening: usize,
    /// Whether the last position decided the result. Only then is a turning point looked for.
    pub ended_on_the_board: bool,
}

/// The best that a search found for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub value: Value,
    /// None if there was no move to try.
    pub best: Option<Move>,
}

/// Searches the positions of one game. `at` is the number of turns played, and `nodes` is about the
/// most that a search may visit.
pub trait Searcher {
    /// The best move other than `except`. With no other move, the side to move counts as lost, and
    /// a game that is over has its result.
    fn best(&mut self, at: usize, except: Option<&Move>, nodes: u64) -> Result<Finding, GameError>;

    /// A move that is proven not to lose, for a game where `best` does not prove draws.
    fn drawing_move(&mut self, _at: usize, _nodes: u64) -> Option<Move> {
        None
    }

    /// How the side to move wins, which is already proven. What is not found is left empty.
    fn forced_win(&mut self, _at: usize, _nodes: u64) -> ForcedWin {
        ForcedWin::default()
    }

    /// How many nodes all its searches have visited.
    fn nodes(&self) -> u64;
}
