//! Drawing the game that a judge has heard so far.

use super::Judge;
use crate::{Mark, Picture, Side};

impl Judge {
    /// The true board, with the last move marked, as illegal if it was.
    pub fn picture(&self) -> Picture {
        let mut picture = self.position.picture();
        let Some(turn) = self.turns.last() else {
            return picture;
        };
        // Only a game file knows which of its cells a move names.
        let is_built_in = picture.drawing.is_none();
        if !turn.is_legal {
            picture.marks.clear();
            picture.mark(turn.played.squares().filter(|_| is_built_in), Mark::Illegal);
        } else if is_built_in && self.is_walkover && turn.side == Side::Second {
            // It made the first player's move, but the piece is its own.
            let before = self.start.picture().pieces;
            for (piece, _) in picture
                .pieces
                .iter_mut()
                .zip(before)
                .filter(|(now, before)| **now != *before)
            {
                *piece = piece.map(Side::other);
            }
        }
        picture
    }
}
