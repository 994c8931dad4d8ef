//! What the textbook search needs to know about a game.

use referee_protocols::{Move, Position};

/// How good a position is for the side to move. Its negative is how good it is for the other side.
pub type Score = i32;

/// The score of a won game. Every evaluation is far smaller.
pub const WIN: Score = 30_000;

/// A position in the game tree.
pub trait Node: Sized {
    type Move: Copy;

    /// Every legal move. There is one at least, unless the game is over.
    fn moves(&self) -> Vec<Self::Move>;

    fn after(&self, played: Self::Move) -> Self;

    /// Whether the side to move also made the last move.
    fn is_extra_turn(&self) -> bool {
        false
    }

    /// [`WIN`], its negative or 0 for a draw, if the game is over.
    fn result(&self) -> Option<Score>;

    /// A guess at the score of a game that goes on.
    fn evaluate(&self) -> Score;

    /// The move as the protocol writes it.
    fn written(&self, played: Self::Move) -> Move;
}

/// A position in a game that has no evaluation of its own, searched through the referee's rules.
pub struct AnyGame {
    position: Box<dyn Position>,
    /// None are left if the game's rules have failed. That counts as a draw here, and is reported
    /// when play gets there.
    moves: Vec<Move>,
    is_extra_turn: bool,
}

impl AnyGame {
    pub fn new(position: &dyn Position) -> AnyGame {
        AnyGame {
            position: position.duplicate(),
            moves: position.legal_moves(),
            is_extra_turn: false,
        }
    }
}

impl Node for AnyGame {
    /// A place in the list of legal moves.
    type Move = usize;

    fn moves(&self) -> Vec<usize> {
        (0..self.moves.len()).collect()
    }

    fn after(&self, played: usize) -> AnyGame {
        let mut position = self.position.duplicate();
        let moves = match position.play(&self.moves[played]) {
            Ok(()) => position.legal_moves(),
            Err(_) => Vec::new(),
        };
        AnyGame {
            moves,
            is_extra_turn: position.to_move() == self.position.to_move(),
            position,
        }
    }

    fn is_extra_turn(&self) -> bool {
        self.is_extra_turn
    }

    fn result(&self) -> Option<Score> {
        let winner = || self.position.ending().and_then(|ending| ending.winner);
        self.moves.is_empty().then(|| match winner() {
            Some(winner) if winner == self.position.to_move() => WIN,
            Some(_) => -WIN,
            None => 0,
        })
    }

    /// Nothing is known, so the search goes by the wins and losses that it can see.
    fn evaluate(&self) -> Score {
        0
    }

    fn written(&self, played: usize) -> Move {
        self.moves[played].clone()
    }
}
