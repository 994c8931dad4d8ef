//! Ways to turn or mirror a square board.

use serde::{Deserialize, Serialize};

use crate::{Move, Square};

/// How the second player's view of the board differs from the referee's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Symmetry {
    #[default]
    None,
    TurnLeft,
    HalfTurn,
    TurnRight,
    MirrorRows,
    MirrorColumns,
    MirrorDiagonal,
    MirrorAntidiagonal,
}

impl Symmetry {
    pub const ALL: [Symmetry; 8] = [
        Symmetry::None,
        Symmetry::TurnLeft,
        Symmetry::HalfTurn,
        Symmetry::TurnRight,
        Symmetry::MirrorRows,
        Symmetry::MirrorColumns,
        Symmetry::MirrorDiagonal,
        Symmetry::MirrorAntidiagonal,
    ];

    pub fn is_none(&self) -> bool {
        *self == Symmetry::None
    }

    pub fn inverse(self) -> Symmetry {
        match self {
            Symmetry::TurnLeft => Symmetry::TurnRight,
            Symmetry::TurnRight => Symmetry::TurnLeft,
            its_own_inverse => its_own_inverse,
        }
    }

    /// A jump off the board is mapped whole, so that it stays straight. A move with no square on
    /// the board stays as it is, as does one whose numbers might outgrow the protocol's nine
    /// digits.
    pub fn apply(self, played: &Move, board: u8) -> Move {
        let is_small = |square: Square| {
            square.row.unsigned_abs().max(square.column.unsigned_abs()) < 999_999_900
        };
        if !played.squares().any(|square| square.is_on(board)) || !played.squares().all(is_small) {
            return played.clone();
        }
        let image = |square| self.image(square, board);
        match (played.as_square(), played.as_jump()) {
            (Some(square), _) => Move::at(image(square)),
            (_, Some((from, to))) => Move::jump(image(from), image(to)),
            _ => played.clone(),
        }
    }

    fn image(self, square: Square, board: u8) -> Square {
        let Square { row, column } = square;
        let flip = |line: i32| i32::from(board) + 1 - line;
        Square::from(match self {
            Symmetry::None => (row, column),
            Symmetry::TurnLeft => (column, flip(row)),
            Symmetry::HalfTurn => (flip(row), flip(column)),
            Symmetry::TurnRight => (flip(column), row),
            Symmetry::MirrorRows => (flip(row), column),
            Symmetry::MirrorColumns => (row, flip(column)),
            Symmetry::MirrorDiagonal => (column, row),
            Symmetry::MirrorAntidiagonal => (flip(column), flip(row)),
        })
    }

    /// Words that finish "It saw the board …".
    pub fn describe(self) -> &'static str {
        match self {
            Symmetry::None => "as it is",
            Symmetry::TurnLeft => "turned a quarter to the left",
            Symmetry::HalfTurn => "turned halfway round",
            Symmetry::TurnRight => "turned a quarter to the right",
            Symmetry::MirrorRows => "mirrored top to bottom",
            Symmetry::MirrorColumns => "mirrored left to right",
            Symmetry::MirrorDiagonal => "with rows and columns swapped",
            Symmetry::MirrorAntidiagonal => {
                "mirrored in the diagonal from top left to bottom right"
            }
        }
    }
}
