//! A game in progress, and the ways in which a move can fail.

use std::hash::{Hash, Hasher};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{BySide, Effect, Move, Picture, Side, Square};

/// A game in progress: the true board, and whose turn it is.
///
/// Rules that run elsewhere answer the methods that cannot fail from what they learnt at the last
/// move.
pub trait Position: Send {
    /// The same side may move several times in a row.
    fn to_move(&self) -> Side;

    /// Empty exactly when the game has ended.
    fn legal_moves(&self) -> Vec<Move>;

    /// An illegal move changes nothing.
    fn play(&mut self, played: &Move) -> Result<(), PlayError>;

    fn ending(&self) -> Option<Ending>;

    /// The board, with the last move marked.
    fn picture(&self) -> Picture;

    fn duplicate(&self) -> Box<dyn Position>;

    /// What a record must hold of the last move, if the rules will not be at hand to replay it.
    fn effect(&self) -> Option<Effect> {
        None
    }

    /// Says what the next move does, to a position that stands in for such rules.
    fn expect(&mut self, _effect: &Effect) {}

    /// A move that helps `side`, whoever is to move, if the rules run elsewhere. A search from here
    /// would need a request for each position.
    fn search(&self, _side: Side, _time: Duration, _seed: u32) -> Result<Option<Move>, GameError> {
        Ok(None)
    }

    /// Tries the rules in positions that a search from here would reach, if they can fail.
    fn look_for_errors(&self, _time: Duration) -> Result<(), GameError> {
        Ok(())
    }

    /// Whether an engine can be expected to understand a move of this form.
    fn has_shape(&self, _played: &Move) -> bool {
        true
    }

    /// `Some` where an illegal move costs the game only if the opponent calls it. Play could then
    /// go on for ever, so the game is drawn after this many turns.
    fn uncalled_turn_limit(&self) -> Option<u32> {
        None
    }

    /// Gives the turn away, as an illegal move that nobody calls does.
    fn pass(&mut self) {}

    /// Illegal moves that a correct opponent must call if the side to move plays them now.
    fn illegal_samples(&self) -> Vec<IllegalSample> {
        Vec::new()
    }

    /// The moves that a random opening chooses from.
    fn opening_moves(&self) -> Vec<Move> {
        self.legal_moves()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlayError {
    /// The player's fault.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// Never the player's fault.
    #[error(transparent)]
    Broken(#[from] GameError),
}

/// Why a move is illegal, in words that follow "because".
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, thiserror::Error)]
#[error("{0}")]
pub struct IllegalMove(pub String);

/// The rules themselves failed or cannot be found, so the game can have no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GameError(pub String);

impl dyn Position + '_ {
    /// Plays a move, and says why if it is illegal. Only a broken game is an error.
    pub fn try_move(&mut self, played: &Move) -> Result<Option<IllegalMove>, GameError> {
        match self.play(played) {
            Ok(()) => Ok(None),
            Err(PlayError::Illegal(why)) => Ok(Some(why)),
            Err(PlayError::Broken(error)) => Err(error),
        }
    }
}

/// How a game ended on the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ending {
    /// The verdict's reason, such as `five`.
    pub reason: String,
    /// Nobody, in a draw.
    pub winner: Option<Side>,
    /// The squares that decided it, if any did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub squares: Vec<Square>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scores: Option<Scores>,
}

/// Both sides' final scores, which are finite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores(BySide<f64>);

impl Eq for Scores {}

impl Hash for Scores {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero makes one of the two zeros, which are equal.
        self.0.map(|score| (score + 0.0).to_bits()).hash(state);
    }
}

impl Scores {
    pub fn new(first: f64, second: f64) -> Option<Scores> {
        (first.is_finite() && second.is_finite()).then_some(Scores(BySide::new(first, second)))
    }

    pub fn of(self, side: Side) -> f64 {
        self.0[side]
    }
}

/// The higher score wins.
impl From<Scores> for Ending {
    fn from(scores: Scores) -> Ending {
        let is_ahead = |side: &Side| scores.of(*side) > scores.of(side.other());
        Ending {
            reason: "score".to_owned(),
            winner: Side::BOTH.into_iter().find(is_ahead),
            squares: Vec::new(),
            scores: Some(scores),
        }
    }
}

/// An illegal move to try an engine with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IllegalSample {
    /// [`IllegalSample::OCCUPIED`] or [`IllegalSample::OFF_BOARD`].
    pub kind: &'static str,
    pub played: Move,
}

impl IllegalSample {
    pub const OCCUPIED: &str = "occupied";
    pub const OFF_BOARD: &str = "off-board";
}
